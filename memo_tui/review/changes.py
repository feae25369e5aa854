"""The change queue holds the edits of stored memories that agents propose, until the person decides."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from memo_tui import clock, stores
from memo_tui.config import Environment
from memo_tui.core.catalog import Catalog, Ref
from memo_tui.core.checks import check_fields, checked_text, refuse_secrets
from memo_tui.core.generated import refuse_generated
from memo_tui.core.guard import Guard
from memo_tui.core.reader import masked, read_file
from memo_tui.core.runner import ChangeRunner
from memo_tui.core.timeline import Timeline
from memo_tui.core.transaction import Transaction
from memo_tui.core.written_secrets import WrittenSecrets
from memo_tui.files.disk import Disk
from memo_tui.files.encoding import with_line_ending
from memo_tui.memories.proposals import earlier_change, fingerprint, refuse_flood
from memo_tui.model import (
    WAITING,
    Code,
    Decision,
    Entry,
    EntryAction,
    Flag,
    Receipt,
    Refusal,
    Store,
    StoreFile,
)
from memo_tui.review.rewording import Rewording, line_span, reworded, risk_of
from memo_tui.storage.journal import Journal, Record
from memo_tui.stores.pending import changes
from memo_tui.stores.pending.changes import ProposedChange, is_change
from memo_tui.stores.protocols import writable
from memo_tui.text.display import one_line, short_path

_LONGEST_REASON = 500


class ChangeQueue:
    def __init__(self, catalog: Catalog, runner: ChangeRunner) -> None:
        self._catalog = catalog
        self._runner = runner

    def propose(self, ref: Ref, old: str, new: str, reason: str, author: str | None = None) -> Receipt:
        """Queue a change for review. One that waits already, or was declined, is answered at once."""
        catalog, shown = self._catalog, self._catalog.resolve(ref)
        old, new = with_line_ending(old), with_line_ending(new)
        if not shown.is_stored:
            raise Refusal(f"{shown.short_id} is not a stored memory, so no change to it can be proposed")
        if Flag.SECRET in shown.flags:  # else a guess at the secret would be told from a miss
            raise Refusal(f"{shown.short_id} holds a secret, which the person must take out first")
        if not reason.strip():
            raise Refusal("The reason is empty; say in a sentence what is wrong")
        check_fields({"reason": reason})
        rewording = reworded(shown, old, new)
        refuse_secrets(f"{new}\n\n{rewording.text}")
        if rewording.text.strip() == shown.text.strip():
            raise Refusal("The new text is the same as the old one")
        environment = catalog.environment
        change = ProposedChange(
            shown.id,
            old,
            new,
            one_line(reason, _LONGEST_REASON),
            rewording.lines,
            rewording.result,
            shown.file,
            environment.cwd,
            environment.only_folder or "",
            shown.project or "",
            author or catalog.actor,
            str(clock.today()),
            shown.owner or "",
        )

        def plan(transaction: Transaction) -> Receipt:
            if earlier := earlier_change(catalog, self._runner.journal, _fingerprint(change)):
                return earlier
            refuse_flood(catalog, self._runner.journal)
            self._rehearse(shown, rewording.text)
            inbox = stores.pending_store(environment)
            transaction.draft.begin(inbox)
            change_id = changes.enqueue(change, inbox, transaction.draft)
            # With the memory's id among them, its purge reaches this record.
            transaction.ids += (change_id, shown.id)
            # In the author's name, or the person's undo would take back what arrived while they worked.
            transaction.journalled |= {"proposal": _fingerprint(change), "actor": change.author}
            message = f"Waiting for review: a change to {shown.short_id} in {os.path.basename(shown.path)}"
            return Receipt("propose", message, change_id, WAITING, text=rewording.result or None)

        return self._runner.run("propose", plan)

    def _rehearse(self, shown: Entry, text: str) -> None:
        """Refuse now what could never be accepted, while its author can still reword it."""
        rehearsal = Transaction(self._catalog, "edit", lambda locks: None)
        _write(rehearsal, self._catalog.environment, *self._catalog.locate(shown), shown, text)
        refuse_generated(rehearsal.draft)
        WrittenSecrets(rehearsal).refuse_new()
        Guard(self._catalog.environment).check(rehearsal.action, rehearsal.draft)

    def real_text(self, shown: Entry) -> str:
        return up_to_date(self._catalog, [shown])[0].text

    def accept(self, shown: Entry, decision: Decision, transaction: Transaction) -> Receipt:
        if decision.to or decision.section or decision.project or decision.replaces:
            raise Refusal(f"{shown.short_id} changes a memory where it stands, so it can go nowhere else")
        if decision.evidence:
            raise Refusal(f"{shown.short_id} has no place for evidence; put it into the text")
        change, subjects = self._take(shown, transaction), _Subjects(self._catalog)
        entry, rewording = subjects.find(change)
        if decision.text is not None:
            if shown.before not in (change.lines, rewording.lines):
                raise Refusal(f"{entry.short_id} has changed; look again and repeat", code=Code.CHANGED)
            indent = rewording.lines[: len(rewording.lines) - len(rewording.lines.lstrip())]
            rewording = rewording._replace(result=indent + decision.text)
        receipt = _write(transaction, *subjects.locate(change), entry, rewording.text)
        # The memory's id leads, as in any edit, which is how its history and its purge follow it.
        transaction.ids += (entry.id, shown.id)
        self._remove(shown, transaction)
        return receipt

    def decline(self, shown: Entry, reason: str | None, transaction: Transaction) -> Receipt:
        change = self._take(shown, transaction)
        transaction.ids += (shown.id, change.entry)
        self._remove(shown, transaction)
        message = f"Declined a change to {os.path.basename(change.file)}; the memory stays as it is"
        return Receipt("decline", message, shown.id, "declined")

    def _take(self, shown: Entry, transaction: Transaction) -> ProposedChange:
        """Read the change. Its file is never rewritten, so while that stands it is the one displayed."""
        if not transaction.draft.exists(shown.path):
            raise Refusal(f"{shown.short_id} is no longer waiting", code=Code.CHANGED)
        change = changes.read(shown.path, transaction.draft)
        transaction.journalled["proposal"] = _fingerprint(change)
        return change

    def _remove(self, shown: Entry, transaction: Transaction) -> None:
        transaction.draft.begin(stores.pending_store(self._catalog.environment))
        transaction.draft.delete(shown.path)


def up_to_date(catalog: Catalog, items: Sequence[Entry]) -> list[Entry]:
    """Show each change among the items against its memory as that is now, or say that it no longer fits."""
    subjects = _Subjects(catalog)
    return [_as_now(item, subjects) if is_change(item) else item for item in items]


def drop_changes(transaction: Transaction, ids: set[str], texts: Sequence[str]) -> set[str]:
    """Delete the changes that wait for a memory which is purged, since they quote it. Return their ids."""
    inbox, dropped = stores.pending_store(transaction.catalog.environment), set()
    for file in inbox.files:
        with suppress(Refusal):
            change = changes.read(file.path, transaction.draft)
            if change.entry in ids or any(_stands(change.lines, text) for text in texts):
                transaction.draft.begin(inbox)
                transaction.draft.delete(file.path)
                dropped.add(changes.id_of(file.path))
    return dropped


def _as_now(item: Entry, subjects: "_Subjects") -> Entry:
    try:
        change = changes.read(item.path, Disk())
        entry, rewording = subjects.find(change)
    except Refusal as refusal:
        flags, actions = (*item.flags, Flag.OUTDATED), (EntryAction.DECLINE,)
        return item._replace(flags=flags, actions=actions, warning=refusal.message)
    now = changes.as_entry(change._replace(lines=rewording.lines, result=rewording.result), item.path)
    line = entry.line and (entry.text_line or entry.line) + rewording.above.count("\n")
    place = short_path(entry.path) + (f":{line}" if line and entry.path.endswith((".md", ".mdc")) else "")
    if Flag.SECRET not in item.flags:
        item = item._replace(text=now.text, before=now.before, diff=now.diff, effect=now.effect)
    return item._replace(
        details=tuple({**dict(item.details), "Changes": place}.items()),
        section=entry.section,
        readers=entry.readers,
        related=(entry.id,),
        rewords=entry.path,
        risk=risk_of(entry, rewording),
    )


class _Subjects:
    """This finds the entries that changes are about, in any project, and reads each file once."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._entries: dict[str, dict[str, Entry]] = {}
        self._found: dict[tuple[str, str], list[Store]] = {}

    def locate(self, change: ProposedChange) -> tuple[Environment, Store, StoreFile]:
        environment = self._catalog.environment
        if located := self._catalog.files.get(change.file):
            return environment, *located
        there = environment.at(change.folder)._replace(
            only_folder=change.only_folder or None, all_projects=True
        )
        if (key := (change.folder, change.only_folder)) not in self._found:
            self._found[key] = stores.discover(there)
        for store in self._found[key]:
            for file in store.files:
                if file.path == change.file:
                    return there, store, file
        raise Refusal(f"{short_path(change.file)} is gone, so this can only be declined", code=Code.OUTDATED)

    def find(self, change: ProposedChange) -> tuple[Entry, Rewording]:
        """Return the entry, masked, if its lines stand as they did, or as other changes left them."""
        entries, name, lines = self._entries_of(change), change.entry, change.lines
        if not (name in entries and _stands(lines, entries[name].text)):
            for record in self._edits:
                if record.ids[0] == name and record.result:
                    name, lines = record.result, _lines_after(record, lines, change.old)
        entry = entries.get(name)
        if entry and entry.is_stored and Flag.SECRET not in entry.flags and _stands(lines, entry.text):
            with suppress(Refusal):
                return entry, reworded(entry, change.old, change.new)
        message = "The memory has changed since this was proposed, so it can only be declined"
        raise Refusal(message, code=Code.OUTDATED)

    def _entries_of(self, change: ProposedChange) -> dict[str, Entry]:
        if change.file not in self._entries:
            environment, store, file = self.locate(change)
            reading = read_file(stores.open_source(store, environment), file, Disk())
            self._entries[change.file] = {entry.id: masked(entry) for entry in reading.entries}
        return self._entries[change.file]

    @cached_property
    def _edits(self) -> list[Record]:
        records = Journal(self._catalog.environment.data_dir).records()
        return [record for record in Timeline(records).standing() if record.action == "edit" and record.ids]


