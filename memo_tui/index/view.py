"""A view is one process's share of the index: its files, in its order, as of one generation."""

import sqlite3
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

from memo_tui.index.database import POSITION_BITS, Spoilt
from memo_tui.index.records import unpack
from memo_tui.model import Problem, SectionCount, StoreFile

T = TypeVar("T")


class Slot(NamedTuple):
    """What the index holds of one file."""

    key: int
    stamp: bytes
    unsettled: bytes | None  # a checksum of the content, while the stamp is too recent to trust
    digest: bytes
    stored: int
    total: int
    passages: int
    length: int  # words in all its passages
    problems: bytes | None
    used: int  # the day it was last in a view


class Outline(NamedTuple):
    marks: frozenset[str]  # the sources, statuses and flags that occur in a file
    projects: tuple[str, ...]  # folded
    sources: int


def generation_of(connection: sqlite3.Connection) -> int:
    """A number that changes with every write."""
    for (generation,) in connection.execute("SELECT generation FROM state").fetchall():
        return int(generation)
    raise Spoilt("no state")


class View:
    def __init__(
        self, connection: sqlite3.Connection, files: Sequence[StoreFile], identities: Sequence[bytes]
    ) -> None:
        self.files = files
        self.identities = identities
        self.generation = generation_of(connection)
        rows = connection.execute(f"SELECT identity, {', '.join(Slot._fields)} FROM files")
        known = {row[0]: tuple.__new__(Slot, row[1:]) for row in rows}
        self.found = list(map(known.get, identities))
        self.slots = list(filter(None, self.found))
        self.is_complete = len(self.slots) == len(files)
        self._others = len(known) - len(self.slots)
        self._known = known
        self.postings: dict[tuple[str, int], tuple[list[int], int]] = {}  # of recent searches
        self._marks: dict[str, bool] = {}
        self._outlines: dict[int, Outline] | None = None
        self._shelves: list[SectionCount] | None = None

    @cached_property
    def content(self) -> list[tuple[bytes, bytes]]:
        """Equal for views that hold the same entries."""
        return [(name, slot.digest) for name, slot in zip(self.identities, self.found, strict=True) if slot]

    @cached_property
    def days_used(self) -> set[int]:
        return {slot.used for slot in self.slots}

    @cached_property
    def ranks(self) -> dict[int, int]:
        return {slot.key: rank for rank, slot in enumerate(self.slots)}

    @cached_property
    def passages(self) -> int:
        return sum(slot.passages for slot in self.slots)

    @cached_property
    def mean_length(self) -> float:
        return max(1.0, sum(slot.length for slot in self.slots) / max(1, self.passages))

    def order(self, row: int) -> tuple[int, int]:
        return self.ranks[row >> POSITION_BITS], row

    def holds(self, row: int) -> bool:
        return row >> POSITION_BITS in self.ranks

    def has_mark(self, connection: sqlite3.Connection, mark: str) -> bool:
        """Whether any row of the index has it, in view or not."""
        if mark not in self._marks:
            rows = connection.execute("SELECT 1 FROM terms WHERE terms MATCH ? LIMIT 1", (f'"{mark}"',))
            self._marks[mark] = bool(rows.fetchall())
        return self._marks[mark]

    def condition(self, column: str) -> str:
        """SQL that keeps other processes' files out, by the shorter of the two lists."""
        if not self._others:
            return "1"
        if self._others < len(self.slots):
            others = (str(slot.key) for slot in self._known.values() if slot.key not in self.ranks)
            return f"{column} >> {POSITION_BITS} NOT IN ({','.join(others)})"
        return f"{column} >> {POSITION_BITS} IN ({','.join(map(str, self.ranks))})"

    def outlines(self, connection: sqlite3.Connection) -> dict[int, Outline]:
        if self._outlines is None:
            rows = connection.execute(f"SELECT key, facets FROM outlines WHERE {self._by_key}")
            self._outlines = self._whole({key: Outline(*unpack(facets)) for key, facets in rows})
        return self._outlines

    def projects(self, connection: sqlite3.Connection, part: str) -> list[str]:
        """The folded project tags that contain this folded text."""
        outlines = self.outlines(connection).values()
        return sorted({tag for outline in outlines for tag in outline.projects if part in tag})

    def shelves(self, connection: sqlite3.Connection) -> list[SectionCount]:
        if self._shelves is None:
            rows = self._whole(
                dict(connection.execute(f"SELECT key, shelves FROM outlines WHERE {self._by_key}"))
            )
            self._shelves = [SectionCount(*shelf) for slot in self.slots for shelf in unpack(rows[slot.key])]
        return list(self._shelves)

    def problems(self) -> list[Problem]:
        return [Problem(*fields) for slot in self.slots if slot.problems for fields in unpack(slot.problems)]

    @property
    def _by_key(self) -> str:
        return self.condition(f"(key << {POSITION_BITS})")

    def _whole(self, by_key: dict[int, T]) -> dict[int, T]:
        if by_key.keys() != self.ranks.keys():
            raise Spoilt("a file has no outline")
        return by_key
