"""OpenClaw: a workspace with a soul, a user profile, long-term memory and daily logs."""

import os

from memo_tui.config import Environment
from memo_tui.files.folders import files_in, find_named
from memo_tui.model import Store, StoreFile, Watch
from memo_tui.stores.openclaw import settings

NAME = "openclaw"
READERS = ("OpenClaw",)
FILE_NAMES = {"soul": "SOUL.md", "user": "USER.md", "memory": "MEMORY.md"}  # by role
DAILY = "daily"


def discover(environment: Environment) -> list[Store]:
    watch = Watch(settings.state_dir(environment), (settings.FILE_NAME,))
    return [_store(root, agent, watch) for root, agent in settings.workspaces(environment).items()]


def claim(environment: Environment, folder: str) -> Store | None:
    for root in (folder, os.path.join(folder, "workspace")):
        if find_named(root, "SOUL.md") or (find_named(root, "MEMORY.md") and find_named(root, "memory")):
            return _store(root, "")
    return None


def role_of(path: str) -> str:
    role = os.path.basename(path).lower().removesuffix(".md")
    return role if role in FILE_NAMES else DAILY


def _store(root: str, agent: str, *watches: Watch) -> Store:
    label = f"OpenClaw ({agent})" if agent else "OpenClaw"
    logs = os.path.join(root, "memory")
    watches = (*watches, Watch(root), Watch(logs))
    if not os.path.isdir(root):
        return Store(NAME, root, label, (), watches, READERS, exists=False)
    main = {role_of(path): path for path in reversed(files_in(root))}
    files = [StoreFile(NAME, main[role], role, READERS, reviewed=True) for role in FILE_NAMES if role in main]
    files += [StoreFile(NAME, path, DAILY, READERS) for path in files_in(logs) if _is_dated(path)]
    return Store(NAME, root, label, tuple(files), watches, READERS)


def _is_dated(path: str) -> bool:
    name = os.path.basename(path)
    return name[4:8:3] == "--" and (name[:4] + name[5:7] + name[8:10]).isdigit()
