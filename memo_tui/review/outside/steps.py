"""This module lays two versions of a file side by side, as one row of steps from top to bottom."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from memo_tui.files.encoding import split_lines
from memo_tui.review.outside.alignment import aligned, between, matches
from memo_tui.review.outside.pairs import pair
from memo_tui.review.outside.pieces import BLOCK, COMMENT, FRONTMATTER, HEADING, OTHER, Cut, Piece


class Step(NamedTuple):
    """A step is a piece that stays, changes, goes or comes. One that moves takes two steps."""

    old: Piece | None
    new: Piece | None
    link: int | None = None  # the same for both steps of a move
    exempt: bool = False  # only white space has made other pieces of the same words

    @property
    def piece(self) -> Piece:
        piece = self.new or self.old
        assert piece
        return piece

    @property
    def is_kept(self) -> bool:
        return self.exempt or bool(self.old and self.new and self.old.key == self.new.key)

    @property
    def is_remarked(self) -> bool:
        """Say whether nothing but its bullet or number has changed."""
        return bool(self.old and self.new and self.old.words == self.new.words and not self.is_kept)


def steps_between(old: Cut, new: Cut) -> list[Step]:
    found = aligned(old, new, [p.words for p in old.pieces], [p.words for p in new.pieces])
    hunks = list(between(found, len(old.pieces), len(new.pieces)))
    exempt = [not old.separator and _words(old, ones) == _words(new, others) for ones, others in hunks]
    open_hunks = [hunk for hunk, same in zip(hunks, exempt, strict=True) if not same]
    gone = {at: old.pieces[at] for ones, _ in open_hunks for at in ones}
    came = {at: new.pieces[at] for _, others in open_hunks for at in others}
    links = _links(gone, came)
    linked = set(links.values())
    steps: list[Step] = []
    for (ones, others), same in zip(hunks, exempt, strict=True):
        # A reworded piece that is still in its place takes one step.
        inner = matches(ones, [links.get(at) for at in others]) if ones and others else []
        for going, coming in between(inner, len(ones), len(others)) if ones or others else ():
            steps += _in_order(
                [Step(old.pieces[at], None, at if at in linked else None, same) for at in _of(ones, going)],
                [Step(None, new.pieces[at], links.get(at), same) for at in _of(others, coming)],
            )
            if going.stop < len(ones):
                steps.append(Step(old.pieces[ones[going.stop]], new.pieces[others[coming.stop]]))
        if ones.stop < len(old.pieces):
            steps.append(Step(old.pieces[ones.stop], new.pieces[others.stop]))
    return steps


def sharing_lines(steps: Sequence[Step]) -> list[tuple[int, int]]:
    """Pair the steps between which a line has passed, as when an edit joins two pieces or cuts one in two.

    Decided apart, one could take the line away and the other not bring it back.
    """
    gone: defaultdict[str, list[int]] = defaultdict(list)
    came: defaultdict[str, list[int]] = defaultdict(list)
    for at, step in enumerate(steps):
        if not (step.is_kept or step.is_remarked):
            old, new = _lines(step.old), _lines(step.new)
            for places, lines in ((gone, old - new), (came, new - old)):
                for line in lines:
                    places[line].append(at)
    if not (passed := sorted(gone.keys() & came.keys())):
        return []
    # A line that is all over the file, such as a fence, says nothing about where a text has gone.
    fewest = Counter(line for step in steps for line in _lines(step.old))
    fewest &= Counter(line for step in steps for line in _lines(step.new))
    ties = sorted({(gone[line][0], came[line][0]) for line in passed if fewest[line] == 1})
    return [*ties, *((tie[0], at) for tie in ties for at in _cutting(steps, *sorted(tie)))]


def _cutting(steps: Sequence[Step], first: int, last: int) -> range:
    """Return the steps that have cut a piece in two, or put text above frontmatter, which ends it."""
    if any(steps[at].piece.kind == FRONTMATTER for at in (first, last)):
        first = 0
    places = range(first, last)
    return range(0) if any(steps[at].is_kept or steps[at].is_remarked for at in places) else places


def _lines(piece: Piece | None) -> set[str]:
    return set(filter(None, map(str.strip, split_lines(piece.raw)))) if piece else set()


def _of(places: range, part: range) -> range:
    return places[part.start : part.stop]


def _words(side: Cut, places: range) -> str:
    return " ".join(side.pieces[at].key for at in places)


def _links(gone: dict[int, Piece], came: dict[int, Piece]) -> dict[int, int]:
    """Map each new place to the old place of the same piece, moved or reworded."""
    places: defaultdict[str, deque[int]] = defaultdict(deque)
    for at, piece in gone.items():
        places[_identity(piece)].append(at)
    links = {at: places[_identity(p)].popleft() for at, p in came.items() if places[_identity(p)]}
    taken = set(links.values())
    for kind in (BLOCK, HEADING, COMMENT, OTHER):
        ones = [at for at, piece in gone.items() if piece.kind == kind and at not in taken]
        others = [at for at, piece in came.items() if piece.kind == kind and at not in links]
        pairs = pair([gone[at].words for at in ones], [came[at].words for at in others])
        links |= {others[new]: ones[old] for new, old in pairs.items()}
    return links


def _identity(piece: Piece) -> str:
    """Return what stays the same when a piece moves. A line of an index is known by what it links to."""
    if piece.kind == FRONTMATTER:
        return ""  # a file can have only one
    return piece.points_to or piece.words


def _in_order(going: Sequence[Step], coming: Sequence[Step]) -> Iterator[Step]:
    """Put the ends of the present section first, so that neither side's heading takes in the other's."""
    tops = [len(list(takewhile(lambda step: step.piece.kind != HEADING, side))) for side in (going, coming)]
    yield from (*going[: tops[0]], *coming[: tops[1]], *going[tops[0] :], *coming[tops[1] :])
