"""This module reads the date that a text starts with, in the spellings that cannot be mistaken."""

import re
from datetime import date
from functools import lru_cache

from memo_tui.text.date_names import MONTHS

_DAY = r"(\d{1,2})(?:st|nd|rd|th)?"
_DATE = re.compile(
    r"[*_\[(`]{0,4}(?:"
    r"(\d{4})[-/.年](\d{1,2})[-/.月](\d{1,2})日?"
    rf"|{_DAY}\.?[ \xa0-]([a-z]{{3,9}})\.?,?[ \xa0-](\d{{4}})"
    rf"|([a-z]{{3,9}})\.?[ \xa0]{_DAY},?[ \xa0](\d{{4}})"
    r"|(\d{1,2})[-/.](\d{1,2})[-/.](\d{4})"
    r")(?:T\d\d:\d\d[\d:.+Z-]{0,16}(?<![:.-]))?(?![a-z\d]|[-/.][a-z\d])"
    r":?(?:[*_\])`]{1,4}(?![a-z\d]))?(?:[ \t\xa0]{0,4}(?:[:：,|—–]|-{1,2}(?!\S)))?",
    re.ASCII | re.IGNORECASE,
)


def leading_date(text: str) -> str | None:
    """Return a text's leading date in ISO form. `03/04/2026` could be two days, so it is none."""
    found = _DATE.match(text)
    return _iso(found.groups()) if found else None


def split_date(text: str) -> tuple[str | None, str]:
    """Return the leading date, and the text after it and its colon or dash."""
    found = _DATE.match(text)
    if found and (day := _iso(found.groups())):
        return day, text[found.end() :].lstrip()
    return None, text


@lru_cache(maxsize=4096)
def _iso(parts: tuple[str, ...]) -> str | None:
    if parts[0]:
        year, month, day = map(int, parts[:3])
    elif parts[3]:
        year, month, day = int(parts[5]), MONTHS.get(parts[4].lower(), 0), int(parts[3])
    elif parts[6]:
        year, month, day = int(parts[8]), MONTHS.get(parts[6].lower(), 0), int(parts[7])
    else:
        month, day = sorted(map(int, parts[9:11]))
        year = int(parts[11])
        if month != day <= 12:
            return None
    try:
        return date(year, month, day).isoformat()
    except ValueError:
        return None
