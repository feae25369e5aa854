"""The search box is the line above a list that narrows it as you type."""

from collections.abc import Awaitable, Callable, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.containers import HorizontalGroup
from textual.content import Content
from textual.widgets import Static

from memo_tui.tui.actions import Action, HasActions
from memo_tui.tui.widgets.line_input import LineInput
from memo_tui.tui.widgets.line_list import LineList


class SearchBox(HasActions, HorizontalGroup):
    def __init__(
        self,
        placeholder: str,
        rows: LineList,
        changed: Callable[[str], None],
        settle: Callable[[], Awaitable[None]],
    ) -> None:
        super().__init__()
        self.field = LineInput(placeholder, changed)
        self._rows = rows
        self._settle = settle

    def compose(self) -> ComposeResult:
        yield Static(Content("/"), classes="prompt")
        yield self.field

    def open(self) -> None:
        self.display = True
        self.screen.set_focus(self.field)

    async def action_to_results(self) -> None:
        await self._settle()
        self.display = bool(self.field.value)
        self.screen.set_focus(self._rows)

    async def action_step_results(self, rows: int) -> None:
        await self._settle()
        self._rows.action_step(rows)

    async def action_clear(self) -> None:
        self.field.clear()
        await self.action_to_results()

    ACTIONS: ClassVar[Sequence[Action["SearchBox"]]] = (
        Action(
            "to_results",
            "enter",
            "to results",
            "Keep the search and go to its results",
            action_to_results,
            footer=True,
        ),
        Action(
            "next_result", "down", "next", "Next result", lambda box: box.action_step_results(1), footer=True
        ),
        Action(
            "previous_result",
            "up",
            "previous",
            "Previous result",
            lambda box: box.action_step_results(-1),
            footer=True,
        ),
        Action("clear_search", "escape", "clear", "Clear the search", action_clear, footer=True),
    )
