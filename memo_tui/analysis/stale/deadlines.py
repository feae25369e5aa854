"""This module finds a deadline that has passed."""

import calendar
import re
from datetime import date, timedelta

from memo_tui.analysis.stale.cues import PAST
from memo_tui.text.date_names import MONTH_NAMES, MONTHS, WEEKDAY_NAMES

_MONTH = "|".join(sorted(MONTHS, key=len, reverse=True))
_WEEKDAY = "|".join(WEEKDAY_NAMES)
_DATE = rf"""(?:(?:{_WEEKDAY}),?[ ])?(?:the[ ])?(?:
    (?P<iso>\d{{4}}[-/.]\d\d?[-/.]\d\d?)
  | (?P<numeric>\d\d?[/.]\d\d?[/.]\d{{4}})
  | (?:(?P<day>\d\d?)(?:st|nd|rd|th)?[ ](?:of[ ])?)?(?:(?:the[ ])?end[ ]of[ ])?(?P<month>{_MONTH})\b\.?
    (?:[ ](?P<late_day>\d\d?)(?:st|nd|rd|th)?\b)?(?:,?[ ](?P<year>\d{{4}}))?
  | (?:end[ ]of[ ])?q(?P<quarter>[1-4])[ ](?P<quarter_year>\d{{4}})
)(?!\d)"""
_DEADLINE = re.compile(
    rf"""\b(?P<cue>deadline(?:[ ](?:for|of|to)(?:[ ][\w-]{{1,30}}){{1,5}}?)?
        |due(?:[ ]date)?|until|till|through|by|before|no[ ]later[ ]than
        |expires?|expiring|ends|closes|goes[ ]away|(?:scheduled|planned)[ ]for)
    (?:[ ]is)?:?(?:[ ](?:on|by|in))?[ ][*`]{{0,2}}{_DATE}""",
    re.IGNORECASE | re.VERBOSE,
)
_ANY_DATE = re.compile(rf"(?<![\w/.-]){_DATE}", re.IGNORECASE | re.VERBOSE)
_SENTENCE_END = re.compile(r"[.;!?]\s|\n")
_RECURRING = re.compile(r"\b(?:(?:every|each) year|annually|yearly)\b", re.IGNORECASE)
_OBLIGATION = re.compile(
    r"\b(?:must|needs?|ha(?:s|ve) to|should|will|wants?|plans?|aims?|goal|todo|due|deadline)\b"
    r"|\A\W*(?:finish|ship|submit|send|renew|migrate|remove|deliver|complete|file|pay|book|release|upgrade|rotate"
    r"|review|prepare|fix|update|write|reply|decide|cancel|launch|get|move|delete|drop|merge|publish|finali[sz]e)\b",
    re.IGNORECASE,
)
_DIVIDES_RECORDS = re.compile(
    r"\b(?:created|written|recorded|made|placed|issued|dated|older|data|rows|records|logs|from|covers?)\b",
    re.I,
)
_MAY_HAVE_DATE = re.compile(r"20\d\d|" + "|".join(name[:3].title() for name in MONTH_NAMES))
_FURTHEST_AHEAD = timedelta(days=183)


def passed_deadline(text: str, today: date, written: date | None = None) -> date | None:
    """Return the last deadline in a text, if all have passed.

    One without a year counts from the day of writing.
    """
    if not _MAY_HAVE_DATE.search(text):
        return None
    days = [_day(match, written) for match in _DEADLINE.finditer(text) if _looks_ahead(match)]
    known = [day for day in days if day and (written is None or day >= written)]
    if not known or None in days or max(known) >= today:
        return None
    # With a day that is still to come, the text is a schedule that has not run out.
    return None if any(day >= today for day in dates_in(text)) else max(known)


def dates_in(text: str) -> list[date]:
    """Return the dates in a text that have a year. A month or a quarter counts as its last day."""
    found = _ANY_DATE.finditer(text) if "20" in text else ()
    return [day for match in found if (day := _day(match, None))]


def _looks_ahead(match: re.Match[str]) -> bool:
    lead = _SENTENCE_END.split(match.string[max(0, match.start() - 200) : match.start()])[-1]
    rest = _SENTENCE_END.split(match.string[match.end() : match.end() + 200])[0]
    cue = match["cue"].lower()
    if PAST.search(sentence := f"{lead} … {rest}") or _RECURRING.search(sentence):
        return False
    if cue in ("by", "before"):
        return bool(_OBLIGATION.search(lead)) and not (cue == "before" and _DIVIDES_RECORDS.search(lead))
    return cue != "through" or not _DIVIDES_RECORDS.search(lead)


def _day(match: re.Match[str], written: date | None) -> date | None:
    try:
        if match["iso"]:
            return date(*map(int, re.split(r"\D", match["iso"])))
        if match["numeric"]:  # day and month could stand either way round, so take the later reading
            first, second, year = map(int, re.split(r"\D", match["numeric"]))
            return max(
                date(year, month, day) for month, day in ((first, second), (second, first)) if month <= 12
            )
        month = int(match["quarter"]) * 3 if match["quarter"] else MONTHS[match["month"].lower()]
        day = int(match["day"] or match["late_day"] or 0)
        if stated := match["year"] or match["quarter_year"]:
            return _in_month(int(stated), month, day)
        if written:
            ahead = _in_month(written.year + ((month, day or 31) < (written.month, written.day)), month, day)
            return ahead if ahead - written <= _FURTHEST_AHEAD else None
    except (ValueError, KeyError):
        pass  # no such day
    return None


def _in_month(year: int, month: int, day: int) -> date:
    return date(year, month, day or calendar.monthrange(year, month)[1])
