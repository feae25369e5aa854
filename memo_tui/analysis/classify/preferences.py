"""These built-in rules find a lasting preference in a message typed to an agent."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memo_tui.analysis.classify.cues import score
from memo_tui.analysis.classify.lasting_cues import CUES, HENCEFORTH, ORDER
from memo_tui.analysis.summary import LOG_LINE
from memo_tui.text.fences import FENCE

# A longer message is mostly pasted, so only its two ends are read.
MAX_TURN_CHARACTERS = 4000
_MAX_SENTENCE_CHARACTERS = 400
_LASTING = 2


class Preference(NamedTuple):
    text: str
    quote: str  # exactly as typed


_QUESTION = re.compile(
    r"(?:(?:so|and|but|ok|hmm),? )?(?:why|what'?s?|where|which|who|how (?!many times)|is|are|does|did|should"
    r"|do (?:you|we|i)|when (?:do|does|did|is|should))\b"
)
_REQUEST = re.compile(r"\b(?:can|could|would|will) (?:you|we)\b")
_SENTENCE = re.compile(r"\S.*?(?:(?<!e\.g)(?<!i\.e)(?<!\bvs)[.!?](?=\s)|[。！？]|$)")
_QUOTED = re.compile(r'"[^"]*"|“[^”]*”|`[^`]*`|(?<!\w)\'[^\']*\'(?!\w)')
_REFERS_BACK = re.compile(
    r"(?:and |so )?(?:this|that'?s?|it'?s?|same|no exceptions)\b"
    r"|.{0,25}\b(?:do|doing|remember|make) (?:that|this|it)\b"
    r"|.{0,40}\b(?:on|to|in|for|with) (?:them|those)\b",
    re.IGNORECASE,
)
_CONTINUES = re.compile(r"(?:not|no|just|only|use|instead|otherwise|it|they|ever)\b", re.IGNORECASE)
_LEAD_IN = re.compile(
    rf"^(?:[-*] |(?:ok|okay|also|and|oh|btw|please|pls|remember that|{HENCEFORTH})\b[,:]? )+", re.IGNORECASE
)
# Any other first word may be a name, such as `pnpm`, which keeps its case.
_PLAIN_OPENING = re.compile(
    rf"(?:{ORDER}|always|never|don'?t|i|we|you|your|my|our|this|no|if|in|by|for|all|any|every|next|the"
    r"|when|whenever)[ ']"
)
# What follows the colon is a text to work on, or a program's message.
_HANDED_OVER = re.compile(
    r"(?:(?:please )?(?:translate|rephrase|reword|proofread|summari[sz]e|write an?)\b[^:.,]{0,80}"
    r"|warning|error|hint): ",
    re.IGNORECASE,
)
_BULLET = re.compile(r"\s{0,3}(?:[-*•]|\d{1,2}[.)]) +(\S.*)")
_COMPLAINT = re.compile(r"(?:(?:and|but|ugh|ok),? )?you keep \w+ing\b[^,;:.!—–]*[.!]*\Z", re.IGNORECASE)
# With only these words, a sentence points at something that was said before it.
_POINTING = """
a again all always an and any anymore as at be do doing don ever every exactly exceptions for forward from
future going i in is it keep last like make me more never next no not now ok okay on one please pls prefer
remember rule s same should so stop t that the them these thing things this those time times to use want way
we you
"""
_POINTING_WORDS = frozenset(_POINTING.split())
_NEGATIONS = {"never", "not", "don", "stop", "no"}  # a list under one of these needs it to make sense
_ANNOUNCING = {"rules", "few", "some", "new", "my", "ground", "follow", "preferences"}
_ANNOUNCING_WORDS = (_POINTING_WORDS | _ANNOUNCING) - _NEGATIONS
_LOCAL = re.compile(
    r"(?:^|,? )(?:(?:in|for|on) (?:this|our) (?:repo|repository|project|codebase)|(?:around |in )?here)\b,?",
    re.IGNORECASE,
)
_OURS = re.compile(r"\b(?:we|our|the team|this (?:repo|repository|project|codebase))\b", re.IGNORECASE)
_EVERYWHERE = re.compile(
    r"\b(?:(?:all|any|every) (?:of )?(?:my |our )?(?:project|repo)|everywhere|we (?:chat|talk|speak|pair))",
    re.IGNORECASE,
)


def for_project(preference: Preference, project: str) -> str:
    """Return the text, led by the project's name if it was said of that project alone."""
    text, said = preference.text, _QUOTED.sub("x", preference.quote)
    is_named = re.search(rf"(?<![\w-]){re.escape(project)}(?![\w-])", text, re.IGNORECASE)
    if is_named or _EVERYWHERE.search(said) or not (_LOCAL.search(said) or _OURS.search(said)):
        return text
    if (place := _LOCAL.search(text)) and not _QUOTED.search(text):
        comma = "," * (place[0].endswith(",") and place.start() > 0)
        text = (text[: place.start()] + comma + text[place.end() :]).strip()
    opening = text[:1].lower() + text[1:]
    is_plain = _PLAIN_OPENING.match(opening) and not opening.startswith(("i ", "i'"))
    return f"In {project}, {opening if is_plain else text}"


