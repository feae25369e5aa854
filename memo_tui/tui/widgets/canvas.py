"""A canvas is a scrolling widget that draws its own lines."""

from collections.abc import Sequence
from typing import ClassVar

from textual.cache import LRUCache
from textual.content import Content
from textual.geometry import Region
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.style import Style

from memo_tui.tui.actions import Action, HasActions

RECENT_LINES = 150


class Canvas(HasActions, ScrollView, inherit_bindings=False):
    ALLOW_MAXIMIZE = False

    def __init__(self, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.auto_links = False
        self._painted: dict[object, list[Strip]] = {}
        self._recent: LRUCache[object, Strip] = LRUCache(RECENT_LINES)  # outlasts a repaint
        self._titles = (Content(), Content())
        self._drawing_width = 0

    @property
    def width(self) -> int:
        return self._drawing_width or self.scrollable_content_region.width

    @property
    def height(self) -> int:
        return self.scrollable_content_region.height

    def render_lines(self, crop: Region) -> list[Strip]:
        self._drawing_width = self.width  # working it out for each line is a tenth of a frame
        try:
            return super().render_lines(crop)
        finally:
            self._drawing_width = 0

    def paint(self, content: Content, over: Style | None = None) -> Strip:
        style, width = self.visual_style + over, self.width
        key = (content.plain, *content.spans, style, width)
        if (strip := self._recent.get(key)) is None:
            line = content.truncate(width, ellipsis=True, pad=True)
            strip = self._recent[key] = Strip(line.render_segments(style), width)
        return strip

    def repaint(self) -> None:
        self._painted.clear()
        self.refresh()

    def notify_style_update(self) -> None:
        self._painted.clear()
        self._recent.clear()
        super().notify_style_update()

    def set_titles(self, title: Content, subtitle: Content | None = None) -> None:
        """Set the border's titles. They are Content, because a string would be read as markup."""
        old_title, old_subtitle = self._titles
        if not title.is_same(old_title):  # setting either repaints the pane
            self.border_title = title or None
        if subtitle is not None and not subtitle.is_same(old_subtitle):
            self.border_subtitle = subtitle or None
        self._titles = (title, old_subtitle if subtitle is None else subtitle)

    def action_step(self, rows: int) -> None:
        raise NotImplementedError

    def action_page(self, pages: int) -> None:
        raise NotImplementedError

    def action_first(self) -> None:
        raise NotImplementedError

    def action_last(self) -> None:
        raise NotImplementedError

    ACTIONS: ClassVar[Sequence[Action["Canvas"]]] = (
        Action("down", "j down", "down", "Next row", lambda pane: pane.action_step(1), palette=False),
        Action("up", "k up", "up", "Previous row", lambda pane: pane.action_step(-1), palette=False),
        Action(
            "page_down",
            "pagedown ctrl+d",
            "page down",
            "Down a page",
            lambda pane: pane.action_page(1),
            palette=False,
        ),
        Action(
            "page_up",
            "pageup ctrl+u",
            "page up",
            "Up a page",
            lambda pane: pane.action_page(-1),
            palette=False,
        ),
        Action("first", "g home", "first", "First row", lambda pane: pane.action_first(), palette=False),
        Action("last", "G end", "last", "Last row", lambda pane: pane.action_last(), palette=False),
    )
