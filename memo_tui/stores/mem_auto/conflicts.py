"""Find the copies that a sync leaves when two devices changed one file."""

import os

from memo_tui.stores.mem_auto.names import is_conflict_copy

_NOT_MEMORY = {".git", "node_modules"}


def conflict_copies(folder: str) -> list[str]:
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name not in _NOT_MEMORY]
        found += [path for name in names if is_conflict_copy(path := os.path.join(parent, name))]
    return sorted(found)
