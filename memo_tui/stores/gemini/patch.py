"""Read, apply and write the unified diffs of Gemini's inbox. Lines are without their endings."""

import re
from collections.abc import Sequence
from difflib import unified_diff
from itertools import takewhile
from typing import NamedTuple

from memo_tui.files.encoding import split_lines
from memo_tui.markdown.document import FENCE
from memo_tui.markdown.lines import HEADING_MARKER, ITEM_MARKER
from memo_tui.markdown.parser import parse as parse_markdown

NO_FILE = "/dev/null"
MAX_CHARACTERS = 256 * 1024
_HUNK = re.compile(r"@@ -(\d{1,9})(?:,(\d{1,9}))? \+\d{1,9}(?:,(\d{1,9}))? @@")


class Hunk(NamedTuple):
    start: int  # where the patch expects it in the old file, from 0
    rows: tuple[str, ...]  # each line after its sign: a space, `-` or `+`


class FilePatch(NamedTuple):
    path: str
    is_new: bool
    hunks: tuple[Hunk, ...]
    source: str  # its part of the patch, as written


def lines_of(text: str) -> list[str]:
    return [line.rstrip("\r\n") for line in split_lines(text)]


def parse(text: str) -> list[FilePatch]:
    """Return each file's part of a patch. Raise ValueError for one that Gemini would not show."""
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"it is over the limit of {MAX_CHARACTERS // 1024} KB")
    lines, at, found = lines_of(text), 0, []
    while at < len(lines):
        if not (lines[at].startswith("--- ") and "".join(lines[at + 1 : at + 2]).startswith("+++ ")):
            if lines[at].startswith(("+", "-", "@@")):
                raise ValueError(f"line {at + 1} belongs to no hunk")
            at += 1
            continue
        old, new = (
            re.sub("^[ab]/", "", line[4:].partition("\t")[0].strip().strip('"'))
            for line in lines[at : at + 2]
        )
        if old not in (new, NO_FILE) or new == NO_FILE or not new.isprintable():
            raise ValueError(f"line {at + 1} does not name one file to change or create")
        first, at, hunks = at, at + 2, []
        while at < len(lines) and (head := _HUNK.match(lines[at])):
            hunk, at = _hunk(head, lines, at + 1)
            hunks.append(hunk)
        if not hunks:
            raise ValueError(f"line {first + 1} has no hunk")
        found.append(FilePatch(new, old == NO_FILE, tuple(hunks), "\n".join(lines[first:at]) + "\n"))
    if not found:
        raise ValueError("it is not a unified diff")
    return found


def _hunk(head: re.Match[str], lines: Sequence[str], at: int) -> tuple[Hunk, int]:
    old, new = int(head[2] or 1), int(head[3] or 1)
    start, rows = int(head[1]) - bool(old), []
    while at < len(lines) and (row := lines[at] or " ")[0] in (" -+\\" if old > 0 or new > 0 else "\\"):
        if row[0] != "\\":  # that one only says that a file has no final newline
            rows.append(row)
            old, new = old - (row[0] != "+"), new - (row[0] != "-")
        at += 1
    if old or new:
        raise ValueError(f"the hunk that ends at line {at} has another length than it says")
    while at < len(lines) and not lines[at]:
        at += 1
    return Hunk(max(start, 0), tuple(rows)), at


def applied(hunks: Sequence[Hunk], lines: Sequence[str], *, loosely: bool = False) -> list[str] | None:
    """Return the patched lines, or None when they do not fit.

    Gemini wants every line of context. `loosely` gives up the outer ones, for a file edited since.
    """
    result: list[str] = []
    floor = 0
    for start, rows in hunks:
        changed = [at for at, row in enumerate(rows) if row[0] != " "] or [0]
        lead, trail = changed[0], max(len(rows) - changed[-1] - 1, 0)
        cuts = [(a, b) for a in {*range(min(lead, 3)), lead} for b in {*range(min(trail, 3)), trail}]
        for a, b in sorted(cuts, key=sum) if loosely else [(0, 0)]:
            kept = rows[a : len(rows) - b]
            old = [row[1:] for row in kept if row[0] != "+"]
            room = range(floor, len(lines) - len(old) + 1)
            fits = [
                at for at in room if not old or (lines[at] == old[0] and lines[at : at + len(old)] == old)
            ]
            if (a or b) and not "".join(old).strip():
                fits = [
                    at for at in fits if at + len(old) == len(lines)
                ]  # with no landmark left, it goes last
            if fits and (not (a or b) or len(fits) == 1):
                at = min(fits, key=lambda at: abs(at - start))
                new, end = [row[1:] for row in kept if row[0] != "-"], at + len(old)
                rest = _rest_of_entry(kept, lines, end) if loosely else []
                split = len(new) - len(_added_last(kept))
                result += [*lines[floor:at], *new[:split], *rest, *new[split:]]
                floor = end + len(rest)
                break
        else:
            return None
    return [*result, *lines[floor:]]


def _added_last(rows: Sequence[str]) -> list[str]:
    return [row[1:] for row in takewhile(lambda row: row[0] == "+", reversed(rows))][::-1]


def _rest_of_entry(rows: Sequence[str], lines: Sequence[str], end: int) -> Sequence[str]:
    """Return the lines that an entry has gained where a hunk adds another, which would take them over."""
    added = _added_last(rows)
    if not (added and end < len(lines) and "".join(rows[-len(added) - 1 : -len(added)]).startswith(" ")):
        return []
    if added[0] and not (ITEM_MARKER.match(added[0]) or HEADING_MARKER.match(added[0])):
        return []
    blocks = parse_markdown("".join(line.replace("\r", " ") + "\n" for line in lines)).blocks
    last = (one.end_line for one in blocks if one.line <= end < one.end_line and one.kind != FENCE)
    return lines[end : next(last, end)]


def written(path: str, old: Sequence[str] | None, new: Sequence[str]) -> str:
    """Return the patch from one text to another. `old` is None for a file that does not exist."""
    rows = unified_diff(old or [], new, NO_FILE if old is None else path, path, lineterm="")
    return "".join(row + "\n" for row in rows)
