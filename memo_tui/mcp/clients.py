"""This module tells who is calling, and opens a workspace in its name."""

import re
import threading
from collections.abc import Callable

from memo_tui.model import agent
from memo_tui.workspace import AGENTS, Workspace


def agent_name(client: str | None) -> str:
    """Name a client as stores name their agents: `codex-mcp-client` becomes `codex`."""
    words = re.findall(r"[a-z0-9]+", (client or "")[:200].lower())
    return next((word for word in words if word in AGENTS), "-".join(words)[:40] or "unknown")


class Workspaces:
    """This holds a workspace for each client, opened at its first call, since only then is its name known."""

    def __init__(self, open_as: Callable[[str], Workspace]) -> None:
        self._open_as = open_as
        self._open: dict[str, Workspace] = {}
        self._lock = threading.Lock()

    def of(self, client: str | None) -> Workspace:
        actor = agent(agent_name(client))
        with self._lock:
            if actor not in self._open:
                self._open[actor] = self._open_as(actor)
            return self._open[actor]

    def close(self) -> None:
        for workspace in self._open.values():
            workspace.close()
