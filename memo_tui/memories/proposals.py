"""This module tells what became of a proposal, and keeps repeats and floods out of the inbox."""

import hashlib
import os
import time
from contextlib import suppress
from datetime import datetime, timedelta

from memo_tui import clock, stores
from memo_tui.analysis.secrets.scan import mask
from memo_tui.core.catalog import Catalog
from memo_tui.core.timeline import Timeline
from memo_tui.files.disk import Disk
from memo_tui.files.errors import refuse_on_error
from memo_tui.markdown.document import section_key
from memo_tui.memories.targets import ResolvedTarget
from memo_tui.model import AGENT_PREFIX, STORED, WAITING, Code, Entry, Flag, Hint, Note, Receipt, Refusal
from memo_tui.storage.journal import Journal, Record
from memo_tui.storage.state import state_lock
from memo_tui.stores.pending import changes
from memo_tui.stores.protocols import ListsDeclines
from memo_tui.stores.registry import PACKAGES, PENDING
from memo_tui.text.display import one_line
from memo_tui.text.headings import forbids, wording
from memo_tui.text.sameness import plain, says_the_same

MAX_WAITING_PER_AGENT = 50
MAX_SAVES_PER_HOUR = 100  # in auto mode, where nothing waits
_POLL_SECONDS = 0.1
_DECISIONS = ("accept", "decline", "expire")
_FINGERPRINT_FORMAT = "2"


def fingerprint(text: str) -> str:
    return f"{_FINGERPRINT_FORMAT}-{hashlib.sha256(plain(text).encode(errors='replace')).hexdigest()[:16]}"


def _is_about(record: Record, text: str, wanted: str) -> bool:
    """Tell whether a record is about this text. Old fingerprints ignored letter case, so they go by text."""
    if record.proposal and not record.proposal.startswith(f"{_FINGERPRINT_FORMAT}-"):
        return says_the_same(record.text or "", text)
    return record.proposal == wanted


def earlier_answer(catalog: Catalog, journal: Journal, note: Note, place: ResolvedTarget) -> Receipt | None:
    """Return the answer to the same proposal, if it is declined, waiting or stored already."""
    wanted = fingerprint(note.text)
    index = catalog.current()
    records = journal.records()
    about_it = [record for record in records if record.reverses or _is_about(record, note.text, wanted)]
    for record in reversed(Timeline(about_it).standing()):
        if record.action == "decline":
            return _decided(record)._replace(message=_declined_before(record.time[:10], record.reason))
        if record.target != place.target.name:
            continue
        for entry in index.find(record.result or ""):
            # An id can outlast an edit of its text.
            unchanged = any(says_the_same(entry.text, text) for text in (note.text, record.text or ""))
            if not (
                unchanged
                and _is_in_section(entry, note)
                and _is_for_the_same_project(catalog, entry, note, place)
            ):
                continue
            if entry.status == WAITING:
                return _about(entry, "Already waiting for review", record.target)
            if entry.is_stored and Flag.LOG not in entry.flags:
                return _about(entry, f"Already remembered in {place.target.label}", record.target)
    if twin := stored_twin(catalog, note, place):
        return _about(twin, f"Already remembered in {place.target.label}", place.target.name)
    return _suggested_already(catalog, note, place) or _declined_in_a_store(catalog, note.text)


def earlier_change(catalog: Catalog, journal: Journal, wanted: str) -> Receipt | None:
    """Return the answer to the change with this fingerprint, if it is declined or waits already."""
    about_it = [record for record in journal.records() if record.reverses or record.proposal == wanted]
    for record in reversed(Timeline(about_it).standing()):
        if record.action == "decline":
            return _decided(record)._replace(message=_declined_before(record.time[:10], record.reason))
        # The files are asked, since a live catalog is not refreshed within a batch.
        inbox = stores.pending_store(catalog.environment).files if record.action == "propose" else ()
        if any(changes.id_of(file.path) == record.result for file in inbox):
            return Receipt("propose", "Already waiting for review", record.result, WAITING)
    return None


def _is_in_section(entry: Entry, note: Note) -> bool:
    """Tell whether the entry is in the note's section. Under another heading it is another rule."""
    return not (note.section and entry.section) or section_key(note.section) == section_key(entry.section)


def _is_for_the_same_project(catalog: Catalog, entry: Entry, note: Note, place: ResolvedTarget) -> bool:
    """Tell whether both are for one project, since a target such as `work` serves every project."""
    if entry.source != PENDING:
        return True
    store, _ = catalog.locate(entry)
    other = catalog.source(store).as_note(entry, Disk())
    if other.project != note.project:
        return False
    there = place.environment.at(other.folder) if other.folder else place.environment
    return not place.store.project or there.project == place.environment.project


def _suggested_already(catalog: Catalog, note: Note, place: ResolvedTarget) -> Receipt | None:
    """Find the same text among the suggestions of the store's own tool.

    Such a suggestion never replaces a memory or fills a topic, so a note that does is no repeat.
    """
    name = place.target.name
    if name != place.store.source or note.options.get("supersedes") or note.options.get("topic"):
        return None
    for entry in catalog.allowed(catalog.index.entries(source=name, status=WAITING)):
        if entry.kind == "suggestion" and says_the_same(entry.text, note.text):
            return _about(entry, "Already waiting for review", name)
    return None


