"""Forgetting a memory for good: from its store, and from every copy of ours."""

import os
from contextlib import suppress
from pathlib import Path

from memo_tui.core.catalog import Ref, Workspace
from memo_tui.core.runner import PURGE
from memo_tui.core.transaction import Transaction
from memo_tui.files.folders import files_in
from memo_tui.history.events import chain
from memo_tui.history.git_traces import git_history_note
from memo_tui.history.scrub import emptied, erased, eraser_for, secrets_in
from memo_tui.model import STORED, WAITING, Entry, Receipt, Refusal
from memo_tui.review import outside
from memo_tui.review.outside.scrub import wipe_names
from memo_tui.storage.atomic import remove_all_leftovers, write_atomically
from memo_tui.storage.state import read_state, remove_state, state_lock, write_state
from memo_tui.text.display import short_path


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
    copies = _copies(workspace, shown)

    def plan(transaction: Transaction) -> Receipt:
        declining = shown.status == WAITING and "forget" not in shown.actions
        source, found = transaction.open(shown, "decline" if declining else "forget")
        # Stores quote what they remove in their records and commits, so they get the masked text.
        found = found._replace(text=shown.text, quote=shown.quote)
        draft = transaction.draft
        receipt = source.decline(found, None, draft) if declining else source.forget(found, draft)
        transaction.journalled |= {"final": True}
        if not dry_run:
            _note_purge(workspace, ids, texts, awaited=1)
        receipt = receipt._replace(message=f"Purged {shown.short_id}; this cannot be undone", text=None)
        return receipt.warned(*_traces(entry, source.append_only), *copies)

    if dry_run:
        return changes.run("forget", plan, dry_run=True)
    with changes.group(), state_lock(workspace.environment.data_dir):
        try:
            receipt = changes.run("forget", plan)
        except Refusal:
            with suppress(Refusal):
                changes.recover()
            raise
        left = changes.recover()
    return receipt._replace(diffs=()).warned(left)


def _purge_forgotten(workspace: Workspace, entry_id: str, unknown: Refusal, dry_run: bool) -> Receipt:
    """A memory that was forgotten earlier is still in the journal, which kept it for undo."""
    records = workspace.changes.journal.records()
    if not any(entry_id in (*record.ids, record.result) for record in records):
        raise unknown
    message = f"Purged {entry_id} from memo-tui's own records"
    receipt = Receipt("forget", message, entry_id, "forgotten", dry_run=dry_run)
    if not dry_run:
        with workspace.changes.group(), state_lock(workspace.environment.data_dir):
            workspace.changes.run("forget", lambda _: receipt)  # refuses whoever may not write
            _note_purge(workspace, chain(records, entry_id), [], awaited=0)
            receipt = receipt.warned(workspace.changes.recover())
    return receipt


def _note_purge(workspace: Workspace, ids: set[str], texts: list[str], *, awaited: int) -> None:
    """Recovery does the wiping, so that a crash cannot leave it half done."""
    records = len(workspace.changes.journal.records()) + awaited
    write_state(workspace.environment.data_dir, PURGE, {"ids": [*ids], "texts": texts, "records": records})


def finish_purge(workspace: Workspace) -> str | None:
    """Under our lock: wipe what was noted, if the journal shows that its memory was forgotten.

    Says what could not be wiped.
    """
    left = None
    noted = read_state(workspace.environment.data_dir, PURGE)
    if noted and len(workspace.changes.journal.records()) >= noted["records"]:
        left = _wipe_our_copies(workspace, set(noted["ids"]), noted["texts"])
    remove_state(workspace.environment.data_dir, PURGE)
    return left


def _copies(workspace: Workspace, shown: Entry) -> list[str]:
    """Other memories with the same text, such as the log's line that it was promoted from."""
    searches = (
        workspace.search(shown.text[:300], status=one, words_only=True) for one in (STORED, "promoted")
    )
    found = (entry for results in searches for entry in results.entries)
    same = [e for e in found if e.text == shown.text and e.file != shown.file]
    return [f"{short_path(e.path)} holds the same text, as {e.short_id}" for e in same[:3]]


def _traces(entry: Entry, append_only: bool) -> list[str]:
    if append_only:
        return [f"{short_path(entry.path)} is only ever appended to, so it still holds the text"]
    note = git_history_note(entry.path, secrets_in(entry.text) or [max(entry.text.split("\n"), key=len)])
    return [note] if note else []


def _wipe_our_copies(workspace: Workspace, ids: set[str], texts: list[str]) -> str | None:
    journal = workspace.changes.journal
    data_dir = workspace.environment.data_dir
    own = [r for r in journal.records() if ids & {*r.ids, r.result} and len(r.reverses) <= 1]
    own_ids = {record.id for record in own}
    eraser = eraser_for(own, ids, texts, data_dir)
    workspace.outside.purge(eraser.file)
    wipe_names(workspace, {patch.path for record in own for part in record.parts for patch in part.patches})
    environment = workspace.environment
    folders = (os.path.join(data_dir, "inbox"), environment.rescued_dir, environment.unsaved_dir)
    for path in (path for folder in folders for path in files_in(folder, "")):
        content = Path(path).read_bytes()
        if (clean := eraser.file(content)) != content:
            write_atomically(path, clean)
    left = None
    for clear in (workspace.outside.clear_cache, workspace.index.clear):
        try:
            clear()
        except (Refusal, OSError):  # a read-only cache must not keep the text in the journal too
            left = f"The cache could not be wiped of the text; delete {short_path(environment.cache_dir)}"
    remove_all_leftovers(workspace.environment.cache_dir)
    # Last, because only the journal knows the earlier wordings.
    journal.rewrite(lambda r: emptied(r) if r.id in own_ids else erased(r, eraser, own_ids))
    return left
