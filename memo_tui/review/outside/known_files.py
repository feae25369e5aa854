"""Which stores and files have been seen, which tells a new file from one that only came into view."""

import json
import os
from collections.abc import Iterable
from typing import Any

from memo_tui.files.folders import folders_in
from memo_tui.model import Store
from memo_tui.review.outside.baseline import Folder
from memo_tui.review.outside.cache import FOLDER, SPARE, STORES, load_stores, store_key
from memo_tui.review.outside.reflog import Reflogs
from memo_tui.storage.atomic import write_copy


class Sightings:
    """For each store: its files' paths, and what each folder held and where git stood at its first sight."""

    def __init__(self, data_dir: str, reflogs: Reflogs) -> None:
        self._reflogs = reflogs
        self._paths = os.path.join(data_dir, FOLDER, STORES), os.path.join(data_dir, SPARE)
        first, spare = map(load_stores, self._paths)
        self._stores: dict[str, Any] = first or spare
        self._changed = first != spare
        self._lost = not self._stores and any(map(os.path.exists, self._paths))
        if not self._stores:
            for folder in folders_in(os.path.join(data_dir, FOLDER)):
                if baseline := Folder(folder).baseline():
                    self.note(baseline.store, [baseline.file.path])
                    self._stores[store_key(baseline.store)]["lost"] = True

    def may_have_seen(self, store: Store, path: str) -> bool:
        """Whether a file without a baseline may have lost it, so that this is no first sight."""
        seen = self._stores.get(store_key(store), {})
        return self._lost or "lost" in seen or path in seen.get("paths", ())

    def new_since(self, store: Store, path: str) -> str | None:
        """The reflog's mark at a sight that found no such file, or no folder on the way to it.

        None when the file is not new.
        """
        seen = self._stores.get(store_key(store), {})
        if path in seen.get("paths", ()):
            return None
        listings = seen.get("folders", {})
        while (folder := os.path.dirname(path)) != path:
            if folder in listings:
                mark: str = seen.get("marks", {}).get(folder, "")
                return None if os.path.basename(path) in listings[folder] else mark
            path = folder
        return None

    def note(self, store: Store, paths: Iterable[str]) -> None:
        seen = self._stores.get(store_key(store))
        if seen is None:
            seen = self._stores[store_key(store)] = {"paths": [], "folders": {}}
            self._changed = True
        if store.files and seen.pop("lost", False):
            self._changed = True
        known = set(seen["paths"])
        if added := [path for path in paths if path not in known]:
            seen["paths"] += added
            self._changed = True
        # A folder that holds only logs or queues gets no reviewed file, and there may be thousands.
        reviewed = {os.path.dirname(file.path) for file in store.files if file.reviewed}
        others = {os.path.dirname(file.path) for file in store.files if not file.reviewed} - {store.root}
        folders = reviewed | ({watch.folder for watch in store.watches} - others)
        for folder in folders - seen["folders"].keys():
            if reflog := self._reflogs.of_folder(folder):
                seen.setdefault("marks", {})[folder] = reflog.mark
            seen["folders"][folder] = _names(folder)
            self._changed = True

    def note_file(self, store: Store, path: str) -> None:
        """One that we create, so that it is missed if it is deleted before anyone looks again."""
        if store_key(store) in self._stores:
            self.note(store._replace(files=(), watches=()), [path])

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


def _names(folder: str) -> list[str]:
    try:
        with os.scandir(folder) as items:
            return [item.name for item in items if item.name.lower().endswith(".md") or item.is_dir()]
    except OSError:
        return []
