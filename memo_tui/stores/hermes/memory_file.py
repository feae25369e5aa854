"""Read entries that a line of only `§` divides, leniently, and write them exactly as Hermes demands."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from memo_tui.files.encoding import line_ending, split_lines, with_line_ending
from memo_tui.model import Refusal

SEPARATOR = "\n§\n"
_EXACT_GAP = re.compile(r"(?:\r\n|\r|\n)§(?:\r\n|\r|\n)")


class Piece(NamedTuple):
    text: str  # trimmed, with LF line ends
    raw: str = ""  # as it stands in the file; empty for a new one
    gap: str = ""  # what stands between it and the piece before
    line: int = 0


class Swap(NamedTuple):
    """A swap adds, removes or changes one entry. It is all that undo needs."""

    position: int
    old: str | None
    new: str | None
    above: str | None = None  # the entry before it, which finds the place again in a changed file


def split(text: str) -> list[Piece]:
    pieces = []
    start = offset = previous_end = 0
    first_line = 1
    for number, line in enumerate([*split_lines(text), "§"], 1):
        if line.strip() == "§":
            chunk = text[start:offset]
            if raw := chunk.strip():
                lead = chunk[: len(chunk) - len(chunk.lstrip())]
                at = first_line + with_line_ending(lead).count("\n")
                pieces.append(Piece(with_line_ending(raw), raw, text[previous_end : start + len(lead)], at))
                previous_end = start + len(lead) + len(raw)
            start, first_line = offset + len(line), number + 1
        offset += len(line)
    return pieces


def join(pieces: Sequence[Piece], original: str) -> str:
    """Return the file's new text, with the line ends and outer space of `original`. Hermes minds neither."""
    if not pieces:
        return ""
    ending = line_ending(original)
    separator = with_line_ending(SEPARATOR, ending)
    parts: list[str] = []
    for piece in pieces:
        if parts:
            parts.append(piece.gap if _EXACT_GAP.fullmatch(piece.gap) else separator)
        parts.append(piece.raw or with_line_ending(piece.text, ending))
    if not original.strip():
        return "".join(parts)
    head, tail = len(original) - len(original.lstrip()), len(original.rstrip())
    return original[:head] + "".join(parts) + original[tail:]


def is_exact(text: str) -> bool:
    return join(split(text), text).strip() == text.strip()


def size(texts: Sequence[str]) -> int:
    """Count the characters as Hermes does for its limit: it drops repeated entries first."""
    return len(SEPARATOR.join(dict.fromkeys(texts)))


def checked(text: str) -> str:
    text = with_line_ending(text).strip()
    if any(line.strip() == "§" for line in text.split("\n")):
        raise Refusal("Hermes would split this text at its line that is only §; reword that line")
    if not text:
        raise Refusal("Hermes keeps no empty entry; forget it instead")
    return text


def swapped(pieces: list[Piece], swap: Swap) -> Swap:
    """Carry a swap out in place, and return it with its neighbour noted."""
    at = swap.position
    gap = pieces[at].gap if swap.old is not None else ""
    pieces[at : at + (swap.old is not None)] = [] if swap.new is None else [Piece(swap.new, gap=gap)]
    return swap._replace(above=pieces[at - 1].text if at else None)


def reversal(texts: Sequence[str], swap: Swap) -> Swap | None:
    """Return the swap that takes one back among today's entries, or None when what it wrote is gone."""
    wanted = swap.above if swap.new is None else swap.new
    places = [at + (swap.new is None) for at, text in enumerate(texts) if text == wanted]
    if not places and swap.new is not None:
        return None
    at = min(places, key=lambda place: abs(place - swap.position), default=min(swap.position, len(texts)))
    return Swap(at, swap.new, swap.old)
