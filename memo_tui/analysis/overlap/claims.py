"""This module reduces a text to the parts in which two passages can agree or differ."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from memo_tui.analysis import word_lists
from memo_tui.analysis.overlap.quantities import NAMED, Quantity, read_quantity
from memo_tui.analysis.overlap.words import canonical, size_of, tokens, word_set

# The alternatives for each job, and the words that name the job.
FAMILIES = {
    word_set(members): word_set(job)
    for job, members in (line.split(": ") for line in word_lists.lines("overlap_alternatives"))
}
ALTERNATIVES = frozenset[str]().union(*FAMILIES)
NAME, CHOICE = "name", "choice"

_FILLERS = word_lists.words("overlap_fillers")
_NEGATIONS = word_lists.words("overlap_negations")
_PAST = word_lists.words("overlap_past")
_ADDITIVE = word_set(" ".join(word_lists.words("overlap_additive") - {"like"}))
_BREAKS = frozenset(",;.()—–-。")
_SIGNS = frozenset(":=?$")
_VERBS = frozenset({"is", "are", "has", "have", "runs", "uses", "needs", "must", "should", "be"})
_LINKS = frozenset({"to", "from", "in", "on", "for", "with", "by", "of", "into", "is", "are", "and", "as"})
CONDITIONS = word_set("if when whenever unless while until except because")
_BEFORE_NAME = re.compile(
    r"(?:lives? in|works? at|called|\w is(?: now)?|(?:is|are) \w+(?:ed|en|[lnp]t) (?:in|on|by|to|through))\Z"
)
_PAST_VERB = re.compile(r"[a-z]{2,}[^e]ed\Z")


class Claim(NamedTuple):
    order: tuple[str, ...]  # the words that it is about
    words: frozenset[str]
    rejected: frozenset[str]  # what it rules out: the `npm` of "pnpm, not npm"
    values: Mapping[str, str]  # the words that are a setting's value, each with its kind
    specifics: frozenset[str]  # numbers, names and code, which have no paraphrase
    links: tuple[str, ...]
    places: frozenset[str]  # the words after "in", "on" and "for", which may narrow it
    negated: bool
    timeless: bool  # a rule or a state, where an event or a question contradicts nothing
    additive: bool  # another value could hold as well: one can know Python and know Rust

    @property
    def size(self) -> float:
        return size_of(self.words | self.rejected)

    @property
    def denied(self) -> frozenset[str]:
        """These are the names and the code that it rules out."""
        return (self.rejected - self.words) & self.specifics


def read_claim(text: str) -> Claim:
    written = tokens(text)
    lower = [token if token[0] == "-" else token.lower() for token in written]
    order: list[str] = []
    rejected: list[str] = []
    values, specifics, places, is_placing = {}, set(), set(), False
    into, negated, in_first_clause, in_condition, at = order, False, True, False, 0
    while at < len(lower):
        word, length = lower[at], 1
        quantity = read_quantity(lower, at) if word[0].isdigit() or word[0] == "v" or word in NAMED else None
        if word in _BREAKS:
            into, in_first_clause, in_condition = (
                order,
                in_first_clause and (in_condition or not order),
                False,
            )
        elif word in _NEGATIONS:
            if in_first_clause and not in_condition:
                negated = not negated
            else:
                into = rejected
        elif word in ("instead", "without") or (word == "over" and {"prefer", "prefers"} & set(lower[:at])):
            into = rejected
        elif word in _FILLERS and not (at and written[at] == "A"):
            is_placing |= word in ("in", "on", "for")
            into = order if is_placing and rejected else into
            in_first_clause &= word != "so"
        elif word not in _SIGNS:
            root, length = (quantity.value, quantity.length) if quantity else (canonical(word), 1)
            in_condition |= root in CONDITIONS
            is_name = bool(at and written[at][0].isupper() and written[at - 1] not in ".(—")
            if quantity or is_name or not word.isalpha() or root in ALTERNATIVES or f"`{word}`" in text:
                specifics.add(root)
                if not in_condition and (kind := _kind_of_value(lower, at, quantity, root, order)):
                    values[root] = kind
            into.append(root)
            places |= {root} if is_placing else set()
            is_placing = False
        at += length
    words = frozenset(order)
    links = tuple(word for word in lower if word in _LINKS)
    additive = not _ADDITIVE.isdisjoint(map(canonical, lower)) and "max" not in words
    return Claim(
        tuple(order), words, frozenset(rejected), values, frozenset(specifics), links, frozenset(places),
        negated, _is_timeless(lower), additive,
    )  # fmt: skip


def _kind_of_value(
    words: list[str], at: int, quantity: Quantity | None, root: str, said: list[str]
) -> str | None:
    """Return what kind of value a word is, or None when it names the subject, as in "Server 2 is down"."""
    if not at or (not _VERBS.isdisjoint(words[at + 1 :]) and _VERBS.isdisjoint(words[:at])):
        return None
    if not quantity:
        if root in ALTERNATIVES:
            return CHOICE
        is_last = _BREAKS.issuperset(words[at + 1 :])
        return (
            NAME if is_last and said and _BEFORE_NAME.search(" ".join(words[max(0, at - 3) : at])) else None
        )
    if quantity.kind == "weekday":  # what merely happens on one day can happen on another too
        return quantity.kind if words[max(0, at - 2) : at] in (["is", "on"], ["are", "on"]) else None
    if words[at - 1] == "every":
        return "frequency"
    follows_setting = any(word in _FILLERS or word in _SIGNS for word in words[max(1, at - 2) : at])
    counts = len(said) > 1 and "".join(words[at + 1 : at + 2]).endswith("s")
    return quantity.kind if said and (follows_setting or counts or quantity.kind != "number") else None


def _is_timeless(words: list[str]) -> bool:
    is_event = any(_PAST_VERB.match(word) for word in words[:1]) and _VERBS.isdisjoint(words)
    in_past = any(word in _PAST and words[at - 1] not in _VERBS for at, word in enumerate(words))
    return not (is_event or in_past or "?" in words)
