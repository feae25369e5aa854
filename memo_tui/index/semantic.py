"""Embeddings, cached by text in the index."""

import json
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from hashlib import blake2b

import numpy as np

from memo_tui.index.database import Database, rows_of
from memo_tui.index.models import Encoder, Vectors, unit
from memo_tui.index.records import raw, unpack_entry
from memo_tui.index.space import Space, filled_slots
from memo_tui.index.view import Slot, View
from memo_tui.model import Entry

Embed = Callable[[Sequence[str]], Vectors]
TOKENS_READ_CLOSELY = 96
_BATCH = 100
_PATIENCE_SECONDS = 3  # that one search waits for missing embeddings, before it goes by words alone


def gist(entry: Entry) -> str:
    """What is embedded of an entry. A leading date is left out: it would make all dated entries alike."""
    text = entry.text
    if entry.date and (rest := text.lstrip("[(*")).startswith(entry.date):
        text = rest.removeprefix(entry.date).lstrip("])*:-–— ") or text
    return f"{entry.summary}\n{text}" if entry.summary and entry.summary not in text else text


class Semantic:
    def __init__(self, database: Database, setting: bytes) -> None:
        chosen = json.loads(setting)
        self.model = str(chosen["model"])
        self.encoder = Encoder(chosen["folder"])
        self._database = database
        self._by_file: dict[bytes, Vectors] = {}  # by digest
        self._space: Space | None = None
        self._deadline = 0.0
        self.tokens_of = lru_cache(maxsize=1000)(self._tokens_of)  # typing meets the same entries again
        self._filler: threading.Thread | None = None
        self._stopping = threading.Event()
        self._lock = threading.Lock()

    def stop(self) -> None:
        """End the work in the background and drop what is held in memory."""
        with self._lock:  # or a search could start another filler meanwhile
            self._stopping.set()
            if self._filler:
                self._filler.join()
            self._stopping.clear()
        self._by_file, self._space = {}, None
        self.tokens_of.cache_clear()

    def _tokens_of(self, text: str) -> Vectors:
        return unit(self.encoder.states(self.encoder.tokens(text, TOKENS_READ_CLOSELY)))

    def embed(self, texts: Sequence[str]) -> Vectors:
        vectors = np.zeros((len(texts), self.encoder.size), dtype=np.float32)
        for start in range(0, len(texts), _BATCH):
            vectors[start : start + _BATCH] = self._embed_batch(texts[start : start + _BATCH])
        return vectors

    def fill(self, slots: Sequence[Slot], progress: Callable[[int, int], None] | None = None) -> None:
        """Have a vector for each entry of these files."""
        for done, slot in enumerate(slots, 1):
            texts = self._texts(slot)
            vectors = np.zeros((len(texts), self.encoder.size), dtype=np.float32)
            for start in range(0, len(texts), _BATCH):
                if self._stopping.is_set() or not threading.main_thread().is_alive():
                    return
                vectors[start : start + _BATCH] = self._embed_batch(texts[start : start + _BATCH])
            if len(texts) == slot.total:
                self._by_file[slot.digest] = vectors
            if progress:
                progress(done, len(slots))

    def space(self, view: View) -> Space | None:
        """None while many entries still wait for their vectors, which are then made in the background."""
        if (known := self._space) and known.is_of(view):
            return known
        slots = filled_slots(view)
        if missing := [slot for slot in slots if slot.digest not in self._by_file]:
            self._fill_in_background(missing)
        by_file = self._by_file
        if not slots or any(slot.digest not in by_file for slot in slots):
            return None
        space = Space(slots, np.concatenate([by_file[slot.digest] for slot in slots]))
        pieces = np.split(space.vectors, np.cumsum([slot.total for slot in slots])[:-1])
        self._by_file = {slot.digest: piece for slot, piece in zip(slots, pieces, strict=True)}
        self._space = space
        return space

    def _fill_in_background(self, slots: list[Slot]) -> None:
        def fill() -> None:
            with suppress(sqlite3.Error, OSError):  # the next search mends the index, and starts this again
                self.fill(slots)

        with self._lock:
            if not (self._filler and self._filler.is_alive()):
                self._deadline = time.monotonic() + _PATIENCE_SECONDS
                self._filler = threading.Thread(target=fill, name="embedding")
                self._filler.start()
            filler = self._filler
        filler.join(max(0, self._deadline - time.monotonic()))

    def _texts(self, slot: Slot) -> list[str]:
        query = (
            "SELECT entry FROM entries WHERE row BETWEEN ? AND ? "
            "AND (SELECT digest FROM files WHERE key = ?) = ? ORDER BY row"
        )
        with self._database.transaction() as connection:
            rows = connection.execute(query, (*rows_of(slot.key), slot.key, slot.digest)).fetchall()
        return [gist(unpack_entry(data)) for (data,) in rows]

    def _embed_batch(self, texts: Sequence[str]) -> Vectors:
        model = os.fsencode(self.encoder.name)
        keys = [blake2b(model + b"\0" + raw(text), digest_size=16).digest() for text in texts]
        day = int(time.time() // 86400)
        known: dict[bytes, bytes] = {}
        writes: dict[bytes, bytes] = {}
        # The cache only saves time, so trouble with it stops nothing.
        with suppress(sqlite3.Error, OSError), self._database.transaction() as connection:
            query = f"SELECT text, used, vector FROM vectors WHERE text IN ({','.join('?' * len(keys))})"
            for key, used, vector in connection.execute(query, keys):
                if len(vector) == 2 * self.encoder.size:
                    known[key] = vector
                    if day - used > 7:
                        writes[key] = vector
        for key, text in zip(keys, texts, strict=True):
            if key not in known:
                known[key] = writes[key] = self.encoder.encode(text).astype("<f2").tobytes()
        if writes:
            with suppress(sqlite3.Error, OSError), self._database.transaction(write=True) as connection:
                rows = [(key, day, vector) for key, vector in writes.items()]
                connection.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)
        halves = np.frombuffer(b"".join(known[key] for key in keys), dtype="<f2")
        return unit(halves.reshape(len(keys), -1).astype(np.float32))
