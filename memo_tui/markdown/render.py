"""This module writes a text as the lines of one block.

Each function offers forms, the most faithful first.
"""

import re
from collections.abc import Iterator

from memo_tui.markdown.document import HEADING, ITEM, PARAGRAPH_INDENT, QUOTE, ROW, Block
from memo_tui.markdown.lines import ITEM_MARKER, width
from memo_tui.markdown.parser import parse

_NUMBER = re.compile(r"[0-9]+(?=[.)])")
_COMMENT_OPENING = re.compile(r"(?<!\\)<!--")


def forms(text: str, like: Block) -> Iterator[str]:
    """Yield the forms that a text can take in the place of a block, with that block's marker."""
    marker = like.marker
    if like.kind == ITEM:
        yield from item_forms(text, marker)
    elif like.kind == QUOTE:
        yield "\n".join(marker + line if line else marker.rstrip() for line in text.split("\n"))
    elif like.kind in (ROW, HEADING):
        line = " ".join(part.strip() for part in text.split("\n") if part.strip())
        for form in (line, _escaped(line)):
            if like.kind == HEADING or "|" in form:
                yield marker + form
            yield marker + (f"| {form} |" if like.kind == ROW else f"{form.rstrip('.')}.")
    else:
        for form in (text, _escaped(text)):
            yield _hanging(form, marker, marker)
            yield _hanging(form, marker, marker + " " * PARAGRAPH_INDENT)
        yield from item_forms(text, marker + "- ")  # an item can hold anything, even a table


def item_forms(text: str, marker: str) -> Iterator[str]:
    indent, bullet = _parts(marker)
    if marker == indent + bullet.rstrip():  # the old text started on the next line
        marker += " "
    hang = indent + " " * max(2, width(indent + bullet) - width(indent))
    for form in (text, _escaped(text)):
        yield _hanging(form, marker, hang)


def next_marker(marker: str) -> str:
    """Return the marker of the item that follows one with this marker."""
    indent, bullet = _parts(marker)
    return indent + _NUMBER.sub(lambda number: str(int(number.group()) + 1), bullet)


def closed(piece: str, indent: str = "") -> str:
    """Escape an open comment and close an open fence, so that the lines cannot swallow what follows them."""
    unclosed = parse("\n" + piece).unclosed  # behind a blank line, nothing is taken for frontmatter
    if unclosed and unclosed.closer == "-->":
        at = unclosed.start - 1
        piece = piece[:at] + _COMMENT_OPENING.sub(r"\\<!--", piece[at:])
        unclosed = parse("\n" + piece).unclosed
    return f"{piece}\n{indent}{unclosed.closer}" if unclosed else piece


def _parts(marker: str) -> tuple[str, str]:
    """Return the indent, and the bullet with its space but without a checkbox."""
    content = marker.lstrip(" \t")
    found = ITEM_MARKER.match(content)
    bullet = found.group(1) if found else "- "
    return marker[: len(marker) - len(content)], bullet if bullet[-1].isspace() else bullet + " "


def _hanging(text: str, marker: str, indent: str) -> str:
    first, *later = text.split("\n")
    return closed("\n".join([marker + first, *(line and indent + line for line in later)]), indent)


def _escaped(text: str) -> str:
    """Add a backslash, so that the text's first characters are no marker."""
    at = number.end() if (number := _NUMBER.match(text)) else 0
    return text if text[:1].isalpha() else f"{text[:at]}\\{text[at:]}"
