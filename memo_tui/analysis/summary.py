"""This module drops long code and pasted logs from a text.

The result is only offered, since prose can look like a log.
"""

import re
from itertools import groupby
from typing import NamedTuple

from memo_tui.text.display import plural
from memo_tui.text.fences import FENCE

MAX_CODE_LINES = 5
_MIN_LOG_LINES = 3
LOG_LINE = re.compile(
    r"""\[?\d{4}-\d\d-\d\d[T\ ]\d\d:\d\d:\d\d | \[?\d\d:\d\d:\d\d\b
      | \[?(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|CRITICAL|FAILED|PASSED)\b
        (?!\ (?:means|is|are|should|must|goes|gets|and|or|for|only|when|level|logs|lines|messages|=|→)\ )
      | npm\ (?:ERR!|WARN|error) | Traceback\ \(most | File\ "[^"]+",\ line\ \d
      | at\ \S+\ ?\(\S+:\d+(?::\d+)?\)$ | at\ \S+:\d+:\d+$ | Caused\ by:\ [\w.]+(?:Error|Exception)
      | [\w.]+(?:Error|Exception): | \S+:\d+:(?:\d+:)?\ (?:error|warning|note)""",
    re.VERBOSE,
)


class Condensed(NamedTuple):
    text: str
    notices: tuple[str, ...] = ()


def condense(text: str) -> Condensed:
    """Return the text without long code and logs.

    One that is nothing else is kept, since that is then what the person meant to save.
    """
    kept: list[str] = []
    notices: list[str] = []
    for kind, lines in _runs(text.split("\n")):
        if kind == "code" and len(lines) - 2 > MAX_CODE_LINES:
            notices.append(f"Dropped a code block of {plural(len(lines) - 2, 'line')}")
        elif kind == "log" and len(lines) >= _MIN_LOG_LINES:
            notices.append(f"Dropped {plural(len(lines), 'line')} of log output")
        else:
            gap_twice = notices and kept and not kept[-1].strip() and not lines[0].strip()
            kept += lines[1:] if gap_twice else lines
    rest = "\n".join(kept).strip()
    return Condensed(rest, tuple(notices)) if notices and rest else Condensed(text)


def _runs(lines: list[str]) -> list[tuple[str, list[str]]]:
    runs: list[tuple[str, list[str]]] = []
    opened = loose = 0
    fence = None
    for at, line in enumerate(lines):
        if fence is None:
            if match := FENCE.match(line):
                fence, opened = match[1], at
        elif line.strip().startswith(fence) and not line.strip().strip(fence[0]):
            runs += [*_prose_and_logs(lines[loose:opened]), ("code", lines[opened : at + 1])]
            fence, loose = None, at + 1
    # A fence that is never closed may be followed by prose, so it is not code.
    return runs + _prose_and_logs(lines[loose:])


def _prose_and_logs(lines: list[str]) -> list[tuple[str, list[str]]]:
    kinds: list[str] = []
    for line in lines:
        continues = kinds[-1:] == ["log"] and line.startswith(("    ", "\t"))
        kinds.append("log" if continues or LOG_LINE.match(line.strip()[:400]) else "prose")
    pairs = groupby(zip(kinds, lines, strict=True), key=lambda pair: pair[0])
    return [(kind, [line for _, line in run]) for kind, run in pairs]
