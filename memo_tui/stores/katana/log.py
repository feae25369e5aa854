"""Read and change work and project logs. A record is a `## ` heading and everything up to the next."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from memo_tui.files.encoding import bare, with_line_ending
from memo_tui.markdown import splices
from memo_tui.markdown.dates import split_date
from memo_tui.markdown.document import Document
from memo_tui.markdown.lines import SPACE
from memo_tui.markdown.parser import parse
from memo_tui.markdown.render import closed
from memo_tui.model import Refusal, Splice

# Katana splits at every line that starts with `## `, even in a fence, so such a line in a body is indented.
_RESERVED = "(?=(?: {4})*+(?:##" + SPACE + "|(?:<{7}|>{7})(?: |$)))"
_OPENING = re.compile("##" + SPACE)
_TO_INDENT = re.compile("^" + _RESERVED, re.MULTILINE)
_INDENTED = re.compile("^ {4}" + _RESERVED, re.MULTILINE)
_TIME = re.compile(r"\(?\d\d?:\d\d(?::\d\d)?\)?\s*[—–:|-]*\s*")
_BLANK_LINES = re.compile(r"(?:[ \t]*+(?:\r\n|\r|\n))*+")


class Record(NamedTuple):
    title: str  # the whole heading
    body: str
    start: int
    body_start: int
    body_end: int  # before the blank lines and the rule that may follow
    end: int
    line: int
    end_line: int

    def date_and_label(self) -> tuple[str | None, str]:
        """Split the heading. The label is a tag in the work log, and a title in a project's."""
        day, label = split_date(self.title)
        if day and (time := _TIME.match(label)):
            label = label[time.end() :]
        return day, label


def records(document: Document) -> list[Record]:
    text = document.text
    headings = [heading for heading in document.headings if _OPENING.match(text, heading.start)]
    limits = [*(heading.start for heading in headings[1:]), len(text)]
    comments = {end: start for start, end in document.comments}
    found = []
    for heading, limit in zip(headings, limits, strict=False):
        end = _trimmed(text, heading.end, limit)
        # A comment that stands apart at the end is a hint about the file, and outlives the record.
        while end in comments and (above := _trimmed(text, heading.end, comments[end])) < comments[end]:
            end = above
        body_end = end
        if text.endswith(("---\n", "---\r\n", "---\r"), heading.end, end):
            rule = text.rindex("---", heading.end, end)
            if text[rule - 1] in "\r\n" and (above := _trimmed(text, heading.end, rule)) < rule:
                body_end = above
        raw = text[heading.end : body_end]
        raw = (with_line_ending(raw) if "\r" in raw else raw).rstrip()
        body = (_INDENTED.sub("", raw) if "    " in raw else raw).strip()
        end_line = heading.line + raw.count("\n") + bool(raw)
        found.append(
            Record(heading.title, body, heading.start, heading.end, body_end, end, heading.line, end_line)
        )
    return found


def prepend(document: Document, title: str, body: str) -> Splice:
    """Add a record before the first, and so after the frontmatter, the title and the hints."""
    text, existing = document.text, records(document)
    at = existing[0].start if existing else len(text) if text.strip() else 0
    splices.ensure_outside_unclosed(document, at)
    lines = f"## {' '.join(title.split())}\n{_guarded(body)}\n"
    if existing:
        lines += "\n"
    elif text.strip():
        ends = with_line_ending(text[len(text.rstrip()) :]).count("\n")
        lines = "\n" * max(text[-1] not in "\r\n", 2 - ends) + lines
    splice = Splice(at, at, with_line_ending(lines, splices.ending_at(text, at)))
    return _checked(document, splice, existing, 0)


def replace_body(document: Document, record: Record, body: str) -> Splice:
    text = document.text
    if body.strip() == record.body:
        return Splice(record.start, record.start, "")
    blank = _BLANK_LINES.match(text, record.body_start, record.body_end)
    start = blank.end() if blank else record.body_start
    ending = splices.ending_at(text, record.body_start)
    old = text[start : record.body_end]
    lead = "" if text[start - 1] in "\r\n" else ending
    last = old[len(bare(old)) :] if old else ending
    splice = Splice(start, record.body_end, lead + with_line_ending(_guarded(body), ending) + last)
    existing = records(document)
    at = existing.index(record)
    return _checked(document, splice, existing[:at] + existing[at + 1 :], at)


def remove(document: Document, run: Sequence[Record]) -> Splice:
    """Remove records that follow one another. Comments between them stay."""
    text = document.text
    gaps = (text[above.end : below.start] for above, below in pairwise(run))
    kept = "".join(gap for gap in gaps if gap.strip())
    return Splice(run[0].start, run[-1].end, kept) if kept else splices.cut(text, run[0].start, run[-1].end)


def _guarded(body: str) -> str:
    return closed(_TO_INDENT.sub("    ", body.strip()))


def _trimmed(text: str, start: int, end: int) -> int:
    """Return the end of the last line in a range that is not blank, or else the range's start."""
    words = start + len(text[start:end].rstrip())
    if words == start:
        return start
    for at in range(words, end):
        if text[at] in "\r\n":
            return at + (2 if text.startswith("\r\n", at) else 1)
    return end


def _checked(document: Document, splice: Splice, others: list[Record], at: int) -> Splice:
    after = records(parse(splices.applied(document.text, splice)))
    if len(after) != len(others) + 1 or [r[:2] for r in after[:at] + after[at + 1 :]] != [
        r[:2] for r in others
    ]:
        raise Refusal("that would change how the entries around it read; reword it, or edit the file itself")
    return splice
