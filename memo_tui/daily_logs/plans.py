"""This module builds a plan from the files as they are, and carries out exactly that plan."""

import os
from collections.abc import Sequence

from memo_tui.analysis.secrets.scan import mask, secrets_by_context
from memo_tui.core.catalog import Catalog
from memo_tui.core.diffs import diffs_of
from memo_tui.core.runner import ChangeRunner
from memo_tui.core.transaction import Transaction
from memo_tui.core.written_secrets import WrittenSecrets
from memo_tui.files.disk import Disk
from memo_tui.files.draft import Draft
from memo_tui.files.encoding import bare, split_lines, with_line_ending
from memo_tui.files.patches import digest, hunks_between
from memo_tui.model import Code, Plan, PlanStep, Receipt, Refusal, Store
from memo_tui.text.display import short_path


class Chore:
    """A chore is a draft with the words that describe its steps. It notes each file that it rests on."""

    def __init__(self, catalog: Catalog, action: str) -> None:
        self.lines: list[str] = []
        self.steps: list[PlanStep] = []
        self._transaction = Transaction(catalog, action, lambda locks: None)
        self._known: list[tuple[str, str]] = []
        self._rests_on: dict[str, str | None] = {}

    def text(self, path: str) -> str | None:
        """Read a file as the earlier steps leave it. A missing one gives None."""
        draft = self._transaction.draft
        if path not in self._rests_on:
            fingerprint = _fingerprint(Disk(), path)  # first, so that a write in between shows as a change
            self._known += secrets_by_context(draft.text(path))
            self._rests_on[path] = fingerprint
        return draft.text(path) if draft.exists(path) else None

    def write(self, store: Store, path: str, text: str | None, status: str, message: str) -> None:
        """Add a step that replaces a file's text, or deletes the file if the text is None."""
        self.text(path)
        step = PlanStep(store, path, text, status, mask(message, known=self._known))
        self._transaction.draft.begin(store)
        _take(step, self._transaction.draft)
        self.steps.append(step)

    def plan(self, summary: str, question: str, stays: Sequence[Receipt] = ()) -> Plan:
        # A deleted file is named in the lines, and its whole text would bury the changes.
        parts = WrittenSecrets(self._transaction).parts()
        written = [part for part in parts if all(patch.after_hash for patch in part.patches)]
        diffs = diffs_of(written, self._transaction.catalog.environment.data_dir)
        return Plan(
            self._transaction.action,
            summary,
            question if self.steps else None,
            tuple(mask(line, known=self._known) for line in self.lines),
            tuple(diff for diff in diffs if diff.lines),
            tuple(self.steps),
            tuple(self._rests_on.items()),
            tuple(stays),
        )


def _take(step: PlanStep, draft: Draft) -> None:
    if step.text is None:
        draft.delete(step.path)
    else:
        draft.write(step.path, step.text)


def carry_out(runner: ChangeRunner, plan: Plan) -> list[Receipt]:
    def write(transaction: Transaction) -> Receipt:
        draft = transaction.draft
        for path, fingerprint in plan.rests_on:
            if _fingerprint(draft, path) != fingerprint:
                raise Refusal(
                    f"{short_path(path)} changed after the plan was made, so nothing was done; run it again",
                    code=Code.CHANGED,
                )
        store = None
        for step in plan.steps:
            if step.store != store:
                transaction.enter(store := step.store)
            _take(step, draft)
        return Receipt(plan.action, f"{plan.action.capitalize()}: {plan.summary}", status="done")

    event = runner.run(plan.action, write).event
    done = [
        Receipt(plan.action, step.message, status=step.status, path=step.path, event=event)
        for step in plan.steps
    ]
    return [*done, *plan.stays]


def previews(plan: Plan) -> list[Receipt]:
    whole = Receipt(plan.action, " ".join(plan.lines))
    steps = [
        Receipt(
            plan.action,
            step.message,
            status=step.status,
            path=step.path,
            diffs=tuple(diff for diff in plan.diffs if diff.path == step.path),
        )
        for step in plan.steps
    ]
    return [receipt._replace(dry_run=True) for receipt in (*(steps or [whole]), *plan.stays)]


def with_line_ends_of(original: str, text: str) -> str:
    """Turn an LF text into a change to the original, in which the lines that stay keep their own ends."""
    lines = split_lines(original)
    ending = next((line[len(bare(line)) :] for line in lines[:1]), "") or "\n"
    for hunk in hunks_between(with_line_ending(original), text):
        lines[hunk.line : hunk.line + len(hunk.old)] = [with_line_ending(line, ending) for line in hunk.new]
    return "".join(lines)


def name_in(store: Store, path: str) -> str:
    return os.path.relpath(path, store.boundary) if store.boundary else short_path(path)


def _fingerprint(disk: Disk, path: str) -> str | None:
    data = disk.bytes(path)
    return None if data is None else digest(data)
