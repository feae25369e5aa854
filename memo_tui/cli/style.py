"""A style gives colour and width to one stream. Meaning never rests on the colour."""

import os
import re
from collections.abc import Sequence
from typing import TextIO


class Style:
    def __init__(self, stream: TextIO | None) -> None:
        terminal = bool(stream and stream.isatty())
        self._coloured = terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        self.width = (os.get_terminal_size(stream.fileno()).columns or 80) if terminal and stream else None

    def _paint(self, code: str, text: str) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if self._coloured and text else text

    def bold(self, text: str) -> str:
        return self._paint("1", text)

    def dim(self, text: str) -> str:
        return self._paint("2", text)

    def id(self, text: str) -> str:
        return self._paint("36", text)

    def good(self, text: str) -> str:
        return self._paint("32", text)

    def bad(self, text: str) -> str:
        return self._paint("31", text)

    def warning(self, text: str) -> str:
        return self._paint("33", text)

    def highlighted(self, text: str, words: Sequence[str]) -> str:
        if not (self._coloured and words):
            return text
        longest_first = sorted(filter(None, words), key=len, reverse=True)
        choices = "|".join(
            rf"(?<![a-z0-9]){re.escape(w)}" if w.isascii() else re.escape(w) for w in longest_first
        )
        return re.sub(choices, lambda found: self._paint("1;33", found.group()), text, flags=re.IGNORECASE)

    def wrapped(self, text: str, indent: int) -> list[str]:
        """Fold one line of safe text at the terminal's width in cells. A pipe gets it whole."""
        room = max(20, (self.width or 0) - indent - 1)
        if self.width is None or len(text) * 2 <= room:
            return [text]
        from unicodedata import east_asian_width

        lines, start, cells, space = [], 0, 0, 0
        for at, character in enumerate(text):
            cells += 1 + (east_asian_width(character) in "WF")
            space = at + 1 if character == " " else space
            if cells > room:
                end = space if space > start else at
                lines.append(text[start:end].rstrip())
                start, cells = end, sum(1 + (east_asian_width(c) in "WF") for c in text[end : at + 1])
        return [*lines, text[start:]]
