"""This module lists folders for discovery, which runs before every look-up and must stay cheap."""

import os


def files_in(folder: str, suffix: str = ".md") -> list[str]:
    """Return paths of the visible files with that ending, in any letter case, in name order."""
    prefix = folder + os.sep
    return [
        prefix + item.name for item in _items(folder) if item.name.lower().endswith(suffix) and item.is_file()
    ]


def folders_in(folder: str) -> list[str]:
    return [item.path for item in _items(folder) if item.is_dir()]


def folders_below(folder: str, depth: int = 8) -> list[str]:
    """Return the folder and those inside it, each once however it is linked."""
    seen = {os.path.realpath(folder)}
    found = level = [folder]
    for _ in range(depth):
        inner = {os.path.realpath(path): path for parent in level for path in folders_in(parent)}
        level = [path for real, path in inner.items() if real not in seen]
        seen.update(inner)
        found = found + level
    return found


def find_named(folder: str, name: str) -> str | None:
    """Return the file or folder of that name, without regard to case; the exact spelling wins."""
    if os.path.exists(exact := os.path.join(folder, name)):
        return exact
    return next((item.path for item in _items(folder) if item.name.lower() == name.lower()), None)


def is_inside(path: str, folder: str) -> bool:
    """Tell whether the path stays in the folder once every link is followed."""
    real, top = os.path.realpath(path), os.path.realpath(folder)
    return real == top or real.startswith(top.rstrip(os.sep) + os.sep)


def _items(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as items:
            return sorted((item for item in items if item.name[0] != "."), key=lambda item: item.name)
    except OSError:
        return []
