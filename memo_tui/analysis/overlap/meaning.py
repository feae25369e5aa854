"""This module finds repeats and contradictions in other words, through sentence embeddings.

It needs the `semantic` extra.

Closeness alone decides nothing: a sentence is closer to itself with one word swapped than to any
paraphrase. So a pair must also be worded differently, and the words that differ must mean the same.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from memo_tui.analysis.overlap.claims import CHOICE, FAMILIES, NAME, Claim
from memo_tui.analysis.overlap.compare import (
    OTHER_CHOICE,
    OTHER_VALUE,
    SAME,
    Verdict,
    light_words_contrast,
    swaps_roles,
)
from memo_tui.analysis.overlap.statements import Statement, may_conflict, same_place, says_something
from memo_tui.analysis.overlap.words import canonical, tokens
from memo_tui.text.date_names import WEEKDAY_NAMES

Vectors = NDArray[np.float32]
Embed = Callable[[Sequence[str]], Vectors]

# Cosines, chosen for all-MiniLM-L6-v2.
_SAME_SUBJECT = 0.50
_RELATED = 0.58
_CLOSE = 0.66
_VERY_CLOSE = 0.80
_NEARLY_EQUAL = 0.90
_SAME_REMAINDER = 0.50

_SHORT = 6  # words of substance; longer texts on one subject are close whatever they say of it
_NEAREST = 3
_LEAF = 1024
_TREES = 4


def close_pairs(vectors: Vectors) -> list[tuple[int, int]]:
    """Pair each text with its nearest few, sought within small cells of several random partitions."""
    chance = np.random.default_rng(0)
    pairs: set[tuple[int, int]] = set()
    for _ in range(_TREES if len(vectors) > _LEAF else 1):
        for cell in _cells(vectors, np.arange(len(vectors)), chance):
            own = vectors[cell]
            cosines = own @ own.T
            np.fill_diagonal(cosines, 0)
            rows = np.arange(len(cell))
            for _ in range(_NEAREST):
                nearest = cosines.argmax(axis=1)
                close = cosines[rows, nearest] >= _SAME_SUBJECT
                ends = np.sort([cell[close], cell[nearest[close]]], axis=0)
                pairs.update(zip(ends[0].tolist(), ends[1].tolist(), strict=True))
                cosines[rows, nearest] = 0
    return sorted(pairs)


def _cells(
    vectors: Vectors, members: NDArray[np.intp], chance: np.random.Generator
) -> Iterator[NDArray[np.intp]]:
    if len(members) <= _LEAF:
        yield members
        return
    one, other = vectors[chance.choice(members, 2, replace=False)]
    for half in np.array_split(members[np.argsort(vectors[members] @ (one - other))], 2):
        yield from _cells(vectors, half, chance)


def judge_by_meaning(a: Statement, b: Statement, cosine: float, embed: Embed) -> Verdict | None:
    if cosine < _SAME_SUBJECT or not (_is_understood(a) and _is_understood(b) and same_place(a, b)):
        return None
    one, other = a.claim, b.claim
    if swaps_roles(one, other) or light_words_contrast(one, other) or _name_different_things(a, b):
        return None
    if one.negated != other.negated:
        return None
    ours, theirs = _specifics(one, one.words - other.words), _specifics(other, other.words - one.words)
    if ours and theirs:
        verdict = _other_setting(one, other, ours, theirs) if may_conflict(a, b) else None
        return verdict if verdict and _frames_agree(a, b, ours | theirs, embed) else None
    return SAME if _are_paraphrases(a, b, cosine, embed) else None


def _are_paraphrases(a: Statement, b: Statement, cosine: float, embed: Embed) -> bool:
    one, other = a.claim, b.claim
    if one.rejected & other.words or other.rejected & one.words or _fill_one_template(one, other):
        return False
    if one.negated and one.rejected != other.rejected:
        return False
    left, right, shared = one.words - other.words, other.words - one.words, one.words & other.words
    is_short = max(len(one.words), len(other.words)) <= _SHORT
    if not (left and right):
        is_reworded = is_short and one.links != other.links and len(left | right) < len(shared)
        needed = _CLOSE if is_reworded else _VERY_CLOSE
        return cosine >= needed and len(left | right) <= 2 and not _narrows(one, other)
    if len(left) + len(right) <= len(shared) + is_short and cosine >= (
        _VERY_CLOSE if is_short else _NEARLY_EQUAL
    ):
        return True
    # A common subject, such as a person's name, brings any two sentences closer.
    needed = _VERY_CLOSE if one.order[0] == other.order[0] else _RELATED
    if not is_short or cosine < needed or one.timeless != other.timeless or a.passing or b.passing:
        return False
    return _likeness(_only(a, left), _only(b, right), embed) >= _SAME_REMAINDER


def _is_understood(statement: Statement) -> bool:
    """Tell whether the model knows a text's script. It finds any two texts in an unknown script alike."""
    text = statement.text
    in_latin = text.isascii() or sum(letter > "\u024f" for letter in text if letter.isalpha()) * 5 < len(text)
    return in_latin and statement.is_prose and says_something(statement) and bool(statement.claim.words)


