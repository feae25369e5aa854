"""Read AIOS's JSON files as rows, with the faults that would make AIOS refuse the store."""

import json
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple, NoReturn

from memo_tui.files.disk import Disk
from memo_tui.files.draft import Draft
from memo_tui.files.encoding import decode, line_ending, lines_with_bad_bytes, with_line_ending
from memo_tui.model import Problem, Refusal

Values = Mapping[str, Any]
_MOST_PROBLEMS = 20
_WIDE_CHARACTER = re.compile(rb"\xff\xfe|\xfe\xff|\{\0|\0\{")  # how a row starts in UTF-16


class Row(NamedTuple):
    values: Values
    path: str
    line: int


class Rows(NamedTuple):
    rows: list[Row]
    problems: list[Problem]


def _no_constant(name: str) -> NoReturn:
    raise ValueError(name)  # NaN and Infinity are Python's, not JSON's


_HALF_A_PAIR = re.compile("[\ud800-\udc7f\udd00-\udfff]")  # JSON can spell one; the rest are bad bytes
_decode = json.JSONDecoder(parse_constant=_no_constant).decode


def read_rows(path: str, disk: Disk) -> Rows:
    """Read a file's rows. A `.jsonl` file has one on each line, and any other file is one row."""
    try:
        text = _text(path, disk)
    except Refusal as refusal:
        return Rows([], [Problem(path, None, refusal.message)])
    rows, problems = [], []
    if path.endswith(".jsonl") and (lone := text.replace("\r\n", "\n").find("}\r{")) >= 0:
        cause = "its lines end in CR alone, so AIOS refuses the whole store; save it with LF line ends"
        problems.append(Problem(path, text.count("\n", 0, lone) + 1, cause))
        text = with_line_ending(text)
    for number, line in enumerate(text.split("\n") if path.endswith(".jsonl") else [text], 1):
        try:
            if line.strip() and isinstance(values := _decode(line), dict):
                rows.append(Row(values, path, number))
        except (ValueError, RecursionError):
            cause = "this line is torn or not JSON, so AIOS refuses the whole store; mend or delete it"
            problems.append(Problem(path, number, cause))
    if not problems and (bad := lines_with_bad_bytes(text)):
        problems.append(Problem(path, bad[0], "it has a byte that is not UTF-8; retype that character"))
    return Rows(rows, problems[:_MOST_PROBLEMS])


def _text(path: str, disk: Disk) -> str:
    """A crash can leave zeros in a log. They spoil only their own line, as any torn one does."""
    data = disk.bytes(path) or b""
    if b"\0" not in data or _WIDE_CHARACTER.match(data):
        return disk.text(path)
    return decode(data.replace(b"\0", b"?"), path).text


def dumped(values: Values, *, indent: int | None = None) -> str:
    separators = (",", ": " if indent else ":")
    text = json.dumps(values, ensure_ascii=False, indent=indent, separators=separators)
    for line_break in "\x85\u2028\u2029":  # legal in JSON, but some readers split lines at them
        text = text.replace(line_break, f"\\u{ord(line_break):04x}")
    return text.encode(errors="backslashreplace").decode()


def append_row(path: str, row: str, draft: Draft) -> None:
    text = draft.text(path)
    ending = "\r\n" if line_ending(text) == "\r\n" else "\n"
    draft.append(path, (ending if text and not text.endswith("\n") else "") + row + ending)


def text_of(values: object, key: str) -> str:
    """Return a field as text, whatever another writer put there."""
    value = values.get(key) if isinstance(values, dict) else None
    return _clean(value) if isinstance(value, str) else str(value) if isinstance(value, int) else ""


def texts_of(values: object, key: str) -> list[str]:
    value = values.get(key) if isinstance(values, dict) else None
    return [_clean(item) for item in value if isinstance(item, str)] if isinstance(value, list) else []


def _clean(value: str) -> str:
    text = value.strip()
    return text if text.isascii() else _HALF_A_PAIR.sub("?", text)


def time_of(text: str) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


def stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
