"""The inbox takes the person's decisions on waiting items to the queue that holds each."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from memo_tui.analysis.secrets.scan import mask
from memo_tui.core.catalog import Catalog, Ref
from memo_tui.core.checks import check_fields, checked_text
from memo_tui.core.generated import lasting
from memo_tui.core.runner import ChangeRunner
from memo_tui.core.transaction import Transaction
from memo_tui.model import (
    OUTSIDE,
    WAITING,
    Code,
    Decision,
    Diff,
    Entry,
    EntryAction,
    FileItems,
    Receipt,
    Refusal,
)
from memo_tui.review.changes import ChangeQueue
from memo_tui.review.outside import Outside
from memo_tui.review.proposals import ProposalQueue
from memo_tui.review.queue import ReviewQueue
from memo_tui.stores.pending.changes import is_change
from memo_tui.stores.protocols import writable
from memo_tui.text.display import one_line, plural, short_path


class Review:
    def __init__(self, catalog: Catalog, runner: ChangeRunner, outside: Outside) -> None:
        self._catalog = catalog
        self._runner = runner
        self._outside = outside
        self._proposals = ProposalQueue(catalog)
        self._changes = ChangeQueue(catalog, runner)

    def _queue(self, shown: Entry) -> ReviewQueue:
        if is_change(shown):
            return self._changes
        return self._outside.queue if shown.origin == OUTSIDE else self._proposals

    def propose_change(self, ref: Ref, old: str, new: str, reason: str, author: str | None = None) -> Receipt:
        """Propose `new` in place of `old`, which must stand once in that memory. `new` may be empty."""
        return self._changes.propose(ref, old, new, reason, author)

    @staticmethod
    def by_file(items: Iterable[Entry]) -> list[FileItems]:
        """Group items under their file, keeping their order. A store's proposals make one group."""
        groups: dict[tuple[str, str | None], list[Entry]] = {}
        for item in items:
            key = (item.changed_file, None) if item.changed_file else (item.source, item.project)
            groups.setdefault(key, []).append(item)
        return [
            FileItems(
                found[0].changed_file or (found[0].path if len({item.path for item in found}) == 1 else None),
                found[0].source,
                tuple(dict.fromkeys(reader for item in found for reader in item.readers)),
                found[0].project,
                tuple(found),
            )
            for found in groups.values()
        ]

    def in_file(self, name: str) -> list[Entry]:
        """Return all that waits in a file. A bare name will do where only one such file has items."""
        waiting = self._catalog.waiting()
        named = self._named(name, waiting)
        return [item for item in waiting if named & _files_of(item)]

    def file_diffs(self, name: str) -> list[Diff]:
        """Return all that others changed in that file since the person saw it, masked."""
        waiting = self._catalog.waiting()
        changed = {path for item in waiting for path, _ in item.parts}
        return [self._outside.queue.diff(path) for path in sorted(self._named(name, waiting) & changed)]

    def _named(self, name: str, waiting: Sequence[Entry]) -> set[str]:
        paths = {path for item in waiting for path in _files_of(item)}
        real = os.path.realpath(self._catalog.environment.expand(name))
        named = {path for path in paths if os.path.realpath(path) == real}
        if not (named or os.path.lexists(real)):
            named = {path for path in paths if path.endswith(os.sep + name)}
            if len(named) > 1:
                raise Refusal(f"{one_line(name)} could be {' or '.join(map(short_path, sorted(named)))}")
        if not named:
            raise Refusal(f"Nothing is waiting in {one_line(short_path(real))}", code=Code.NOTHING)
        return named

    def decide(
        self,
        verdicts: Sequence[tuple[str, Ref]],
        *,
        because: str | None = None,
        dry_run: bool = False,
        step: Callable[[str, Entry], Receipt] | None = None,
    ) -> list[Receipt]:
        """Carry out pairs of a verb and an item as one step of undo, until one is refused.

        A store's outside changes are accepted and declined in one pass. `step` does any other pair, which
        by default must be an accept or a decline. A refusal comes as a last receipt that is not ok.
        """
        # Ids are looked up first, so that none comes to name what an earlier step has made.
        by_id = {e.id: e for e in self._catalog.waiting() if e.origin == OUTSIDE} if len(verdicts) > 1 else {}
        runs: dict[object, list[tuple[int, str, Entry]]] = {}
        unknown: list[Receipt] = []
        for at, (verb, ref) in enumerate(verdicts):
            try:
                shown = (isinstance(ref, str) and by_id.get(ref)) or self._catalog.resolve(ref)
            except Refusal as refusal:
                unknown.append(Receipt.refused(verb, refusal, str(ref)))
                break
            together = shown.origin == OUTSIDE and verb in (EntryAction.ACCEPT, EntryAction.DECLINE)
            runs.setdefault(shown.source if together else at, []).append((at, verb, shown))
        done: dict[int, Receipt] = {}
        with self._runner.group():
            for key, run in runs.items():
                places, pairs = [at for at, *_ in run], [(verb, shown) for _, verb, shown in run]
                try:
                    if isinstance(key, str):
                        receipts = self._decide_changes(pairs, _reason(because), dry_run)
                    else:
                        receipts = [(step or partial(self._plainly, because, dry_run))(*pairs[0])]
                except Refusal as refusal:
                    receipts = [Receipt.refused(pairs[0][0], refusal, pairs[0][1].id)]
                done |= zip(places, receipts, strict=False)
                if not receipts[-1].ok:
                    unknown = []
                    break
        return [*(done[at] for at in sorted(done, key=lambda at: (not done[at].ok, at))), *unknown]

    def _plainly(self, because: str | None, dry_run: bool, verb: str, shown: Entry) -> Receipt:
        if verb == EntryAction.DECLINE:
            return self.decline(shown, because, dry_run=dry_run)
        if verb != EntryAction.ACCEPT:
            raise Refusal(f"{one_line(verb, 20)!r} is neither accept nor decline")
        return self.accept(shown, Decision(), dry_run=dry_run)

    def _decide_changes(
        self, pairs: list[tuple[str, Entry]], reason: str | None, dry_run: bool
    ) -> list[Receipt]:
        made: list[Receipt] = []
        refused: list[Receipt] = []

        def plan(transaction: Transaction) -> Receipt:
            made[:], refusal = self._outside.queue.decide(pairs, transaction)
            made[:] = (one._replace(reason=reason) if one.status == "declined" else one for one in made)
            if refusal and not made:
                raise refusal
            verb, shown = pairs[min(len(made), len(pairs) - 1)]
            refused[:] = [Receipt.refused(verb, refusal, shown.id)] if refusal else []
            return made[0] if len(made) == 1 else _summary(made)

        verbs = {verb for verb, _ in pairs}
        whole = self._runner.run(verbs.pop() if len(verbs) == 1 else "review", plan, dry_run=dry_run)
        receipts = [one._replace(event=whole.event, dry_run=dry_run) for one in made]
        receipts[-1] = receipts[-1]._replace(diffs=whole.diffs, warnings=whole.warnings)
        return receipts + refused

    def accept(
        self, ref: Ref, decision: Decision, *, allow_secret: bool = False, dry_run: bool = False
    ) -> Receipt:
        shown = self._catalog.resolve(ref)
        warnings: tuple[str, ...] = ()
        if decision.replaces is None:
            predecessor, warnings = self._proposals.predecessor(shown)
            decision = decision._replace(replaces=predecessor)
        allow_secret = self._catalog.overrides(allow_secret)
        if decision.text is not None:
            text = checked_text(decision.text, allow_secret=allow_secret)
            decision = decision._replace(text=text)
        fields = {"evidence": decision.evidence, "section": decision.section, "project": decision.project}
        check_fields(fields, allow_secret=allow_secret)
        decision = decision._replace(
            section=one_line(decision.section or "") or None,
            project=one_line(decision.project or "") or None,
            allow_secret=allow_secret,
        )

        def plan(transaction: Transaction) -> Receipt:
            if decision.replaces:  # only to refuse before anything is planned, if it has changed
                transaction.open(decision.replaces, "forget")
                transaction.ids.clear()
            receipt = self._queue(shown).accept(shown, decision, transaction)
            if decision.replaces:
                return self._retire(decision.replaces, receipt, transaction)
            return receipt.warned(*warnings)

        receipt = self._runner.run("accept", lasting(plan), dry_run=dry_run, allow_secret=allow_secret)
        return receipt._replace(action="accept")

    def _retire(self, old: Entry, receipt: Receipt, transaction: Transaction) -> Receipt:
        """Forget the memory that an accepted one replaces, unless accepting has ended it already."""
        if (receipt.id, receipt.path) == (old.id, old.path):
            # A store that keeps equal texts once has added nothing, and would be left with neither.
            raise Refusal(f"{old.short_id} says exactly this already; decline the proposal, or reword it")
        try:
            source, entry = transaction.open(old, "forget")
        except Refusal as refusal:
            if not (refusal.entry and refusal.entry.id == old.id and not refusal.entry.is_stored):
                raise
        else:
            writable(source).forget(entry, transaction.draft)
        return receipt._replace(message=f"{receipt.message}, in place of {old.short_id}")

    def decline(self, ref: Ref, because: str | None = None, *, dry_run: bool = False) -> Receipt:
        shown = self._catalog.resolve(ref)
        reason = _reason(because)

        def plan(transaction: Transaction) -> Receipt:
            return self._queue(shown).decline(shown, reason, transaction)._replace(reason=reason)

        return self._runner.run("decline", plan, dry_run=dry_run)

    def editable_text(self, ref: Ref) -> str:
        """Return a waiting item's real text for an editor, never the masked one."""
        shown = self._catalog.resolve(ref)
        return self._queue(shown).real_text(shown)

    def expire(self, ref: Ref) -> Receipt:
        shown = self._catalog.resolve(ref)
        if shown.status == WAITING and EntryAction.EXPIRE not in shown.actions:
            raise Refusal(f"Cannot expire {shown.short_id}: its store has no such step; accept or decline it")
        return self._runner.run("expire", lambda transaction: self._proposals.expire(shown, transaction))

    def skip(self, ref: Ref) -> Receipt:
        entry = self._catalog.resolve(ref)
        if entry.status != WAITING:
            raise Refusal(f"Cannot skip {entry.short_id}: it is not waiting for review")
        return Receipt(
            "skip", f"Skipped {entry.short_id}; it keeps waiting", entry.id, WAITING, text=entry.text
        )

    def trust(self, ref: Ref) -> Receipt:
        shown = self._catalog.resolve(ref)
        if shown.origin != OUTSIDE:
            raise Refusal(f"Cannot trust {shown.short_id}: it is not an outside change to a file")
        return self._runner.run("trust", lambda t: self._outside.queue.trust(shown, t))

    def trusted(self) -> list[str]:
        self._catalog.current()
        return self._outside.trusted()

    def untrust(self, path: str) -> Receipt:
        self._catalog.current()
        path = self._catalog.environment.expand(path)
        return self._runner.run("untrust", lambda t: self._outside.queue.untrust(path, t))


def _reason(because: str | None) -> str | None:
    return mask(checked_text(because, allow_secret=True)) if because and because.strip() else None


def _summary(receipts: Sequence[Receipt]) -> Receipt:
    """Sum up several decisions for the journal, which has one record of them."""
    kept = sum(receipt.action == EntryAction.ACCEPT for receipt in receipts)
    counts = (("kept", kept), ("took back", len(receipts) - kept))
    what = " and ".join(f"{verb} {plural(count, 'change')}" for verb, count in counts if count).capitalize()
    names = {receipt.path or "" for receipt in receipts}
    where = os.path.basename(*names) if len(names) == 1 else plural(len(names), "file")
    return Receipt(receipts[0].action, f"{what} in {where}")


def _files_of(item: Entry) -> set[str]:
    return {item.changed_file or item.path, *dict(item.parts)}
