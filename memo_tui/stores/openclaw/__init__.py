"""Find OpenClaw's workspaces, each with a persona, a user profile, long-term memory, notes and daily logs."""

import os
import re
from collections.abc import Iterable

from memo_tui.config import Environment
from memo_tui.files.folders import find_named, outside_code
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
_DEPTHS = {"memory": 8, "users": 2}  # OpenClaw's own folders, which may be links or repositories
_MOST_FOLDERS = 200  # of the others, which every look-up lists
_DAY = r"\d{4}-\d\d-\d\d"


def discover(environment: Environment) -> list[Store]:
    folder, name = os.path.split(settings_path(environment))
    agents = settings.agents_or_none(environment)
    found = {one.folder: one.agent if at else "" for at, one in enumerate(workspaces(environment, agents))}
    for root in shared_folders(environment, agents):
        if root not in found and os.path.isdir(root):  # no agent uses it now, and it still holds memories
            found[root] = os.path.basename(root)
    return [_store(root, agent, found, Watch(folder, (name,))) for root, agent in found.items()]


def claim(environment: Environment, folder: str) -> Store | None:
    for root in (folder, os.path.join(folder, "workspace")):
        has_soul = find_named(root, "SOUL.md") and not find_named(root, "memories")  # as Hermes has
        if has_soul or (find_named(root, "MEMORY.md") and find_named(root, "memory")):
            return _store(root, "", ())
    return None


def day_of(path: str) -> str:
    return found[0] if (found := re.search(_DAY, os.path.basename(path))) else ""


def file_of(root: str, path: str) -> StoreFile:
    folder, name = os.path.split(path)
    role = DAILY if re.search(_DAY, name) else _ROLES.get(name.lower(), NOTES) if folder == root else NOTES
    return StoreFile(NAME, path, role, READERS, reviewed=role != DAILY)


def _store(root: str, agent: str, workspaces: Iterable[str], *more: Watch) -> Store:
    """List all of a workspace's Markdown, but for code and the other workspaces inside it."""
    label = f"OpenClaw ({agent})" if agent else "OpenClaw"
    own = {os.path.join(root, name): depth for name, depth in _DEPTHS.items()}
    folders = dict(outside_code(root, _MOST_FOLDERS, {*workspaces, *own}))
    for top, depth in own.items():
        folders |= markdown_in(top, depth)
    files = tuple(file_of(root, path) for paths in folders.values() for path in paths)
    watches = (*more, *(Watch(folder, ("*",)) for folder in folders))
    return Store(NAME, root, label, files, watches, READERS, exists=os.path.isdir(root))
