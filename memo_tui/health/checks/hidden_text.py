"""This check finds characters that an agent reads and a person does not see."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from memo_tui.analysis.hidden_text import find_hidden, smuggled_text
from memo_tui.analysis.secrets.scan import mask
from memo_tui.core.reader import secrets_in_file
from memo_tui.health.excerpts import excerpts_of
from memo_tui.health.findings import about_entries, allowed_fixes, at_passage, forgetting, listed, place
from memo_tui.health.loose_lines import about_line, file_text, loose_lines, open_ended
from memo_tui.health.scan import Scan
from memo_tui.model import (
    WAITING,
    Entry,
    EntryAction,
    Finding,
    FindingKind,
    Fix,
    FixAction,
    Refusal,
    StoreFile,
)
from memo_tui.text.display import one_line

_STRIP_FILE = Fix(FixAction.STRIP_FILE, "Strip the file's hidden characters")


def find(scan: Scan) -> Iterator[Finding]:
    for _, file, entries in scan.files:
        with suppress(Refusal):  # a file that cannot be read is a finding of its own
            yield from _outside_entries(file, entries)
        for entry in entries:
            if (entry.is_stored or entry.status == WAITING) and (about := _described(_own_text(entry))):
                shown = at_passage(entry, find_hidden)
                message = f"{place(entry.path, shown.matched_at or entry.line)} holds {about}"
                yield about_entries(FindingKind.HIDDEN_TEXT, [shown], message, _fixes(shown))


def _fixes(entry: Entry) -> Iterator[Fix]:
    if EntryAction.EDIT in entry.actions and find_hidden(entry.text):
        yield Fix(FixAction.STRIP, "Strip the hidden characters", (entry.id,))
    elif EntryAction.OPEN in entry.actions and entry.is_stored:
        yield _STRIP_FILE._replace(ids=(entry.id,))
    if entry.passage and entry.is_stored:
        yield from forgetting([next(one for one in excerpts_of(entry) if find_hidden(one.text))])
    else:
        yield from allowed_fixes(entry, "forget")
    yield from allowed_fixes(entry, "decline", "open")


def _outside_entries(file: StoreFile, entries: Sequence[Entry]) -> Iterator[Finding]:
    text = file_text(file, entries)
    found = [
        (number, line, about) for number, line in loose_lines(text, entries) if (about := _described(line))
    ]
    if not found or any(find_hidden(_own_text(entry)) for entry in open_ended(entries)):
        return
    known = secrets_in_file(file.path, text)
    for number, line, about in found:
        message, masked = (
            f"{place(file.path, number)} holds {about} outside any memory",
            mask(line, known=known),
        )
        yield about_line(FindingKind.HIDDEN_TEXT, file.path, number, masked, message, _STRIP_FILE, entries)


def _own_text(entry: Entry) -> str:
    return f"{entry.text}\n{entry.summary}" if entry.summary else entry.text


def _described(text: str) -> str | None:
    if not (runs := find_hidden(text)):
        return None
    kinds = listed(list(dict.fromkeys(run.kind for run in runs)))
    if spelt := smuggled_text(text).strip():
        return f"{kinds} that spell “{one_line(mask(spelt), 80)}”"
    codes = dict.fromkeys(f"U+{ord(text[run.start]):04X}" for run in runs)
    return f"{kinds} ({listed(list(codes))})"
