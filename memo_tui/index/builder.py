"""This module writes files' entries into the index, and takes them out."""

import os
import sqlite3
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from hashlib import sha256
from itertools import accumulate, chain, islice, takewhile
from typing import NamedTuple

from memo_tui.index import stamps
from memo_tui.index.database import Database, rows_of
from memo_tui.index.records import pack, pack_entry, raw, unpack, unpack_entry
from memo_tui.index.rows import PassageRow, RowMaker, day_of, marks_of
from memo_tui.index.spelling import letters_of
from memo_tui.index.view import Slot
from memo_tui.index.words import Analyser, fold
from memo_tui.model import Entry, Reading, StoreFile

BATCH_SECONDS = 0.25  # of reading, between writes: what is read shows up, and others get the lock
KEPT_DAYS = 30
KEPT_VARIANT_DAYS = 2  # for another variant of a file in use, such as yesterday's
_MANY_ENTRIES = 1000  # added in one go; fewer leave too few segments to be worth merging
LONG_FILE = 1000  # entries; a shorter one is as quickly read whole


class Held(NamedTuple):
    """The entries that the index has of a file, which has only grown at its end since."""

    entries: tuple[Entry, ...]
    content: bytes  # as it is now
    size: int  # as it was then


class Prepared(NamedTuple):
    """A file that is read and analysed, which needs no lock."""

    file: StoreFile
    stamp: bytes
    unsettled: bytes | None
    digest: bytes
    reading: Reading
    packed: list[bytes]  # its entries
    earlier: bytes | None  # the digest of what the index held of it
    kept: int  # how many entries at its start were the same there
    rows: list[list[PassageRow]]  # of each entry after those
    size: int
    checksum: bytes


def index_files(
    database: Database,
    files: Sequence[StoreFile],
    read: Callable[[StoreFile], Reading],
    progress: Callable[[int, int], None] | None,
    day: int,
) -> None:
    analyser = Analyser()
    batch: list[Prepared] = []
    written = added = 0
    started = time.monotonic()
    if progress:
        progress(0, len(files))
    for done, file in enumerate(files, 1):
        batch.append(_prepare(database, file, read, analyser))
        if done == len(files) or time.monotonic() - started > BATCH_SECONDS:
            with database.transaction(write=True) as connection:
                for prepared in batch:
                    _store(connection, prepared, analyser, day)
                written = _store_words(connection, analyser.words, written)
                _announce(connection)
            added += sum(len(prepared.rows) for prepared in batch)
            batch.clear()
            started = time.monotonic()
        if progress:
            progress(done, len(files))
    if added >= _MANY_ENTRIES:
        _merge_segments(database, added)


def _merge_segments(database: Database, added: int) -> None:
    """Each batch leaves a segment in which every word must be sought. Merging them rewrites all terms."""
    with database.transaction(write=True) as connection:
        if 4 * added >= connection.execute("SELECT total(total) FROM files").fetchone()[0]:
            connection.execute("INSERT INTO terms(terms) VALUES('optimize')")


def held_of(database: Database, file: StoreFile) -> Held | None:
    """Return what the index has of a long file without problems, if its bytes still start as they did."""
    found = "SELECT key, size, checksum FROM files WHERE identity = ? AND total >= ? AND problems IS NULL"
    with database.transaction() as connection:
        for key, size, checksum in connection.execute(found, (stamps.identity(file), LONG_FILE)).fetchall():
            content = stamps.content(file.path)
            if len(content) > size and sha256(content[:size]).digest() == checksum:
                held = connection.execute("SELECT entry FROM entries WHERE row BETWEEN ? AND ?", rows_of(key))
                return Held(tuple(unpack_entry(data) for (data,) in held), content, size)
    return None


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
        unused = "SELECT key FROM vectors WHERE made < ? AND key NOT IN (SELECT gist_key FROM passages)"
        for table in ("tokens", "vectors"):
            connection.execute(f"DELETE FROM {table} WHERE key IN ({unused})", (day - KEPT_DAYS,))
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


