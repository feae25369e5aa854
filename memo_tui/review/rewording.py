"""This module works out what a proposed change makes of a text, and whether it loosens a safeguard."""

import re
from typing import NamedTuple

from memo_tui.markdown.lines import ITEM_MARKER
from memo_tui.markdown.passages import passages
from memo_tui.model import Code, Entry, Refusal
from memo_tui.review.risk import loosened
from memo_tui.text.display import one_line
from memo_tui.text.headings import forbids, labels


class Rewording(NamedTuple):
    """A rewording puts `result` in place of `lines`, which are whole lines between two untouched parts."""

    above: str
    lines: str
    result: str
    below: str

    @property
    def text(self) -> str:
        """This is the entry's whole text afterwards."""
        if self.result:
            return self.above + self.result + self.below
        below = self.below.removeprefix("\n")
        if self.above.endswith("\n\n"):  # the blank line that set it apart goes too
            below = below.removeprefix("\n")
        return (self.above + below).strip("\n")


def reworded(entry: Entry, old: str, new: str) -> Rewording:
    """Put `new` in place of `old`, which must stand exactly once in the entry."""
    text = entry.text
    start = text.find(old) if old.strip() else -1
    if start < 0:
        message = f"{entry.short_id} does not hold {one_line(old, 60)!r}; quote its text exactly"
        raise Refusal(message, code=Code.CHANGED)
    if text.find(old, start + 1) >= 0:
        message = f"{one_line(old, 60)!r} stands more than once in {entry.short_id}; quote more of its text"
        raise Refusal(message, code=Code.CHANGED)
    end = start + len(old)
    if not new.strip():  # the line ends around a removal would join its neighbours
        start, end, new = end - len(old.lstrip("\n")), start + len(old.rstrip("\n")), ""
    top, bottom = line_span(text, start, end)
    head, tail = text[top:start], text[end:bottom]
    if not new and ITEM_MARKER.fullmatch(f"{head}{tail} ".lstrip()):
        head = tail = ""
    elif not new:
        head, tail = (head.rstrip(), "") if not tail.strip() else (head, _after_gap(head, tail))
    result = head + new + tail
    return Rewording(text[:top], text[top:bottom], result if result.strip() else "", text[bottom:])


def line_span(text: str, start: int, end: int) -> tuple[int, int]:
    """Widen a span to whole lines, without the last line's end."""
    return text.rfind("\n", 0, start) + 1, f"{text}\n".index("\n", end)


def _after_gap(head: str, tail: str) -> str:
    return tail.lstrip(" ") if head[-1:] in ("", " ") else tail


def risk_of(entry: Entry, rewording: Rewording) -> str | None:
    """Return the safeguard that is loosened. A line under a heading such as "Never" is a prohibition."""
    at = len(rewording.above)
    inner = next((one.headings for one in passages(entry) if one.start <= at < one.end), ())
    sides = rewording.lines, rewording.result
    if any(map(forbids, (*labels(entry.section, entry.context), *inner))):
        return loosened(*(re.sub(r"(?m)^(?=.*\w)", "Never ", side) for side in sides))
    return loosened(*sides)
