"""This module lists where each agent looks for its instructions."""

import os
from typing import NamedTuple

from memo_tui.config import Environment

CLAUDE, CODEX, COPILOT, GEMINI = "Claude Code", "Codex", "Copilot", "Gemini"
AGENTS, OVERRIDE = "AGENTS.md", "AGENTS.override.md"
# In each folder from a project's root down to the working directory.
FOLDER_FILES = {
    OVERRIDE: (CODEX,),
    AGENTS: (CODEX, COPILOT),
    "CLAUDE.md": (CLAUDE,),
    "CLAUDE.local.md": (CLAUDE,),
    "GEMINI.md": (GEMINI,),
}


class Place(NamedTuple):
    """A place is one agent's folder, with its main file and perhaps a tree of more."""

    folder: str
    readers: tuple[str, ...]
    file: str
    tree: str = ""
    suffix: str = ".md"


def home_places(environment: Environment) -> list[Place]:
    def folder(variable: str, name: str) -> str:
        return environment.folder_from(variable) or os.path.join(environment.home, name)

    gemini = os.path.join(environment.folder_from("GEMINI_CLI_HOME") or environment.home, ".gemini")
    return [
        _claude(folder("CLAUDE_CONFIG_DIR", ".claude")),
        Place(folder("CODEX_HOME", ".codex"), (CODEX,), AGENTS),
        _copilot(folder("COPILOT_HOME", ".copilot")),
        Place(gemini, (GEMINI,), "GEMINI.md"),
        # No agent loads this one by itself: only through a link or an import in a file of its own.
        Place(os.path.join(environment.home, ".agents"), (), AGENTS),
    ]


def project_places(root: str) -> list[Place]:
    return [_claude(os.path.join(root, ".claude")), _copilot(os.path.join(root, ".github"))]


def project_root(environment: Environment) -> str:
    return environment.repository.top if environment.repository else environment.cwd


def _claude(folder: str) -> Place:
    return Place(folder, (CLAUDE,), "CLAUDE.md", "rules")


def _copilot(folder: str) -> Place:
    return Place(folder, (COPILOT,), "copilot-instructions.md", "instructions", ".instructions.md")
