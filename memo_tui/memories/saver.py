"""This module saves new texts, or queues them for the person."""

import os
from collections.abc import Sequence

from memo_tui import stores
from memo_tui.analysis.secrets.scan import mask, secrets_under
from memo_tui.analysis.summary import condense
from memo_tui.core.catalog import Catalog
from memo_tui.core.checks import check_fields, checked_text, secret_refusal
from memo_tui.core.guard import Guard
from memo_tui.core.runner import ChangeRunner
from memo_tui.core.transaction import Transaction
from memo_tui.core.written_secrets import WrittenSecrets
from memo_tui.memories import delivery, proposals, router, targets
from memo_tui.memories.options import folded, unused_settings
from memo_tui.memories.router import RoutedNote
from memo_tui.memories.targets import ResolvedTarget, TargetResolver
from memo_tui.model import AGENT_PREFIX, Note, Receipt, Refusal, SavePlan, Takes, Target
from memo_tui.model.audience import PLACES, Audience
from memo_tui.storage.state import state_lock
from memo_tui.storage.unsaved import keep_in
from memo_tui.stores.pending.source import WARNING, enqueue
from memo_tui.stores.protocols import Reviewable
from memo_tui.stores.registry import INSTRUCTIONS
from memo_tui.text.display import one_line


class Saver:
    """The saver plans, saves and proposes new memories."""

    def __init__(self, catalog: Catalog, runner: ChangeRunner) -> None:
        self._catalog = catalog
        self._runner = runner

    def targets(self) -> list[Target]:
        return [place.target for place in TargetResolver(self._catalog).all()]

    def offered_targets(self) -> list[Target]:
        """List the targets to show unasked. Once an agent is installed, none of them starts another store."""
        places = TargetResolver(self._catalog)
        has_agents = any(delivery.members(places, where) for where in PLACES)
        return [
            place.target
            for place in places.all()
            if place.store.exists
            or (place.store.source == INSTRUCTIONS and place.target.readers)
            or not has_agents
        ]

    def audiences(self) -> list[Audience]:
        """List who can be told something, and where: all agents first, then each that is installed."""
        places = TargetResolver(self._catalog)
        able = {where: delivery.members(places, where) for where in PLACES}
        agents = dict.fromkeys(agent for members in able.values() for agent in members)
        each = [Audience((a,), where) for a in agents for where in PLACES if a in able[where]]
        return each if len(agents) == 1 else [Audience((), where) for where in PLACES if able[where]] + each

    def target_of(self, audience: Audience) -> Target:
        """Return the files that a short rule for this audience would go to, as one target."""
        return delivery.deliver(TargetResolver(self._catalog), audience, Note("A new rule")).target

    def plan_save(
        self, note: Note, *, split: bool = False, preview: bool = False, allow_secret: bool = False
    ) -> SavePlan:
        """Route a new text and say what must still be asked. Give the plan's notes to `save` or `propose`.

        With `split`, a mixed text becomes several notes, which the person should see before they are saved.
        """
        routed = self._routed(note, split)
        plan = SavePlan(
            notes=tuple(part for part, _ in routed),
            needs_consent=not all(place.target.automatic for _, place in routed),
            untagged=tuple(part for part, place in routed if place.target.needs_project and not part.project),
            unused_options=unused_settings(note, routed[0][1].target),
        )
        if not preview:
            return plan
        if (
            all(place.target.prefers_short for _, place in routed)
            and (shorter := condense(note.text)).notices
        ):
            plan = plan._replace(shorter=shorter.text)
        try:
            return plan._replace(
                preview=tuple(self.save(plan.notes, allow_secret=allow_secret, dry_run=True))
            )
        except Refusal as refusal:
            return plan._replace(refusal=refusal)

    def remember(
        self, note: Note, *, yes: bool, allow_secret: bool = False, dry_run: bool = False
    ) -> Receipt:
        """Save with `yes` or in auto mode, and otherwise queue for review."""
        plan = self.plan_save(self._checked(note, allow_secret))
        placed = router.just_planned(self._catalog, plan.notes[0])
        if dry_run or not plan.needs_consent or (yes and not self._is_agent):
            return self._save([placed], dry_run, allow_secret)[0]
        return self._propose(*placed)

    def checkpoint(self, text: str, *, yes: bool = True, dry_run: bool = False) -> Receipt:
        note = Note(text, options={"kind": Takes.CHECKPOINT.value}, purpose=Takes.CHECKPOINT)
        return self.remember(note, yes=yes, dry_run=dry_run)._replace(action="checkpoint")

    def save(
        self, notes: Sequence[Note], *, allow_secret: bool = False, dry_run: bool = False
    ) -> list[Receipt]:
        """Write approved notes, as one change."""
        placed = [self._placed(self._checked(note, allow_secret)) for note in notes]
        return self._save(placed, dry_run, allow_secret) if placed else []

    def propose(self, note: Note, *, allow_secret: bool = False) -> Receipt:
        """Queue a note for review. A repeated or declined proposal is answered at once."""
        return self._propose(*self._placed(self._checked(note, allow_secret)))

    def answer(self, proposal_id: str, wait: float = 0) -> Receipt:
        """Say what became of a proposal (`waiting`, `stored` or `declined`), after up to `wait` seconds."""
        return proposals.answer(self._catalog, self._runner.journal, proposal_id, wait)

    def hold(self, note: Note, refusal: Refusal) -> Receipt:
        """Queue a refused text whose author is not there to reword it, with the reason and no secret."""
        secret = refusal.code == "secret"
        reason = "It seemed to hold a secret, which is masked" if secret else mask(refusal.message)
        environment = self._catalog.environment
        note = note._replace(
            text=checked_text(
                mask(note.text, known=secrets_under(note.section, note.text)).replace("\0", "\ufffd"),
                allow_secret=True,
            ),
            folder=environment.cwd,
            author=self._catalog.actor,
            options={**note.options, WARNING: reason},
        )
        try:
            note, place = self._placed(note)
        except Refusal:  # the person chooses where it goes
            note, place = note._replace(to=note.to or "work"), None
        target = place.target if place else Target(note.to or "", note.to or "", "", "", "")

        def plan(transaction: Transaction) -> Receipt:
            if place and (
                earlier := proposals.earlier_answer(self._catalog, self._runner.journal, note, place)
            ):
                return earlier
            transaction.journalled["proposal"] = proposals.fingerprint(note.text)
            inbox = stores.pending_store(environment)
            transaction.draft.begin(inbox)
            return enqueue(note, target, inbox, transaction.draft).warned(reason)

        return self._runner.run("propose", plan)._replace(action="remember")

    def keep_unsaved(self, text: str) -> str:
        """Put typed text that could not be saved in a private file of ours, and return its path."""
        environment = self._catalog.environment
        data = text.encode(errors="replace")
        try:
            with state_lock(environment.data_dir, 1):
                return keep_in(environment.unsaved_dir, data)
        except (OSError, Refusal):  # our own folder may be the very reason for the refusal
            return keep_in(None, data)

    def _save(self, placed: Sequence[RoutedNote], dry_run: bool, allow_secret: bool) -> list[Receipt]:
        unattended = self._is_agent and not dry_run
        if unattended and not all(place.target.automatic for _, place in placed):
            raise Refusal("Only the person can approve a save; propose it instead")
        receipts: list[Receipt] = []

        def saved(note: Note, place: ResolvedTarget, transaction: Transaction) -> Receipt:
            # Under the lock, or two agents that say the same at once would both save it.
            if unattended:
                if earlier := proposals.earlier_answer(self._catalog, self._runner.journal, note, place):
                    return earlier
                proposals.refuse_flood(self._catalog, self._runner.journal)
            # An unattended repeat has been answered above.
            twin = None if unattended else proposals.stored_twin(self._catalog, note, place)
            return targets.add(note, proposals.lacking(self._catalog, note, place), transaction).warned(
                twin and f"{place.target.label} says this already, as {twin.short_id}"
            )

        def plan(transaction: Transaction) -> Receipt:
            receipts[:] = [saved(note, place, transaction) for note, place in placed]
            if len(receipts) > 1:  # the runner masks only the one that it is given
                receipts[:] = map(WrittenSecrets(transaction).masked, receipts)
            transaction.ids += [receipt.id for receipt in receipts[1:] if receipt.id]
            transaction.journalled["quote"] = placed[0][0].quote
            message = "; ".join(receipt.message for receipt in receipts)
            return receipts[0]._replace(message=message)

        whole = self._runner.run("remember", plan, dry_run=dry_run, allow_secret=allow_secret)
        return [whole] if len(receipts) == 1 else [_share(whole, receipt) for receipt in receipts]

    def _propose(self, note: Note, place: ResolvedTarget) -> Receipt:
        def plan(transaction: Transaction) -> Receipt:
            if earlier := proposals.earlier_answer(self._catalog, self._runner.journal, note, place):
                return earlier
            proposals.refuse_flood(self._catalog, self._runner.journal)
            transaction.journalled |= {"proposal": proposals.fingerprint(note.text), "quote": note.quote}
            return targets.described(self._queue(note, place, transaction), note, place)

        return self._runner.run("propose", plan)._replace(action="remember")

    def _queue(self, note: Note, place: ResolvedTarget, transaction: Transaction) -> Receipt:
        source = transaction.enter(place.store, place.environment)
        whole, warning = folded(note, place.target)
        if isinstance(source, Reviewable) and (
            receipt := source.propose(whole, place.target, transaction.draft)
        ):
            return receipt.warned(warning)
        # What could never be accepted is refused now, while its author can still reword it.
        rehearsal = Transaction(self._catalog, "remember", lambda locks: None)
        trial = targets.add(note, place, rehearsal)
        Guard(place.environment).check("remember", rehearsal.draft, overruled=True)
        only_folder = place.environment.only_folder
        options = {**note.options, targets.ONLY_FOLDER: only_folder} if only_folder else note.options
        inbox = stores.pending_store(place.environment)
        transaction.draft.begin(inbox)
        waiting = note._replace(folder=place.environment.cwd, options=options)
        return enqueue(waiting, place.target, inbox, transaction.draft)._replace(warnings=trial.warnings)

    def _placed(self, note: Note) -> RoutedNote:
        return self._routed(note, split=False)[0]

    def _routed(self, note: Note, split: bool) -> list[RoutedNote]:
        text = checked_text(note.text, allow_secret=True)
        note = note._replace(text=text, author=note.author or self._catalog.actor)
        return router.route(self._catalog, note, split=split)

    def _checked(self, note: Note, allow_secret: bool) -> Note:
        allow_secret = self._catalog.overrides(allow_secret)
        fields = {"section": note.section, "project": note.project, **note.options}
        check_fields(fields, allow_secret=allow_secret)
        check_fields({"quote": note.quote}, allow_secret=True)  # it is masked instead
        text = checked_text(note.text, allow_secret=allow_secret)
        for _, kind in () if allow_secret else secrets_under(note.section, text):
            raise secret_refusal(kind)
        return note._replace(
            text=text,
            section=one_line(note.section or "") or None,
            project=one_line(note.project or "") or None,
            quote=mask(note.quote).strip() if note.quote else None,
        )

    @property
    def _is_agent(self) -> bool:
        return self._catalog.actor.startswith(AGENT_PREFIX)


def _share(whole: Receipt, part: Receipt) -> Receipt:
    """Return one note's receipt out of a change that saved several."""
    return part._replace(
        action=whole.action,
        diffs=tuple(d for d in whole.diffs if os.path.realpath(d.path) == os.path.realpath(part.path or "")),
        dry_run=whole.dry_run,
        event=whole.event,
    )
