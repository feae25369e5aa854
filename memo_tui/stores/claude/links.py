"""Read the links from the index to notes, one line at a time and with no parser."""

import os
import re

from memo_tui.files.disk import Disk
from memo_tui.files.encoding import bare, split_lines
from memo_tui.model import Refusal

_MARKS = "-*+•|_0123456789.) \t\xa0"
_TARGET = re.compile(r"(?i)\]\(<?([^<>\0]{1,300}?\.md)[#>) ]")


def linked_note(line: str, folder: str) -> str | None:
    """Return the path in the folder that an index line points to. Such a line starts with its link."""
    line = line.lstrip(_MARKS)
    title = line.partition("](")[0]
    # In `[2026-12-01] Decided, see [why](a.md)` the first bracket closes before the link opens.
    is_first = line.startswith("[") and ("]" not in title or 0 < title.find("[", 1) < title.find("]"))
    found = _TARGET.match(line, len(title)) if is_first else None
    if not found or "://" in (name := found[1]) or "](" in name or name.startswith("~"):
        return None
    if "%" in name and not os.path.exists(os.path.join(folder, name)):
        from urllib.parse import unquote

        name = unquote(name).replace("\0", "")
    if not any(map(name.__contains__, "/\\:")):  # most are a bare name, and every look-up reads them all
        return folder + os.sep + name
    path = os.path.normpath(os.path.join(folder, name))
    return path if path.startswith(folder + os.sep) else None


def lines_by_note(index: str) -> dict[str, str]:
    """Return each note's index line, by the note's path in lower case."""
    try:
        lines = split_lines(Disk().text(index))
    except Refusal:  # reading the index reports it
        return {}
    folder = os.path.dirname(index)
    return {path.lower(): bare(line) for line in reversed(lines) if (path := linked_note(line, folder))}


def title_and_hook(line: str) -> tuple[str, str]:
    title, _, rest = line.lstrip(_MARKS).partition("](")
    found = re.search(r"(?i)\.md[^)]{0,300}\)", rest)
    return title[1:], re.sub(r"^[—–:-]\s+", "", rest[found.end() if found else 0 :].strip(" *_|"))


def words_of(line: str) -> str:
    """Return an index line's title and hook."""
    return " — ".join(filter(None, title_and_hook(line)))
