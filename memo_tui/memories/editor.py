"""This module changes stored memories."""

from collections.abc import Callable, Sequence

from memo_tui.analysis.secrets.scan import mask
from memo_tui.core.batches import run_batch
from memo_tui.core.catalog import Catalog, Ref
from memo_tui.core.checks import check_fields, check_rewritten, checked_text, refuse_bad_bytes, refuse_secrets
from memo_tui.core.generated import lasting
from memo_tui.core.runner import ChangeRunner
from memo_tui.core.transaction import Transaction, editable_text, real_entry
from memo_tui.files import patches
from memo_tui.files.disk import Disk
from memo_tui.memories import targets, task_names, transfer
from memo_tui.memories.options import without_unheld
from memo_tui.memories.targets import TargetResolver
from memo_tui.model import OUTSIDE, Entry, EntryAction, Flag, Receipt, Refusal
from memo_tui.stores.contract import Source
from memo_tui.stores.protocols import perform, writable
from memo_tui.text.display import one_line, short_path
from memo_tui.text.headings import unsaid


class Editor:
    """The editor edits, forgets, moves, merges, closes and cites stored memories."""

    def __init__(self, catalog: Catalog, runner: ChangeRunner) -> None:
        self._catalog = catalog
        self._runner = runner

    def batch(self, name: str, refs: Sequence[Ref], action: Callable[[Entry], Receipt]) -> list[Receipt]:
        """Run an action on each, as one step of undo. A refusal ends it as a last receipt that is not ok."""

        def step(_: Ref, found: Entry | Refusal) -> Receipt:
            if isinstance(found, Refusal):
                raise found
            return action(found)

        return run_batch(self._catalog, self._runner, name, refs, step)

    def editable_text(self, ref: Ref) -> str:
        """Return the real text for an editor, never the masked one."""
        return editable_text(self._catalog, self._stored(ref, "edit"))

    def edit(self, ref: Ref, text: str, *, allow_secret: bool = False, dry_run: bool = False) -> Receipt:
        shown = self._stored(ref, "edit")

        def plan(transaction: Transaction) -> Receipt:
            source, entry = transaction.open(shown, "edit")
            new = checked_text(text, allow_secret=self._catalog.overrides(allow_secret), replacing=entry.text)
            return writable(source).edit(entry, new, transaction.draft)

        return self._runner.run("edit", lasting(plan), dry_run=dry_run, allow_secret=allow_secret)

    def file_text(self, ref: Ref) -> str:
        """Return the whole file that holds an entry, to hand to an editor and then to `rewrite`."""
        entry = self._catalog.resolve(ref)
        if EntryAction.OPEN not in entry.actions:
            raise Refusal(f"{short_path(entry.path)} cannot be opened in an editor; edit the entry instead")
        return Disk().text(entry.file)

    def rewrite(self, entry: Entry, before: str, after: str, *, allow_secret: bool = False) -> Receipt:
        """Apply to the entry's file what the person changed in a copy of it."""
        store, file = self._catalog.locate(entry)
        name = short_path(file.path)
        if after == before:
            return Receipt("edit", f"{name} is unchanged", entry.id, entry.status, path=file.path)
        check_rewritten(before, after)
        if not self._catalog.overrides(allow_secret):
            refuse_secrets(after, known=before)

        def plan(transaction: Transaction) -> Receipt:
            source = transaction.enter(store)
            current = transaction.draft.text(file.path)
            merged, _ = patches.apply(
                current, patches.hunks_between(before, after), name, exact=current == before
            )
            return writable(source).rewrite(file, merged, transaction.draft)

        return self._runner.run("edit", lasting(plan), allow_secret=allow_secret)

    def forget(self, ref: Ref, *, dry_run: bool = False) -> Receipt:
        shown = self._stored(ref, "forget")
        kept = "History keeps the secret, masked, so that this can be undone; a purge wipes it"
        return self._simple("forget", shown, dry_run).warned(kept if Flag.SECRET in shown.flags else None)

    def tasks(self, action: str, names: Sequence[str]) -> list[Ref]:
        """Return what `done` or `reopen` should act on, given ids, names, or words that find one memo."""
        return task_names.find(self._catalog, action, names)

    def done(self, ref: Ref) -> Receipt:
        """Close a memo or a handoff."""
        return self._simple("done", ref if isinstance(ref, Entry) else self.tasks("done", [ref])[0])

    def reopen(self, ref: Ref) -> Receipt:
        return self._simple("reopen", ref if isinstance(ref, Entry) else self.tasks("reopen", [ref])[0])

    def cite(self, ref: Ref) -> Receipt:
        """Record a citation in our journal, and in the store's own record where it has one."""
        shown = self._stored(ref, "cite")
        if EntryAction.CITE in shown.actions:
            return self._simple("cite", shown)

        def plan(transaction: Transaction) -> Receipt:
            entry = real_entry(self._catalog, shown)
            if not (entry.is_stored or Flag.SEARCHED in entry.flags):
                raise Refusal(f"Cannot cite {entry.short_id}: it is {entry.status}, not a stored memory")
            transaction.ids.append(entry.id)
            transaction.enter_own("citations")
            return self._catalog.citations.record(shown, transaction.draft)

        return self._runner.run("cite", plan)

    def move(
        self,
        ref: Ref,
        to: str,
        *,
        section: str | None = None,
        copy: bool = False,
        evidence: str | None = None,
        dry_run: bool = False,
    ) -> Receipt:
        shown = self._stored(ref, "move")
        check_fields({"section": section, "evidence": evidence})
        place = TargetResolver(self._catalog).find(to)

        def plan(transaction: Transaction) -> Receipt:
            source, entry = transaction.open(shown, None if copy and shown.is_stored else "move")
            note = source.as_note(entry, transaction.draft)._replace(
                to=place.target.name, section=one_line(section or "") or None, author=self._catalog.actor
            )
            note = without_unheld(note._replace(quote=note.quote and mask(note.quote)), place.target)
            if place.target.path == entry.path and not (copy or entry.summary):
                note = note._replace(text=entry.text)
            note = note._replace(
                text=writable(source).standalone(entry, note, place.target, transaction.draft)
            )
            # A copy has its original to point to, for a store that asks where a fact comes from.
            cites_original = copy and "evidence" in place.target.options
            if proof := evidence or (cites_original and f"{short_path(entry.path)}:{entry.line or 1}"):
                note = note._replace(options={"evidence": proof, **note.options})
            refuse_bad_bytes(entry.short_id, entry.text, entry.summary, note.text, note.quote)
            note = transfer.fitted(note, entry, place.target)
            if copy or place.target.path != entry.path:
                refuse_secrets(note.text)
            same_store = (place.store.source, place.store.root) == (source.store.source, source.store.root)
            if same_store and not copy:
                tagged = targets.tagged(note, place)
                if moved := writable(source).move(entry, tagged, place.target, transaction.draft):
                    return targets.described(moved, note, place)
            saved = targets.add(note, place, transaction)
            transfer.ensure_code_arrived(note, saved, place.target)
            if not copy:
                if (saved.id, saved.path) == (entry.id, entry.path):  # a store that keeps equal texts once
                    raise Refusal(f"{entry.short_id} is in {place.target.label} already")
                source, entry = transaction.open(shown, "forget")
                writable(source).forget(entry, transaction.draft)
            where = place.target.label + (f" › {saved.section}" if saved.section else "")
            return saved._replace(message=f"{'Copied' if copy else 'Moved'} to {where}")

        return self._runner.run("move", lasting(plan), dry_run=dry_run)

    def merge(
        self,
        survivor: Ref,
        duplicates: Sequence[Ref],
        *,
        text: str | None = None,
        allow_secret: bool = False,
        dry_run: bool = False,
    ) -> list[Receipt]:
        kept, *others = entries = [self._stored(ref, "merge") for ref in (survivor, *duplicates)]
        if not others or len({(entry.file, entry.id) for entry in entries}) < len(entries):
            raise Refusal("A merge takes a survivor and at least one other memory, each named once")
        if odd := next((entry for entry in entries if not entry.is_stored), None):
            raise Refusal(f"Cannot merge {odd.short_id}: it is {odd.status}, not a stored memory")
        if text is None:
            text = self._with_asides(kept, others)

        def step(entry: Entry) -> Receipt:
            if entry is not kept:
                receipt = self.forget(entry, dry_run=dry_run)
                deprived = " and ".join(name for name in entry.readers if name not in kept.readers)
                return receipt.warned(
                    deprived and f"{deprived} does not read {kept.short_id}, and loses this"
                )
            if text is not None and text.strip() != kept.text:
                return self.edit(kept, text, allow_secret=allow_secret, dry_run=dry_run)
            real_entry(self._catalog, kept)  # the others may go only while it still says the same
            return Receipt(
                "merge", f"Kept {kept.short_id}", kept.id, kept.status, text=kept.text, dry_run=dry_run
            )

        receipts = self.batch("merge", entries, step)
        return receipts if dry_run else [self._under_new_id(receipts[0], kept), *receipts[1:]]

    def _with_asides(self, kept: Entry, others: Sequence[Entry]) -> str | None:
        """Return the survivor's text with what only the others' titles, summaries, ticks and dates say."""

        def asides(entry: Entry) -> Sequence[str]:
            return writable(self._source_of(entry)).asides(entry, Disk())

        said = " ".join([kept.text, *asides(kept), *(other.text for other in others)])
        extra = unsaid([aside for other in others for aside in asides(other)], said)
        if not (extra := [*extra, *transfer.lost_marks(kept, others)]):
            return None
        text = self.editable_text(kept)
        return text + ("\n\n" if "\n" in text else " ") + f"({'; '.join(extra)})"

    def _under_new_id(self, receipt: Receipt, entry: Entry) -> Receipt:
        """Give the receipt the survivor's new id, which changes when its twins in the file are forgotten."""
        if not receipt.ok or self._catalog.current().find(receipt.id or ""):
            return receipt
        same = (e.id for e in self._catalog.entries(file=entry.file) if e.text == receipt.text)
        return receipt._replace(id=next(same, receipt.id))

    def _source_of(self, entry: Entry) -> Source:
        return self._catalog.source(self._catalog.locate(entry)[0])

    def _simple(self, action: str, ref: Ref, dry_run: bool = False) -> Receipt:
        shown = self._stored(ref, action)

        def plan(transaction: Transaction) -> Receipt:
            source, entry = transaction.open(shown, action)
            return perform(source, action, entry, transaction.draft)

        return self._runner.run(action, lasting(plan), dry_run=dry_run)

    def _stored(self, ref: Ref, action: str) -> Entry:
        entry = self._catalog.resolve(ref)
        if entry.origin == OUTSIDE:
            raise Refusal(f"Cannot {action} {entry.short_id}: it is still waiting; accept or decline it")
        return entry
