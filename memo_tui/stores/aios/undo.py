"""Undo by appending: retract what an action made live, and write again what it ended."""

from collections.abc import Sequence

from memo_tui.files.draft import Draft
from memo_tui.model import STORED, WAITING, Code, Refusal
from memo_tui.stores.aios.appends import Appender
from memo_tui.stores.aios.facts import Fact, short
from memo_tui.stores.aios.ledger import NOT_USEFUL, USEFUL, Ledger
from memo_tui.stores.aios.rows import Values, text_of

_WITHDRAWN = ("expire", "The proposal was undone")


def remember(draft: Draft, *, made: Sequence[Fact] = (), ended: Sequence[Fact] = ()) -> None:
    """Record what undo needs. It is keyed by id, so that several actions in one change add up."""
    draft.leave_for_undo(
        {f"made {fact.id}": None for fact in made} | {f"ended {fact.id}": None for fact in ended}
    )


def remember_signal(draft: Draft, event_id: str, signal: str) -> None:
    draft.leave_for_undo({f"signal {event_id}": signal})


def undo(left: Values, log: Appender) -> None:
    ledger = log.ledger
    for event_id, signal in _noted(left, "signal").items():
        opposite = NOT_USEFUL if signal == USEFUL else USEFUL
        log.signal(event_id, opposite)
        remember_signal(log.draft, event_id, opposite)
    made = [(_still_there(fact_id, ledger), verdict) for fact_id, verdict in _noted(left, "made").items()]
    # Redoing an accept promotes the copy of the candidate.
    promoting = next((fact for fact, verdict in made if verdict and verdict[0] == "promote"), None)
    promoted = None
    ended = filter(None, map(ledger.current, _noted(left, "ended")))
    for fact in sorted(ended, key=lambda fact: fact.is_candidate):  # a candidate names the copies it replaces
        if ledger.status(fact) in (STORED, WAITING):
            continue
        if promoting and not promoted and not fact.is_candidate:
            copy = promoted = log.copy(fact, promotionOf=promoting.id)
        else:
            copy = log.copy(fact)
        decision = ledger.decisions.get(fact.id)
        verdict = [text_of(decision, "action"), text_of(decision, "reason")] if decision else None
        log.draft.leave_for_undo({f"made {copy.id}": verdict})
    for fact, verdict in made:
        if fact.is_candidate:
            action, reason = verdict or _WITHDRAWN
            log.decide(fact, action, reason, promoted if fact is promoting else None)
        else:
            log.retract(fact)
        remember(log.draft, ended=[fact])


def _noted(left: Values, what: str) -> Values:
    return {key.partition(" ")[2]: value for key, value in left.items() if key.startswith(what + " ")}


def _still_there(fact_id: str, ledger: Ledger) -> Fact:
    fact = ledger.current(fact_id)
    status = ledger.status(fact) if fact else "removed"
    if not fact or status not in (STORED, WAITING):
        raise Refusal(f"{short(fact_id)} has been {status} since; undo that first", code=Code.CHANGED)
    return fact
