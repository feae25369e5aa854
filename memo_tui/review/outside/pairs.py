"""Which removed entry and which added one are the same memory, reworded."""

from collections.abc import Sequence

from memo_tui.model import Entry
from memo_tui.text.headings import is_reversed

_ALIKE = 0.5  # of their words, in order
_SPELT_ALIKE = 0.7  # of their characters: for one changed word in a short text, and for CJK
_COMPARED = 2000  # characters of each text
_NEIGHBOURS = 150  # on each side, so that time stays linear when a huge file is rewritten
_CANDIDATES = 20  # kept for each added entry


def pair(removed: Sequence[Entry], added: Sequence[Entry]) -> dict[int, int]:
    """Positions in `added` to positions in `removed`. Deciding one pair never regroups the others."""
    if not (removed and added):
        return {}
    from rapidfuzz.distance import Indel

    by_id = {entry.id: at for at, entry in enumerate(removed)}
    scored = [(2.0, at, by_id[entry.id]) for at, entry in enumerate(added) if entry.id in by_id]
    old, new = ([entry.text[:_COMPARED].casefold() for entry in side] for side in (removed, added))
    old_words = [text.split() for text in old]
    for at, text in enumerate(new):
        words, middle = text.split(), at * len(old) // len(new)
        alike = []
        for other in range(max(0, middle - _NEIGHBOURS), min(len(old), middle + _NEIGHBOURS)):
            spelling = Indel.normalized_similarity(text, old[other], score_cutoff=_ALIKE / 2)
            if spelling >= _SPELT_ALIKE or (spelling and _share_words(words, old_words[other])):
                alike.append((spelling + 0.05 * (added[at].section == removed[other].section), at, other))
        scored += sorted(alike, key=lambda found: -found[0])[:_CANDIDATES]
    pairs: dict[int, int] = {}
    taken = set()
    for _, at, other in sorted(scored, key=lambda found: (-found[0], *found[1:])):
        if at not in pairs and other not in taken and not _flipped(added[at], removed[other]):
            pairs[at] = other
            taken.add(other)
    return pairs


def _flipped(one: Entry, other: Entry) -> bool:
    """Then putting the old words back in the new place would not bring back their meaning."""
    moved = (one.section, one.context) != (other.section, other.context)
    return moved and is_reversed(one) != is_reversed(other)


def _share_words(one: list[str], other: list[str]) -> bool:
    """Half of their words, or all of the shorter one's when the other only goes on from it."""
    from rapidfuzz.distance import LCSseq

    shared, shorter = LCSseq.similarity(one, other), min(len(one), len(other))
    return 2 * shared >= _ALIKE * (len(one) + len(other)) or shared >= max(3, shorter - 1)
