"""Read AIOS's events and candidates as entries."""

from memo_tui.files.disk import Disk
from memo_tui.model import PERSON, STORED, WAITING, Entry, EntryAction, Flag, Reading, StoreFile
from memo_tui.stores.aios import NAME
from memo_tui.stores.aios.facts import SHARED, Fact, short
from memo_tui.stores.aios.ledger import Ledger, useful_marks
from memo_tui.stores.aios.rows import read_rows, text_of, texts_of
from memo_tui.text.display import plural


def read(ledger: Ledger, file: StoreFile, disk: Disk) -> Reading:
    sessions = file.role == "sessions"
    feedback, feedback_problems = read_rows(ledger.layout.feedback, disk)
    marks = useful_marks(feedback)
    facts = [
        fact for fact in ledger.facts.values() if fact.from_session == sessions and not fact.is_retraction
    ]
    entries = tuple(_entry(fact, ledger, marks[fact.id]) for fact in facts)
    problems = [*ledger.problems, *feedback_problems]
    own = [problem for problem in problems if problem.path.startswith(ledger.layout.sessions) == sessions]
    return Reading(entries, tuple(own))


def _entry(fact: Fact, ledger: Ledger, marks: int) -> Entry:
    status = ledger.status(fact)
    is_private = fact.scope != SHARED
    details = {
        "Evidence": fact.evidence,
        "Confidence": fact.field("confidence"),
        "Entities": ", ".join(texts_of(fact.row.values, "entities")),
        "Proposed by": fact.agent if fact.is_candidate else "",
        "Scope": f"{fact.scope.removeprefix('agent_')} to {fact.agent or 'no agent'}" if is_private else "",
        "Useful": plural(marks, "time") if marks else "",
    }
    entry = Entry(
        fact.id,
        NAME,
        "candidate" if fact.is_candidate else "fact",
        status,
        fact.text,
        fact.row.path,
        fact.row.line,
        section=None if fact.space == "default" else fact.space,
        date=str(fact.valid_from.date()) if fact.written or fact.field("validAt") else None,
        end_line=fact.row.line,
        context=details["Entities"] or None,
        actions=(EntryAction.EDIT, EntryAction.FORGET, EntryAction.MOVE, EntryAction.CITE)
        if status == STORED
        else (),
        readers=(f"AIOS ({fact.agent or 'no agent'} only)",) if is_private else (),
        flags=(Flag.CITED,) if marks else (),
        details=tuple((label, value) for label, value in details.items() if value),
        aliases=(short(fact.id),) if len(fact.id) > 8 else (),
        owner=(fact.agent or PERSON) if is_private else None,
    )
    if status == WAITING:
        return _waiting(entry, fact, ledger)
    return _decided(entry, fact, ledger) if fact.is_candidate else _stored(entry, fact, ledger)


def _waiting(entry: Entry, fact: Fact, ledger: Ledger) -> Entry:
    replaced = ledger.replaced_by(fact)
    warning = None
    if not fact.evidence:
        warning = "Needs evidence before it can be accepted"
    elif fact.self_verified:
        warning = "Its agent marked it verified without you, so AIOS recalls it until you decline it"
    elif fact.supersedes and not replaced:
        warning = "The fact that it would replace has ended already"
    return entry._replace(
        actions=(EntryAction.ACCEPT, EntryAction.DECLINE, EntryAction.EXPIRE, EntryAction.RETARGET),
        before="\n".join(old.text for old in replaced) or None,
        related=tuple(old.id for old in replaced),
        details=(*entry.details, *(("Replaces", short(old.id)) for old in replaced)),
        warning=warning,
    )


def _decided(entry: Entry, fact: Fact, ledger: Ledger) -> Entry:
    decision = ledger.decisions.get(fact.id)
    promotion = ledger.promotions.get(fact.id)
    promoted_id = promotion.id if promotion else text_of(decision, "promotedEventId")
    reason = text_of(decision, "reason")
    return entry._replace(
        actions=(EntryAction.ACCEPT,) if promotion and not decision else (),  # only its receipt is missing
        related=(promoted_id,) if promoted_id else (),
        details=(*entry.details, ("Reason", reason)) if reason else entry.details,
    )


def _stored(entry: Entry, fact: Fact, ledger: Ledger) -> Entry:
    details = [("Replaces", short(old)) for old in fact.supersedes]
    if successor := ledger.successor(fact):
        day = str(successor.valid_from.date())
        ended = (
            ("Forgotten", day)
            if successor.is_retraction
            else ("Replaced by", f"{short(successor.id)} on {day}")
        )
        details.append(ended)
    related = (fact.field("promotionOf"), fact.field("restores"), *fact.supersedes)
    return entry._replace(details=(*entry.details, *details), related=tuple(filter(None, related)))
