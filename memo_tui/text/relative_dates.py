"""Find words that name a day only as seen from today, and the date that they would mean."""

import re
from calendar import monthrange
from datetime import date, timedelta
from typing import NamedTuple

from memo_tui.text.date_names import WEEKDAY_NAMES

_DAYS = {
    **dict.fromkeys(("day before yesterday", "前天"), -2),
    **dict.fromkeys(("yesterday", "last night", "昨天", "昨日", "昨晚", "昨夜"), -1),
    **dict.fromkeys(("today", "tonight", "just now", "this morning", "this afternoon", "this evening"), 0),
    **dict.fromkeys(("今天", "今日", "今早", "今晚", "刚才", "刚刚", "剛才", "剛剛"), 0),
    **dict.fromkeys(("tomorrow", "明天", "明日", "明晚"), 1),
    **dict.fromkeys(("day after tomorrow", "后天", "後天"), 2),
    "the other day": -3,
    "前几天": -3,
    "大前天": -3,
    "大后天": 3,
}
_STEPS = {"last": -1, "this past": -1, "this": 0, "next": 1, "上": -1, "去": -1, "前": -2, "下": 1, "明": 1}
_UNITS = {
    **dict.fromkeys(("minute", "hour", "分钟", "小时"), "hour"),
    **dict.fromkeys(("天", "日"), "day"),
    **dict.fromkeys(("weekend", "周", "週", "星期", "礼拜"), "week"),
    "月": "month",
    "季度": "quarter",
    "年": "year",
}
_ENGLISH_COUNTS = "zero one two three four five six seven eight nine ten eleven twelve"
_COUNTS = {
    **{word: count for count, word in enumerate(_ENGLISH_COUNTS.split())},
    **{digit: count for count, digit in enumerate("零一二三四五六七八九")},
    "a": 1,
    "an": 1,
    **dict.fromkeys(("a couple of", "两", "兩"), 2),
    **dict.fromkeys(("a few", "few", "several", "几"), 3),
}
_ENGLISH_DAYS = "|".join(words for words in _DAYS if words.isascii())
_CHINESE_DAYS = "|".join(words for words in _DAYS if not words.isascii())
_ENGLISH_NUMBER = "|".join(sorted((word for word in _COUNTS if word.isascii()), key=len, reverse=True))
# Not inside an identifier or a path, nor in "the last week of a month" or "the next Monday".
_ENGLISH = (
    rf"(?<![a-z0-9_./-])(?:(?P<day>{_ENGLISH_DAYS})"
    rf"|(?<!the )(?<!each )(?<!every )(?P<step>last|this past|this|next) "
    rf"(?P<unit>weekend|week|month|quarter|year|{'|'.join(WEEKDAY_NAMES)})(?! of )"
    rf"|(?P<count>[0-9]{{1,4}}|{_ENGLISH_NUMBER}) "
    r"(?P<span>minute|hour|day|week|month|year)s? (?P<way>ago|from now)"
    r")(?![a-z0-9_(/-]|\.[a-z])"
)
_CHINESE = (
    rf"(?P<day>{_CHINESE_DAYS})"
    r"|(?P<count>[0-9]{1,4}|[一二三四五六七八九十两兩几]{1,3}) ?[个個]?"
    r"(?P<span>分钟|小时|天|周|週|星期|月|年)(?P<way>[之以]?前)"
    r"|(?P<step>[上下这這本去今明前])[个個]?(?P<unit>周|週|星期|礼拜|月|季度|年)(?P<weekday>[一二三四五六日天])?"
)
_PATTERNS = (re.compile(_ENGLISH, re.IGNORECASE), re.compile(_CHINESE))
# Chinese has no spaces, so a match may straddle other words: 目前天气, 说明日志, 版本周期.
_STRADDLED = re.compile(
    "[目当當之以提从]前[天年]|[以之然最随]后天|[说說证表声聪透发文注标]明[天日年晚]|[如至迄]今[天日年]|[过失除]去年"
    "|[线以之马加晚早向]上[周月]|[以线之如余剩向]下[周月]|[版脚成基文副样根]本[周月]|[周週][期边围长]|刚刚好|[上下这本]年"
    "|[去今明前][周月]|[0-9一二三四五六七八九十]月[之以]?前|[0-9]{4} ?年"
)
_LITERAL = re.compile(r'`[^`\n]{1,200}`|"[^"\n]{1,20}"|“[^”\n]{1,20}”')
_RECURRING = re.compile(r"\b(?:every|each|daily|nightly|weekly|monthly)\b", re.IGNORECASE)


class RelativeDate(NamedTuple):
    words: str
    meaning: date


def find_relative_date(text: str, today: date) -> RelativeDate | None:
    text = " ".join(_LITERAL.sub(" ` ", text).split())
    recurs = bool(_RECURRING.search(text))
    straddled = {at for found in _STRADDLED.finditer(text) for at in range(*found.span())}
    for pattern in _PATTERNS:
        for found in pattern.finditer(text):
            # "Every night it loads yesterday's readings" holds on any day.
            is_routine = recurs and text.startswith(("'s", "’s"), found.end())
            if not is_routine and straddled.isdisjoint(range(*found.span())):
                return RelativeDate(found[0], _meaning(found, today))
    return None


def _meaning(found: re.Match[str], today: date) -> date:
    parts = {name: (words or "").casefold() for name, words in found.groupdict().items()}
    if parts["day"]:
        return today + timedelta(days=_DAYS.get(parts["day"], 0))
    if parts["count"]:
        return _shifted(
            today, parts["span"], _number(parts["count"]) * (1 if parts["way"] == "from now" else -1)
        )
    step = _STEPS.get(parts["step"], 0)
    if parts["unit"] in WEEKDAY_NAMES:
        ahead = WEEKDAY_NAMES.index(parts["unit"]) - today.weekday()
        return today + timedelta(days=step * ((step * ahead) % 7 or 7) if step else ahead)
    day = _shifted(today, parts["unit"], step)
    if parts.get("weekday") and _UNITS[parts["unit"]] == "week":
        day += timedelta(days=min("一二三四五六日天".index(parts["weekday"]), 6) - day.weekday())
    return day


def _number(words: str) -> int:
    tens, ten, ones = words.partition("十")
    if ten:
        return _COUNTS.get(tens, 1) * 10 + _COUNTS.get(ones, 0)
    return int(words) if words.isdecimal() else _COUNTS.get(words, 3)


def _shifted(day: date, unit: str, count: int) -> date:
    unit = _UNITS.get(unit, unit)
    if months := {"month": 1, "quarter": 3, "year": 12}.get(unit):
        year, month = divmod(day.year * 12 + day.month - 1 + count * months, 12)
        year = min(max(year, date.min.year), date.max.year)
        return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))
    return day + timedelta(days=count * {"day": 1, "week": 7}.get(unit, 0))
