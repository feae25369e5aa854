"""The vectors of all entries in a view."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from memo_tui.index.database import rows_of
from memo_tui.index.models import Vectors, unit
from memo_tui.index.view import Slot, View

Places = NDArray[np.intp]


def filled_slots(view: View) -> list[Slot]:
    """In the order of their rows."""
    return sorted(slot for slot in view.slots if slot.total)


class Space:
    def __init__(self, slots: Sequence[Slot], vectors: Vectors) -> None:
        self._content = [(slot.key, slot.digest) for slot in slots]
        self.rows = np.concatenate(
            [rows_of(slot.key)[0] + np.arange(slot.total, dtype=np.int64) for slot in slots]
        )
        self.vectors = vectors
        self.sample: list[set[int]] | None = None  # the tokens of some entries
        # The mean of a few entries says little about a store, so it counts for less.
        self._trust = len(vectors) / (len(vectors) + 20)
        self._mean: Vectors = vectors.mean(axis=0) * self._trust
        self._lengths = np.sqrt(np.maximum(1 - 2 * (vectors @ self._mean) + self._mean @ self._mean, 1e-6))

    def is_of(self, view: View) -> bool:
        return self._content == [(slot.key, slot.digest) for slot in filled_slots(view)]

    def nearness(self, vector: Vectors) -> Vectors:
        """Each entry's cosine to the vector, seen from the mean, so that what all share drops out."""
        direction = unit(vector - self._mean)
        cosines: Vectors = (self.vectors @ direction - self._mean @ direction) / self._lengths
        return cosines

    def blandness(self, places: Places) -> Vectors:
        """How like the store as a whole these entries are."""
        cosines: Vectors = self.vectors[places] @ unit(self._mean) * self._trust
        return cosines
