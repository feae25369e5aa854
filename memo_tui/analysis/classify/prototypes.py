"""This module scores a text by its likeness to typical memories of each kind, through embeddings."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from memo_tui.analysis import word_lists

if TYPE_CHECKING:
    import numpy

Embed = Callable[[Sequence[str]], "numpy.ndarray[Any, Any]"]
Scores = dict[str, float]

_SMOOTHING = 1.0
# The fit answers between 0 and 1, and signals of wording count in whole points.
_WEIGHT = 7.0

_KINDS = ("soul", "user", "work")


def meaning_scores(text: str, embed: Embed) -> Scores:
    """Score each kind by a ridge regression on the prototypes.

    Unlike nearness, it discounts a topic that the kinds share.
    """
    import numpy

    examples = [(kind, line) for kind in _KINDS for line in word_lists.lines(f"typical_{kind}")]
    vectors = embed([text, *(line for _, line in examples)])
    vectors = vectors - vectors[1:].mean(axis=0)
    known = vectors[1:]
    shares = numpy.linalg.solve(known @ known.T + _SMOOTHING * numpy.eye(len(known)), known @ vectors[0])
    scores = dict.fromkeys(_KINDS, 0.0)
    for (kind, _), share in zip(examples, shares, strict=True):
        scores[kind] += _WEIGHT * float(share)
    return scores
