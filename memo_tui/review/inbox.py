"""The inbox takes the person's decisions on waiting items to the queue that holds each."""

from memo_tui.analysis.secrets.scan import mask
from memo_tui.core.catalog import Catalog, Ref
from memo_tui.core.checks import check_fields, checked_text
from memo_tui.core.generated import lasting
from memo_tui.core.runner import ChangeRunner
from memo_tui.core.transaction import Transaction
from memo_tui.model import OUTSIDE, WAITING, Decision, Entry, EntryAction, Receipt, Refusal
from memo_tui.review.outside import Outside
from memo_tui.review.proposals import ProposalQueue
from memo_tui.review.queue import ReviewQueue
from memo_tui.stores.protocols import writable
from memo_tui.text.display import one_line


class Review:
    def __init__(self, catalog: Catalog, runner: ChangeRunner, outside: Outside) -> None:
        self._catalog = catalog
        self._runner = runner
        self._outside = outside
        self._proposals = ProposalQueue(catalog)

    def _queue(self, shown: Entry) -> ReviewQueue:
        return self._outside.queue if shown.origin == OUTSIDE else self._proposals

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

        return self._runner.run("accept", lasting(plan), dry_run=dry_run, allow_secret=allow_secret)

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
        reason = checked_text(because, allow_secret=True) if because and because.strip() else None
        reason = reason and mask(reason)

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
