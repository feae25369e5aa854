"""The line list serves every tab. It draws only the rows in view, so its length costs nothing."""

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar

from textual import events
from textual.content import Content
from textual.geometry import Size
from textual.strip import Strip

from memo_tui.tui.views import styled
from memo_tui.tui.views.blocks import Block, lay_out, ruled
from memo_tui.tui.widgets.canvas import Canvas

GUTTER = 2
MOST_PAINTED = 500


class LineList(Canvas, can_focus=True):
    """This list knows its rows only by number, and `draw(row, width)` gives the lines of one.

    `moved` and `chosen` are called at once rather than posted, so the next key finds their work done.
    """

    COMPONENT_CLASSES: ClassVar[set[str]] = {"line-list--cursor", "line-list--marked"}

    def __init__(
        self,
        draw: Callable[[int, int], Sequence[Content]],
        *,
        row_height: int = 1,
        moved: Callable[[], None] = lambda: None,
        chosen: Callable[[], None] = lambda: None,
        is_marked: Callable[[int], bool] = lambda _: False,
        id: str | None = None,
        classes: str | None = None,
    ) -> None:
        super().__init__(id, classes)
        self.count = 0
        self.cursor = 0
        self._draw, self._moved, self._chosen, self._is_marked = draw, moved, chosen, is_marked
        self.row_height = row_height
        self._empty: Sequence[Block] = ()
        self._divided: list[int] = []  # the rows that have a divider above them
        self._divider_lines: list[int] = []
        self._dividers: Mapping[int, Callable[[], Content]] = {}

    def show(
        self,
        count: int,
        cursor: int | None = None,
        *,
        dividers: Mapping[int, Callable[[], Content]] | None = None,
        empty: Sequence[Block] = (),
        hold: bool = True,
    ) -> None:
        """Take new rows. With `hold`, the cursor's row stays on its line of the screen."""
        on_screen = self._line_of(self.cursor) - self.scroll_offset.y
        self.count, self._empty = count, empty
        self.cursor = max(min(self.cursor if cursor is None else cursor, count - 1), 0)
        self._dividers = dividers or {}
        self._divided = sorted(row for row in self._dividers if row < count)
        self._divider_lines = [row * self.row_height + above for above, row in enumerate(self._divided)]
        lines = count * self.row_height + len(self._divided)
        self.virtual_size = Size(0, lines if lines > self.height else 0)
        self._scroll(self._line_of(self.cursor) - on_screen if hold and self.cursor else 0)
        if not hold:
            self._reveal()
        self.repaint()

    def move_to(self, row: int) -> None:
        self.cursor = max(min(row, self.count - 1), 0)
        self._reveal()
        self.refresh()
        self._moved()

    def centre(self) -> None:
        self._scroll(self._line_of(self.cursor) - self.height // 2)

    @property
    def position(self) -> str:
        return f"{self.cursor + 1:,} of {self.count:,}" if self.count else ""

    def action_step(self, rows: int) -> None:
        self.move_to(self.cursor + rows)

    def action_page(self, pages: int) -> None:
        self.action_step(pages * max(self.height // self.row_height - 1, 1))

    def action_first(self) -> None:
        self.move_to(0)

    def action_last(self) -> None:
        self.move_to(self.count - 1)

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is None:
            return
        row, line = self._row_at(offset.y + self.scroll_offset.y)
        if row < self.count and line >= 0:
            self.move_to(row)
            if event.chain == 2:
                self._chosen()

    def on_resize(self) -> None:
        self.show(self.count, dividers=self._dividers, empty=self._empty)
        self._reveal()

    def render_line(self, y: int) -> Strip:
        if not self.count:
            return self._empty_line(y)
        row, line = self._row_at(y + self.scroll_offset.y)
        if row >= self.count:
            return self.paint(Content())
        key = (row, line < 0, row == self.cursor, self.width)
        if key not in self._painted:
            if len(self._painted) > MOST_PAINTED:
                self._painted.clear()
            self._painted[key] = self._paint_divider(row) if line < 0 else self._paint_row(row)
        return self._painted[key][line]

    def _paint_divider(self, row: int) -> list[Strip]:
        return [self.paint(ruled(self._dividers[row](), self.width - 1).pad_left(1))]

    def _paint_row(self, row: int) -> list[Strip]:
        current, marked = row == self.cursor, self._is_marked(row)
        part = "line-list--cursor" if current else "line-list--marked" if marked else None
        style = self.get_visual_style(part) if part else None
        width = max(self.width - GUTTER - (self.width > 30), 1)
        drawn = [line.truncate(width, ellipsis=True) for line in self._draw(row, width)]
        lines = [*drawn, Content()][: self.row_height]
        if not part:  # each styled piece of a line costs again at every step to the screen
            return [self.paint(line.pad_left(GUTTER)) for line in lines]
        bar = ("▌" if current else " ", styled.PRIMARY)
        return [
            self.paint(Content.assemble(bar, ("●" if marked and not at else " ", styled.WARN), line), style)
            for at, line in enumerate(lines)
        ]

    def _empty_line(self, y: int) -> Strip:
        key = ("empty", self.width)
        if key not in self._painted:
            lines = lay_out(self._empty, max(self.width - GUTTER - 1, 2))
            above = [Content()] if len(lines) < self.height else []
            self._painted[key] = [self.paint(line.pad_left(GUTTER)) for line in above + lines]
        return self._painted[key][y] if y < len(self._painted[key]) else self.paint(Content())

    def _line_of(self, row: int) -> int:
        return row * self.row_height + bisect_right(self._divided, row)

    def _row_at(self, line: int) -> tuple[int, int]:
        """Return the row on a line, and which of its lines that is, or -1 for the divider above it."""
        above = bisect_right(self._divider_lines, line)
        if above and self._divider_lines[above - 1] == line:
            return self._divided[above - 1], -1
        return divmod(line - above, self.row_height)

    def _reveal(self) -> None:
        if not self.height:
            return
        margin = min(2, max(self.height - self.row_height, 0) // 2)
        top = self._line_of(self.cursor)
        lowest = top + self.row_height + margin - self.height
        self._scroll(min(max(self.scroll_offset.y, lowest), top - margin))

    def _scroll(self, y: int) -> None:
        self.scroll_to(y=max(y, 0), animate=False, force=True)
