"""Find Hermes's store: two short memory files and an approval queue."""

import os
import re

from memo_tui.config import Environment
from memo_tui.files.folders import files_in, find_named
from memo_tui.model import Store, StoreFile, Watch

NAME = "hermes"
READERS = ("Hermes",)
FILE_NAMES = {"memory": "MEMORY.md", "user": "USER.md"}  # by the queue's word for each
PENDING = "pending"
_CREATED_AT = rb'"created_at"\s*:\s*"?(\d{1,20}(?:\.\d+)?)'


def discover(environment: Environment) -> list[Store]:
    root = environment.folder_from("HERMES_HOME")
    if root is None and os.name == "nt" and (local := environment.folder_from("LOCALAPPDATA")):
        root = os.path.join(local, "hermes")
    return [_store(root or os.path.join(environment.home, ".hermes"))]


def claim(environment: Environment, folder: str) -> Store | None:
    root = os.path.dirname(folder) if os.path.basename(folder).lower() == "memories" else folder
    store = _store(root)
    return store if store.files else None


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
