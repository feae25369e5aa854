"""The SQLite file: a connection for each thread at work, a fresh start when it is spoilt, and memory
when the cache folder cannot be written."""

import marshal
import os
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from Stemmer import version as stemmer_version

from memo_tui.model import Entry
from memo_tui.version import __version__

FILE_NAME = "index.sqlite"
BUSY_SECONDS = 5
# A passage's row number is its file's key, then its position in that file. An entry has its first passage's.
POSITION_BITS = 24

_SCHEMA = """
CREATE TABLE state(format TEXT, generation INTEGER, model TEXT);
CREATE TABLE files(key INTEGER PRIMARY KEY, identity BLOB UNIQUE, stamp BLOB, unsettled BLOB, digest BLOB,
    stored INTEGER, total INTEGER, passages INTEGER, length INTEGER, problems BLOB, used INTEGER,
    path BLOB, size INTEGER, checksum BLOB);
CREATE INDEX files_by_path ON files(path);
CREATE TABLE outlines(key INTEGER PRIMARY KEY, facets BLOB, shelves BLOB);
CREATE TABLE entries(row INTEGER PRIMARY KEY, stored INTEGER, date TEXT, section BLOB,
    marks TEXT, entry BLOB);
CREATE TABLE passages(row INTEGER PRIMARY KEY, entry INTEGER, date TEXT,
    marks TEXT, title TEXT, body TEXT, around TEXT, shown BLOB, gist_key INTEGER, gist BLOB);
CREATE INDEX entries_by_date ON entries(date);
CREATE TABLE names(name BLOB, row INTEGER, PRIMARY KEY(name, row)) WITHOUT ROWID;
CREATE TABLE words(word TEXT PRIMARY KEY, stem TEXT, letters INTEGER) WITHOUT ROWID;
CREATE TABLE vectors(key INTEGER PRIMARY KEY, made INTEGER, has_tokens INTEGER, vector BLOB);
CREATE TABLE tokens(key INTEGER PRIMARY KEY, ids BLOB, sketch BLOB);
CREATE VIRTUAL TABLE terms USING fts5(marks, title, body, around,
    content='', tokenize="ascii tokenchars '+#'")
"""
_FORMAT = f"9 {__version__} {marshal.version} {stemmer_version()} {' '.join(Entry._fields)} {_SCHEMA}"
_UNWRITABLE = ("READONLY", "CANTOPEN", "FULL", "PERM", "BUSY", "LOCKED", "IOERR", "PROTOCOL", "NOLFS")


class Spoilt(sqlite3.DatabaseError):
    """The file is of another version, or holds what we never wrote."""


def rows_of(key: int) -> tuple[int, int]:
    """The first and last row number that a file's passages can have."""
    return key << POSITION_BITS, ((key + 1) << POSITION_BITS) - 1


def listed(numbers: Iterable[int]) -> str:
    return ",".join(map(str, numbers))


def is_unwritable(error: Exception) -> bool:
    name = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")
    return isinstance(error, OSError) or name.startswith(_UNWRITABLE)


class Database:
    def __init__(self, folder: str, page_cache_kb: int) -> None:
        self.path = os.path.join(folder, FILE_NAME)
        self._page_cache_kb = page_cache_kb
        self._idle: list[tuple[sqlite3.Connection, int | None]] = []
        self._memory: sqlite3.Connection | None = None
        self._lock = threading.RLock()

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """One consistent sight of the index. On disk, readers wait for nobody."""
        with self._connection() as connection:
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            try:
                yield connection
                connection.commit()
            except BaseException:
                with suppress(sqlite3.Error):
                    connection.rollback()
                raise

    def close(self) -> None:
        with self._lock:
            idle, self._idle = self._idle, []
        for connection, _ in idle:
            connection.close()

    def is_sound(self) -> bool:
        try:
            with self.transaction() as connection:
                return connection.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)]
        except (sqlite3.DatabaseError, ValueError, MemoryError):
            return False

    def move_to_memory(self) -> None:
        self.close()
        with self._lock:
            self._memory = _connect(":memory:")
            _prepare(self._memory, self._page_cache_kb)

    def discard(self) -> None:
        """Delete the file. Other processes see that it was replaced, and open the new one."""
        self.close()
        if self._memory:
            self.move_to_memory()
        for suffix in ("-wal", "-shm", "-journal", ""):
            with suppress(FileNotFoundError, NotADirectoryError):
                os.unlink(self.path + suffix)

    def wipe(self) -> None:
        """Leave no text behind. In place if possible, which is safe while other processes are at work."""
        if self._memory or not self._emptied():
            self.discard()

    def _emptied(self) -> bool:
        try:
            with self._connection() as connection:
                connection.executescript(
                    "BEGIN IMMEDIATE; INSERT INTO terms(terms) VALUES('delete-all');"
                    "DELETE FROM files; DELETE FROM outlines; DELETE FROM entries; DELETE FROM names;"
                    "DELETE FROM words; DELETE FROM passages; DELETE FROM vectors; DELETE FROM tokens;"
                    "UPDATE state SET generation = random(); COMMIT; VACUUM"
                )
                ((blocked, _, _),) = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
                return not blocked
        except (sqlite3.DatabaseError, OSError):
            return False

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        if self._memory:
            with self._lock:
                yield self._memory
            return
        connection, inode = self._take()
        try:
            yield connection
        except BaseException:
            connection.close()
            raise
        with self._lock:
            self._idle.append((connection, inode))

    def _take(self) -> tuple[sqlite3.Connection, int | None]:
        inode = self._inode()
        with self._lock:
            while self._idle:
                connection, opened = self._idle.pop()
                if inode is not None and opened == inode:
                    return connection, inode
                connection.close()
            if inode is None:
                os.makedirs(os.path.dirname(self.path), mode=0o700, exist_ok=True)
                with suppress(FileExistsError):
                    os.close(os.open(self.path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
                inode = self._inode()
        connection = _connect(self.path)
        try:
            _prepare(connection, self._page_cache_kb)
        except BaseException:
            connection.close()
            raise
        return connection, inode

    def _inode(self) -> int | None:
        try:
            return os.stat(self.path).st_ino
        except FileNotFoundError:
            return None


def _connect(path: str) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False)


def _prepare(connection: sqlite3.Connection, page_cache_kb: int) -> None:
    connection.execute("PRAGMA synchronous = NORMAL")
    connection.execute("PRAGMA temp_store = MEMORY")
    connection.execute(f"PRAGMA cache_size = -{page_cache_kb}")
    if _is_blank(connection):
        _start_log(connection)
        connection.execute("BEGIN IMMEDIATE")
        if _is_blank(connection):
            for statement in _SCHEMA.split(";"):
                connection.execute(statement)
            connection.execute("INSERT INTO state VALUES (?, random(), '')", (_FORMAT,))
        connection.commit()
    if connection.execute("SELECT format FROM state").fetchall() != [(_FORMAT,)]:
        raise Spoilt("written by another version")


def _is_blank(connection: sqlite3.Connection) -> bool:
    return not connection.execute("SELECT 1 FROM sqlite_master LIMIT 1").fetchall()


def _start_log(connection: sqlite3.Connection) -> None:
    """Switching to a write-ahead log fails at once, without waiting, while another process does the same."""
    for _ in range(100):
        try:
            connection.execute("PRAGMA journal_mode = WAL").fetchall()
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            time.sleep(0.02)
