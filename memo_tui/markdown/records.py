"""This module joins a short record of fields under its own heading into one block.

`Type: decision` says nothing alone. But `Name: Ada` and `Editor: vim` are two memories, so a colon is not
enough: the fields must open with several in one paragraph, or have names that records have.
"""

import re
from collections.abc import Sequence

from memo_tui.files.encoding import with_line_ending
from memo_tui.markdown.dates import leading_date
from memo_tui.markdown.document import ITEM, PARAGRAPH, RECORD, Block, Document

_MOST_LINES = 30
_FIELD = re.compile(r"[*_]{0,2}([^\W\d_][\w /-]{0,28}?)[*_]{0,2}(?::[*_]{0,2}(?:\s|\Z)|：[*_]{0,2})")
_DATE = re.compile(r"\W*date[*_]*:[*_\s]*", re.IGNORECASE)
_NAME_WORDS = """
    alternatives area category cause consequences context date decision details evidence fix impact kind
    lesson outcome problem rationale reason resolution result solution status symptom type why
"""
_NAMES = frozenset(_NAME_WORDS.split())


def joined(document: Document) -> Sequence[Block]:
    """Return the blocks, with each record in the place of its fields."""
    blocks, text = document.blocks, document.text
    has_title = [heading.level for heading in document.headings[:1]] == [1]
    is_lone = has_title and all(heading.level > 1 for heading in document.headings[1:])
    ends = [heading.end for heading in reversed(document.headings[is_lone:])]
    found: list[Block] = []
    at = 0
    while at < len(blocks) and ends:
        top = None
        while ends and ends[-1] <= blocks[at].start:
            top = ends.pop()
        fields = [] if top is None else _fields(text, top, blocks[at : at + _MOST_LINES + 1])
        found.append(_record(text, fields) if fields else blocks[at])
        at += len(fields) or 1
    return [*found, *blocks[at:]]


def _fields(text: str, end: int, blocks: Sequence[Block]) -> list[Block]:
    """Return the blocks of the record that starts at an offset, or none."""
    run: list[Block] = []
    names: list[str] = []
    has_list = False  # the last field's value is the list below it
    for block in blocks:
        if text[end : block.start].strip() or block.kind not in (PARAGRAPH, ITEM):
            break
        if not (has_list and block.kind == ITEM):
            if not _FIELD.match(block.text) or block.kind != blocks[0].kind or "](" in block.text[:80]:
                break
            names += _names(block)
            has_list = block.kind == PARAGRAPH and block.text.rstrip("*_").endswith((":", "："))
        run.append(block)
        end = block.end
    if len(run) < 2 or run[-1].end_line - run[0].line >= _MOST_LINES:
        return []
    known = len({name.lower().rpartition(" ")[2] for name in names} & _NAMES)
    opens_with_several = run[0].kind == PARAGRAPH and len(_names(run[0])) > 1
    repeats = len(set(names)) < len(names)  # then these are several records
    return run if not repeats and (opens_with_several or (known > 1 and known * 2 >= len(names))) else []


def _names(block: Block) -> list[str]:
    return [found[1] for found in map(_FIELD.match, block.text.split("\n")) if found]


def _record(text: str, fields: Sequence[Block]) -> Block:
    first, last = fields[0], fields[-1]
    words = with_line_ending(text[first.start : last.end]).strip()
    days = (leading_date(line[found.end() :]) for line in words.split("\n") if (found := _DATE.match(line)))
    day = next(filter(None, days), None) or leading_date(first.section or "")
    indent = first.marker[: len(first.marker) - len(first.marker.lstrip())]
    return first._replace(
        kind=RECORD, text=words, end=last.end, end_line=last.end_line, marker=indent, date=day
    )
