"""This module counts what waits in the known projects that are not in view, without indexing them."""

import os
import time
from collections import Counter
from collections.abc import Callable, Container, Iterator
from contextlib import closing, suppress
from functools import cache
from typing import Any
from zlib import crc32

from memo_tui.core.catalog import Catalog
from memo_tui.files.disk import Disk, stamp_of
from memo_tui.model import WAITING, Entry, Refusal
from memo_tui.review.outside.cache import ELSEWHERE, ScanCache, read_cache, write_cache

_CLOCK_TICK = 0.02


def count_elsewhere(
    catalog: Catalog, waiting_here: Callable[[], list[Entry]], cache_of: Callable[[Catalog], ScanCache]
) -> dict[str, int]:
    """Return each project's count. It is kept until a stamp changes, so asking again only costs those."""
    environment = catalog.environment
    if environment.all_projects or environment.only_folder:
        return {}
    path = os.path.join(environment.cache_dir, ELSEWHERE)
    saved, view = read_cache(path), crc32(os.fsencode("\0".join((environment.cwd, *catalog.files))))
    if saved.get("view") == view and all(stamp_of(p) == s for p, s in saved["stamps"].items()):
        return dict(saved["counts"])
    machine, started = Catalog(environment._replace(all_projects=True), catalog.actor), time.time()
    with closing(machine):
        machine.discover()
        in_view = {p for p, (_, file) in catalog.files.items() if machine.files.get(p, (_, None))[1] == file}
        stamps = {name: stamp_of(name) for name in set(_sources_of_news(catalog, machine, in_view))}
        is_settled = not any(stamp and _changed_since(name, started) for name, stamp in stamps.items())
        scans, here = cache_of(machine), {item.id for item in waiting_here()}
        counts = Counter(
            item.project or "" for item in scans.waiting() if item.id not in here and item.file not in in_view
        )
        queues = _proposals(catalog, machine, saved.get("queues", {}))
        for _, projects in queues.values():
            counts.update(projects)
        dependencies = scans.dependencies(without=in_view)
    stamps |= dependencies or {}
    # An unsettled count is kept for no view, so that it is made again.
    kept_for = view if is_settled and dependencies is not None else None
    write_cache(path, {"view": kept_for, "stamps": stamps, "counts": counts, "queues": queues})
    return dict(counts)


def _sources_of_news(catalog: Catalog, machine: Catalog, in_view: Container[str]) -> Iterator[str]:
    """Yield the files and folders whose stamps change when anything may have come to wait elsewhere."""
    environment = catalog.environment
    yield environment.config_path
    for store in machine.stores:
        if not environment.project or store.project != environment.project or store not in catalog.stores:
            yield from (watch.folder for watch in store.watches)
    for path, (_, file) in machine.files.items():
        if path not in in_view:
            yield from (path, *file.depends)
    # The loaders ask for a hundred names in each project. One folder's stamp speaks for all that it lacks.
    exists, top = cache(os.path.lexists), environment.repository and environment.repository.top
    for watch in set(machine.watches()) - set(catalog.watches()):
        for path in (os.path.join(watch.folder, name) for name in watch.patterns):
            while not (exists(os.path.dirname(path)) and exists(path)):
                path = os.path.dirname(path)
            yield from [path] * (path != top)


def _changed_since(path: str, moment: float) -> bool:
    try:
        return moment - _CLOCK_TICK < os.path.getmtime(path) <= time.time()
    except OSError:
        return True


def _proposals(catalog: Catalog, machine: Catalog, earlier: dict[str, Any]) -> dict[str, Any]:
    """Return the stamp and the waiting items' projects of each file that is out of view."""
    from memo_tui.core.reader import read_file
    from memo_tui.stores.protocols import Reviewable

    found = {}
    for store in machine.stores:
        files = [file for file in store.files if file.path not in catalog.files]
        if not (files and isinstance(source := machine.source(store), Reviewable)):
            continue
        for file in files:
            stamp = " ".join(map(stamp_of, (file.path, *file.depends)))
            found[file.path] = earlier.get(file.path, ("", []))
            if found[file.path][0] != stamp:
                with suppress(Refusal):
                    entries = read_file(source, file, Disk()).entries
                    found[file.path] = stamp, [e.project or "" for e in entries if e.status == WAITING]
    return found
