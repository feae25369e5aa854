"""Cues are weighted patterns over lower-case text."""

import re
from collections.abc import Iterable
from typing import NamedTuple


class Cue(NamedTuple):
    weight: float
    pattern: re.Pattern[str]


def words(weight: float, *choices: str, after: str = r"\b") -> Cue:
    """Build a cue for any of these patterns, as whole words. `after` is what must come just before."""
    return Cue(weight, re.compile(rf"{after}(?:{'|'.join(choices)})(?!\w)"))


def anywhere(weight: float, *choices: str) -> Cue:
    return Cue(weight, re.compile("|".join(choices)))


def score(cues: Iterable[Cue], text: str) -> float:
    """Add up the weights of the cues that match. Each counts once."""
    return sum(weight for weight, pattern in cues if pattern.search(text))