def _declined_in_a_store(catalog: Catalog, text: str) -> Receipt | None:
    """Find a decline of this text that the person made in a store's own tool."""
    for store in catalog.stores:
        if not (store.exists and PACKAGES[store.source].lists_declines):
            continue
        # An unreadable list is no reason to turn a proposal away.
        with suppress(Refusal), refuse_on_error(store.root):
            source = catalog.source(store)
            for decline in source.declines(Disk()) if isinstance(source, ListsDeclines) else ():
                if says_the_same(decline.text, text):
                    reason = decline.reason and mask(decline.reason)
                    message = _declined_before(decline.date, reason)
                    return Receipt("remember", message, status="declined", ok=False, reason=reason)
    return None


def stored_twin(catalog: Catalog, note: Note, place: ResolvedTarget) -> Entry | None:
    """Find the same text in the same target. In a log, only today's entry for that project counts."""
    if place.files:
        twins = [stored_twin(catalog, note, one) for one in place.files]
        return twins[0] if all(twins) else None
    target = place.target.path
    found = catalog.index.search(note.text[:300], limit=20, source=place.store.source, words_only=True)
    for entry in catalog.allowed(list(found.entries)):
        today = (entry.date, entry.project) == (str(clock.today()), note.project)
        inside = entry.path == target or entry.path.startswith(target + os.sep)
        counts = entry.is_stored and inside and (today or Flag.LOG not in entry.flags)
        said = entry.text if forbids(note.section) else wording(entry)
        if counts and _is_in_section(entry, note) and says_the_same(said, note.text):
            return entry
    return None


def lacking(catalog: Catalog, note: Note, place: ResolvedTarget) -> ResolvedTarget:
    """Return an audience without those of its files that hold the text, unless they all do."""
    files = [one for one in place.files if not stored_twin(catalog, note, one)] if place.files[1:] else []
    label = ", ".join(one.target.label for one in files)
    return place._replace(target=place.target._replace(label=label), files=tuple(files)) if files else place


def refuse_flood(catalog: Catalog, journal: Journal) -> None:
    if not catalog.actor.startswith(AGENT_PREFIX):
        return
    own = [record for record in journal.records() if record.actor == catalog.actor]
    waiting = {entry.id for entry in catalog.index.entries(status=WAITING)}
    if (
        sum(record.action == "propose" and record.result in waiting for record in own)
        >= MAX_WAITING_PER_AGENT
    ):
        message = f"{MAX_WAITING_PER_AGENT} of your proposals are waiting already, which is the limit"
        raise Refusal(f"{message}; propose no more until the person has reviewed them", code=Code.FLOOD)
    since = clock.now() - timedelta(hours=1)
    saves = sum(r.action == "remember" and datetime.fromisoformat(r.time) > since for r in own)
    if saves >= MAX_SAVES_PER_HOUR:
        raise Refusal(
            f"You have saved {saves} memories in an hour, which is the limit; stop here", code=Code.FLOOD
        )


def answer(catalog: Catalog, journal: Journal, proposal_id: str, wait: float) -> Receipt:
    deadline = time.monotonic() + wait
    while (found := _answer_now(catalog, journal, proposal_id.strip())).status == WAITING:
        if time.monotonic() >= deadline:
            break
        time.sleep(_POLL_SECONDS)
    return found


def _answer_now(catalog: Catalog, journal: Journal, proposal_id: str) -> Receipt:
    catalog.refresh()
    entry = next(iter(catalog.allowed(catalog.index.find(proposal_id))), None)
    if entry and entry.status == WAITING:
        return _about(entry, "Still waiting for review", entry.target)
    with state_lock(catalog.environment.data_dir):  # a decision is journalled just after its writes
        standing = Timeline(journal.records()).standing()
    for record in reversed(standing):
        if proposal_id.startswith(changes.ID_PREFIX) and proposal_id in {*record.ids} - {*record.ids[:1]}:
            return _decided(record._replace(action="accept"))  # it is recorded as the edit that it made
        if record.action in _DECISIONS and (entry.id if entry else proposal_id) in record.ids[:1]:
            if record.status == WAITING and record.result not in (None, proposal_id):
                return _answer_now(
                    catalog, journal, str(record.result)
                )  # it went on into a store's own queue
            decided = _decided(record)
            later = standing[standing.index(record) + 1 :]
            if any(other.action == "forget" and record.result in other.ids for other in later):
                return decided._replace(message=f"{decided.message}, and forgotten since")
            return decided
    if entry is None:
        message = f"No proposal has the id {one_line(proposal_id, 60)!r}; it may have been withdrawn"
        raise Refusal(message, code=Code.UNKNOWN_ID, hint=Hint.LIST_IDS)
    # Decided by the store's own tool, or saved without waiting.
    if entry.is_stored or entry.status == "promoted":
        return _about(entry, "Saved", None)._replace(status=STORED)
    return _about(entry, entry.status.capitalize(), None)._replace(ok=False, status="declined")


def _decided(record: Record) -> Receipt:
    saved = record.action == "accept"
    message = record.message if saved else f"Declined: {record.reason}" if record.reason else "Declined"
    status = STORED if saved else "declined"
    return Receipt(
        "remember", message, record.result, status, record.target, record.text, saved, reason=record.reason
    )


def _declined_before(day: str | None, reason: str | None) -> str:
    when, because = f"on {day}" if day else "before", f" ({reason})" if reason else ""
    return f"The person declined this {when}{because}; do not propose it again"


def _about(entry: Entry, message: str, target: str | None) -> Receipt:
    return Receipt("remember", message, entry.id, entry.status, target, entry.text, path=entry.path)
