"""This module turns text into words and stems. Entries and queries both use it, so that they meet."""

import re

from memo_tui.analysis.stems import LONGEST_WORD, stem

# A trailing ++ or # is part of a name (C++, C#); any other punctuation parts words.
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+(?:(?:\+\+|#)(?![\w+#]))?")


def written_words(text: str) -> list[str]:
    """Words in their own letter case, without accents. Scripts without spaces give pairs of characters."""
    if text.isascii():
        return _ASCII_WORD.findall(text)
    from memo_tui.index import scripts

    return scripts.written_words(text)


def fold(text: str) -> str:
    """Text without letter case and accents."""
    if text.isascii():
        return text.lower()
    from memo_tui.index import scripts

    return scripts.plain(text).casefold()


def is_unspaced(word: str) -> bool:
    if word.isascii():
        return False
    from memo_tui.index import scripts

    return scripts.is_unspaced(word)


def parts(word: str) -> list[str]:
    """The folded parts of `HTTPServer2` or of a pair of characters; none for a plain word."""
    if is_unspaced(word):
        return list(word) if len(word) > 1 else []
    if not 1 < len(word) <= LONGEST_WORD or word.isdigit() or (word.isalpha() and word[1:].islower()):
        return []
    found = re.findall(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![^\W\dA-Z])|[A-Z]?[^\W\dA-Z]+|\d+", word)
    return (
        [part.casefold() for part in found] if len(found) > 1 or (len(word) > 3 and word[-1] in "+#") else []
    )


class Analyser:
    """Turns texts into the stems that are indexed, and notes each word that it meets."""

    def __init__(self) -> None:
        self.words: dict[str, str] = {}  # with their stems
        self._stems: dict[str, str] = {}
        self._parts: dict[str, str] = {}

    def terms(self, text: str) -> str:
        """Stems in the order of the text, then those of the words' parts."""
        written = written_words(text)
        stems = self._stems
        for word in [word for word in written if word not in stems]:
            self._learn(word)
        inner = filter(None, map(self._parts.get, written))
        return " ".join([*map(stems.__getitem__, written), *inner])

    def _learn(self, word: str) -> None:
        self._stems[word] = self._note(word.casefold())
        if inner := parts(word):
            self._parts[word] = " ".join(map(self._note, inner))

    def _note(self, word: str) -> str:
        term = stem(word)
        if 3 <= len(word) <= LONGEST_WORD and not word.isdigit():
            self.words[word] = term
        return term
