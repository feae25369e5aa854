"""The proposal queue decides on what waits in the stores' own queues and in pending saves."""

import os
from datetime import date

from memo_tui.analysis.classify.addressing import says_here
from memo_tui.core.catalog import Catalog
from memo_tui.core.checks import checked_text, refuse_secrets
from memo_tui.core.reader import masked
from memo_tui.core.transaction import Transaction, editable_text
from memo_tui.files.disk import Disk
from memo_tui.memories import delivery, router, targets
from memo_tui.memories.options import folded
from memo_tui.memories.proposals import fingerprint, lacking
from memo_tui.memories.targets import TargetResolver
from memo_tui.model import Decision, Entry, EntryAction, Flag, Note, Receipt, Refusal, audience
from memo_tui.model.audience import PROJECT
from memo_tui.stores.contract import Source
from memo_tui.stores.protocols import perform, reviewable, writable
from memo_tui.text.display import one_line
from memo_tui.text.headings import fitting


class ProposalQueue:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def real_text(self, shown: Entry) -> str:
        return editable_text(self._catalog, shown)

    def accept(self, shown: Entry, decision: Decision, transaction: Transaction) -> Receipt:
        source, entry = transaction.open(shown, "accept")
        if decision.text is not None:
            checked_text(decision.text, allow_secret=True, replacing=entry.text)
        elif not decision.allow_secret:
            refuse_secrets(entry.text, known=entry.before or "")
        if decision.text == entry.text:
            decision = decision._replace(text=None)
        entry = entry._replace(quote=shown.quote)  # masked, since stores copy it into their records
        transaction.journalled |= {"proposal": fingerprint(shown.text), "quote": shown.quote}
        note = source.as_note(entry, transaction.draft)
        places = TargetResolver(self._catalog, note)
        final = note._replace(text=decision.text or note.text, section=decision.section or note.section)
        if (old := decision.replaces) and not (decision.section or decision.to):
            goes_to = delivery.find(places, entry.target or entry.source, final).target
            own = fitting(goes_to.sections, decision.text or note.text, decision.project)
            # A replacement takes the old one's place, unless it is about another project.
            if goes_to.path == old.path and not own:
                decision = decision._replace(section=old.section)
        if not (decision.to or entry.target):
            return _accept_in_place(source, entry, decision, transaction)
        # An agent that is named alone gets it where it was to hold.
        wanted = audience.parse(entry.target or "")
        where = wanted.where if wanted else PROJECT if source.store.project else None
        place = delivery.find(places, decision.to or entry.target or "", final, where)
        if not entry.target and (place.store.source, place.store.root) == (
            source.store.source,
            source.store.root,
        ):
            return _accept_in_place(source, entry, decision._replace(to=place.target.name), transaction)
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
        is_local = retargeted and (where == PROJECT or says_here(note.text))
        project = source.store.project or (places.environment.project if is_local else None)
        note = router.carrying_project(places, note, project, place)
        saved = targets.add(note, lacking(self._catalog, note, place), transaction)
        reviewable(transaction.enter(source.store)).mark_moved(entry, saved, transaction.draft)
        return saved

    def decline(self, shown: Entry, reason: str | None, transaction: Transaction) -> Receipt:
        source, entry = transaction.open(shown, "decline")
        transaction.journalled["proposal"] = fingerprint(shown.text)
        # Masked, so that the record of a decline never keeps a secret.
        return reviewable(source).decline(masked(entry), reason, transaction.draft)

    def expire(self, shown: Entry, transaction: Transaction) -> Receipt:
        source, entry = transaction.open(shown, "expire")
        return perform(source, EntryAction.EXPIRE, entry, transaction.draft)

    def predecessor(self, shown: Entry) -> tuple[Entry | None, tuple[str, ...]]:
        """Return the memory that a proposal says it replaces, or a warning if that has changed."""
        if not shown.target:
            return None, ()
        source = self._catalog.source(self._catalog.locate(shown)[0])
        try:
            options = source.as_note(shown, Disk()).options
            old_id, old_text = options["supersedes"], options["replaces"]
        except (KeyError, Refusal):  # a proposal that is gone is refused when it is opened
            return None, ()
        for entry in self._catalog.current().find(old_id):
            if entry.is_stored and one_line(entry.text, 300) == old_text:
                return entry, ()
        return None, (f"{old_id} has changed or is out of view, so it was not replaced",)


def _accept_in_place(source: Source, entry: Entry, decision: Decision, transaction: Transaction) -> Receipt:
    """Accept an item into its own store. Evidence that the store has no place for joins the text."""
    warning = None
    if decision.evidence:
        note = Note(decision.text or entry.text, options={"evidence": decision.evidence})
        own = writable(source).targets(transaction.draft)[0]
        note, warning = folded(note, own._replace(label=source.store.label))
        decision = decision._replace(text=note.text) if warning else decision
    return reviewable(source).accept(entry, decision, transaction.draft).warned(warning)


def _replaces_line(decision: Decision) -> str:
    if not (decision.replaces and decision.note_replaced):
        return ""
    old = decision.replaces
    if Flag.SECRET in old.flags:
        raise Refusal(f"{old.short_id} holds a secret, so no line can quote it; replace it without the note")
    # The line's form needs a date, and an undated rule is at least as old as its file's last change.
    since = old.date or date.fromtimestamp(os.path.getmtime(old.path))
    return f"\nReplaces: - [{one_line(old.text)} from {since}]"
