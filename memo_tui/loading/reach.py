"""Who gets a file or a line, where, and when."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from memo_tui.loading.context import NEVER, RANK, Context, Gap, Loaded, Scope


class Route(NamedTuple):
    """One way in which one agent gets a text, or fails to."""

    agent: str
    loads: str
    reason: str
    scope: Scope

    def includes(self, other: "Route") -> bool:
        """Whether this brings the same agent the text wherever the other does, and no later."""
        sooner = RANK[self.loads] <= RANK[other.loads]
        return self.agent == other.agent and sooner and self.scope.includes(other.scope)


class Reach(NamedTuple):
    routes: tuple[Route, ...] = ()  # empty for a file that no loader knows

    @property
    def live(self) -> list[Route]:
        return [route for route in self.routes if route.loads != NEVER]

    @property
    def agents(self) -> tuple[str, ...]:
        """Those that get it, at the start or on demand."""
        return tuple(dict.fromkeys(route.agent for route in self.live))

    @property
    def loads(self) -> str:
        """The soonest that any agent gets it."""
        return min((route.loads for route in self.routes), key=RANK.__getitem__, default=NEVER)

    @property
    def project(self) -> str | None:
        """The folder in which it holds, or None when some agent gets it everywhere."""
        return min((route.scope.project or "" for route in self.live or self.routes), default="") or None

    @property
    def applies_to(self) -> tuple[str, ...] | None:
        """Its globs, or None when some agent gets it for every file."""
        scopes = [route.scope.applies_to or () for route in self.live or self.routes]
        return (
            tuple(dict.fromkeys(glob for scope in scopes for glob in scope))
            if scopes and all(scopes)
            else None
        )

    def includes(self, other: "Reach") -> bool:
        """Whether this reach is the same or wider, so that a copy with the other adds nothing."""
        return all(any(mine.includes(theirs) for mine in self.live) for theirs in other.live)


class Reaches:
    """The reach of every file in some contexts: `Reaches(load_all(environment)).of(path, line)`."""

    def __init__(self, contexts: Iterable[Context]) -> None:
        self.files: dict[str, list[Loaded]] = {}  # by real path
        self._dropped: dict[int, dict[int, Gap]] = {}
        for context in contexts:
            for file in context.files:
                self.files.setdefault(file.real, []).append(file)

    def of(self, path: str, line: int | None = None) -> Reach:
        """A line that is cut, even in part, counts as never loaded."""
        routes = []
        for file in self.files.get(os.path.realpath(path), ()):
            gap = self._gaps(file).get(line) if line and file.gaps else None
            routes.append(
                Route(file.agent, *((NEVER, gap.reason) if gap else (file.loads, file.reason)), file.scope)
            )
        return Reach(tuple(dict.fromkeys(routes)))

    def _gaps(self, file: Loaded) -> dict[int, Gap]:
        if id(file) not in self._dropped:
            self._dropped[id(file)] = {number: gap for number, _, gap in file.lines() if gap}
        return self._dropped[id(file)]
