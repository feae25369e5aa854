"""This module counts what waits in the known projects that are not in view, without indexing them."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from typing import Any

from memo_tui.core.catalog import Catalog
from memo_tui.files.disk import Disk, stamp_of
from memo_tui.model import WAITING, Entry, Refusal
from memo_tui.review.outside.cache import ELSEWHERE, ScanCache, read_cache, write_cache


def count_elsewhere(
    catalog: Catalog, waiting_here: Callable[[], list[Entry]], cache_of: Callable[[Catalog], ScanCache]
) -> dict[str, int]:
    """Return each project's count. It is kept until a stamp changes, so asking again only costs those."""
    environment = catalog.environment
    if environment.all_projects or environment.only_folder:
        return {}
    path = os.path.join(environment.cache_dir, ELSEWHERE)
    saved = read_cache(path)
    if saved.get("cwd") == environment.cwd and all(stamp_of(p) == s for p, s in saved["stamps"].items()):
        return dict(saved["counts"])
    machine = Catalog(environment._replace(all_projects=True), catalog.actor)
    with closing(machine):
        machine.discover()
        stamps = {name: stamp_of(name) for name in _sources_of_news(catalog, machine)}
        scans, here = cache_of(machine), {item.id for item in waiting_here()}
        counts = Counter(item.project or "" for item in scans.waiting() if item.id not in here)
        queues = _proposals(catalog, machine, saved.get("queues", {}))
        for _, projects in queues.values():
            counts.update(projects)
        dependencies = scans.dependencies()
    # An unsettled count is kept under no folder, so that it is made again.
    cwd = None if dependencies is None else environment.cwd
    stamps |= dependencies or {}
    write_cache(path, {"cwd": cwd, "stamps": stamps, "counts": counts, "queues": queues})
    return dict(counts)


def _sources_of_news(catalog: Catalog, machine: Catalog) -> Iterator[str]:
    """Yield the files and folders whose stamps change when anything may have come to wait elsewhere."""
    project = catalog.environment.project
    yield catalog.environment.config_path
    for store in machine.stores:
        if not project or store.project != project or store not in catalog.stores:
            yield from (watch.folder for watch in store.watches)
    for path, (store, file) in machine.files.items():
        if catalog.files.get(path, (store, None))[1] != file:
            yield from (path, *file.depends)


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
