"""These helpers describe a store of plain files for a package's `discover`. They open no file."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from memo_tui.files.folders import files_in, folders_below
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
        for folder in folders_below(top, kind.depth) if kind.depth else [top]:
            watches.append(Watch(folder, ("*",) if kind.depth else (kind.name,)))
            for path in _named(folder, kind.name.lower()):
                file = StoreFile(store.source, path, kind.role, store.readers, store.project)
                files.setdefault(path, file._replace(reviewed=kind.reviewed))
    return store._replace(
        files=tuple(files.values()), watches=tuple(watches), exists=os.path.isdir(store.root)
    )


def _named(folder: str, name: str) -> list[str]:
    if name.startswith("*"):
        return files_in(folder, name[1:])
    if name.startswith("."):  # a listing leaves hidden files out
        return list(filter(os.path.isfile, [os.path.join(folder, name)]))
    return [path for path in files_in(folder, name) if os.path.basename(path).lower() == name][:1]
