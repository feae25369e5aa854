"""The detail is a scrolling pane of wrapped text."""

from collections.abc import Sequence

from textual.content import Content
from textual.geometry import Size
from textual.strip import Strip

from memo_tui.tui import keymap
from memo_tui.tui.views import styled
from memo_tui.tui.views.blocks import Block, Paragraph, has_fold, lay_out, resolved
from memo_tui.tui.widgets.canvas import Canvas

AROUND_A_DIALOG = 7  # lines of its border, margins, field and footer
ABOVE_THE_FOCUS = 3


class Detail(Canvas, can_focus=True):
    def __init__(
        self, blocks: Sequence[Block] = (), id: str | None = None, classes: str | None = None
    ) -> None:
        super().__init__(id, classes)
        self._blocks = blocks
        self._subject: object = None
        self._lines: list[Content] = []
        self._focus = range(0)  # the lines of the first paragraph that has the focus
        self._unfolded = False
        self._hints: list[tuple[str, str]] = []
        self._stepped = False  # the person has scrolled, so the pane stays where it is

    @property
    def folds(self) -> bool:
        return has_fold(self._blocks)

    def show(self, blocks: Sequence[Block], subject: object = None) -> None:
        """Replace the text. It stays scrolled and unfolded for as long as the subject is the same."""
        self._blocks, is_new = blocks, subject != self._subject
        self._subject, self._unfolded = subject, self._unfolded and not is_new
        self._lay_out()
        if is_new:
            self._open()

    def on_resize(self) -> None:
        self._lay_out()
        if not self._stepped:
            self._open()

    def action_unfold(self) -> None:
        self._unfolded = not self._unfolded
        self._lay_out()
        self._open()

    def _open(self) -> None:
        """Go to the top, or to the focus if that is not in view from there."""
        top = self._focus.start - min(ABOVE_THE_FOCUS, self.height // 4)
        top = max(top, 0) if self._focus.stop > self.height else 0
        self.scroll_to(y=top, animate=False, force=True)
        self._stepped = False

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return min(len(lay_out(self._blocks, max(width - 1, 2))), max(viewport.height - AROUND_A_DIALOG, 1))

    def action_step(self, rows: int) -> None:
        self._stepped = True
        self.scroll_to(y=self.scroll_offset.y + rows, animate=False, force=True)

    def action_page(self, pages: int) -> None:
        self.action_step(pages * max(self.height - 1, 1))

    def action_first(self) -> None:
        self.action_step(-self.scroll_offset.y)

    def action_last(self) -> None:
        self.action_step(len(self._lines))

    def render_line(self, y: int) -> Strip:
        number = min(y + self.scroll_offset.y, len(self._lines))
        key = (number, self.width)
        if key not in self._painted:
            self._painted[key] = [self.paint(self._lines[number] if number < len(self._lines) else Content())]
        return self._painted[key][0]

    def _lay_out(self) -> None:
        old, self._lines, self._focus, width = self._lines, [], range(0), self.width
        for block in resolved(self._blocks, whole=self._unfolded) if width > 1 else ():
            start = len(self._lines)
            self._lines += lay_out([block], width)
            if not self._focus and isinstance(block, Paragraph) and block.focus:
                self._focus = range(start, len(self._lines))
        # A new size costs a layout of the screen, so text that fits keeps the size at zero.
        self.virtual_size = Size(0, len(self._lines) if len(self._lines) > self.height else 0)
        hints = [("unfold", "folds" if self._unfolded else "unfolds")] * self.folds
        hints += [("scroll_down", "scrolls")] * bool(self.virtual_size.height)
        if hints != self._hints:
            self._hints = hints
            self.border_subtitle = (
                styled.dotted(styled.hint(keymap.key(a), label) for a, label in hints) or None
            )
        if len(old) != len(self._lines) or not all(map(Content.is_same, old, self._lines)):
            self.repaint()
