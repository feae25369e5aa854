"""This module finds words that count from the day of writing, such as "next week" and "for now"."""

import re
from typing import NamedTuple

from memo_tui.analysis.stale.cues import CODE, PAST, SENTENCE_END

_UNITS = {"day": 1, "week": 7, "weekend": 7, "sprint": 21, "month": 31, "quarter": 92}
_COUNTS = {"a": 1, "one": 1, "two": 2, "couple of": 2, "three": 3, "four": 4, "few": 5, "six": 6}
_GRACE = 7  # days
_OPEN_ENDED = 90  # days after which "for now" is worth a second look
_RELATIVE = re.compile(
    rf"""(?<![\w/$-])(?:
        (?P<day>today|tonight|tomorrow|this[ ](?:morning|afternoon|evening))
      | (?P<which>this|(?<!the[ ])next)[ ](?:(?P<unit>week|weekend|sprint|month|quarter)
            |(?:mon|tues|wednes|thurs|fri|satur|sun)day)
      | (?:over|for|in)[ ]the[ ]next[ ](?P<count>\d{{1,3}}|{"|".join(_COUNTS)})[ ](?P<units>day|week|month)s
      | for[ ]now | for[ ]the[ ](?:time[ ]being|moment)
    )(?![\w'’/(=-]|\.\w)""",
    re.IGNORECASE | re.VERBOSE,
)
_QUOTED = re.compile(r"\"[^\"\n]{0,200}\"|“[^”\n]{0,200}”|(?<!\w)'[^'\n]{1,200}'(?!\w)")
# In a standing rule or a description, "today" is whichever day it is read on.
_STANDING = re.compile(
    r"\b(?:if|when\w*|unless|whether|what|every|each|daily|weekly|always|never|e\.g|such as|like|means?"
    r"|yesterday|dates?|shows?|displays?|lists?|returns?|defaults?|filters?|says?|asks?|than)\b|[?=<>|→]",
    re.IGNORECASE,
)
# Here "today" means "as things stand".
_NOWADAYS = re.compile(r"\b(?:only|still|currently|none|nothing|not|as of|\w+ed by)\b", re.IGNORECASE)
_RECENT = re.compile(
    r"\b(?:(?:recent|latest) (?:changes|work|updates|activity)|this (?:week|sprint|month)"
    r"|current (?:focus|sprint|tasks?|work|priorit\w+)|in progress)\b",
    re.IGNORECASE,
)


class Expiry(NamedTuple):
    """An expiry is a relative time as it is written, with the days after which it has run out."""

    words: str
    days: int
    is_fixed: bool = False  # it means a day or a period that is now over


def relative_time(text: str) -> Expiry | None:
    """Return the longest-lasting relative time that a text relies on."""
    if not _RELATIVE.search(text):
        return None
    found = []
    for sentence in SENTENCE_END.split(_QUOTED.sub(" ", CODE.sub(" ", text))):
        matches = list(_RELATIVE.finditer(sentence))
        timeless = len(matches) > 1 or _STANDING.search(sentence) or PAST.search(sentence)
        for match in matches:
            if (days := _days(match)) is None or (
                not timeless and match["day"] and _NOWADAYS.search(sentence)
            ):
                found.append(Expiry(match[0], _OPEN_ENDED))
            elif not timeless and not (match[0].istitle() and sentence[: match.start()].strip(" *_[]")):
                found.append(Expiry(match[0], days + _GRACE, True))  # "the Today tab" is a name
    return max(found, key=lambda expiry: expiry.days, default=None)


def recent_heading(heading: str) -> Expiry | None:
    """Return the words by which a heading calls what is below it recent or current."""
    return Expiry(match[0], _OPEN_ENDED) if (match := _RECENT.search(heading)) else None


def _days(match: re.Match[str]) -> int | None:
    if match["count"]:
        return (_COUNTS.get(match["count"].lower()) or int(match["count"])) * _UNITS[match["units"].lower()]
    if match["which"]:
        return _UNITS[(match["unit"] or "week").lower()] * (2 if match["which"].lower() == "next" else 1)
    return 1 if match["day"] else None
