"""The journal: one JSON line for each change, with what it takes to undo it."""

import json
import os
import threading
from collections.abc import Callable
from typing import Any, NamedTuple

from memo_tui.model import Hunk, Part, Patch, Problem, Store
from memo_tui.storage.replace import append, write_atomically
from memo_tui.storage.state import PRIVATE, ensure_known_format

FILE_NAME = "journal.jsonl"


class Record(NamedTuple):
    id: str
    time: str
    actor: str
    action: str
    message: str
    group: str  # records of one batch share it
    ids: tuple[str, ...] = ()  # the entries acted on
    result: str | None = None  # the entry's id afterwards
    status: str | None = None
    target: str | None = None
    text: str | None = None
    quote: str | None = None
    reason: str | None = None
    proposal: str | None = None  # fingerprint of the text that was proposed or decided
    parts: tuple[Part, ...] = ()
    # Of an undo or redo: each original record, and how many of `parts` are about it.
    reverses: tuple[tuple[str, int], ...] = ()
    final: bool = False  # cannot be undone


def to_json(value: object) -> Any:
    """Named tuples become objects, so that fields can be added without a new format."""
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        defaults = value._field_defaults  # type: ignore[attr-defined]
        pairs = zip(value._fields, value, strict=True)
        return {key: to_json(item) for key, item in pairs if key not in defaults or defaults[key] != item}
    return [to_json(item) for item in value] if isinstance(value, tuple) else value


def _fields(kind: Any, data: dict[str, Any]) -> dict[str, Any]:
    known = {key: value for key, value in data.items() if key in kind._fields}
    return {key: tuple(value) if isinstance(value, list) else value for key, value in known.items()}


def hunks_from(data: list[dict[str, Any]]) -> tuple[Hunk, ...]:
    return tuple(Hunk(**_fields(Hunk, hunk)) for hunk in data)


def store_from(data: dict[str, Any]) -> Store:
    return Store(**_fields(Store, data))


def record_from(data: dict[str, Any]) -> Record:
    parts = tuple(
        Part(
            store_from(part["store"]),
            tuple(
                Patch(**_fields(Patch, patch))._replace(hunks=hunks_from(patch["hunks"]))
                for patch in part.get("patches", ())
            ),
            part.get("undo", {}),
        )
        for part in data.get("parts", ())
    )
    reverses = tuple((original, count) for original, count in data.get("reverses", ()))
    return Record(**_fields(Record, data))._replace(parts=parts, reverses=reverses)


def _line(record: Record) -> bytes:
    return json.dumps(to_json(record), separators=(",", ":")).encode() + b"\n"


class Journal:
    def __init__(self, data_dir: str) -> None:
        self.path = os.path.join(data_dir, FILE_NAME)
        self._data_dir = data_dir
        self._guard = threading.Lock()
        self._forget()

    def _forget(self) -> None:
        self._records: list[Record] = []
        self._damaged: list[int] = []
        self._offset = 0
        self._last_line = b""

    def records(self) -> list[Record]:
        """Oldest first. Only what was appended since the last call is parsed."""
        with self._guard:
            ensure_known_format(self._data_dir)
            try:
                with open(self.path, "rb") as file:
                    file.seek(self._offset - len(self._last_line))
                    if file.read(len(self._last_line)) != self._last_line:  # a purge rewrote it
                        self._forget()
                        file.seek(0)
                    for line in file:
                        if line.endswith(b"\n"):  # otherwise it is being written, or torn
                            self._take(line)
            except OSError:
                self._forget()
            return list(self._records)

    def _take(self, line: bytes) -> None:
        self._offset += len(line)
        self._last_line = line
        try:
            self._records.append(record_from(json.loads(line)))
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            self._damaged.append(len(self._records) + len(self._damaged) + 1)

    def problems(self) -> list[Problem]:
        self.records()
        message = "this line of the journal is damaged; only the change that it recorded cannot be undone"
        return [Problem(self.path, line, message) for line in self._damaged]

    def append(self, record: Record) -> None:
        """The caller holds the state lock. A torn last line is closed first, so it spoils no other."""
        append(self.path, self._closing() + _line(record), PRIVATE)

    def _closing(self) -> bytes:
        if not os.path.exists(self.path) or not os.path.getsize(self.path):
            return b""
        with open(self.path, "rb") as file:
            file.seek(-1, os.SEEK_END)
            return b"" if file.read() == b"\n" else b"\n"

    def rewrite(self, change: Callable[[Record], Record]) -> None:
        """For a purge. Damaged lines go, since they cannot be searched for the text."""
        write_atomically(self.path, b"".join(_line(change(record)) for record in self.records()), PRIVATE)
        with self._guard:
            self._forget()
