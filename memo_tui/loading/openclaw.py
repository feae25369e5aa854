"""This loader lists what OpenClaw loads from each agent's workspace."""

import os
from collections.abc import Callable

from memo_tui.loading import cuts
from memo_tui.loading.collector import Collector
from memo_tui.loading.context import ALWAYS, NEVER, ON_DEMAND, Gap, Scope
from memo_tui.loading.openclaw_workspaces import Workspace, settings_path, workspaces

NAMES = ("AGENTS.md", "SOUL.md", "IDENTITY.md", "USER.md", "BOOTSTRAP.md", "MEMORY.md")
MAX_USER_CHARACTERS = 4_000
_SMALLEST_ROOM = 64
_NOTICE = 110  # about the length of the lines that stand in for a cut


def collect(out: Collector) -> None:
    """The default agent's files load at its start. Another's load when that agent runs."""
    out.in_memory = True
    settings = out.view.json(settings_path(out.environment), comments=True).get("agents")
    for at, workspace in enumerate(workspaces(out.environment, settings)):
        scope = Scope(only=workspace.agent if at else None)
        when = (ON_DEMAND, f"when the agent {workspace.agent} runs") if at else (ALWAYS, "a workspace file")
        for name, limit in limits(workspace, out.view.text).items():
            path = os.path.join(workspace.folder, name)
            if limit:
                out.add(path, *when, scope, cut(name, out.view.text(path), limit))
            else:
                out.add(path, NEVER, f"the workspace's files share {workspace.total:,} characters", scope)
        out.notes(os.path.join(workspace.folder, "memory"), "when it searches its memory", scope)
        out.notes(os.path.join(workspace.folder, "users"), "when that person talks to it", scope)
        for path in out.view.paths(workspace.folder):
            if path.lower().endswith(".md") and os.path.basename(path) not in NAMES:
                out.add(path, ON_DEMAND, "not a start-up file; only if the agent opens it", scope)


def limits(workspace: Workspace, text_of: Callable[[str], str]) -> dict[str, int]:
    """Return how many characters each start-up file may have, once those before it have had theirs."""
    found, room = {}, workspace.total
    for name in NAMES:
        limit = min(workspace.limit, room, MAX_USER_CHARACTERS if name == "USER.md" else room)
        found[name] = limit if room >= _SMALLEST_ROOM else 0
        text = text_of(os.path.join(workspace.folder, name))
        room -= min(found[name], cuts.size(text.rstrip(), cuts.UNITS))
    return found


def cut(name: str, text: str, limit: int) -> list[Gap]:
    if cuts.size(text.rstrip(), cuts.UNITS) <= limit:
        return []
    why = f"past {limit:,} characters its middle is dropped"
    if name == "AGENTS.md":  # a third of the room goes to lines that it picks from the whole file
        return cuts.middle_cut(
            text, limit * 45 // 100, limit * 15 // 100, cuts.UNITS, why + ", but for a digest"
        )
    room = max(limit - _NOTICE, 0)
    return cuts.middle_cut(text, room * 3 // 4, room // 4, cuts.UNITS, why)