def _stands(lines: str, text: str) -> bool:
    return f"\n{lines}\n" in f"\n{text}\n"


def _lines_after(record: Record, lines: str, old: str) -> str:
    """Return what became of the lines around `old`, if this record is of a change that altered them."""
    text = record.text or ""
    if not record.ids[-1].startswith(changes.ID_PREFIX) or _stands(lines, text) or old not in text:
        return lines
    hunks = (hunk for part in record.parts[:-1] for patch in part.patches for hunk in patch.hunks)
    gone = "".join(line for hunk in hunks for line in hunk.old)
    if not all(_stands(line, text) or line.strip() in gone for line in lines.split("\n")):
        return lines
    return text[slice(*line_span(text, text.index(old), text.index(old) + len(old)))]


def _write(
    transaction: Transaction, environment: Environment, store: Store, file: StoreFile, shown: Entry, text: str
) -> Receipt:
    """Give an entry its new text. To the stores, the guard and the journal this is an edit or a forget."""
    transaction.action = action = "edit" if text.strip() else "forget"
    source = transaction.enter(store, environment)
    entry = transaction.find(shown, source, file)
    if action not in entry.actions:
        raise Refusal(f"{entry.short_id} cannot be {'edited' if text.strip() else 'removed'} in its store")
    transaction.opened.append((shown, entry))
    if action == "forget":
        return writable(source).forget(entry, transaction.draft)
    # Each new text was searched for secrets as it came in.
    text = checked_text(text, allow_secret=True, replacing=entry.text)
    return writable(source).edit(entry, text, transaction.draft)


def _fingerprint(change: ProposedChange) -> str:
    """Name a change by the lines that it alters, however much of them was quoted."""
    old, new = change.lines.split("\n"), change.result.split("\n")
    gone, come = ([line for line in one if line not in other] for one, other in ((old, new), (new, old)))
    return fingerprint("\n".join((change.file, *gone, "becomes", *come)))
