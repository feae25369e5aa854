"""This module undoes and redoes changes, and tells the story of each."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from memo_tui import clock, stores
from memo_tui.analysis.secrets.scan import Known, mask
from memo_tui.core.batches import run_batch
from memo_tui.core.catalog import Catalog, Ref
from memo_tui.core.diffs import diffs_of, secrets_around
from memo_tui.core.reports import Reports
from memo_tui.core.runner import ChangeRunner
from memo_tui.core.timeline import ActionState, Timeline, chain
from memo_tui.core.transaction import Transaction, real_entry
from memo_tui.files.errors import refuse_on_error
from memo_tui.model import (
    PERSON,
    Code,
    Entry,
    Event,
    Flag,
    Hint,
    Hinted,
    Overview,
    Part,
    Problem,
    Receipt,
    Refusal,
    Store,
    reworded,
)
from memo_tui.review.outside import OWN_STORE, Outside
from memo_tui.storage.journal import Record
from memo_tui.storage.state import read_state, write_state
from memo_tui.stores.protocols import KeepsHistory
from memo_tui.text.display import one_line, plural

if TYPE_CHECKING:
    from memo_tui.history.purge import Purger

_COUNTED = {"remember": "written", "accept": "written", "forget": "forgotten", "cite": "cited"}
_SEEN = "history-seen"
_HARMLESS = ("propose", "cite", "setup")  # they change no memory
_SAME_MOMENT_SECONDS = 5
_FINAL = {action: f"that {action} is final" for action in ("push", "compact")} | {
    "setup": Hinted("that was a setup", Hint.CHANGE_SETUP)
}


class History:
    def __init__(
        self,
        catalog: Catalog,
        runner: ChangeRunner,
        outside: Outside,
        reports: Reports,
        purger: Callable[[], Purger],
    ) -> None:
        self._catalog = catalog
        self._runner = runner
        self._outside = outside
        self._reports = reports
        self._purger = purger
        self._journal = runner.journal
        self._data_dir = catalog.environment.data_dir

    def undo(self, event: str | None = None) -> Receipt:
        return self._undo_last() if event is None else self.undo_all([event])

    def undo_all(self, events: Sequence[str]) -> Receipt:
        """Take back these changes in one step, the newest first. If one cannot be, none is."""
        known = {record.id: record for record in self._journal.records()}
        for event in events:
            if event.strip().lower() not in known:
                message = f"No change has the id {one_line(event, 40)!r}"
                raise Refusal(message, code=Code.UNKNOWN_ID, hint=Hint.LIST_CHANGES)
        records = [known[event.strip().lower()] for event in events]
        undos = {record.action == "undo" for record in records}
        if len(undos) > 1:
            raise Refusal("Some of these are undos themselves; take those back separately")

        def named(timeline: Timeline) -> list[ActionState]:
            chosen: dict[str, ActionState] = {}
            for record in records:
                state = timeline.states.get(record.id)
                states = (
                    [state] if state and not state.undone else [] if state else timeline.latest_of(record)
                )
                if not states:
                    raise Refusal(f"{record.id} is undone already", hint=Hint.LIST_CHANGES)
                chosen |= {one.original.id: one for one in states}
            newest_first = {record.id: -at for at, record in enumerate(timeline.records)}
            return sorted(
                chosen.values(),
                key=lambda one: (newest_first[one.record.id], timeline.latest_of(one.record).index(one)),
            )

        return self._reverse("redo" if True in undos else "undo", named)

    def _undo_last(self) -> Receipt:
        """A change that cannot be undone is refused, however often it is asked for."""
        actor = self._catalog.actor

        def last(timeline: Timeline) -> list[ActionState]:
            states = timeline.to_undo(actor)
            if states and (line := self._journal.damaged_after(states[0].record)):
                raise Refusal(
                    f"Line {line} of the journal is damaged, and may be your last change",
                    code=Code.MALFORMED,
                    hint=Hint.UNDO_EARLIER,
                    subject=states[0].original.id,
                )
            return states

        try:
            return self._reverse("undo", last)
        except Refusal as refusal:
            timeline = Timeline(self._journal.records())
            earlier = timeline.to_undo(actor, {state.record.group for state in timeline.to_undo(actor)})
            if refusal.code not in (Code.CHANGED, Code.FINAL) or not earlier:
                raise
            raise Refusal(
                refusal.message, code=refusal.code, hint=Hint.UNDO_EARLIER, subject=earlier[0].original.id
            ) from None

    def redo(self) -> Receipt:
        return self._reverse("redo", lambda timeline: timeline.to_redo(self._catalog.actor))

    def _reverse(self, action: str, choose: Callable[[Timeline], list[ActionState]]) -> Receipt:
        self._catalog.current()

        def plan(transaction: Transaction) -> Receipt:
            states = choose(Timeline(self._journal.records()))
            if not states:
                raise Refusal(
                    f"Nothing of yours to {action}; History shows everyone's changes", code=Code.NOTHING
                )
            reverses = []
            for state in states:
                if not state.reversible:
                    cause = _FINAL.get(state.original.action, "it is final, since its text was wiped")
                    raise Refusal(
                        reworded(cause, f"Cannot {action} {state.original.id}: {cause}"), code=Code.FINAL
                    )
                start = len(transaction.draft.change().parts)
                with self._outside.reversing(state.parts, state.original.action, transaction):
                    for part in reversed(state.parts):
                        self._take_back(part, transaction)
                reverses.append((state.original.id, len(transaction.draft.change().parts) - start))
                transaction.ids += filter(None, (*state.original.ids, state.original.result))
            transaction.journalled["reverses"] = tuple(reverses)
            return _reversal(action, [state.original for state in states], self._catalog.environment.project)

        return self._runner.run(action, plan)

    def _take_back(self, part: Part, transaction: Transaction) -> None:
        if part.store.source in stores.PACKAGES:
            known = (
                s for s in self._catalog.stores if (s.source, s.root) == (part.store.source, part.store.root)
            )
            transaction.enter(next(known, part.store)).undo(part, transaction.draft)
        elif part.store.source != OWN_STORE:
            transaction.draft.begin(part.store)
            for patch in reversed(part.patches):
                transaction.draft.revert(patch)

    def purge(self, ref: Ref, *, dry_run: bool = False) -> Receipt:
        """Forget a memory for good. The id may be of one that was forgotten earlier."""
        return self._purger().purge(ref, dry_run=dry_run)

    def purge_all(self, refs: Sequence[Ref], *, dry_run: bool = False) -> list[Receipt]:
        def step(ref: Ref, found: Entry | Refusal) -> Receipt:
            return self.purge(found if isinstance(found, Entry) else ref, dry_run=dry_run)

        return run_batch(self._catalog, self._runner, "forget", refs, step)

    def problems(self) -> list[Problem]:
        """List the journal's lines that cannot be read."""
        return self._journal.problems()

    def overview(self, *, source: str | None = None, project: str | None = None) -> Overview:

        since = clock.now() - timedelta(days=7)
        week: Counter[str] = Counter()
        self_counting = set()
        for store in self._reports.stores(source):
            with suppress(Refusal), refuse_on_error(store.root):
                keeper = self._catalog.source(store)
                if isinstance(keeper, KeepsHistory) and (activity := keeper.activity(since)) is not None:
                    week.update(activity)
                    self_counting.add(store.root)
        for record in Timeline(self._journal.records()).standing():
            store = record.parts[0].store if record.parts else Store("", "", "")
            ours = store.root not in self_counting and source in (None, store.source)
            if ours and record.action in _COUNTED and datetime.fromisoformat(record.time) >= since:
                week[_COUNTED[record.action]] += 1
        waiting = self._catalog.waiting(source=source, project=project)
        return Overview(
            waiting=len(waiting),
            stored=self._reports.stored(source, project),
            written=week["written"],
            forgotten=week["forgotten"],
            cited=week["cited"],
            unseen=self.unseen(),
            elsewhere=0 if source or project else sum(self._outside.elsewhere().values()),
            warnings=tuple(f"{entry.short_id}: {entry.warning}" for entry in waiting if entry.warning),
        )

    def events(self, limit: int | None = None) -> list[Event]:
        timeline = Timeline(self._journal.records())
        unseen = {record.id for record in self._unseen(timeline.records)}
        return self._events(timeline.records[::-1][:limit], timeline, unseen)

    def _events(
        self, records: Sequence[Record], timeline: Timeline, unseen: Container[str] = ()
    ) -> list[Event]:
        known = secrets_around((part for record in records for part in record.parts), self._data_dir)
        events = (self._event(record, timeline, known, record.id in unseen) for record in records)
        return [_masked(event, known) if known else event for event in events]

    def _event(self, record: Record, timeline: Timeline, known: Known, unseen: bool) -> Event:
        own = timeline.states.get(record.id)
        states = [own] if own else timeline.latest_of(record)
        undone = own.undone if own else not states
        return Event(
            id=record.id,
            time=record.time,
            actor=record.actor,
            action=record.action,
            message=record.message,
            ids=tuple(dict.fromkeys(filter(None, (*record.ids, record.result)))),
            text=record.text,
            quote=record.quote,
            diffs=diffs_of(record.parts, self._data_dir, known),
            undone=undone,
            undoable=not undone and all(state.reversible for state in states),
            unseen=unseen,
            source=record.parts[0].store.source if record.parts else None,
            project=record.parts[0].store.project if record.parts else None,
        )

    def why(self, name: str) -> list[Event]:
        timeline = Timeline(self._journal.records())
        try:
            entry = self._catalog.resolve(name)
        except Refusal as refusal:  # it may be gone, and still have a story
            if refusal.code != Code.UNKNOWN_ID:
                raise
            entry, unknown = None, refusal
        entry_id = entry.id if entry else self._catalog.spelt_out(name)
        ids = chain(timeline.records, entry_id)
        ours = self._events([r for r in timeline.records if ids & {*r.ids, r.result}], timeline)
        asked = [s for s in self._catalog.existing_stores() if not entry or s.source == entry.source]
        known = (
            real_entry(self._catalog, entry).secrets
            if entry and entry.is_stored and Flag.SECRET in entry.flags
            else ()
        )
        theirs = [
            _masked(event, known)
            for store in asked
            if isinstance(keeper := self._catalog.source(store), KeepsHistory)
            for event in keeper.history(entry_id)
            if not any(_same_change(event, own) for own in ours)
        ]
        if ours or theirs:
            return sorted(theirs + ours, key=_moment)
        if entry is None:
            raise unknown
        when = entry.date or datetime.fromtimestamp(os.path.getmtime(entry.path)).astimezone().isoformat()
        message = f"Found in {os.path.basename(entry.path)}; memo-tui has not changed it"
        return [Event(entry.id, when, entry.source, "found", message, (entry.id,), entry.text, entry.quote)]

    def unseen(self) -> int:
        return len(self._unseen(self._journal.records()))

    def mark_seen(self) -> None:
        records = self._journal.records()
        if self._unseen(records):
            write_state(self._data_dir, _SEEN, records[-1].id)

    def _unseen(self, records: Sequence[Record]) -> list[Record]:
        seen = read_state(self._data_dir, _SEEN)
        start = next((at + 1 for at, record in enumerate(records) if record.id == seen), 0)
        return [r for r in records[start:] if r.actor != PERSON and _changes_memories(r)]


