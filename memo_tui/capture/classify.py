"""Which of Katana's files a text belongs in: a rule for the agent, the person's life, or project work."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from memo_tui.capture import vocabulary

if TYPE_CHECKING:
    import numpy

Embed = Callable[[Sequence[str]], "numpy.ndarray[Any, Any]"]
Scores = dict[str, float]

# A text's opening says what it is, and reading no further keeps a long one quick.
_READ_CHARACTERS = 1000
_SURE_MARGIN = 1.5
_SPLIT_MARGIN = 2.5


class Guess(NamedTuple):
    label: str
    doubtful: bool


_SUBJECT = r"^(?:(?:the )?user |s?he |they |i |we )?(?:really |strongly |also |just |finally )?"
_CLAUSE = r"(?:^|[,;:.—–] ?|\band |\bso |\bplease )"
_PATTERNS = [
    (label, weight, re.compile(pattern))
    for label, weight, pattern in (
        ("soul", 3.5, _CLAUSE + r"(?:always|never|don'?t|do not|no need|no more|stop \w+ing)\b"),
        ("soul", 2.5, r"^(?:no|only|less|fewer|more|please)\b"),
        ("soul", 2.5, r"^(?:when|whenever|if|before|unless|in case|once|for (?:any|every|all))\b"),
        ("soul", 3, r"\b(?:prefer\w*(?<!ences)|would rather|'d rather|dislikes?|can'?t stand)\b"),
        ("soul", 2, _SUBJECT + r"(?:likes?|hates?|expects?|appreciates?|insists?|values?|favou?rs?)\b"),
        ("soul", 2, _SUBJECT + r"(?:wants?|(?:does ?n[o']t|don'?t) (?:want|like|need))(?! to (?!be \w+ed|see|hear|know))\b"),
        ("soul", 3, r"\b(?:from (?:now|here)|going forward|in (?:the )?future|next time|by default)\b"),
        ("soul", 3, r"\b(?:corrected|told|asked|asks|reminded|wants|expects) (?:me|you|the (?:agent|assistant))\b"),
        ("soul", 2, r"\b(?:when|whenever|that|if|after|because) (?:i|you)\b|\b(?:you|your)\b"),
        ("soul", 1.5, r"\b(?:should(?:n'?t)?|must(?:n'?t)?|unless|without asking|off.limits|welcome)\b"),
        ("soul", 1.5, r"\b(?:is|are) (?:fine|ok|okay|enough|not wanted|unwelcome|noise|better)\b|\bbeats?\b"),
        ("soul", 1, r", (?:not|never|no|then) |\bfirst[,;]|\b(?:any|anything|every time|means)\b"),
        ("soul", 1, r"\b(?:commit messages?|variable names?|type hints?|code review|wall of text|tabs)\b"),
        ("soul", 3, r"不要|总是|务必|请|回答|回复|以后|偏好|ください|しないで|必ず|こと。?$"),
        ("user", 3, _SUBJECT + r"(?:wants?|hopes?|plans?|aims?|would (?:like|love)|intends?) to (?!be \w+ed|see|hear|know)"),
        ("user", 2.5, r"\b(?:thinking (?:about|of)|considering|trying to|looking forward|saving (?:up|for))\b"),
        ("user", 2.5, r"\b(?:(?:main|current|top) (?:focus|priority)|focus(?:ed|ing)? (?:is|on|this|for))\b"),
        ("user", 2.5, r"\b(?:burn(?:ed|t) out|laid off|passed away|new (?:job|role)|job (?:offer|hunt|search)|days? off|time off)\b"),
        ("user", 2.5, _SUBJECT + r"(?:lives?|works? (?:as|at|from|remotely)|speaks|is an?|am an?|grew up|name is)\b"),
        ("user", 1.5, _SUBJECT + r"(?:has|had|is|was|been|got|keeps|still|can'?t|hasn'?t|haven'?t|says|said|seems|sounded|finds|started|signed|took|spent|won|lost|passed|failed|turned|gave|ran|went|quit|joined|bought|barely)\b"),
        ("user", 1.2, r"^(?:\w{3,}ing|i'm|i am|my)\b"),
        ("user", 1, r"\b(?:his|her|him|he|she|my|(?:him|her|my)self|themselves)\b"),
        ("user", 1, r"\b(?:lately|these days|this (?:year|month|week)|next (?:year|month|week)|first (?:time|ever)|in a row|years?|months|weeks|spring|summer|autumn|winter)\b"),
        ("user", 3, r"感到|压力|焦虑|开心|目标|家人|孩子|搬家|学习|疲れ|不安|嬉し|目標|家族|引っ越|勉強"),
        ("work", 2.5, r"\b(?:root cause|caused by|turned out|came from|traced to|went with|decision|set up|down from|up from|culprit|no longer|is live|went live)\b|^(?:next|todo):"),
        ("work", 1.5, r"(?<!from )\bnow\b"),
        ("work", 1.5, r"#\d|\bv?\d+\.\d|\d ?(?:ms|[kmg]b|%|x|s)(?!\w)|\bp9\d\b|\b[45]\d\ds?\b"),
        ("work", 1, r"\w_\w|\w\(\)|/\w+/|\w\.(?:py|ts|js|go|rs|json|ya?ml|toml)\b"),
        ("work", 0.7, r"^(?:the|we|our) |\b(?:because|was|were)\b"),
        ("work", 3, r"修复|实现|部署|重构|迁移|上线|接口|数据库|修正|実装|デプロイ|移行"),
    )
]  # fmt: skip
_WORD = re.compile(r"[a-z][a-z0-9]*(?:-[a-z]+)?")
_LABEL = re.compile(r"^(?:[-*] )?(?:new: |\d{4}-\d\d-\d\d:? )?(?:remember(?: that|:)? )?")


def classify(text: str, embed: Embed | None = None) -> Guess:
    label, margin = _best(text, embed)
    return Guess(label, margin < _SURE_MARGIN)


def _best(text: str, embed: Embed | None) -> tuple[str, float]:
    text = text[:_READ_CHARACTERS]
    scores = _wording_scores(text)
    if embed is not None:
        from memo_tui.capture.prototypes import meaning_scores

        for label, score in meaning_scores(text, embed).items():
            scores[label] += score
    first, second, _ = sorted(scores, key=scores.__getitem__, reverse=True)
    return first, scores[first] - scores[second]


def _wording_scores(text: str) -> Scores:
    plain = _LABEL.sub("", " ".join(text.lower().replace("’", "'").split()))
    words = _WORD.findall(plain)
    # With no signal at all, a text with no verb of its own is most often a rule.
    scores = {"soul": 0.2, "user": 0.1, "work": 0.0}
    for label, weight, pattern in _PATTERNS:
        if pattern.search(plain):
            scores[label] += weight
    scores["soul"] += _evidence(words, vocabulary.CONDUCT, 2)
    scores["user"] += _evidence(words, vocabulary.LIFE, 2.5) + _evidence(words, vocabulary.FEELINGS, 3.5)
    scores["work"] += _evidence(words, vocabulary.SYSTEMS, 1.3)
    opening = [word for word in words[:4] if word not in ("i", "we", "just", "finally", "today", "also")]
    if opening and opening[0] in vocabulary.WORK_DONE:
        scores["work"] += 2.4
    elif vocabulary.WORK_DONE.intersection(words):
        scores["work"] += 1
    if is_order(words):
        scores["soul"] += 3.5
    return scores


def is_order(words: Sequence[str]) -> bool:
    """Whether lower-case words open with an imperative. `Build times fell` and `Log is full` do not."""
    if not words or words[0] not in vocabulary.ORDERS:
        return False
    return not any(
        word in ("is", "was", "are", "were", "now", "has", "went", "fell", "took")
        or (at == 1 and word.endswith("ed") and words[0] in vocabulary.SYSTEMS)
        for at, word in enumerate(words[1:3], 1)
    ) and not (words[0] in vocabulary.SYSTEMS and vocabulary.WORK_DONE.intersection(words[1:4]))


def _evidence(words: Sequence[str], kind: frozenset[str], weight: float) -> float:
    """Each further word of a kind counts less than the one before."""
    hits = sum(
        word in kind or word.removesuffix("s") in kind or word.removesuffix("ies") + "y" in kind
        for word in set(words)
    )
    return weight * (1 - 0.6**hits) / 0.4


def split(text: str, embed: Embed | None = None) -> list[tuple[str, Guess]]:
    """One part for each file that whole sentences clearly belong in. Other sentences stay with a neighbour."""
    whole = [(text, classify(text, embed))]
    if "```" in text or "~~~" in text:
        return whole
    sentences = re.split(r"(?<=[.!?] )(?<![ei]\.[ge]\. )(?=[A-Z])|(?<=[。！？])|(?<=\n)(?=[-*] |\n\S)", text)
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


_USER_SECTIONS = (
    ("Wins", r"proud|(?:got|was|been) (?:promoted|accepted|hired|an? (?:offer|raise))|won(?!')|passed (?!away)\w+|graduated|finished (?:\w+ )?first|first (?:paying|customer|sale)|personal best|milestone"),
    ("Current Focus", r"focus\w*|goals?|priority|working (?:on|towards?)|learning|studying|preparing|training for|(?:wants?|trying|aims?|plans?|hopes?) to"),
    ("Preferences", r"prefers?|likes|i like|loves?|enjoys?|hates?|dislikes?|favou?rite|would rather"),
    ("Identity", r"name is|lives? in|based in|works? (?:as|at)|born|pronouns|time ?zone|speaks?|years old|native|(?:is|am|'m) an? (?:\w+ ){0,2}(?:engineer|developer|designer|student|scientist|manager)"),
)  # fmt: skip


def user_section(text: str) -> str:
    opening = text[:_READ_CHARACTERS].lower()
    for section, pattern in _USER_SECTIONS:
        if re.search(rf"\b(?:{pattern})\b", opening):
            return section
    return "Recent Context"
