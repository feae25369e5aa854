"""The person's decisions on waiting items."""

import os
from datetime import date

from memo_tui.analysis.secrets.scan import mask
from memo_tui.core.catalog import Catalog, Ref
from memo_tui.core.checks import check_fields, checked_text, refuse_secrets
from memo_tui.core.generated import lasting
from memo_tui.core.reader import masked
from memo_tui.core.runner import ChangeRunner
from memo_tui.core.transaction import Transaction, editable_text
from memo_tui.files.disk import Disk
from memo_tui.memories import targets
from memo_tui.memories.proposals import fingerprint
from memo_tui.memories.targets import TargetResolver
from memo_tui.model import OUTSIDE, WAITING, Decision, Entry, Flag, Receipt, Refusal
from memo_tui.review.outside import Outside
from memo_tui.text.display import one_line
from memo_tui.text.headings import fitting


class Review:
    def __init__(self, catalog: Catalog, runner: ChangeRunner, outside: Outside) -> None:
        self._catalog = catalog
        self._runner = runner
        self._outside = outside

    def accept(
        self, ref: Ref, decision: Decision, *, allow_secret: bool = False, dry_run: bool = False
    ) -> Receipt:
        shown = self._catalog.resolve(ref)
        warnings: tuple[str, ...] = ()
        if decision.replaces is None:
            predecessor, warnings = self._predecessor(shown)
            decision = decision._replace(replaces=predecessor)
        allow_secret = self._catalog.overrides(allow_secret)
        if decision.text is not None:
            text = checked_text(decision.text, allow_secret=allow_secret)
            decision = decision._replace(text=text)
        fields = {"evidence": decision.evidence, "section": decision.section, "project": decision.project}
        check_fields(fields, allow_secret=allow_secret)
        decision = decision._replace(
            section=one_line(decision.section or "") or None, project=one_line(decision.project or "") or None
        )

        def plan(transaction: Transaction) -> Receipt:
            if decision.replaces:  # only to refuse before anything is planned, if it has changed
                transaction.open(decision.replaces, "forget")
                transaction.ids.clear()
            if shown.origin == OUTSIDE:
                transaction.ids.append(shown.id)
                receipt = self._outside.accept(shown, decision, transaction)
            else:
                receipt = self._accept(shown, decision, transaction, allow_secret)
            if decision.replaces:
                return self._retire(decision.replaces, receipt, transaction)
            return receipt.warned(*warnings)

        return self._runner.run("accept", lasting(plan), dry_run=dry_run, allow_secret=allow_secret)

    def _predecessor(self, shown: Entry) -> tuple[Entry | None, tuple[str, ...]]:
        """The memory that a proposal says it replaces, or a warning if that no longer reads as it says."""
        if not shown.target or shown.origin == OUTSIDE:
            return None, ()
        source = self._catalog.source(self._catalog.locate(shown)[0])
        try:
            options = source.note(shown, Disk()).options
            old_id, old_text = options["supersedes"], options["replaces"]
        except (KeyError, Refusal):  # a proposal that is gone is refused when it is opened
            return None, ()
        for entry in self._catalog.current().find(old_id):
            if entry.is_stored and one_line(entry.text, 300) == old_text:
                return entry, ()
        return None, (f"{old_id} has changed or is out of view, so it was not replaced",)

    def _accept(
        self, shown: Entry, decision: Decision, transaction: Transaction, allow_secret: bool
    ) -> Receipt:
        source, entry = transaction.open(shown, "accept")
        if decision.text is not None:
            checked_text(decision.text, allow_secret=True, replacing=entry.text)
        elif not allow_secret:
            refuse_secrets(entry.text, known=entry.before or "")
        if decision.text == entry.text:
            decision = decision._replace(text=None)
        entry = entry._replace(quote=shown.quote)  # masked, since stores copy it into their records
        transaction.journalled |= {"proposal": fingerprint(shown.text), "quote": shown.quote}
        note = source.note(entry, transaction.draft)
        if (old := decision.replaces) and not (decision.section or decision.to):
            goes_to = TargetResolver(self._catalog, note).find(entry.target or entry.source).target
            own = fitting(goes_to.sections, decision.text or note.text, decision.project)
            # A replacement takes the old one's place, unless it is about another project.
            if goes_to.path == old.path and not own:
                decision = decision._replace(section=old.section)
        if not (decision.to or entry.target):
            return source.accept(entry, decision, transaction.draft)
        place = TargetResolver(self._catalog, note).find(decision.to or entry.target or "")
        if not entry.target and (place.store.source, place.store.root) == (
            source.store.source,
            source.store.root,
        ):
            return source.accept(entry, decision._replace(to=place.target.name), transaction.draft)
        retargeted = place.target.name != note.to
        evidence = {"evidence": decision.evidence} if decision.evidence else {}
        note = note._replace(
            text=(decision.text or note.text) + _replaces_line(decision),
            to=place.target.name,
            section=decision.section or (None if retargeted else note.section),
            project=decision.project or note.project,
            options={**note.options, **evidence},
            doubtful=note.doubtful and not decision.to,
        )
        saved = targets.add(note, place, transaction)
        transaction.enter(source.store).hand_over(entry, saved, transaction.draft)
        return saved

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
            source.forget(entry, transaction.draft)
        return receipt._replace(message=f"{receipt.message}, in place of {old.short_id}")

    def decline(self, ref: Ref, because: str | None = None, *, dry_run: bool = False) -> Receipt:
        shown = self._catalog.resolve(ref)
        reason = checked_text(because, allow_secret=True) if because and because.strip() else None
        reason = reason and mask(reason)

        def plan(transaction: Transaction) -> Receipt:
            if shown.origin == OUTSIDE:
                transaction.ids.append(shown.id)
                return self._outside.decline(shown, transaction)._replace(reason=reason)
            source, entry = transaction.open(shown, "decline")
            transaction.journalled["proposal"] = fingerprint(shown.text)
            # Masked, so that the record of a decline never keeps a secret.
            return source.decline(masked(entry), reason, transaction.draft)._replace(reason=reason)

        return self._runner.run("decline", plan, dry_run=dry_run)

    def editable_text(self, ref: Ref) -> str:
        """Return a waiting item's real text for an editor, never the masked one."""
        shown = self._catalog.resolve(ref)
        if shown.origin == OUTSIDE:
            return self._outside.editable_text(shown)
        return editable_text(self._catalog, shown)

    def expire(self, ref: Ref) -> Receipt:
        shown = self._catalog.resolve(ref)
        if shown.origin == OUTSIDE:
            raise Refusal(f"Cannot expire {shown.short_id}: it is a change to a file; accept or decline it")

        def plan(transaction: Transaction) -> Receipt:
            source, entry = transaction.open(shown, "expire")
            return source.expire(entry, transaction.draft)

        return self._runner.run("expire", plan)

    def skip(self, ref: Ref) -> Receipt:
        entry = self._catalog.resolve(ref)
        if entry.status != WAITING:
            raise Refusal(f"Cannot skip {entry.short_id}: it is not waiting for review")
        return Receipt(
            "skip", f"Skipped {entry.short_id}; it keeps waiting", entry.id, WAITING, text=entry.text
        )

    def trust(self, ref: Ref) -> Receipt:
        shown = self._catalog.resolve(ref)
        if "trust" not in shown.actions:
            raise Refusal(f"Cannot trust {shown.short_id}: it is not an outside change to a file")
        return self._runner.run("trust", lambda t: self._outside.trust(shown, t))

    def trusted(self) -> list[str]:
        self._catalog.current()
        return self._outside.trusted()

    def untrust(self, path: str) -> Receipt:
        self._catalog.current()
        path = self._catalog.environment.expand(path)
        return self._runner.run("untrust", lambda t: self._outside.untrust(path, t))


def _replaces_line(decision: Decision) -> str:
    if not (decision.replaces and decision.note_replaced):
        return ""
    old = decision.replaces
    if Flag.SECRET in old.flags:
        raise Refusal(f"{old.short_id} holds a secret, so no line can quote it; replace it without the note")
    # The line's form needs a date, and an undated rule is at least as old as its file's last change.
    since = old.date or date.fromtimestamp(os.path.getmtime(old.path))
    return f"\nReplaces: - [{one_line(old.text)} from {since}]"
