"""One search: an exact id, then a phrase in a summary, then the ranking. Nothing relevant gives nothing."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING

from memo_tui.model import Entry, Results
from memo_tui.recall import excerpts, listing
from memo_tui.recall.english import ATTRIBUTES
from memo_tui.recall.query import Query
from memo_tui.recall.ranking import Match, Ranking
from memo_tui.recall.records import sign_marks
from memo_tui.recall.scope import Scope
from memo_tui.recall.words import fold

if TYPE_CHECKING:
    from memo_tui.recall.fusion import Fusion

ENOUGH_ALONE = 0.5  # the share of the query that one matching word must be
ENOUGH_TOGETHER = 0.3  # and that several must be
WEAKEST = 0.25  # of the best score


def search(
    text: str, scope: Scope, limit: int, current_project: str | None, fusion: Fusion | None
) -> Results:
    named = _named(text.strip(), scope)
    query = Query(text, scope, fusion.is_word if fusion else None)
    if not query.words:
        return _literally(text.strip(), scope, limit)
    ranking = Ranking(query, scope, current_project)
    matches = ranking.matches(ranking.pool(limit))
    relevant = _relevant(matches, query, scope)
    if fusion and not named and not query.phrases:
        relevant = fusion.fuse(query, scope, ranking, matches, relevant)
    relevant.sort(key=lambda match: scope.view.order(match.row))
    relevant.sort(key=lambda match: (round(match.score * match.lift, 6), match.date), reverse=True)
    if query.when and not any(match.in_text or match.in_title for match in relevant):
        relevant.sort(key=lambda match: (match.coverage, match.date), reverse=True)

    reasons = dict.fromkeys(named, "id")
    titled = [match.row for match in relevant if match.all_in_title]
    phrase = query.folded.strip('"')
    for row, entry in zip(titled, listing.load(scope.connection, titled), strict=True):
        if phrase in " ".join(fold(f"{entry.summary} {entry.context or ''}").split()):
            reasons.setdefault(row, "summary")
    for match in relevant[:limit]:
        reason = "summary" if match.in_title and not match.in_text else "content"
        reasons.setdefault(match.row, reason if match.found or match.in_text else "meaning")

    rows = list(reasons)[:limit]
    entries = listing.load(scope.connection, rows)
    marked = excerpts.highlights(query, entries) if entries else ()
    shown = tuple(_explained(entry, reasons[row], marked) for row, entry in zip(rows, entries, strict=True))
    return Results(shown, marked, query.corrected if shown and not named else None)


def _named(text: str, scope: Scope) -> list[int]:
    marks = "SELECT marks FROM entries WHERE row = ?"
    return [
        row
        for row in listing.named(scope.connection, scope.view, text)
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


def _convinces(match: Match, query: Query, scope: Scope) -> bool:
    """One word out of two is evidence only as it was typed: `chess openings` is not about what is open."""
    if match.found > 1 or match.coverage > ENOUGH_ALONE or query.when:
        return True
    (entry,) = listing.load(scope.connection, [match.row])
    text = fold(f"{entry.summary or ''} {entry.text} {entry.project or ''}")
    words = (term.word for term in query.terms if term.need and not term.joined)
    return any(word in text and word.removesuffix("s") not in ATTRIBUTES for word in words)


def _literally(text: str, scope: Scope, limit: int) -> Results:
    """For a query of punctuation alone, which the index has no words for."""
    signs = " AND ".join(f'"{sign}"' for sign in sign_marks(text).split())
    rows = sorted(scope.postings(signs, counted=False).rows, key=scope.view.order)
    entries = (
        entry
        for at in range(0, len(rows), 200)
        for entry in listing.load(scope.connection, rows[at : at + 200])
    )
    found = list(
        islice((e for e in entries if text in f"{e.summary or ''}\n{e.text}"), min(limit, len(rows)))
    )
    return Results(tuple(_explained(entry, "content", (text,)) for entry in found), (text,) if found else ())


def _explained(entry: Entry, reason: str, marked: tuple[str, ...]) -> Entry:
    text = entry.summary if entry.summary and reason in ("id", "summary") else entry.text
    return entry._replace(reason=reason, matched_line=excerpts.matched_line(text, marked))
