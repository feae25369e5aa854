"""This module splits a text into tokens, and maps each to the word that stands for all its spellings."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from memo_tui.analysis import word_lists
from memo_tui.analysis.stems import stem

_STANDS_FOR = {
    stem(word): stem(line.split()[0])
    for line in word_lists.lines("overlap_synonyms")
    for word in line.split()
}
_CONTRACTION = re.compile(
    r"\b(?:(do|does|did|is|are|was|were|should|must|would|could|has|have|need)n'?t|(?:ca|wo)n't)\b"
    r"|(?<=\w)'(?:s|re|ve|ll|d|m)\b",
    re.IGNORECASE,
)
_PHRASES = [line.split(" -> ") for line in word_lists.lines("overlap_phrases")]
_PHRASE = re.compile(r"\b(?:" + "|".join(f"(?:{p})\\b()" for p, _ in _PHRASES) + ")", re.IGNORECASE)
_UNSPACED = "\u0e01-\u0eff\u3041-\u30ff\u3400-\u9fff\uac00-\ud7a3"
_SPACED = rf"[^\W{_UNSPACED}]"
# Scripts without spaces come as overlapping pairs of characters. `RFC7231` is `RFC 7231`.
_TOKEN = re.compile(
    rf"""[a-z]{{2,9}}://[^\s)>`]*[^\s)>`.,]
    | \d{{4}}-\d\d-\d\d | \d\d?:\d\d(?:[ap]m)? | [A-Z]{{3,9}}(?=\d+\b)
    | (?<![\w-])(?:--?[A-Za-z][\w-]*|-\d+)
    | (?:(?<!\w)[~./@\#$]{{1,3}})?{_SPACED}+(?:(?:[./@]|(?<=\d),(?=\d{{3}})){_SPACED}+)*(?:\+\+|\#)?
    | [{_UNSPACED}]+ | [<>=!]=+ | [,;:()?<>=%+—€£$≤≥≠] | (?<=\s)[-–](?=\s) | \.(?!\S) | 。
    | [\u2600-\u27bf\U0001f300-\U0001faff]""",
    re.VERBOSE,
)
_RUN = re.compile(f"([{_UNSPACED}])(?=([{_UNSPACED}]))")


@lru_cache(maxsize=1 << 16)
def canonical(word: str) -> str:
    root = stem(word)
    return _STANDS_FOR.get(root, root)


def word_set(words: str) -> frozenset[str]:
    return frozenset(map(canonical, words.split()))


def size_of(words: Iterable[str]) -> float:
    """Return how much some words say. Pairs of characters overlap, so each counts for less."""
    return sum(0.4 if _RUN.match(word * 2) else 1 for word in words)


def tokens(text: str) -> list[str]:
    """Return the words as they were written, and punctuation. A set phrase comes as its plain equivalent."""
    text = text.replace("`", "").replace("**", "").replace("../", "")
    if not text.isascii():
        text = "not " + text[1:] if text[0] in "❌🚫" else text
        text = _RUN.sub(r"\1\2 ", unicodedata.normalize("NFKC", text).replace("’", "'"))
    if "'" in text or "nt " in text:
        text = _CONTRACTION.sub(lambda found: "" if found[0][0] == "'" else f"{found[1] or 'do'} not", text)
    return _TOKEN.findall(_PHRASE.sub(lambda found: _PHRASES[(found.lastindex or 1) - 1][1][1:-1], text))
