"""This module makes splices that change one block of a Document.

Each is tried on the text and parsed again before it is returned, so that whatever a new text holds, it
makes exactly one block, and every other block and heading reads as it did.
"""

import re
from collections.abc import Iterable, Iterator

from memo_tui.files.encoding import bare, line_ending, with_line_ending
from memo_tui.markdown import generated, render
from memo_tui.markdown.cutting import may_label, read_like
from memo_tui.markdown.document import HEADING, ITEM, Block, Document
from memo_tui.model import Refusal, Splice

_BLANK_LINE = re.compile(r"[ \t]*(?:\r\n|\r|\n)")
# What goes between two blocks that would otherwise run together. Markdown's own idiom is the last.
_SEPARATORS = ("", "\n", "<!-- -->\n")


def replace(document: Document, block: Block, text: str) -> Splice:
    text = _tidy(text)
    if text == block.text:
        return Splice(block.start, block.start, "")
    old = document.text[block.start : block.end]
    if block.kind == HEADING:  # an underline stays
        old = re.split(r"(?<=\n)|(?<=\r)(?!\n)", old)[0]
    ending = ending_at(document.text, block.start + len(old))
    last = old[len(bare(old)) :]
    candidates = (
        Splice(block.start, block.start + len(old), with_line_ending(before + form + after, ending) + last)
        for before, after in (("", ""), ("", "\n"), ("\n", "\n"), ("<!-- -->\n", "\n<!-- -->"))
        for form in render.forms(text, block)
    )
    return _first_sound(document, candidates, blocks=1, headings=block.kind == HEADING)


def remove(document: Document, block: Block) -> Splice:
    ending = ending_at(document.text, block.end)
    candidates = [
        cut(document.text, block.start, block.end),
        *(Splice(block.start, block.end, with_line_ending(between, ending)) for between in _SEPARATORS),
    ]
    return _first_sound(document, candidates, blocks=0)


def unwrap(document: Document, block: Block, start: int, end: int) -> Splice:
    """Keep only the block of the lines in a range. They may have been all that kept it from a neighbour."""
    own, ending = document.text[block.start : block.end], ending_at(document.text, block.end)
    gaps = [with_line_ending(gap, ending) for gap in _SEPARATORS]
    candidates = (Splice(start, end, before + own + after) for before in gaps for after in gaps)
    return _first_sound(document, candidates, blocks=1, headings=block.kind == HEADING)


def add(document: Document, text: str, section: str | None = None) -> Splice:
    """Add an item at the end of a section, which is created if need be, or at the end of the file."""
    title = " ".join((section or "").lstrip("# ").split())
    heading = document.heading(title) if title else None
    if heading is None:
        return _insert(document, _end_of_words(document.text), text, new_section=title)
    limit = next((other.start for other in document.headings if other.start > heading.start), None)
    end = len(document.text) if limit is None else limit
    end = min([end, *(part.start for part in generated.parts(document) if part.start > heading.start)])
    blocks = [block.end for block in _parts(document) if heading.start < block.start < end]
    closing = {
        block.end for block in _parts(document) if block.text.startswith("</") and "\n" not in block.text
    }
    while document.parts and blocks and blocks[-1] in closing:  # the section ends inside its tags
        blocks.pop()
    # A comment that sits right on the next heading is about that heading, unless it is all there is.
    comments = [last for first, last in document.comments if heading.start < first < end]
    if blocks and comments[-1:] == [limit]:
        comments.pop()
    return _insert(document, max([heading.end, *blocks[-1:], *comments[-1:]]), text)


def insert_after(document: Document, block: Block | None, text: str, first: Block | None = None) -> Splice:
    """Insert an item right after a block. With None it comes before `first`, or before them all."""
    if block is not None:
        return _insert(document, block.end, text)
    if not (first or document.blocks):
        return add(document, text)
    first = first or document.blocks[0]
    ending = ending_at(document.text, first.end)
    listed = first.kind == ITEM
    candidates = (
        Splice(first.start, first.start, with_line_ending(f"{before}{form}\n{after}", ending))
        for before in _SEPARATORS
        for after in _SEPARATORS[not listed :]
        for form in render.item_forms(_tidy(text), _bullet(document, first.end))
    )
    return _first_sound(document, candidates, blocks=1)


def applied(text: str, splice: Splice) -> str:
    return text[: splice.start] + splice.text + text[splice.end :]


def cut(text: str, start: int, end: int) -> Splice:
    """Remove whole lines, and one blank line if two would meet or the text would end in one."""
    above = _line_start(text, start)
    blank_above = start > 0 and not text[above:start].strip()
    if (blank_above or start == 0) and (below := _BLANK_LINE.match(text, end)):
        return Splice(start, below.end(), "")
    return Splice(above if blank_above and end == len(text) else start, end, "")


def ending_at(text: str, offset: int) -> str:
    """Return the line end of the nearest line that ends at or before an offset."""
    at = max(text.rfind("\n", 0, offset), text.rfind("\r", 0, offset))
    if at < 0:
        return line_ending(text)
    return "\r\n" if at and text.startswith("\r\n", at - 1) else text[at]


def ensure_outside_unclosed(document: Document, offset: int) -> None:
    if (unclosed := document.unclosed) and offset > unclosed.start:
        what = "comment" if unclosed.closer == "-->" else "code fence"
        raise Refusal(
            f"the {what} on line {unclosed.line} is never closed and would hide this; close it first"
        )


