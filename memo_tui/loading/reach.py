"""A reach says who gets a file or a line, where, and when."""

import os
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from memo_tui.loading import READERS
from memo_tui.loading.context import NEVER, RANK, Context, Gap, Loaded, Scope
from memo_tui.model import ON_DEMAND, Entry, FileRoute

_KEYS = {name: key for key, name in reversed(READERS.items())}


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
    def readers(self) -> tuple[str, ...]:
        """The same agents, by the names that people know."""
        return tuple(dict.fromkeys(READERS.get(agent, agent) for agent in self.agents))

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

    def readers_throughout(self, other: "Reach") -> tuple[str, ...]:
        """The readers that get this for every project and file for which the other holds."""
        scopes = [route.scope for route in other.live or other.routes]
        wide = (route for route in self.live if not scopes or any(map(route.scope.includes, scopes)))
        return Reach(tuple(wide)).readers

    def meets(self, other: "Reach", *, any_agent: bool = False) -> bool:
        """Whether one agent can get both at once. With `any_agent`, whether they hold in one place."""
        return any(
            (any_agent or mine.agent == theirs.agent) and mine.scope.meets(theirs.scope)
            for mine in self.live
            for theirs in other.live
        )

    def narrows(self, other: "Reach") -> bool:
        """Whether this holds for only some of the other's files, so that it may be an exception to it."""
        pairs = [(mine.scope, theirs.scope) for mine in self.live for theirs in other.live]
        return bool(self.applies_to) and any(
            theirs.includes(mine) and not mine.includes(theirs) and mine.applies_to != theirs.applies_to
            for mine, theirs in pairs
        )


@lru_cache(maxsize=1024)
def reach_of(routes: tuple[FileRoute, ...], cut: tuple[str | None, ...] = ()) -> Reach:
    """The reach of a file's routes. `cut` is the result of `cuts_at`, for one of its lines."""
    found = (
        Route(agent, *((NEVER, why) if why else (loads, reason)), Scope(*scope))
        for (agent, loads, reason, scope, _), why in zip(routes, cut or [None] * len(routes), strict=True)
    )
    return Reach(tuple(dict.fromkeys(found)))


def cuts_at(routes: tuple[FileRoute, ...], line: int | None) -> tuple[str | None, ...]:
    """For each route, the limit that keeps this line from arriving, if any."""
    return tuple(
        next((why for first, last, why in cuts if first <= (line or 0) <= last), None) for *_, cuts in routes
    )


def reach_at(entry: Entry, routes: tuple[FileRoute, ...], line: int | None, project: str | None) -> Reach:
    """The reach of an entry's line. `project` is where it holds for a reader without a loader."""
    known = {READERS[route[0]] for route in routes}
    loads = entry.loads if entry.is_stored and entry.loads else ON_DEMAND
    if loads == NEVER and reach_of(routes, cuts_at(routes, entry.line)).live:
        return reach_of(routes, ("its agent withholds it",) * len(routes))
    scope = (project, None, None, entry.owner)
    own = [name for name in entry.readers if name not in known]
    routes += tuple((_KEYS.get(name, name), loads, "its own store", scope, ()) for name in own)
    return reach_of(routes, cuts_at(routes, line or entry.line))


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
