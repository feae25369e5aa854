"""Building a plan from the files as they are, and carrying out exactly that plan."""

import os
from collections.abc import Sequence

from memo_tui.analysis.secrets.scan import mask, secrets_by_context
from memo_tui.core.runner import ChangeRunner
from memo_tui.core.transaction import Transaction
from memo_tui.files.disk import Disk
from memo_tui.files.encoding import bare, split_lines, with_line_ending
from memo_tui.files.patches import digest, hunks_between
from memo_tui.model import Diff, Plan, PlanStep, Receipt, Refusal, Store
from memo_tui.text.display import short_path


class Planner:
    """Reads see the earlier steps, and every file read is remembered as it was."""

    def __init__(self, action: str) -> None:
        self.lines: list[str] = []
        self.steps: list[PlanStep] = []
        self._action = action
        self._diffs: list[Diff] = []
        self._texts: dict[str, str | None] = {}
        self._known: list[tuple[str, str]] = []
        self._read: dict[str, str | None] = {}

    def text(self, path: str) -> str | None:
        """None for a missing file. Raises Refusal for one that cannot be read."""
        if path not in self._texts:
            fingerprint = _fingerprint(Disk(), path)  # first, so that a write in between shows as a change
            self._texts[path] = fingerprint and Disk().text(path)
            self._read[path] = fingerprint
            self._known += secrets_by_context(self._texts[path] or "")
        return self._texts[path]

    def write(self, store: Store, path: str, text: str | None, status: str, message: str) -> None:
        """None deletes the file."""
        before = self.text(path)
        if text is not None and (diff := masked_diff(path, before or "", text)).lines:
            self._diffs.append(diff)
        self._texts[path] = text
        self.steps.append(PlanStep(store, path, text, status, mask(message, known=self._known)))

    def plan(self, summary: str, question: str, stays: Sequence[Receipt] = ()) -> Plan:
        return Plan(
            self._action,
            summary,
            question if self.steps else None,
            tuple(mask(line, known=self._known) for line in self.lines),
            tuple(self._diffs),
            tuple(self.steps),
            tuple(self._read.items()),
            tuple(stays),
        )


def carry_out(runner: ChangeRunner, plan: Plan) -> list[Receipt]:
    def write(transaction: Transaction) -> Receipt:
        draft = transaction.draft
        for path, fingerprint in plan.rests_on:
            if _fingerprint(draft, path) != fingerprint:
                raise Refusal(
                    f"{short_path(path)} changed after the plan was made, so nothing was done; run it again",
                    code="changed",
                )
        store = None
        for step in plan.steps:
            if step.store != store:
                transaction.enter(store := step.store)
            if step.text is None:
                draft.delete(step.path)
            else:
                draft.write(step.path, step.text)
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


def masked_diff(path: str, before: str, after: str) -> Diff:
    lines = []
    for hunk in hunks_between(*(mask(with_line_ending(text)) for text in (before, after))):
        lines += [" " + line for line in hunk.above[-1:] if line]
        lines += ["-" + bare(line) for line in hunk.old] + ["+" + bare(line) for line in hunk.new]
    return Diff(path, tuple(lines))


def with_line_ends_of(original: str, text: str) -> str:
    """An LF text as a change to the original: the lines that stay keep their own ends."""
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
