"""This module prints two passages next to each other, with the words that differ marked."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rich.cells import cell_len

from memo_tui.cli.style import Style
from memo_tui.model import Side
from memo_tui.text.display import one_line, short_path

_NARROWEST_COLUMN = 40
_LONGEST = 400


def side_by_side(sides: Sequence[Side], style: Style, indent: int) -> Iterator[str]:
    """Yield two columns, or in a narrow terminal or a pipe one passage below the other."""
    width = ((style.width or 0) - indent) // 2
    if width < _NARROWEST_COLUMN:
        yield from (line for side in sides for line, _ in _column(side, style, indent + 2))
        return
    columns = (_column(side, style, indent + width + 3) for side in sides)
    for (left, cells), (right, _) in zip_longest(*columns, fillvalue=("", 0)):
        yield (left + " " * (width - cells) + right).rstrip()


def _column(side: Side, style: Style, taken: int) -> Iterator[tuple[str, int]]:
    """Yield each line and its width. The marks are signs, so that they show without colour too."""
    text = side.text
    for start, end in reversed(side.marks):
        text = f"{text[:start]}«{text[start:end]}»{text[end:]}"
    is_open = False
    for line in style.wrapped(one_line(text, _LONGEST), taken):
        parts = ("«" * is_open + line).replace("«", "\0«").replace("»", "»\0").split("\0")
        painted = "".join(style.warning(part) if part[:1] == "«" else part for part in parts)
        yield f"{style.dim('│')} {painted.replace('«', '', is_open)}", cell_len(line) + 2
        is_open = parts[-1][:1] == "«"
    entry = side.entry
    where = short_path(entry.path) + (f":{entry.matched_at or entry.line}" if entry.line else "")
    for number, line in enumerate(style.wrapped(one_line(f"{entry.short_id} · {where}"), taken)):
        yield style.dim(f"{' ' if number else '╰'} {line}"), cell_len(line) + 2
