"""This module finds signs of a stale memory: a passed deadline, a path that may be gone, a placeholder."""

import calendar
import re
from collections.abc import Iterator
from datetime import date, timedelta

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
_SENTENCE_END = re.compile(r"[.;!?]\s|\n")
_HISTORY = re.compile(
    r"\b(?:was|were|had|did|used to|took|ran|went|met|made|got|wrote|built|sent|left|paid|since"
    r"|worked|lived|stayed|served|lasted"
    r"|(?<!be )(?:done|shipped|finished|completed|fixed|released|submitted|delivered|moved))\b"
    r"|\A\W*[a-z]+[^e\W]ed\b(?<!blocked)(?<!paused)|\[x\]",
    re.IGNORECASE,
)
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

_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`", re.DOTALL)
_MAY_HAVE_PLACEHOLDER = re.compile(r"[(\[<{]|tbd|todo|fixme|fill|determined|lorem")
_HINT = re.compile(  # a label with nothing but a hint in parentheses
    r"[\w *'/-]{1,40}:[*]{0,2} _?(\((?!none|n/a|see |same|empty|your (?:call|choice))[a-z][^()\n\d]*\))_?"
)
_PLACEHOLDER = re.compile(
    r"""(?:\A|(?<!with)(?<!use)(?<!like)(?<![ ]as):[*_]{0,2}[ ]|[ ]is[ ])[*_]{0,2}(
        [(\[<{]{1,2}(?:your(?![ ](?:call|choice|decision|pick))|insert|enter|fill[ ]in
            |add[ ](?:your|a|any)|describe|replace[ ](?:this|with)|to[ ]be[ ]filled
            |placeholder|todo|tbd)\b[^\n)\]>}]{0,80}[)\]>}]{1,2}
      | \[(?:project|user|team|company)[ _]name\] | \{\{[ ]?[a-z_ ]{1,40}\}\}(?<=name\}\})
      | TBD | TODO | FIXME | to[ ]be[ ](?:filled[ ]in|determined) | fill[ ](?:this[ ]|me[ ])?in(?:[ ]later)?
    )[*_.]{0,3}\Z | \A(lorem[ ]ipsum)""",
    re.IGNORECASE | re.VERBOSE,
)

_PATH = re.compile(
    r"(?<![^\s`(\"'])(?:\./)?((?:[\w.][\w.-]{0,80}/){1,12}(?:[\w.-]{0,80}\w)?)(?=[:#]\w|[.,;:]?(?:[\s`)\"']|\Z))"
)
_FILE_IN_CODE = re.compile(r"`([\w-][\w.-]{0,80}\.[a-z]{1,5})`")
_PATTERN = re.compile(
    r"(?:\A|/)(?:(?i:component|feature|module|package|service|page)[-_]?[Nn]ame|foo|[Yy]our[A-Z_-]\w*|YYYY[\w-]*)(?:[/.]|\Z)"
)
_NOT_EXPECTED = re.compile(
    r"\b(?:never|not|no|don['’]t|removed|deleted|renamed|moved|was|were|old|former\w*|used to|legacy"
    r"|gone|creates?|generate[sd]?|writes?|written|outputs?|will|if|e\.g|example|such as|like"
    r"|ignore[sd]?|branch\w*|add|new|put|replaced|go(?:es)? (?:in|into|under))\b",
    re.IGNORECASE,
)


def passed_deadline(text: str, today: date, written: date | None = None) -> date | None:
    """Return the last deadline in a text, if all have passed.

    One without a year counts from the day of writing.
    """
    if not _MAY_HAVE_DATE.search(text):
        return None
    days = [_day(match, written) for match in _DEADLINE.finditer(text) if _looks_ahead(match)]
    known = [day for day in days if day and (written is None or day >= written)]
    return max(known) if known and None not in days and max(known) < today else None


def _looks_ahead(match: re.Match[str]) -> bool:
    lead = _SENTENCE_END.split(match.string[max(0, match.start() - 200) : match.start()])[-1]
    rest = _SENTENCE_END.split(match.string[match.end() : match.end() + 200])[0]
    cue = match["cue"].lower()
    if _HISTORY.search(sentence := f"{lead} … {rest}") or _RECURRING.search(sentence):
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


def placeholder(text: str) -> str | None:
    """Return a template's prompt that stands where a value should: "Location: (your city)"."""
    if not _MAY_HAVE_PLACEHOLDER.search(text.lower()):
        return None
    if len(text) < 300 and (hint := _HINT.fullmatch(text)):
        return hint[1]
    for line in (_CODE.sub("code", text) if "`" in text else text).splitlines():
        line = line.strip()
        if len(line) < 300 and (match := _PLACEHOLDER.search(line)):
            return match[1] or match[2]
    return None


def mentioned_paths(text: str) -> Iterator[str]:
    """Return relative paths that a text expects to exist."""
    if "/" not in text and "`" not in text:
        return
    for sentence in _SENTENCE_END.split(text):
        paths = [*_PATH.findall(sentence), *_FILE_IN_CODE.findall(sentence)]
        if paths and not _NOT_EXPECTED.search(_PATH.sub("", sentence)):
            yield from (path for path in paths if ".." not in path and not _PATTERN.search(path))
