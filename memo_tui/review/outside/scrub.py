"""This module purges a text from the copies of files that baselines keep."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress

from memo_tui.core.catalog import Catalog
from memo_tui.files.folders import folders_in
from memo_tui.model import Refusal
from memo_tui.review.outside.baseline import Folder, short_hash
from memo_tui.review.outside.cache import FOLDER
from memo_tui.review.outside.known_files import KnownFiles
from memo_tui.review.outside.reflog import Reflogs
from memo_tui.review.outside.scan import resume
from memo_tui.review.outside.tracked import STAND_IN, TrackedFile
from memo_tui.storage.atomic import keep_only
from memo_tui.storage.state import state_lock


def wipe_copies(catalog: Catalog, wipe: Callable[[bytes], bytes]) -> None:
    data_dir = catalog.environment.data_dir
    with state_lock(data_dir):
        for folder in map(Folder, folders_in(os.path.join(data_dir, FOLDER))):
            if not (baseline := folder.baseline()):
                keep_only(folder.path, ())
                continue
            store, file = catalog.files.get(baseline.file.path) or (baseline.store, baseline.file)
            tracked = TrackedFile(catalog, store, file, folder)
            resume(tracked, baseline)  # if a copy is damaged, the next scan says so
            baseline = tracked.baseline._replace(keys=None)
            wiped = {version: _wiped(tracked, version, wipe) for version in baseline.versions()}
            pinned = tuple((name, wiped[version]) for name, version in baseline.pinned)
            folder.save(
                baseline._replace(version=wiped.get(baseline.version, baseline.version), pinned=pinned)
            )


def _wiped(tracked: TrackedFile, version: str, wipe: Callable[[bytes], bytes]) -> str:
    """Return the version of a copy in which each piece that held the text has given way to a stand-in."""
    if (content := tracked.folder.content(version)) is None:
        with suppress(OSError):
            os.unlink(os.path.join(tracked.folder.path, version))  # a damaged copy may hold it too
        return version
    if (clean := wipe(content)) == content:
        return version
    with suppress(Refusal):  # it is not text
        old, left = tracked.cut(content), set(tracked.cut(clean).keys)
        parts = (
            piece.gap + (piece.raw if piece.key in left else STAND_IN.format(short_hash(piece.key)) + "\n")
            for piece in old.pieces
        )
        clean = wipe(tracked.encoded("".join(parts), content) or b"")
    return tracked.folder.offer(clean)


def wipe_names(catalog: Catalog, paths: Iterable[str]) -> None:
    """Remove our records of deleted one-memory files, because their names can contain the purged text."""
    data_dir = catalog.environment.data_dir
    with state_lock(data_dir):
        known = KnownFiles(data_dir, Reflogs())
        for path in paths:
            folder = Folder.of(data_dir, path)
            baseline = folder.baseline()
            if not os.path.lexists(path) and not (baseline and baseline.version):
                known.drop(path)
                if baseline:
                    keep_only(folder.path, ())
        known.save()
