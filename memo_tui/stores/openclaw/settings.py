"""Read openclaw.json, a JSON5 file that says where the workspaces are and how much of a file is loaded."""

import os
from contextlib import suppress
from functools import lru_cache
from typing import Any

from memo_tui.config import Environment
from memo_tui.files.disk import Disk
from memo_tui.model import Refusal

FILE_NAME = "openclaw.json"
MAX_CHARACTERS = 20_000
MAX_USER_CHARACTERS = 4_000
MAX_JSON5_CHARACTERS = 64 * 1024  # its parser is written in Python, and slow


def state_dir(environment: Environment) -> str:
    profile = _profile(environment)
    default = os.path.join(environment.home, f".openclaw-{profile}" if profile else ".openclaw")
    return environment.folder_from("OPENCLAW_STATE_DIR") or default


def workspaces(environment: Environment) -> dict[str, str]:
    """Return each workspace with the agent that has it to itself. The shared one comes first."""
    state = state_dir(environment)
    try:
        agents = read_agents(environment)
    except Refusal:  # the source's `check` reports it
        agents = {}

    def named(table: object) -> str | None:
        value = _table(table).get("workspace")
        usable = isinstance(value, str) and value.strip() and "\0" not in value
        return environment.expand(str(value).strip(), state) if usable else None

    shared = named(agents.get("defaults")) or environment.folder_from("OPENCLAW_WORKSPACE_DIR")
    found = {shared or os.path.join(state, "workspace"): ""}
    if profile := _profile(environment):
        older = os.path.join(environment.home, ".openclaw", f"workspace-{profile}")
        found |= {older: profile} if not shared and os.path.isdir(older) else {}
    listed = agents["list"] if isinstance(agents.get("list"), list) else []
    older_form = [(str(_table(entry).get("id", "")), entry) for entry in listed]
    for agent, entry in [*_table(agents.get("entries")).items(), *older_form]:
        if root := named(entry):
            found.setdefault(root, agent)
    return found


def limit(environment: Environment, role: str) -> int:
    try:
        value = str(_table(read_agents(environment).get("defaults")).get("bootstrapMaxChars"))
        value = value.removesuffix(".0")
    except Refusal:
        value = ""
    characters = int(value) if value.isdecimal() and len(value) < 12 and int(value) else MAX_CHARACTERS
    return min(characters, MAX_USER_CHARACTERS) if role == "user" else characters


def read_agents(environment: Environment) -> dict[str, Any]:
    text = Disk().text(os.path.join(state_dir(environment), FILE_NAME))
    if "workspace" not in text and "bootstrapMaxChars" not in text:
        return {}
    try:
        return _table(_table(_parsed(text)).get("agents"))
    except ValueError as error:
        raise Refusal(f"invalid JSON5: {str(error).replace('<string>:', 'line ')}") from None
    except RecursionError:
        raise Refusal("invalid JSON5: it is nested too deeply") from None


@lru_cache(maxsize=1)
def _parsed(text: str) -> object:
    import json

    with suppress(ValueError):  # OpenClaw itself writes plain JSON, which is far quicker to read
        return json.loads(text)
    if len(text) > MAX_JSON5_CHARACTERS:
        raise Refusal(
            f"its JSON5 is over the limit of {MAX_JSON5_CHARACTERS // 1024} KB; save it as plain JSON"
        )
    import json5

    return json5.loads(text)


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _profile(environment: Environment) -> str:
    profile = environment.variables.get("OPENCLAW_PROFILE", "").strip()
    return "" if profile.lower() == "default" else profile
