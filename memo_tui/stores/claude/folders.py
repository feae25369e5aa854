"""Work out which folder holds a project's auto memory, and which project a folder belongs to."""

import os
import re

from memo_tui.config import Environment
from memo_tui.files.disk import Disk
from memo_tui.files.folders import files_in, folders_in
from memo_tui.git import find_repository
from memo_tui.model import Refusal

MAX_KEY = 200
SETTING = "autoMemoryDirectory"
_TRANSCRIPT_HEAD = 256 * 1024
_CWD = rb'"cwd"\s*:\s*("(?:[^"\\]|\\.){1,4096}")'
_working_directories: dict[str, str] = {}


def config_dir(environment: Environment) -> str:
    return environment.folder_from("CLAUDE_CONFIG_DIR") or os.path.join(environment.home, ".claude")


def project_key(path: str) -> str:
    # Claude Code counts in UTF-16 units, so an emoji becomes two dashes.
    return "".join(c if c.isascii() and c.isalnum() else "--" if c > "\uffff" else "-" for c in path)


def of_current_project(environment: Environment) -> list[str]:
    """Return the folder in use, then any that older versions left for a worktree or a subfolder."""
    if chosen := chosen_folder(environment):
        return [chosen[0]]
    projects = os.path.join(config_dir(environment), "projects")
    name = environment.variables.get("CLAUDE_CODE_PROJECT_DIR_NAME", "").strip()
    if name and environment.folder_from("CLAUDE_CONFIG_DIR"):
        return [os.path.join(projects, name, "memory")]
    repository = environment.repository
    places = (repository.main, repository.top, environment.cwd) if repository else (environment.cwd,)
    return [os.path.join(_folder_of(place, projects), "memory") for place in dict.fromkeys(places)]


def chosen_folder(environment: Environment) -> tuple[str, str] | None:
    """Return the folder that a settings file names, and that file. The project's settings win."""
    top = environment.repository.top if environment.repository else environment.cwd
    for folder in dict.fromkeys((os.path.join(top, ".claude"), config_dir(environment))):
        for name in ("settings.local.json", "settings.json"):
            value = _setting(path := os.path.join(folder, name))
            if os.path.isabs(value) or value.startswith(("~/", "~\\")):
                return environment.expand(value), path
    return None


def project_name(folder: str) -> str:
    """Return the project of a folder. Its name cannot be decoded, but its transcripts say where they ran."""
    if not (cwd := _working_directory(folder)):
        return os.path.basename(folder).strip("-")
    repository = find_repository(cwd) if os.path.isdir(cwd) else None
    return repository.name if repository else os.path.basename(cwd.replace("\\", "/"))


def _setting(path: str) -> str:
    try:
        if SETTING not in (text := Disk().text(path)):
            return ""
        import json

        value = json.loads(text).get(SETTING)
    except (Refusal, ValueError, AttributeError, RecursionError):
        return ""  # Claude Code ignores a broken settings file as well
    return value.strip() if isinstance(value, str) and "\0" not in value else ""


def _folder_of(place: str, projects: str) -> str:
    key = project_key(place)
    if len(key) <= MAX_KEY:
        return os.path.join(projects, key)
    start = os.path.join(projects, key[:MAX_KEY] + "-")
    candidates = {path: _working_directory(path) for path in folders_in(projects) if path.startswith(start)}
    matching = [path for path, cwd in candidates.items() if (cwd + os.sep).startswith(place + os.sep)]
    unproven = list(candidates) if list(candidates.values()) == [""] else []
    return next(iter(matching or unproven), start)


def _working_directory(folder: str) -> str:
    if folder not in _working_directories:
        for cwd in filter(None, map(transcript_cwd, files_in(folder, ".jsonl")[:5])):
            _working_directories[folder] = cwd
            break
    return _working_directories.get(folder, "")


def transcript_cwd(transcript: str) -> str:
    """Return the folder in which a conversation started, or nothing if its transcript does not say."""
    import json

    try:
        with open(transcript, "rb") as file:
            found = re.search(_CWD, file.read(_TRANSCRIPT_HEAD))
        cwd: str = json.loads(found[1]) if found else ""
    except (OSError, ValueError):
        return ""
    return "" if "\0" in cwd else cwd