def _prepare(
    database: Database, file: StoreFile, read: Callable[[StoreFile], Reading], analyser: Analyser
) -> Prepared:
    # The stamp comes first: a write during the reading then shows as a change next time.
    stamp = stamps.stamp(file)
    unsettled = stamps.checksum(file.path, *file.depends) if stamps.is_recent(stamp) else None
    content = stamps.content(file.path)
    digest = sha256(content)
    size, checksum = len(content), digest.digest()
    reading = read(file)
    packed = list(map(pack_entry, reading.entries))
    for data in (*packed, pack([problem[:] for problem in reading.problems])):
        digest.update(data)
    with database.transaction() as connection:
        earlier, kept = _unchanged_start(connection, file, packed)
    rows = _rows(reading.entries, kept, analyser)
    if stamps.content(file.path) != content:
        checksum = b""  # the entries may be those of other bytes
    summed = digest.digest()[:12]
    return Prepared(file, stamp, unsettled, summed, reading, packed, earlier, kept, rows, size, checksum)


def _unchanged_start(
    connection: sqlite3.Connection, file: StoreFile, packed: list[bytes]
) -> tuple[bytes | None, int]:
    """The indexed file's digest, and how many of its first entries stand. Logs mostly grow at the end."""
    found = "SELECT key, digest FROM files WHERE identity = ?"
    for key, digest in connection.execute(found, (stamps.identity(file),)).fetchall():
        held = connection.execute("SELECT entry FROM entries WHERE row BETWEEN ? AND ?", rows_of(key))
        with closing(held):
            return digest, sum(
                takewhile(bool, (old == new for (old,), new in zip(held, packed, strict=False)))
            )
    return None, 0


def _rows(entries: Sequence[Entry], skipped: int, analyser: Analyser) -> list[list[PassageRow]]:
    maker = RowMaker(analyser, entries)
    return [list(maker.rows(entry)) for entry in entries[skipped:]]


def _store(connection: sqlite3.Connection, prepared: Prepared, analyser: Analyser, day: int) -> None:
    file, stamp, unsettled, digest, (entries, problems), packed, earlier, kept, rows, size, checksum = (
        prepared
    )
    identity, path = stamps.identity(file), pack(file.path)
    key = None
    others = "SELECT key, identity, stamp, digest FROM files WHERE path = ?"
    for other, its_identity, its_stamp, its_digest in connection.execute(others, (path,)).fetchall():
        if its_identity == identity and its_digest == digest:
            update = "UPDATE files SET stamp = ?, unsettled = ?, used = ? WHERE key = ?"
            connection.execute(update, (stamp, unsettled, day, other))
            return
        if its_identity == identity and its_digest == earlier:
            key = other
        elif its_identity == identity or its_stamp.split(b",")[0] != stamp.split(b",")[0]:
            _drop(connection, other)
    if key is None:
        key = connection.execute("INSERT INTO files(passages, length) VALUES (0, 0)").lastrowid or 0
        if kept:  # another process has changed the index meanwhile
            kept, rows = 0, _rows(entries, 0, analyser)
    _cut(connection, key, kept)
    _append(connection, key, entries[kept:], packed[kept:], rows)
    connection.execute(
        "UPDATE files SET identity = ?, stamp = ?, unsettled = ?, digest = ?, stored = ?, total = ?, "
        "problems = ?, used = ?, path = ?, size = ?, checksum = ? WHERE key = ?",
        (
            *(identity, stamp, unsettled, digest),
            sum(entry.is_stored for entry in entries),
            len(entries),
            pack([problem[:] for problem in problems]) if problems else None,
            *(day, path, size, checksum, key),
        ),
    )
    connection.execute("REPLACE INTO outlines VALUES (?, ?, ?)", (key, *_outline(file, entries)))


