"""This module reads to-dos: whether a text is one, and what would show that it is done."""

import re
from collections.abc import Sequence

_HEADING = re.compile(
    r"\b(?:to[- ]?dos?|next steps?|up next|backlog|action items|follow-?ups|pending|outstanding"
    r"|open (?:issues|items|tasks|work)|remaining (?:work|tasks))\b|\A\W*(?:tasks|next)\W*\Z|待办|待辦",
    re.IGNORECASE,
)
_LABEL = re.compile(
    r"\[ \]\s*|[*_]{0,2}(?:to-?do|next(?: steps?)?|plan)[*_]{0,2}:[*_]{0,2}\s*", re.IGNORECASE
)
_TICKED = re.compile(r"\[[xX]\]|✅|✔|☑|~~[^~]+~~\W*(?:(?i:done)\W*)?\Z")
_TO_MAKE = re.compile(
    r"(?i:create|write|implement|build|add) (?:(?:(?:the|an?) )?`?(?P<path>[\w./-]+\.[a-z]\w{0,5})\b"
    r"|(?:the|an?) (?:new )?(?P<thing>[\w -]{3,60}?)(?: \((?P<short>[A-Z]{3,8})\)"
    r"|(?: module| script)?[.:]?$))",
    re.MULTILINE,
)
_ISSUE = re.compile(r"(?<![\w/&])#(\d{1,6})\b")


def is_ticked(text: str, headings: Sequence[str]) -> bool:
    """Return whether a text is a to-do that is marked as done. Under "Status", a tick is a fact."""
    if not _TICKED.match(text):
        return False
    return _lists_todos(headings) if headings else text.startswith("[")


def is_settled(text: str) -> bool:
    """Return whether a text is ticked or struck out, so that its dates no longer matter."""
    return "~~" in text or bool(_TICKED.match(text))


def open_todo(text: str, headings: Sequence[str]) -> str | None:
    """Return what is to be done, without its box or label."""
    if label := _LABEL.match(text):
        return text[label.end() :]
    return text if _lists_todos(headings) and not _TICKED.search(text) else None


def file_to_make(todo: str) -> str | None:
    """Return the path, or else the name without an ending, of the file that a to-do asks for."""
    if not (match := _TO_MAKE.match(todo.replace("*", ""))):
        return None
    return match["path"] or match["short"] or match["thing"]


def issues(todo: str) -> list[str]:
    """Return the numbers of the issues that a to-do names."""
    return list(dict.fromkeys(_ISSUE.findall(todo)))


def _lists_todos(headings: Sequence[str]) -> bool:
    return any(len(heading) < 60 and _HEADING.search(heading) for heading in headings[-1:])
