"""This module says which part of a search result to show, and where the near results begin."""

import os
from collections.abc import Sequence

from memo_tui.model import Entry
from memo_tui.text.display import one_line
from memo_tui.text.headings import labels, self_contained


def passage_of(entry: Entry, most: int) -> str | None:
    """Return the passage that matched, or its best line if it is longer than `most`.

    There is none when the entry was found as a whole. A heading that forbids goes in front of it.
    """
    if not entry.passage or entry.reason == "id" or entry.passage in (entry.text, entry.summary):
        return None
    text = entry.passage if len(entry.passage) <= most else entry.matched_line or entry.passage[:most]
    outer = [] if entry.summary else labels(entry.section, entry.context)
    return self_contained(text, None, " › ".join(filter(None, [*outer, entry.passage_under])))


def under_headings(entry: Entry, passage: str) -> str:
    """Put the nearest headings that a passage has inside its entry in front of it."""
    titles = [one for one in (entry.passage_under or "").split(" › ") if one and not passage.startswith(one)]
    return " › ".join([*(one_line(title, 60) for title in titles[-2:]), passage])


def own_folder(entry: Entry) -> str:
    """Return the folder of a nested instruction file, such as `apps/web/`, or nothing for any other file."""
    folders = (glob.removesuffix("**") for glob in entry.applies_to or () if glob.endswith("/**"))
    return next((one for one in folders if f"{os.path.dirname(entry.path)}/".endswith(f"/{one}")), "")


def file_and_line(entry: Entry) -> str:
    """Return where a result stands. In a monorepo, `AGENTS.md` alone could be any of thirty."""
    line = f":{entry.matched_at}" if entry.matched_at else ""
    return own_folder(entry) + os.path.basename(entry.path) + line


def first_near(entries: Sequence[Entry]) -> int:
    """Return the position from which every result is only near. With none, that is their number."""
    return next((at + 1 for at in reversed(range(len(entries))) if not entries[at].loose), 0)
