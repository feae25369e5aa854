"""This module changes stored memories."""

from collections.abc import Callable, Sequence
from functools import partial

from memo_tui.core.batches import run_batch
from memo_tui.core.catalog import Catalog, Ref
from memo_tui.core.checks import check_rewritten, checked_text, refuse_secrets
from memo_tui.core.generated import lasting
from memo_tui.core.runner import ChangeRunner
from memo_tui.core.transaction import Transaction, editable_text, real_entry
from memo_tui.files import patches
from memo_tui.files.disk import Disk
from memo_tui.markdown.standalone import as_copied
from memo_tui.memories import task_names
from memo_tui.model import OUTSIDE, Entry, EntryAction, Flag, Receipt, Refusal
from memo_tui.stores.contract import Source
from memo_tui.stores.protocols import perform, writable
from memo_tui.text.display import short_path
from memo_tui.text.headings import is_reversed
from memo_tui.text.sameness import says_the_same, store_lead


class Editor:
    """The editor edits, forgets, closes and cites stored memories."""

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

    def copies(self, ref: Ref) -> list[Entry]:
        """Return the same rule as other files hold it, for the same projects and paths."""
        entry = self._catalog.resolve(ref)
        if not _is_rule(entry):
            return []
        rule = entry.text.removeprefix(store_lead(entry.text))
        found = self._catalog.search(rule[:300], limit=50, words_only=True).entries
        return [
            other
            for other in self._catalog.allowed(list(found))
            if _is_rule(other) and other.path != entry.path and _holds_for(other) == _holds_for(entry)
            if _has_same_words(other, entry, rule) or _is_labelled_copy(other, entry, rule)
        ]

    def naming_copies(self, ref: Ref, action: Callable[[Entry], Receipt]) -> Receipt:
        """Forget or move one rule, and say which files still tell it to an agent."""
        entry = self._catalog.resolve(ref)
        files = ", ".join(dict.fromkeys(short_path(copy.path) for copy in self.copies(entry)))
        return action(entry).warned(f"The same rule stays in {files}" if files else None)

    def edit_copies(
        self,
        ref: Ref,
        copies: Sequence[Entry],
        text: str,
        *,
        allow_secret: bool = False,
        dry_run: bool = False,
    ) -> list[Receipt]:
        """Edit an entry and its copies as one step of undo. Each keeps its store's date or mark."""
        shown = self._stored(ref, "edit")
        old, rule = (one.removeprefix(store_lead(shown.text)) for one in (shown.text, text))
        edit = partial(self.edit, allow_secret=allow_secret, dry_run=dry_run)
        if not copies:
            return [edit(shown, text)]

        def edit_copy(copy: Entry) -> Receipt:
            is_labelled = not _has_same_words(copy, shown, old) and _is_labelled_copy(copy, shown, old)
            return edit(copy, store_lead(copy.text) + (as_copied(shown, rule) if is_labelled else rule))

        with self._runner.group():
            first = edit(shown, text)
            return [first, *self.batch("edit", copies, edit_copy)]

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


def _has_same_words(other: Entry, entry: Entry, rule: str) -> bool:
    return is_reversed(other) == is_reversed(entry) and says_the_same(other.text, rule)


def _is_labelled_copy(other: Entry, entry: Entry, rule: str) -> bool:
    """Tell whether the other says the rule with the headings that a copy takes along."""
    return not is_reversed(other) and says_the_same(other.text, as_copied(entry, rule))


def _holds_for(entry: Entry) -> tuple[object, ...]:
    return entry.project, entry.applies_to, entry.owner


def _is_rule(entry: Entry) -> bool:
    is_odd = {Flag.LOG, Flag.POINTER, Flag.SECRET, Flag.WORK}.intersection(entry.flags)
    return entry.is_stored and EntryAction.EDIT in entry.actions and not is_odd
