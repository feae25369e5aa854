"""This module guesses which of Katana's files a text belongs in: a rule for the agent, the person's life, or
project work.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from memo_tui.analysis import word_lists
from memo_tui.analysis.classify.cues import score
from memo_tui.analysis.classify.prototypes import Embed, Scores, meaning_scores, word_scores
from memo_tui.analysis.classify.routing_cues import CUES, USER_SECTIONS

# A text's opening says what it is, and reading no further keeps a long one quick.
_READ_CHARACTERS = 1000
_SURE_MARGIN = 1.5
_SURE_MARGIN_WITH_MEANING = 2.5
_SPLIT_MARGIN = 2.5


class Guess(NamedTuple):
    label: str
    doubtful: bool


_PREDICATES = frozenset(("is", "was", "are", "were", "now", "has", "went", "fell", "took"))
_WORD = re.compile(r"[a-z][a-z0-9]*(?:-[a-z]+)?")
_TASTE = re.compile(r"(?:i |(?:the )?user )?(?:really )?(?:likes?|hates?)(?: [a-z-]+)? (?P<liked>[a-z-]+)\.?")
_LABEL = re.compile(r"^(?:[-*] )?(?:new: |\d{4}-\d\d-\d\d:? )?(?:remember(?: that|:)? )?")


def classify(text: str, embed: Embed | None = None) -> Guess:
    label, margin = _best(text, embed)
    return Guess(label, margin < (_SURE_MARGIN if embed is None else _SURE_MARGIN_WITH_MEANING))


def _best(text: str, embed: Embed | None) -> tuple[str, float]:
    text = text[:_READ_CHARACTERS]
    scores = _wording_scores(text)
    if embed is not None:
        for label, meaning in meaning_scores(text, embed).items():
            scores[label] += meaning
    first, second, _ = sorted(scores, key=scores.__getitem__, reverse=True)
    return first, scores[first] - scores[second]


def _wording_scores(text: str) -> Scores:
    plain = _LABEL.sub("", " ".join(text.lower().replace("’", "'").split()))
    words = _WORD.findall(plain)
    # With no signal at all, a text with no verb of its own is most often a rule.
    scores = {"soul": 0.2, "user": 0.1, "work": 0.0}
    for label, cues in CUES.items():
        scores[label] += score(cues, plain)
    for label, shared in word_scores(words).items():
        scores[label] += shared
    scores["user"] += _evidence(words, word_lists.words("routing_life"), 2.5)
    scores["work"] += _evidence(words, word_lists.words("routing_systems"), 1.3)
    scores["soul"] += _order_weight(words)
    if taste := _TASTE.fullmatch(plain):
        liked = word_scores(taste["liked"].split())
        if not (liked["soul"] or liked["work"]):  # nothing that an agent does
            scores["user"] += 3.5
    return scores


def _order_weight(words: Sequence[str]) -> float:
    """Return how surely the words open with an imperative.

    `Build times fell` and `Search ignores case` do not.
    """
    if (
        not words
        or words[0] not in word_lists.words("routing_orders")
        or _PREDICATES.intersection(words[1:3])
    ):
        return 0
    is_noun_too = words[0] in word_lists.words("routing_systems")
    return 1.5 if is_noun_too and any(word.endswith(("s", "ed")) for word in words[1:3]) else 3.5


def _evidence(words: Sequence[str], kind: frozenset[str], weight: float) -> float:
    """Weigh the words of a kind. Each further one counts less than the one before."""
    hits = sum(not kind.isdisjoint((w, w.removesuffix("s"), re.sub("ies$", "y", w))) for w in set(words))
    return weight * (1 - 0.6**hits) / 0.4


def split(text: str, embed: Embed | None = None) -> list[tuple[str, Guess]]:
    """Split a text into a part for each file that whole sentences clearly belong in.

    The others stay with a neighbour.
    """
    whole = [(text, classify(text, embed))]
    if "```" in text or "~~~" in text:
        return whole
    sentences = re.split(
        r"(?<=[.!?] )(?<![ei]\.[ge]\. )(?=[A-Z])|(?<=[。！？])|(?<=\n)(?=[-*] |\n\S)|(?<=[.!?]\n)(?=[A-Z])",
        text,
    )
    if not 1 < len(sentences) <= 40:
        return whole
    labels = [_standalone_label(sentence, embed) for sentence in sentences]
    if len(set(labels) - {None}) < 2:
        return whole
    parts: dict[str, str] = {}
    current = next(label for label in labels if label)
    for sentence, label in zip(sentences, labels, strict=True):
        current = label or current
        parts[current] = parts.get(current, "") + sentence
    return [(part.strip(), Guess(label, False)) for label, part in parts.items()]


def _standalone_label(sentence: str, embed: Embed | None) -> str | None:
    if re.match(r"\s*(?:it|its|this|that|these|those|so|then|but|otherwise|next|todo)\b", sentence, re.I):
        return None  # it leans on the sentence before
    label, margin = _best(sentence, embed)
    return label if margin >= _SPLIT_MARGIN else None


def user_section(text: str) -> str:
    opening = text[:_READ_CHARACTERS].lower()
    return next(
        (name for name, cue in USER_SECTIONS.items() if cue.pattern.search(opening)), "Recent Context"
    )