def _specifics(claim: Claim, words: frozenset[str]) -> frozenset[str]:
    """Return the values, days, tools and identifiers, which have no paraphrase."""
    named = (claim.slots, FAMILIES, WEEKDAY_NAMES)
    return frozenset(word for word in words if any(word in each for each in named) or not word.isalpha())


def _name_different_things(a: Statement, b: Statement) -> bool:
    def names(own: Statement, other: Statement) -> set[str]:
        written = {canonical(token.lower()) for token in tokens(own.text)[1:] if token[0].isupper()}
        # The other's subject counts too: "Ann values Bo's help" is not "Bo is glad of help from Ann".
        elsewhere = other.claim.words - {other.claim.order[0]} | {own.claim.order[0]}
        return written & own.claim.words - elsewhere - own.claim.slots.keys()

    return bool(names(a, b) and names(b, a))


def _fill_one_template(a: Claim, b: Claim) -> bool:
    """Tell whether two claims are one sentence with other words in its gaps.

    That is how distinct facts come to look alike.
    """
    shared = a.words & b.words
    if shared in (a.words, b.words):
        return False
    if not shared:
        return a.links == b.links and len(a.words) == len(b.words)
    if [word for word in a.order if word in shared] != [word for word in b.order if word in shared]:
        return False
    return _gaps(a, shared) == _gaps(b, shared) and (a.links == b.links or len(shared) > 1)


def _gaps(claim: Claim, shared: frozenset[str]) -> set[int]:
    """Return where a claim's own words stand, counted in shared words."""
    passed = accumulate(word in shared for word in claim.order)
    return {count for count, word in zip(passed, claim.order, strict=True) if word not in shared}


def _narrows(a: Claim, b: Claim) -> bool:
    """Tell whether one claim only adds a condition, a place or a kind to the other's sentence."""
    few, many = sorted((a, b), key=lambda claim: len(claim.words))
    extra = many.words - few.words
    return bool(extra & many.conditions or _specifics(many, extra))


def _other_setting(a: Claim, b: Claim, ours: frozenset[str], theirs: frozenset[str]) -> Verdict | None:
    """Return a verdict when one setting has two values.

    One side may add a value of another kind, as "daily" does to "at 9:00".
    """
    rivals = [(one, other) for one in ours for other in theirs if a.slots.get(one) == b.slots.get(other)]
    if len(rivals) != 1 or len(ours) + len(theirs) > 3 or a.negated or a.additive or b.additive:
        return None
    ((one, other),) = rivals
    kind = a.slots.get(one)
    if kind in (None, NAME) or one.startswith(other + ".") or other.startswith(one + "."):
        return None
    if not (ours <= a.slots.keys() and theirs <= b.slots.keys()):
        return None
    if kind == CHOICE and set(FAMILIES[one]).isdisjoint(FAMILIES[other]):
        return None
    return OTHER_CHOICE if kind == CHOICE else OTHER_VALUE


def _frames_agree(a: Statement, b: Statement, values: frozenset[str], embed: Embed) -> bool:
    """Tell whether the two say the same in other words, once their values are left out."""
    one, other = a.claim, b.claim
    left, right = one.words - other.words - values, other.words - one.words - values
    shared = one.words & other.words
    if not (left or right):
        return bool(shared)
    if (
        left
        and right
        and _likeness(_only(a, left), _only(b, right), embed) < _SAME_REMAINDER + 0.15 * bool(shared)
    ):
        return False
    if one.links == other.links or len(left) + len(right) > 3:
        return False
    if shared and (one.order[0] in left) != (other.order[0] in right):
        return False  # "Staging backups" are not all backups
    if bool(left & one.conditions) != bool(right & other.conditions) and shared:
        return False
    return _likeness(_only(a, shared | left), _only(b, shared | right), embed) >= _CLOSE


def _only(statement: Statement, words: frozenset[str]) -> str:
    return " ".join(token for token in tokens(statement.text.lower()) if canonical(token) in words)


def _likeness(one: str, other: str, embed: Embed) -> float:
    if not (one and other):
        return 0
    vectors = embed([one, other])
    return float(vectors[0] @ vectors[1])