def find_preferences(turn: str) -> list[Preference]:
    found = []
    listing_rules = False
    for line in _own_lines(turn):
        if listing_rules and (item := _BULLET.match(line)):
            rule = item[1].strip()
            if _score(rule) >= 0 and _stands_alone(rule):
                found.append(Preference(_as_rule(rule), rule))
            continue
        if not line.strip():
            continue
        listing_rules = _announces_rules(line)
        if listing_rules or _HANDED_OVER.match(line):
            continue
        sentences = list(_SENTENCE.finditer(line))
        spans: list[tuple[int, int]] = []
        for at, sentence in enumerate(sentences):
            follows = bool(spans) and spans[-1][1] == sentences[at - 1].end()
            if _score(sentence[0]) >= _LASTING:
                leans = at > 0 and bool(
                    _REFERS_BACK.match(sentence[0])
                    or len(sentence[0].split()) < 3
                    or _COMPLAINT.match(sentences[at - 1][0])
                )
            elif not (leans := follows and _completes(sentence[0], sentences[at - 1][0])):
                continue
            start = (spans.pop()[0] if follows else sentences[at - 1].start()) if leans else sentence.start()
            spans.append((start, sentence.end()))
        quotes = (line[start:end].strip() for start, end in spans)
        found += [Preference(_as_rule(q), q) for q in quotes if _stands_alone(q)]
    return found


def _announces_rules(line: str) -> bool:
    """Tell whether a line is like `Rules from now on:`, which says nothing itself and makes a rule of each
    item below it.
    """
    if not line.rstrip().endswith(":"):
        return False
    return _ANNOUNCING_WORDS.issuperset(re.findall(r"\w+", line.lower())) and _score(line) >= _LASTING


def _stands_alone(quote: str) -> bool:
    words = re.findall(r"\w+", quote.lower())
    is_empty = _POINTING_WORDS.issuperset(words) and not re.search(r"[`\"]", quote)
    return not (is_empty or _COMPLAINT.match(quote)) and (len(quote.split()) > 1 or not quote.isascii())


def _completes(sentence: str, before: str) -> bool:
    """Tell whether a sentence completes the one before: `Not npm.` after a rule, or the rule itself after a
    bare `New rule.`
    """
    is_awaited = len(before.split()) < 5 or _COMPLAINT.match(before)
    return _score(sentence) >= 0 and bool(_CONTINUES.match(sentence) or is_awaited)


def _score(sentence: str) -> float:
    if len(sentence) > _MAX_SENTENCE_CHARACTERS:
        return -1
    plain = _QUOTED.sub("x", sentence.lower().replace("’", "'")).lstrip("-*• ")
    if _QUESTION.match(plain) or (plain.endswith(("?", "？")) and not _REQUEST.search(plain)):
        return -1
    return score(CUES, plain)


def _own_lines(turn: str) -> Iterator[str]:
    """Yield the lines that are neither code, nor a log, nor quoted from elsewhere."""
    lines = turn.splitlines()
    pasted = len(turn) > MAX_TURN_CHARACTERS
    fenced = False
    for at, line in enumerate(lines):
        if FENCE.match(line):
            fenced = not fenced
        elif fenced or len(line) > MAX_TURN_CHARACTERS or (pasted and 0 < at < len(lines) - 1):
            continue
        elif not line.startswith(("    ", "\t", ">", "#", "//", "$ ")) and not LOG_LINE.match(line):
            yield line


def _as_rule(quote: str) -> str:
    text = _LEAD_IN.sub("", quote) or quote
    return text[0].upper() + text[1:] if _PLAIN_OPENING.match(text) else text
