"""A line input is a field for one line of text."""

from collections.abc import Callable

from textual.geometry import Size
from textual.reactive import Reactive
from textual.widgets import Input

from memo_tui.model import MAX_QUERY_CHARACTERS
from memo_tui.text.display import visible
from memo_tui.tui.keyboard import TakesText


class LineInput(Input, TakesText):
    """This field calls `changed` at once, so that a following key finds its work done."""

    virtual_size = Reactive(Size(0, 0))  # Textual's own lays out the whole screen for each letter

    def __init__(self, placeholder: str, changed: Callable[[str], None] = lambda _: None) -> None:
        super().__init__(placeholder=placeholder, select_on_focus=False, compact=True)
        self.cursor_blink = False  # an idle app draws nothing
        self._changed = changed

    def take_text(self, text: str) -> None:
        room = max(MAX_QUERY_CHARACTERS - len(self.value), 0)
        self.replace(visible(text[:room].replace("\r", "\n")).replace("\n", " ")[:room], *self.selection)

    def watch_value(self, value: str) -> None:
        self._changed(value)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        """Leave enter, up, down and an idle ctrl+c to whatever holds the field."""
        if action == "copy":
            return not self.selection.is_empty
        return action != "submit" and not action.startswith(("scroll_", "page_"))
