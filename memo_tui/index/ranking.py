"""This module ranks by words: BM25, with credit for words that stand together and for their context.

The index's postings choose a pool of likely entries, and only those are read and scored in full.
"""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import combinations

from memo_tui.index.database import POSITION_BITS, listed
from memo_tui.index.query import SYNONYM, Query
from memo_tui.index.records import mark
from memo_tui.index.scope import MOST_ROWS, Scope, any_of
from memo_tui.index.words import fold
from memo_tui.model import Flag

SATURATION = 1.2  # BM25's k1
LENGTH_MATTERS = 0.4  # BM25's b
TITLE = 2.0  # what a word in the summary counts for, beside one in the text
AROUND = 0.75  # and one in a heading, a project tag or the paths that it holds for
TOGETHER = 0.25  # for two words of the query side by side, times the lesser one's weight
PHRASE = 1.3  # for the whole query, word for word
COMPANY = 0.4  # for a word that only another passage of the same story has
NEIGHBOURS = 0.2  # more, when that passage is next to it
RUNNER_UP = 0.3  # what an entry's second best passage adds to its best
LIFT = 1.15  # each for pinned, cited and the current project
LOG = 0.75  # a log mentions in passing what a lasting memory states
PROMOTED = 0.7  # a log's line gives way to its lasting copy
SMALLEST_POOL = 150
_MOST_TIES = 1000
_BENEFIT_OF_DOUBT = 0.35  # a completed or repaired word meets a need in full, and a related one nearly


class Match:
    """A match is one passage, as the query's words see it."""

    score = 0.0
    coverage = 0.0  # the share of the query's needs that it meets
    found = 0  # how many needed words it has
    in_title = all_in_title = in_text = False
    in_period = 0.0
    loose = True

    def __init__(self, row: int, entry: int, date: str, marks: str, lift: float) -> None:
        self.row = row
        self.entry = entry  # its entry's row
        self.marks = marks
        self.date = date
        self.lift = lift
        self.strengths: dict[int, float] = {}  # how well it has each term

    @property
    def words_found(self) -> int:
        return self.found - bool(self.in_period)

    @property
    def story(self) -> str:
        """A name that is equal for the passages of one entry, and for entries of one file and date."""
        return f"{self.row >> POSITION_BITS} {self.date}" if self.date else str(self.entry)


