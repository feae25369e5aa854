"""This loader lists what Codex loads."""

import os
from typing import Any

from memo_tui.loading import cuts, places
from memo_tui.loading.collector import YOURS, Collector
from memo_tui.loading.context import ALWAYS, NEVER, ON_DEMAND, Limit
from memo_tui.loading.view import dig, texts, whole_number

NAMES = ("AGENTS.override.md", "AGENTS.md")
MAX_BYTES = 32_768
MAX_SUMMARY_BYTES = 10_000


def collect(out: Collector) -> None:
    settings = out.view.toml(os.path.join(out.home, "config.toml"))
    folders = _folders(out, settings)
    trust = _trust(out, settings, out.cwd, folders[0])
    for folder in folders:
        layer = os.path.join(folder, ".codex", "config.toml")
        if os.path.dirname(layer) != out.home and _trust(out, settings, folder, folders[0]) == "trusted":
            settings = _merged(settings, out.view.toml(layer))
    out.in_memory = True
    _add_memories(out, settings)
    out.in_memory = False

    own = [os.path.join(out.home, name) for name in NAMES]
    if first := out.first_of(path for path in own if out.view.text(path).strip()):
        out.add(first, ALWAYS, YOURS)

    names = (*NAMES, *texts(settings.get("project_doc_fallback_filenames")))
    limit = whole_number(settings.get("project_doc_max_bytes"), MAX_BYTES)
    off = "the project is marked as untrusted" if trust == "untrusted" else None
    off = off or (None if limit else "project_doc_max_bytes is 0")
    room: dict[str, int] = {}  # the bytes that are left after each folder
    for folder in (*folders, *(one for one in out.view.folders_with(*names) if one not in folders)):
        left = next((room[one] for one in places.folders_down(folder)[::-1] if one in room), limit)
        scope = out.scope_of(folder)
        if not (path := out.first_of((os.path.join(folder, name) for name in names), scope)):
            continue
        text = out.view.text(path)
        room[folder] = left - cuts.size(text, cuts.BYTES) if text.strip() else left
        when = (
            out.when(folder)
            if folder in folders
            else (ON_DEMAND, f"when it is started in {out.name(folder)}/")
        )
        why = f"the project's files share {limit:,} bytes"
        gaps = cuts.tail_cut(text, cuts.fitting(text, max(left, 0), cuts.BYTES), why)
        out.add(
            path,
            *((NEVER, off) if off else when),
            scope,
            gaps,
            limit=Limit(limit - room[folder], limit, "bytes"),
        )
    out.misspelt((out.home, *out.path), NAMES)


def _folders(out: Collector, settings: dict[str, Any]) -> list[str]:
    """From the nearest folder with a root marker down to the working directory."""
    markers = texts(settings.get("project_root_markers", ".git"))
    for folder in places.folders_down(out.cwd)[::-1]:
        for path in (os.path.join(folder, marker) for marker in markers):
            if out.view.exists(path) or out.view.is_folder(path):
                return places.folders_down(out.cwd, folder)
    return [out.cwd]


def _trust(out: Collector, settings: dict[str, Any], *folders: str) -> object:
    keys = (*folders, out.project.project or out.top)
    return next(filter(None, (dig(settings, "projects", key, "trust_level") for key in keys)), None)


def _merged(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    both = [key for key in over if isinstance(over[key], dict) and isinstance(base.get(key), dict)]
    return base | over | {key: base[key] | over[key] for key in both}


def _add_memories(out: Collector, settings: dict[str, Any]) -> None:
    used, other = "memories", "memories_v2"
    if dig(settings, "memories", "version") == "v2":
        used, other = other, used
    off = None if dig(settings, "features", "memories") is True else "features.memories is off"
    off = off or (
        "memories.use_memories is off" if dig(settings, "memories", "use_memories") is False else None
    )
    folder = os.path.join(out.home, used)
    if not off:
        summary, half = os.path.join(folder, "memory_summary.md"), MAX_SUMMARY_BYTES // 2
        why = f"past {MAX_SUMMARY_BYTES:,} bytes its middle is dropped"
        gaps = cuts.middle_cut(out.view.text(summary), half, half, cuts.BYTES, why)
        out.add(summary, ALWAYS, "the summary of its memories", gaps=gaps)
    out.notes(folder, off or "when it searches its memories", loads=NEVER if off else ON_DEMAND)
    out.notes(os.path.join(out.home, other), off or f"it uses {used}/", loads=NEVER)
