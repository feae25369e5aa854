"""These views open a long text on one passage, and fold the rest."""

import re
from collections.abc import Callable, Sequence

from textual.content import Content

from memo_tui.model import Entry
from memo_tui.text.display import plural
from memo_tui.tui import keymap
from memo_tui.tui.views import markup, styled
from memo_tui.tui.views.blocks import Block, Fold, Paragraph

NEAR_LINES = 2  # shown on each side of a passage, cut to one line of the screen
SHORT_TEXT = 300  # characters; a text that fits any pane is not folded
_BAR, _NO_BAR = Content.styled("▌ ", styled.WARN), Content("  ")
Draw = Callable[[str], Content]


def marker(label: str) -> Paragraph:
    """Show the line that stands for what is folded, with the key that unfolds it."""
    return Paragraph(styled.dotted([f"⋯ {label}", styled.hint(keymap.key("unfold"), "unfolds")]), lines=1)


def around(lines: Sequence[str], first: int, count: int = 1, draw: Draw = styled.prose) -> list[Block]:
    """Show `count` lines from the index `first` on with a bar beside them, and fold the others."""

    def others(part: Sequence[str], most: int | None = None) -> list[Block]:
        return [Paragraph(draw(line), _NO_BAR, lines=most) for line in part]

    def more(part: Sequence[str]) -> list[Block]:
        return [marker(plural(len(part), "line"))] if part else []

    above, below = lines[:first], lines[first + count :]
    far = max(first - NEAR_LINES, 0)
    passage = [Paragraph(draw(line), _BAR, focus=True) for line in lines[first : first + count]]
    short = [
        *more(above[:far]),
        *others(above[far:], 1),
        *passage,
        *others(below[:NEAR_LINES], 1),
        *more(below[NEAR_LINES:]),
    ]
    return [Fold(short, lambda: [*others(above), *passage, *others(below)])]


def on_passage(entry: Entry, pattern: re.Pattern[str] | None = None) -> list[Block]:
    """Show an entry's text, opened on the passage that a search or a check has set on it."""

    def draw(text: str) -> Content:
        return styled.highlighted(markup.markdown(text, whole=entry.text), pattern)

    lines, passage = entry.text.split("\n"), (entry.passage or "").strip().split("\n")
    if entry.matched_at is None or len(lines) <= len(passage) or len(entry.text) <= SHORT_TEXT:
        return [Paragraph(draw(entry.text))]
    # The text may lack lines that the file has, so the line number only chooses among equal lines.
    expected = min(max(entry.matched_at - (entry.text_line or entry.line or 1), 0), len(lines) - 1)
    holding = [at for at, line in enumerate(lines) if passage[0] and passage[0].strip() in line]
    first = min(holding, key=lambda at: abs(at - expected), default=expected)
    return around(lines, first, len(passage), draw)
