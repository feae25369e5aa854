"""Read an AIOS store and plan changes to it."""

import json
import os
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import ClassVar

from memo_tui import clock
from memo_tui.files.disk import Disk
from memo_tui.files.draft import Draft
from memo_tui.files.encoding import Decoded
from memo_tui.markdown.standalone import dated
from memo_tui.model import (
    ALWAYS,
    PERSON,
    SCRIPT,
    STORED,
    WAITING,
    Budget,
    Code,
    Decision,
    Entry,
    Event,
    Lock,
    Note,
    Part,
    Problem,
    Reading,
    Receipt,
    Refusal,
    StoreFile,
    Takes,
    Target,
)
from memo_tui.stores import aios
from memo_tui.stores.aios import copies, erasure, history, outline, pinned, proposals, reader, undo
from memo_tui.stores.aios.appends import REASON_CHARACTERS, Appender
from memo_tui.stores.aios.facts import SHARED, Fact, short, space_key
from memo_tui.stores.aios.ledger import OUTCOMES, USEFUL, Ledger
from memo_tui.stores.aios.rows import dumped, read_rows, stamp, text_of
from memo_tui.stores.contract import Source
from memo_tui.stores.protocols import (
    Budgeted,
    Citable,
    Erasable,
    Expirable,
    Guarded,
    KeepsHistory,
    Logged,
    Repairable,
    Reviewable,
    Writable,
)
from memo_tui.text.display import one_line, short_path
from memo_tui.text.sameness import plain

_OPTIONS = ("evidence", "entities", "confidence", "scope", "supersedes", "date")
_TELLING_KEYS = (
    *("text", "claimStatus", "evidenceRef", "validAt", "scope", "supersedes"),
    *("candidateId", "action", "decision", "reason"),
)
_ACCEPTED = "Accepted in review"


