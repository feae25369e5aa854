"""Carrying out a fix, through the same checked and undoable changes as any command."""

from collections.abc import Callable

from memo_tui.analysis.hidden_text import strip_hidden
from memo_tui.analysis.secrets.scan import Known, mask
from memo_tui.core.catalog import Workspace
from memo_tui.core.generated import lasting
from memo_tui.core.transaction import Transaction
from memo_tui.health.checks.upkeep import all_problems, problem_id
from memo_tui.health.findings import place
from memo_tui.memories.editor import Editing
from memo_tui.model import Entry, Finding, Fix, Receipt, Refusal

REDACTED = "[redacted]"
Cleaner = Callable[[str, Known], str]
_CLEANERS: dict[str, Cleaner] = {
    "redact": lambda text, known: mask(text, REDACTED, known),
    "strip": lambda text, _: strip_hidden(text),
}
_BY_HAND = {
    "edit": "needs your wording; run `memo edit {id}`",
    "move": "needs a target; add `--to TARGET`, such as soul or a file",
    "open": "needs an editor; open {place}",
    "migrate": "has a plan to confirm; run `memo handoff migrate`",
    "clean": "has a plan to confirm; run `memo clean`",
}


class Fixing:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._editing = Editing(workspace)

    def run(self, finding: Finding, fix: Fix, dry_run: bool) -> list[Receipt]:
        self._workspace.current()
        shown = {entry.id: entry for entry in finding.entries}
        entries = [shown.get(id) or self._workspace.resolve(id) for id in fix.ids]
        editing = self._editing
        match fix.action.split("-"), entries:
            case ["merge"], [survivor, *others]:
                return editing.merge(survivor, others, text=fix.text, dry_run=dry_run)
            case ["keep"], [kept, *_]:
                dropped = [entry for entry in finding.entries if entry.id not in fix.ids]
                return editing.merge(kept, dropped, text=kept.text, dry_run=dry_run)
            case ["forget" | "purge" as action], _:
                purge = action == "purge"
                return editing.batch(
                    "forget", entries, lambda e: editing.forget(e, purge=purge, dry_run=dry_run)
                )
            case ["decline"], [entry]:
                from memo_tui.review.inbox import Review

                return [Review(self._workspace).decline(entry, None, dry_run=dry_run)]
            case ["edit"], [entry] if fix.text is not None:
                return [editing.edit(entry, fix.text, dry_run=dry_run)]
            case ["move"], _ if target := fix.text:
                return editing.batch("move", entries, lambda e: editing.move(e, target, dry_run=dry_run))
            case ["redact" | "strip" as action, *whole_file], [entry]:
                clean = self._clean_file if whole_file else self._clean_entry
                return [clean(entry, _CLEANERS[action], dry_run)]
            case ["mend"], _:
                return [self._mend(finding, dry_run)]
        way_out = _BY_HAND.get(fix.action, "is not one that `memo doctor` offers")
        details = {
            "id": entries[0].short_id if entries else "ID",
            "place": place(finding.path or "", finding.line),
        }
        raise Refusal(f"That fix {way_out.format(**details)}", code="by-hand")

    def _clean_entry(self, entry: Entry, clean: Cleaner, dry_run: bool) -> Receipt:
        text = clean(self._editing.editable_text(entry), self._workspace.real(entry).secrets)
        if not text.strip():
            return self._editing.forget(entry, dry_run=dry_run)
        # A secret that is there already has its own finding, and must not block this fix.
        return self._editing.edit(entry, text, allow_secret=True, dry_run=dry_run)

    def _clean_file(self, entry: Entry, clean: Cleaner, dry_run: bool) -> Receipt:
        store, file = self._workspace.locate(entry)

        def plan(transaction: Transaction) -> Receipt:
            source = transaction.enter(store)
            return source.rewrite(file, clean(transaction.draft.text(file.path), ()), transaction.draft)

        return self._workspace.changes.run("edit", lasting(plan), dry_run=dry_run)

    def _mend(self, finding: Finding, dry_run: bool) -> Receipt:
        for problem, store in all_problems(self._workspace).items():
            if store and problem_id(problem) == finding.id:
                break
        else:
            raise Refusal(f"{finding.id} is mended already; look again", code="changed")
        return self._workspace.changes.run(
            "mend",
            lambda transaction: transaction.enter(store).mend(problem, transaction.draft),
            dry_run=dry_run,
        )
