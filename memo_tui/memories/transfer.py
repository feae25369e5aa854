"""What goes along with a memory that leaves its place, so that it says the same in the new one."""

import re

from memo_tui.model import Entry, Flag, Note, Receipt, Refusal, Target
from memo_tui.text.display import one_line
from memo_tui.text.headings import forbids, is_reversed, self_contained

_SOFT_WRAP = re.compile(r"(?<=[^\s\\]) ?\n(?![-*+•>#|`~\s]|\d+[.)] )")
_FENCED = re.compile(r"^[ \t]*(```|~~~).*\n((?s:.*?))^[ \t]*\1", re.MULTILINE)


def fitted(note: Note, entry: Entry, target: Target) -> Note:
    """The note in a form that the target holds. Refuses a place that would change its meaning."""
    if Flag.POINTER in entry.flags and target.path != entry.path and not entry.text.startswith(("@/", "@~")):
        raise Refusal(f"{entry.short_id} leads to a file beside its own, and would not from there")
    if forbids(note.section) and not is_reversed(entry):
        reading = self_contained(entry.text, note.section)
        if reading != entry.text:
            raise Refusal(
                f"There it would read “{one_line(reading, 60)}”; choose another section, or reword it first"
            )
    if target.one_line and not _FENCED.search(note.text):
        return note._replace(text=_SOFT_WRAP.sub(" ", note.text))
    return note


def ensure_code_arrived(note: Note, saved: Receipt, target: Target) -> None:
    arrived = {line.strip() for line in (saved.text or "").splitlines()}
    code = (line.strip() for _, body in _FENCED.findall(note.text) for line in body.split("\n"))
    if not arrived.issuperset(filter(None, code)):
        raise Refusal(f"{target.label} cannot hold this code as it is; choose another target")
