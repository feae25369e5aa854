"""Read the bracketed words that give a log's lines their meaning."""

import re
from collections.abc import Iterable, Iterator

from memo_tui.files.encoding import split_lines
from memo_tui.text.fences import FENCE

_CLOCK = r"\d{1,2}:\d\d(?::\d\d)?(?: ?[ap]m)?"
_EMPHASIS = r"(?P<emphasis>\*\*|__|)"
_NO_LINK = r"(?!\([^ )]{0,300}\))"
TAG = re.compile(
    rf"{_EMPHASIS}\[(?P<word>candidate|promoted|rejected|expired)(?: (?P<time>{_CLOCK}))?\]{_NO_LINK}"
    r"(?::?(?P=emphasis)):?",
    re.IGNORECASE,
)
TIME = re.compile(rf"{_EMPHASIS}\[(?P<time>{_CLOCK})\](?P=emphasis):?", re.IGNORECASE)
HANDOFF = re.compile(
    rf"(?:\*\*|__)?\[handoff(?P<done>[: ] ?done)?(?:[: ]{{1,2}}(?P<time>\d[^\]\r\n]{{0,30}}))?\]{_NO_LINK}"
    r"(?:\*\*|__)?:?",
    re.IGNORECASE,
)
# What may stand before a line's words.
PREFIX = re.compile(
    r"(?P<indent>[ \t]*)(?:> ?){0,9}"
    r"(?:(?P<bullet>[-*+•]|\d{1,9}[.)])[ \t]+(?P<box>\[[ xX]\] +)?|(?P<hashes>#{1,6})[ \t]+)?"
)
_TICKS = re.compile(r"`+")
_BLANKED = "\0"


def without_code(lines: Iterable[str]) -> Iterator[str]:
    """Yield each line at its own length, with its code blanked out."""
    fence, depth = "", 0
    for line in lines:
        line = line.replace("\xa0", " ")  # pasted text has no-break spaces
        prefix = prefix_of(line)
        words = line[prefix.end() :].strip()
        if fence and (len(prefix["indent"]) >= depth or not words):  # it ends with the item that holds it
            closing = line.lstrip(" \t>").rstrip()
            fence = "" if closing.startswith(fence) and not closing.strip(fence[0]) else fence
            yield _BLANKED * len(line)
        elif not prefix["hashes"] and (opening := FENCE.match(words)):
            fence, depth = opening[1], len(prefix["indent"]) + bool(prefix["bullet"])
            yield _BLANKED * len(line)
        else:
            fence = ""
            yield _without_spans(line) if "`" in line else line


def prefix_of(line: str) -> re.Match[str]:
    found = PREFIX.match(line[:200].replace("\xa0", " "))
    assert found  # every part of it is optional
    return found


def _without_spans(line: str) -> str:
    runs = [run.span() for run in _TICKS.finditer(line)]
    closers: dict[int, int] = {}
    latest: dict[int, int] = {}
    for number in reversed(range(len(runs))):
        length = runs[number][1] - runs[number][0]
        if length in latest:
            closers[number] = latest[length]
        latest[length] = number
    parts: list[str] = []
    done = 0
    for number, (start, _) in enumerate(runs):
        if start >= done and number in closers:
            end = runs[closers[number]][1]
            parts += [line[done:start], _BLANKED * (end - start)]
            done = end
    return "".join(parts) + line[done:]


def defused(text: str) -> str:
    """Make any tag or handoff marker in a text harmless, so that it cannot close or forge an entry."""
    lines = split_lines(text)
    result = []
    for line, plain in zip(lines, without_code(lines), strict=True):
        marker = HANDOFF.match(plain, prefix_of(plain).end())
        parts: list[str] = []
        done = 0
        for found in [*filter(None, [marker]), *TAG.finditer(plain)]:
            start = plain.index("[", found.start())
            end = plain.index("]", start) + 1
            if start >= done:
                # Beside a stray backtick, new ones would pair up wrongly.
                hidden = f"({line[start + 1 : end - 1]})" if "`" in line else f"`{line[start:end]}`"
                parts += [line[done:start], hidden]
                done = end
        result.append("".join(parts) + line[done:])
    return "".join(result)
