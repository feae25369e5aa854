"""This module finds what a planned change would take away from any agent."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from memo_tui.config import Environment
from memo_tui.files.disk import Disk
from memo_tui.files.encoding import split_lines
from memo_tui.git import find_repository
from memo_tui.loading import AGENTS, load_all, nested, places
from memo_tui.loading.context import NEVER, Context, Loaded
from memo_tui.loading.reach import Reaches, Route
from memo_tui.loading.view import View, planned_paths

_BULLET = re.compile(r"^(?:[-*+]|\d+[.)]) ")


class Loss(NamedTuple):
    """A line that an agent gets now, and would get nowhere, later, or for fewer files."""

    agent: str
    path: str
    line: int  # before the change
    text: str  # with its secrets
    reason: str
    removed: bool  # the change takes it out of this file, as a forget, an edit or a move means to
    started_in: str
    dropped_import: bool = False  # its file came in through an import that is gone


def lost_lines(
    environment: Environment, draft: Disk, agents: Iterable[str] = AGENTS, listed: Sequence[str] | None = None
) -> list[Loss]:
    """The losses of agents started here, or in a project's folder whose files the Draft changes.

    A line is not lost while the same words reach the agent from any file, as soon and as widely.
    """
    agents = list(agents)
    lists = {environment.repository.top: listed} if environment.repository and listed is not None else {}
    planned = View(environment, draft, ())
    found: dict[tuple[str, str, int], Loss] = {}
    for start in map(environment.at, _starts(environment, draft)):
        top = start.repository.top if start.repository else ""
        if top not in lists:
            lists[top] = nested.list_markdown(top) if top else []
        before, after = (load_all(start, agents, disk, lists[top]) for disk in (Disk(), draft))
        for old, new in zip(before, after, strict=True):
            for loss in _compare(old, new, planned, start.cwd) if old.files != new.files else ():
                found.setdefault(loss[:3], loss)
    return list(found.values())


def _starts(environment: Environment, draft: Disk) -> list[str]:
    homes = [places.home_of(agent, environment) for agent in AGENTS]
    starts = [environment.cwd]
    for path in planned_paths(draft):
        repository = find_repository(os.path.dirname(path))
        if repository and not any(places.is_below(path, home) for home in homes):
            starts += repository.top, nested.owner_of(path, repository.top)
    return list(dict.fromkeys(starts))


def _words(line: str) -> str:
    return _BULLET.sub("", " ".join(line.split()))


def _sent(context: Context) -> Iterator[tuple[Loaded, Route, int, str]]:
    for file in context.files:
        route = Route(file.agent, file.loads, file.reason, file.scope)
        for number, line, gap in file.lines() if file.loads != NEVER else ():
            if not gap and any(map(str.isalnum, line)):
                yield file, route, number, line


def _compare(old: Context, new: Context, planned: View, start: str) -> Iterator[Loss]:
    kept: dict[str, set[Route]] = {}
    for _, route, _, line in _sent(new):
        kept.setdefault(_words(line), set()).add(route)
    reaches = Reaches([new])
    numbers: dict[str, dict[str, int]] = {}  # where each line stands after the change
    for file, route, number, line in _sent(old):
        words = _words(line)
        if any(other.includes(route) for other in kept.get(words, ())):
            continue
        if file.real not in numbers:
            lines = split_lines(planned.text(file.real))
            numbers[file.real] = {_words(one): at for at, one in enumerate(lines, 1)}
        routes: tuple[Route, ...] = ()
        if now := numbers[file.real].get(words):
            routes = reaches.of(file.real, now).routes
            reason = routes[0].reason if routes else "nothing loads or imports its file any more"
        else:
            reason = "it is taken out of its file"
        dropped = bool(file.imported_by) and file.real not in reaches.files
        yield Loss(old.agent, file.path, number, line, reason, not now, start, dropped)
