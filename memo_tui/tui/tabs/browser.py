"""The browser shows and searches the stored memories, in a tree, a list and a preview."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial

from textual.app import ComposeResult
from textual.content import Content
from textual.widget import Widget

from memo_tui.model import Entry
from memo_tui.text.display import plural
from memo_tui.tui.entry_key import key_of
from memo_tui.tui.listing import (
    PAUSE_SECONDS,
    Limit,
    Listing,
    Request,
    is_unloaded,
    read_limits,
    read_listing,
    read_results,
)
from memo_tui.tui.session import Session
from memo_tui.tui.store_tree import PAGE, Pages, build_tree, read_around, read_rows
from memo_tui.tui.tabs.entry_tab import EntryTab
from memo_tui.tui.views import diffs, entries, results, store_rows, styled
from memo_tui.tui.views.blocks import GAP, Block, field, muted, offer
from memo_tui.tui.widgets.store_pane import StorePane

SEARCH_THREADS = 3  # so that a slow query holds up no newer one
MOST_PAGES = 30


def _empty() -> list[Block]:
    return [
        muted("No memories yet. What your agents write about you and your projects shows here."),
        GAP,
        offer("new", "remember something"),
        offer("projects", "show other projects"),
    ]


class Browser(EntryTab):
    ROW_HEIGHT = 1
    PLACEHOLDER = 'Search: words, a "phrase", last week, is:stale, agent:codex'

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.store_pane = StorePane(self.ask_for_rows)
        self.listing = Listing(Request(), {})
        self.status: str | None = None  # of what is listed, when that is not the stored
        self._request = Request()
        self._limits: Mapping[str, Limit] = {}
        self._built_from: object = None
        self._read_once = False
        self._findings = cache(lambda: self.workspace.health.findings())  # for `is:stale` and the like
        self._chose = False  # a key has gone to these results, so the cursor's row is the person's choice

    def compose(self) -> ComposeResult:
        yield self.store_pane
        yield from super().compose()

    def on_mount(self) -> None:
        self.store_pane.set_titles(Content("Stores"))

    def panes(self) -> list[Widget]:
        return [self.store_pane, *super().panes()] if self.store_pane.display else super().panes()

    # Reading

    def reload(self) -> None:
        snapshot = self.session.snapshots.latest
        if snapshot is self._built_from:
            self.rows.repaint()
            return
        self._built_from = snapshot
        self.relations.expire()
        self._findings.cache_clear()
        self.store_pane.take(build_tree(snapshot.shelves, snapshot.stores))
        self.ask_for_rows()
        self.session.feedback.after_painting(self._ask_for_limits)

    def narrowed(self) -> None:
        self.ask_for_rows()

    def ask_for_rows(self) -> None:
        self.session.jobs.latest("rows", self._reading(), self._take, threads=SEARCH_THREADS)

    async def settle(self) -> None:
        behind = self.listing.request.subject != self._request.subject
        if self.session.snapshots.loaded and (behind or not self._read_once):
            self._take(await self.session.ask(self._reading()))
            self.session.jobs.forget("rows")
        if self.listing.tentative and not self.listing.size:  # or the next key would find no row
            self._join(await self.session.ask(self._with_meaning()))
        self._chose = True

    def entry_at(self, row: int) -> Entry | None:
        entry = self.listing.at(row)
        return None if entry is None or self.session.writes.is_leaving(entry, self.listing.writes) else entry

    async def every_row(self) -> Sequence[Entry]:
        listing, node = self.listing, self.listing.request.node
        if self._is_browsing:
            return await self.session.ask(lambda: read_rows(self.workspace, node, 0, node.size))
        return [entry for row in range(listing.size) if (entry := self.entry_at(row))]

    @property
    def _is_browsing(self) -> bool:
        return not (self.listing.request.query or self.listing.request.status)

    def _reading(self) -> Callable[[], Listing]:
        request = Request(self.store_pane.current, self.typed.strip(), self.status)
        same = request.subject == self.listing.request.subject
        if same:
            request = request._replace(
                limit=self._request.limit, with_meaning=self.listing.request.with_meaning
            )
        self._request = request
        row, entry = (
            (self.rows.cursor, self.listing.at(self.rows.cursor)) if same else (0, self._hit(request))
        )
        writes = self.session.snapshots.latest.writes
        if request.query:
            return partial(read_results, self.workspace, request, writes, self._findings)
        return partial(read_listing, self.workspace, request, writes, row, self.sought or entry)

    def _with_meaning(self) -> Callable[[], Listing]:
        request = self.listing.request._replace(with_meaning=True)
        return partial(read_results, self.workspace, request, self.listing.writes, self._findings)

    def _ask_for_meaning(self) -> None:
        listing, read = self.listing, self._with_meaning()

        def is_wanted() -> bool:
            return self.listing is listing and self._request.subject == listing.request.subject

        self.session.jobs.latest(
            "meaning",
            lambda: None if self.session.stop.wait(PAUSE_SECONDS) or not is_wanted() else read(),
            lambda found: self._join(found) if found and is_wanted() else None,
        )

    def _join(self, found: Listing) -> None:
        """Show what meaning has found. The rows down to one that the person has gone to stay as they are."""
        shown = self.listing.results
        rows = [row for row in range(len(shown)) if self.is_marked(row)]
        if self._chose or self.rows.cursor or self.screen.focused is self.rows:
            rows.append(self.rows.cursor)
        self.listing = found.below(shown[: max(rows, default=-1) + 1])
        self._show_rows()

    def _hit(self, request: Request) -> Entry | None:
        """Return the result that the cursor stays on, if this request ends a search."""
        return self.listing.at(self.rows.cursor) if self.listing.request.query and not request.query else None

    def _take(self, listing: Listing) -> None:
        hit = self._hit(listing.request)
        old, self.listing, row = self.listing, listing, self.rows.cursor
        self._read_once = self.session.snapshots.loaded
        same = old.request.subject == listing.request.subject
        if same and listing.find(old.at(row), row) is None:
            self.lose(old.at(row))
        if not same:
            listed = [one for one in self.marks.values() if listing.find(one, row) is not None]
            self.say_unmarked(self.keep_marks(listed))
            self._chose = False
        if listing.tentative:
            self._ask_for_meaning()
        if hit and (place := listing.find(hit, row)) is not None:
            self._show_rows(place, hold=False)
            self.rows.centre()
            return
        back = listing.find(self.sought, row)
        cursor = 0 if not same else _follow(old, listing, row) if back is None else back
        self._show_rows(cursor, hold=same)

    def _show_rows(self, cursor: int | None = None, *, hold: bool = True) -> None:
        request = self.listing.request
        empty = _empty() if self._read_once else [muted("Reading your memories…")]
        if self.listing.refusal or self.listing.tentative:
            empty = [muted(self.listing.refusal or "No words match. Searching by meaning…")]
        elif request.query:
            within = f" in {request.node.source}" if request.node.source else ""
            empty = [
                muted(f"Nothing{within} matches “{request.query}”."),
                GAP,
                *([offer("search", "searches every store")] if within else []),
                offer("back", "clears the search"),
            ]
        elif request.status:
            empty = [muted(f"Nothing here is {request.status}."), GAP, offer("back", "shows what is stored")]
        self.rows.show(self.listing.size, cursor, dividers=self._dividers(), empty=empty, hold=hold)
        self.moved()

    def _ask_for_page(self, row: int) -> None:
        listing = self.listing

        def take(pages: Pages) -> None:
            if self.listing is listing and pages:
                if len(listing.pages) > MOST_PAGES:
                    cursor_page = self.rows.cursor // PAGE
                    for number in [number for number in listing.pages if abs(number - cursor_page) > 1]:
                        del listing.pages[number]
                listing.pages.update(pages)
                self.rows.repaint()
                self.moved()

        if self._is_browsing and row // PAGE not in listing.pages:
            self.session.jobs.latest(
                "page", partial(read_around, self.workspace, listing.request.node, row), take
            )

    def _ask_for_limits(self) -> None:
        def take(limits: Mapping[str, Limit]) -> None:
            if limits != self._limits:
                self._limits = limits
                self.store_pane.budgets = {path: limit.budget for path, limit in limits.items()}
                self.store_pane.repaint()
                self._show_rows()

        self.session.jobs.latest("limits", partial(read_limits, self.workspace, self.store_pane.root), take)

    # Drawing

    def _dividers(self) -> dict[int, Callable[[], Content]]:
        node = self.listing.request.node
        if self.listing.request.query:
            first = self.listing.first_near
            return {first: partial(results.near_divider, below_others=first > 0)}
        if not self._is_browsing or node.section:
            return {}
        dividers: dict[int, Callable[[], Content]] = {}
        row = 0
        for store in (node,) if node.key else node.children:
            files = list(store.files())
            one_each = len(files) > 1 and store.size < 2 * len(files)  # a line per file would double the list
            for file in files:
                if not node.file and not (one_each and file is not files[0]):
                    dividers[row] = partial(store_rows.file_divider, None if one_each else file, store.label)
                if (limit := self._limits.get(file.file or "")) and limit.first_unloaded is not None:
                    dividers[row + limit.first_unloaded] = partial(store_rows.limit_divider, limit.budget)
                row += file.size
        return dividers

    def draw(self, row: int, width: int) -> Sequence[Content]:
        if (entry := self.listing.at(row)) is None:
            self._ask_for_page(row)
            return [Content.styled("…", styled.FAINT)]
        if self.entry_at(row) is None:
            return [styled.line(entries.headline(entry), f"strike {styled.MUTED}")]
        if self.listing.request.query:
            return [results.row(entry, self.badges(entry), self.listing.pattern, width)]
        unloaded = is_unloaded(entry, self.store_pane.budgets.get(entry.file))
        return [entries.stored_row(entry, self.badges(entry), width, unloaded=unloaded)]

    def show_current(self) -> None:
        listing, request = self.listing, self.listing.request
        self.title_list(self._title(), len(self.marks))
        if request.query and self.rows.cursor + 10 > listing.size >= request.limit == self._request.limit:
            self._request = self._request._replace(limit=request.limit * 4)
            self.ask_for_rows()
        if listing.size:
            self._ask_for_page(min(self.rows.cursor + PAGE // 2, listing.size - 1))
        if (entry := self.current) is None:
            self.detail.set_titles(Content())
            self.detail.show(())
            return
        if self.screen.focused is not (self.search_box and self.search_box.field):
            self.relations.want([entry])
        self.detail.set_titles(entries.title(entry))
        self.detail.show(self._preview(entry), key_of(entry))

    def _title(self) -> Content:
        listing, request = self.listing, self.listing.request
        if not request.query:
            budget = self.store_pane.budgets.get(request.node.file or "")
            return styled.dotted(
                [styled.line(request.node.label), request.status, budget and store_rows.load(budget)]
            )
        more = "Best " if listing.size >= request.limit else ""
        found = Content(more + plural(listing.size, "match", "matches"))
        if listing.corrected:
            found += styled.line(f"for “{listing.corrected}”", styled.WARN).pad_left(1)
        if listing.notice:
            found = styled.dotted([found, styled.line(listing.notice, styled.WARN)])
        return styled.dotted([found, request.node.source and f"in {request.node.source}", request.status])

    def _preview(self, entry: Entry) -> list[Block]:
        relations = self.relations.get(entry) or ()
        budget = self.store_pane.budgets.get(entry.file)
        facts = [
            *entries.whereabouts(entry),
            diffs.readers(entry.readers),
            *([field("Loads", styled.line(entry.when_loaded))] if entry.when_loaded else []),
            *entries.known_elsewhere(relations),
        ]
        if budget and is_unloaded(entry, budget):
            facts.append(field("Not loaded", f"{budget.reader} stops before this line", styled.BAD))
        elif budget:
            facts.append(field("File size", store_rows.load(budget)))
        body = results.body(entry, self.listing.pattern)
        return diffs.spaced(
            body, self.alerts(entry), [*facts, *entries.facts(entry)], entries.related(relations)
        )


def _follow(old: Listing, new: Listing, row: int) -> int:
    """Return the row of the cursor's entry in the new listing, or else the row after the one above it."""
    if (same := new.find(old.at(row), row)) is not None:
        return same
    above = new.find(old.at(row - 1), row) if row else None
    return row if above is None else above + 1
