"""This module judges whether two statements say the same or contradict each other. In doubt, neither."""

from enum import Enum

from memo_tui.analysis import word_lists
from memo_tui.analysis.overlap.claims import CHOICE, CONDITIONS, FAMILIES, Claim, read_claim
from memo_tui.analysis.overlap.statements import LONGEST_COMPARED, Statement, have_rival_headings, same_place
from memo_tui.analysis.overlap.words import size_of, word_set

_NARROWING = CONDITIONS | word_set("only before after non or")
_WHEN = word_set("when whenever")  # "when merging" is "on merge"
_LINKING = word_set(" ".join(word_lists.words("overlap_links")))
_STANDS_ALONE = 5  # words; a shorter text means what its heading makes of it
_STANDS_ALONE_IN_ITS_FILE = 9  # sections of one file are often alike on purpose


class Verdict(Enum):
    SAME = "they say the same"
    EXTENDS = "one says all that the other does, and a little more"
    NEGATION = "one denies what the other says"
    OTHER_VALUE = "they give different values"

    @property
    def is_conflict(self) -> bool:
        return self in (Verdict.NEGATION, Verdict.OTHER_VALUE)


def judge(a: Statement, b: Statement) -> Verdict | None:
    """Return what can be claimed of two statements, given their words and their headings."""
    if not same_place(a, b) or not (verdict := by_words(a, b)):
        return None
    rivals = have_rival_headings(a, b)
    if verdict.is_conflict:
        return None if rivals or a.is_passing or b.is_passing else verdict
    needed = _STANDS_ALONE_IN_ITS_FILE if a.entry.file == b.entry.file else _STANDS_ALONE
    return None if rivals and min(a.claim.size, b.claim.size) < needed else verdict


def by_words(a: Statement, b: Statement) -> Verdict | None:
    # A lone word, such as "None" or "Python", has no meaning of its own.
    if not all(one.claim.words and (" " in one.text or len(one.claim.words) > 1) for one in (a, b)):
        return None
    if not (a.is_prose and b.is_prose):
        is_same = (a.text, a.forbidden) == (b.text, b.forbidden) and "\n" in a.text.partition("\n")[2]
        return Verdict.SAME if is_same or (a.text == b.text and len(a.text) > LONGEST_COMPARED) else None
    if _agree(a.claim, b.claim):
        return Verdict.SAME
    for short, long in ((a, b), (b, a)):
        if short.claim.size > 3 and any(_agree(short.claim, head) for head in long.heads):
            return Verdict.EXTENDS
        if _adds_detail(long, short):
            return Verdict.EXTENDS
    # Where one text names a project, the other may stand in that project.
    places = read_claim(f"{a.project or ''} {b.project or ''}").words if a.project and b.project else set()
    pairs = [(x, y) for x in (a.claim, *a.heads[:1]) for y in (b.claim, *b.heads[:1])]
    rules = (pair for at, pair in enumerate(pairs) if not at or min(one.size for one in pair) >= 2)
    return next(filter(None, (_disagree(x, y, frozenset(places)) for x, y in rules)), None)


def _agree(a: Claim, b: Claim) -> bool:
    return (a.words, a.rejected, a.negated) == (b.words, b.rejected, b.negated) and not _swaps_roles(a, b)


def _adds_detail(long: Statement, short: Statement) -> bool:
    """Tell whether a text has all of another's words, and a few more that set no condition."""
    few, many = short.claim, long.claim
    extra = many.words - few.words
    lacking = (word for word in few.words - many.words if not any(_abbreviates(word, one) for one in extra))
    if not extra or any(lacking) or few.size < max(4, 2 * size_of(extra)):
        return False
    is_neighbour = (long.entry.file, long.headings) == (short.entry.file, short.headings)
    has_other_verb = many.order[0] in extra and ":" not in long.text[:40]
    narrows = extra & (_NARROWING | many.places)
    agree = (few.negated, few.rejected, few.timeless) == (many.negated, many.rejected, many.timeless)
    return agree and not (is_neighbour or has_other_verb or narrows or _swaps_roles(few, many))


def _abbreviates(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    return len(short) > 4 and long.isalpha() and long.startswith(short)


def _disagree(a: Claim, b: Claim, excused: frozenset[str]) -> Verdict | None:
    if not (a.timeless and b.timeless and a.words and b.words) or (a.negated and b.negated):
        return None  # two things can both be forbidden
    ours, theirs = a.words - b.words - excused, b.words - a.words - excused
    if a.negated != b.negated:
        # "Never push without a review" leaves room for "Push".
        is_plain = ours | theirs <= _WHEN and not ((a if a.negated else b).rejected or _swaps_roles(a, b))
        return Verdict.NEGATION if is_plain else None
    ruled_out = [ours <= b.rejected, theirs <= a.rejected]  # "pnpm, not npm" beside "npm"
    if ours and theirs and (all(ruled_out) or (any(ruled_out) and len(ours) == len(theirs))):
        return Verdict.NEGATION
    return Verdict.OTHER_VALUE if _differ_in_one_value(a, b, ours, theirs) else None


def _differ_in_one_value(a: Claim, b: Claim, ours: frozenset[str], theirs: frozenset[str]) -> bool:
    given = [list(own & claim.values.keys()) for own, claim in ((ours, a), (theirs, b))]
    if list(map(len, given)) != [1, 1] or a.additive or b.additive or a.rejected != b.rejected:
        return False
    (one,), (other,) = given
    rest = (ours | theirs) - {one, other}
    if not (ours & _LINKING and theirs & _LINKING):  # two different ones may name two settings
        rest -= _LINKING
    if a.values[one] != b.values[other]:
        return False
    if a.values[one] == CHOICE:
        return any(one in tools and other in tools and rest <= job for tools, job in FAMILIES.items())
    is_more_exact = one.startswith(other + ".") or other.startswith(one + ".")
    return not (rest or is_more_exact) and bool(a.words & b.words)


def _swaps_roles(a: Claim, b: Claim) -> bool:
    """Tell whether two sentences differ by two exchanged words: "A calls B" and "B calls A"."""
    ours, theirs = ([word for word in dict.fromkeys(x.order) if word in y.words] for x, y in ((a, b), (b, a)))
    moved = [(one, other) for one, other in zip(ours, theirs, strict=True) if one != other]
    if not moved:
        return False
    # A whole clause may move, as "on weekdays" does from the end to the start.
    start, end = ours.index(moved[0][0]), ours.index(moved[-1][0]) + 1
    turn = ours.index(moved[0][1])
    is_turned = theirs[start:end] == ours[turn:end] + ours[start:turn]
    has_direction = {"to", "into", "from"} & set(a.links) or a.specifics.issuperset(ours[start:end])
    return not is_turned or bool(has_direction and a.links == b.links)
