"""Find OpenClaw's workspaces, each with a soul, a user profile, long-term memory and daily logs."""

import os

from memo_tui.config import Environment
from memo_tui.files.folders import find_named
from memo_tui.model import Store, Watch
from memo_tui.stores.discovery import Files, with_files
from memo_tui.stores.openclaw import settings

NAME = "openclaw"
READERS = ("OpenClaw",)
FILE_NAMES = {"soul": "SOUL.md", "user": "USER.md", "memory": "MEMORY.md"}  # by role
DAILY = "daily"
_FILES = (
    *(Files(role, name=name) for role, name in FILE_NAMES.items()),
    Files(DAILY, "memory", reviewed=False),
)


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
    store = with_files(Store(NAME, root, label, watches=watches, readers=READERS), _FILES)
    return store._replace(files=tuple(f for f in store.files if f.role != DAILY or _is_dated(f.path)))


def _is_dated(path: str) -> bool:
    name = os.path.basename(path)
    return name[4:8:3] == "--" and (name[:4] + name[5:7] + name[8:10]).isdigit()
