"""Check that a proposal holds one fact, its entities, an absolute date, one evidence and a confidence."""

import json
import re
from collections.abc import Sequence
from datetime import UTC, date, datetime
from typing import NamedTuple

from memo_tui import clock
from memo_tui.model import AGENT_PREFIX, STORED, Code, Hint, Note, Refusal
from memo_tui.stores.aios.facts import SHARED, Fact, scope_named, short, space_key
from memo_tui.stores.aios.ledger import Ledger
from memo_tui.stores.aios.rows import texts_of, time_of
from memo_tui.text.display import one_line
from memo_tui.text.relative_dates import find_relative_date

EVIDENCE_FORMS = "a command with its exit code, a file:line or a document's path"
MOST_ENTITIES = 24
MOST_EVIDENCE_CHARACTERS = 1000
_EXIT_CODE = re.compile(r"(?:\bexit(?: code| status)?|退出码)[ :=]{0,2}[0-9]+", re.IGNORECASE)
_PLACE = re.compile(r"\S+:[0-9]+(?:[-:][0-9]+)?|[^\s/]\S*\.[A-Za-z]\w{0,7}(?:#\S*)?|\S+/\S+")
_SPACED_PATH = re.compile(r"[^\s.:]*/[^.:]* [^.:]*\.[A-Za-z]\w{0,7}(?::[0-9]+)?")  # docs/Release Notes.md
_SEPARATOR = re.compile(r"[,;，；、]|(?<=[ -~])(?:以及|[和及])| and | & | \+ ")


class Claim(NamedTuple):
    """A claim is what an event says, apart from who says it."""

    text: str
    valid_from: datetime
    space: str = "default"
    scope: str = SHARED
    agent: str = ""
    evidence: str = ""
    confidence: str = ""
    entities: Sequence[str] = ()
    supersedes: Sequence[str] = ()


def claim_of(fact: Fact) -> Claim:
    space = name if space_key(name := fact.field("space")) == fact.space and name else fact.space
    entities = texts_of(fact.row.values, "entities")
    about = (fact.evidence, fact.field("confidence"), entities)
    return Claim(fact.text, fact.valid_from, space, fact.scope, fact.agent, *about)


def claim_from(note: Note, ledger: Ledger, space: str) -> Claim:
    options = note.options
    scope = scope_named(options.get("scope") or "")
    if not scope:
        raise Refusal("The scope is project_shared, agent_private or agent_ephemeral; choose one of them")
    confidence = (options.get("confidence") or "").strip().lower()
    if confidence not in ("", "high", "medium"):
        raise Refusal("Confidence is high (run and verified) or medium (indirect); choose one of them")
    author = note.author or ""
    agent = (
        author.removeprefix(AGENT_PREFIX) if author.startswith(AGENT_PREFIX) else options.get("agent") or ""
    )
    claim = Claim(
        checked_fact(note.text),
        _valid_from(options.get("date") or note.date, ledger.now),
        space=space,
        scope=scope,
        agent=agent.strip().lower(),
        evidence=checked_evidence(options.get("evidence")),
        confidence=confidence,
        entities=_listed(options.get("entities")),
    )
    if len(claim.entities) > MOST_ENTITIES:
        raise Refusal(f"AIOS keeps {MOST_ENTITIES} entities a fact; name fewer")
    return superseding(claim, [_live_fact(name, ledger) for name in _listed(options.get("supersedes"))])


def superseding(claim: Claim, replaced: Sequence[Fact]) -> Claim:
    """Return the claim as ending those facts. AIOS ignores links to another audience, so none is made."""
    for old in replaced:
        if old.scope != claim.scope or (old.scope != SHARED and old.agent != claim.agent):
            owner = f" to {old.agent}" if old.scope != SHARED and old.agent else ""
            raise Refusal(f"{short(old.id)} is {old.scope}{owner}, and only a fact like it can replace it")
        if old.space != replaced[0].space:
            raise Refusal("Those facts are in different spaces; replace them one at a time")
    if not replaced:
        return claim
    ids = list(dict.fromkeys(old.id for old in replaced))
    return claim._replace(space=claim_of(replaced[0]).space, supersedes=ids)


