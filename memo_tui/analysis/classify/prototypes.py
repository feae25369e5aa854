"""This module scores a text by its likeness to typical memories of each kind, in meaning and in words."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from memo_tui.analysis import word_lists
from memo_tui.analysis.stems import stem

if TYPE_CHECKING:
    import numpy

Embed = Callable[[Sequence[str]], "numpy.ndarray[Any, Any]"]
Scores = dict[str, float]

_SMOOTHING = 3.0
# The fit answers between 0 and 1, and signals of wording count in whole points.
_WEIGHT = 8.0

_KINDS = ("soul", "user", "work")


def word_scores(words: Iterable[str]) -> Scores:
    """Share a point for each word among the kinds whose prototypes use it. This needs no model."""
    scores = dict.fromkeys(_KINDS, 0.0)
    for word in sorted(set(map(stem, words))):
        uses = {kind: _stems_of(kind)[word] for kind in _KINDS}
        for kind in _KINDS:
            scores[kind] += uses[kind] / (sum(uses.values()) + 1)
    return scores


@cache
def _stems_of(kind: str) -> Counter[str]:
    lines = (re.findall("[a-z]+", line.lower()) for line in word_lists.lines(f"typical_{kind}"))
    return Counter(word for line in lines for word in set(map(stem, line)))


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
