"""This module lists the folders that are stores of instructions, and the file in each that a save goes to."""

import os
from typing import NamedTuple

from memo_tui.config import Environment
from memo_tui.loading import READERS
from memo_tui.loading.places import home_of

AGENTS, OVERRIDE = "AGENTS.md", "AGENTS.override.md"
_HOME_FILES = {
    "claude": "CLAUDE.md",
    "codex": AGENTS,
    "copilot": "copilot-instructions.md",
    "gemini": "GEMINI.md",
    "opencode": AGENTS,
}


class Place(NamedTuple):
    """A place is one agent's own folder, with its main file."""

    folder: str
    agent: str | None
    file: str

    @property
    def label(self) -> str:
        return f"{READERS[self.agent] if self.agent else 'Shared'} instructions"


def home_places(environment: Environment) -> list[Place]:
    return [
        *(Place(home_of(agent, environment), agent, file) for agent, file in _HOME_FILES.items()),
        # No agent loads this one by itself: only through a link or an import in a file of its own.
        Place(os.path.join(environment.home, ".agents"), None, AGENTS),
    ]


def project_root(environment: Environment) -> str:
    return environment.repository.top if environment.repository else environment.cwd
