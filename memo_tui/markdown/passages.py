"""This module cuts an entry into passages: its bullets, paragraphs, table rows and fences.

Search, checks and fixes work on passages, so that a long note is found and mended at the right line.
"""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from memo_tui.markdown.document import FENCE, HEADING, ITEM, PARAGRAPH, ROW
from memo_tui.markdown.lines import (
    HEADING_MARKER,
    ITEM_MARKER,
    closes_fence,
    fence_of,
    heading_title,
    is_lead_in,
    is_rule,
    is_table_divider,
    underline_level,
    width,
)
from memo_tui.model import Entry

_LONGEST_LABEL = 200  # a heading is repeated in every passage below it
_LONGEST_LEAD_IN = 8  # words
_DEEPEST = 12
_HEADER = "header"
# A label holds until another of the same or a lower rank. Markdown's headings rank 1 to 6.
_LEAD_IN, _PARENT = 7, 8


class Passage(NamedTuple):
    """One part of an entry. `entry.text[start:end]` is its whole lines, marker and line end included."""

    kind: str  # item, paragraph, row, fence, or a heading with nothing below it
    text: str  # without its bullet
    headings: tuple[str, ...]  # inside the entry, outermost first; also a lead-in, parent or table header
    start: int
    end: int
    line: int  # in the file
    end_line: int


class _Piece(NamedTuple):
    kind: str
    text: str
    first: int
    last: int
    rank: int = 0  # as a label of what follows; 0 when it is none


def passages(entry: Entry) -> list[Passage]:
    """The passages in order, and at least one. Each word of the text is in one, or among its headings.

    What the entry itself stands under is `text.headings.labels(entry.section, entry.context)`.
    """
    text = entry.text
    top = entry.text_line or entry.line or 1
    bottom = max(top, entry.end_line or top)  # a JSON record holds many lines on one
    whole = Passage(PARAGRAPH, text, (), 0, len(text), top, bottom)
    if "\n" not in text:
        return [whole]
    lines = text.split("\n")
    offsets = [0, *accumulate(len(line) + 1 for line in lines)]
    return [
        Passage(
            piece.kind,
            piece.text,
            headings,
            offsets[piece.first],
            min(offsets[piece.last + 1], len(text)),
            min(top + piece.first, bottom),
            min(top + piece.last, bottom),
        )
        for piece, headings in _labelled(list(_pieces(lines)))
    ] or [whole]


def _labelled(pieces: list[_Piece]) -> Iterator[tuple[_Piece, tuple[str, ...]]]:
    """Give each piece its headings. A heading, lead-in or header that labels something is no passage."""
    labels: list[tuple[int, str]] = []
    for at, piece in enumerate(pieces):
        following = pieces[at + 1] if at + 1 < len(pieces) else None
        # What follows a lead-in at once stands under it, and so does a fence under its bullet.
        under_previous = at > 0 and (pieces[at - 1].rank == _LEAD_IN or piece.kind == FENCE)
        if piece.rank and piece.kind != _HEADER:
            labels = [label for label in labels if label[0] < piece.rank]
        elif not (under_previous or piece.kind == ROW):
            labels = [label for label in labels if label[0] < _LEAD_IN]
        label = " ".join(piece.text.split())
        labels_next = following is not None and 0 < piece.rank < (following.rank or _PARENT + 1)
        if piece.kind == _HEADER:
            labels_next = following is not None and following.kind == ROW
        if piece.kind == ITEM or not labels_next or len(label) > _LONGEST_LABEL:
            kind = ROW if piece.kind == _HEADER else piece.kind
            yield piece._replace(kind=kind), tuple(title for _, title in labels if title)
        if piece.rank and len(labels) < _DEEPEST:
            labels.append((piece.rank, label[:_LONGEST_LABEL]))


def _pieces(lines: list[str]) -> Iterator[_Piece]:
    at, in_table = 0, False
    while at < len(lines):
        content = lines[at].lstrip()
        in_table = in_table and "|" in content
        if not content or is_rule(content):
            at += 1
            continue
        piece = _Piece(ROW, content.rstrip(), at, at) if in_table else _piece_at(lines, at, content)
        in_table = piece.kind in (ROW, _HEADER)
        yield piece
        at = piece.last + 1


def _piece_at(lines: list[str], at: int, content: str) -> _Piece:
    if fence := fence_of(content):
        closers = (last for last in range(at + 1, len(lines)) if closes_fence(lines[last], fence))
        last = next(closers, len(lines) - 1)
        return _Piece(FENCE, "\n".join([content, *lines[at + 1 : last + 1]]), at, last)
    if found := HEADING_MARKER.match(content):
        return _Piece(HEADING, heading_title(content[found.end() :]), at, at, len(found[1]))
    if _starts_table(lines, at):
        return _Piece(_HEADER, content.rstrip(), at, at + 1, _PARENT)
    bullet = ITEM_MARKER.match(content)
    if not bullet and at + 1 < len(lines) and (level := underline_level(lines[at + 1])):
        return _Piece(HEADING, content.rstrip(), at, at + 1, level)
    last = at
    while last + 1 < len(lines) and _continues(lines, last + 1):
        last += 1
    own = [content[bullet.end() if bullet else 0 :], *lines[at + 1 : last + 1]]
    text = "\n".join(map(str.strip, own)).strip()
    if bullet:
        return _Piece(ITEM, text, at, last, _PARENT + width(lines[at][: -len(content)]))
    # A longer paragraph that ends in a colon says something of its own.
    leads = last == at and is_lead_in(text) and len(text.split()) <= _LONGEST_LEAD_IN
    return _Piece(PARAGRAPH, text, at, last, _LEAD_IN if leads else 0)


def _starts_table(lines: list[str], at: int) -> bool:
    return "|" in lines[at] and at + 1 < len(lines) and is_table_divider(lines[at + 1])


def _continues(lines: list[str], at: int) -> bool:
    """Whether a line is a wrapped part of the one above."""
    content = lines[at].lstrip()
    return bool(content) and not (
        ITEM_MARKER.match(content)
        or HEADING_MARKER.match(content)
        or fence_of(content)
        or is_rule(content)
        or _starts_table(lines, at)
    )
