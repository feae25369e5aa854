"""The fixer carries out fixes, through the same checked and undoable changes as any command."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from memo_tui.analysis.hidden_text import strip_hidden
from memo_tui.analysis.secrets.scan import REDACTED, Known, mask
from memo_tui.core.catalog import Catalog
from memo_tui.core.generated import lasting
from memo_tui.core.runner import ChangeRunner
from memo_tui.core.transaction import Transaction, real_entry
from memo_tui.health.checks.broken import all_problems, problem_id
from memo_tui.health.checks.overlap.copied_files import says_nothing_more
from memo_tui.health.findings import dismissals_file, file_name, place
from memo_tui.health.passage_editor import PassageEditor, replacing
from memo_tui.history.events import History
from memo_tui.memories import Memories
from memo_tui.model import Code, Entry, Finding, Fix, FixAction, Hint, Receipt, Refusal
from memo_tui.review.inbox import Review
from memo_tui.stores.protocols import repairable, writable

Item = TypeVar("Item", str, tuple[Finding, Fix])
Cleaner = Callable[[str, Known], str]
_CLEANERS: dict[str, Cleaner] = {
    "redact": lambda text, known: mask(text, REDACTED, known),
    "strip": lambda text, _: strip_hidden(text),
}
_BY_HAND: dict[str, tuple[str, Hint | None]] = {
    FixAction.EDIT: ("needs your wording", Hint.EDIT),
    FixAction.MOVE: ("needs a place to move to, such as soul or a file", Hint.NAME_TARGET),
    FixAction.OPEN: ("needs an editor; open {place}", None),
    FixAction.MIGRATE: ("has a plan to confirm", Hint.MIGRATE),
    FixAction.CLEAN: ("has a plan to confirm", Hint.CLEAN),
}


class Fixer:
    def __init__(
        self, catalog: Catalog, runner: ChangeRunner, memories: Memories, review: Review, history: History
    ) -> None:
        self._catalog = catalog
        self._runner = runner
        self._memories = memories
        self._review = review
        self._history = history

    def run_all(self, chosen: Sequence[tuple[Finding, Fix]], dry_run: bool) -> list[Receipt]:
        """Carry out the fixes in order. The refusal of a lone fix is raised."""
        self._catalog.current()
        editor = PassageEditor(self._catalog, self._runner, self._memories, dry_run)

        def run(pair: tuple[Finding, Fix]) -> list[Receipt]:
            return editor.apply(pair[1].edits) if pair[1].edits else self._run(*pair, dry_run)

        return run(chosen[0]) if len(chosen) == 1 else self.each("fix", chosen, run)

    def each(
        self, action: str, items: Sequence[Item], step: Callable[[Item], list[Receipt]]
    ) -> list[Receipt]:
        """Run a step on each finding as one step of undo, until one is refused."""
        receipts: list[Receipt] = []
        with self._runner.group():
            for item in items:
                try:
                    receipts += step(item)
                except Refusal as refusal:
                    id = item if isinstance(item, str) else item[0].id
                    receipts.append(Receipt.refused(action, refusal, id))
                if receipts and not receipts[-1].ok:
                    break
        return receipts

    def _run(self, finding: Finding, fix: Fix, dry_run: bool) -> list[Receipt]:
        shown = {entry.id: entry for entry in finding.entries}
        entries = [shown.get(id) or self._catalog.resolve(id) for id in fix.ids]
        memories = self._memories
        match fix.action.split("-"), entries:
            case ["merge"], [survivor, *others]:
                return memories.merge(survivor, others, text=fix.text, dry_run=dry_run)
            case ["keep", "both"], _:
                return [self.dismiss(finding, dry_run)]
            case ["keep"], [kept, *_]:
                dropped = [entry for entry in finding.entries if entry.id not in fix.ids]
                return memories.settle(kept, dropped, dry_run=dry_run)
            case ["forget" | "purge" as action], _:
                forget = self._history.purge if action == "purge" else memories.forget
                return memories.batch("forget", entries, lambda e: forget(e, dry_run=dry_run))
            case ["decline"], [entry]:
                return [self._review.decline(entry, None, dry_run=dry_run)]
            case ["edit"], [entry] if fix.text is not None:
                return [memories.edit(entry, fix.text, dry_run=dry_run)]
            case ["move"], _ if target := fix.text:
                return memories.batch("move", entries, lambda e: memories.move(e, target, dry_run=dry_run))
            case ["redact" | "strip" as action, *whole_file], [entry]:
                clean = self._clean_file if whole_file else self._clean_entry
                return [clean(entry, _CLEANERS[action], dry_run)]
            case ["delete", "copy"], [copy, kept]:
                return [self._delete_copy(copy, kept, dry_run)]
            case ["mend"], _:
                return [self._mend(finding, dry_run)]
        cause, hint = _BY_HAND.get(fix.action, ("is not one that this finding offers", None))
        cause = cause.format(place=place(finding.path or "", finding.line))
        subject = entries[0].short_id if entries else "ID"
        raise Refusal(f"That fix {cause}", code=Code.BY_HAND, hint=hint, subject=subject)

    def dismiss(self, finding: Finding, dry_run: bool) -> Receipt:
        """Add the finding to the file of dismissals."""
        if dry_run:
            return Receipt("dismiss", f"Would dismiss {finding.id}", finding.id, dry_run=True)
        said = "Kept both of" if finding.check.is_question else f"Dismissed the {finding.kind} finding"

        def plan(transaction: Transaction) -> Receipt:
            transaction.enter_own("dismissals")
            transaction.draft.append(dismissals_file(self._catalog), f"{finding.id}\n")
            return Receipt("dismiss", f"{said} {finding.id}", finding.id, "dismissed")

        return self._runner.run("dismiss", plan)

    def _clean_entry(self, entry: Entry, clean: Cleaner, dry_run: bool) -> Receipt:
        text = clean(self._memories.editable_text(entry), real_entry(self._catalog, entry).secrets)
        if not text.strip():
            return self._memories.forget(entry, dry_run=dry_run)
        # Hidden characters may have split a secret, which then gets its own finding.
        return self._runner.run("edit", replacing(entry, text), dry_run=dry_run, allow_secret=True)

    def _clean_file(self, entry: Entry, clean: Cleaner, dry_run: bool) -> Receipt:
        store, file = self._catalog.locate(entry)

        def plan(transaction: Transaction) -> Receipt:
            source = transaction.enter(store)
            return writable(source).rewrite(
                file, clean(transaction.draft.text(file.path), ()), transaction.draft
            )

        return self._runner.run("edit", lasting(plan), dry_run=dry_run)

    def _delete_copy(self, copy: Entry, kept: Entry, dry_run: bool) -> Receipt:
        store, file = self._catalog.locate(copy)

        def plan(transaction: Transaction) -> Receipt:
            source, draft = transaction.enter(store), transaction.draft
            if not says_nothing_more(draft.text(copy.file), draft.text(kept.file)):
                raise Refusal(f"{file_name(copy.path)} has changed; look again and repeat", code=Code.CHANGED)
            writable(source).restore(file, None, draft)
            message = f"Deleted {place(copy.path, None)}, a copy of {file_name(kept.path)}"
            return Receipt("edit", message, path=copy.path)

        return self._runner.run("edit", lasting(plan), dry_run=dry_run)

    def _mend(self, finding: Finding, dry_run: bool) -> Receipt:
        for problem, store in all_problems(self._catalog).items():
            if store and problem_id(problem) == finding.id:
                break
        else:
            raise Refusal(f"{finding.id} is mended already; look again", code=Code.CHANGED)
        return self._runner.run(
            "mend",
            lambda transaction: repairable(transaction.enter(store)).repair(problem, transaction.draft),
            dry_run=dry_run,
        )
