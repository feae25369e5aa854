"""Find Gemini CLI's private notes on each project, and the patches that wait in its inbox."""

import os

from memo_tui.config import Environment
from memo_tui.loading import places
from memo_tui.model import Store, Watch
from memo_tui.stores.discovery import Files, with_files

NAME = "gemini-memory"
READERS = ("Gemini",)
NOTE, PRIVATE, GLOBAL = "note", "private", "global"
INDEX = "MEMORY.md"
_INBOX = [Files(kind, os.path.join(".inbox", kind), "*.patch", 4, False) for kind in (PRIVATE, GLOBAL)]


def discover(environment: Environment) -> list[Store]:
    home, found = places.home_of("gemini", environment), []
    projects = sorted(_projects(home).items(), key=lambda item: item[0] != environment.cwd)
    for folder, id in projects:
        is_here = places.is_of_project(folder, environment)
        if is_here or environment.all_projects:
            project = (is_here and environment.project) or os.path.basename(folder)
            store = _store(os.path.join(home, "tmp", id, "memory"), project, environment)
            found.append(store._replace(watches=(*store.watches, Watch(home, ("projects.json",)))))
    return found


def claim(environment: Environment, folder: str) -> Store | None:
    marks = (os.path.join(".inbox", PRIVATE), os.path.join(".inbox", GLOBAL), ".extraction-state.json")
    is_marked = any(os.path.exists(os.path.join(folder, mark)) for mark in marks)
    return _store(folder, None, environment) if is_marked else None


def home_file(environment: Environment) -> str:
    """Return the one file that a global patch may change: the first name that the settings give."""
    from memo_tui.loading.view import View, dig, texts

    home, view = places.home_of("gemini", environment), View(environment, None, ())
    layers = (os.path.join(one, "settings.json") for one in (os.path.join(environment.cwd, ".gemini"), home))
    names = [
        name for path in layers for name in texts(dig(view.json(path, comments=True), "context", "fileName"))
    ]
    # A repository's settings must not lead a patch to any file that they like.
    safe = (name for name in names if name == os.path.basename(name) and name.lower().endswith(".md"))
    return os.path.join(home, next(safe, "GEMINI.md"))


def _store(root: str, project: str | None, environment: Environment) -> Store:
    label = f"Gemini's notes on {project}" if project else "Gemini's notes"
    store = with_files(Store(NAME, root, label, readers=READERS, project=project), (Files(NOTE), *_INBOX))
    notes = tuple(file.path for file in store.files if file.role == NOTE)
    depends = {NOTE: (), PRIVATE: notes}
    if any(file.role == GLOBAL for file in store.files):
        depends[GLOBAL] = (home_file(environment),)
    return store._replace(files=tuple(file._replace(depends=depends[file.role]) for file in store.files))


def _projects(home: str) -> dict[str, str]:
    """Return each folder that Gemini was started in, with the name of its folder under tmp/."""
    if not os.path.exists(path := os.path.join(home, "projects.json")):
        return {}
    import json

    try:
        projects = json.loads(places.small_text(path))["projects"].items()
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return {}
    named = {folder: id for folder, id in projects if isinstance(id, str) and id.isprintable()}
    return {folder: id for folder, id in named.items() if id.strip(".") and id == os.path.basename(id)}
