"""The text editor is the field in which a memory is typed."""

from rich.cells import cell_len
from rich.text import Text
from textual.widgets import TextArea

from memo_tui.text.display import visible
from memo_tui.tui.keyboard import TakesText


class TextEditor(TextArea, TakesText):
    def __init__(self, text: str, placeholder: str = "") -> None:
        super().__init__(text, placeholder=placeholder, highlight_cursor_line=False, compact=True)
        self.cursor_blink = False

    def take_text(self, text: str) -> None:
        self.replace(
            text.replace("\r\n", "\n").replace("\r", "\n"), *self.selection, maintain_selection_offset=False
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "copy" or not self.selection.is_empty  # an idle ctrl+c closes the dialog

    def put(self, text: str) -> None:
        """Replace everything, in a way that the editor's own undo takes back."""
        self.replace(text, (0, 0), self.document.end, maintain_selection_offset=False)

    def get_line(self, line_index: int) -> Text:
        """Return a line with a harmless stand-in for each control character. The document is unchanged."""
        line = super().get_line(line_index)
        if not line.plain.isprintable() or len(line) != len(self.document.get_line(line_index)):
            line.plain = "".join(map(_stand_in, self.document.get_line(line_index)))
        return line


def _stand_in(character: str) -> str:
    shown = visible(character)
    if character == "\t" or shown == character or character in "\u200c\u200d":
        return character
    return shown if cell_len(shown) == 1 else "�"
