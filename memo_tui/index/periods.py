"""The days that a query asks about: "yesterday", "last week", "before November", "3 May 2026"."""

import re
from typing import TYPE_CHECKING, NamedTuple

from memo_tui.index.words import written_words
from memo_tui.text.date_names import MONTHS, WEEKDAY_NAMES

if TYPE_CHECKING:
    from datetime import date

_NUMBER_NAMES = "one two three four five six seven eight nine ten eleven twelve"
_WEEKDAYS = {name: number for number, name in enumerate(WEEKDAY_NAMES)}
_NUMBERS = {name: n for n, name in enumerate(_NUMBER_NAMES.split(), 1)} | {"a": 1, "couple": 2, "few": 3}
_UNITS = {"day": 1, "week": 7, "fortnight": 14, "month": 30, "year": 365}
_NEAR = {"today": 0, "tonight": 0, "yesterday": 1}
_PARTS_OF_A_DAY = ("morning", "afternoon", "evening", "night")
_BOUNDS = ("since", "after", "before", "until", "till")
# "The Friday before 3 May" is near that day, and mostly told on it.
_STRETCHES = {*_UNITS, *_WEEKDAYS, *_PARTS_OF_A_DAY, "weekend"}
_BEFORE_A_MONTH = ("in", "during", "of", "from", "last", "early", "late", "mid", *_BOUNDS)
_CUES = {*MONTHS, *_WEEKDAYS, *_NEAR, "this", "last", "past", "previous", "ago"}
_LONGEST_DAYS = 3700
_FIRST_YEAR = 2000


class Period(NamedTuple):
    """`dates` are days, months and years as ISO 8601 writes them; `-11` is November of any year."""

    start: int  # where its words are in the query
    end: int
    dates: tuple[str, ...]
    relative: bool = False  # then the same words in an old entry meant other days
    bounded: bool = False  # its first word is one such as "before"


class _Found(NamedTuple):
    length: int  # in words
    dates: tuple[str, ...]
    relative: bool = False


def find_period(query: str) -> Period | None:
    """The first period named in a folded query."""
    if _CUES.isdisjoint(written_words(query)) and not any(map(str.isdigit, query)):
        return None
    matches = list(re.finditer(r"[a-z0-9]+(?:[-/.][0-9]+)*", query))
    words = [match[0] for match in matches]
    for at in range(len(words)):
        before, rest = words[at - 1] if at else "", [*words[at : at + 5], "", "", "", ""]
        try:
            found = _calendar(rest, before, alone=len(words) == 1) or _relative(rest, before)
            if not found:
                continue
            end = matches[at + found.length - 1].end()
            if before in _BOUNDS and not (at > 1 and words[at - 2].removesuffix("s") in _STRETCHES):
                dates = _bounded(before, found.dates)
                return Period(matches[at - 1].start(), end, dates, found.relative, bounded=True)
        except (ValueError, OverflowError):  # no such day
            continue
        return Period(matches[at].start(), end, *found[1:])
    return None


def _calendar(words: list[str], before: str, alone: bool) -> _Found | None:
    first = words[0]
    if first[0].isdigit() and (written := _in_figures(first, alone or before in _BEFORE_A_MONTH)):
        return _Found(1, (written,))
    if day := _day_number(first):
        length = 3 if words[1] == "of" else 2
        month = MONTHS.get(words[length - 1])
    else:
        month, day = MONTHS.get(first), _day_number(words[1])
        length = 2 if day else 1
    if not month:
        return None
    if _is_year(words[length]):
        return _Found(length + 1, (f"{words[length]}-{month:02}" + (f"-{day:02}" if day else ""),))
    if day:
        year = _today().year
        return _Found(length, tuple(f"{year - back}-{month:02}-{day:02}" for back in range(-1, 10)))
    # "may", "mar" and "jan" are other things too.
    return _Found(1, (f"-{month:02}",)) if len(first) > 3 or before in _BEFORE_A_MONTH else None


def _in_figures(word: str, may_be_a_year: bool) -> str | None:
    numbers = word.replace("/", "-").replace(".", "-").split("-")
    if len(numbers) == 3 and _is_year(numbers[2]):
        numbers.reverse()
        if int(numbers[1]) > 12:  # the month came first
            numbers[1:] = numbers[2], numbers[1]
    if not _is_year(numbers[0]) or len(numbers) > 3 or (len(numbers) == 1 and not may_be_a_year):
        return None
    if any(not 0 < int(number) <= most for number, most in zip(numbers[1:], (12, 31), strict=False)):
        return None
    return "-".join(number.zfill(2) for number in numbers)


