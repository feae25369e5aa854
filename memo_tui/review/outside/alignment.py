"""This module lines up two versions of a text, and merges the changes of two others."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Sequence
from itertools import pairwise

from memo_tui.files.patches import shared_start
from memo_tui.review.outside.baseline import short_hash
from memo_tui.review.outside.pieces import HEADING, Cut, Piece, join

Match = tuple[int, int]
_MOST_CELLS = 400_000_000  # an exact alignment takes a bit for each pair of places


def matches(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Match]:
    """Return the places of the longest run of values that both have in the same order."""
    top = shared_start(old, new)
    bottom = shared_start(reversed(old[top:]), reversed(new[top:]))
    ones, others = old[top : len(old) - bottom], new[top : len(new) - bottom]
    if len(ones) * len(others) > _MOST_CELLS or set(ones).isdisjoint(others):
        middle = _unique_in_order(ones, others)
    else:
        from rapidfuzz.distance import Indel

        numbers: dict[Hashable, int] = {}
        sides = ([numbers.setdefault(value, len(numbers)) for value in side] for side in (ones, others))
        runs = Indel.opcodes(*sides).as_matching_blocks()
        middle = [(run.a + step, run.b + step) for run in runs for step in range(run.size)]
    return [
        *((at, at) for at in range(top)),
        *((top + one, top + other) for one, other in middle),
        *((len(old) - back, len(new) - back) for back in range(bottom, 0, -1)),
    ]


def _unique_in_order(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Match]:
    """Match only values that each side has once, which takes little time and memory. None never matches."""
    counts, places = (Counter(old), Counter(new)), {value: at for at, value in enumerate(new)}
    ends: list[int] = []
    last: list[Match] = []
    before: dict[Match, Match | None] = {}
    for at, value in enumerate(old):
        if value is not None and counts[0][value] == counts[1][value] == 1:
            length, match = bisect_left(ends, places[value]), (at, places[value])
            before[match] = last[length - 1] if length else None
            ends[length : length + 1], last[length : length + 1] = [match[1]], [match]
    found = last[-1:]
    while found and (earlier := before[found[-1]]):
        found.append(earlier)
    return found[::-1]


def between(found: Sequence[Match], old_size: int, new_size: int) -> Iterator[tuple[range, range]]:
    """Yield the unmatched places on each side before each match, and after the last."""
    for (old, new), (next_old, next_new) in pairwise([(-1, -1), *found, (old_size, new_size)]):
        yield range(old + 1, next_old), range(new + 1, next_new)


def aligned(
    old: Cut, new: Cut, old_values: Sequence[Hashable], new_values: Sequence[Hashable]
) -> list[Match]:
    """Match section by section, so that a rule that changes sections has moved, and its heading has not."""
    titles = ([p.key if p.kind == HEADING else None for p in side.pieces] for side in (old, new))
    anchors = _unique_in_order(*titles)
    found = list(anchors)
    for ones, others in between(anchors, len(old_values), len(new_values)):
        inner = matches(old_values[ones.start : ones.stop], new_values[others.start : others.stop])
        found += ((ones[one], others[other]) for one, other in inner)
    return sorted(found)


class Edits:
    """The edits that turn a base into another text: the places that go, and what comes before each place."""

    def __init__(self, base: Cut, other: Cut) -> None:
        found = aligned(base, other, base.keys, other.keys)
        self.base = base
        self.kept = {one: other.pieces[at] for one, at in found}
        self.new = {
            ones.start: other.pieces[others.start : others.stop]
            for ones, others in between(found, len(base.pieces), len(other.pieces))
            if others
        }

    def marks(self) -> set[str]:
        """Name each edit by a sign and a hash, which can be stored without its text."""
        gone = (piece for at, piece in enumerate(self.base.pieces) if at not in self.kept)
        came = (piece for pieces in self.new.values() for piece in pieces)
        return {*(mark("-", piece) for piece in gone), *(mark("+", piece) for piece in came)}


def mark(sign: str, piece: Piece) -> str:
    return sign + short_hash(piece.key)


def carried(text: Cut, before: Cut, after: Cut, without: Collection[str] = ()) -> str:
    """Make in a text the edits that turned `before` into `after`, except those with these marks."""
    if text.keys == before.keys and not without:
        return after.text
    ours, theirs = Edits(before, text), Edits(before, after)
    had = Counter(piece.key for pieces in ours.new.values() for piece in pieces)
    pieces: list[Piece] = []
    for at in range(len(before.pieces) + 1):
        for piece in theirs.new.get(at, ()):
            had[piece.key] -= 1
            if had[piece.key] < 0 and mark("+", piece) not in without:
                pieces.append(piece)
        pieces += ours.new.get(at, ())
        if at in ours.kept and (at in theirs.kept or mark("-", ours.kept[at]) in without):
            pieces.append(ours.kept[at])
    return after.text if [piece.key for piece in pieces] == after.keys else join(pieces, text, after)


def agreed(text: Cut, one: Cut, other: Cut) -> str:
    """Make in a text the edits that two others have in common."""
    ones, others = Edits(text, one), Edits(text, other)
    pieces: list[Piece] = []
    for at in range(len(text.pieces) + 1):
        also = {piece.key for piece in others.new.get(at, ())}
        pieces += (piece for piece in ones.new.get(at, ()) if piece.key in also)
        if at in ones.kept or at in others.kept:
            pieces.append(text.pieces[at])
    return join(pieces, text, one)
