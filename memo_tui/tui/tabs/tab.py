"""A tab has a list, a detail pane, and a box that narrows the list."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from textual.app import ComposeResult
from textual.containers import Container
from textual.content import Content
from textual.widget import Widget

from memo_tui.model import OUTSIDE, Entry, Refusal
from memo_tui.text.filters import Filters
from memo_tui.tui.actions import Action, HasActions
from memo_tui.tui.keyboard import Keyed
from memo_tui.tui.session import Session
from memo_tui.tui.views import styled
from memo_tui.tui.views.blocks import Block, muted, offer
from memo_tui.tui.widgets.detail import Detail
from memo_tui.tui.widgets.line_list import LineList

if TYPE_CHECKING:
    from memo_tui.tui.widgets.search_box import SearchBox

_NO_ENTRY = Entry("", "", "", "", "", "")


class Tab(HasActions, Container):
    ROW_HEIGHT = 2
    PLACEHOLDER = "Narrow this list: words, is:…, agent:…, project:…"

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.workspace = session.workspace
        self.rows = LineList(
            self.draw,
            row_height=self.ROW_HEIGHT,
            moved=self.moved,
            is_marked=self.is_marked,
            classes="pane rows",
        )
        self.detail = Detail(classes="pane")
        self.typed = ""
        self._filters: Filters | Refusal = Filters()
        self.search_box: SearchBox | None = None

    def compose(self) -> ComposeResult:
        yield self.rows
        yield self.detail

    # For each tab to fill in

    def draw(self, row: int, width: int) -> Sequence[Content]:
        raise NotImplementedError

    def reload(self) -> None:
        """Take in a new snapshot. Only the tab in view is told."""

    def shown(self) -> None:
        self.reload()

    def checked(self) -> None:
        """Take in new health findings, which a filter such as `is:stale` asks about."""
        if self.typed:
            self.reload()

    def narrowed(self) -> None:
        """Update the list after `typed` has changed."""

    async def settle(self) -> None:
        """Return when the list shows what was typed."""

    def show_current(self) -> None:
        """Fill the detail pane and the titles for the row under the cursor."""

    def is_marked(self, row: int) -> bool:
        return False

    def clear_marks(self) -> bool:
        return False

    def explain(self, action: Action[Any]) -> None:
        self.session.say(self.why_not(action))

    def why_not(self, action: Action[Any]) -> str:
        return f"There is nothing here to {action.label}"

    # Shared behaviour

    def moved(self) -> None:
        self.show_current()
        self.keys_changed()

    def keys_changed(self) -> None:
        if isinstance(self.screen, Keyed):
            self.screen.after_key()

    def panes(self) -> list[Widget]:
        return [pane for pane in (self.rows, self.detail) if pane.display]

    def take_focus(self) -> None:
        self.screen.set_focus(self.detail if self.has_class("-zoomed") else self.rows)

    def holds_typed(
        self, *texts: str | None, about: Sequence[Entry] = (), kind: str | None = None, agent: str = ""
    ) -> bool:
        """Tell whether a row has the typed words, and one of the entries that it is about passes the filters.

        `kind` is that of a finding. Any other row has the kinds of the findings about its entry.
        A row without entries may name the `agent` that it is about.
        """
        filters = self._filters
        if isinstance(filters, Refusal):
            return False
        whole = " ".join(filter(None, texts)).casefold() if filters.words else ""
        if not all(word in whole for word in filters.words.casefold().split()):
            return False
        return not filters.pairs or any(
            filters.admits(entry, [kind] if kind else self._kinds_found(entry))
            for entry in about or [_NO_ENTRY._replace(readers=(agent,))]
        )

    def _kinds_found(self, entry: Entry) -> list[str]:
        """Return the kinds of the findings about an entry. An outside change is known by its text."""
        return [
            finding.kind
            for finding in self.session.snapshots.findings or ()
            if entry.id in finding.ids
            or (
                entry.origin == OUTSIDE
                and any(
                    one.path == entry.path and (one.passage or one.text) in entry.text
                    for one in finding.entries
                )
            )
        ]

    def nothing_matches(self) -> list[Block]:
        cause = (
            self._filters.message
            if isinstance(self._filters, Refusal)
            else f"Nothing matches “{self.typed.strip()}”"
        )
        return [muted(f"{cause}."), offer("back", "clears the search")]

    def title_list(self, title: str | Content, marked: int = 0) -> None:
        marks = Content.styled(f"{marked:,} marked", f"bold {styled.WARN}") if marked else None
        name = Content(title) if isinstance(title, str) else title
        self.rows.set_titles(name, styled.dotted([marks, self.rows.position]))
        self.set_class(not self.rows.count, "-empty")

    def action_pane(self, step: int) -> None:
        panes = self.panes()
        at = (
            panes.index(self.screen.focused)
            if self.screen.focused in panes
            else panes.index(self.rows) - step
        )
        self.screen.set_focus(panes[(at + step) % len(panes)])

    def action_zoom(self) -> None:
        self.set_class(bool(self.rows.count) and not self.has_class("-zoomed"), "-zoomed")
        self.take_focus()

    async def action_back(self) -> None:
        if self.has_class("-zoomed"):
            self.action_zoom()
        elif self.clear_marks():
            pass
        elif self.search_box and self.search_box.display:
            await self.search_box.action_clear()
        elif self.session.refused:
            self.session.writes.refusals.clear()
            self.session.writes.refused_fixes.clear()
            self.session.say("")
            self.rows.repaint()
            self.show_current()
        self.take_focus()

    async def action_filter(self) -> None:
        from memo_tui.tui.widgets.search_box import SearchBox

        self.remove_class("-zoomed")
        if self.search_box is None:
            self.search_box = SearchBox(self.PLACEHOLDER, self.rows, self._take_typed, self.settle)
            await self.mount(self.search_box)
        self.search_box.open()

    def _take_typed(self, typed: str) -> None:
        if typed != self.typed:
            self.typed = typed
            try:
                self._filters = self.workspace.finder.parse(typed)
            except Refusal as refusal:
                self._filters = refusal
            self.set_class(bool(typed), "-narrowed")
            self.narrowed()

    ACTIONS: ClassVar[Sequence[Action[Any]]] = (
        Action(
            "next_pane",
            "tab l right",
            "next pane",
            "Next pane",
            lambda tab: tab.action_pane(1),
            palette=False,
        ),
        Action(
            "previous_pane",
            "shift+tab h left",
            "previous pane",
            "Previous pane",
            lambda tab: tab.action_pane(-1),
            palette=False,
        ),
        Action(
            "scroll_down",
            "J",
            "scroll down",
            "Scroll the detail down",
            lambda tab: tab.detail.action_step(3),
            palette=False,
        ),
        Action(
            "scroll_up",
            "K",
            "scroll up",
            "Scroll the detail up",
            lambda tab: tab.detail.action_step(-3),
            palette=False,
        ),
        Action(
            "unfold",
            "W",
            "unfold",
            "Show the whole text in the detail, or fold it again",
            lambda tab: tab.detail.action_unfold(),
            when=lambda tab: tab.detail.folds,
            why_not=lambda: "Nothing is folded here",
        ),
        Action("zoom", "z", "zoom", "Give the detail the whole screen, or take it back", action_zoom),
        Action(
            "back",
            "escape",
            "back",
            "Leave the zoom; else clear the marks, the search, or the refusals",
            lambda tab: tab.action_back(),
            palette=False,
        ),
    )


FILTER: Action[Tab] = Action(
    "filter", "f", "filter", "Narrow this list to rows that hold some words", Tab.action_filter, opens=True
)


def same_place(keys: Sequence[object], key: object, cursor: int) -> int | None:
    """Return where the cursor's row went, or None. Of equal rows, the nearest counts."""
    places = [at for at, other in enumerate(keys) if other == key]
    return min(places, key=lambda at: abs(at - cursor), default=None)


def follow(old: Sequence[object], new: Sequence[object], cursor: int) -> int:
    """Return the cursor's new place: its own row, else what replaced it, else the next that is left."""
    if cursor >= len(old):
        return 0
    if (same := same_place(new, old[cursor], cursor)) is not None:
        return same
    places = {key: at for at, key in enumerate(new)}
    above = next((places[key] for key in reversed(old[:cursor]) if key in places), -1)
    return above + 1
