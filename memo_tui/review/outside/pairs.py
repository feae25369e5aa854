"""This module tells which removed text and which added one are the same, reworded."""

from collections.abc import Sequence

_ALIKE = 0.5  # of their words, in order
_SPELT_ALIKE = 0.7  # of their characters: for one changed word in a short text, and for CJK
_COMPARED = 2000  # characters of each text
_NEIGHBOURS = 150  # on each side, so that time stays linear when a huge file is rewritten
_CANDIDATES = 20  # kept for each added text


def pair(removed: Sequence[str], added: Sequence[str]) -> dict[int, int]:
    """Map positions in `added` to positions in `removed`. Deciding one pair never regroups the others."""
    if not (removed and added):
        return {}
    from rapidfuzz.distance import Indel

    scored: list[tuple[float, int, int]] = []
    old, new = ([text[:_COMPARED].casefold() for text in side] for side in (removed, added))
    old_words = [text.split() for text in old]
    for at, text in enumerate(new):
        words, middle = text.split(), at * len(old) // len(new)
        alike = []
        for other in range(max(0, middle - _NEIGHBOURS), min(len(old), middle + _NEIGHBOURS)):
            spelling = Indel.normalized_similarity(text, old[other], score_cutoff=_ALIKE / 2)
            if spelling >= _SPELT_ALIKE or (spelling and _share_words(words, old_words[other])):
                alike.append((-spelling, at, other))
        scored += sorted(alike)[:_CANDIDATES]
    pairs: dict[int, int] = {}
    taken = set()
    for _, at, other in sorted(scored):
        if at not in pairs and other not in taken:
            pairs[at] = other
            taken.add(other)
    return pairs


def _share_words(one: list[str], other: list[str]) -> bool:
    """Say whether they share half of their words, or the longer one only goes on from the shorter."""
    from rapidfuzz.distance import LCSseq

    shared, shorter = LCSseq.similarity(one, other), min(len(one), len(other))
    return 2 * shared >= _ALIKE * (len(one) + len(other)) or shared >= max(3, shorter - 1)
