"""The journal has one JSON line for each change, with what it takes to undo it."""

import json
import os
import threading
from collections.abc import Callable
from datetime import datetime
from typing import Any, BinaryIO, NamedTuple

from memo_tui.files.folders import is_path
from memo_tui.model import Commit, Hunk, Part, Patch, Problem, Store, Write
from memo_tui.storage.atomic import PRIVATE, append, write_atomically
from memo_tui.storage.state import ensure_known_format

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


# What is stored of each kind. The keys are spelt out, so that the format changes only on purpose.
KEYS: dict[type, list[str]] = {
    kind: keys.split()
    for kind, keys in {
        Record: "id time actor action message group ids result status target text quote reason proposal "
        "parts reverses final",
        Part: "store patches undo",
        Store: "source root label readers project boundary exists",
        Patch: "path hunks after_hash created encoding mode link",
        Hunk: "line old new above below twins masks",
        Write: "path before after hunks mode link",
        Commit: "repository message paths",
    }.items()
}


def to_json(value: object) -> Any:
    """Turn named tuples into objects without default values, so that a key can be added to the format."""
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        defaults = value._field_defaults  # type: ignore[attr-defined]
        pairs = ((key, getattr(value, key)) for key in KEYS[type(value)])
        return {key: to_json(item) for key, item in pairs if key not in defaults or defaults[key] != item}
    return [to_json(item) for item in value] if isinstance(value, tuple) else value


def _fields(kind: type, data: dict[str, Any]) -> dict[str, Any]:
    known = {key: value for key, value in data.items() if key in KEYS[kind]}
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


def _parsed(line: bytes) -> Record | None:
    try:
        record = record_from(json.loads(line))
        return record if datetime.fromisoformat(record.time).tzinfo and _is_well_typed(record) else None
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return None


def _is_well_typed(record: Record) -> bool:
    texts = [record.id, record.actor, record.action, record.message, record.group, *record.ids]
    optional = (record.result, record.status, record.target, record.text, record.quote, record.reason)
    texts += (text for text in (*optional, record.proposal) if text is not None)
    texts += (original for original, _ in record.reverses)
    numbers = [count for _, count in record.reverses]
    for store, patches, undo in record.parts:
        if not all(map(is_path, (store.root, *(patch.path for patch in patches)))):
            return False
        texts += (store.source, store.root, *undo.keys())
        for patch in patches:
            texts += (patch.path, patch.encoding)
            for hunk in patch.hunks:
                texts += (*hunk.old, *hunk.new, *hunk.above, *hunk.below)
                numbers.append(hunk.line)
    return set(map(type, texts)) == {str} and set(map(type, numbers)) <= {int}


class Journal:
    def __init__(self, data_dir: str) -> None:
        self.path = os.path.join(data_dir, FILE_NAME)
        self._data_dir = data_dir
        self._guard = threading.Lock()
        self._forget()

    def _forget(self) -> None:
        self._records: list[Record] = []
        self._damaged: list[int] = []
        self._last_damage = (0, 0)  # its line, and how many records stand before it
        self._offset = self._lines = self._inode = 0
        self._last_line = b""
        self._torn = False

    def records(self) -> list[Record]:
        """Return the records, oldest first. Only what was appended since the last call is parsed."""
        with self._guard:
            ensure_known_format(self._data_dir)
            try:
                with open(self.path, "rb") as file:
                    unended = self._read_on(file)
            except OSError:
                self._forget()
                return []
            last = _parsed(unended)
            self._torn = bool(unended.strip()) and not last
            return [*self._records, *filter(None, [last])]

    def _read_on(self, file: BinaryIO) -> bytes:
        """Parse the new lines, and return a last line without an end: it is being written, or torn, or an
        editor trimmed it.
        """
        inode = os.fstat(file.fileno()).st_ino
        file.seek(self._offset - len(self._last_line))
        if (inode, file.read(len(self._last_line))) != (self._inode, self._last_line):  # a purge rewrote it
            self._forget()
            self._inode = inode
            file.seek(0)
        for line in file:
            if not line.endswith(b"\n"):
                return line
            self._offset += len(line)
            self._last_line = line
            self._lines += 1
            if record := _parsed(line):
                self._records.append(record)
            elif line.strip():
                self._damaged.append(self._lines)
                self._last_damage = self._lines, len(self._records)
        return b""

    def damaged_after(self, record: Record) -> int | None:
        """Return the number of a line after that record's which cannot be read."""
        records = self.records()
        if self._torn:
            return self._lines + 1
        line, before = self._last_damage
        return line if any(other.id == record.id for other in records[:before]) else None

    def problems(self) -> list[Problem]:
        self.records()
        message = "this line of the journal is damaged; only the change that it recorded cannot be undone"
        return [Problem(self.path, line, message) for line in self._damaged]

    def append(self, record: Record) -> None:
        """Append a record, under the state lock.

        A torn last line is finished if it is this one, else closed.
        """
        line = _line(record)
        torn = self._unended(len(line))
        append(self.path, line[len(torn) :] if line.startswith(torn) else b"\n" + line, PRIVATE)

    def _unended(self, most: int) -> bytes:
        if not os.path.exists(self.path):
            return b""
        with open(self.path, "rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - most))
            return file.read().rpartition(b"\n")[2]

    def rewrite(self, change: Callable[[Record], Record]) -> None:
        """Rewrite the journal for a purge. Damaged lines go, since they cannot be searched for the text."""
        write_atomically(self.path, b"".join(_line(change(record)) for record in self.records()), PRIVATE)
        with self._guard:
            self._forget()
