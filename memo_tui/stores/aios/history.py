"""Tell how a fact came to be: its proposal, its promotion, and the facts before and after it."""

from collections import defaultdict
from collections.abc import Iterator

from memo_tui.model import PERSON, SCRIPT, Event, agent
from memo_tui.stores.aios.facts import POLICY, Fact, short
from memo_tui.stores.aios.ledger import Ledger
from memo_tui.stores.aios.rows import stamp, text_of

_DECISIONS = {"reject": ("decline", "Declined"), "expire": ("expire", "Expired")}


def history(ledger: Ledger, entry_id: str) -> list[Event]:
    if entry_id not in ledger.facts:
        return []
    chain = _chain(ledger, entry_id)
    events = [event for fact in ledger.facts.values() if fact.id in chain for event in _events(fact, ledger)]
    return sorted(events, key=lambda event: event.time)


def _chain(ledger: Ledger, entry_id: str) -> set[str]:
    earlier: dict[str, list[str]] = {}
    later: dict[str, list[str]] = defaultdict(list)
    for fact in ledger.facts.values():
        replaced = _replaced(fact, ledger)
        earlier[fact.id] = [*replaced, fact.field("promotionOf"), fact.field("restores")]
        for old in filter(None, earlier[fact.id]):
            if not (
                fact.is_candidate and old in replaced
            ):  # a mere proposal is no part of the old fact's story
                later[old].append(fact.id)
    chain = {entry_id}
    for links in (later, earlier):
        pending = list(chain)
        while pending:
            new = set(links.get(pending.pop(), ())) - chain
            chain |= new
            pending += new
    return chain


def _replaced(fact: Fact, ledger: Ledger) -> list[str]:
    named = filter(None, map(ledger.facts.get, fact.supersedes))
    return [old.id for old in named if old.audience == fact.audience and not old.is_retraction]


def _events(fact: Fact, ledger: Ledger) -> Iterator[Event]:
    action, message = _told(fact, ledger)
    if fact.evidence:
        message += f" (evidence: {fact.evidence})"
    ids = tuple(_replaced(fact, ledger)) if fact.is_retraction else (fact.id, *_replaced(fact, ledger))
    text = None if fact.is_retraction else fact.text
    time, by_us = stamp(fact.written or fact.valid_from), fact.provenance("policyRevision") == POLICY
    yield Event(short(fact.id), time, _actor(fact), action, message, ids, text, by_us=by_us)
    decision = ledger.decisions.get(fact.id, {})
    if told := _DECISIONS.get(text_of(decision, "action")):
        message = f"{told[1]} {short(fact.id)}: {text_of(decision, 'reason')}"
        receipt_id, time = text_of(decision, "receiptId")[:8], text_of(decision, "at")
        by_us = text_of(decision.get("authorization"), "policyRevision") == POLICY
        yield Event(receipt_id, time, PERSON, told[0], message, (fact.id,), by_us=by_us)


def _told(fact: Fact, ledger: Ledger) -> tuple[str, str]:
    name, replaced = short(fact.id), " and ".join(map(short, _replaced(fact, ledger)))
    if fact.is_retraction:
        return "forget", f"Retracted {replaced}"
    if original := fact.field("restores"):
        return "undo", f"Brought {short(original)} back as {name}"
    if fact.is_candidate:
        return "propose", f"Proposed {name}" + (f" to supersede {replaced}" if replaced else "")
    if candidate := fact.field("promotionOf"):
        return "accept", f"Promoted {short(candidate)} to {name}" + (
            f", superseding {replaced}" if replaced else ""
        )
    return ("supersede", f"{name} superseded {replaced}") if replaced else ("remember", f"Saved {name}")


def _actor(fact: Fact) -> str:
    producer = fact.provenance("producerType")
    if producer in ("human", "manual") or not (producer or fact.is_candidate):
        return PERSON
    return agent(fact.agent) if fact.agent else SCRIPT
