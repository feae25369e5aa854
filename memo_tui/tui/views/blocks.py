"""Blocks are the parts of a detail pane. This module lays them out at a width."""

from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from textual.content import Content

from memo_tui.tui import keymap
from memo_tui.tui.views import styled

LABEL_WIDTH = 12
_NOTHING = Content()


class Paragraph(NamedTuple):
    """A paragraph is wrapped text that hangs after `lead`. `fill` styles its lines from edge to edge."""

    body: Content
    lead: Content = _NOTHING
    fill: str = ""
    lines: int | None = None  # cut after this many
    focus: bool = False  # the pane opens with the first of these in view


class Rule(NamedTuple):
    title: Content


class Columns(NamedTuple):
    """Columns stand side by side where there is room, else one above the other."""

    left: Sequence["Block"]
    right: Sequence["Block"]


class Fold(NamedTuple):
    """A fold shows its short form until the pane is unfolded. The whole is only made then."""

    short: Sequence["Block"]
    whole: Callable[[], Sequence["Block"]]


class Drawn(NamedTuple):
    """These lines are drawn for the width that they get, as a chart is."""

    draw: Callable[[int], Sequence[Content]]


Block = Paragraph | Rule | Columns | Fold | Drawn
GAP = Paragraph(_NOTHING)


def field(label: str, value: str | Content, style: str = "") -> Paragraph:
    lead = styled.line(label[:1].upper() + label[1:], styled.MUTED, 24).pad_right(1)
    body = value if isinstance(value, Content) else styled.prose(value, style)
    return Paragraph(body, lead.pad_right(max(LABEL_WIDTH - lead.cell_length, 0)))


def notice(glyph: str, text: str, style: str) -> Paragraph:
    return Paragraph(styled.prose(text, style), Content.styled(f"{glyph} ", f"bold {style}"))


def muted(text: str) -> Paragraph:
    return Paragraph(styled.prose(text, styled.MUTED))


def heading(title: str, style: str = styled.MUTED) -> Rule:
    return Rule(styled.line(title, f"bold {style}"))


def offer(action: str, label: str) -> Paragraph:
    """Show the key of an action with what it does here."""
    return Paragraph(styled.line(label), Content.styled(f"{keymap.key(action)}  ", styled.KEY))


def ruled(title: Content, width: int, character: str = "─") -> Content:
    title = title.truncate(max(width - 2, 1), ellipsis=True)
    return Content.assemble(title, (" " + character * (width - title.cell_length - 1), styled.FAINT))


def lay_out(blocks: Sequence[Block], width: int) -> list[Content]:
    lines: list[Content] = []
    for block in blocks:
        if isinstance(block, Rule):
            lines.append(ruled(block.title, width))
        elif isinstance(block, Columns):
            lines += _columns(block, width)
        elif isinstance(block, Drawn):
            lines += block.draw(width)
        elif isinstance(block, Fold):
            lines += lay_out(block.short, width)
        else:
            lines += _paragraph(block, width)
    return lines


def resolved(blocks: Sequence[Block], *, whole: bool) -> list[Block]:
    """Put one of its forms in the place of each fold."""
    found: list[Block] = []
    for block in blocks:
        if isinstance(block, Fold):
            found += resolved(block.whole() if whole else block.short, whole=whole)
        elif isinstance(block, Columns):
            found.append(Columns(*(resolved(side, whole=whole) for side in block)))
        else:
            found.append(block)
    return found


def has_fold(blocks: Sequence[Block]) -> bool:
    return any(
        isinstance(block, Fold) or (isinstance(block, Columns) and any(map(has_fold, block)))
        for block in blocks
    )


def _paragraph(block: Paragraph, width: int) -> list[Content]:
    indent = block.lead.cell_length
    if indent and width - indent < 12:
        return [block.lead, *_paragraph(block._replace(lead=_NOTHING), width)]
    room, body = max(width - indent, 2), block.body
    one_line = "\n" not in body.plain and (body.cell_length <= room or block.lines == 1)
    wrapped = [body.truncate(room, ellipsis=True)] if one_line else body.wrap(room)
    if block.lines and len(wrapped) > block.lines:
        last = wrapped[block.lines - 1].rstrip().append_text(" …").truncate(room, ellipsis=True)
        wrapped = [*wrapped[: block.lines - 1], last]
    hang = Content(" " * indent)
    lines = [(hang if number else block.lead) + text for number, text in enumerate(wrapped)]
    return (
        [text.truncate(width, pad=True).stylize_before(block.fill) for text in lines] if block.fill else lines
    )


def _columns(block: Columns, width: int) -> list[Content]:
    if width < 56:
        return lay_out([*block.left, GAP, *block.right], width)
    half = (width - 3) // 2
    pairs = zip_longest(lay_out(block.left, half), lay_out(block.right, half), fillvalue=_NOTHING)
    return [
        Content.assemble(left.truncate(half, pad=True), (" │ ", styled.FAINT), right) for left, right in pairs
    ]
