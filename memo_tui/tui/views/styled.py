"""This module holds the text styles, and the only functions that turn outside text into Content."""

import os
import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime

from textual.content import Content

from memo_tui import clock
from memo_tui.text.display import one_line, short_path, visible

MUTED = "$foreground-muted"
FAINT = "$foreground 25%"
PRIMARY = "$text-primary"
SECONDARY = "$text-secondary"
ACCENT = "$text-accent"
GOOD = "$text-success"
WARN = "$text-warning"
BAD = "$text-error"
KEY = f"bold {PRIMARY}"
MATCH = f"bold underline {WARN}"
LONGEST_TEXT = 20_000
_CODE = re.compile(r"`[^`\n]{1,200}`")
_SPACED_SCRIPT = "0-9a-zà-ɏͰ-ԯ"
_SPACED_START = re.compile(f"[{_SPACED_SCRIPT}]")


def line(text: str, style: str = "", limit: int = 400) -> Content:
    return Content.styled(one_line(text, limit), style)


def prose(text: str, style: str = "") -> Content:
    """Show whole lines of outside text, with `code` tinted."""
    return tint_code(Content.styled(visible(text[:LONGEST_TEXT]), style)).append_text(rest(text), MUTED)


def rest(text: str) -> str:
    """Return the line that stands for the end of a text that is too long to show."""
    return f"\n… {len(text) - LONGEST_TEXT:,} more characters" if len(text) > LONGEST_TEXT else ""


def tint_code(content: Content) -> Content:
    return content.highlight_regex(_CODE, style=SECONDARY) if "`" in content.plain else content


def dotted(parts: Iterable[str | Content | None], style: str = MUTED) -> Content:
    shown = [part if isinstance(part, Content) else line(part, style) for part in parts if part]
    return Content.styled(" · ", style).join(shown)


def hint(key: str, label: str) -> Content:
    return Content.assemble((key, KEY), " ", line(label))


def matcher(words: Sequence[str]) -> re.Pattern[str] | None:
    """Return a pattern for words that start with one of these. Scripts without spaces match anywhere."""
    longest_first = sorted(filter(None, words), key=len, reverse=True)
    choices = [re.escape(word) for word in longest_first if not _SPACED_START.match(word)]
    # One frame around them all: this is compiled at every keystroke, and a class of letters is slow to.
    if spaced := "|".join(re.escape(word) for word in longest_first if _SPACED_START.match(word)):
        choices.append(f"(?:(?<![{_SPACED_SCRIPT}])|(?-i:(?=[A-Z])))(?:{spaced})(?-i:[a-zà-ÿ]*)")
    return re.compile("|".join(choices), re.IGNORECASE) if choices else None


def highlighted(content: Content, pattern: re.Pattern[str] | None) -> Content:
    return content.highlight_regex(pattern, style=MATCH) if pattern else content


def place(path: str, number: int | None = None) -> str:
    """Shorten a path to fit a pane, with the home as `~` and a long middle left out."""
    parts = short_path(path).split(os.sep)
    if len(parts) > 4 and sum(map(len, parts)) > 40:
        parts = [*parts[:2], "…", *parts[-2:]]
    return os.sep.join(parts) + (f":{number}" if number else "")


def age(when: str | None) -> str:
    """Return an age such as `now`, `5m`, `3h`, `2d`, `6w`, `4mo` or `2y`, or nothing when it is unknown."""
    try:
        if when and len(when) > 10:
            seconds = (clock.now() - datetime.fromisoformat(when).astimezone()).total_seconds()
            if seconds < 86400:
                minutes = int(seconds // 60)
                return "now" if minutes < 1 else f"{minutes}m" if minutes < 60 else f"{minutes // 60}h"
            days = int(seconds // 86400)
        else:
            days = (clock.today() - date.fromisoformat(when or "")).days
    except (ValueError, OverflowError):
        return ""
    if days <= 0:
        return "today" if days == 0 else f"in {-days}d"
    for unit, length, below in (("d", 1, 21), ("w", 7, 70), ("mo", 30, 730)):
        if days < below:
            return f"{days // length}{unit}"
    return f"{days // 365}y"


def size(count: int) -> str:
    """Return a number of bytes as `480 B`, `1.2 KB` or `34 KB`."""
    return f"{count} B" if count < 1000 else f"{count / 1000:.{int(count < 9950)}f} KB"


def ago(when: str | None) -> str:
    short = age(when)
    return f"{short} ago" if short[:1].isdigit() else short


def spread(left: Content, right: Content, width: int) -> Content:
    """Make one line with `right` at its end. The left side is cut first, unless that leaves it no room."""
    room = width - right.cell_length - 1
    if not right or room < min(8, left.cell_length):
        return left.truncate(width, ellipsis=True, pad=True)
    return Content.assemble(left.truncate(room, ellipsis=True, pad=True), " ", right)
