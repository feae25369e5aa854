"""This module says which project a passage speaks of, and when its file was last changed."""

import os
import re
from datetime import date

from memo_tui.git import find_repository
from memo_tui.health.excerpts import Excerpt
from memo_tui.health.project.files import ProjectFiles
from memo_tui.health.project.history import Histories
from memo_tui.health.scan import Scan

_NAMED_REPOSITORY = re.compile(
    r"\b(?:the|our) `?(?!(?:git|project|main|whole|same|current|entire|local) )"
    r"([\w-]{1,60})`? repo(?:sitory)?\b"
)
# A project may be called "docs" or "test", so one plain word names it only in these ways.
_NAMED_PROJECT = re.compile(r"\w+(?:[-_]\w+)+|\w+(?=`? (?:repo|project)\b)|(?<=\Ain )\w+(?=[,:])|\A\w+(?=:)")


class Projects:
    """This class holds the projects of one scan, so that each is looked at once."""

    def __init__(self, scan: Scan) -> None:
        catalog = scan.catalog
        self._histories = scan.kept(Histories)
        self._roots = {s.project.lower(): s.boundary for s in catalog.stores if s.project and s.boundary}
        if repository := catalog.environment.repository:
            self._roots[repository.name.lower()] = repository.top
        self._boundaries = {path: store.boundary for path, (store, _) in catalog.files.items()}
        self._names = {_name(entry.project) for entry in scan.stored}.union(self._roots) - {
            "",
            "general",
            "global",
        }
        self._opened: dict[str, ProjectFiles] = {}
        self._changes: dict[str, date | None] = {}

    def of(self, excerpt: Excerpt) -> ProjectFiles | None:
        """Return the one project whose paths a passage gives. A rule for every project has none."""
        entry, named = excerpt.entry, set()
        for text in map(str.lower, (excerpt.text, *excerpt.headings)):
            named |= self._names.intersection(_NAMED_PROJECT.findall(text)).union(
                _NAMED_REPOSITORY.findall(text)
            )
        named |= self._names & {_name(entry.project), _name(entry.section)}
        if len(named) != 1:
            return None
        name = named.pop()
        # Two checkouts may share a name, and a file speaks of the one that holds it.
        own = self._boundaries.get(entry.file) if name == _name(entry.project) else None
        root = own if own and find_repository(own) else self._roots.get(name)
        return self._at(root) if root else None

    def last_change(self, path: str) -> date | None:
        """Return the day by which all of a file was written. A checkout gives old text a new time stamp."""
        if path not in self._changes:
            real = os.path.realpath(path)
            try:
                days = [date.fromtimestamp(os.path.getmtime(real))]
            except (OSError, ValueError, OverflowError):
                days = []
            if repository := find_repository(os.path.dirname(real)):
                inside = os.path.relpath(real, repository.top).replace(os.sep, "/")
                days += filter(None, [self._at(repository.top).history.last_change(inside)])
            self._changes[path] = min(days, default=None)
        return self._changes[path]

    def _at(self, root: str) -> ProjectFiles:
        if root not in self._opened:
            self._opened[root] = ProjectFiles(root, self._histories)
        return self._opened[root]


def _name(project: str | None) -> str:
    return (project or "").lower().rpartition("/")[2]
