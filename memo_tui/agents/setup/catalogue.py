"""This module lists what each agent needs, and in which of its files."""

import os
import shlex
import shutil
import sys
from importlib.resources import files

from memo_tui.agents.setup.pieces import JsonHook, JsonServer, Piece, Skill, TomlServer
from memo_tui.agents.transcripts import agent_folder
from memo_tui.config import Environment
from memo_tui.files.folders import real_path
from memo_tui.stores import registry

TITLES = {"claude": "Claude Code", "codex": "Codex", "copilot": "Copilot CLI", "gemini": "Gemini CLI"}
HOOK_SECONDS = 10
_SKILL = ("skills", "memo-tui", "SKILL.md")
_SHARING = ("codex", "gemini")  # they read skills in ~/.agents too
# Codex hands its servers only the variables named here. Without them, ours would look in other folders.
VARIABLES = ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "MEMO_TODAY", *registry.VARIABLES)


def is_installed(environment: Environment, agent: str) -> bool:
    return os.path.isdir(agent_folder(environment, agent)) or shutil.which(agent) is not None


def pieces_for(environment: Environment, agent: str) -> list[Piece]:
    folder = agent_folder(environment, agent)
    program = memo_command()
    server = {"command": program[0], "args": [*program[1:], "mcp"]}
    # Wrong usage exits 2, which an agent takes as an order to go on.
    hook = {"type": "command", "command": f"{shlex.join(program)} ingest || true"}

    def inside(*names: str) -> str:
        return os.path.join(folder, *names)

    skill = _skill(_skill_path(environment, agent))
    if agent == "claude":
        beside = environment.folder_from("CLAUDE_CONFIG_DIR") or environment.home
        return [
            JsonServer(os.path.join(beside, ".claude.json"), {"type": "stdio", **server, "env": {}}),
            JsonHook(inside("settings.json"), "Stop", {**hook, "timeout": HOOK_SECONDS}),
            skill,
        ]
    if agent == "codex":
        return [
            TomlServer(inside("config.toml"), {**server, "env_vars": list(VARIABLES)}),
            JsonHook(inside("hooks.json"), "Stop", {**hook, "timeout": HOOK_SECONDS}),
            skill,
        ]
    if agent == "copilot":
        own_file = inside("hooks", "memo-tui.json")
        return [
            JsonServer(inside("mcp-config.json"), {"type": "local", **server, "tools": ["*"]}),
            JsonHook(own_file, "agentStop", {**hook, "timeoutSec": HOOK_SECONDS}, grouped=False),
            skill,
        ]
    return [
        JsonServer(inside("settings.json"), server),
        JsonHook(inside("settings.json"), "AfterAgent", {**hook, "timeout": HOOK_SECONDS * 1000}),
        skill,
    ]


def moved_skills(environment: Environment, agent: str, *, remove: bool) -> list[tuple[str, Piece]]:
    """Return the steps, each with its agent, that leave Gemini one copy of the skill.

    It reads the shared folder beside its own and warns of a skill in both. Codex's used to go there.
    """
    if agent not in _SHARING or (remove and agent != "codex"):
        return []
    shared = _shared_skill(environment)
    if _skill_path(environment, agent) == shared:
        own = _own_skill(environment, agent)
        return [(agent, _skill(own, retired=True))] * (
            os.path.isfile(own) and real_path(own) != real_path(shared)
        )
    if not os.path.isfile(shared):
        return []
    return [("codex", _skill(_own_skill(environment, "codex"))), ("codex", _skill(shared, retired=True))]


def _skill(path: str, *, retired: bool = False) -> Skill:
    skill = Skill(path, files("memo_tui").joinpath("mcp", "SKILL.md").read_text("utf-8"))
    skill.retired = retired
    return skill


def _skill_path(environment: Environment, agent: str) -> str:
    """Return the agent's own place, or the shared one where a link puts some agent's skill there anyway."""
    shared = _shared_skill(environment)
    is_linked = real_path(shared) in (real_path(_own_skill(environment, name)) for name in TITLES)
    return shared if is_linked and agent in _SHARING else _own_skill(environment, agent)


def _own_skill(environment: Environment, agent: str) -> str:
    return os.path.join(agent_folder(environment, agent), *_SKILL)


def _shared_skill(environment: Environment) -> str:
    return os.path.join(environment.home, ".agents", *_SKILL)


def memo_command() -> list[str]:
    """Return the command that starts this installation. Links stay unresolved, to survive an upgrade."""
    started = os.path.abspath(sys.argv[0])
    named = os.path.basename(started).removesuffix(".exe") in ("memo", "memo-tui")
    for folder in [os.path.dirname(started)] * named + [os.path.dirname(sys.executable)]:
        if found := shutil.which("memo", path=folder):
            return [os.path.abspath(found)]
    # Agents start it in the project, and without -P Python would import from there.
    return [sys.executable, "-P", "-m", "memo_tui"]
