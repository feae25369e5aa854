"""This module splits a query into its words and its filters, such as `is:stale` and `agent:codex`."""

import re
from collections.abc import Container
from typing import NamedTuple

from memo_tui.model import Entry

IS, AGENT, PROJECT, SOURCE = "is", "agent", "project", "source"
RISKY = "risky"
# A phrase comes first, so that nothing in quotes is a filter. A value starts like a name, unlike `is:/tmp`.
_PART = r'(?i)"[^"]*"|(?<!\S)(is|agent|project|source):(?:"([^"]+)"?|(\w\S*))'


class Filters(NamedTuple):
    """A query's filters, each a name with its value in lower case, and the words beside them."""

    words: str = ""
    pairs: tuple[tuple[str, str], ...] = ()

    def values(self, name: str) -> list[str]:
        return [value for key, value in self.pairs if key == name]

    def admits(self, entry: Entry, found: Container[str] = ()) -> bool:
        """Tell whether every filter holds. `found` has the kinds of the findings about the entry."""
        return all(_holds(name, value, entry, found) for name, value in self.pairs)


def split(query: str) -> Filters:
    if ":" not in query:  # most queries need no pattern compiled
        return Filters(query.strip())
    pairs = []

    def take(part: re.Match[str]) -> str:
        if part[1]:
            pairs.append((part[1].lower(), (part[2] or part[3]).casefold()))
        return "" if part[1] else part[0]

    words = re.sub(_PART, take, query)
    return Filters(" ".join(words.split()) if pairs else query.strip(), tuple(pairs))


def agent_name(reader: str) -> str:
    """Return what `agent:` calls a reader: `claude` for Claude Code."""
    return reader.casefold().replace("-", " ").partition(" ")[0]


def _holds(name: str, value: str, entry: Entry, found: Container[str]) -> bool:
    if name == AGENT:
        return agent_name(value) in map(agent_name, entry.readers)
    if name == PROJECT:
        return value in (entry.project or "").casefold()
    if name == SOURCE:
        return value == entry.source
    if value == RISKY:
        return bool(entry.risk)
    return value == entry.status or value in entry.flags or value in found
