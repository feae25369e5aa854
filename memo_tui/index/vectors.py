"""This module makes embeddings and keeps them in the index, by the hash of their text.

A passage gets one vector of bytes, and a sketch of each token's vector. So a search can compare token by
token without running the model on anything but the query.
"""

import math
import sqlite3
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np

from memo_tui.index.database import Database, listed
from memo_tui.index.encoder import Encoder, Floats, sketch, unit
from memo_tui.index.records import key_of
from memo_tui.index.space import Space
from memo_tui.index.view import View

Embed = Callable[[Sequence[str]], Floats]
_BATCH = 100
_BATCH_SECONDS = 0.25  # between writes, and so between chances to stop


class Vectors:
    def __init__(self, database: Database, encoder: Encoder) -> None:
        self.encoder = encoder
        self._database = database
        self._space: Space | None = None
        self._filling = threading.Lock()

    def forget(self) -> None:
        """Drop what is held in memory."""
        self._space = None

    def space(self, connection: sqlite3.Connection, view: View) -> Space:
        """The vectors that the view's passages have by now."""
        space = self._space
        if not (space and space.is_of(view) and not space.missing):
            is_ours = self._is_ours(connection)
            space = self._space = Space(connection if is_ours else None, view, self.encoder.size, space)
        return space

    def fill(self, rows: Sequence[int], goes_on: Callable[[int], bool], *, wait: bool) -> None:
        """Embed these passages while `goes_on(done)`. Without `wait`, leave them to a thread at work."""
        if not self._filling.acquire(blocking=wait):
            return
        try:
            done = 0
            while done < len(rows) and goes_on(done):
                done += self._fill_some(rows[done : done + _BATCH])
        finally:
            self._filling.release()

    def _fill_some(self, rows: Sequence[int]) -> int:
        query = (
            "SELECT row, gist_key, gist FROM passages LEFT JOIN vectors ON key = gist_key AND has_tokens "
            f"AND ? WHERE row IN ({listed(rows)}) AND key IS NULL"
        )
        with self._database.transaction() as connection:
            waiting = {row: rest for row, *rest in connection.execute(query, (self._is_ours(connection),))}
        made: dict[int, tuple[int, bytes, bytes, bytes]] = {}
        done, deadline = 0, time.monotonic() + _BATCH_SECONDS
        while done < len(rows) and not (made and time.monotonic() > deadline):
            if (row := rows[done]) in waiting and (key := waiting[row][0]) not in made:
                tokens = self.encoder.tokens(waiting[row][1].decode("utf-8", "replace"))
                states = self.encoder.states(tokens)
                made[key] = row, _as_bytes(states), np.array(tokens, np.int32).tobytes(), sketch(states)
            done += 1
        if made:
            self._store(made)
        return done

    def _store(self, made: dict[int, tuple[int, bytes, bytes, bytes]]) -> None:
        still_there = "SELECT 1 FROM passages WHERE row = ? AND gist_key = ?"
        with self._database.transaction(write=True) as connection:
            self._make_ours(connection)
            for key, (row, vector, ids, bits) in made.items():
                if connection.execute(still_there, (row, key)).fetchall():  # or a purge has come between
                    connection.execute("REPLACE INTO vectors VALUES (?, ?, 1, ?)", (key, _today(), vector))
                    connection.execute("REPLACE INTO tokens VALUES (?, ?, ?)", (key, ids, bits))

    def embed(self, texts: Sequence[str], seconds: float = math.inf) -> Floats:
        """A unit vector for each text. After that many seconds, one that is not stored yet gets zeros."""
        deadline = time.monotonic() + seconds
        vectors = np.zeros((len(texts), self.encoder.size), dtype=np.float32)
        for start in range(0, len(texts), _BATCH):
            vectors[start : start + _BATCH] = self._embed_batch(texts[start : start + _BATCH], deadline)
        return vectors

    def _embed_batch(self, texts: Sequence[str], deadline: float) -> Floats:
        keys = list(map(key_of, texts))
        known: dict[int, bytes] = {}
        # The cache only saves time, so trouble with it stops nothing.
        with suppress(sqlite3.Error, OSError), self._database.transaction() as connection:
            query = f"SELECT key, vector FROM vectors WHERE key IN ({listed(keys)}) AND length(vector) = ?"
            known.update(connection.execute(query, (self.encoder.size,)) if self._is_ours(connection) else ())
        new = {
            key: _as_bytes(self.encoder.states(self.encoder.tokens(text)))
            for key, text in dict(zip(keys, texts, strict=True)).items()
            if key not in known and time.monotonic() < deadline
        }
        known |= new
        if new:
            with suppress(sqlite3.Error, OSError), self._database.transaction(write=True) as connection:
                self._make_ours(connection)
                rows = [(key, _today(), known[key]) for key in new]
                connection.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?, 0, ?)", rows)
        blank = bytes(self.encoder.size)
        numbers = np.frombuffer(b"".join(known.get(key, blank) for key in keys), dtype=np.int8)
        return unit(numbers.reshape(len(keys), -1).astype(np.float32))

    def _is_ours(self, connection: sqlite3.Connection) -> bool:
        """Whether the stored vectors are this model's."""
        return connection.execute("SELECT model FROM state").fetchall() == [(self.encoder.name,)]

    def _make_ours(self, connection: sqlite3.Connection) -> None:
        if not self._is_ours(connection):
            connection.execute("DELETE FROM vectors")
            connection.execute("DELETE FROM tokens")
            connection.execute("UPDATE state SET model = ?", (self.encoder.name,))


def _as_bytes(states: Floats) -> bytes:
    """The mean of a text's token vectors, a byte for each number. Only its direction matters."""
    mean = states.mean(axis=0)
    return bytes(np.rint(mean * 127 / max(np.abs(mean).max(), 1e-9)).astype(np.int8))


def _today() -> int:
    return int(time.time() // 86400)
