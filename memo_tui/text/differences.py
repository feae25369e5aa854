"""This module finds the words and lines in which two texts differ. Every word diff that is shown uses it."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

Spans = tuple[tuple[int, int], ...]
_PIECE = re.compile(r"\s*(?:[⺀-鿿]|\w+|\S)")
_WORD = re.compile(r"[\u3041-\u9fff]|[^\W\u3041-\u9fff]+(?:[.'’][^\W\u3041-\u9fff]+)*")
_MOST_COMPARED = 1200  # words or lines; comparing takes quadratic time
_LONGEST = 2000  # characters of a side; the rest stays unmarked


class Stretch(NamedTuple):
    """A stretch of words is kept or changed. The two kinds take turns."""

    old: str
    new: str
    kept: bool


def compared(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[bool, slice, slice]]:
    """Yield the kept and the changed runs of two lists, whatever the white space around their items."""
    was, now = [*map(str.strip, old)], [*map(str.strip, new)]
    start = _alike(was, now)
    end = _alike(was[start:][::-1], now[start:][::-1])
    was, now = was[start : len(was) - end], now[start : len(now) - end]
    if start:
        yield True, slice(0, start), slice(0, start)
    steps: Sequence[tuple[str, int, int, int, int]] = [("replace", 0, len(was), 0, len(now))]
    if len(was) * len(now) <= _MOST_COMPARED**2:
        steps = SequenceMatcher(None, was, now, autojunk=False).get_opcodes()
    for tag, *ends in steps:
        ends = [start + at for at in ends]
        yield tag == "equal", slice(*ends[:2]), slice(*ends[2:])
    if end:
        yield True, slice(len(old) - end, len(old)), slice(len(new) - end, len(new))


@lru_cache(400)
def word_stretches(before: str, after: str) -> Sequence[Stretch]:
    """Divide a text and its new wording. Texts with little in common give nothing, and are read whole."""
    if not (before and after):
        return ()
    old, new = _PIECE.findall(before), _PIECE.findall(after)
    found = [Stretch("".join(old[gone]), "".join(new[come]), kept) for kept, gone, come in compared(old, new)]
    common = sum(len(stretch.new) for stretch in found if stretch.kept)
    return found if 3 * common >= min(len(before), len(after)) else ()


def differing_words(one: str, other: str) -> tuple[Spans, Spans]:
    """Return, for each text, the start and end of each run of words that the other lacks, in any case."""
    ours, theirs = (list(_WORD.finditer(text[:_LONGEST])) for text in (one, other))
    runs = compared([word[0].lower() for word in ours], [word[0].lower() for word in theirs])
    changes = [(ours[left], theirs[right]) for kept, left, right in runs if not kept]
    return (
        tuple((run[0].start(), run[-1].end()) for run, _ in changes if run),
        tuple((run[0].start(), run[-1].end()) for _, run in changes if run),
    )


def _alike(one: Sequence[str], other: Sequence[str]) -> int:
    """Count the items that two lists start with in common."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (left, right) in pairs if left != right), min(len(one), len(other)))
