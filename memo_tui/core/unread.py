"""This module finds the Markdown that lies in a store's folder and is not read."""

import os
from collections.abc import Iterable
from fnmatch import fnmatchcase

from memo_tui.files.folders import outside_code
from memo_tui.model import Store

_MOST_FOLDERS = 2000


def unread_in(store: Store, read: Iterable[str], expected: tuple[str, ...]) -> tuple[str, ...]:
    """Leave out `expected` patterns, hidden files, and code: packages and other repositories."""
    if "*" in expected:
        return ()
    known = set(read)
    found = [
        path
        for _, paths in outside_code(store.root, _MOST_FOLDERS)
        for path in paths
        if path not in known
        and not any(fnmatchcase(os.path.relpath(path, store.root).lower(), one) for one in expected)
    ]
    real = set(map(os.path.realpath, known)) if found else ()
    return tuple(sorted(path for path in found if os.path.realpath(path) not in real))
