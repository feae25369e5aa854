"""This module runs one search: an exact id, then a phrase in a summary, then the ranking."""

from typing import TYPE_CHECKING, NamedTuple

from memo_tui.index import excerpts, lists, relevance
from memo_tui.index.database import listed
from memo_tui.index.query import SHORTEST_PREFIX, Query
from memo_tui.index.ranking import Match, Ranking
from memo_tui.index.records import sign_marks
from memo_tui.index.scope import Scope
from memo_tui.index.successors import successor_of, with_successor
from memo_tui.index.words import fold
from memo_tui.model import Entry, Results
from memo_tui.text.display import one_line

if TYPE_CHECKING:
    from memo_tui.index.fusion import Fusion

_AT_A_TIME = 200
_MOST_VOUCHED_FOR = 2


class Found(NamedTuple):
    results: Results  # `tentative` when meaning could do better
    rows: list[int]  # of the best passages


def search(
    text: str, scope: Scope, limit: int, current_project: str | None, fusion: "Fusion | None", strays: bool
) -> Found:
    named = _named(text.strip(), scope)
    query = Query(text, scope, fusion.is_word if fusion else None)
    if not query.words:
        return Found(_literally(text.strip(), scope, limit), [])
    ranking = Ranking(query, scope, current_project)
    pool = ranking.pool(limit)
    scored = ranking.matches(pool if strays or fusion else ranking.without_lone_words(pool))
    matches = relevance.relevant(scored, query, scope, strays=strays)
    has_meaning = query.terms and len(query.text) >= SHORTEST_PREFIX and not (named or query.phrases)
    tentative = bool(has_meaning) and not fusion and not relevance.words_answer(matches, query)
    if fusion and has_meaning:
        matches = fusion.fuse(query, scope, ranking, scored, matches)
    matches, notice = _within_period(_in_order(matches, query, scope), query)
    if not (query.when or query.phrases):
        matches = with_successor(matches, ranking, scope)

    reasons = dict.fromkeys(named, "id") | dict.fromkeys(_titled(matches, query, scope), "summary")
    for match in matches[: 2 * limit]:
        reason = "summary" if match.in_title and not match.in_text else "content"
        reasons.setdefault(match, reason if match.found or match.in_text else "meaning")
    entries = _loaded(reasons, scope, limit)
    marked = excerpts.highlights(query, entries) if entries else ()
    shown = tuple(_explained(entry, marked) for entry in entries)
    told = (query.corrected, notice) if shown and not named else (None, None)
    return Found(Results(shown, marked, *told, tentative), [match.row for match in matches[:limit]])


def _in_order(matches: list[Match], query: Query, scope: Scope) -> list[Match]:
    """The best passage of each entry, best first, and the sure ones above those that are only near."""
    matches.sort(key=lambda match: scope.view.order(match.row))
    matches.sort(key=lambda match: (round(match.score * match.lift, 6), match.date), reverse=True)
    if query.when and not any(match.in_text or match.in_title for match in matches):
        matches.sort(key=lambda match: (match.coverage, match.date), reverse=True)
    best: dict[int, Match] = {}
    for match in matches:
        first = best.setdefault(match.entry, match)
        first.loose = first.loose and match.loose
        first.all_in_title = first.all_in_title or match.all_in_title
        if first.in_title and first.row == first.entry and match.coverage >= first.coverage > 0:
            first.row = match.row  # the summary is shown anyway
    return _marked_by_rank(list(best.values()))


def _marked_by_rank(matches: list[Match]) -> list[Match]:
    """Mark the matches so that the sure ones are at the top. One that just outranks a sure one is as sure."""
    line = 0
    for at, match in enumerate(matches):
        if at >= line + _MOST_VOUCHED_FOR + 1:
            break
        if not match.loose:
            line = at + 1
    for at, match in enumerate(matches):
        match.loose = at >= line
    return matches


def _titled(matches: list[Match], query: Query, scope: Scope) -> list[Match]:
    """The matches whose summary or name holds the query word for word."""
    titled = [match for match in matches if match.all_in_title]
    entries = lists.load(scope.connection, [match.entry for match in titled])
    phrase = query.folded.strip('"')
    return [
        match
        for match, entry in zip(titled, entries, strict=True)
        if phrase in " ".join(fold(f"{entry.summary} {entry.context or ''}").split())
    ]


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


def _loaded(reasons: dict[Match, str], scope: Scope, limit: int) -> list[Entry]:
    """The first entries, each once, without a promoted line whose lasting copy is among them."""
    first: dict[int, Match] = {}
    for match in reasons:
        first.setdefault(match.entry, match)
    matches = list(first.values())
    entries = excerpts.load(scope.connection, matches[:limit])
    if any(entry.status == "promoted" for entry in entries):
        entries += excerpts.load(scope.connection, matches[limit : 2 * limit])
    entries = [
        entry._replace(reason=reasons[match], warning=entry.warning or _newer(match, matches, scope))
        for match, entry in zip(matches, entries, strict=False)
    ]
    if len(entries) > 1 and any(entry.status == "promoted" for entry in entries):
        lasting = {" ".join(entry.text.split()) for entry in entries if entry.is_stored}
        entries = [e for e in entries if e.status != "promoted" or " ".join(e.text.split()) not in lasting]
    return entries[:limit]


def _newer(match: Match, matches: list[Match], scope: Scope) -> str | None:
    """A warning that names a later statement on the match's subject."""
    if not (later := successor_of(match, matches)):
        return None
    (entry,) = excerpts.load(scope.connection, [later])
    return f"Newer on this subject, {entry.short_id}: {one_line(entry.passage or entry.text, 160)}"


def _named(text: str, scope: Scope) -> list[Match]:
    marks = "SELECT marks FROM entries WHERE row = ?"
    return [
        _exactly(row, row)
        for row in lists.named(scope.connection, scope.view, text)
        if any(scope.admits(own) for (own,) in scope.connection.execute(marks, (row,)).fetchall())
    ]


def _exactly(row: int, entry: int) -> Match:
    """A sure match that no ranking chose."""
    match = Match(row, entry, "", "", 1.0)
    match.loose = False
    return match


def _literally(text: str, scope: Scope, limit: int) -> Results:
    """Search for a query of punctuation alone, which the index has no words for."""
    signs = " AND ".join(f'"{sign}"' for sign in sign_marks(text).split())
    rows = sorted(scope.postings(signs, counted=False).rows, key=scope.view.order)
    found: dict[int, Entry] = {}
    for at in range(0, len(rows), _AT_A_TIME):
        query = f"SELECT row, entry FROM passages WHERE row IN ({listed(rows[at : at + _AT_A_TIME])})"
        pairs = sorted(scope.connection.execute(query), key=lambda pair: scope.view.order(pair[0]))
        matches = [_exactly(*pair) for pair in pairs]
        for match, entry in zip(matches, excerpts.load(scope.connection, matches), strict=True):
            if text in f"{entry.summary or ''}\n{entry.text}":
                found.setdefault(match.entry, _explained(entry._replace(reason="content"), (text,)))
        if len(found) >= limit:
            break
    return Results(tuple(found.values())[:limit], (text,) if found else ())


def _explained(entry: Entry, marked: tuple[str, ...]) -> Entry:
    return entry._replace(matched_line=excerpts.matched_line(entry.passage or "", marked))