class Ranking:
    def __init__(self, query: Query, scope: Scope, current_project: str | None) -> None:
        self._query = query
        self._scope = scope
        self._lifts = [mark("f", Flag.PINNED), mark("f", Flag.CITED)]
        if current_project:
            self._lifts.append(mark("n", fold(current_project)))
        self._terms = [*query.terms, *filter(None, [query.when])]
        factors = dict.fromkeys(self._lifts, LIFT)
        factors |= {mark("t", "promoted"): PROMOTED}
        if not query.when:  # a question about a period is one for the logs
            factors[mark("f", Flag.LOG)] = LOG
        self._factors = [(f" {name} ", factor) for name, factor in factors.items()]
        self._sequence = f" {query.telling} " if " " in query.telling else None
        # One word ranks by how often it occurs, which its phrase has to outweigh.
        self._phrase_lift = PHRASE if len(query.terms) > 1 else PHRASE**2
        self._mean_length = scope.view.mean_length
        self._need = sum(term.need for term in self._terms) or 1.0
        self._meanings: dict[str, list[tuple[int, float]]] = {}
        for number, term in enumerate(query.terms):
            for stem, strength in term.stems.items():
                self._meanings.setdefault(stem.replace(" ", "_"), []).append((number, strength))
        # Two words that stand for one of the query's are read as one.
        self._joins = [(f" {stem} ", f" {stem.replace(' ', '_')} ") for stem in query.split_stems]
        self._holders: list[dict[int, float]] = []  # for each term, the rows that have it and how well
        for term in self._terms:
            holders: dict[int, float] = {}
            for postings, strength in sorted(term.postings, key=lambda one: one[1]):
                holders.update(dict.fromkeys(postings.rows, strength * term.weight))
            self._holders.append(holders)

    def pool(self, limit: int) -> list[int]:
        """The rows most likely to rank within the limit."""
        query, scope = self._query, self._scope
        size = max(SMALLEST_POOL, limit + limit // 4)
        largest, *others = sorted(self._holders, key=len, reverse=True) or [{}]
        totals = largest.copy()
        for holders in others:
            both = {row: totals[row] + holders[row] for row in totals.keys() & holders.keys()}
            totals.update(holders)
            totals.update(both)
        if query.phrases:
            phrases = " AND ".join(f'"{phrase}"' for phrase in query.phrases)
            totals = {row: totals.get(row, 0) for row in scope.postings(phrases, counted=False).rows}
        if len(totals) <= size:
            return list(totals)
        stems = [term.stem for term in query.terms if term.is_found]
        lifts = [(f"({any_of(self._lifts)}) AND ({any_of(stems)})", LIFT)] if stems else []
        if stems:
            lifts.append((f"title : ({' AND '.join(any_of([stem]) for stem in stems)})", TITLE))
        if len(stems) > 1:
            lifts.append((f'"{query.sequence}"', PHRASE))
        if not query.phrases:
            self._add_rows_past_the_cut(totals, size)
        least = min(term.weight for term in self._terms)
        for expression, lift in lifts:
            for row in scope.postings(expression, size, counted=False).rows:
                totals[row] = totals.get(row, least) * lift
        return self._best(totals, size)

    def _best(self, totals: dict[int, float], size: int) -> list[int]:
        """Among those that tie at the edge, the newest, unless there are too many to look up."""
        rows = sorted(totals, key=totals.__getitem__, reverse=True)
        if len(rows) <= size or (edge := totals[rows[size - 1]]) != totals[rows[size]]:
            return rows[:size]
        above = [row for row in rows[:size] if totals[row] > edge]
        tied = rows[len(above) : bisect_right(rows, -edge, size, key=lambda row: -totals[row])]
        if len(above) > size // 2 or (len(tied) > _MOST_TIES and not self._query.when):
            return rows[:size]
        newest = f"SELECT row FROM passages WHERE row IN ({listed(tied)}) ORDER BY date DESC LIMIT ?"
        return above + [row for (row,) in self._scope.connection.execute(newest, (size - len(above),))]

    def _add_rows_past_the_cut(self, totals: dict[int, float], size: int) -> None:
        """A common word's postings are cut short, so entries that have every word are asked for apart."""
        terms = [term for term in self._terms if term.is_found and term.need]
        if len(terms) > 1 and any(
            postings.total >= MOST_ROWS for term in terms for postings, _ in term.postings
        ):
            every = " AND ".join(f"({any_of(list(term.stems)[:64])})" for term in terms)
            rows = self._scope.postings(every, size, counted=False).rows
            totals.update(dict.fromkeys(rows, sum(term.weight for term in terms)))

    def without_lone_words(self, rows: list[int]) -> list[int]:
        """Beside a row with every needed word, only files where one has two can give a result."""
        query = self._query
        needed = [holders for term, holders in zip(self._terms, self._holders, strict=True) if term.need]
        if len(needed) < 2 or query.when or query.phrases or not all(term.is_uncut for term in query.terms):
            return rows
        held = [holders.keys() & rows for holders in needed]
        if not set.intersection(*held):
            return rows
        files = {row >> POSITION_BITS for one, other in combinations(held, 2) for row in one & other}
        return [row for row in rows if row >> POSITION_BITS in files]

    def matches(self, rows: Iterable[int]) -> list[Match]:
        """Scored, in no order. Rows outside the scope, or without a quoted phrase, are left out."""
        query = "SELECT row, entry, date, marks, title, body, around FROM passages"
        found = self._scope.connection.execute(f"{query} WHERE row IN ({listed(rows)})").fetchall()
        for phrase in self._query.phrases:
            found = [fields for fields in found if f" {phrase} " in f" {' | '.join(fields[4:])} "]
        matches = [self._match(*fields) for fields in found if self._scope.admits(fields[3])]
        self._credit_company(matches)
        _credit_runners_up(matches)
        return matches

    def _match(
        self, row: int, entry: int, date: str, marks: str, title: str, body: str, around: str
    ) -> Match:
        lift = 1.0
        for name, factor in self._factors:
            if name in marks:
                lift *= factor
        match = Match(row, entry, date, marks, lift)
        for apart, joined in self._joins:
            title, body, around = (
                f" {text} ".replace(apart, joined).strip() for text in (title, body, around)
            )
        words = body.split()
        counts: dict[int, float] = {}
        together: dict[tuple[int, int], float] = {}
        match.in_text = self._count(words, 1.0, counts, match.strengths, together)
        if title:
            in_title: dict[int, float] = {}
            match.in_title = self._count(title.split(), TITLE, in_title, match.strengths, together)
            match.all_in_title = match.in_title and all(
                number in in_title for number, term in enumerate(self._query.terms) if not term.is_character
            )
            for number, count in in_title.items():
                counts[number] = counts.get(number, 0.0) + count
        if not self._meanings.keys().isdisjoint(nearby := around.split()):
            self._count(nearby, AROUND, counts, match.strengths, together)
        if self._query.when and (strength := self._in_period(marks, words)):
            last = len(self._terms) - 1
            match.in_period = match.strengths[last] = counts[last] = strength
        damping = SATURATION * (1 - LENGTH_MATTERS + LENGTH_MATTERS * len(words) / self._mean_length)
        score = TOGETHER * sum(together.values()) if together else 0.0
        for number, strength in match.strengths.items():
            term, count = self._terms[number], counts[number] / strength
            score += term.weight * strength * count * (SATURATION + 1) / (count + damping)
            if term.need:
                match.coverage += term.need * min(1.0, strength + _BENEFIT_OF_DOUBT)
                match.found += 1
        match.coverage /= self._need
        match.score = score * self._phrase_lift if self._sequence and self._sequence in f" {body} " else score
        return match

    def _count(
        self,
        words: list[str],
        worth: float,
        counts: dict[int, float],
        strengths: dict[int, float],
        together: dict[tuple[int, int], float],
    ) -> bool:
        """Add one field's matches to the tallies, by term, and say whether it had any."""
        meanings, terms = self._meanings, self._terms
        last, last_at = -1, -9
        for at, word in enumerate(words):
            if word in meanings:
                for number, strength in meanings[word]:
                    counts[number] = counts.get(number, 0.0) + worth * strength
                    if strength > strengths.get(number, 0.0):
                        strengths[number] = strength
                    if at - last_at <= 3 and number != last:
                        closeness = 1.0 if number == last + 1 and at - last_at <= 2 else 0.5
                        together[last, number] = closeness * min(terms[last].weight, terms[number].weight)
                    last, last_at = number, at
        return last >= 0

    def _credit_company(self, matches: list[Match]) -> None:
        """A story is often told over several passages, each with some of its words."""
        stories: dict[str, list[Match]] = {}
        for match in matches:
            stories.setdefault(match.story, []).append(match)
        for company in [company for company in stories.values() if len(company) > 1]:
            best: dict[int, float] = {}
            for match in company:
                for number, strength in match.strengths.items():
                    best[number] = max(strength, best.get(number, 0.0))
            for number, strength in best.items():
                holders, credit = self._holders[number], strength * self._terms[number].weight
                for match in company:
                    if number not in match.strengths:
                        beside = max(holders.get(match.row - 1, 0.0), holders.get(match.row + 1, 0.0))
                        match.score += COMPANY * credit + NEIGHBOURS * beside

    def _in_period(self, marks: str, words: list[str]) -> float:
        query = self._query
        if query.when and not query.when.stems.keys().isdisjoint(marks.split()):
            return 1.0
        if query.period and query.period.bounded:
            is_said = f" {' '.join(query.when_words)} " in f" {' '.join(words)} "
        else:
            is_said = all(word in words for word in query.when_words)
        if is_said:
            return SYNONYM if query.period and query.period.relative else 1.0
        return 0.0


def _credit_runners_up(matches: list[Match]) -> None:
    """An entry that comes back to the words is more about them."""
    entries: dict[int, list[Match]] = {}
    for match in matches:
        entries.setdefault(match.entry, []).append(match)
    for own in entries.values():
        if len(own) > 1:
            best, second, *_ = sorted(own, key=lambda match: match.score, reverse=True)
            best.score += RUNNER_UP * second.score
