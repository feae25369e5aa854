"""Read and change pinned notes and checkpoints: paragraphs of a plain file, which AIOS puts first."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from memo_tui.files.disk import Disk
from memo_tui.files.draft import Draft
from memo_tui.files.encoding import line_ending, split_lines
from memo_tui.model import STORED, Code, Entry, EntryAction, Flag, Refusal, Splice
from memo_tui.stores.aios import NAME
from memo_tui.stores.ids import derive_ids

CHECKPOINT = "[checkpoint] "
_CHECKPOINT = re.compile(r"\[checkpoint\]\s+", re.IGNORECASE)


class Paragraph(NamedTuple):
    text: str
    start: int
    end: int  # before its last line end
    line: int


def _paragraphs(text: str) -> list[Paragraph]:
    found: list[Paragraph] = []
    lines: list[str] = []
    at = start = end = 0
    for number, line in enumerate([*split_lines(text), ""], 1):
        if line.strip():
            start = start if lines else at
            lines.append(line.rstrip("\r\n"))
            end = at + len(lines[-1])
        elif lines:
            found.append(Paragraph("\n".join(lines).strip(), start, end, number - len(lines)))
            lines = []
        at += len(line)
    return found


def texts(path: str, disk: Disk) -> list[str]:
    return [paragraph.text for paragraph in _paragraphs(disk.text(path))]


def size(text: str) -> int:
    """Count a file of pins as AIOS does, in UTF-16 units."""
    return len(text.rstrip().encode("utf-16-le", "replace")) // 2


def limit(variables: Mapping[str, str]) -> int:
    return bounded(variables.get("WORKSPACE_MEMORY_PINNED_MAX_CHARS", ""), least=512, default=5000)


def bounded(setting: str, *, least: int, default: int) -> int:
    """Return a limit of characters as AIOS reads it from a variable."""
    chosen = re.match(r"\s*([0-9]{1,9})", setting)
    return min(max(int(chosen[1]), least), 20_000) if chosen else default


def unserved(text: str, most: int) -> tuple[int, int] | None:
    """Return the first and last line of the oldest notes, which AIOS leaves out when not all fit."""
    paragraphs, used = _paragraphs(text), -2
    for paragraph in reversed(paragraphs):
        if (used := used + size(paragraph.text) + 2) > most:
            return paragraphs[0].line, paragraph.line + paragraph.text.count("\n")
    return None


def entries(path: str, disk: Disk) -> list[Entry]:
    paragraphs = _paragraphs(disk.text(path))
    found = []
    for paragraph, entry_id in zip(paragraphs, derive_ids(path, [p.text for p in paragraphs]), strict=True):
        mark = _CHECKPOINT.match(paragraph.text)
        entry = Entry(
            entry_id,
            NAME,
            "checkpoint" if mark else "pinned",
            STORED,
            paragraph.text[mark.end() :] if mark else paragraph.text,
            path,
            paragraph.line,
            end_line=paragraph.line + paragraph.text.count("\n"),
            actions=(EntryAction.EDIT, EntryAction.FORGET, EntryAction.MOVE, EntryAction.OPEN),
            flags=(Flag.PINNED, Flag.CHECKPOINT if mark else Flag.PREFERENCE),
        )
        found.append(entry)
    return found


def add_checkpoint(path: str, text: str, draft: Draft) -> Entry:
    before = draft.text(path)
    ending = line_ending(before)
    line_ends = len(split_lines(before[len(before.rstrip()) :] + ".")) - 1
    gap = ending * max(0, 2 - line_ends) if before.strip() else ""
    mark = "" if _CHECKPOINT.match(text) else CHECKPOINT
    draft.append(path, gap + _one_paragraph(mark + text, ending) + ending)
    return entries(path, draft)[-1]


def edit(entry: Entry, text: str, draft: Draft) -> Entry:
    before = draft.text(entry.path)
    paragraphs = _paragraphs(before)
    at = _position(paragraphs, entry)
    mark = CHECKPOINT if entry.kind == "checkpoint" and not _CHECKPOINT.match(text) else ""
    new = _one_paragraph(mark + text, line_ending(before))
    draft.splice(entry.path, Splice(paragraphs[at].start, paragraphs[at].end, new))
    return entries(entry.path, draft)[at]


def forget(entry: Entry, draft: Draft) -> None:
    before = draft.text(entry.path)
    paragraphs = _paragraphs(before)
    at = _position(paragraphs, entry)
    if at + 1 < len(paragraphs):
        start, end = paragraphs[at].start, paragraphs[at + 1].start
    else:
        start, end = (paragraphs[at - 1].end, paragraphs[at].end) if at else (0, len(before))
    draft.splice(entry.path, Splice(start, end, ""))


def _position(paragraphs: list[Paragraph], entry: Entry) -> int:
    for at, paragraph in enumerate(paragraphs):
        if paragraph.line == entry.line:
            return at
    raise Refusal(f"{entry.id} is no longer among the pinned notes; look again", code=Code.CHANGED)


def _one_paragraph(text: str, ending: str) -> str:
    """Return the text without blank lines, because one would start a second note."""
    return ending.join(line.rstrip("\r\n") for line in split_lines(text.strip()) if line.strip())
