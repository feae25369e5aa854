"""This module splits a text into tokens, and maps each to the word that stands for all its spellings."""

import re
import unicodedata
from functools import lru_cache

from memo_tui.analysis import word_lists
from memo_tui.analysis.stems import stem


def _root(word: str) -> str:
    return word if word in word_lists.words("overlap_unstemmed") or not word.isalpha() else stem(word)


_STANDS_FOR = {
    _root(word): _root(line.split()[0])
    for line in word_lists.lines("overlap_synonyms")
    for word in line.split()
}


@lru_cache(maxsize=1 << 16)
def canonical(word: str) -> str:
    root = _root(word)
    return _STANDS_FOR.get(root, root)


def word_set(words: str) -> frozenset[str]:
    return frozenset(map(canonical, words.split()))


def listed_words(name: str) -> frozenset[str]:
    return frozenset(map(canonical, word_lists.words(name)))


_CONTRACTION = re.compile(
    r"\b(?:(do|does|did|is|are|was|were|should|must|would|could|has|have|need)n'?t|(?:ca|wo)n't)\b"
    r"|(?<=\w)'(?:s|re|ve|ll|d|m)\b",
    re.IGNORECASE,
)
_PHRASES = [line.split(" -> ") for line in word_lists.lines("overlap_phrases")]
_REPLACEMENTS = tuple(plain.strip('"') for _, plain in _PHRASES)
_PHRASE = re.compile(r"\b(?:" + "|".join(f"(?:{p})\\b()" for p, _ in _PHRASES) + ")")
_ASIDE = re.compile(
    r"<!--.{0,500}?-->|(?:\s#[^\W\d][\w-]{0,40}){1,9}\s{0,9}\Z|\A(?:NEW|NOTE|Note|IMPORTANT):", re.S
)
_TOKEN = re.compile(
    r"""[a-z]{2,9}://[^\s)>`]*[^\s)>`.,]
    | \d{4}-\d\d-\d\d | \d\d?:\d\d(?:[ap]m)?
    | (?<![\w-])--?[A-Za-z][\w-]*
    | (?:(?<!\w)[~./@\#$]{1,3})?\w+(?:(?:[./@]|(?<=\d),(?=\d{3})|(?<=[A-Za-z])-(?=\d))\w+)*(?:\+\+|\#)?
    | [<>=!]=+ | [,;:()?<>=%+—–€£$] | (?<=\s)-(?=\s) | \.(?!\S) | [\u2600-\u27bf\U0001f300-\U0001faff]""",
    re.VERBOSE,
)


def tokens(text: str) -> list[str]:
    """Return the words as they were written, and punctuation. A set phrase comes as its plain equivalent."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("’", "'")
    if "#" in text or ":" in text or "<" in text:
        text = _ASIDE.sub("", text)
    if "'" in text or "nt " in text:
        text = _CONTRACTION.sub(_expanded, text)
    lowered = text.lower()
    if len(lowered) != len(text):
        text = lowered
    pieces: list[str] = []
    at = 0
    for match in _PHRASE.finditer(lowered):
        pieces += text[at : match.start()], _REPLACEMENTS[(match.lastindex or 1) - 1]
        at = match.end()
    return _TOKEN.findall("".join(pieces) + text[at:])


def _expanded(match: re.Match[str]) -> str:
    return "" if match[0].startswith("'") else f"{match[1] or 'do'} not"
