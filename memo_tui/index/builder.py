"""Writing files' entries into the index, and taking them out."""

import os
import sqlite3
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from hashlib import sha256
from itertools import islice
from typing import NamedTuple

from memo_tui.index import stamps
from memo_tui.index.database import Database, rows_of
from memo_tui.index.records import (
    HIDDEN,
    OWNED,
    date_mark,
    mark,
    pack,
    pack_entry,
    raw,
    sign_marks,
    unpack,
    unpack_entry,
)
from memo_tui.index.spelling import letters_of
from memo_tui.index.view import Slot
from memo_tui.index.words import Analyser, fold
from memo_tui.model import Entry, Flag, Reading, StoreFile

BATCH_SECONDS = 0.25  # of reading, between writes: what is read shows up, and others get the lock
KEPT_DAYS = 30
KEPT_VARIANT_DAYS = 2  # for another variant of a file in use, such as yesterday's

Row = tuple[bool, str, bytes | None, str, str, str, str, bytes]


class Prepared(NamedTuple):
    """A file that is read and analysed, which needs no lock."""

    file: StoreFile
    stamp: bytes
    unsettled: bytes | None
    digest: bytes
    reading: Reading
    rows: list[Row]


def index_files(
    database: Database,
    files: Sequence[StoreFile],
    read: Callable[[StoreFile], Reading],
    progress: Callable[[int, int], None] | None,
    day: int,
) -> None:
    analyser = Analyser()
    batch: list[Prepared] = []
    written = 0
    started = time.monotonic()
    if progress:
        progress(0, len(files))
    for done, file in enumerate(files, 1):
        batch.append(_prepare(file, read, analyser))
        if done == len(files) or time.monotonic() - started > BATCH_SECONDS:
            with database.transaction(write=True) as connection:
                for prepared in batch:
                    _store(connection, prepared, day)
                written = _store_words(connection, analyser.words, written)
                _announce(connection)
            batch.clear()
            started = time.monotonic()
        if progress:
            progress(done, len(files))


def settle(database: Database, slots: Sequence[Slot]) -> None:
    """From now on these files' stamps are enough."""
    with database.transaction(write=True) as connection:
        connection.executemany(
            "UPDATE files SET unsettled = NULL WHERE key = ? AND stamp = ? AND unsettled = ?",
            [(slot.key, slot.stamp, slot.unsettled) for slot in slots],
        )
        _announce(connection)


def tidy(database: Database, in_use: Sequence[Slot], day: int) -> None:
    """Note what is in use today, and drop what is gone or has long been in nobody's view."""
    with database.transaction(write=True) as connection:
        keys = {slot.key for slot in in_use}
        connection.executemany("UPDATE files SET used = ? WHERE key = ?", [(day, key) for key in keys])
        files = connection.execute("SELECT key, path, used FROM files").fetchall()
        paths = {path for key, path, _ in files if key in keys}
        for key, path, used in files:
            kept = KEPT_VARIANT_DAYS if path in paths else KEPT_DAYS
            if key not in keys and (day - used > kept or not os.path.exists(unpack(path))):
                _drop(connection, key)
        connection.execute("DELETE FROM vectors WHERE used < ?", (day - KEPT_DAYS,))
        _announce(connection)


def _store_words(connection: sqlite3.Connection, words: dict[str, str], written: int) -> int:
    """Those after the first `written`; or all again, if another process wiped the index meanwhile."""
    if (
        written
        and not connection.execute("SELECT 1 FROM words WHERE word = ?", (next(iter(words)),)).fetchall()
    ):
        written = 0
    rows = [(word, stem, letters_of(word)) for word, stem in islice(words.items(), written, None)]
    connection.executemany("INSERT OR IGNORE INTO words VALUES (?, ?, ?)", sorted(rows))
    return len(words)


def _announce(connection: sqlite3.Connection) -> None:
    connection.execute("UPDATE state SET generation = random()")


def _prepare(file: StoreFile, read: Callable[[StoreFile], Reading], analyser: Analyser) -> Prepared:
    # The stamp comes first: a write during the reading then shows as a change next time.
    stamp = stamps.stamp(file)
    unsettled = stamps.checksum(file.path, *file.depends) if stamps.is_recent(stamp) else None
    digest = sha256(stamps.checksum(file.path))
    reading = read(file)
    around = lru_cache(maxsize=256)(analyser.terms)
    rows = [_row(entry, analyser, around) for entry in reading.entries]
    for row in rows:
        digest.update(row[-1])
    digest.update(pack([problem[:] for problem in reading.problems]))
    return Prepared(file, stamp, unsettled, digest.digest()[:12], reading, rows)