def _live_fact(name: str, ledger: Ledger) -> Fact:
    named = [
        fact for fact in ledger.facts.values() if name.lower() in (fact.id.lower(), short(fact.id).lower())
    ]
    if len(named) != 1 or named[0].is_retraction:
        raise Refusal(
            f"{one_line(name, 60)!r} names no single AIOS fact to supersede",
            code=Code.UNKNOWN_ID,
            hint=Hint.LIST_FACTS,
        )
    if (status := ledger.status(named[0])) != STORED:
        raise Refusal(f"{short(named[0].id)} is {status}, not a live fact", hint=Hint.ASK_WHY)
    return named[0]


def checked_fact(text: str) -> str:
    if relative := find_relative_date(text, clock.today()):
        raise Refusal(
            f"“{relative.words}” is a relative date, which will go wrong; write {relative.meaning} instead",
            code=Code.RELATIVE_DATE,
        )
    return text.strip()


def _valid_from(given: str | None, now: datetime) -> datetime:
    today = clock.today()
    given = (given or "").strip() or str(today)
    try:
        day = date.fromisoformat(checked_fact(given)[:10].replace("/", "-"))
    except ValueError:
        raise Refusal(f"{one_line(given, 40)!r} is not a date; write it like {today}") from None
    if day > max(today, now.date()):
        raise Refusal(f"{day} is in the future, and AIOS hides such a fact; give the day it became true")
    # East of Greenwich, today begins before it does in UTC.
    return min(time_of(given) or datetime(day.year, day.month, day.day, tzinfo=UTC), now)


def checked_evidence(given: str | None) -> str:
    evidence = (given or "").strip()
    if len(evidence) > MOST_EVIDENCE_CHARACTERS:
        raise Refusal(f"Evidence is a short reference: {EVIDENCE_FORMS}; shorten it")
    pieces = _listed(evidence, separators="\n")
    if len(pieces) > 1 or (pieces and _is_list(pieces[0])):
        raise Refusal(
            "An AIOS fact takes exactly one piece of evidence; keep the best, or split the fact",
            code=Code.ONE_EVIDENCE,
        )
    return pieces[0] if pieces else ""


def _is_list(evidence: str) -> bool:
    if len(_EXIT_CODE.findall(evidence)) > 1:
        return True
    parts = [part for part in map(str.strip, _SEPARATOR.split(evidence.strip("[]"))) if part]
    if _EXIT_CODE.search(evidence):  # commas and file names before the exit code belong to the command
        follows = any(_EXIT_CODE.search(part) for part in parts[:-1]) and is_reference(parts[-1])
        return follows or (len(parts) > 1 and bool(re.fullmatch(r"\S+:[0-9]+", parts[0])))
    if len(parts) == 1 and _SPACED_PATH.fullmatch(evidence):
        return False
    words = [word for part in parts for word in part.split()]
    return sum(map(is_reference, parts)) > 1 or (len(words) > 1 and all(map(is_reference, words)))


def is_reference(evidence: str) -> bool:
    return bool(_EXIT_CODE.search(evidence) or _PLACE.fullmatch(evidence.strip("`'\"")))


def required_evidence(evidence: str, subject: str) -> str:
    if not evidence:
        raise Refusal(
            f"{subject} needs evidence: {EVIDENCE_FORMS}", code=Code.NEEDS_EVIDENCE, hint=Hint.GIVE_EVIDENCE
        )
    return evidence


def _listed(given: str | None, separators: str = ",，、\n") -> list[str]:
    """Return the items of a JSON array, or of a text between separators."""
    try:
        items = json.loads(given or "")
    except (ValueError, RecursionError):
        items = None
    if not isinstance(items, list):
        items = re.split(f"[{separators}]", given or "")
    return list(dict.fromkeys(filter(None, (str(item).strip() for item in items))))
