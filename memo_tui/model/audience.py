"""An audience is who should know a text, and where. It is written as a target's name."""

from typing import NamedTuple

# Each agent's key, which is also its loader's module, and the name that people know it by.
AGENTS = {
    "claude": "Claude Code",
    "codex": "Codex",
    "gemini": "Gemini CLI",
    "copilot": "Copilot CLI",
    "opencode": "opencode",
    "cursor": "Cursor",
    "vscode": "Copilot in VS Code",
    "openclaw": "OpenClaw",
    "hermes": "Hermes",
}
# The names that an entry's `readers` has always used.
READERS = AGENTS | {"gemini": "Gemini", "copilot": "Copilot", "vscode": "Copilot"}

GLOBAL, PROJECT = "global", "project"
PLACES = {PROJECT: "this project", GLOBAL: "everywhere"}
# Alone, these name an agent's own store of notes. With a place, they are audiences like the others.
_STORE_NAMES = ("claude", "copilot", "hermes", "openclaw")


class Audience(NamedTuple):
    agents: tuple[str, ...] = ()  # empty for all that are installed
    where: str | None = None  # GLOBAL or PROJECT; None leaves it to the text

    @property
    def name(self) -> str:
        """Return what a save names it by: `global`, `codex`, `codex:project` or `claude+codex:global`."""
        return ":".join(filter(None, ("+".join(self.agents), self.where)))

    @property
    def who(self) -> str:
        return " and ".join(AGENTS[agent] for agent in self.agents) or "All agents"

    @property
    def label(self) -> str:
        return f"{self.who}, {PLACES[self.where]}" if self.where else self.who


def parse(name: str) -> Audience | None:
    """Return the audience that a target's name stands for, if it stands for one."""
    who, _, where = name.strip().lower().partition(":")
    if who in _STORE_NAMES and not where:
        return None
    if who in PLACES and not where:
        return Audience((), who)
    agents = tuple(dict.fromkeys(who.split("+")))
    if all(agent in AGENTS for agent in agents) and where in ("", *PLACES):
        return Audience(agents, where or None)
    return None
