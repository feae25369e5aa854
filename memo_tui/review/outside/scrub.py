"""Purging a text from the copies of files that baselines keep."""

import os
from collections.abc import Callable, Iterable

from memo_tui.core.catalog import Catalog
from memo_tui.files.folders import folders_in
from memo_tui.review.outside.baseline import NO_FILE, Folder
from memo_tui.review.outside.cache import FOLDER
from memo_tui.review.outside.diff import Tracked
from memo_tui.review.outside.known_files import Sightings
from memo_tui.review.outside.reflog import Reflogs
from memo_tui.storage.atomic import keep_only
from memo_tui.storage.state import state_lock


def wipe_copies(catalog: Catalog, wipe: Callable[[bytes], bytes]) -> None:
    data_dir = catalog.environment.data_dir
    with state_lock(data_dir):
        for folder in map(Folder, folders_in(os.path.join(data_dir, FOLDER))):
            if not (baseline := folder.baseline()):
                keep_only(folder.path, ())
                continue
            wiped = {
                version: folder.offer((content := folder.content(version)) and wipe(content))
                for version in baseline.versions()
            }
            if any(old != new for old, new in wiped.items()):
                store, file = catalog.files.get(baseline.file.path) or (baseline.store, baseline.file)
                tracked = Tracked(catalog, store, file, folder)
                tracked.baseline = baseline
                # Entries stay approved by their keys. A wiped one is in no copy, so it is never put back.
                baseline = baseline._replace(
                    version=NO_FILE,
                    less=(),
                    extra=tuple((seen.key, wiped.get(seen.version, NO_FILE)) for seen in tracked.approved()),
                    clean=baseline.clean
                    if wiped.get(baseline.clean or NO_FILE, NO_FILE) == baseline.clean
                    else None,
                    pinned=tuple(version for version in baseline.pinned if wiped.get(version) == version),
                    earlier=tuple(version for version in baseline.earlier if wiped.get(version) == version),
                )
            folder.save(baseline)


def wipe_names(catalog: Catalog, paths: Iterable[str]) -> None:
    """Of files that went with their one memory, since such a file is named after its words."""
    data_dir = catalog.environment.data_dir
    with state_lock(data_dir):
        sightings = Sightings(data_dir, Reflogs())
        for path in paths:
            folder = Folder.of(data_dir, path)
            baseline = folder.baseline()
            if not os.path.lexists(path) and not (baseline and (baseline.version or baseline.extra)):
                sightings.drop(path)
                if baseline:
                    keep_only(folder.path, ())
        sightings.save()
