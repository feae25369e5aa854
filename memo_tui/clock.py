"""This module tells the time.

`MEMO_TODAY=YYYY-MM-DD` pins the day, so that dated samples give the same results for ever.
"""

import os
from datetime import UTC, date, datetime


def now() -> datetime:
    """Return the local time, with its offset."""
    moment = datetime.now().astimezone()
    pinned = os.environ.get("MEMO_TODAY")
    return datetime.combine(date.fromisoformat(pinned), moment.timetz()) if pinned else moment


def utc_now() -> datetime:
    return now().astimezone(UTC)


def today() -> date:
    return now().date()
