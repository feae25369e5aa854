"""This module applies limits on a file's size, in the units that the agents count in."""

from memo_tui.loading.context import Gap

BYTES, UNITS = "utf-8", "utf-16-le"  # JavaScript counts characters in UTF-16 units


def size(text: str, unit: str) -> int:
    return len(text.encode(unit, "replace")) // (2 if unit == UNITS else 1)


def fitting(text: str, room: int, unit: str) -> int:
    """How many characters from the start fit in that room."""
    data = text[: max(room, 0)].encode(unit, "replace")
    return len(data[: room * (2 if unit == UNITS else 1)].decode(unit, "ignore"))


def tail_cut(text: str, start: int, reason: str) -> list[Gap]:
    return [Gap(start, len(text), reason)] if text[start:].strip() else []


def middle_cut(text: str, head: int, tail: int, unit: str, reason: str) -> list[Gap]:
    """All but that much at each end."""
    text = text.rstrip()
    start, end = fitting(text, head, unit), len(text) - fitting(text[::-1], tail, unit)
    return [Gap(start, end, reason)] if start < end else []


def lines_of(gaps: list[Gap], text: str) -> tuple[int, int] | None:
    """Return the first and the last line that these cuts touch."""
    if not gaps:
        return None
    return text.count("\n", 0, gaps[0].start) + 1, text.count("\n", 0, gaps[-1].end - 1) + 1
