"""Find Hermes's profiles, each with two short memory files, an approval queue and a SOUL.md."""

import os
import re

from memo_tui.config import Environment
from memo_tui.files.folders import files_in, find_named
from memo_tui.loading.places import hermes_profiles, small_text
from memo_tui.model import Store, StoreFile, Watch
from memo_tui.stores.discovery import single_file

NAME = "hermes"
READERS = ("Hermes",)
FILE_NAMES = {"memory": "MEMORY.md", "user": "USER.md"}  # by the queue's word for each
PENDING = "pending"
_CREATED_AT = rb'"created_at"\s*:\s*"?(\d{1,20}(?:\.\d+)?)'


def discover(environment: Environment) -> list[Store]:
    """Return the profile in use first, so that it is the one that the store's name means."""
    profiles = hermes_profiles(environment)
    root = profiles["default"]
    watches = (Watch(root, ("active_profile",)), Watch(os.path.join(root, "profiles"), ("*",)))
    found = [store for name, folder in profiles.items() for store in _profile(folder, name)]
    return [found[0]._replace(watches=found[0].watches + watches), *found[1:]]


def claim(environment: Environment, folder: str) -> list[Store]:
    root = os.path.dirname(folder) if os.path.basename(folder).lower() == "memories" else folder
    found = _profile(root)
    is_known = root in hermes_profiles(environment).values()
    if not found[0].files or not (is_known or _looks_like_hermes(root)):
        return []
    return found if root == folder else found[:1]


def _looks_like_hermes(root: str) -> bool:
    """Go by what only Hermes leaves there, since other tools have a `memories/MEMORY.md` too."""
    paths = memory_paths(root).values()
    lines = [line.strip() for path in paths for line in small_text(path).splitlines()]
    if "§" in lines or os.path.isdir(os.path.join(root, "pending", "memory")):
        return True
    marks = (*(path + ".lock" for path in paths), os.path.join(root, "SOUL.md"))
    return "hermes" in os.path.basename(root).lower() or any(map(os.path.exists, marks))


def _profile(root: str, name: str = "default") -> list[Store]:
    label = "Hermes" if name == "default" else f"Hermes ({name})"
    store = _store(root)._replace(label=label)
    if not store.exists:
        return [store]
    soul = find_named(root, "SOUL.md") or os.path.join(root, "SOUL.md")
    return [store, single_file(NAME, soul, f"{label} SOUL.md", "soul", READERS)]


def memory_paths(root: str) -> dict[str, str]:
    folder = os.path.join(root, "memories")
    return {role: find_named(folder, name) or os.path.join(folder, name) for role, name in FILE_NAMES.items()}


def _store(root: str) -> Store:
    queue = os.path.join(root, "pending", "memory")
    watches = (Watch(os.path.join(root, "memories")), Watch(queue, ("*.json",)))
    if not os.path.isdir(root):
        return Store(NAME, root, "Hermes", (), watches, READERS, exists=False)
    paths = memory_paths(root)
    files = [
        StoreFile(NAME, path, role, READERS, reviewed=True)
        for role, path in paths.items()
        if os.path.exists(path)
    ]
    depends = tuple(paths.values())
    waiting = sorted(files_in(queue, ".json"), key=_created_at)
    files += [StoreFile(NAME, path, PENDING, READERS, depends=depends) for path in waiting]
    return Store(NAME, root, "Hermes", tuple(files), watches, READERS)


def _created_at(path: str) -> float:
    """Return when a request was made, so that the files can be listed in the queue's order."""
    try:
        with open(path, "rb") as file:
            found = re.search(_CREATED_AT, file.read(65536))
    except OSError:
        return 0
    return float(found[1]) if found else 0
