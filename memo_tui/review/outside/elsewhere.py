"""This module counts what waits in the known projects that are not in view, without indexing them."""

import os
import threading
import time
from collections import Counter
from collections.abc import Callable, Container, Iterator
from contextlib import closing, suppress
from functools import cache
from typing import Any
from zlib import crc32

from memo_tui.core.catalog import Catalog
from memo_tui.files.disk import Disk, stamp_of
from memo_tui.loading import AGENTS
from memo_tui.loading.places import home_of
from memo_tui.model import WAITING, Entry, Refusal, Watch
from memo_tui.model.reports import OtherProjects
from memo_tui.review.outside.cache import ELSEWHERE, ScanCache, read_cache, write_cache

_CLOCK_TICK = 0.02


class Elsewhere:
    """The counts are kept until a stamp changes, so asking again only costs those."""

    def __init__(
        self,
        catalog: Catalog,
        waiting_here: Callable[[], list[Entry]],
        cache_of: Callable[[Catalog], ScanCache],
    ) -> None:
        self._catalog, self._waiting_here, self._cache_of = catalog, waiting_here, cache_of
        self._lock = threading.Lock()  # so that the app and its watcher do not both count

    def look(self) -> OtherProjects:
        environment = self._catalog.environment
        if environment.all_projects or environment.only_folder:
            return OtherProjects({})
        path = os.path.join(environment.cache_dir, ELSEWHERE)
        view = crc32(os.fsencode("\0".join((environment.cwd, *self._catalog.files))))
        with self._lock:
            saved, due = read_cache(path), None
            if saved.get("view") != view or any(stamp_of(p) != s for p, s in saved["stamps"].items()):
                saved, due = self._count(view, saved.get("queues", {}))
                write_cache(path, saved)
        watches = tuple(Watch(folder, tuple(patterns)) for folder, patterns in saved.get("watches", ()))
        return OtherProjects(dict(saved["counts"]), watches, due)

    def _count(self, view: int, queues: dict[str, Any]) -> tuple[dict[str, Any], float | None]:
        catalog, started = self._catalog, time.time()
        with closing(Catalog(catalog.environment._replace(all_projects=True), catalog.actor)) as machine:
            machine.discover()
            files = machine.files
            in_view = {p for p, (_, file) in catalog.files.items() if files.get(p, (_, None))[1] == file}
            stamps = {name: stamp_of(name) for name in set(_sources_of_news(catalog, machine, in_view))}
            is_settled = not any(stamp and _changed_since(name, started) for name, stamp in stamps.items())
            scans, here = self._cache_of(machine), {item.id for item in self._waiting_here()}
            counts = Counter(
                item.project or ""
                for item in scans.waiting()
                if item.id not in here and item.file not in in_view
            )
            queues = _proposals(catalog, machine, queues)
            for _, projects in queues.values():
                counts.update(projects)
            dependencies = scans.dependencies(without=in_view)
            due = scans.next_due() if dependencies is None else None
        return {
            "view": view if is_settled and dependencies is not None else None,  # None is counted again
            "stamps": stamps | (dependencies or {}),
            "counts": counts,
            "queues": queues,
            "watches": sorted(set(_watches(machine, in_view))),
        }, due


def _watches(machine: Catalog, in_view: Container[str]) -> Iterator[Watch]:
    """Yield the stores' folders, and those where agents keep notes. Whole work trees would be too many."""
    homes = tuple(home_of(agent, machine.environment) + os.sep for agent in AGENTS)
    yield from (watch for watch in machine.watches() if watch.folder.startswith(homes))
    yield from (watch for store in machine.stores for watch in store.watches)
    for path, (_, file) in machine.files.items():
        for name in () if path in in_view else (path, *file.depends):
            yield Watch(os.path.dirname(name), ("*" + os.path.splitext(name)[1],))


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