def _insert(document: Document, at: int, text: str, new_section: str = "") -> Splice:
    ensure_outside_unclosed(document, at)
    whole = document.text
    lead = "\n" if at and whole[at - 1] not in "\r\n" else ""
    above = [block for block in _parts(document) if block.end <= at][-2:]
    touching = bool(above) and above[-1].end == at
    if new_section:
        # Where sections are top-level headings, a deeper one would belong to the last of them.
        marks = "#" if sum(heading.level == 1 for heading in document.headings) > 1 else "##"
        lead += ("\n" if at else "") + f"{marks} {new_section}\n" + "\n" * _airy(document)
    elif touching:
        loose = len(above) == 2 and above[0].kind == ITEM and whole[above[0].end : above[1].start].isspace()
        lead += "\n" * (above[-1].kind != ITEM or loose)
    elif at and not any(end == at for _, end in document.comments):
        lead += "\n" * _airy(document)
    follows_item = touching and not new_section and above[-1].kind == ITEM
    marker = render.next_marker(above[-1].marker) if follows_item else _bullet(document, at)
    candidates = (
        Splice(at, at, with_line_ending(f"{lead}{before}{form}\n{after}", ending_at(whole, at)))
        for before in _SEPARATORS
        for after in _SEPARATORS
        for form in render.item_forms(_tidy(text), marker)
    )
    return _first_sound(document, candidates, blocks=1, headings=bool(new_section))


def _bullet(document: Document, at: int) -> str:
    """Return the bullet of the nearest item above, or else of the first below."""
    items = [item for item in _parts(document) if item.kind == ITEM and item.marker.strip()[0] in "-*+•"]
    nearest = next((item for item in reversed(items) if item.end <= at), items[0] if items else None)
    return render.next_marker(nearest.marker).lstrip() if nearest else "- "


def _airy(document: Document) -> bool:
    """Tell whether this file leaves a blank line between a heading and its first block."""
    starts = {block.start for block in _parts(document)} | {start for start, _ in document.comments}
    return not any(heading.end in starts for heading in document.headings)


def _end_of_words(text: str) -> int:
    """Return the end of the last line that is not blank."""
    end = len(text.rstrip())
    found = _BLANK_LINE.match(text, end)
    return end and (found.end() if found else len(text))


def _line_start(text: str, end: int) -> int:
    """Return the start of the line that ends at an offset."""
    last = max(0, end - (2 if text.endswith("\r\n", 0, end) else 1))
    return max(text.rfind("\n", 0, last), text.rfind("\r", 0, last)) + 1


def _tidy(text: str) -> str:
    if not (text := with_line_ending(text).strip()):
        raise Refusal("the text is empty; write something, or forget the entry")
    return text


def _first_sound(
    document: Document, candidates: Iterable[Splice], *, blocks: int, headings: int = 0
) -> Splice:
    """Return the first splice that writes that many blocks and headings, and disturbs nothing around them."""
    for splice in candidates:
        after = read_like(document, applied(document.text, splice))
        start, end = splice.start, splice.start + len(splice.text)
        if (
            sum(start <= block.start < end for block in after.blocks) == blocks
            and not any(start <= b.start < end < b.end for b in after.blocks if b.kind != HEADING)
            and sum(start <= heading.start < end for heading in after.headings) == headings
            and list(_around(after, start, end)) == list(_around(document, start, splice.end))
            and not _has_label(after, start, end)
            and not _has_table_header(after, start, end)
            and _blocked(after) <= _blocked(document)
            and bool(after.frontmatter) == bool(document.frontmatter)
        ):
            return splice
    raise Refusal("that would change how the lines around it read; reword it, or edit the file itself")


def _around(document: Document, start: int, end: int) -> Iterator[tuple[str, str]]:
    # Whether a heading is an entry depends on what is below it, so it is compared only as a heading.
    # The same goes for a lead-in, which is compared only as a part.
    for block in (
        *(document.parts or ()),
        *(b for b in document.blocks if not (document.parts and may_label(b))),
    ):
        if block.kind != HEADING and not start <= block.start < end:
            yield block.kind, block.text
    for heading in document.headings:
        if not start <= heading.start < end:
            yield HEADING, heading.title


def _parts(document: Document) -> tuple[Block, ...]:
    return document.parts or document.blocks


def _has_label(document: Document, start: int, end: int) -> bool:
    """Tell whether a span has a block that is in no entry."""
    spans = [(block.start, block.end) for block in document.blocks if start <= block.start < end]
    inside = (part.start for part in document.parts or () if start <= part.start < end)
    return not all(any(first <= at < last for first, last in spans) for at in inside)


def _has_table_header(document: Document, start: int, end: int) -> bool:
    """Tell whether a span has a table header.

    A header belongs to no entry, so a text that makes one would lose those words.
    """
    spans = {(block.start, block.end) for block in _parts(document)} | set(document.comments)
    spans |= {(heading.start, heading.end) for heading in document.headings}
    held = sum(document.text.count("|", first, last) for first, last in spans if start <= first < end)
    return document.text.count("|", start, end) > held


def _blocked(document: Document) -> int:
    return sum(fault.blocks_writing for fault in document.faults)
