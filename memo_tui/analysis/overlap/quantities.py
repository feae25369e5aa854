"""This module puts numbers, times and dates into one spelling, so that `60 seconds` equals `one minute`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from memo_tui.text.date_names import MONTHS, WEEKDAY_NAMES

_WEEKDAYS = {spelling: day for day in WEEKDAY_NAMES for spelling in (day, day + "s")}
_COUNTING = "zero one two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {name: str(number) for number, name in enumerate(_COUNTING.split())}
_UNITS = {
    spelling: (kind, factor)
    for kind, factor, spellings in (
        ("duration", 0.001, "ms millisecond milliseconds"),
        ("duration", 1, "s sec secs second seconds"),
        ("duration", 60, "min mins minute minutes"),
        ("duration", 3600, "h hr hrs hour hours"),
        ("duration", 86_400, "d day days"),
        ("duration", 604_800, "week weeks"),
        ("duration", 2_592_000, "month months"),
        ("duration", 31_104_000, "year years"),
        ("size", 1, "kb kib"),
        ("size", 1 << 10, "mb mib"),
        ("size", 1 << 20, "gb gib"),
        ("size", 1 << 30, "tb tib"),
        ("share", 1, "% percent"),
    )
    for spelling in spellings.split()
}
_NUMBER = re.compile(r"[v$]?(\d[\d,]{0,15}(?:\.\d{1,9}){0,3})([a-z]{0,4})\Z", re.ASCII)
_CLOCK = re.compile(r"(\d\d?)(?::(\d\d))?([ap]m)?\Z", re.ASCII)
_ORDINAL = re.compile(r"(\d\d?)(?:st|nd|rd|th)?\Z", re.ASCII)
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d\Z")

NAMED = frozenset({*MONTHS, *_WEEKDAYS, *_NUMBERS})


class Quantity(NamedTuple):
    kind: str  # `number` when nothing says what it counts
    value: str
    length: int = 1  # in tokens


def read_quantity(words: Sequence[str], at: int) -> Quantity | None:
    """Return the quantity that starts at a position among lower-case tokens."""
    word, following = words[at], words[at + 1] if at + 1 < len(words) else ""
    if word in _WEEKDAYS:
        return Quantity("weekday", _WEEKDAYS[word])
    if word in MONTHS:
        if day := _ORDINAL.match(following):
            return Quantity("date", f"{MONTHS[word]}-{int(day[1])}", 2)
        return None
    if _ISO_DATE.match(word):
        return Quantity("date", word)
    if following in MONTHS and (day := _ORDINAL.match(word)):
        return Quantity("date", f"{MONTHS[following]}-{int(day[1])}", 2)
    return _time_of_day(word, following) or _amount(_NUMBERS.get(word, word), following)


def _time_of_day(word: str, following: str) -> Quantity | None:
    if not (clock := _CLOCK.match(word)):
        return None
    apart = not clock[3] and following in ("am", "pm")
    half = following if apart else clock[3]
    if not (half or clock[2]):
        return None
    hour = int(clock[1]) % 12 + 12 * (half == "pm") if half else int(clock[1])
    return Quantity("time", f"{hour}:{clock[2] or '00'}", 1 + apart)


def _amount(word: str, following: str) -> Quantity | None:
    if not (number := _NUMBER.match(word)):
        return None
    digits, suffix = number[1].replace(",", ""), number[2]
    if (unit := _UNITS.get(suffix or following)) and digits.count(".") < 2:
        kind, factor = unit
        return Quantity(kind, f"{float(digits) * factor:.12g} {kind}", 1 if suffix else 2)
    return None if suffix else Quantity("number", digits)
