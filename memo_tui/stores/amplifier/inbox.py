"""Read inbox.md, which has two lines for each suggestion, and read and write the lines of declined.md."""

import json
import re
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from memo_tui.model import Decline
from memo_tui.stores.amplifier.lines import Line, heading, lines_of

LIFETIME = timedelta(days=30)
_HEAD = re.compile(r"[-*+•]\s*\[(s-[0-9]{3,6})\](.*)", re.IGNORECASE)
_QUOTE = re.compile(r'quote:\s*"(.*)"\s+session:\s*(\S+)\s+([0-9]{4}-[0-9]{2}-[0-9]{2})')
_DECLINED = re.compile(r"(?:[-*+•]\s*)?(?:([0-9]{4}-[0-9]{2}-[0-9]{2})\s+)?")


class Suggestion(NamedTuple):
    id: str
    text: str
    quote: str
    session: str
    day: str
    first: Line
    last: Line

    @property
    def expires(self) -> date | None:
        try:
            return date.fromisoformat(self.day) + LIFETIME
        except (ValueError, OverflowError):
            return None


class Stray(NamedTuple):
    """A stray is a run of lines that form no suggestion."""

    id: str | None
    lines: list[Line]


def parse(text: str) -> list[Suggestion | Stray]:
    items: list[Suggestion | Stray] = []
    previous = None
    for line in lines_of(text):
        head = _HEAD.match(previous.content) if previous else None
        if previous and head and (tail := _QUOTE.fullmatch(line.content)):
            quote, session, day = tail.groups()
            items[-1] = Suggestion(head[1].lower(), head[2].strip(), quote, session, day, previous, line)
        elif own_head := _HEAD.match(line.content):
            items.append(Stray(own_head[1].lower(), [line]))
        elif line.content and heading(line) is None:
            if items and isinstance(items[-1], Stray) and items[-1].lines[-1] is previous:
                items[-1].lines.append(line)
            else:
                items.append(Stray(None, [line]))
        previous = line
    return items


def suggestions(text: str) -> list[Suggestion]:
    return [item for item in parse(text) if isinstance(item, Suggestion)]


def collapsed(text: str) -> str:
    return " ".join(text.split())


def declined_line(day: date, text: str, quote: str, reason: str | None) -> str:
    line = f"- {day} {collapsed(text)}"
    if collapsed(quote) or reason:
        line += f'  quote: "{collapsed(quote)}"'
    return f"{line}  reason: {json.dumps(reason)}" if reason else line


def read_decline(line: str) -> Decline:
    """Parse a line of declined.md from the right, since neither the text nor the quote is escaped."""
    reason = None
    before, found, written = line.rpartition('"  reason: ')
    if found:
        line = before + '"'
        with suppress(ValueError):
            reason = json.loads(written) if written.startswith('"') else None
    line = line.rpartition('  quote: "')[0] or line
    lead = _DECLINED.match(line)
    assert lead
    return Decline(line[lead.end() :], lead[1], reason)
