"""This module reduces a sentence to the parts in which two memories can agree or differ."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from memo_tui.analysis import word_lists
from memo_tui.analysis.overlap.quantities import NAMED, Quantity, read_quantity
from memo_tui.analysis.overlap.words import canonical, listed_words, tokens, word_set


class Family(NamedTuple):
    """A family holds the alternatives for one job."""

    name: str
    job: frozenset[str]
    is_quality: bool


def _families() -> dict[str, tuple[Family, ...]]:
    families: dict[str, tuple[Family, ...]] = {}
    for table in ("overlap_alternatives", "overlap_opposites"):
        for line in word_lists.lines(table):
            job, members = line.split(": ")
            family = Family(members, word_set(job), table == "overlap_opposites")
            for member in word_set(members):
                families[member] = (*families.get(member, ()), family)
    return families


FAMILIES = _families()
NAME, CHOICE = "name", "choice"

_FILLERS = word_lists.words("overlap_fillers")
_LIGHT = listed_words("overlap_light")
_NEGATIONS = word_lists.words("overlap_negations")
_NEGATIVE_FORMS = {
    form: canonical(word)
    for word, forms in (line.split(": ") for line in word_lists.lines("overlap_negative_forms"))
    for form in word_set(forms)
}
_ADDITIVE = listed_words("overlap_additive")
_PAST = word_lists.words("overlap_past")
_CHANGES = word_set("switch move migrate change upgrade")
_PREFERS = word_set("prefer choose like")
_BREAKS = frozenset(",;.()—–-")
_PUNCTUATION = _BREAKS | frozenset(":?=$")
_COPULAS = frozenset({"is", "are", "has", "have", "runs", "uses", "needs", "must", "should", "requires"})
_PRESENT = frozenset({"get", "gets", "go", "goes", "need", "stay", "expire", "take", "live", "use"})
_PASSIVE = frozenset({"is", "are", "be", "get", "gets"})
_STATES = frozenset({"stopped", "based", "enabled", "disabled", "preferred", "required", "allowed", "hosted"})
_IMPERATIVES = word_lists.words("overlap_imperatives")
_CONDITIONS = frozenset({"if", "when", "whenever", "unless", "while", "until", "except"})
_OPENERS = frozenset({"in", "on", "for", "at", "during", "before", "after"})
_ARTICLES = frozenset({"a", "an", "the", "only", "now", "always", "our", "my"})
_LINKS = frozenset(
    {"to", "from", "in", "on", "for", "with", "by", "of", "into", "is", "are", "and", "or", "as"}
)
_BEFORE_NUMBER = word_set(
    "is are at to of = : max min be use need require allow port version size length level "
    "after about every $ € £ python node java go ruby php rust typescript kubernetes android ios target"
)
_BEFORE_CHOICE = word_set(
    "use prefer with via by through is are be on in to from at run = : choose return under"
)
_CHOSEN = re.compile(r"is (?:used|the|our|my|preferred)|handles|for ")
_BEFORE_NAME = re.compile(
    r"(?:(?:lives?|living|stored|kept|written|tracked) (?:in|at|on)|works? (?:at|for)|reports to"
    r"|(?:hosted|runs|served|deployed) (?:on|from|to|by|at)|(?:managed|handled|owned|led) by"
    r"|call (?:me|them)|(?:switched|moved) to"
    r"|(?:is|be) (?:called|named)|(?<!user)(?<!\bhe)(?<!she)(?<!\bit) is(?: now)?)\Z"
)
_AFTER_PASSIVE = re.compile(r"(?:is|are) (?:[a-z]+ed|sent|built|done|made|run) (?:to|by|in|on|with)")
_ONE_OF_A_KIND = frozenset({"default", "main", "primary", "favourite", "favorite", "preferred", "current"})
_PAST_VERB = re.compile(r"[a-z]{2,}[^e]ed\Z")


class Claim(NamedTuple):
    words: frozenset[str]  # what it is about
    light: frozenset[str]  # words that another wording may lack
    rejected: frozenset[str]  # what it rules out: the `npm` of "pnpm, not npm"
    conditions: frozenset[str]  # those of its words that say when or where it applies
    slots: Mapping[str, str]  # the words that are a setting's value, each with its kind
    negated: bool
    timeless: bool  # a rule or a state, where an event or a question contradicts nothing
    additive: bool  # another value could hold as well
    order: tuple[str, ...]
    links: tuple[str, ...]


def read_claim(text: str) -> Claim:
    return _Reader(text).read()


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.written = tokens(text)
        self.lower = [token if token[0] == "-" else token.lower() for token in self.written]
        self.roots = list(map(canonical, self.lower))
        self.order: list[str] = []
        self.light: set[str] = set()
        self.rejected: set[str] = set()
        self.conditions: set[str] = set()
        self.placing = False  # after "in" or "for"
        self.slots: dict[str, str] = {}
        self.negated = False
        self.rejecting = False
        self.conditional = bool(self.lower) and self.lower[0] in _OPENERS and "," in self.lower
        self.past_first_clause = False
        self.verb_at = next((at for at, word in enumerate(self.lower) if word in _COPULAS), -1)

    def read(self) -> Claim:
        at = 0
        while at < len(self.lower):
            at += self._take(at)
        words = frozenset(self.order)
        return Claim(
            words,
            frozenset(self.light),
            frozenset(self.rejected - words),
            frozenset(self.conditions),
            self.slots,
            self.negated,
            self._is_timeless(),
            self._is_additive(),
            tuple(self.order),
            tuple(word for word in self.lower if word in _LINKS),
        )

    def _is_additive(self) -> bool:
        return not _ADDITIVE.isdisjoint(self.roots) and "max" not in self.roots

    def _take(self, at: int) -> int:
        """Read what starts at a token, and say how many tokens that was."""
        word, root = self.lower[at], self.roots[at]
        if (word[0].isdigit() or word[-1].isdigit() or word in NAMED) and (
            quantity := read_quantity(self.lower, at)
        ):
            self._keep(quantity.value, self._kind_of_value(quantity, at))
            return quantity.length
        if word in _PUNCTUATION:
            if word in _BREAKS:
                self.past_first_clause |= bool(self.order) and not self.conditional
                self.conditional = self.rejecting = self.placing = False
        elif word in _NEGATIONS or root in _NEGATIVE_FORMS:
            self._negate(at)
        elif self._starts_rejection(at):
            self.rejecting = True
        elif word in _FILLERS and not (at and self.written[at] == "A"):
            self.conditional |= word in _CONDITIONS
            self.placing = word in ("in", "on", "for") or (self.placing and word in _ARTICLES)
            if word in ("for", "in", "to", "when", "as", "on", "with") and self.rejected:
                self.rejecting = False
        elif word == "after" and at + 1 < len(self.lower) and read_quantity(self.lower, at + 1):
            pass  # "expires after 5 minutes" orders no steps
        elif root in _LIGHT and not self._is_name_of_thing(at):
            self.light.add(root)
        else:
            self.conditional |= word in _CONDITIONS
            self._keep(root, self._kind_of_word(at))
        return 1

    def _keep(self, word: str, kind: str | None) -> None:
        if self.rejecting:
            self.rejected.add(word)
            return
        self.order.append(word)
        if self.conditional or self.placing:
            self.conditions.add(word)
        if kind and not self.conditional:
            self.slots[word] = kind

    def _negate(self, at: int) -> None:
        if positive := _NEGATIVE_FORMS.get(self.roots[at]):
            self.light.add(positive) if positive in _LIGHT else self.order.append(positive)
        before = self.lower[at - 1] if at else ""
        if self.lower[at + 1 : at + 3] == ["ask", "before"]:
            self.negated = not self.negated
        elif self.conditional:
            self.order.append("not")
        elif self.past_first_clause or (self.order and before in ("and", "but", "or")):
            if before in _BREAKS or before in ("and", "but", "or", "do"):
                self.rejecting = True
            elif self.order:
                self.rejected.add(self.order.pop())  # "…; npm is not used"
        else:
            self.negated = not self.negated

    def _starts_rejection(self, at: int) -> bool:
        word = self.lower[at]
        if word == "over":
            return not _PREFERS.isdisjoint(self.roots[:at])
        if word == "to":  # "prefers tea to coffee", and not "prefers to walk"
            return (
                self.roots[0] == "prefer"
                and 1 < at < 4
                and len(self.lower) - at <= 3
                and "to" not in self.lower[:at]
            )
        if word == "from":
            return not _CHANGES.isdisjoint(self.roots[:at]) and "to" in self.lower
        return word in ("instead", "without")

    def _is_name_of_thing(self, at: int) -> bool:
        """Tell whether a common word is a name here, such as the language Go or the branch main."""
        if self.lower[at] == "main":
            following = self.lower[at + 1] if at + 1 < len(self.lower) else "."
            return following in _FILLERS or following in _PUNCTUATION or following in ("branch", "not")
        return at > 0 and self.written[at] == "Go"

    def _previous(self, at: int) -> str:
        return next(
            (self.roots[back] for back in range(at - 1, -1, -1) if self.lower[back] not in _ARTICLES), ""
        )

    def _kind_of_value(self, quantity: Quantity, at: int) -> str | None:
        """Return the kind of value that a number is, or None when it names something, as in "server 2 is
        down".
        """
        if at < self.verb_at or (at < 2 and self.lower[0] in _OPENERS):
            return None
        if quantity.kind == "weekday":  # what merely happens on one day can happen on another too
            return quantity.kind if self.lower[max(0, at - 2) : at] in (["is", "on"], ["are", "on"]) else None
        if quantity.kind == "duration" and self.lower[at - 1] == "every":
            return "frequency"
        if quantity.kind not in ("number", "amount"):
            return quantity.kind
        previous = self._previous(at)
        following = self.lower[at + 1] if at + 1 < len(self.lower) else "."
        counts = following.endswith("s") and following not in _FILLERS and at > 1
        is_value = previous in _BEFORE_NUMBER or previous in FAMILIES or counts or quantity.kind == "amount"
        return "number" if is_value or self.lower[at][0] in "v$" else None

    def _kind_of_word(self, at: int) -> str | None:
        if families := FAMILIES.get(self.roots[at]):
            if at < self.verb_at or not at:
                return CHOICE if _CHOSEN.match(" ".join(self.lower[at + 1 : at + 3])) else None
            if self.roots[0] == "test" and self._previous(at) in ("in", "on"):
                return None  # one tests on many
            return CHOICE if families[0].is_quality or self._previous(at) in _BEFORE_CHOICE else None
        if not at:
            return None
        token = self.written[at]
        if token.islower() and token.isalpha() and "`" not in self.text:
            is_last = all(word in _PUNCTUATION for word in self.lower[at + 1 : at + 3])
            named = is_last and self.lower[at - 1] == "is" and not _ONE_OF_A_KIND.isdisjoint(self.lower[:2])
            return NAME if named and not _PAST_VERB.match(token) else None
        if token.islower() and token.isalpha() and f"`{token}`" not in self.text:
            return None
        if self.slots.get(self.roots[at - 1]) == NAME:
            return NAME
        if self.lower[at + 1 : at + 2] in (["style"], ["format"]) or self.lower[at - 1] in ("via", "through"):
            return NAME
        if self.roots[at - 1] == "use":
            return NAME if {"for", "as"} & set(self.lower[at + 1 : at + 3]) else None
        if 0 < self.verb_at < at and _AFTER_PASSIVE.fullmatch(" ".join(self.lower[self.verb_at : at])):
            return NAME
        if self.lower[at - 1] == "in" and "live" in self.roots[:2]:
            return NAME
        return NAME if _BEFORE_NAME.search(" ".join(self.lower[max(0, at - 3) : at])) else None

    def _is_timeless(self) -> bool:
        words = self.lower
        if "?" in words:
            return False
        if words and (words[0] in _IMPERATIVES or words[0].removesuffix("s") in _IMPERATIVES):
            return True
        if any(
            word in _PAST and _PASSIVE.isdisjoint(words[max(0, at - 2) : at]) for at, word in enumerate(words)
        ):
            return False
        for at, word in enumerate(words[:3]):
            if word in _COPULAS - {"has", "have"} or word == "be":
                break
            is_adjective = self.verb_at > at or not _PRESENT.isdisjoint(words[at + 2 : at + 4])
            if _PAST_VERB.match(word) and not is_adjective:
                # "Switched to Zed" and "Disabled telemetry" say how things stand now.
                return word in _STATES or (self.roots[at] in _CHANGES and "to" in words)
        return True
