"""What OpenClaw loads from each agent's workspace."""

import os
from typing import Any, NamedTuple

from memo_tui.loading import cuts, places
from memo_tui.loading.collector import Collector
from memo_tui.loading.context import ALWAYS, NEVER, ON_DEMAND, Gap, Scope
from memo_tui.loading.view import dig, texts, whole_number

NAMES = ("AGENTS.md", "SOUL.md", "IDENTITY.md", "USER.md", "BOOTSTRAP.md", "MEMORY.md")
MAX_CHARACTERS = 20_000
MAX_USER_CHARACTERS = 4_000
MAX_TOTAL_CHARACTERS = 60_000
_SMALLEST_ROOM = 64
_NOTICE = 110  # about the length of the lines that stand in for a cut


class Workspace(NamedTuple):
    agent: str
    folder: str
    limit: int  # for each file
    total: int


def collect(out: Collector) -> None:
    """The default agent's files load at its start. Another's load when that agent runs."""
    for at, workspace in enumerate(workspaces(out)):
        scope, room = Scope(only=workspace.agent if at else None), workspace.total
        when = (ON_DEMAND, f"when the agent {workspace.agent} runs") if at else (ALWAYS, "a workspace file")
        for name in NAMES:
            text = out.view.text(path := os.path.join(workspace.folder, name))
            limit = min(workspace.limit, room, MAX_USER_CHARACTERS if name == "USER.md" else room)
            if room < _SMALLEST_ROOM:
                out.add(path, NEVER, f"the workspace's files share {workspace.total:,} characters", scope)
            else:
                out.add(path, *when, scope, _cut(name, text, limit))
                room -= min(limit, cuts.size(text.rstrip(), cuts.UNITS))
        out.notes(os.path.join(workspace.folder, "memory"), "when it searches its memory", scope)
        out.notes(os.path.join(workspace.folder, "users"), "when that person talks to it", scope)
        for path in out.view.paths(workspace.folder):
            if path.lower().endswith(".md") and os.path.basename(path) not in NAMES:
                out.add(path, ON_DEMAND, "not a start-up file; only if the agent opens it", scope)


def workspaces(out: Collector) -> list[Workspace]:
    """Each folder once, the default agent's first."""
    environment = out.environment
    path = environment.folder_from("OPENCLAW_CONFIG_PATH") or os.path.join(out.home, "openclaw.json")
    settings = out.view.json(path, comments=True).get("agents")
    defaults, entries, older = (dig(settings, key) for key in ("defaults", "entries", "list"))
    agents = dict(entries) if isinstance(entries, dict) else {}
    agents |= {str(dig(entry, "id")): entry for entry in (older if isinstance(older, list) else ())}
    default = next((id for id, entry in agents.items() if dig(entry, "default") is True), None)
    default = default or ("main" if "main" in agents else next(iter(agents), "main"))

    def named(table: Any) -> str | None:
        return next((environment.expand(one, out.home) for one in texts(dig(table, "workspace"))), None)

    def limit(entry: Any, key: str, usual: int) -> int:
        return whole_number(dig(entry, key), 0) or whole_number(dig(defaults, key), 0) or usual

    chosen = named(defaults)
    shared = (
        chosen or environment.folder_from("OPENCLAW_WORKSPACE_DIR") or os.path.join(out.home, "workspace")
    )
    if (profile := places.openclaw_profile(environment)) and not out.view.names(shared):
        before = os.path.join(environment.home, ".openclaw", f"workspace-{profile}")
        shared = before if out.view.names(before) else shared
    found: dict[str, Workspace] = {}
    for id, entry in ({default: None} | agents).items():
        name = os.path.basename(id).replace("\0", "")
        own = os.path.join(chosen, name) if chosen else os.path.join(out.home, f"workspace-{name}")
        folder = named(entry) or (shared if id == default else own)
        each = limit(entry, "bootstrapMaxChars", MAX_CHARACTERS)
        total = limit(entry, "bootstrapTotalMaxChars", MAX_TOTAL_CHARACTERS)
        found.setdefault(folder, Workspace(id, folder, each, total))
    return list(found.values())


def _cut(name: str, text: str, limit: int) -> list[Gap]:
    if cuts.size(text.rstrip(), cuts.UNITS) <= limit:
        return []
    why = f"past {limit:,} characters its middle is dropped"
    if name == "AGENTS.md":  # a third of the room goes to lines that it picks from the whole file
        return cuts.middle_cut(
            text, limit * 45 // 100, limit * 15 // 100, cuts.UNITS, why + ", but for a digest"
        )
    room = max(limit - _NOTICE, 0)
    return cuts.middle_cut(text, room * 3 // 4, room // 4, cuts.UNITS, why)
