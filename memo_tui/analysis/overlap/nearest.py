"""This module finds the vectors that lie close together, without comparing each with every other."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]
_NEAREST = 4
_CELL = 1024
_PARTITIONS = 3


def close_pairs(vectors: Vectors, least: float) -> dict[tuple[int, int], float]:
    """Pair each vector with its nearest few, sought within small cells of several random partitions."""
    chance = np.random.default_rng(0)
    pairs: dict[tuple[int, int], float] = {}
    for _ in range(_PARTITIONS if len(vectors) > _CELL else 1):
        for cell in _cells(vectors, np.arange(len(vectors)), chance):
            cosines = vectors[cell] @ vectors[cell].T
            np.fill_diagonal(cosines, 0)
            rows = np.arange(len(cell))
            for _ in range(_NEAREST):
                nearest = cosines.argmax(axis=1)
                close = (best := cosines[rows, nearest]) >= least
                ends = np.sort([cell[close], cell[nearest[close]]], axis=0).tolist()
                pairs.update(zip(zip(*ends, strict=True), best[close].tolist(), strict=True))
                cosines[rows, nearest] = 0
    return pairs


def _cells(
    vectors: Vectors, members: NDArray[np.intp], chance: np.random.Generator
) -> Iterator[NDArray[np.intp]]:
    if len(members) <= _CELL:
        yield members
        return
    one, other = vectors[chance.choice(members, 2, replace=False)]
    for half in np.array_split(members[np.argsort(vectors[members] @ (one - other))], 2):
        yield from _cells(vectors, half, chance)
