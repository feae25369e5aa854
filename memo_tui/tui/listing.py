"""A listing is what the list of memories shows: part of a store, or search results."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from memo_tui.model import Budget, Entry, Finding, Refusal, Results
from memo_tui.text.results import first_near
from memo_tui.tui.entry_key import key_of
from memo_tui.tui.store_tree import EVERYTHING, PAGE, Node, Pages, read_around, read_rows, row_of
from memo_tui.tui.views import styled
from memo_tui.workspace import Workspace

FIRST_RESULTS = 50
PAUSE_SECONDS = 0.12  # in the typing, before meaning is asked


class Request(NamedTuple):
    node: Node = EVERYTHING
    query: str = ""
    status: str | None = None
    limit: int = FIRST_RESULTS
    with_meaning: bool = False

    @property
    def subject(self) -> object:
        """Return what is being listed. The cursor keeps its place while this stays the same."""
        return self.node.key, self.query, self.status


class Listing(NamedTuple):
    request: Request
    pages: Pages
    size: int = 0
    writes: int = 0
    pattern: re.Pattern[str] | None = None
    corrected: str | None = None
    notice: str | None = None
    tentative: bool = False  # meaning may find more
    refusal: str | None = None  # why the query was not searched for

    @property
    def results(self) -> list[Entry]:
        return [entry for page in self.pages.values() for entry in page]

    @property
    def first_near(self) -> int:
        return first_near(self.results)

    def below(self, kept: Sequence[Entry]) -> "Listing":
        """Return these results below some that keep their rows."""
        entries = joined(kept, self.results)
        return self._replace(pages=_paged(entries), size=len(entries))

    def at(self, row: int) -> Entry | None:
        page = self.pages.get(row // PAGE, ())
        return page[row % PAGE] if row % PAGE < len(page) else None

    def find(self, entry: Entry | None, near: int) -> int | None:
        key = entry and key_of(entry)
        rows = [
            number * PAGE + at
            for number, page in self.pages.items()
            for at, other in enumerate(page)
            if key_of(other) == key
        ]
        return min(rows, key=lambda row: abs(row - near), default=None)


class Limit(NamedTuple):
    budget: Budget
    first_unloaded: int | None  # among the file's entries


def joined(kept: Sequence[Entry], found: Sequence[Entry]) -> list[Entry]:
    """Return the results that keep their rows, as they were found anew, and then the others."""
    others = {key_of(entry): entry for entry in found}
    return [*[others.pop(key_of(entry), entry) for entry in kept], *others.values()]


def read_results(
    workspace: Workspace, request: Request, writes: int, findings: Callable[[], Sequence[Finding]]
) -> Listing:
    refusal = None
    try:
        found = workspace.finder.find(
            request.query,
            limit=request.limit,
            source=request.node.source,
            status=request.status,
            words_only=not request.with_meaning,
            findings=findings,
        )
    except Refusal as error:  # a filter is unknown until its last letter is typed
        found, refusal = Results(), error.message
    pages, pattern = _paged(found.entries), styled.matcher(found.highlights)
    told = found.corrected, found.notice, found.tentative, refusal
    return Listing(request, pages, len(found.entries), writes, pattern, *told)


def read_listing(
    workspace: Workspace, request: Request, writes: int, row: int, entry: Entry | None
) -> Listing:
    """Read the rows for a request. A store is read around the cursor, which is at `row`, on `entry`."""
    node = request.node
    if request.status:
        entries = workspace.catalog.entries(source=node.source, file=node.file, status=request.status)
        return Listing(request, _paged(entries), len(entries), writes)
    listing = Listing(request, read_around(workspace, node, row), node.size, writes)
    if entry and listing.find(entry, row) is None and (moved := row_of(workspace, node, entry)) is not None:
        listing.pages.update(read_around(workspace, node, moved))
    return listing


def read_limits(workspace: Workspace, tree: Node) -> dict[str, Limit]:
    limits = {}
    for file in tree.files():
        if file.file and (budget := workspace.reports.budget(file.file)):
            entries = read_rows(workspace, file, 0, file.size) if budget.unloaded else ()
            first = next((at for at, entry in enumerate(entries) if is_unloaded(entry, budget)), None)
            limits[file.file] = Limit(budget, first)
    return limits


def is_unloaded(entry: Entry, budget: Budget | None) -> bool:
    if not (budget and budget.unloaded and entry.line):
        return False
    return (entry.end_line or entry.line) >= budget.unloaded[0] and entry.line <= budget.unloaded[1]


def _paged(entries: Sequence[Entry]) -> Pages:
    return {at // PAGE: entries[at : at + PAGE] for at in range(0, len(entries), PAGE)}
