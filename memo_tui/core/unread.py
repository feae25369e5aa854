"""This module finds the Markdown that lies in a store's folder and is not read."""

import os
from collections.abc import Iterable
from fnmatch import fnmatchcase

from memo_tui.files.folders import visible_items
from memo_tui.model import Store

_MOST_FOLDERS = 2000
_PACKAGES = ("node_modules", "venv", "site-packages", "__pycache__")


def unread_in(store: Store, read: Iterable[str], expected: tuple[str, ...]) -> tuple[str, ...]:
    """Leave out `expected` patterns, hidden files, and code: packages and other repositories."""
    if "*" in expected:
        return ()
    known, found, folders = set(read), [], [store.root]
    for folder in folders:
        for item in visible_items(folder):
            if item.is_dir(follow_symlinks=False):
                is_code = item.name in _PACKAGES or os.path.lexists(os.path.join(item.path, ".git"))
                folders += [item.path] * (not is_code and len(folders) < _MOST_FOLDERS)
            elif item.name.lower().endswith((".md", ".markdown")) and item.path not in known:
                name = os.path.relpath(item.path, store.root).lower()
                found += [item.path] * (not any(fnmatchcase(name, pattern) for pattern in expected))
    real = set(map(os.path.realpath, known)) if found else ()
    return tuple(sorted(path for path in found if os.path.realpath(path) not in real))
