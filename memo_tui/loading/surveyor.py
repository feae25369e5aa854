"""The surveyor runs the loaders for a survey, and turns their answers into plain data."""

import os
from collections.abc import Collection, Sequence
from typing import Any

from memo_tui import loading
from memo_tui.config import Environment
from memo_tui.files.disk import Disk
from memo_tui.files.folders import real_path
from memo_tui.loading import places
from memo_tui.loading.context import Context, Loaded
from memo_tui.loading.evidence import Evidence, kept
from memo_tui.loading.reach import Reaches
from memo_tui.loading.view import View
from memo_tui.model import FileRoute, Problem

_COMMON = ("claude", "codex", "gemini", "copilot")  # a project's files may be for someone else's agent
_SIGNS = {
    "cursor": (".cursor", ".cursorrules"),
    "opencode": ("opencode.json", "opencode.jsonc", ".opencode"),
    "hermes": (".hermes.md", "HERMES.md"),
}


def contexts(environment: Environment, view: View) -> list[Context]:
    """Load for the common agents, and for each other one that is installed or that the project is for."""
    view.brief = True
    environment = view.evidence.noting(environment)
    top = environment.repository.top if environment.repository else environment.cwd

    def is_used(agent: str) -> bool:
        signs = _SIGNS.get(agent, ())
        at_top = any(name in signs for name in view.names(top))
        return view.is_folder(places.home_of(agent, environment)) or at_top or bool(view.folders_with(*signs))

    agents = [agent for agent in loading.AGENTS if agent in _COMMON or is_used(agent)]
    return loading.load_from(view, environment, agents)


def survey(environment: Environment, listed: Sequence[str]) -> tuple[Any, Evidence]:
    """Return the `files`, `folders` and `routes` of a Survey."""
    view = View(environment, None, listed)
    found = contexts(environment, view)
    names: dict[object, list[Loaded]] = {}
    for file in (file for context in found for file in context.files):
        try:
            status = os.stat(file.path)
        except (OSError, ValueError):  # an address
            continue
        names.setdefault((status.st_dev, status.st_ino) if status.st_ino else file.real, []).append(file)
    files = []
    routes: dict[str, tuple[FileRoute, ...]] = {}
    for same in names.values():
        # Of several names the file's own is shown, so that its ids do not depend on the links.
        shown = min(same, key=lambda file: (file.imported_by is not None, os.path.islink(file.path)))
        files.append((_spelt(shown.path), shown.imported_by, any(file.is_memory for file in same)))
        paths = (files[-1][0], *(name for file in same for name in (file.path, file.real)))
        routes |= dict.fromkeys(paths, tuple(dict.fromkeys(map(_route, same))))
        if shown.real != shown.path:
            view.evidence.content(shown.real)  # so that a link's target is watched
    folders = tuple((folder.path, _route(folder)) for context in found for folder in context.folders)
    return (tuple(files), folders, routes), view.evidence


def missing_imports(environment: Environment, paths: Collection[str], disk: Disk) -> list[Problem]:
    """The imports that lead nowhere, when agents load these files among others. Their paths are real ones."""
    found = contexts(environment, View(environment, disk, list(paths))) if paths else []
    return [problem for context in found for problem in context.missing]


def readers_if_written(environment: Environment, path: str) -> tuple[str, ...]:
    """Who gets a file once it has some text."""

    def work() -> tuple[Any, Evidence]:
        view = View(environment, None, [path])
        view.suppose(path)
        return Reaches(contexts(environment, view)).of(path).readers, view.evidence

    return tuple(
        kept(environment, f"readers {path}", (environment.cwd, *(environment.repository or ())), work)[0]
    )


def _spelt(path: str) -> str:
    """The name as the disk has it, where the disk takes any letter case."""
    return (
        path
        if os.path.islink(path)
        else os.path.join(os.path.dirname(path), os.path.basename(real_path(path)))
    )


def _route(file: Loaded) -> FileRoute:
    cuts: dict[object, tuple[int, int, str]] = {}
    for number, line, gap in file.lines() if any(gap.cut for gap in file.gaps) else ():
        if gap and gap.cut and line.strip():
            cuts[gap] = cuts.get(gap, (number,))[0], number, gap.reason
    return file.agent, file.loads, file.reason, file.scope[:], tuple(cuts.values())
