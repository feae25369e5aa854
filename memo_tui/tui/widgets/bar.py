"""A bar is one line of text whose parts press a key when they are clicked."""

from collections.abc import Sequence

from textual import events
from textual.content import Content
from textual.widget import Widget

Part = tuple[Content, str | None]  # what is shown, and the key that a click on it presses


class Bar(Widget):
    def __init__(self) -> None:
        super().__init__()
        self.auto_links = False

    def parts(self, width: int) -> Sequence[Part]:
        raise NotImplementedError

    def render(self) -> Content:
        width = self.size.width
        return Content().join(text for text, _ in self.parts(width)).truncate(width, ellipsis=True)

    def press(self, key: str) -> None:
        self.app.simulate_key(key)

    def on_click(self, event: events.Click) -> None:
        x = event.x - self.gutter.left
        for text, key in self.parts(self.size.width):
            if key and 0 <= x < text.cell_length:
                self.press(key)
            x -= text.cell_length
