"""This module makes a memory that leaves its place say the same in the new one."""

import re
from collections.abc import Sequence

from memo_tui import clock
from memo_tui.analysis.secrets.scan import mask
from memo_tui.files.disk import Disk
from memo_tui.files.encoding import split_lines
from memo_tui.markdown.dates import leading_date
from memo_tui.markdown.standalone import dated
from memo_tui.model import Entry, Flag, Note, Receipt, Refusal, Target
from memo_tui.text.display import one_line
from memo_tui.text.headings import forbids, is_reversed, narrowing, self_contained
from memo_tui.text.relative_dates import find_relative_date

_SOFT_WRAP = re.compile(r"(?<=[^\s\\]) ?\n(?![-*+•>#|`~\s]|\d+[.)] )")
_TICKED = re.compile(r"\s*\S+\s+\[[xX]\]\s")
_FENCED = re.compile(r"^[ \t]*(```|~~~).*\n((?s:.*?))^[ \t]*\1", re.MULTILINE)


def fitted(note: Note, entry: Entry, target: Target) -> Note:
    """Return the note in a form that the target holds. Refuse a place that would change its meaning."""
    if Flag.POINTER in entry.flags and target.path != entry.path and not entry.text.startswith(("@/", "@~")):
        raise Refusal(f"{entry.short_id} leads to a file beside its own, and would not from there")
    if forbids(note.section) and not is_reversed(entry):
        reading = self_contained(entry.text, note.section)
        if reading != entry.text:
            shown = one_line(mask(reading, known=entry.secrets), 60)
            raise Refusal(f"There it would read “{shown}”; choose another section, or reword it first")
    if target.path != entry.path and find_relative_date(note.text, clock.today()):
        note = note._replace(text=dated(note.text, entry.date))  # "next week" needs the day it was written
    if target.one_line and not _FENCED.search(note.text):
        return note._replace(text=_SOFT_WRAP.sub(" ", note.text))
    return note


def lost_marks(kept: Entry, others: Sequence[Entry]) -> list[str]:
    """Return the tick and the written date that a merge's survivor lacks and one of the others has."""
    marks = ["done"] if any(map(_is_ticked, others)) and not _is_ticked(kept) else []
    days = (day for other in others if (day := leading_date(other.text)) and day not in kept.text)
    return marks + ([] if leading_date(kept.text) else sorted(set(days) - {kept.date}))


def lost_headings(kept: Entry, others: Sequence[Entry]) -> list[str]:
    """Return where else a merge's survivor must hold, if its own heading narrows it."""
    own = narrowing(kept, kept.text)
    theirs = [narrowing(other, other.text) for other in others]
    if not (wider := [titles for titles in theirs if not set(own) <= set(titles)]):
        return []
    if not all(wider):
        return [f"not only under “{own[-1]}”"]
    return [f"also under “{title}”" for title in dict.fromkeys(" › ".join(titles) for titles in wider)]


def _is_ticked(entry: Entry) -> bool:
    lines = split_lines(Disk().text(entry.path))
    return any(map(_TICKED.match, lines[(entry.line or 1) - 1 :][:1]))


def ensure_code_arrived(note: Note, saved: Receipt, target: Target) -> None:
    arrived = {line.strip() for line in (saved.text or "").splitlines()}
    code = (line.strip() for _, body in _FENCED.findall(note.text) for line in body.split("\n"))
    if not arrived.issuperset(filter(None, code)):
        raise Refusal(f"{target.label} cannot hold this code as it is; choose another target")
