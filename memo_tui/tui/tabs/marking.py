"""Every tab marks its rows in the same way, so that one key can act on several."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, Generic, TypeVar

from memo_tui.text.display import plural
from memo_tui.tui.actions import Action
from memo_tui.tui.session import Session
from memo_tui.tui.tabs.tab import Tab

Row = TypeVar("Row", bound=Hashable)


class MarkingTab(Tab, Generic[Row]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.marks: dict[Hashable, Row] = {}  # each as it was displayed, by its name

    # For each tab to fill in

    def row_at(self, row: int) -> Row | None:
        raise NotImplementedError

    async def every_row(self) -> Sequence[Row]:
        raise NotImplementedError

    def name_of(self, row: Row) -> Hashable:
        raise NotImplementedError

    def gist_of(self, row: Row) -> Hashable:
        """Return what must stay the same for a row to keep its mark."""
        return row

    @property
    def on_list(self) -> bool:
        """Tell whether keys act on the rows, and not on another pane."""
        return True

    # Shared behaviour

    @property
    def current(self) -> Row | None:
        return self.row_at(self.rows.cursor) if self.rows.count else None

    @property
    def chosen(self) -> list[Row]:
        """Return the rows that an action takes: the marked ones, or else the one under the cursor."""
        return list(self.marks.values()) or ([current] if (current := self.current) else [])

    def take_chosen(self) -> list[Row]:
        chosen = self.chosen
        self.clear_marks()
        return chosen

    def is_marked(self, row: int) -> bool:
        return bool(self.marks and (found := self.row_at(row)) and self.name_of(found) in self.marks)

    def clear_marks(self) -> bool:
        had = bool(self.marks)
        if had:
            self.marks = {}
            self.rows.repaint()
            self.show_current()
        return had

    def keep_marks(self, listed: Sequence[Row]) -> int:
        """Unmark the rows that are not listed, so that no key acts on them, and return their number."""
        had, now = len(self.marks), {self.gist_of(row): row for row in listed} if self.marks else {}
        gists = {name: self.gist_of(row) for name, row in self.marks.items()}
        self.marks = {name: now[gist] for name, gist in gists.items() if gist in now}
        return had - len(self.marks)

    def say_unmarked(self, count: int) -> None:
        if count:
            self.session.say(f"Unmarked {plural(count, 'row')}, since the list has changed")

    def action_mark(self) -> None:
        if row := self.current:
            if self.marks.pop(self.name_of(row), None) is None:
                self.marks[self.name_of(row)] = row
            self.rows.repaint()
            self.rows.action_step(1)

    async def action_mark_all(self) -> None:
        listed = {self.name_of(row): row for row in await self.every_row()}
        self.marks = {} if listed.keys() <= self.marks.keys() else listed
        self.rows.repaint()
        self.show_current()


def counted(label: str) -> Callable[[MarkingTab[Any]], str]:
    """Make a footer label that says how many rows are marked, such as `accept 3`."""
    return lambda tab: f"{label} {len(tab.marks):,}" if tab.marks else label


MARKING: tuple[Action[MarkingTab[Any]], ...] = (
    Action(
        "mark",
        "space",
        "mark",
        "Mark or unmark; the next action takes every marked row",
        MarkingTab.action_mark,
        when=lambda tab: tab.on_list and tab.current,
        footer=True,
    ),
    Action(
        "mark_all",
        "A asterisk",
        "mark all",
        "Mark every row, or none",
        MarkingTab.action_mark_all,
        when=lambda tab: tab.current,
    ),
)
