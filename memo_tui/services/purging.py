"""Forgetting a memory for good: from its store, and from every copy of ours."""

import json
import os
import re
from collections.abc import Callable, Iterable
from typing import Any

from memo_tui.curate.secrets import find_secrets
from memo_tui.files.disk import Disk
from memo_tui.files.folders import files_in
from memo_tui.model import Entry, Receipt, Refusal
from memo_tui.services import outside
from memo_tui.services.git_traces import git_history_note
from memo_tui.services.history import chain
from memo_tui.services.transaction import Transaction
from memo_tui.services.workspace import Ref, Workspace
from memo_tui.storage.journal import Record, record_from, to_json
from memo_tui.storage.replace import write_atomically
from memo_tui.storage.state import state_lock
from memo_tui.text import short_path

WIPED = "[purged]"
Wipe = Callable[[str], str]
_SHORTEST_LINE = 12  # a shorter line of a long entry, such as a fence, says nothing of it
_NOT_TEXT = ("id", "time", "actor", "action", "group", "path", "store", "after_hash", "encoding", "reverses")


def purge(workspace: Workspace, ref: Ref, *, dry_run: bool = False) -> Receipt:
    changes = workspace.changes
    try:
        shown = workspace.resolve(ref)
    except Refusal as refusal:
        if refusal.code != "unknown-id" or not isinstance(ref, str):
            raise
        return _purge_forgotten(workspace, workspace.spelt_out(ref), refusal, dry_run)
    if shown.kind in outside.KINDS:
        raise Refusal(f"Cannot purge {shown.short_id}: it is a change to a file; purge the memory itself")
    entry = workspace.real(shown)
    texts = list(filter(None, (entry.text, entry.summary, entry.quote)))
    ids = chain(changes.journal.records(), entry.id)

    def plan(transaction: Transaction) -> Receipt:
        action = "forget" if shown.is_stored else "decline"
        source, found = transaction.open(shown, action)
        # Stores quote what they remove in their records and commits, so they get the masked text.
        found = found._replace(text=shown.text, quote=shown.quote)
        receipt = (
            source.forget(found, transaction.draft)
            if shown.is_stored
            else source.decline(found, None, transaction.draft)
        )
        transaction.journalled |= {"final": True}
        return receipt._replace(
            message=f"Purged {shown.short_id}; this cannot be undone",
            text=None,
            warnings=(*receipt.warnings, *_traces(entry, source.append_only)),
        )

    if dry_run:
        return changes.run("forget", plan, dry_run=True)
    with changes.group(), state_lock(workspace.environment.data_dir):
        receipt = changes.run("forget", plan)
        _wipe_our_copies(workspace, ids, texts)
    return receipt._replace(diffs=())


def _purge_forgotten(workspace: Workspace, entry_id: str, unknown: Refusal, dry_run: bool) -> Receipt:
    """A memory that was forgotten earlier is still in the journal, which kept it for undo."""
    records = workspace.changes.journal.records()
    if not any(entry_id in (*record.ids, record.result) for record in records):
        raise unknown
    if not dry_run:
        with workspace.changes.group(), state_lock(workspace.environment.data_dir):
            _wipe_our_copies(workspace, chain(records, entry_id), [])
    message = f"Purged {entry_id} from memo-tui's own records"
    return Receipt("forget", message, entry_id, "forgotten", dry_run=dry_run)


def _traces(entry: Entry, append_only: bool) -> list[str]:
    if append_only:
        return [f"{short_path(entry.path)} is only ever appended to, so it still holds the text"]
    secrets = [entry.text[secret.start : secret.end] for secret in find_secrets(entry.text)]
    note = git_history_note(entry.path, secrets or [max(entry.text.split("\n"), key=len)])
    return [note] if note else []


def _wipe_our_copies(workspace: Workspace, ids: set[str], texts: list[str]) -> None:
    journal = workspace.changes.journal
    own = [record for record in journal.records() if ids & {*record.ids, record.result}]
    single = [record for record in own if len(record.reverses) <= 1]
    lines = [
        "".join(h.old + h.new) for r in single for part in r.parts for p in part.patches for h in p.hunks
    ]
    secrets = [text[secret.start : secret.end] for text in lines for secret in find_secrets(text)]
    wipe = _wiper([*texts, *secrets, *(text for r in single for text in (r.text, r.quote) if text)])
    emptied = {record.id for record in single}
    journal.rewrite(lambda record: _emptied(record) if record.id in emptied else _wiped(record, wipe))
    workspace.outside.purge(wipe)
    data_dir = workspace.environment.data_dir
    for path in files_in(os.path.join(data_dir, "inbox")) + files_in(workspace.environment.rescued_dir, ""):
        if (clean := wipe(text := Disk().text(path))) != text:
            write_atomically(path, clean.encode())
    workspace.index.clear()


def _wiper(texts: Iterable[str]) -> Wipe:
    pieces = set()
    for text in texts:
        pieces |= {text, *(line.strip() for line in text.split("\n") if len(line.strip()) >= _SHORTEST_LINE)}
        pieces |= {text[secret.start : secret.end] for secret in find_secrets(text)}
    pieces |= {json.dumps(piece, ensure_ascii=escaped)[1:-1] for piece in pieces for escaped in (True, False)}
    patterns = [
        re.escape(piece) if len(piece) >= _SHORTEST_LINE else rf"(?<!\w){re.escape(piece)}(?!\w)"
        for piece in sorted(filter(None, pieces), key=len, reverse=True)
    ]
    pattern = re.compile("|".join(patterns) or r"(?!)")
    return lambda text: pattern.sub(WIPED, text)


def _emptied(record: Record) -> Record:
    message = record.message if record.final else f"{record.action.capitalize()}: {WIPED}"
    return record._replace(message=message, text=None, quote=None, reason=None, parts=(), final=True)


def _wiped(record: Record, wipe: Wipe) -> Record:
    """Another memory's record, which may hold the text as a neighbouring line."""
    clean = record_from(_each_text(to_json(record), wipe))
    return clean._replace(final=record.final or _changed_lines(clean) != _changed_lines(record))


def _changed_lines(record: Record) -> list[object]:
    return [(h.old, h.new) for part in record.parts for patch in part.patches for h in patch.hunks]


def _each_text(value: Any, wipe: Wipe) -> Any:
    if isinstance(value, dict):
        return {key: item if key in _NOT_TEXT else _each_text(item, wipe) for key, item in value.items()}
    if isinstance(value, list):
        return [_each_text(item, wipe) for item in value]
    return wipe(value) if isinstance(value, str) else value
