"""A space holds the vectors of all passages in a view, for comparing them with a query's at once."""

import sqlite3
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from memo_tui.index.database import listed, rows_of
from memo_tui.index.encoder import Floats, unit
from memo_tui.index.view import Slot, View

Places = NDArray[np.intp]
_SAMPLED = 1000  # passages, to learn which tokens are common
_VECTORS = (
    "SELECT ifnull(vector, ?) FROM passages LEFT JOIN vectors ON key = gist_key AND has_tokens "
    "WHERE row BETWEEN ? AND ? ORDER BY row"
)


class Space:
    def __init__(
        self, connection: sqlite3.Connection | None, view: View, size: int, earlier: "Space | None"
    ) -> None:
        """Without a connection no passage has a vector. Files that `earlier` holds whole are not read."""
        self._content = _content(view)
        slots = sorted(view.slots)
        known = earlier._whole if earlier else {}
        pieces = [known.get(slot.digest) or _read(connection, slot, size) for slot in slots]
        self._whole: dict[bytes, bytes] = {}
        self._numbers = np.frombuffer(b"".join(pieces), dtype=np.int8).reshape(-1, size)
        ranges = (rows_of(slot.key)[0] + np.arange(slot.passages, dtype=np.int64) for slot in slots)
        self.rows = np.concatenate([np.zeros(0, dtype=np.int64), *ranges])
        if len(self.rows) != len(self._numbers):
            raise ValueError("a vector is damaged")
        self.is_embedded = np.asarray(self._numbers.any(axis=1))
        self.missing: list[int] = self.rows[~self.is_embedded].tolist()
        waiting = {rows_of(0)[1] | row for row in self.missing}
        for slot, piece in zip(slots, pieces, strict=True):
            if rows_of(slot.key)[1] not in waiting:
                self._whole[slot.digest] = piece
        self._sample: tuple[NDArray[np.int32], Places] | None = None  # tokens, and the passage of each

    def is_of(self, view: View) -> bool:
        return self._content == _content(view)

    @cached_property
    def vectors(self) -> Floats:
        vectors = self._numbers.astype(np.float32)
        vectors /= np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1)[:, None]
        return vectors

    @cached_property
    def _trust(self) -> float:
        """The mean of a few passages says little about a store, so it counts for less."""
        count = len(self.rows) - len(self.missing)
        return count / (count + 20)

    @cached_property
    def _mean(self) -> Floats:
        mean: Floats = self.vectors.sum(axis=0) / max(1, len(self.rows) - len(self.missing)) * self._trust
        return mean

    @cached_property
    def _lengths(self) -> Floats:
        """Of the vectors, seen from the mean."""
        mean = self._mean
        lengths: Floats = np.sqrt(np.maximum(1 - 2 * (self.vectors @ mean) + mean @ mean, 1e-6))
        return lengths

    def nearness(self, vector: Floats) -> Floats:
        """Each passage's cosine to the vector, seen from the mean, so that what all share drops out."""
        mean = self._mean
        direction = unit(vector - mean)
        cosines = (self.vectors @ direction - mean @ direction) / self._lengths * self.is_embedded
        return cosines.astype(np.float32, copy=False)

    def blandness(self, places: Places) -> Floats:
        """How like the store as a whole these passages are."""
        cosines: Floats = self.vectors[places] @ unit(self._mean) * self._trust
        return cosines

    def rarity(self, connection: sqlite3.Connection, tokens: list[int]) -> Floats:
        """How rare each token is in this store."""
        rows = self.rows[self.is_embedded]
        rows = rows[:: -(-len(rows) // _SAMPLED) or 1]
        if self._sample is None:
            query = f"SELECT ids FROM passages JOIN tokens ON key = gist_key WHERE row IN ({listed(rows)})"
            held = [ids for (ids,) in connection.execute(query)]
            passages = np.repeat(np.arange(len(held)), np.array([len(ids) // 4 for ids in held], np.intp))
            self._sample = np.frombuffer(b"".join(held), dtype=np.int32), passages
        ids, passages = self._sample
        counts = np.array([len(set(passages[ids == token].tolist())) for token in tokens])
        rarity: Floats = np.log(1 + len(rows) / (1 + counts))
        return rarity


def _content(view: View) -> list[tuple[int, bytes]]:
    return [(slot.key, slot.digest) for slot in view.slots]


def _read(connection: sqlite3.Connection | None, slot: Slot, size: int) -> bytes:
    """A file's vectors in the order of its passages, with zeros for those that have none yet."""
    if connection is None:
        return bytes(size * slot.passages)
    return b"".join([vector for (vector,) in connection.execute(_VECTORS, (bytes(size), *rows_of(slot.key)))])
