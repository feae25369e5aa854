"""The line above a list that narrows it as you type."""

from collections.abc import Awaitable, Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import HorizontalGroup
from textual.content import Content
from textual.widgets import Static

from memo_tui.tui import keys
from memo_tui.tui.widgets.line_input import LineInput
from memo_tui.tui.widgets.line_list import LineList


class SearchBox(HorizontalGroup):
    BINDINGS: ClassVar[list[BindingType]] = [*keys.SEARCH]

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
