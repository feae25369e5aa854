"""Plan appends of events, receipts and feedback, in the form that AIOS writes them."""

import hashlib
import os
import re
import uuid
from typing import Any

from memo_tui.files.draft import Draft
from memo_tui.model import AGENT_PREFIX, PERSON
from memo_tui.stores.aios import copies
from memo_tui.stores.aios.facts import POLICY, RETRACTION, SHARED, Fact, short, space_key
from memo_tui.stores.aios.ledger import RECEIPT, Ledger, seq_of, split_path
from memo_tui.stores.aios.proposals import Claim, claim_of
from memo_tui.stores.aios.rows import Row, Values, append_row, dumped, stamp, texts_of

CAPABILITY = "memo:promote-shared"
REASON_CHARACTERS = 500
_TAG = re.compile(r"(?<![A-Za-z0-9_/&#])#(\w[\w-]*)")
# Everything else of an event, known to us or not, is carried over to a copy of it.
_RENEWED = {
    *(
        "schemaVersion",
        "eventId",
        "storage",
        "space",
        "spaceKey",
        "seq",
        "ts",
        "role",
        "kind",
        "text",
        "refs",
    ),
    *("scope", "agent", "claimStatus", "provenance", "entities", "confidence", "evidenceRef", "evidence_ref"),
    *("promotionOf", "restores", "validAt", "supersedes", "turn"),
}


def _principal(actor: str, agent: str = "") -> dict[str, str]:
    if actor == PERSON:
        producer, principal = "human", "local-user"
    elif actor.startswith(AGENT_PREFIX):
        producer, principal = "agent", f"agent:{agent}"
    else:
        producer, principal = "tool", "memo-tui:script"
    empty = dict.fromkeys(("sessionId", "runId", "activationId"), "")
    return {"producerType": producer, "principalId": principal, "agentId": agent, **empty}


def _provenance(actor: str, source: str, agent: str = "") -> Values:
    return {
        "schemaVersion": 1,
        "trust": "local_manual" if actor == PERSON else "runtime_attested",
        **_principal(actor, agent),
        "policyRevision": POLICY,
        "sourceRef": source,
        "sourceHash": "",
        "capabilities": [CAPABILITY] if actor == PERSON else [],
    }


