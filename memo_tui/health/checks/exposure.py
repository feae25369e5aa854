"""Findings for secrets and hidden text: in entries, and in the headings and comments between them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from memo_tui.analysis.hidden_text import find_hidden, smuggled_text
from memo_tui.analysis.secrets.scan import Known, find_secrets, mask
from memo_tui.core.reader import read_file, secrets_in_file
from memo_tui.files.disk import Disk
from memo_tui.health.findings import about_entries, allowed_fixes, finding_id, listed, place
from memo_tui.history.git_traces import FileHistory
from memo_tui.model import Entry, Finding, Fix, Flag, Refusal, StoreFile
from memo_tui.stores.contract import Source
from memo_tui.text.display import one_line


def exposure_findings(source: Source, file: StoreFile, entries: Sequence[Entry]) -> Iterator[Finding]:
    """`entries` are all of the file's, masked."""
    with suppress(Refusal):  # a file that cannot be read is a finding of its own
        yield from _secrets_in_entries(source, file, [e for e in entries if Flag.SECRET in e.flags])
        yield from _between_entries(file, entries)
    for entry in entries:
        if (entry.is_stored or entry.status == "waiting") and (about := _hidden(_own_text(entry))):
            editable = "edit" in entry.actions and find_hidden(entry.text)
            strip = [Fix("strip", "Strip the hidden characters", (entry.id,))] if editable else []
            fixes = strip + allowed_fixes(entry, "forget", "decline", "open")
            yield about_entries(
                "hidden-text", [entry], f"{place(entry.path, entry.line)} holds {about}", fixes
            )


def _own_text(entry: Entry) -> str:
    return f"{entry.text}\n{entry.summary}" if entry.summary else entry.text


def _secrets_in_entries(source: Source, file: StoreFile, flagged: Sequence[Entry]) -> Iterator[Finding]:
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
        notes = [_holds(entry.path, entry.line, [kind for _, kind in found])]
        notes.append(history.note([secret for secret, _ in found]) or "")
        message = ". ".join(filter(None, notes))
        yield about_entries("secret", [entry], message, _secret_fixes(entry, real), cause=entry.id)


def _secret_fixes(entry: Entry, real: Entry) -> Iterator[Fix]:
    if "edit" in entry.actions and entry.is_stored and entry.text != real.text:
        yield Fix("redact", "Redact the secret", (entry.id,))
    elif "open" in entry.actions:
        yield Fix("redact-file", "Redact the file's secrets", (entry.id,))
    if "forget" in entry.actions or "decline" in entry.actions:
        yield Fix("purge", "Purge the memory (cannot be undone)", (entry.id,))
    yield from allowed_fixes(entry, "edit")


def _holds(path: str, line: int | None, kinds: Sequence[str]) -> str:
    names = [
        f"{'an' if kind[0] in 'AEIOaeio' or kind[:3] == 'npm' else 'a'} {kind}"
        for kind in dict.fromkeys(kinds)
    ]
    return f"{place(path, line)} holds {listed(names)}"


def _hidden(text: str) -> str | None:
    if not (runs := find_hidden(text)):
        return None
    kinds = listed(list(dict.fromkeys(run.kind for run in runs)))
    if spelt := smuggled_text(text).strip():
        return f"{kinds} that spell “{one_line(mask(spelt), 80)}”"
    codes = dict.fromkeys(f"U+{ord(text[run.start]):04X}" for run in runs)
    return f"{kinds} ({listed(list(codes))})"


def _between_entries(file: StoreFile, entries: Sequence[Entry]) -> Iterator[Finding]:
    """An agent loads the whole file, also the lines that are no memory."""
    if not file.path.lower().endswith(".md") or any(entry.line is None for entry in entries):
        return
    text = Disk().text(file.path)
    lines, known = text.split("\n"), secrets_in_file(file.path, text)
    for entry in entries:
        first, last = (entry.line or 1) - 1, min(entry.end_line or entry.line or 1, len(lines))
        lines[first:last] = [""] * (last - first)
    open_ended = [entry for entry in entries if entry.summary or not entry.end_line]
    handle = next((entry for entry in entries if "open" in entry.actions), None)
    history = FileHistory(file.path)
    for number, line in enumerate(lines, 1):
        if len(line) < 2:
            continue
        for kind, message, action, label in _in_line(file.path, number, line, history, known):
            if any(_reported_with(entry, kind) for entry in open_ended):
                continue
            fixes = (Fix(action, label, (handle.id,)), *allowed_fixes(handle, "open")) if handle else ()
            id = finding_id(kind, file.path, mask(line, known=known).strip())
            yield Finding(id, kind, (), message, (), file.path, number, fixes)


def _in_line(
    path: str, number: int, line: str, history: FileHistory, known: Known
) -> Iterator[tuple[str, str, str, str]]:
    if secrets := find_secrets(line, known):
        note = history.note([line[secret.start : secret.end] for secret in secrets])
        message = _holds(path, number, [secret.kind for secret in secrets]) + " outside any memory"
        yield "secret", f"{message}. {note}" if note else message, "redact-file", "Redact the file's secrets"
    if about := _hidden(line):
        message = f"{place(path, number)} holds {about} outside any memory"
        yield "hidden-text", message, "strip-file", "Strip the file's hidden characters"


def _reported_with(entry: Entry, kind: str) -> bool:
    """A summary or a body can lie beyond the lines that its entry names."""
    return Flag.SECRET in entry.flags if kind == "secret" else bool(find_hidden(_own_text(entry)))
