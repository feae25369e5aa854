"""This check finds secrets, in entries and in the headings and comments between them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from memo_tui.analysis.secrets.scan import MASK, find_secrets, mask
from memo_tui.core.reader import read_file, secrets_in_file
from memo_tui.files.disk import Disk
from memo_tui.health.findings import about_entries, allowed_fixes, at_passage, listed, place
from memo_tui.health.loose_lines import about_line, file_text, loose_lines, open_ended
from memo_tui.health.scan import Scan
from memo_tui.history.git_traces import FileHistory
from memo_tui.model import Entry, EntryAction, Finding, FindingKind, Fix, FixAction, Flag, Refusal, StoreFile
from memo_tui.stores.contract import Source

_REDACT_FILE = Fix(FixAction.REDACT_FILE, "Redact the file's secrets (cannot be undone)")


def find(scan: Scan) -> Iterator[Finding]:
    for source, file, entries in scan.files:
        with suppress(Refusal):  # a file that cannot be read is a finding of its own
            yield from _in_entries(source, file, [entry for entry in entries if Flag.SECRET in entry.flags])
            yield from _outside_entries(file, entries)


def _in_entries(source: Source, file: StoreFile, flagged: Sequence[Entry]) -> Iterator[Finding]:
    if not flagged:
        return
    unmasked = {entry.id: entry for entry in read_file(source, file, Disk()).entries}
    history = FileHistory(file.path)
    for entry in flagged:
        if not (real := unmasked.get(entry.id)):
            continue
        details = (value for _, value in real.details)
        fields = (real.text, real.summary, real.quote, real.before, real.project, *details)
        found = [
            (text[s.start : s.end], s.kind)
            for text in fields
            if text
            for s in find_secrets(text, real.secrets)
        ]
        if not found:
            continue  # it is in a heading above the entry
        shown = at_passage(entry, lambda text: MASK in text)
        notes = [_holds(entry.path, shown.matched_at or entry.line, [kind for _, kind in found])]
        notes.append(history.note([secret for secret, _ in found]) or "")
        message = ". ".join(filter(None, notes))
        yield about_entries(FindingKind.SECRET, [shown], message, _fixes(entry, real), cause=entry.id)


def _fixes(entry: Entry, real: Entry) -> Iterator[Fix]:
    if EntryAction.EDIT in entry.actions and entry.is_stored and entry.text != real.text:
        yield Fix(FixAction.REDACT, "Redact the secret (cannot be undone)", (entry.id,))
    elif EntryAction.OPEN in entry.actions:
        yield _REDACT_FILE._replace(ids=(entry.id,))
    if EntryAction.FORGET in entry.actions or EntryAction.DECLINE in entry.actions:
        yield Fix(FixAction.PURGE, "Purge the memory (cannot be undone)", (entry.id,))
    yield from allowed_fixes(entry, "edit")


def _holds(path: str, line: int | None, kinds: Sequence[str]) -> str:
    names = [
        f"{'an' if kind[0] in 'AEIOaeio' or kind[:3] == 'npm' else 'a'} {kind}"
        for kind in dict.fromkeys(kinds)
    ]
    return f"{place(path, line)} holds {listed(names)}"


def _outside_entries(file: StoreFile, entries: Sequence[Entry]) -> Iterator[Finding]:
    if any(Flag.SECRET in entry.flags for entry in open_ended(entries)):
        return
    text = file_text(file, entries)
    known, history = secrets_in_file(file.path, text), FileHistory(file.path)
    for number, line in loose_lines(text, entries):
        if secrets := find_secrets(line, known):
            note = history.note([line[secret.start : secret.end] for secret in secrets])
            holds = _holds(file.path, number, [secret.kind for secret in secrets]) + " outside any memory"
            message, masked = f"{holds}. {note}" if note else holds, mask(line, known=known)
            yield about_line(FindingKind.SECRET, file.path, number, masked, message, _REDACT_FILE, entries)
