"""The reader is a dialog that shows a text, and may ask for agreement."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content

from memo_tui.tui.dialogs.dialog import Dialog, Then
from memo_tui.tui.views.blocks import Block
from memo_tui.tui.widgets.detail import Detail
from memo_tui.tui.widgets.key_bar import Relabels


class Reader(Dialog[None], Relabels):
    """A reader shows blocks of text. With `agree`, only `y` goes ahead, as enter is easily pressed twice."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "agree", "yes"),
        Binding("space", "more", "more"),
        Binding("escape,q,n,enter,ctrl+c,question_mark,f1", "cancel", "close"),
    ]

    def __init__(
        self, title: Content, blocks: Sequence[Block], *, agree: str = "", then: Then[None] = lambda _: None
    ) -> None:
        self._text = Detail(blocks, classes="fitted")
        self._agree = agree
        super().__init__(title, then, self._text)

    def body(self) -> ComposeResult:
        yield self._text

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "more":
            return self._text.max_scroll_y > 0
        return action != "agree" or bool(self._agree)

    def label_for(self, action: str) -> str | None:
        return {"agree": self._agree, "cancel": "cancel"}.get(action) if self._agree else None

    def on_resize(self) -> None:
        self.call_after_refresh(self.after_key)

    def action_more(self) -> None:
        self._text.action_page(1)

    async def action_agree(self) -> None:
        await self.finish(None)
