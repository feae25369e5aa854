"""These helpers describe a store of plain files for a package's `discover`. They open no file."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from memo_tui.files.folders import visible_items
from memo_tui.model import Store, StoreFile, Watch


class Files(NamedTuple):
    """The files of one role in a store."""

    role: str
    folder: str = ""  # relative to the store's root
    name: str = "*.md"  # one name, or `*` and an ending; letter case does not matter
    depth: int = 0  # how many levels of subfolders count too
    reviewed: bool = True  # changes made by others wait in Review


def with_files(store: Store, kinds: Sequence[Files]) -> Store:
    """Return the store with its files and watches. The first kind that fits a file gives its role."""
    files: dict[str, StoreFile] = {}
    watches = list(store.watches)
    for kind in kinds:
        top = os.path.normpath(os.path.join(store.root, kind.folder))
        for folder, paths in markdown_in(top, kind.depth, kind.name.lstrip("*").lower()).items():
            watches.append(Watch(folder, ("*",) if kind.depth else (kind.name,)))
            for path in _named(folder, paths, kind.name.lower()):
                file = StoreFile(store.source, path, kind.role, store.readers, store.project)
                files.setdefault(path, file._replace(reviewed=kind.reviewed))
    return store._replace(
        files=tuple(files.values()), watches=tuple(watches), exists=os.path.isdir(store.root)
    )


def markdown_in(top: str, depth: int = 0, ending: str = ".md") -> dict[str, list[str]]:
    """Return each folder down to that depth with its visible files, listing every folder only once."""
    found: dict[str, list[str]] = {}
    level, seen = [top], set()
    for left in range(depth, -1, -1):
        level, folders = [], level
        for folder in folders:
            items = visible_items(folder)
            found[folder] = [one.path for one in items if one.name.lower().endswith(ending) and one.is_file()]
            for inner in [one.path for one in items if one.is_dir()] if left else ():
                if (real := os.path.realpath(inner)) not in seen and real != os.path.realpath(top):
                    seen.add(real)
                    level.append(inner)
    return found


def single_file(source: str, path: str, label: str, role: str, readers: tuple[str, ...]) -> Store:
    """Return a store that is one Markdown file. Its package's module `single` reads it."""
    folder, name = os.path.split(path)
    files = (StoreFile(source, path, role, readers, reviewed=True),) if os.path.isfile(path) else ()
    return Store(source, path, label, files, (Watch(folder, (name,)),), readers, exists=bool(files))


def _named(folder: str, paths: list[str], name: str) -> list[str]:
    if name.startswith("*"):
        return paths
    if name.startswith("."):  # a listing leaves hidden files out
        return list(filter(os.path.isfile, [os.path.join(folder, name)]))
    return [path for path in paths if os.path.basename(path).lower() == name][:1]
