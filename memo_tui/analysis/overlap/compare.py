"""This module judges whether two claims say the same, contradict each other, or neither.

In doubt, neither.
"""

from itertools import combinations
from typing import NamedTuple

from memo_tui.analysis.overlap.claims import CHOICE, FAMILIES, NAME, Claim
from memo_tui.analysis.overlap.words import listed_words, word_set

DUPLICATE, CONFLICT = "duplicate", "conflict"
_CONTRASTING = listed_words("overlap_contrasting")
_SEQUENCE = word_set("before after than")
_ONE_JOB = word_set("bundle build install package dependency manager")
_NOTHING: frozenset[str] = frozenset()


class Verdict(NamedTuple):
    kind: str
    reason: str


SAME = Verdict(DUPLICATE, "say the same")
NEGATION = Verdict(CONFLICT, "one denies what the other says")
RULED_OUT = Verdict(CONFLICT, "one rules out what the other asks for")
OTHER_VALUE = Verdict(CONFLICT, "they give different values")
OTHER_CHOICE = Verdict(CONFLICT, "they make different choices")
OTHER_ORDER = Verdict(CONFLICT, "they give opposite orders")


def compare(a: Claim, b: Claim, excused: frozenset[str] = _NOTHING) -> Verdict | None:
    """Return the verdict on two claims, if any. `excused` words may stand on one side alone in a conflict."""
    if not (a.words and b.words):
        return None
    left, right = a.words - b.words, b.words - a.words
    if _is_typo(left, right) or _run_together(a, left) == _run_together(b, right):
        left = right = _NOTHING
    if not (left or right) and a.negated == b.negated:
        return _with_same_words(a, b)
    if not (a.timeless and b.timeless):
        return None
    if a.negated != b.negated:
        return NEGATION if (left | right) <= excused and _denies(a, b) else None
    if a.negated:
        return None  # two things can both be forbidden
    if _rules_out(a, left, right - excused) or _rules_out(b, right, left - excused):
        return RULED_OUT
    return _other_value(a, b, left, right, excused)


def _with_same_words(a: Claim, b: Claim) -> Verdict | None:
    if swaps_roles(a, b):
        return OTHER_ORDER if a.words & _SEQUENCE and a.timeless and not a.negated else None
    if not (a.rejected <= b.rejected or b.rejected <= a.rejected) or light_words_contrast(a, b):
        return None
    if a.rejected != b.rejected and a.negated:
        return None  # "never deploy" says more than "never deploy without a backup"
    if len(a.words) == 1 and a.light != b.light and a.words.isdisjoint(FAMILIES):
        return SAME if not (a.light ^ b.light) & _CONTRASTING else None
    return SAME


def light_words_contrast(a: Claim, b: Claim) -> bool:
    return bool((a.light - b.light) & _CONTRASTING and (b.light - a.light) & _CONTRASTING)


def _denies(a: Claim, b: Claim) -> bool:
    denial = a if a.negated else b
    if denial.rejected or light_words_contrast(a, b) or swaps_roles(a, b):
        return False
    # "Use the cache" and "Don't change the cache" have one word in common, and that is all.
    one_sided = (a.light ^ b.light) & _CONTRASTING
    return not (one_sided & word_set("change move migrate local") or (one_sided and len(a.words) == 1))


def _rules_out(claim: Claim, own: frozenset[str], others: frozenset[str]) -> bool:
    """Tell whether the other claim has what this one rejects in place of what it chooses, and no more."""
    return (
        bool(others)
        and others <= claim.rejected
        and len(own) <= max(2, len(others))
        and (len(own) <= len(others) or own <= claim.slots.keys())
    )


def _other_value(
    a: Claim, b: Claim, left: frozenset[str], right: frozenset[str], excused: frozenset[str]
) -> Verdict | None:
    ours, theirs = left & a.slots.keys(), right & b.slots.keys()
    kinds = {a.slots[word] for word in ours} | {b.slots[word] for word in theirs}
    if not (ours and theirs) or light_words_contrast(a, b):
        return None
    rest = (left - ours | right - theirs) - excused
    additive = a.additive or b.additive
    if NAME in kinds and kinds <= {NAME, CHOICE}:
        has_subject = len(a.words) > len(ours) or a.light & b.light & word_set("live")
        same_role = a.links == b.links or (kinds == {NAME} and a.light == b.light)
        return OTHER_CHOICE if has_subject and same_role and not (rest or additive) else None
    if len(kinds) > 1 or len(ours) > 1 or len(theirs) > 1:
        return None
    (one,), (other,) = ours, theirs
    if kinds == {CHOICE}:
        for family in set(FAMILIES[one]) & set(FAMILIES[other]):
            if (
                rest <= family.job
                and not _different_jobs(rest & left, rest & right)
                and (family.is_quality or not additive)
            ):
                return OTHER_CHOICE
        return None
    more_exact = one.startswith(other + ".") or other.startswith(one + ".")
    return None if rest or additive or more_exact or len(a.words) < 2 else OTHER_VALUE


def _different_jobs(ours: frozenset[str], theirs: frozenset[str]) -> bool:
    """Tell whether two values serve different jobs. One service can be the queue and another the broker."""
    return bool(ours and theirs) and not (ours | theirs) <= _ONE_JOB


def swaps_roles(a: Claim, b: Claim) -> bool:
    """Tell whether two sentences differ by two exchanged words: "A calls B" and "B calls A"."""
    if a.order == b.order or a.links != b.links or len(a.order) > 40:
        return False
    place = {word: at for at, word in reversed(list(enumerate(b.order)))}
    places = [place[word] for word in dict.fromkeys(a.order) if word in place]
    if places != sorted(places) and {"to", "into"} & set(a.links) and len(places) <= 5:
        return True
    return any(first > second > third for first, second, third in combinations(places, 3))


def _run_together(claim: Claim, words: frozenset[str]) -> str:
    """Join words so that "plain text" equals "plaintext", while "1 2" stays apart from "12"."""
    return "".join(word if word.isalpha() else f" {word} " for word in claim.order if word in words)


def _is_typo(left: frozenset[str], right: frozenset[str]) -> bool:
    """Tell whether each side is one word, and they differ by a dropped letter, two swapped ones, or a vowel
    of a long word.
    """
    if len(left) != 1 or len(right) != 1:
        return False
    short, long = sorted((*left, *right), key=len)
    if len(long) < 6 or short[0] != long[0] or not (short + long).isalpha() or not long.isascii():
        return False
    at = next((at for at, letter in enumerate(short) if letter != long[at]), None)
    if at is None:
        return False  # "worker" is not "workerd"
    if len(short) < len(long):
        return short[at:] == long[at + 1 :]
    if len(long) >= 9 and {short[at], long[at]} <= set("aei") and short[at + 1 :] == long[at + 1 :]:
        return True
    return short[at : at + 2] == long[at : at + 2][::-1] and short[at + 2 :] == long[at + 2 :]
