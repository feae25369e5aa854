"""One search: an exact id, then a phrase in a summary, then the ranking. Nothing relevant gives nothing."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING

from memo_tui.analysis import word_lists
from memo_tui.index import excerpts, lists
from memo_tui.index.query import SURELY_REPAIRED, SYNONYM, Query
from memo_tui.index.ranking import Match, Ranking
from memo_tui.index.records import sign_marks
from memo_tui.index.scope import Scope
from memo_tui.index.words import fold
from memo_tui.model import Entry, Results

if TYPE_CHECKING:
    from memo_tui.index.fusion import Fusion

ENOUGH_ALONE = 0.5  # the share of the query that one matching word must be
ENOUGH_TOGETHER = 0.3  # and that several must be
WEAKEST = 0.25  # of the best score


def search(
    text: str, scope: Scope, limit: int, current_project: str | None, fusion: Fusion | None, loosely: bool
) -> Results:
    named = _named(text.strip(), scope)
    query = Query(text, scope, fusion.is_word if fusion else None)
    if not query.words:
        return _literally(text.strip(), scope, limit)
    ranking = Ranking(query, scope, current_project)
    pool = ranking.pool(limit)
    matches = ranking.matches(pool if loosely or fusion else ranking.without_sure_strays(pool, ENOUGH_ALONE))
    relevant = _relevant(matches if loosely else _without_strays(matches, query), query, scope)
    if fusion and not named and not query.phrases:
        relevant = fusion.fuse(query, scope, ranking, matches, relevant)
    relevant.sort(key=lambda match: scope.view.order(match.row))
    relevant.sort(key=lambda match: (round(match.score * match.lift, 6), match.date), reverse=True)
    if query.when and not any(match.in_text or match.in_title for match in relevant):
        relevant.sort(key=lambda match: (match.coverage, match.date), reverse=True)
    relevant, notice = _within_period(relevant, query)

    reasons = dict.fromkeys(named, "id")
    titled = [match.row for match in relevant if match.all_in_title]
    phrase = query.folded.strip('"')
    for row, entry in zip(titled, lists.load(scope.connection, titled), strict=True):
        if phrase in " ".join(fold(f"{entry.summary} {entry.context or ''}").split()):
            reasons.setdefault(row, "summary")
    for match in relevant[: 2 * limit]:
        reason = "summary" if match.in_title and not match.in_text else "content"
        reasons.setdefault(match.row, reason if match.found or match.in_text else "meaning")

    rows, entries = _loaded(list(reasons), scope, limit)
    marked = excerpts.highlights(query, entries) if entries else ()
    shown = tuple(_explained(entry, reasons[row], marked) for row, entry in zip(rows, entries, strict=True))
    return Results(shown, marked, query.corrected, notice) if shown and not named else Results(shown, marked)


def _within_period(matches: list[Match], query: Query) -> tuple[list[Match], str | None]:
    """Only the period's entries when some hold every word. Otherwise the nearest, with a notice."""
    if not query.when:
        return matches, None
    needed = sum(term.need > 0 for term in query.terms)
    dated = [match for match in matches if match.in_period == 1]
    inside = [match for match in dated if match.words_found or not needed]
    if any(match.words_found == needed for match in inside):
        return inside, None
    period = f"“{query.period_as_typed}”"
    if not dated:
        return matches, f"No match for {period}; these are from other dates"
    if inside and matches[0] is inside[0]:
        return matches, None
    return matches, f"No full match for {period}; these come nearest, from any date"


def _loaded(rows: list[int], scope: Scope, limit: int) -> tuple[list[int], list[Entry]]:
    """The first entries, without a promoted line whose lasting copy is among them."""
    entries = lists.load(scope.connection, rows[:limit])
    if any(entry.status == "promoted" for entry in entries):
        entries += lists.load(scope.connection, rows[limit : 2 * limit])
        lasting = {" ".join(entry.text.split()) for entry in entries if entry.is_stored}
        kept = [
            (row, entry)
            for row, entry in zip(rows, entries, strict=False)
            if entry.status != "promoted" or " ".join(entry.text.split()) not in lasting
        ][:limit]
        return [row for row, _ in kept], [entry for _, entry in kept]
    return rows[:limit], entries


def _named(text: str, scope: Scope) -> list[int]:
    marks = "SELECT marks FROM entries WHERE row = ?"
    return [
        row
        for row in lists.named(scope.connection, scope.view, text)
        if any(scope.admits(own) for (own,) in scope.connection.execute(marks, (row,)).fetchall())
    ]


def _relevant(matches: list[Match], query: Query, scope: Scope) -> list[Match]:
    """Some entry must meet enough of the query. Then those that come near it are shown too."""
    matches = [match for match in matches if match.found or (query.phrases and match.score)]
    enough = [m for m in matches if m.coverage >= (ENOUGH_ALONE if m.found == 1 else ENOUGH_TOGETHER)]
    if not query.phrases and not any(_convinces(match, query, scope) for match in enough):
        return []
    floor = WEAKEST * max((match.score for match in matches), default=0)
    return [match for match in matches if match.score >= floor or match.coverage > 0.75]


def _without_strays(matches: list[Match], query: Query) -> list[Match]:
    """Beside a full match, one shared word is noise, unless it is part of the same day's story."""
    needed = sum(term.need > 0 for term in query.terms)
    if needed < 2 or query.when or not any(match.found == needed for match in matches):
        return matches
    days = {match.day for match in matches if match.found == needed or _own_words(match) > 1}
    return [match for match in matches if match.day in days]


def _own_words(match: Match) -> int:
    """Needed words that it has itself, and not by a synonym."""
    return min(match.found, sum(strength > SYNONYM for strength in match.strengths.values()))


def _convinces(match: Match, query: Query, scope: Scope) -> bool:
    """One word out of two is evidence only as it was typed: `chess openings` is not about what is open."""
    if match.found > 1 or match.coverage > ENOUGH_ALONE or query.when:
        return True
    (entry,) = lists.load(scope.connection, [match.row])
    text = fold(f"{entry.summary or ''} {entry.text} {entry.project or ''}")
    terms = (term for number, term in enumerate(query.terms) if number in match.strengths)
    sure = {typed: word for typed, word in query.repairs.items() if len(typed) >= SURELY_REPAIRED}
    words = (sure.get(term.word, term.word) for term in terms if term.need and not term.joined)
    return any(
        word in text and word.removesuffix("s") not in word_lists.words("search_attributes") for word in words
    )


def _literally(text: str, scope: Scope, limit: int) -> Results:
    """For a query of punctuation alone, which the index has no words for."""
    signs = " AND ".join(f'"{sign}"' for sign in sign_marks(text).split())
    rows = sorted(scope.postings(signs, counted=False).rows, key=scope.view.order)
    entries = (
        entry
        for at in range(0, len(rows), 200)
        for entry in lists.load(scope.connection, rows[at : at + 200])
    )
    found = list(
        islice((e for e in entries if text in f"{e.summary or ''}\n{e.text}"), min(limit, len(rows)))
    )
    return Results(tuple(_explained(entry, "content", (text,)) for entry in found), (text,) if found else ())


def _explained(entry: Entry, reason: str, marked: tuple[str, ...]) -> Entry:
    text = entry.text
    if entry.summary and entry.summary in text.partition("\n")[0]:
        text = text.partition("\n")[2].strip() or text  # a title, which is shown anyway
    elif entry.summary and reason in ("id", "summary"):
        text = entry.summary
    return entry._replace(reason=reason, matched_line=excerpts.matched_line(text, marked))
