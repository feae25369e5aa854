"""Find OpenClaw's workspaces, each with a persona, a user profile, long-term memory, notes and daily logs."""

import os

from memo_tui.config import Environment
from memo_tui.files.folders import find_named
from memo_tui.loading.openclaw_workspaces import settings_path, shared_folders, workspaces
from memo_tui.model import Store, StoreFile, Watch
from memo_tui.stores.discovery import markdown_in
from memo_tui.stores.openclaw import settings

NAME = "openclaw"
READERS = ("OpenClaw",)
FILE_NAMES = {"soul": "SOUL.md", "user": "USER.md", "memory": "MEMORY.md"}  # by role
DAILY, PERSONA, NOTES = "daily", "persona", "notes"
_ROLES = {
    **{name.lower(): role for role, name in FILE_NAMES.items()},
    **dict.fromkeys(("agents.md", "identity.md", "bootstrap.md", "boot.md", "heartbeat.md"), PERSONA),
    "dreams.md": DAILY,
}
_DEPTHS = {"": 0, "memory": 8, "users": 2}


def discover(environment: Environment) -> list[Store]:
    folder, name = os.path.split(settings_path(environment))
    agents = settings.agents_or_none(environment)
    found = {one.folder: one.agent if at else "" for at, one in enumerate(workspaces(environment, agents))}
    for root in shared_folders(environment, agents):
        if root not in found and os.path.isdir(root):  # no agent uses it now, and it still holds memories
            found[root] = os.path.basename(root)
    return [_store(root, agent, Watch(folder, (name,))) for root, agent in found.items()]


def claim(environment: Environment, folder: str) -> Store | None:
    for root in (folder, os.path.join(folder, "workspace")):
        has_soul = find_named(root, "SOUL.md") and not find_named(root, "memories")  # as Hermes has
        if has_soul or (find_named(root, "MEMORY.md") and find_named(root, "memory")):
            return _store(root, "")
    return None


def file_of(root: str, path: str) -> StoreFile:
    name = path[path.rfind(os.sep) + 1 :]
    if name[4:8:3] == "--" and (name[:4] + name[5:7] + name[8:10]).isdigit():
        role = DAILY
    else:
        role = _ROLES.get(name.lower(), NOTES) if os.path.dirname(path) == root else NOTES
    return StoreFile(NAME, path, role, READERS, reviewed=role != DAILY)


def _store(root: str, agent: str, *more: Watch) -> Store:
    label = f"OpenClaw ({agent})" if agent else "OpenClaw"
    files, watches = [], list(more)
    for name, depth in _DEPTHS.items():
        for folder, paths in markdown_in(os.path.join(root, name) if name else root, depth).items():
            watches.append(Watch(folder, ("*",) if depth else ("*.md",)))
            files += [file_of(root, path) for path in paths]
    return Store(NAME, root, label, tuple(files), tuple(watches), READERS, exists=os.path.isdir(root))