class Appender:
    """An appender adds rows to a draft, and keeps the ledger in step with it."""

    def __init__(self, ledger: Ledger, draft: Draft) -> None:
        self.ledger = ledger
        self.draft = draft

    def propose(self, claim: Claim, actor: str) -> Fact:
        provenance = _provenance(actor, "memo-tui:add", claim.agent)
        return self._event(claim, "candidate", provenance, None, {})

    def verify(self, claim: Claim, source: str, like: Fact | None = None, **links: str) -> Fact:
        """Append a fact that the person stands behind. Only a private one keeps its agent."""
        claim = claim._replace(agent="") if claim.scope == SHARED else claim
        fact = self._event(claim, "verified", _provenance(PERSON, source), like, links)
        if not fact.is_retraction:
            copies.add(self.ledger.layout, fact, self.draft)
        if claim.supersedes and "eventId" not in links:
            self._drop_copies()
        return fact

    def retract(self, fact: Fact) -> None:
        self._end(fact, f"Retracted {fact.id}", [fact.id])

    def catch_up(self) -> None:
        """Finish the forgets and edits that AIOS still shows traces of."""
        shown: dict[tuple[str, str, str], list[Fact]] = {}
        for retraction in self.ledger.shown_retractions():
            shown.setdefault(retraction.audience, []).append(retraction)
        for alike in shown.values():
            self._end(alike[0], "Closed earlier retractions", [retraction.id for retraction in alike])
        self._drop_copies()

    def _end(self, like: Fact, text: str, ids: list[str]) -> None:
        """End events without leaving a memory in their place.

        Only an event can end one, and AIOS recalls any event that has not been ended itself. So two are
        written, which end each other.
        """
        claim = Claim(text, self.ledger.now, claim_of(like).space, like.scope, like.agent)
        second = self._new_id(like.space)
        first = self.verify(claim._replace(supersedes=[*ids, second]), RETRACTION)
        closing = claim._replace(text=f"End of {short(first.id)}", supersedes=[first.id])
        self.verify(closing, RETRACTION, eventId=second)

    def _drop_copies(self) -> None:
        copies.remove(self.ledger.layout, copies.outlived(self.ledger, self.draft), self.draft)

    def _new_id(self, space: str) -> str:
        return f"memo:{space}:{re.sub('[^0-9]', '', stamp(self.ledger.now))}-{uuid.uuid4().hex[:8]}"

    def copy(self, fact: Fact, **links: str) -> Fact:
        """Write an ended fact again under a new id, for undo, because nothing revives an ended event."""
        claim = claim_of(fact)
        if not fact.is_candidate:
            return self.verify(
                claim._replace(supersedes=[fact.id]), "memo-tui:undo", fact, restores=fact.id, **links
            )
        current = [found.id for found in map(self.ledger.current, fact.supersedes) if found]
        provenance = fact.row.values.get("provenance")
        if not isinstance(provenance, dict):
            provenance = _provenance("", "memo-tui:undo", fact.agent)
        return self._event(
            claim._replace(supersedes=current), "candidate", provenance, fact, {"restores": fact.id}
        )

    def _event(self, claim: Claim, status: str, provenance: Values, like: Fact | None, links: Values) -> Fact:
        layout, now, key = self.ledger.layout, stamp(self.ledger.now), space_key(claim.space)
        folder = os.path.join(layout.events, key)
        is_split = layout.storage == "split"
        seq = 1 + (
            max(map(seq_of, self.ledger.split_files(folder)), default=0)
            if is_split
            else self.ledger.highest_seq
        )
        same_text = like is not None and like.text == claim.text
        optional = {
            "entities": list(claim.entities),
            "confidence": claim.confidence,
            "evidenceRef": claim.evidence,
        }
        event: dict[str, Any] = {
            "schemaVersion": 1,
            "eventId": self._new_id(key),
            "storage": layout.storage,
            "space": claim.space,
            "spaceKey": key,
            "seq": seq,
            "ts": now,
            "role": "user" if provenance.get("producerType") == "human" else "assistant",
            "kind": "memo",
            "text": claim.text,
            "refs": texts_of(like.row.values, "refs") if like and same_text else _tags(claim.text),
            "scope": claim.scope,
            "agent": claim.agent,
            "claimStatus": status,
            "provenance": provenance,
            **{name: value for name, value in optional.items() if value},
            **links,
            "validAt": stamp(min(claim.valid_from, self.ledger.now)),
            **({"supersedes": list(claim.supersedes)} if claim.supersedes else {}),
            "turn": {
                "turnType": "side",
                "environment": "candidate-governance" if "promotionOf" in links else "memo",
                "outcome": "success",
            },
        }
        if like and not like.from_session:
            event |= {name: value for name, value in like.row.values.items() if name not in _RENEWED}
        path = split_path(folder, seq) if is_split else layout.events
        append_row(path, dumped(event, indent=2 if is_split else None), self.draft)
        self.ledger.take_event(Row(event, path, 1))
        return self.ledger.facts[event["eventId"]]

    def decide(self, candidate: Fact, action: str, reason: str, promoted: Fact | None = None) -> None:
        receipt_id = str(uuid.uuid4())
        source_type = "session-close" if candidate.from_session else "memo-event"
        digest = hashlib.sha256(dumped(candidate.row.values).encode()).hexdigest()
        receipt = {
            "schemaVersion": 1,
            "kind": RECEIPT,
            "receiptId": receipt_id,
            "receiptRef": f"contextdb:governance/memory-candidates.jsonl#{receipt_id}",
            "candidateId": candidate.id,
            "sourceType": source_type,
            "action": action,
            "decision": "ALLOW",
            "reason": reason,
            "reasonCode": "authorized",
            "at": stamp(self.ledger.now),
            "principal": _principal(PERSON),
            "authorization": {"capability": CAPABILITY, "policyRevision": POLICY},
            "source": {"ref": f"{source_type}:{candidate.id}", "hash": digest},
            **({"promotedEventId": promoted.id} if promoted else {}),
        }
        append_row(self.ledger.layout.receipts, dumped(receipt), self.draft)
        self.ledger.take_receipt(receipt)

    def signal(self, event_id: str, signal: str) -> None:
        head = {"schemaVersion": 1, "kind": "aios.memory-recall-feedback", "at": stamp(self.ledger.now)}
        row = {**head, "signal": signal, "query": "", "sessionId": "", "agent": "", "eventId": event_id}
        append_row(self.ledger.layout.feedback, dumped(row), self.draft)


def _tags(text: str) -> list[str]:
    return list(dict.fromkeys(_TAG.findall(text)))
