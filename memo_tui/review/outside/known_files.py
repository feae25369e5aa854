"""This module records what has been seen, which tells a new file from one that only came into view."""

import json
import os
import time
from collections.abc import Iterable
from typing import Any

from memo_tui.files.folders import folders_in
from memo_tui.model import Store
from memo_tui.review.outside.baseline import Folder
from memo_tui.review.outside.cache import FOLDER, SPARE, STORES, load_stores, store_key
from memo_tui.review.outside.reflog import Reflogs
from memo_tui.storage.atomic import write_copy
from memo_tui.version import __version__

_MACHINE = ""  # the key under which the first sight of anything is recorded


class KnownFiles:
    """For each store it keeps the files' paths, and what each folder held and where git stood at first.

    A release may read files that the one before it did not, so each starts with a first sight of its own.
    """

    def __init__(self, data_dir: str, reflogs: Reflogs) -> None:
        self._reflogs = reflogs
        self._paths = os.path.join(data_dir, FOLDER, STORES), os.path.join(data_dir, SPARE)
        first, spare = map(load_stores, self._paths)
        self._stores: dict[str, Any] = first or spare
        self._changed = first != spare
        self._lost = not self._stores and any(map(os.path.exists, self._paths))
        self._since = _since(self._stores.get(_MACHINE, {}))
        self._oldest: dict[str, float] = {}
        if not self._stores:
            for folder in folders_in(os.path.join(data_dir, FOLDER)):
                if baseline := Folder(folder).baseline():
                    self.note(baseline.store, [baseline.file.path])
                    self._stores[store_key(baseline.store)]["lost"] = True

    def may_have_seen(self, store: Store, path: str) -> bool:
        """Say whether a file without a baseline may have lost it, so that this is no first sight."""
        seen = self._stores.get(store_key(store), {})
        return self._lost or "lost" in seen or path in seen.get("paths", ())

    def new_since(self, store: Store, path: str) -> str | None:
        """Return the reflog's mark at a sight that came before the file, or None when it is not new."""
        seen = self._stores.get(store_key(store))
        if seen is None:
            return "" if self._is_an_agents_start(store, path) else None
        since, listings, inner = _since(seen), seen["folders"], path
        while (folder := os.path.dirname(inner)) != inner and folder not in listings:
            inner = folder
        mark: str = seen.get("marks", {}).get(folder, "")
        is_listed = os.path.basename(inner) in listings.get(folder, ())
        if inner == path and path.lower().endswith(".md"):  # the listing is sure of it
            return None if is_listed else mark
        if since is None or folder not in listings:
            return None
        return mark if (inner != path and not is_listed) or _changed_at(path) > since else None

    def _is_an_agents_start(self, store: Store, path: str) -> bool:
        """Say whether a store never seen is a new work tree's, or an agent's new notes on a project."""
        if self._since is None or not store.project:
            return False
        if store.boundary:
            return bool((reflog := self._reflogs.of(path)) and reflog.is_work_tree_since(self._since))
        if (key := store_key(store)) not in self._oldest:
            self._oldest[key] = min(map(_changed_at, (file.path for file in store.files)), default=0)
        return self._oldest[key] > self._since

    def note(self, store: Store, paths: Iterable[str]) -> None:
        """Record a sight of all of a store. `paths` are those of its files that have a baseline."""
        for key in (_MACHINE, store_key(store)):
            seen = self._stores.setdefault(key, {"paths": [], "folders": {}})
            if _since(seen) is None:
                seen |= {"release": __version__, "since": time.time()}
                self._changed = True
        if store.files and seen.pop("lost", False):
            self._changed = True
        self.note_files(store, paths)
        # A folder that holds only logs or queues gets no reviewed file, and there may be thousands.
        reviewed = {os.path.dirname(file.path) for file in store.files if file.reviewed}
        others = {os.path.dirname(file.path) for file in store.files if not file.reviewed} - {store.root}
        folders = reviewed | ({watch.folder for watch in store.watches} - others)
        for folder in folders - seen["folders"].keys():
            if reflog := self._reflogs.of_folder(folder):
                seen.setdefault("marks", {})[folder] = reflog.mark
            seen["folders"][folder] = _names(folder)
            self._changed = True

    def note_files(self, store: Store, paths: Iterable[str]) -> None:
        """Record files of a known store, so that they are missed when they are deleted."""
        if seen := self._stores.get(store_key(store)):
            known = set(seen["paths"])
            if added := [path for path in paths if path not in known]:
                seen["paths"] += added
                self._changed = True

    def drop(self, path: str) -> None:
        folder, name = os.path.split(path)
        for seen in self._stores.values():
            for names, gone in ((seen["paths"], path), (seen["folders"].get(folder, []), name)):
                if gone in names:
                    names.remove(gone)
                    self._changed = True

    def save(self) -> None:
        for path in self._paths if self._changed else ():
            write_copy(path, json.dumps(self._stores).encode())
        self._changed = False


def _since(seen: dict[str, Any]) -> float | None:
    """Return the time of this release's first sight."""
    since = seen.get("since")
    return since if seen.get("release") == __version__ and isinstance(since, float) else None


def _changed_at(path: str) -> float:
    try:
        return os.stat(path).st_ctime
    except OSError:
        return 0


def _names(folder: str) -> list[str]:
    try:
        with os.scandir(folder) as items:
            return [item.name for item in items if item.name.lower().endswith(".md") or item.is_dir()]
    except OSError:
        return []
