"""This module acts on a reply's declaration: it cites what was useful, and proposes the conclusion."""

import hashlib
import json
from collections.abc import Callable
from functools import partial

from memo_tui.agents.declaration import find_declaration
from memo_tui.core.catalog import Catalog
from memo_tui.memories import Memories
from memo_tui.model import Note, Receipt, Refusal, Takes
from memo_tui.storage.state import read_state, state_lock, write_state

MAX_USEFUL_IDS = 50
_STATE = "ingested"
_KEPT_STEPS = 5000


def ingest(catalog: Catalog, memories: Memories, reply: str) -> list[Receipt]:
    declaration = find_declaration(reply)
    if declaration is None:
        return []
    steps: list[tuple[str, str | None, Callable[[], Receipt]]] = []
    if declaration.verified and declaration.conclusion:
        steps.append(("remember", None, partial(_propose, memories, declaration.conclusion)))
    if len(declaration.useful) > MAX_USEFUL_IDS:
        steps.append(("cite", "", _refuse_many))
    else:
        steps += [("cite", id, partial(memories.cite, id)) for id in declaration.useful]
    environment = catalog.environment
    place = environment.repository.main if environment.repository else environment.cwd
    whole = _digest(place, reply.split())
    receipts = []
    with state_lock(environment.data_dir):  # two hooks at once act once between them
        done = state if isinstance(state := read_state(environment.data_dir, _STATE), list) else []
        for action, id, step in steps:
            if (key := _digest(whole, id)) in done:
                continue
            try:
                receipts.append(step())
            except Refusal as refusal:
                receipts.append(Receipt.refused(action, refusal, id or None))
            else:
                done = [*done[-_KEPT_STEPS:], key]
                write_state(environment.data_dir, _STATE, done)
    if steps and not receipts:
        return [Receipt("ingest", "This reply was ingested before; nothing changed", status="unchanged")]
    return sorted(receipts, key=lambda receipt: not receipt.ok)


def _propose(memories: Memories, conclusion: str) -> Receipt:
    note = Note(conclusion, purpose=Takes.CONCLUSION)
    try:
        return memories.propose(note)
    except Refusal as refusal:  # nobody reads a hook's answer
        return memories.hold(note, refusal)
    except KeyboardInterrupt:  # the hook's time ran out while it waited for a store's lock
        memories.hold(note, Refusal("Its store was busy"))
        raise


def _refuse_many() -> Receipt:
    raise Refusal(f"A declaration names at most {MAX_USEFUL_IDS} useful ids; name only those that helped")


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]
