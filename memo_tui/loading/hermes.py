"""This loader lists what Hermes loads: its profile's soul and memories, and one kind of project file."""

import os
from typing import Any

from memo_tui.loading import cuts, places
from memo_tui.loading.collector import PROJECTS, Collector
from memo_tui.loading.context import ALWAYS, NEVER, ON_DEMAND, Gap, Limit, Scope
from memo_tui.loading.view import dig, whole_number

MAX_CHARACTERS = 20_000  # more with a large model, which the files do not tell
_SWITCHES = {"MEMORY.md": "memory_enabled", "USER.md": "user_profile_enabled"}


def collect(out: Collector) -> None:
    out.in_memory = True
    for at, (name, folder) in enumerate(places.hermes_profiles(out.environment).items()):
        path = os.path.join(folder, "config.yaml")
        settings = out.view.yaml(path) if out.view.exists(path) else {}
        scope = Scope(only=name if at else None)
        other = (ON_DEMAND, f"with the profile {name}") if at else None
        soul = os.path.join(folder, "SOUL.md")
        out.add(soul, *(other or (ALWAYS, "its persona")), scope, cut(out.view.text(soul), settings))
        if not at:
            out.in_memory = False
            _add_project(out, settings)
            out.in_memory = True
        for file, switch in _SWITCHES.items():
            off = str(dig(settings, "memory", switch)).lower() in ("false", "no", "off")
            when = (NEVER, f"memory.{switch} is off") if off else other or (ALWAYS, "its memory")
            out.add(os.path.join(folder, "memories", file), *when, scope)


def _add_project(out: Collector, settings: dict[str, Any]) -> None:
    own = [os.path.join(folder, name) for folder in out.path[::-1] for name in (".hermes.md", "HERMES.md")]
    shared = [os.path.join(out.cwd, name) for name in ("AGENTS.md", "agents.md", "CLAUDE.md", "claude.md")]
    rules = [
        path for path in out.view.paths(os.path.join(out.cwd, ".cursor", "rules")) if path.endswith(".mdc")
    ]
    cursors = [os.path.join(out.cwd, ".cursorrules"), *rules]
    first = out.first_of((path for path in own + shared if out.view.text(path).strip()), out.project)
    for path in (first, *cursors) if first else cursors:
        when = (NEVER, f"hidden by {out.name(first)}") if first and path != first else (ALWAYS, PROJECTS)
        scope = out.scope_of(os.path.dirname(path) if path == first else out.cwd)
        text = out.view.text(path)
        limit = Limit(len(text.strip()), limit_of(settings), "characters")
        out.add(path, *when, scope, cut(text, settings), limit=limit)


def limit_of(settings: dict[str, Any]) -> int:
    return whole_number(settings.get("context_file_max_chars"), 0) or MAX_CHARACTERS


def cut(text: str, settings: dict[str, Any]) -> list[Gap]:
    limit = limit_of(settings)
    if len(text.strip()) <= limit:
        return []
    why = f"past {limit:,} characters its middle is dropped"
    return cuts.middle_cut(text, limit * 7 // 10, limit * 2 // 10, cuts.UNITS, why)
