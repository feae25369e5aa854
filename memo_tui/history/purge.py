"""This module forgets a memory or a secret for good: in its store, and in every copy of ours."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from memo_tui.analysis.secrets.scan import REDACTED
from memo_tui.core.catalog import Catalog, Ref
from memo_tui.core.runner import PURGE, ChangeRunner
from memo_tui.core.timeline import chain
from memo_tui.core.transaction import Transaction, real_entry
from memo_tui.files.folders import files_in
from memo_tui.history.copies import named_copies, wipe_records
from memo_tui.history.scrub import (
    WIPED,
    Eraser,
    Wording,
    emptied,
    erased,
    eraser_for,
    known_texts,
    removed_secrets,
    secrets_in,
    wiped_bytes,
)
from memo_tui.model import OUTSIDE, UPCOMING, WAITING, Code, Entry, EntryAction, Flag, Receipt, Refusal, Write
from memo_tui.review.changes import drop_changes
from memo_tui.review.outside import Outside
from memo_tui.storage.atomic import remove_all_leftovers, write_atomically
from memo_tui.storage.journal import Record
from memo_tui.storage.state import read_state, remove_state, write_state
from memo_tui.stores.protocols import Erasable, reviewable, writable
from memo_tui.text.display import short_path


class Purger:
    """The purger notes what a change must wipe, and wipes it once the change is in the journal."""

    def __init__(self, catalog: Catalog, runner: ChangeRunner, outside: Outside) -> None:
        self._catalog = catalog
        self._runner = runner
        self._outside = outside

    def purge(self, ref: Ref, *, dry_run: bool = False) -> Receipt:
        records = self._runner.journal.records()
        shown, entry_id, texts = self._subject(ref, records)
        ids = chain(records, entry_id)
        own = _records_of(records, ids)
        ended = [entry.text for id in ids for entry in self._catalog.index.find(id) if not entry.is_stored]
        texts += (*known_texts(own, ids), *ended)
        homes = [patch.path for record in own for part in record.parts for patch in part.patches]

        def plan(transaction: Transaction) -> Receipt:
            receipt = Receipt("forget", "", entry_id, "forgotten")
            secrets = removed_secrets(own, ids)
            if shown:
                secrets.update(_secrets_of(transaction, shown))
                receipt = _remove(transaction, shown) or receipt
            wording = Wording(texts, secrets)
            transaction.ids.append(entry_id)
            dropped = _saved_in_deleted_files(transaction, records) | drop_changes(transaction, ids, texts)
            wipe_records(transaction, wording)
            transaction.wipe = Eraser(wording.texts, secrets=wording.secrets).text
            transaction.journalled |= {"final": True}
            if not dry_run:
                self._note(ids | dropped, wording)
            message = f"Purged {shown.short_id if shown else entry_id}; this cannot be undone"
            copies = named_copies(transaction, wording, [*homes, *([shown.path] if shown else [])])
            return receipt._replace(message=message, text=None).warned(*copies)

        receipt = self._runner.run("forget", plan, dry_run=dry_run)
        return receipt if dry_run else receipt._replace(diffs=())

    def wipe_removed_secrets(self, transaction: Transaction, receipt: Receipt) -> Receipt:
        """Make a redaction wipe our copies of the secret too. Any other edit can still be undone."""
        opened, draft = transaction.opened, transaction.draft
        if opened and not any(Flag.SECRET in shown.flags for shown, _ in opened):
            return receipt
        if not any(map(_redacts, _writes(transaction))):
            reworded = (one not in (receipt.text or "") for _, old in opened for one in secrets_in(old.text))
            is_gone = any(reworded) or _secrets_gone(transaction)
            kept = "The secret is kept, masked, so that this can be undone; to wipe it, undo and redact it"
            return receipt.warned(kept if is_gone else None)
        for shown, entry in opened:
            source = self._catalog.source(self._catalog.locate(shown)[0])
            if source.append_only and isinstance(source, Erasable):
                source.erase(Wording((), secrets_in(entry.text)).wipe, draft)
        if not (gone := _secrets_gone(transaction)):
            return receipt
        wording = Wording((), gone)
        transaction.journalled |= {"final": True}
        self._note(set(), wording)
        wiped = "The secret is wiped from memo-tui's own copies too, so this cannot be undone"
        return receipt.warned(wiped, *named_copies(transaction, wording, ()))

    def finish(self) -> str | None:
        """Under our lock: wipe what was noted, if the journal shows that its change was made.

        Says what could not be wiped.
        """
        data_dir = self._catalog.environment.data_dir
        noted = read_state(data_dir, PURGE)
        if not (noted and len(self._runner.journal.records()) >= noted["records"]):
            remove_state(data_dir, PURGE)
            return None
        wording = Wording(noted["texts"], noted.get("secrets", ()))
        left = [self._wipe_our_copies(set(noted["ids"]), wording)]
        remove_state(data_dir, PURGE)
        for path in Path(data_dir).rglob("*"):
            with suppress(OSError):
                if path.is_file() and path.stat().st_size and wording.is_in(path.read_bytes()):
                    left.append(f"{short_path(str(path))} still holds the text")
        return ". ".join(filter(None, left)) or None

    def _subject(self, ref: Ref, records: Sequence[Record]) -> tuple[Entry | None, str, list[str]]:
        """The entry, unless only our own copies are left of it, with its id and its unmasked texts."""
        try:
            shown = self._catalog.resolve(ref)
        except Refusal as refusal:
            if refusal.code != Code.UNKNOWN_ID or not isinstance(ref, str):
                raise
            if not _records_of(records, {self._catalog.spelt_out(ref)}):
                raise
            return None, self._catalog.spelt_out(ref), []
        if shown.origin == OUTSIDE:
            text = self._outside.queue.real_text(shown)  # refuses unless it is as displayed
            if not shown.related:
                return None, shown.id, [text]
            shown = self._catalog.resolve(shown.related[0])
        entry = real_entry(self._catalog, shown)
        return shown, entry.id, list(filter(None, (entry.text, entry.summary, entry.quote)))

    def _note(self, ids: set[str], wording: Wording) -> None:
        """Recovery does the wiping, so that a crash cannot leave it half done."""
        records = len(self._runner.journal.records()) + 1
        noted = {"ids": [*ids], "texts": [*wording.texts], "secrets": [*wording.secrets], "records": records}
        write_state(self._catalog.environment.data_dir, PURGE, noted)

    def _wipe_our_copies(self, ids: set[str], wording: Wording) -> str | None:
        journal, environment = self._runner.journal, self._catalog.environment
        own = _records_of(journal.records(), ids)
        own_ids = {record.id for record in own}
        eraser = eraser_for(own, ids, wording, environment.data_dir)
        written = {patch.path for record in own for part in record.parts for patch in part.patches}
        self._outside.purge(eraser.file, sorted(written))
        folders = (
            os.path.join(environment.data_dir, "inbox"),
            environment.rescued_dir,
            environment.unsaved_dir,
        )
        for path in (path for folder in folders for path in files_in(folder, "")):
            content = Path(path).read_bytes()
            # These are the only copies of other texts, so no more goes than is surely the memory's.
            clean = wiped_bytes(content, wording.wipe)
            if clean != content:
                write_atomically(path, clean)
        left = None
        for clear in (self._outside.clear_cache, self._catalog.index.clear):
            try:
                clear()
            except (Refusal, OSError):  # a read-only cache must not keep the text in the journal too
                left = f"The cache could not be wiped of the text; delete {short_path(environment.cache_dir)}"
        remove_all_leftovers(environment.cache_dir)
        # Last, because only the journal knows the earlier wordings.
        journal.rewrite(lambda r: emptied(r) if r.id in own_ids else erased(r, eraser, own_ids))
        return left


def _records_of(records: Sequence[Record], ids: set[str]) -> list[Record]:
    return [record for record in records if ids & {*record.ids, record.result} and len(record.reverses) <= 1]


def _writes(transaction: Transaction) -> list[Write]:
    return [step for step in transaction.draft.change().steps if isinstance(step, Write)]


def _redacts(write: Write) -> bool:
    return (write.after or b"").count(REDACTED.encode()) > (write.before or b"").count(REDACTED.encode())


def _secrets_gone(transaction: Transaction) -> list[str]:
    """Return the secrets that a change takes out of all the files that it writes."""
    writes = _writes(transaction)
    before = (write.before.decode(errors="replace") for write in writes if write.before)
    after = b"\0".join(transaction.draft.bytes(write.path) or b"" for write in writes)
    texts = (*before, *(entry.text for _, entry in transaction.opened))
    secrets = {secret for text in texts for secret in secrets_in(text)}
    return [secret for secret in secrets if secret.encode(errors="surrogateescape") not in after]


def _saved_in_deleted_files(transaction: Transaction, records: Sequence[Record]) -> set[str]:
    """Return the copies that go with a memory and had a file of their own, which is named after its words."""
    deleted = {write.path for write in _writes(transaction) if write.after is None}
    return {
        record.result
        for record in records
        if record.result and record.action == "remember"
        if any(patch.created and patch.path in deleted for part in record.parts for patch in part.patches)
    }


def _remove(transaction: Transaction, shown: Entry) -> Receipt | None:
    """None for an entry that has ended and that its store keeps for good, where wiping is all there is."""
    if EntryAction.FORGET not in shown.actions and shown.status == WAITING:
        source, found = transaction.open(shown, "decline")
        # A store keeps what was declined, so it is not given the text.
        return reviewable(source).decline(found._replace(text=WIPED, quote=None), None, transaction.draft)
    if EntryAction.FORGET in shown.actions or shown.is_stored or shown.status == UPCOMING:
        source, found = transaction.open(shown, "forget")
        return writable(source).forget(found._replace(text=shown.text, quote=shown.quote), transaction.draft)
    return None


def _secrets_of(transaction: Transaction, shown: Entry) -> list[str]:
    """Read in the whole file, since a heading or a table's column may be what marks one."""
    if Flag.SECRET not in shown.flags:
        return []
    text = real_entry(transaction.catalog, shown).text
    return [secret for secret in secrets_in(transaction.draft.text(shown.path)) if secret in text]