class AiosSource(
    Source,
    Logged,
    Writable,
    Reviewable,
    Expirable,
    Citable,
    Guarded,
    Budgeted,
    KeepsHistory,
    Erasable,
    Repairable,
):
    append_only = True
    role_loads: ClassVar = {"pinned": ALWAYS}
    other_markdown = ("context-db/*",)
    _folded: tuple[Disk, int, Ledger] | None = None

    @property
    def layout(self) -> aios.Layout:
        repository = self.environment.repository
        return aios.layout_of(
            self.store.root, self.store.boundary or (repository.top if repository else None)
        )

    def _ledger(self, disk: Disk) -> Ledger:
        """Return the ledger.

        It is kept while the draft is unchanged, so that one action folds the log once.
        """
        if not isinstance(disk, Draft):
            return Ledger(self.layout, disk)
        steps = len(disk.change().steps)
        if not self._folded or self._folded[:2] != (disk, steps):
            self._folded = (disk, steps, Ledger(self.layout, disk))
        return self._folded[2]

    # Reading

    def budget(self, file: StoreFile, disk: Disk) -> Budget | None:
        if file.role != "pinned":
            return None
        text, limit = disk.text(file.path), pinned.limit(self.environment.variables)
        return Budget(file.path, pinned.size(text), limit, "characters", "AIOS", pinned.unserved(text, limit))

    def read(self, file: StoreFile, disk: Disk) -> Reading:
        if file.role == "pinned":
            return Reading(tuple(pinned.entries(file.path, disk)))
        return reader.read(self._ledger(disk), file, disk)

    def file_at(self, path: str) -> StoreFile:
        file = super().file_at(path)
        role = (
            "events"
            if path == self.layout.events
            else "pinned"
            if os.path.dirname(path) == self.layout.pinned
            else ""
        )
        return file._replace(role=role, reviewed=True) if role else file

    def log_file(self) -> StoreFile:
        return self.file_at(self.layout.events)

    def outline(self, disk: Disk) -> bytes:
        ledger = self._ledger(disk)
        # The facts of a file that cannot be read would all seem to be removed.
        _refuse_faults([problem for problem in ledger.problems if problem.line is None])
        return outline.outline(ledger)

    def outlined(self, disk: Disk) -> dict[str, str]:
        return outline.outlined(self._ledger(disk))

    def history(self, entry_id: str) -> Sequence[Event]:
        return history.history(Ledger(self.layout, Disk()), entry_id)

    def check(self, disk: Disk) -> Sequence[Problem]:
        is_reported = any(file.role == "events" for file in self.store.files)
        ledger = Ledger(self.layout, disk)
        problems = [] if is_reported else list(ledger.problems)
        if unreadable := list(copies.unreadable(self.layout, disk)):
            return problems + unreadable
        if ledger.shown_retractions() or copies.outlived(ledger, disk):
            cause = "AIOS still shows facts that you forgot or edited, or the notes that retracted them"
            problems.append(Problem(self.layout.events, None, cause, "Hide them from AIOS"))
        for copy in copies.differing_pins(self.layout, disk):
            cause = "AIOS's agents read this copy of the pinned notes, and it differs from them"
            problems.append(Problem(copy, None, cause, "Replace it by the pinned notes"))
        return problems

    def targets(self, disk: Disk) -> Sequence[Target]:
        root = self.store.root
        is_usual = self.environment.only_folder or any(
            s.root == root for s in aios.project_stores(self.environment)
        )
        name, label = aios.NAME if is_usual else root, f"AIOS facts of {self.store.project}"
        takes = (Takes.CHECKPOINT, Takes.CONCLUSION) if self.store.exists else (Takes.CHECKPOINT,)
        target = Target(name, label, aios.NAME, root, self.layout.events, readers=aios.READERS)
        return [
            target._replace(
                options=_OPTIONS, takes=takes if is_usual or not self.environment.all_projects else ()
            )
        ]

    @staticmethod
    def diff_line(line: str) -> str:
        try:
            row = json.loads(line)
            telling = {key: row[key] for key in _TELLING_KEYS if key in row}
        except (ValueError, TypeError, RecursionError):
            return line
        return json.dumps(telling, ensure_ascii=False)[:-1] + ", …}" if telling else line

    def as_note(self, entry: Entry, disk: Disk) -> Note:
        details = dict(entry.details)
        options = {
            key.lower(): details[key] for key in ("Evidence", "Confidence", "Entities") if key in details
        }
        return super().as_note(entry, disk)._replace(options=options)

    def standalone(self, entry: Entry, note: Note, target: Target, disk: Disk) -> str:
        """Add the day from which a fact holds, where that is not just the day it was written."""
        fact = self._ledger(disk).facts.get(entry.id)
        chosen = fact and fact.written and fact.written.date() != fact.valid_from.date()
        text = super().standalone(entry, note, target, disk)
        return dated(text, entry.date) if chosen and target.source != entry.source else text

    # Planning

    def locks(self) -> Sequence[Lock]:
        path = os.path.join(self.store.root, "memo", ".locks", "canonical-events.lock")
        holder = {"lockId": str(uuid.uuid4()), "pid": os.getpid(), "acquiredAt": stamp(clock.utc_now())}
        return [Lock(path, created=True, content=dumped({"schemaVersion": 1, **holder}) + "\n")]

    def _log(self, draft: Draft) -> Appender:
        """Return an appender. Every append starts here, so none is made to a store with a torn line."""
        ledger = self._ledger(draft)
        _refuse_faults(
            [problem for problem in ledger.problems if not problem.path.endswith(aios.SESSION_FILE)]
        )
        log = Appender(ledger, draft)
        for candidate in ledger.unreceipted():
            log.decide(candidate, "promote", _ACCEPTED, ledger.promotions[candidate.id])
        log.catch_up()
        return log

    def _space(self, disk: Disk) -> str:
        """Return the space that AIOS is using, which is the only one that it recalls from."""
        state = read_rows(os.path.join(self.layout.context, ".workspace-memory.json"), disk).rows
        chosen = self.environment.variables.get("WORKSPACE_MEMORY_SPACE", "").strip()
        return chosen or (text_of(state[0].values, "activeSpace") if state else "") or "default"

    @contextmanager
    def _pinning(self, path: str, draft: Draft) -> Iterator[None]:
        """Surround a change to pinned notes. Past its limit, AIOS could pin nothing more."""
        before, limit = pinned.size(draft.text(path)), pinned.limit(self.environment.variables)
        with copies.following(self.layout, path, draft):
            yield
        if (after := pinned.size(draft.text(path))) > max(before, limit):
            raise Refusal(
                f"AIOS's pinned notes would hold {after:,} characters, and its limit is {limit:,}; "
                "shorten the text or forget a pinned note first",
                code=Code.FULL,
            )

    def repair(self, problem: Problem, draft: Draft) -> Receipt:
        if path := copies.differing_pins(self.layout, draft).get(problem.path):
            draft.write(problem.path, draft.text(path))
            return Receipt("mend", "Renewed AIOS's copy of the pinned notes", path=problem.path)
        self._log(draft)
        return Receipt("mend", "AIOS no longer shows what you forgot or edited", path=problem.path)

    def propose(self, note: Note, target: Target, draft: Draft) -> Receipt | None:
        if note.options.get("kind") == Takes.CHECKPOINT:
            return None
        log = self._log(draft)
        claim = proposals.claim_from(note, log.ledger, self._space(draft))
        if known := self._answer_to_repeat(claim, log.ledger, (STORED, WAITING, OUTCOMES["reject"])):
            return known
        candidate = log.propose(claim, note.author or SCRIPT)
        undo.remember(draft, made=[candidate])
        return self._receipt(
            "remember", f"Waiting for review: AIOS candidate {short(candidate.id)}", candidate, WAITING
        )

    def add(self, note: Note, target: Target, draft: Draft) -> Receipt:
        if note.options.get("kind") == Takes.CHECKPOINT:
            self._log(draft)
            path = os.path.join(self.layout.pinned, f"{space_key(self._space(draft))}.md")
            with self._pinning(path, draft):
                added = pinned.add_checkpoint(path, note.text, draft)
            return self._pinned_receipt("checkpoint", "Pinned a checkpoint in AIOS", added)
        log = self._log(draft)
        claim = proposals.claim_from(note, log.ledger, self._space(draft))
        proposals.required_evidence(claim.evidence, "An AIOS fact")
        if known := self._answer_to_repeat(claim, log.ledger, (STORED,)):
            raise Refusal(f"{known.message}; edit that one instead", code=Code.DUPLICATE)
        fact = self._promote(log, log.propose(claim, note.author or PERSON), claim, "Saved by the person")
        return self._receipt("remember", f"Saved to AIOS as {short(fact.id)}{_superseding(fact)}", fact)

    def _answer_to_repeat(
        self, claim: proposals.Claim, ledger: Ledger, statuses: Sequence[str]
    ) -> Receipt | None:
        said = plain(claim.text)
        twins = [
            fact
            for fact in ledger.facts.values()
            if (fact.space, fact.scope) == (space_key(claim.space), claim.scope)
            and plain(fact.text) == said
            and (fact.scope == SHARED or fact.agent == claim.agent)
            and fact.id not in (*claim.supersedes, *ledger.copies)
        ]
        status, twin = next(((s, f) for s in statuses for f in twins if ledger.status(f) == s), ("", None))
        if not twin:
            return None
        if status in (STORED, WAITING):
            return self._receipt("remember", f"Already {status} in AIOS as {short(twin.id)}", twin, status)
        reason = text_of(ledger.decisions[twin.id], "reason")
        receipt = self._receipt("remember", f"Declined before: {one_line(reason)}", twin, "declined")
        return receipt._replace(ok=False, reason=reason)

    def accept(self, entry: Entry, decision: Decision, draft: Draft) -> Receipt:
        log = self._log(draft)
        ledger, name = log.ledger, entry.short_id
        candidate = ledger.facts[entry.id]
        if promoted := ledger.promotions.get(entry.id):
            return self._receipt("accept", f"Finished accepting {name} as {short(promoted.id)}", promoted)
        evidence = proposals.checked_evidence(decision.evidence) or candidate.evidence
        claim = proposals.claim_of(candidate)._replace(evidence=proposals.required_evidence(evidence, name))
        if decision.text is not None and decision.text.strip() != candidate.text:
            claim = claim._replace(text=proposals.checked_fact(decision.text))
        replaced = ledger.replaced_by(candidate)
        if decision.replaces and (old := ledger.facts.get(decision.replaces.id)):
            if ledger.status(old) != STORED:
                raise Refusal(f"{short(old.id)} is no longer a live fact; look again", code=Code.CHANGED)
            replaced += [old] if old.audience == candidate.audience else []
        fact = self._promote(log, candidate, proposals.superseding(claim, replaced), _ACCEPTED)
        undo.remember(draft, ended=[candidate])
        return self._receipt(
            "accept", f"Accepted {name} into AIOS as {short(fact.id)}{_superseding(fact)}", fact
        )

    def _promote(self, log: Appender, candidate: Fact, claim: proposals.Claim, reason: str) -> Fact:
        replaced = [log.ledger.facts[old] for old in claim.supersedes]
        if candidate.self_verified:  # AIOS would recall both
            claim = claim._replace(supersedes=[*claim.supersedes, candidate.id])
        fact = log.verify(claim, "memo-tui:accept", candidate, promotionOf=candidate.id)
        log.decide(candidate, "promote", reason, fact)
        undo.remember(log.draft, made=[fact], ended=replaced)
        return fact

    def mark_moved(self, entry: Entry, saved: Receipt, draft: Draft) -> None:
        self._close(entry, "promote", f"Saved to {os.path.basename(saved.path or '') or saved.target}", draft)

    def decline(self, entry: Entry, reason: str | None, draft: Draft) -> Receipt:
        reason = (reason or "").strip() or "Declined in review"
        if len(reason) > REASON_CHARACTERS:
            raise Refusal(
                f"An AIOS reason holds {REASON_CHARACTERS} characters and this has {len(reason)}; shorten it"
            )
        candidate = self._close(entry, "reject", reason, draft)
        receipt = self._receipt("decline", f"Declined {entry.short_id}", candidate, "declined")
        return receipt._replace(text=entry.text, reason=reason)

    def expire(self, entry: Entry, draft: Draft) -> Receipt:
        candidate = self._close(entry, "expire", "Out of date", draft)
        return self._receipt("expire", f"Closed {entry.short_id} as out of date", candidate, "expired")

    def _close(self, entry: Entry, action: str, reason: str, draft: Draft) -> Fact:
        log = self._log(draft)
        candidate = log.ledger.facts[entry.id]
        if candidate.self_verified:  # for AIOS it is live, and has ended what it names
            for old in log.ledger.replaced_by(candidate):
                log.copy(old)
            log.retract(candidate)
        log.decide(candidate, action, reason)
        undo.remember(draft, ended=[candidate])
        return candidate

    def edit(self, entry: Entry, text: str, draft: Draft) -> Receipt:
        if text.strip() == entry.text:
            raise Refusal(f"{entry.short_id} already reads that way; nothing was changed")
        log = self._log(draft)
        if entry.kind != "fact":
            with self._pinning(entry.path, draft):
                edited = pinned.edit(entry, text, draft)
            return self._pinned_receipt("edit", "Edited the pinned note", edited)
        old = log.ledger.facts[entry.id]
        claim = proposals.claim_of(old)._replace(
            text=proposals.checked_fact(text), valid_from=log.ledger.now, supersedes=[old.id]
        )
        fact = log.verify(claim, "memo-tui:edit", old)
        undo.remember(draft, made=[fact], ended=[old])
        return self._receipt("edit", f"Saved as {short(fact.id)}{_superseding(fact)}", fact)

    def forget(self, entry: Entry, draft: Draft) -> Receipt:
        log = self._log(draft)
        if entry.kind != "fact":
            with self._pinning(entry.path, draft):
                pinned.forget(entry, draft)
            return self._pinned_receipt("forget", "Forgot the pinned note", entry)._replace(
                status="forgotten"
            )
        fact = log.ledger.facts[entry.id]
        log.retract(fact)
        undo.remember(draft, ended=[fact])
        return self._receipt("forget", f"Retracted {entry.short_id} in AIOS", fact, "forgotten")

    def record_files(self) -> Sequence[str]:
        return erasure.record_files(self.layout)

    def erase(self, wipe: Callable[[str], str], draft: Draft) -> None:
        erasure.erase(Ledger(self.layout, draft), wipe, draft)

    def move(self, entry: Entry, note: Note, target: Target, draft: Draft) -> Receipt | None:
        raise Refusal(f"{entry.short_id} is in AIOS already, which has no sections; choose another store")

    def rewrite(self, file: StoreFile, text: str, draft: Draft) -> Receipt:
        if file.role != "pinned":
            raise Refusal("AIOS's logs are only appended to; edit the fact instead")
        with self._pinning(file.path, draft):
            draft.write(file.path, text)
        return Receipt("edit", "Saved the pinned notes", status=STORED, path=file.path)

    def restore(self, file: StoreFile, earlier: Decoded | None, draft: Draft) -> None:
        if file.role == "events":
            outline.restore(earlier.text if earlier else "", self._log(draft))
        else:
            with copies.following(self.layout, file.path, draft):
                super().restore(file, earlier, draft)

    def cite(self, entry: Entry, draft: Draft) -> Receipt:
        log = self._log(draft)
        _refuse_faults(read_rows(self.layout.feedback, draft).problems)
        log.signal(entry.id, USEFUL)
        undo.remember_signal(draft, entry.id, USEFUL)
        return self._receipt("cite", f"Marked {entry.short_id} as useful", log.ledger.facts[entry.id])

    def undo(self, part: Part, draft: Draft) -> None:
        if any(patch.path == self.layout.feedback for patch in part.patches):
            _refuse_faults(read_rows(self.layout.feedback, draft).problems)
        undo.undo(part.undo, self._log(draft))
        notes = tuple(patch for patch in part.patches if patch.path.lower().endswith(".md"))
        super().undo(part._replace(patches=notes), draft)

    def _receipt(self, action: str, message: str, fact: Fact, status: str = STORED) -> Receipt:
        warnings = []
        if action in ("remember", "accept") and fact.evidence and not proposals.is_reference(fact.evidence):
            warnings.append(f"AIOS expects as evidence {proposals.EVIDENCE_FORMS}")
        if action == "remember" and fact.scope != SHARED and not fact.agent:
            warnings.append("It is private and names no agent, so no agent will recall it")
        return Receipt(
            action,
            message,
            fact.id,
            status,
            self.targets(Disk())[0].name,
            fact.text,
            path=fact.row.path,
            project=self.store.project,
            date=str(fact.valid_from.date()),
            readers=aios.READERS,
            warnings=tuple(warnings),
        )

    def _pinned_receipt(self, action: str, message: str, entry: Entry) -> Receipt:
        target = self.targets(Disk())[0].name
        return Receipt(
            action, message, entry.id, STORED, target, entry.text, path=entry.path, readers=aios.READERS
        )


def _superseding(fact: Fact) -> str:
    return f", superseding {' and '.join(map(short, fact.supersedes))}" if fact.supersedes else ""


def _refuse_faults(problems: Sequence[Problem]) -> None:
    if problems:
        first = problems[0]
        place = short_path(first.path) + (f":{first.line}" if first.line else "")
        raise Refusal(f"{place}: {first.message}", code=Code.MALFORMED)


SOURCE = AiosSource