def _append(
    connection: sqlite3.Connection,
    key: int,
    entries: Sequence[Entry],
    packed: list[bytes],
    rows: list[list[PassageRow]],
) -> None:
    (held,) = connection.execute("SELECT passages FROM files WHERE key = ?", (key,)).fetchone()
    numbers = list(accumulate(map(len, rows), initial=rows_of(key)[0] + held))
    numbered = list(zip(numbers, entries, strict=False))
    connection.executemany(
        "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)",
        (
            (row, entry.is_stored, day_of(entry), _section(entry), marks_of(entry), data)
            for (row, entry), data in zip(numbered, packed, strict=True)
        ),
    )
    names = (name for row, entry in numbered for name in _names(entry, row))
    connection.executemany("INSERT OR IGNORE INTO names VALUES (?, ?)", names)
    connection.executemany(
        "INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            (row, first, day_of(entry), *passage)
            for (first, entry), own in zip(numbered, rows, strict=True)
            for row, passage in enumerate(own, first)
        ),
    )
    connection.executemany(
        "INSERT INTO terms(rowid, marks, title, body, around) VALUES (?, ?, ?, ?, ?)",
        ((row, *passage[:4]) for row, passage in enumerate(chain.from_iterable(rows), numbers[0])),
    )
    _count(connection, key, 1, [passage.body for passage in chain.from_iterable(rows)])


def _cut(connection: sqlite3.Connection, key: int, kept: int) -> None:
    """Take out a file's entries after the first `kept`."""
    select = "SELECT row, entry FROM entries WHERE row BETWEEN ? AND ? LIMIT -1 OFFSET ?"
    if not (entries := connection.execute(select, (*rows_of(key), kept)).fetchall()):
        return
    span = entries[0][0], rows_of(key)[1]
    select = "SELECT row, marks, title, body, around FROM passages WHERE row BETWEEN ? AND ?"
    passages = connection.execute(select, span).fetchall()
    connection.executemany(
        "INSERT INTO terms(terms, rowid, marks, title, body, around) VALUES ('delete', ?, ?, ?, ?, ?)",
        passages,
    )
    names = (name for row, data in entries for name in _names(unpack_entry(data), row))
    connection.executemany("DELETE FROM names WHERE name = ? AND row = ?", names)
    connection.execute("DELETE FROM entries WHERE row BETWEEN ? AND ?", span)
    connection.execute("DELETE FROM passages WHERE row BETWEEN ? AND ?", span)
    _count(connection, key, -1, [passage[3] for passage in passages])


def _count(connection: sqlite3.Connection, key: int, sign: int, bodies: list[str]) -> None:
    """Add these passages to a file's counts, or with -1 take them off."""
    words = sum(body.count(" ") + 1 for body in bodies)
    update = "UPDATE files SET passages = passages + ?, length = length + ? WHERE key = ?"
    connection.execute(update, (sign * len(bodies), sign * words, key))


def _drop(connection: sqlite3.Connection, key: int) -> None:
    _cut(connection, key, 0)
    connection.execute("DELETE FROM outlines WHERE key = ?", (key,))
    connection.execute("DELETE FROM files WHERE key = ?", (key,))


def _outline(file: StoreFile, entries: Sequence[Entry]) -> tuple[bytes, bytes]:
    kinds = {(entry.source, entry.status, entry.flags): entry for entry in entries}.values()
    marks = frozenset(one for entry in kinds for one in marks_of(entry).split())
    projects = tuple({fold(project) for project in {entry.project for entry in entries} if project})
    shelves = Counter((entry.source, entry.section) for entry in entries if entry.is_stored)
    facets = marks, projects, len({entry.source for entry in kinds})
    return pack(facets), pack([(source, file.path, name, count) for (source, name), count in shelves.items()])


def _section(entry: Entry) -> bytes | None:
    return None if entry.section is None else raw(entry.section)


def _names(entry: Entry, row: int) -> list[tuple[bytes, int]]:
    return [(raw(name.casefold()), row) for name in (entry.id, *entry.aliases)]