def _relative(words: list[str], before: str) -> _Found | None:
    first, second, third = words[:3]
    if words[:3] == ["day", "before", "yesterday"]:
        return _back(3, 2, 2)
    if first in _NEAR:
        return _back(1, _NEAR[first], _NEAR[first])
    if first in ("this", "last", "past", "previous"):
        if (count := _count(second)) and (unit := _UNITS.get(third.removesuffix("s"))):
            return _back(3, count * unit, 0)
        if first == "past" and second in _UNITS:
            return _back(2, _UNITS[second], 0)
        return _named(second, 0 if first == "this" else 1)
    if (count := _count(first)) and (unit := _UNITS.get(second.removesuffix("s"))) and third == "ago":
        leeway = unit // 2 + (first in ("few", "couple"))
        return _back(3, count * unit + leeway, count * unit - leeway)
    if first in _WEEKDAYS and before in ("on", "", *_BOUNDS):
        days = (_today().weekday() - _WEEKDAYS[first]) % 7
        return _back(1, days, days)._replace(relative=False)
    return None


def _named(name: str, back: int) -> _Found | None:
    """This or the last week, month, year, weekend, weekday or night."""
    if name in _PARTS_OF_A_DAY:
        return _back(2, back, back)
    if name not in (*_WEEKDAYS, "week", "weekend", "month", "year"):
        return None
    today = _today()
    if name == "year":
        return _Found(2, (str(today.year - back),), True)
    if name == "month":
        year, month = divmod(today.year * 12 + today.month - 1 - back, 12)
        return _Found(2, (f"{year}-{month + 1:02}",), True)
    if name == "week":
        return _back(2, 7 if back else today.weekday(), 0)
    if name == "weekend":
        saturday = today.weekday() - 5 if today.weekday() >= 5 and not back else today.weekday() + 2
        return _back(2, saturday, saturday - 1)
    days = (today.weekday() - _WEEKDAYS[name]) % 7 or 7 * back
    return _back(2, days, days)


def _back(length: int, earliest: int, latest: int) -> _Found:
    """From `earliest` to `latest` days ago. Whole months stand as months, to keep the list short."""
    today = _today()
    ages = range(min(earliest, _LONGEST_DAYS), latest - 1, -1)
    days = [today.fromordinal(today.toordinal() - age).isoformat() for age in ages]
    ends = {day[:7] for day in days[:1] + days[-1:]}
    return _Found(length, tuple(dict.fromkeys(day if day[:7] in ends else day[:7] for day in days)), True)


def _bounded(bound: str, dates: tuple[str, ...]) -> tuple[str, ...]:
    """The days on one side of a period. `since` and `until` include it."""
    today = _today()
    if dates[0][0] == "-":
        dates = tuple(f"{year}{dates[0]}" for year in (today.year - 1, today.year))
    if len(dates) > 1 and len({one[4:] for one in dates}) == 1:  # one day of several years: the latest so far
        dates = (max(one for one in dates if one <= today.isoformat()),)
    first = today.fromisoformat((min(dates) + "-01-01")[:10])
    last = _last_day(max(dates))
    day = today.resolution
    if bound in ("since", "after"):
        return _span(first if bound == "since" else last + day, today) or (str(last + day),)
    end = first - day if bound == "before" else last
    return _span(today.replace(min(end.year, _FIRST_YEAR), 1, 1), end)


def _last_day(written: str) -> "date":
    today = _today()
    year, month, day = (*map(int, written.split("-")), 0, 0)[:3]
    if day:
        return today.replace(year, month, day)
    year, month = divmod(year * 12 + (month or 12), 12)
    return today.replace(year, month + 1, 1) - today.resolution


def _span(first: "date", last: "date") -> tuple[str, ...]:
    """Newest first. Whole months and years stand as such, to keep the list short."""
    dates = []
    while last >= first:
        starts = {4: last.replace(month=1, day=1), 7: last.replace(day=1), 10: last}
        following = last + last.resolution
        widest = 10 if following.day > 1 else 7 if following.month > 1 else 4
        width = next(width for width, start in starts.items() if width >= widest and start >= first)
        dates.append(last.isoformat()[:width])
        last = starts[width] - last.resolution
    return tuple(dates)


def _today() -> "date":
    from memo_tui import clock

    return clock.today()


def _is_year(word: str) -> bool:
    return len(word) == 4 and word.isdigit() and word[:2] in ("19", "20")


def _count(word: str) -> int:
    return int(word) if word.isdigit() and len(word) < 4 else _NUMBERS.get(word, 0)


def _day_number(word: str) -> int:
    number = word[:-2] if word.endswith(("st", "nd", "rd", "th")) else word
    return int(number) if number.isdigit() and len(number) < 3 and int(number) <= 31 else 0
