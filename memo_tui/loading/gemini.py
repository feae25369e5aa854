"""What Gemini CLI loads."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterator

from memo_tui.loading import places
from memo_tui.loading.collector import EVERYWHERE, YOURS, Collector
from memo_tui.loading.context import ALWAYS, NEVER, Scope
from memo_tui.loading.inline_imports import Rules, add_with_imports
from memo_tui.loading.view import dig, texts

_IMPORT = re.compile(r"(?<![^ \t\r\n])@([A-Za-z./][^ \t\r\n]*)")
_CODE = re.compile(r"(`{1,80}).*?\1", re.S)


def imports_in(text: str) -> Iterator[tuple[int, str]]:
    """Every word that starts with `@`, unless it stands between backticks."""
    edges = [edge for found in _CODE.finditer(text) for edge in found.span()]
    for found in _IMPORT.finditer(text):
        if bisect_right(edges, found.start()) % 2 == 0:
            yield found.end(), found[1]


IMPORTS = Rules(imports_in, depth=5, reimports_first=True)


def collect(out: Collector) -> None:
    layers = [
        os.path.join(folder, "settings.json") for folder in (os.path.join(out.cwd, ".gemini"), out.home)
    ]
    chosen = (texts(dig(out.view.json(path, comments=True), "context", "fileName")) for path in layers)
    names = list(dict.fromkeys([*next(filter(None, chosen), []), "GEMINI.md"]))
    seen = set()

    def add(path: str, loads: str, reason: str, scope: Scope) -> None:
        if out.view.exists(path) and (real := os.path.realpath(path)) not in seen:
            if loads == ALWAYS:
                seen.add(real)
            add_with_imports(out, IMPORTS, path, loads, reason, scope, _boundary(os.path.dirname(path)))

    for name in names:
        add(os.path.join(out.home, name), ALWAYS, YOURS, EVERYWHERE)
    out.in_memory = True
    if notes := _notes_folder(out, out.cwd):
        index, older = os.path.join(notes, "MEMORY.md"), [os.path.join(notes, name) for name in names]
        for path in [index] if out.view.exists(index) else older:
            add(path, ALWAYS, "its private notes on this folder", out.project)
        if out.view.exists(index):
            out.first_of([index, *older], out.project)
        out.notes(os.path.join(notes, "skills"), "a draft of a skill", out.project, NEVER)
        out.notes(notes, "a note that it opens when the index leads there", out.project)
    for folder in out.path[:-1]:
        if notes := _notes_folder(out, folder):
            out.notes(
                notes, f"these notes load only when it is started in {out.name(folder)}", out.project, NEVER
            )
    out.in_memory = False

    found: dict[str, tuple[str, str]] = {}
    for folder in out.path:
        for path in filter(out.view.exists, (os.path.join(folder, name) for name in names)):
            found.setdefault(os.path.realpath(path), (path, folder))
    nested = [(os.path.join(folder, name), folder) for folder in out.elsewhere(*names) for name in names]
    # It sorts whole paths, so `Api/GEMINI.md` comes before the root's `GEMINI.md`.
    for path, folder in (*sorted(found.values()), *nested):
        add(path, *out.when(folder), out.scope_of(folder))
    for folder in out.path if "AGENTS.md" not in names else ():
        out.add(
            os.path.join(folder, "AGENTS.md"),
            NEVER,
            "not read unless its setting context.fileName names it",
            out.scope_of(folder),
        )
    out.misspelt((out.home, *out.path), names)


def _boundary(folder: str) -> str:
    """Imports stay in the repository around the first file, or else in its folder."""
    above = places.folders_down(folder)[::-1]
    return next((one for one in above if os.path.exists(os.path.join(one, ".git"))), folder)


def _notes_folder(out: Collector, start: str) -> str | None:
    projects = out.view.json(os.path.join(out.home, "projects.json"))
    for id in texts(dig(projects, "projects", start.lower() if os.name == "nt" else start)):
        if id == os.path.basename(id):
            return os.path.join(out.home, "tmp", id, "memory")
    return None
