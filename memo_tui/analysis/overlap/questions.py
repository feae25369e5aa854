"""This module rates how much two statements deserve a look side by side. It claims nothing about them."""

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from memo_tui.analysis.overlap.claims import CONDITIONS, Claim
from memo_tui.analysis.overlap.compare import by_words
from memo_tui.analysis.overlap.statements import Statement, have_rival_headings, same_place
from memo_tui.analysis.overlap.words import size_of

if TYPE_CHECKING:
    from memo_tui.analysis.overlap.nearest import Vectors

Embed = Callable[[Sequence[str]], "Vectors"]
WORTH_A_LOOK = 0.7  # as a cosine of all-MiniLM-L6-v2; the share of common words is scaled to match
_BESIDE = 2  # words on each side of a number, which say what it counts
_SHORT = 6  # words
_CHANGE = re.compile(r"(?:\w+ ){0,2}(?:moved|switched|changed|now|no longer)\b", re.IGNORECASE)
_NAME = re.compile(r"(?<=[\w:] )[A-Z][\w-]*(?: [A-Z][\w-]*)*")
_LIKE_A_CHANGE = 0.25  # added to the likeness of "Moved to Lisbon" and "Lives in Berlin"
_SAME_NAMES = 0.05  # added where they have several names in common, which the model hardly reads
_DISPUTED = 0.15  # added where values or negations differ, since a contradiction harms more than a repeat


def is_short_fact(text: str) -> bool:
    """Tell whether a text is a few words with a name among them."""
    return text.count(" ") <= _SHORT and bool(_NAME.search(text))


def tells_of_change(text: str) -> bool:
    return bool(_CHANGE.match(text)) and is_short_fact(text)


def may_replace(a: Statement, b: Statement) -> bool:
    """Tell whether one tells of a change, and gives another name than the other, which is no later."""
    return any(
        tells_of_change(new.text)
        and is_short_fact(old.text)
        and (old.entry.date or "") <= (new.entry.date or "9")
        and set(_NAME.findall(new.text)).isdisjoint(_NAME.findall(old.text))
        for new, old in ((a, b), (b, a))
    )


def is_disputed(a: Statement, b: Statement) -> bool:
    """Tell whether they differ as a contradiction would: in a negation, a value, or a rejected name."""
    one, other = a.claim, b.claim
    values = not _valued(one, other).isdisjoint(_valued(other, one))
    return values or _denies(one, other) or _denies(other, one) or may_replace(a, b)


def _valued(claim: Claim, other: Claim) -> set[str]:
    """Return what has a value that the other lacks: the words around a number, and the kind of a setting."""
    found = set[str]()
    for at, word in enumerate(claim.order):
        if word not in other.words:
            found.update(claim.order[max(0, at - _BESIDE) : at + _BESIDE + 1] * word[0].isdigit())
            found.add(f"={claim.values.get(word, 'number')}")
    return found - {"=number"}


def _denies(claim: Claim, other: Claim) -> bool:
    """Tell whether it rules out something that the other says, and not merely anything."""
    if other.negated:
        return False
    if claim.negated and not other.rejected and not other.words.isdisjoint(claim.order[:1]):
        return True
    return not claim.denied.isdisjoint(other.words - other.rejected)


def is_askable(a: Statement, b: Statement) -> bool:
    """Tell whether two statements may be on one subject, rather than one pattern filled in twice."""
    if not (a.is_prose and b.is_prose and same_place(a, b)):
        return False
    if may_replace(a, b):
        return True
    one, other = a.claim, b.claim
    fewest = min(one.size, other.size)
    if fewest < 2 or a.is_passing or b.is_passing:
        return False
    ours, theirs = one.specifics - other.words - other.rejected, other.specifics - one.words - one.rejected
    rivals = have_rival_headings(a, b)
    if a.entry.file != b.entry.file:
        names_others = all(
            any(word[0].isalpha() and word not in x.values for word in own)
            for own, x in ((ours, one), (theirs, other))
        )
        return not (rivals and fewest < 3) and not (names_others and not one.specifics & other.specifics)
    if a.headings == b.headings:  # the items of one list differ on purpose
        return not (ours or theirs or a.entry.id == b.entry.id or "`" in a.text + b.text)
    return not ((ours and theirs) or (rivals and fewest < _SHORT))


def common_share(a: Statement, b: Statement) -> float:
    """Return the share of their words that both have. Words that only the longer one adds count for less."""
    few, many = sorted(((one.claim.words | one.claim.rejected) - CONDITIONS for one in (a, b)), key=len)
    return len(few & many) / (0.7 * len(few) + 0.3 * len(many) or 1)


def interests(pairs: Sequence[tuple[Statement, Statement]], embed: Embed | None) -> list[float]:
    """Rate each pair by its words and, with the model, by its meaning."""
    changes = [may_replace(*pair) for pair in pairs]
    shares = [
        common_share(*pair) * (size_of(pair[0].claim.words & pair[1].claim.words) > 2) for pair in pairs
    ]
    if embed and pairs:
        texts = [one.text for pair in pairs for one in pair]
        # Names are what a change replaces, so those two are also compared without them.
        bare = [_NAME.sub("", text) if changes[at // 2] else text for at, text in enumerate(texts)]
        named, unnamed = ((one[::2] * one[1::2]).sum(axis=1) for one in (embed(texts), embed(bare)))
        for at, cosine in enumerate(((named + unnamed) / 2).tolist()):
            if all(_is_understood(one.text) for one in pairs[at]):
                shares[at] = max(cosine + _LIKE_A_CHANGE * changes[at], (cosine + shares[at]) / 2)
                names = frozenset.intersection(*(one.claim.specifics for one in pairs[at]))
                shares[at] += _SAME_NAMES * (len(names) > 2)
    return [
        max(share, WORTH_A_LOOK * bool(by_words(*pair))) + _DISPUTED * is_disputed(*pair)
        for share, pair in zip(shares, pairs, strict=True)
    ]


def _is_understood(text: str) -> bool:
    """Tell whether the model knows a text's script. It finds any two texts in an unknown script alike."""
    return text.isascii() or sum(letter > "\u024f" for letter in text if letter.isalpha()) * 5 < len(text)
