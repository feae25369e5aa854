"""This module keeps AIOS's second copies of facts and pins in step with the first.

AIOS repeats both in a folder for each space under `context-db/sessions/`. Its agents read the pins there, and
its search falls back to those facts whenever the log has no match, which is just when one was forgotten.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from memo_tui.files.disk import Disk
from memo_tui.files.draft import Draft
from memo_tui.files.folders import files_in, folders_in, is_inside
from memo_tui.model import Problem, Refusal
from memo_tui.stores.aios import Layout, pinned
from memo_tui.stores.aios.facts import POLICY, SHARED, Fact, space_key
from memo_tui.stores.aios.ledger import Ledger
from memo_tui.stores.aios.rows import Row, append_row, dumped, read_rows, text_of

_PREFIX = "workspace-memory--"
_FACTS, _PINS, _STATE = "l2-events.jsonl", "pinned.md", "state.json"


def _path(layout: Layout, space: str, name: str) -> str:
    return os.path.join(layout.sessions, _PREFIX + space, name)


def _spaces(layout: Layout) -> list[str]:
    names = map(os.path.basename, folders_in(layout.sessions))
    return [name.removeprefix(_PREFIX) for name in names if name.startswith(_PREFIX)]


def fact_files(layout: Layout) -> list[str]:
    return [_path(layout, space, _FACTS) for space in _spaces(layout)]


def pin_files(layout: Layout) -> list[str]:
    return [_path(layout, space, _PINS) for space in _spaces(layout)]


def unreadable(layout: Layout, disk: Disk) -> Iterator[Problem]:
    for path in (*fact_files(layout), *pin_files(layout)):
        try:
            disk.text(path)
        except Refusal as refusal:
            yield Problem(path, None, refusal.message)


def mark_of(row: Row) -> tuple[str, str]:
    """Return what a fact and its copy have in common, since a copy has no id."""
    return text_of(row.values, "ts"), text_of(row.values, "text")


def outdate_caches(layout: Layout, draft: Draft) -> None:
    """Have AIOS's search index built again. By itself, it only ever takes in new rows."""
    index = os.path.join(layout.context, "index", "context.db")
    paths = [index + suffix for suffix in ("", "-wal", "-shm")]
    if is_inside(index, os.path.dirname(layout.root)):
        draft.stale_caches.update(paths)


# Facts


def add(layout: Layout, fact: Fact, draft: Draft) -> None:
    """Copy a new fact as `aios memo add` does. Every agent is shown the copies, so no private one."""
    path = _path(layout, fact.space, _FACTS)
    if fact.scope != SHARED or not draft.exists(path):
        return
    states = read_rows(_path(layout, fact.space, _STATE), draft).rows
    numbers = [row.values.get("seq") for row in read_rows(path, draft).rows]
    numbers += [state.values.get("lastEventSeq") for state in states]
    seq = 1 + max((number for number in numbers if isinstance(number, int)), default=0)
    values = fact.row.values
    row = {"ts": values["ts"], "seq": seq, "role": "user", "kind": "memo"}
    append_row(path, dumped(row | {key: values[key] for key in ("text", "refs", "turn")}), draft)
    for state in states:
        changed = {**state.values, "lastEventAt": values["ts"], "lastEventSeq": seq}
        draft.write(state.path, dumped(changed, indent=2) + "\n")


def outlived(ledger: Ledger, disk: Disk) -> list[Row]:
    """Return the copies of facts that were ended in memo-tui."""
    ended, others = set(), set()
    for fact in ledger.facts.values():
        successor = ledger.successor(fact)
        by_us = successor and successor.provenance("policyRevision") == POLICY
        if by_us:
            ended.add((fact.space, mark_of(fact.row)))
        elif not fact.is_candidate:
            others.add((fact.space, mark_of(fact.row)))
    gone = ended - others
    return [
        row
        for space in sorted({space for space, _ in gone})
        for row in read_rows(_path(ledger.layout, space, _FACTS), disk).rows
        if (space, mark_of(row)) in gone
    ]


def remove(layout: Layout, rows: Iterable[Row], draft: Draft) -> None:
    by_file: dict[str, set[int]] = {}
    for row in rows:
        by_file.setdefault(row.path, set()).add(row.line)
    for path, numbers in by_file.items():
        lines = enumerate(draft.text(path).split("\n"), 1)
        draft.write(path, "\n".join(line for number, line in lines if number not in numbers))
        outdate_caches(layout, draft)


# Pins


def _pins_copy(layout: Layout, path: str) -> str:
    return _path(layout, space_key(os.path.basename(path)[:-3]), _PINS)


@contextmanager
def following(layout: Layout, path: str, draft: Draft) -> Iterator[None]:
    """Make the change to a file of pins in its copy too. A note that only the copy has stays there."""
    before, copy = pinned.texts(path, draft), _pins_copy(layout, path)
    yield
    own = [text for text in pinned.texts(copy, draft) if text not in before + pinned.texts(path, draft)]
    text = draft.text(path)
    draft.write(copy, "\n\n".join(filter(None, (text.strip(), *own))) + "\n" if own else text)


def differing_pins(layout: Layout, disk: Disk) -> dict[str, str]:
    """Return each copy that has other notes than its file of pins, with that file."""
    pairs = {_pins_copy(layout, path): path for path in files_in(layout.pinned)}
    return {
        copy: path
        for copy, path in pairs.items()
        if disk.exists(copy) and pinned.texts(copy, disk) != pinned.texts(path, disk)
    }


def wipe_pins(paths: Iterable[str], kept: set[str], wipe: Callable[[str], str], draft: Draft) -> None:
    """Wipe a text from copies of pins, except from the notes that are still pinned."""
    for path in paths:
        for text in pinned.texts(path, draft):
            if text not in kept and wipe(text) != text:
                draft.write(path, draft.text(path).replace(text, wipe(text)))
