"""This module lists the known projects: those that memo ran in, and those that agents' records name."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from memo_tui.config import Environment
from memo_tui.files.folders import files_in, is_path, real_path
from memo_tui.git import Repository, find_repository
from memo_tui.loading import evidence, places
from memo_tui.loading.view import View, dig, texts

_RECORD_HEAD = 256 * 1024
_MOST_RECORDS = 500  # of each agent's conversations, the latest
_CWD = rb'"cwd"\s*:\s*("(?:[^"\\]|\\.){1,4096}")'


def known(environment: Environment, view: View) -> list[str]:
    """Return the root of each one that is still there, once, and its linked worktrees."""
    named = [environment.cwd]
    for source in (_ours, _claudes, _codexs, _geminis, _copilots):
        named += source(environment, view)
    found: set[str] = set()
    for folder in {os.path.normpath(name) for name in texts(named) if os.path.isabs(name)}:
        if view.is_folder(folder) and folder not in found:
            repository = find_repository(folder)
            found.update(checkouts(repository, view) if repository else [folder])
    # A record may reach a project through a link or, on a Mac, in another letter case.
    own = checkouts(environment.repository, view) if environment.repository else [environment.cwd]
    real = {folder: real_path(folder) for folder in filter(view.is_folder, found)}
    best_last = sorted(real, key=lambda folder: (folder in own, folder == real[folder], folder))
    return sorted({real[folder]: folder for folder in best_last}.values())


def checkouts(repository: Repository, view: View) -> list[str]:
    """The main work tree, then the linked ones."""
    found = [repository.main, repository.top]
    for folder in view.paths(os.path.join(repository.common_dir, "worktrees")):
        if marker := view.text(os.path.join(folder, "gitdir")).strip():
            found.append(os.path.dirname(os.path.normpath(os.path.join(folder, marker))))
    return list(dict.fromkeys(found))


def claude_start(folder: str) -> str:
    """Where the conversations in one of Claude Code's project folders ran. Its name cannot be decoded."""
    return next(filter(None, map(transcript_cwd, files_in(folder, ".jsonl")[:5])), "")


def transcript_cwd(transcript: str) -> str:
    """The folder in which a conversation started, or nothing if its transcript does not say."""
    import json

    with suppress(OSError, ValueError), open(transcript, "rb") as file:  # far larger than what Disk reads
        found = re.search(_CWD, head := file.read(4096)) or re.search(_CWD, head + file.read(_RECORD_HEAD))
        cwd: str = json.loads(found[1]) if found else ""
        return cwd if is_path(cwd) else ""
    return ""


def _ours(environment: Environment, view: View) -> Iterator[str]:
    """Review's record lasts, and the cache also knows where only a look-up ran."""
    for key in view.json(os.path.join(environment.data_dir, "seen", "stores.json")):
        source, _, root = key.partition(" ")
        if source == "instructions" and os.path.exists(os.path.join(root, ".git")):
            yield root
    folder = os.path.join(environment.cache_dir, evidence.FOLDER)
    for name in view.names(folder):
        if (saved := evidence.load(os.path.join(folder, name))) and saved[0][1].startswith("files "):
            yield saved[0][1].removeprefix("files ")


def _claudes(environment: Environment, view: View) -> Iterator[str]:
    state = os.path.join(environment.folder_from("CLAUDE_CONFIG_DIR") or environment.home, ".claude.json")
    yield from _keys(view.json(state).get("projects"))
    projects = os.path.join(places.home_of("claude", environment), "projects")
    for folder in (os.path.join(projects, name) for name in view.names(projects)):
        if start := claude_start(folder):
            yield start
        else:
            view.names(folder)  # its first transcript will tell


def _codexs(environment: Environment, view: View) -> Iterator[str]:
    home = places.home_of("codex", environment)
    yield from _keys(view.toml(os.path.join(home, "config.toml")).get("projects"))

    def latest(folder: str, depth: int) -> Iterator[str]:
        for path in (os.path.join(folder, name) for name in sorted(view.names(folder), reverse=True)):
            yield from latest(path, depth - 1) if depth else [path] * path.endswith(".jsonl")

    records = filter(os.path.isfile, latest(os.path.join(home, "sessions"), 3))
    yield from map(transcript_cwd, islice(records, _MOST_RECORDS))


def _geminis(environment: Environment, view: View) -> Iterator[str]:
    path = os.path.join(places.home_of("gemini", environment), "projects.json")
    yield from _keys(view.json(path).get("projects"))


def _copilots(environment: Environment, view: View) -> Iterator[str]:
    home = places.home_of("copilot", environment)
    settings = view.json(os.path.join(home, "config.json"), comments=True)
    yield from texts(dig(settings, "trustedFolders") or dig(settings, "trusted_folders"))
    state = os.path.join(home, "session-state")
    records = (os.path.join(state, name, "events.jsonl") for name in view.names(state))
    latest = sorted(filter(os.path.isfile, records), key=os.path.getmtime, reverse=True)
    yield from map(transcript_cwd, latest[:_MOST_RECORDS])


def _keys(table: object) -> list[str]:
    return list(table) if isinstance(table, dict) else []