def _changes_memories(record: Record) -> bool:
    return record.action not in _HARMLESS and bool(record.parts or record.action not in _FINAL)


def _reversal(action: str, originals: Sequence[Record], project: str | None) -> Receipt:
    first = originals[0]
    what = first.message if len(originals) == 1 else plural(len(originals), "change")
    others = {part.store.project for record in originals for part in record.parts} - {None, project}
    what += f" (in {', '.join(sorted(map(str, others)))})" if others else ""
    entry_id = first.ids[0] if action == "undo" and first.ids else first.result
    status = "undone" if action == "undo" else first.status
    verb = "Undid" if action == "undo" else "Redid"
    return Receipt(action, f"{verb}: {what}", entry_id, status, first.target, first.text)


def _masked(event: Event, known: Known) -> Event:
    return event._replace(
        message=mask(event.message, known=known),
        text=event.text and mask(event.text, known=known),
        quote=event.quote and mask(event.quote, known=known),
    )


def _moment(event: Event) -> datetime:
    try:
        return datetime.fromisoformat(event.time).astimezone()
    except (ValueError, OverflowError):
        return datetime.fromtimestamp(86400).astimezone()


def _same_change(theirs: Event, ours: Event) -> bool:
    """A store's record of something that we did, which our journal tells better."""
    if theirs.ids and ours.ids and theirs.ids[0] not in ours.ids:
        return False  # it tells of another memory in the chain
    return theirs.by_us and abs((_moment(theirs) - _moment(ours)).total_seconds()) < _SAME_MOMENT_SECONDS
