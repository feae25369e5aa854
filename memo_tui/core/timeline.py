"""This module replays the journal, to tell which actions stand and what undo and redo would take back."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from memo_tui.model import Part
from memo_tui.storage.journal import Record


class ActionState(NamedTuple):
    """An action's state is the last thing that happened to it: the action itself, an undo or a redo."""

    original: Record
    record: Record
    parts: tuple[Part, ...]

    @property
    def undone(self) -> bool:
        return self.record.action == "undo"

    @property
    def reversible(self) -> bool:
        return not (self.original.final or self.record.final)


class Timeline:
    def __init__(self, records: Sequence[Record]) -> None:
        self.records = records
        self.states: dict[str, ActionState] = {}
        for record in records:
            if not record.reverses:
                self.states[record.id] = ActionState(record, record, record.parts)
            start = 0
            for original, count in record.reverses:
                if state := self.states.get(original):
                    self.states[original] = ActionState(
                        state.original, record, record.parts[start : start + count]
                    )
                start += count

    def standing(self) -> list[Record]:
        """List the actions that are not undone, oldest first."""
        return [state.original for state in self.states.values() if not state.undone]

    def latest_of(self, record: Record) -> list[ActionState]:
        """List the states that this record made and nothing has overtaken, in the order to take them back."""
        originals = [original for original, _ in reversed(record.reverses)] or [record.id]
        states = filter(None, map(self.states.get, originals))
        return [state for state in states if state.record.id == record.id]

    def to_undo(self, actor: str, passed: Collection[str] = ()) -> list[ActionState]:
        """Return the actor's last action that stands, with its batch. `passed` groups are left out."""
        own = [
            record
            for record in reversed(self.records)
            if record.actor == actor and record.action != "undo" and record.group not in passed
        ]
        last = next((record for record in own if self.latest_of(record)), None)
        batch = [record for record in own if last and record.group == last.group]
        return [state for record in batch for state in self.latest_of(record)]

    def to_redo(self, actor: str) -> list[ActionState]:
        """Return the actor's last undo, unless they have done something new since."""
        for record in reversed(self.records):
            if record.actor == actor:
                if not record.reverses:
                    break
                if record.action == "undo" and (states := self.latest_of(record)):
                    return states
        return []


def chain(records: Sequence[Record], entry_id: str) -> set[str]:
    """Return every id that one memory has had, through proposals, edits and moves."""
    ids = {entry_id}
    links = [
        {r.ids[0], r.result}
        for r in records
        if r.ids and r.result and r.action != "remember" and not r.reverses
    ]
    while grown := [link for link in links if link & ids and link - ids]:
        ids = ids.union(*grown)
    return ids
