"""This module runs a plan, either as a preview or under the locks and into the journal."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial

from memo_tui import clock, stores
from memo_tui.analysis.secrets.scan import mask
from memo_tui.core.catalog import Catalog
from memo_tui.core.diffs import diffs_of
from memo_tui.core.guard import Guard
from memo_tui.core.transaction import Transaction
from memo_tui.core.written_secrets import WrittenSecrets
from memo_tui.model import AGENT_PREFIX, Code, Hint, Lock, Receipt, Refusal, Store, Write, reworded
from memo_tui.storage import UNFINISHED
from memo_tui.storage.journal import Record
from memo_tui.storage.state import state_lock, state_path
from memo_tui.storage.steps import Outdated, ensure_writable
from memo_tui.storage.writer import Writer
from memo_tui.stores.protocols import Guarded
from memo_tui.stores.registry import ORIGIN_VARIABLES
from memo_tui.text.display import one_line

Plan = Callable[[Transaction], Receipt]
PURGE = f"{UNFINISHED}/purge"  # the state that says what is still to be wiped
_ATTEMPTS = 20
_MAY_EXPOSE = frozenset({"remember", "edit", "accept", "move", "forget"})  # a new secret, or a labelled one
_AGENTS_MAY = frozenset({"remember", "propose", "checkpoint", "handoff", "cite", "ingest"})


@dataclass
class _Group:
    id: str
    guard: Guard
    renamed: dict[str, str] = field(default_factory=dict)


def _new_id() -> str:
    return f"e-{os.urandom(4).hex()}"


def _checked(plan: Plan, checked: bool, guard: Guard, transaction: Transaction) -> Receipt:
    try:
        receipt = plan(transaction)
    except Refusal as refusal:  # it may quote an entry whose secret only its file gives away
        known = [secret for _, entry in transaction.opened for secret in entry.secrets]
        refusal.message = reworded(refusal.message, mask(refusal.message, known=known))
        raise
    if checked:
        WrittenSecrets(transaction).refuse_new()
    # These come last, so that overriding them lets no secret through.
    guard.check(transaction.action, transaction.draft, overruled=not checked)
    if checked:
        for cause in transaction.draft.withheld:
            hint = None if transaction.action == "move" else Hint.SAVE_ANYWAY
            raise Refusal(f"Not saved: {cause}", code=Code.WITHHELD, hint=hint)
    return receipt


class ChangeRunner:
    """The runner carries out every change. Its three hooks let the features above it take part.

    `after_plan` may add to a plan that is about to be written. `before_write` is the last to see it, unless
    it is an undo. `after_recovery` does the wiping that a purge has noted, and says what is left.
    """

    def __init__(
        self,
        catalog: Catalog,
        *,
        after_plan: Callable[[Transaction, Receipt], Receipt],
        before_write: Callable[[Transaction], None],
        after_recovery: Callable[[], str | None],
    ) -> None:
        self._catalog = catalog
        self._after_plan = after_plan
        self._before_write = before_write
        self._after_recovery = after_recovery
        self._writer = Writer(catalog.environment.data_dir, catalog.environment.rescued_dir, self._locks_of)
        self._thread = threading.local()
        self.journal = self._writer.journal

    def close(self) -> None:
        self._writer.close()

    def recover(self, wait: float | None = None) -> str | None:
        """Settle what a crash left, waiting that long for each store's lock, and say what became of it."""
        data_dir = self._catalog.environment.data_dir
        with state_lock(data_dir):
            outcome = self._writer.recover(wait)
            if os.path.exists(state_path(data_dir, PURGE)):
                self._writer.drain.leave_no_copy()
                outcome = ". ".join(filter(None, (outcome, self._after_recovery()))) or None
            return outcome

    @contextmanager
    def group(self) -> Iterator[None]:
        """Make the runs inside one step of undo."""
        if getattr(self._thread, "group", None):
            yield
            return
        self._thread.group = _Group(_new_id(), Guard(self._catalog.environment))
        try:
            yield
        finally:
            self._thread.group = None
            if self._catalog.live:
                self._catalog.refresh()

    def run(self, action: str, plan: Plan, *, dry_run: bool = False, allow_secret: bool = False) -> Receipt:
        self._ensure_allowed(action)
        checked = action in _MAY_EXPOSE and not self._catalog.overrides(allow_secret)
        group: _Group | None = getattr(self._thread, "group", None)
        plan = partial(_checked, plan, checked, group.guard if group else Guard(self._catalog.environment))
        try:
            if dry_run:
                return self._preview(action, plan)
            with self.group(), state_lock(self._catalog.environment.data_dir):
                recovered = self.recover()
                try:
                    receipt = self._attempt(action, plan)
                except Refusal:
                    with suppress(Refusal):
                        self._finish_wiping()
                    raise
                receipt = receipt.warned(self._finish_wiping())
                return receipt._replace(warnings=(recovered, *receipt.warnings)) if recovered else receipt
        except Refusal as refusal:
            refusal.message = reworded(refusal.message, one_line(mask(refusal.message)))
            refusal.args = (refusal.message,)
            raise

    def note_final(self, action: str, message: str) -> None:
        """Record a change that was made outside the writer, so that undo stops at it."""

        def plan(transaction: Transaction) -> Receipt:
            transaction.journalled["final"] = True
            return Receipt(action, message)

        with suppress(Refusal):  # the change is made, so it must not be reported as refused
            self.run(action, plan)

    def _finish_wiping(self) -> str | None:
        noted = os.path.exists(state_path(self._catalog.environment.data_dir, PURGE))
        return self.recover() if noted else None

    def _attempt(self, action: str, plan: Plan) -> Receipt:
        with self._writer.session() as hold:
            for _ in range(_ATTEMPTS - 1):
                with suppress(Outdated):
                    return self._write(Transaction(self._catalog, action, hold, self._renamed), plan)
            return self._write(Transaction(self._catalog, action, hold, self._renamed), plan)

    @property
    def _renamed(self) -> dict[str, str]:
        group: _Group = self._thread.group
        return group.renamed

    def _preview(self, action: str, plan: Plan) -> Receipt:
        transaction = Transaction(self._catalog, action, lambda locks: None)
        receipt = self._finished(plan(transaction), transaction)
        for step in transaction.draft.change().steps:
            if isinstance(step, Write):
                ensure_writable(step)
        return receipt._replace(dry_run=True)

    def _write(self, transaction: Transaction, plan: Plan) -> Receipt:
        receipt = self._finished(self._after_plan(transaction, plan(transaction)), transaction)
        if "reverses" not in transaction.journalled:
            self._before_write(transaction)
        change = transaction.draft.change()
        # What is final, and an undo with nothing left to do, are recorded even if they write nothing.
        # Otherwise the next undo would pick the wrong change.
        if not (change.steps or transaction.journalled.keys() & {"reverses", "final"}):
            return receipt
        secrets = WrittenSecrets(transaction)
        record = Record(
            id=_new_id(),
            time=clock.now().isoformat(timespec="milliseconds"),
            actor=self._catalog.actor,
            action=transaction.action,
            message=receipt.message,
            group=self._thread.group.id,
            ids=tuple(dict.fromkeys(transaction.ids)),
            result=receipt.id,
            status=receipt.status,
            target=receipt.target,
            text=receipt.text,
            reason=receipt.reason,
            parts=secrets.parts(),
        )._replace(**transaction.journalled)
        twins = transaction.renamed_twins()
        # Stores quote a text in their commits, where a secret would outlive the line that held it.
        steps = [
            s if isinstance(s, Write) else s._replace(message=secrets.mask(transaction.wipe(s.message)))
            for s in change.steps
        ]
        self._writer.apply(record, steps)
        for path in sorted(transaction.draft.stale_caches):
            with suppress(OSError):
                os.unlink(path)
        self._renamed.update(twins | {old: twins.get(new, new) for old, new in self._renamed.items()})
        return receipt._replace(event=record.id)

    def _finished(self, receipt: Receipt, transaction: Transaction) -> Receipt:
        secrets = WrittenSecrets(transaction)
        warnings = dict.fromkeys(receipt.warnings)
        return secrets.masked(receipt._replace(warnings=tuple(warnings)))._replace(
            action=transaction.action,
            diffs=diffs_of(secrets.parts(), self._catalog.environment.data_dir),
        )

    def _ensure_allowed(self, action: str) -> None:
        if self._catalog.actor.startswith(AGENT_PREFIX) and action not in _AGENTS_MAY:
            raise Refusal(f"Only the person can {action}; an agent recalls and proposes")
        for name in ORIGIN_VARIABLES:
            origin = self._catalog.environment.variables.get(name, "").strip()
            if origin.lower() not in ("", "human") and action != "cite":
                raise Refusal(
                    f"A session of origin {one_line(origin, 20)!r} cannot change memories "
                    f"({name}); do it from a human session"
                )

    def _locks_of(self, store: Store) -> Sequence[Lock]:
        source = self._catalog.source(store) if store.source in stores.PACKAGES else None
        return source.locks() if isinstance(source, Guarded) else ()