def _row(entry: Entry, analyser: Analyser, around: Callable[[str], str]) -> Row:
    date = _day_of(entry.date)
    marks = _marks(entry.source, entry.status, entry.flags, entry.project, entry.owner)
    if not (entry.is_stored or Flag.SEARCHED in entry.flags):
        marks += " " + HIDDEN
    # With a summary, the context is the entry's name, which is as much a title.
    title, context = (
        (f"{entry.summary} {entry.context or ''}", None) if entry.summary else ("", entry.context)
    )
    return (
        entry.is_stored,
        date,
        None if entry.section is None else raw(entry.section),
        f" {marks} {_date_marks(date)} {sign_marks(entry.text + title)} ",
        analyser.terms(title) if title else "",
        analyser.terms(entry.text),
        " ".join(map(around, filter(None, (context, entry.section, entry.project)))),
        pack_entry(entry),
    )


@lru_cache(maxsize=1024)
def _marks(source: str, status: str, flags: tuple[str, ...], project: str | None, owner: str | None) -> str:
    marks = [mark("s", source), mark("t", status), *(mark("f", flag) for flag in flags)]
    if project:
        marks += mark("p", fold(project)), mark("n", fold(project).rpartition("/")[2])  # owner/name
    if owner is not None:
        marks += OWNED, mark("o", owner)
    return " ".join(marks)


def _day_of(date: str | None) -> str:
    day = (date or "")[:10]
    return day if day.isascii() and day.replace("-", "").isdigit() else ""


@lru_cache(maxsize=4096)
def _date_marks(day: str) -> str:
    return " ".join(map(date_mark, (day, day[:7], day[4:7], day[:4]))) if day else ""


def _store(connection: sqlite3.Connection, prepared: Prepared, day: int) -> None:
    file, stamp, unsettled, digest, (entries, problems), rows = prepared
    identity, path = stamps.identity(file), pack(file.path)
    others = "SELECT key, identity, stamp, digest FROM files WHERE path = ?"
    for other, its_identity, its_stamp, its_digest in connection.execute(others, (path,)).fetchall():
        if its_identity == identity and its_digest == digest:
            update = "UPDATE files SET stamp = ?, unsettled = ?, used = ? WHERE key = ?"
            connection.execute(update, (stamp, unsettled, day, other))
            return
        if its_identity == identity or its_stamp.split(b",")[0] != stamp.split(b",")[0]:
            _drop(connection, other)
    key = connection.execute(
        "INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            identity,
            stamp,
            unsettled,
            digest,
            sum(row[0] for row in rows),
            len(rows),
            sum(row[5].count(" ") + 1 for row in rows),
            pack([problem[:] for problem in problems]) if problems else None,
            day,
            path,
        ),
    ).lastrowid
    first, _ = rows_of(key or 0)
    connection.execute("INSERT INTO outlines VALUES (?, ?, ?)", (key, *_outline(file, entries)))
    connection.executemany(
        "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        ((number, *row) for number, row in enumerate(rows, first)),
    )
    connection.executemany(
        "INSERT INTO terms(rowid, marks, title, body, around) VALUES (?, ?, ?, ?, ?)",
        ((number, *row[3:7]) for number, row in enumerate(rows, first)),
    )
    names = (name for number, entry in enumerate(entries, first) for name in _names(entry, number))
    connection.executemany("INSERT OR IGNORE INTO names VALUES (?, ?)", names)


def _outline(file: StoreFile, entries: Sequence[Entry]) -> tuple[bytes, bytes]:
    kinds = {(entry.source, entry.status, entry.flags) for entry in entries}
    marks = frozenset(one for kind in kinds for one in _marks(*kind, None, None).split())
    projects = tuple({fold(entry.project) for entry in entries if entry.project})
    shelves = Counter((entry.source, file.path, entry.section) for entry in entries if entry.is_stored)
    facets = marks, projects, len({source for source, _, _ in kinds})
    return pack(facets), pack([(*shelf, count) for shelf, count in shelves.items()])


def _names(entry: Entry, row: int) -> list[tuple[bytes, int]]:
    return [(raw(name.casefold()), row) for name in (entry.id, *entry.aliases)]


def _drop(connection: sqlite3.Connection, key: int) -> None:
    select = "SELECT row, marks, title, body, around, entry FROM entries WHERE row BETWEEN ? AND ?"
    old = connection.execute(select, rows_of(key)).fetchall()
    connection.executemany(
        "INSERT INTO terms(terms, rowid, marks, title, body, around) VALUES ('delete', ?, ?, ?, ?, ?)",
        (row[:5] for row in old),
    )
    names = (name for row in old for name in _names(unpack_entry(row[5]), row[0]))
    connection.executemany("DELETE FROM names WHERE name = ? AND row = ?", names)
    connection.execute("DELETE FROM entries WHERE row BETWEEN ? AND ?", rows_of(key))
    connection.execute("DELETE FROM outlines WHERE key = ?", (key,))
    connection.execute("DELETE FROM files WHERE key = ?", (key,))
