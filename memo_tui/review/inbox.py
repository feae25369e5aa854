"""The person's decisions on waiting items."""

import os
from datetime import date

from memo_tui.analysis.secrets.scan import mask
from memo_tui.core.catalog import Ref, Workspace
from memo_tui.core.checks import check_fields, checked_text, refuse_secrets
from memo_tui.core.generated import lasting
from memo_tui.core.reader import masked
from memo_tui.core.transaction import Transaction
from memo_tui.files.disk import Disk
from memo_tui.memories import targets
from memo_tui.memories.proposals import fingerprint
from memo_tui.memories.targets import Places
from memo_tui.model import WAITING, Decision, Entry, Flag, Receipt, Refusal
from memo_tui.review import outside
from memo_tui.text.display import one_line
from memo_tui.text.headings import fitting


class Review:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def accept(
        self, ref: Ref, decision: Decision, *, allow_secret: bool = False, dry_run: bool = False
    ) -> Receipt:
        shown = self._workspace.resolve(ref)
        warnings: tuple[str, ...] = ()
        if decision.replaces is None:
            predecessor, warnings = self._predecessor(shown)
            decision = decision._replace(replaces=predecessor)
        allow_secret = self._workspace.overrides(allow_secret)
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
            if shown.kind in outside.KINDS:
                transaction.ids.append(shown.id)
                receipt = self._workspace.outside.accept(shown, decision, transaction)
            else:
                receipt = self._accept(shown, decision, transaction, allow_secret)
            if decision.replaces:
                return self._retire(decision.replaces, receipt, transaction)
            return receipt.warned(*warnings)

        return self._workspace.changes.run(
            "accept", lasting(plan), dry_run=dry_run, allow_secret=allow_secret
        )

    def _predecessor(self, shown: Entry) -> tuple[Entry | None, tuple[str, ...]]:
        """The memory that a proposal says it replaces, or a warning if that no longer reads as it says."""
        if not shown.target or shown.kind in outside.KINDS:
            return None, ()
        source = self._workspace.source(self._workspace.locate(shown)[0])
        try:
            options = source.note(shown, Disk()).options
            old_id, old_text = options["supersedes"], options["replaces"]
        except (KeyError, Refusal):  # a proposal that is gone is refused when it is opened
            return None, ()
        for entry in self._workspace.current().find(old_id):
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
            goes_to = Places(self._workspace, note).find(entry.target or entry.source).target
            own = fitting(goes_to.sections, decision.text or note.text, decision.project)
            # A replacement takes the old one's place, unless it is about another project.
            if goes_to.path == old.path and not own:
                decision = decision._replace(section=old.section)
        if not (decision.to or entry.target):
            return source.accept(entry, decision, transaction.draft)
        place = Places(self._workspace, note).find(decision.to or entry.target or "")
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

    def decline(self, ref: Ref, because: str | None, *, dry_run: bool = False) -> Receipt:
        shown = self._workspace.resolve(ref)
        reason = checked_text(because, allow_secret=True) if because and because.strip() else None
        reason = reason and mask(reason)

        def plan(transaction: Transaction) -> Receipt:
            if shown.kind in outside.KINDS:
                transaction.ids.append(shown.id)
                return self._workspace.outside.decline(shown, transaction)._replace(reason=reason)
            source, entry = transaction.open(shown, "decline")
            transaction.journalled["proposal"] = fingerprint(shown.text)
            # Masked, so that the record of a decline never keeps a secret.
            return source.decline(masked(entry), reason, transaction.draft)._replace(reason=reason)

        return self._workspace.changes.run("decline", plan, dry_run=dry_run)

    def expire(self, ref: Ref) -> Receipt:
        shown = self._workspace.resolve(ref)
        if shown.kind in outside.KINDS:
            raise Refusal(f"Cannot expire {shown.short_id}: it is a change to a file; accept or decline it")

        def plan(transaction: Transaction) -> Receipt:
            source, entry = transaction.open(shown, "expire")
            return source.expire(entry, transaction.draft)

        return self._workspace.changes.run("expire", plan)

    def skip(self, ref: Ref) -> Receipt:
        entry = self._workspace.resolve(ref)
        if entry.status != WAITING:
            raise Refusal(f"Cannot skip {entry.short_id}: it is not waiting for review")
        return Receipt(
            "skip", f"Skipped {entry.short_id}; it keeps waiting", entry.id, WAITING, text=entry.text
        )

    def trust(self, ref: Ref) -> Receipt:
        shown = self._workspace.resolve(ref)
        if "trust" not in shown.actions:
            raise Refusal(f"Cannot trust {shown.short_id}: it is not an outside change to a file")
        return self._workspace.changes.run("trust", lambda t: self._workspace.outside.trust(shown, t))

    def trusted(self) -> list[str]:
        self._workspace.current()
        return self._workspace.outside.trusted()

    def untrust(self, path: str) -> Receipt:
        self._workspace.current()
        path = self._workspace.environment.expand(path)
        return self._workspace.changes.run("untrust", lambda t: self._workspace.outside.untrust(path, t))


def _replaces_line(decision: Decision) -> str:
    if not (decision.replaces and decision.note_replaced):
        return ""
    old = decision.replaces
    if Flag.SECRET in old.flags:
        raise Refusal(f"{old.short_id} holds a secret, so no line can quote it; replace it without the note")
    # The line's form needs a date, and an undated rule is at least as old as its file's last change.
    since = old.date or date.fromtimestamp(os.path.getmtime(old.path))
    return f"\nReplaces: - [{one_line(old.text)} from {since}]"
