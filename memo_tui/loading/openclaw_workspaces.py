"""This module says where OpenClaw's settings put each agent's workspace. It is cheap to import."""

import os
from typing import Any, NamedTuple

from memo_tui.config import Environment
from memo_tui.files.folders import is_path
from memo_tui.loading import places

MAX_CHARACTERS = 20_000
MAX_TOTAL_CHARACTERS = 60_000


class Workspace(NamedTuple):
    agent: str
    folder: str
    limit: int = MAX_CHARACTERS  # for each file
    total: int = MAX_TOTAL_CHARACTERS


def settings_path(environment: Environment) -> str:
    usual = os.path.join(places.home_of("openclaw", environment), "openclaw.json")
    return environment.folder_from("OPENCLAW_CONFIG_PATH") or usual


def shared_folders(environment: Environment, settings: Any) -> list[str]:
    """Return the workspace of a default agent that names none, then where older versions kept it."""
    state = places.home_of("openclaw", environment)
    chosen = _named(environment, _table(settings).get("defaults"))
    if chosen := chosen or environment.folder_from("OPENCLAW_WORKSPACE_DIR"):
        return [chosen]
    profile = places.openclaw_profile(environment)
    older = [os.path.join(environment.home, ".openclaw", f"workspace-{profile}")] if profile else []
    return [os.path.join(state, "workspace"), *older]


def workspaces(environment: Environment, settings: Any) -> list[Workspace]:
    """Return each folder once, the default agent's first. `settings` is the table `agents`."""
    defaults, entries, older = map(_table(settings).get, ("defaults", "entries", "list"))
    listed = map(_table, older if isinstance(older, list) else ())
    agents = _table(entries) | {str(entry.get("id")): entry for entry in listed}
    default = next((id for id, entry in agents.items() if _table(entry).get("default") is True), None)
    default = default or ("main" if "main" in agents else next(iter(agents), "main"))

    def limit(entry: Any, key: str, usual: int) -> int:
        values = (str(_table(table).get(key)).removesuffix(".0") for table in (entry, defaults))
        return next((int(one) for one in values if one.isdecimal() and len(one) < 16 and int(one)), usual)

    chosen, state = _named(environment, defaults), places.home_of("openclaw", environment)
    folders = shared_folders(environment, settings)
    shared = next(filter(os.path.isdir, folders), folders[0])
    found: dict[str, Workspace] = {}
    for id, entry in ({default: None} | agents).items():
        name = "".join(filter(is_path, os.path.basename(id))).strip(".")
        own = os.path.join(chosen, name) if chosen else os.path.join(state, f"workspace-{name}")
        folder = _named(environment, entry) or (shared if id == default or not name else own)
        each = limit(entry, "bootstrapMaxChars", MAX_CHARACTERS)
        total = limit(entry, "bootstrapTotalMaxChars", MAX_TOTAL_CHARACTERS)
        found.setdefault(folder, Workspace(id, folder, each, total))
    return list(found.values())


def _named(environment: Environment, table: Any) -> str | None:
    value = _table(table).get("workspace")
    if isinstance(value, str) and value.strip() and is_path(value):
        return environment.expand(value.strip(), places.home_of("openclaw", environment))
    return None


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
