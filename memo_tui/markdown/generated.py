"""This module finds the parts that another program writes, and whose next run would wipe a change."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memo_tui.markdown.document import FENCE, ITEM, Document

_EDGE = re.compile(r"(?<![a-z])(?:(begin|start)|end)(?![a-z])", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]+")
_SAYS_GENERATED = re.compile(
    r"(?<!not )\b(?:auto-?|re-?)?generated\b(?! (?:code|files|clients?)\b)|\b(?:managed|synced) (?:by|from)\b"
    r"|\b(?:do not|don['’]t) (?:\w+ )?(?:edit|modify)(?:\W*$|\s*[-.,;:!(—–]| (?:this|it|by|\w+ly)\b)"
    r"|\bbe overwritten\b",
    re.IGNORECASE,
)
# Outside a comment, "generated" is mostly about other files, so the sentence must be about this one.
_PROSE_NOTICE = re.compile(
    r"\W*(?:\w+\W+)?(?:this (?:file|document) (?:is|was|has been) (?:\w+ly |auto-?)?generated"
    r"|(?:auto-?|automatically )?generated(?: (?:file|by|from)\b.*?)?\W+do not (?:edit|modify))",
    re.IGNORECASE | re.DOTALL,
)
_INVITES_EDITS = re.compile(r"feel free|safe to edit|edit (?:\w+ ){0,2}(?:freely|as needed)", re.IGNORECASE)
_PERSONS = re.compile(r"\W*(?:(?:begin|start)\W+)?(?:manual|custom|user)(?![a-z])", re.IGNORECASE)
_LINTER = re.compile(r"prettier|lint|spell", re.IGNORECASE)
# Laravel Boost and claude-mem mark their blocks with tags instead of comments.
_TAGGED = re.compile(r"^<(laravel-boost-guidelines|claude-mem-context)>.*?^</\1>", re.MULTILINE | re.DOTALL)


class Generated(NamedTuple):
    start: int
    end: int
    notice: str  # what the file says about the generator and its source


def parts(document: Document) -> list[Generated]:
    text = document.text
    pairs = list(_pairs(document))
    found = [pair for pair in pairs if not (_PERSONS.match(pair.notice) or _LINTER.search(pair.notice))]
    found += [Generated(*tag.span(), f"<{tag[1]}>") for tag in _TAGGED.finditer(text)]
    if notice := _opening_notice(document, found):
        ends = {pair.start: pair.end for pair in pairs}
        at = 0
        for start, end in document.comments:  # the generator may leave room for the person's own lines
            if start >= at and _PERSONS.match(text, start, end):
                found.append(Generated(at, start, notice))
                at = ends.get(start, len(text))
        if not at or at < len(text):
            found.append(Generated(at, len(text), notice))
    return sorted(found)


def changed(before: Document, after: Document) -> Generated | None:
    """Return the first generated part that does not read as it did."""
    if not (were := parts(before)):
        return None
    kept = {after.text[part.start : part.end].strip() for part in parts(after)}
    return next((part for part in were if before.text[part.start : part.end].strip() not in kept), None)


def _inside(comment: str) -> str:
    return " ".join(comment.replace("<!--", " ").replace("-->", " ").split())


def _pairs(document: Document) -> Iterator[Generated]:
    """Yield the parts between comments like `BEGIN:name` and `END:name`, or `name start` and `name end`."""
    opened: list[tuple[int, str, set[str]]] = []
    for start, end in document.comments:
        words = _inside(document.text[start:end])
        if not (edge := _EDGE.search(words)):
            continue
        name = set(_WORD.findall(_EDGE.sub(" ", words).lower()))
        if edge[1]:
            opened.append((start, words, name))
        elif name and (begun := next((one for one in reversed(opened) if name <= one[2]), None)):
            opened.remove(begun)
            yield Generated(begun[0], end, begun[1])


def _opening_notice(document: Document, blocks: list[Generated]) -> str | None:
    text = document.text
    first = next(iter(document.parts or document.blocks), None)
    top = min([first.start if first else len(text), *(block.start for block in blocks)])
    comments = [_inside(text[start:end]) for start, end in document.comments if start < top]
    if document.frontmatter:
        comments += re.findall(r"(?m)^#(.*)", text[: document.frontmatter[1]])
    notice = " ".join(comments) if any(map(_SAYS_GENERATED.search, comments)) else None
    prose = [heading.title for heading in document.headings if heading.start < top]
    prose += [first.text] if first and first.start == top and first.kind not in (ITEM, FENCE) else []
    notice = notice or next(filter(_PROSE_NOTICE.match, prose), None)
    return None if not notice or _INVITES_EDITS.search(notice) else notice
