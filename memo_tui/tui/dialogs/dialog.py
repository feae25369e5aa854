"""A dialog is a titled box with a footer of its own and a result."""

from collections.abc import Awaitable, Callable
from inspect import isawaitable
from typing import ClassVar, Generic, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget

from memo_tui.tui.keyboard import Keyed
from memo_tui.tui.widgets.key_bar import KeyBar

Result = TypeVar("Result")
Then = Callable[[Result], Awaitable[None] | None]
CANCEL = Binding("escape,ctrl+c", "cancel", "cancel")


class Dialog(ModalScreen[None], Keyed, Generic[Result], inherit_bindings=False):
    """A dialog passes its result to `then` before the next key, which Textual's callback does not promise."""

    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+q", "app.quit", show=False)]

    def __init__(self, title: Content, then: Then[Result], first: Widget) -> None:
        super().__init__()
        self.box = VerticalGroup(classes="dialog")
        self.box.border_title = title
        self._then = then
        self._first = first
        self._key_bar = KeyBar()

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with self.box:
            yield from self.body()
            yield self._key_bar

    def on_mount(self) -> None:
        self.before_key("")
        self.after_key()

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.app.simulate_key(self.closing_key())

    def closing_key(self) -> str:
        return "escape"

    def before_key(self, key: str) -> None:
        if self.focused is not self._first:
            self.set_focus(self._first)

    def after_key(self) -> None:
        if self._key_bar.is_attached and self.focused:
            self._key_bar.update_keys()

    def action_cancel(self) -> None:
        self.dismiss()

    async def finish(self, result: Result) -> None:
        self.dismiss()
        if isawaitable(pending := self._then(result)):
            await pending
