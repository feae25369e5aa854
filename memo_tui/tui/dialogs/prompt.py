"""The prompt is a dialog that asks one question and takes a one-line answer."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content

from memo_tui.tui.dialogs.dialog import CANCEL, Dialog, Then
from memo_tui.tui.views.blocks import Block
from memo_tui.tui.widgets.detail import Detail
from memo_tui.tui.widgets.line_input import LineInput


class Prompt(Dialog[str]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "answer", "go on"), CANCEL]

    def __init__(
        self, title: str, about: Sequence[Block], placeholder: str, then: Then[str], text: str = ""
    ) -> None:
        self._field = LineInput(placeholder)
        self._about, self._text = about, text
        super().__init__(Content(title), then, self._field)

    def body(self) -> ComposeResult:
        yield Detail(self._about, classes="fitted")
        yield self._field

    def on_mount(self) -> None:
        self._field.take_text(self._text)

    async def action_answer(self) -> None:
        await self.finish(self._field.value.strip())
