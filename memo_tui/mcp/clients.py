"""Who is calling, and the workspace opened in its name."""

import re
import threading
from collections.abc import Callable

from memo_tui.model import agent
from memo_tui.workspace import Workspace

_KNOWN = ("claude", "codex", "copilot", "gemini", "openclaw", "hermes", "amplifier", "katana")


def agent_name(client: str | None) -> str:
    """`claude-code` and `codex-mcp-client` become `claude` and `codex`, as stores name their agents."""
    words = re.findall(r"[a-z0-9]+", (client or "")[:200].lower())
    return next((word for word in words if word in _KNOWN), "-".join(words)[:40] or "unknown")


class Workspaces:
    """A client gives its name only once it is connected, so its workspace opens at its first call."""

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
