"""This module splits words beyond ASCII: accents, unspaced scripts, emoji. Only such text loads it."""

import re
import unicodedata
from collections.abc import Mapping

PAIR, GRAMMAR_PAIR = 0.6, 0.3
UNKNOWN_CHARACTER = 0.25  # a character is half a word, and is in two pairs

# Thai and Lao, Myanmar, Khmer, kana, Han, and Hangul, whose particles cling to the word.
_UNSPACED = (
    "\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3\u3005-\u3007\u3041-\u30fa\u30fc-\u30ff"
    "\u3400-\u9fff\uac00-\ud7a3\U00020000-\U000323af"
)
# Particles, pronouns and question words of Chinese, and particles of Korean.
_GRAMMAR = "的了吗呢吧是在和什么怎哪谁我你他她它们不没为这那个些几就都也还把被은는이가을를에의"
_GRAMMAR += "嗎麼誰們沒為這個幾還"  # those that traditional characters write otherwise
_INDIC = "\u0900-\u0963\u0966-\u0dff"  # its vowel signs are not letters to `\w`
_EMOJI = "\u2600-\u27bf\U0001f300-\U0001faff"
_RUN = re.compile(f"([{_UNSPACED}]+)")
_WORD = re.compile(rf"(?:[^\W_]|[{_INDIC}])+(?:(?:\+\+|#)(?![\w+#]))?|[{_EMOJI}]")
# Accents, Hebrew and Arabic vowel points, and invisible characters inside words.
_DROPPED = re.compile("[\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u00ad\u200b-\u200d\u2060\ufe0f\ufeff™]")
_LETTERS = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
_PLAIN_LETTERS = str.maketrans(_LETTERS | {k.upper(): v.upper() for k, v in _LETTERS.items()} | {"’": "'"})


def plain(text: str) -> str:
    """Without accents and width variants, in the same letter case."""
    apart = unicodedata.normalize("NFKD", _DROPPED.sub("", text))
    return unicodedata.normalize("NFC", _DROPPED.sub("", apart)).translate(_PLAIN_LETTERS)


def is_unspaced(word: str) -> bool:
    return _RUN.match(word) is not None


def written_words(text: str) -> list[str]:
    found: list[str] = []
    for number, piece in enumerate(_RUN.split(plain(text))):
        if number % 2:
            found += [piece[at : at + 2] for at in range(max(1, len(piece) - 1))]
        else:
            found += _WORD.findall(piece)
    return found


def is_grammar(word: str) -> bool:
    """Whether it is all particles, pronouns and question words, as a stop word is."""
    return all(character in _GRAMMAR for character in word)


def weight_of(pair: str) -> float:
    """What a pair of characters counts for beside a word with spaces around it. Pairs overlap."""
    return GRAMMAR_PAIR if _has_grammar(pair) else PAIR


def needs(pairs: Mapping[str, bool]) -> dict[str, float]:
    """How much a passage that lacks each pair is missing, given which of them any entry has.

    Many pairs straddle two words, so one that no entry has counts only for its unknown characters.
    """
    known = "".join(pair for pair, is_found in pairs.items() if is_found and not _has_grammar(pair))

    def need(pair: str, is_found: bool) -> float:
        if is_found:
            return GRAMMAR_PAIR if _has_grammar(pair) else 1
        if all("\u30a1" <= character <= "\u30ff" for character in pair):
            return 1  # inside one word of katakana
        if _has_grammar(pair) or any("\u3041" <= character <= "\u309f" for character in pair):
            return 0
        return UNKNOWN_CHARACTER * sum(character not in known for character in pair)

    return {pair: need(pair, is_found) for pair, is_found in pairs.items()}


def _has_grammar(pair: str) -> bool:
    return any(character in _GRAMMAR for character in pair)
