"""Read handoffs in their old form: blocks stacked in the daily logs, closed by a later done line."""

from collections.abc import Mapping
from typing import NamedTuple

from memo_tui.stores.mem_auto.log import BLOCK, DONE, Log, Record


class Placed(NamedTuple):
    path: str
    record: Record


class Task(NamedTuple):
    blocks: tuple[Placed, ...]  # oldest first
    is_open: bool

    @property
    def current(self) -> Placed:
        return self.blocks[-1]

    @property
    def name(self) -> str:
        return self.current.record.task or "Unnamed task"


def may_hold_handoffs(text: str) -> bool:
    return "[handoff" in text.lower()


def tasks_in(logs: Mapping[str, Log]) -> list[Task]:
    """Return every task in one store's logs, which are given by path."""
    blocks: dict[str, list[Placed]] = {}
    still_open: dict[str, None] = {}  # in the order of their newest blocks
    for path in sorted(logs):
        for record in logs[path].of_kind(BLOCK, DONE):
            name = " ".join(record.task.casefold().split()).rstrip(".")
            if record.kind == DONE and not name and len(still_open) == 1:
                still_open.clear()
            still_open.pop(name, None)
            if record.kind == BLOCK:
                # Nothing says that two blocks without a name are one task, so neither replaces the other.
                name = name or f"\0{path}:{record.line}"
                blocks.setdefault(name, []).append(Placed(path, record))
                still_open[name] = None
    return [Task(tuple(found), name in still_open) for name, found in blocks.items()]
