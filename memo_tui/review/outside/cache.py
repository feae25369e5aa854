"""The cache remembers what waits in each file until its stamps change. Until then, no more is loaded."""

from __future__ import annotations

import json
import os
import threading
import time
from collections.abc import Callable, Container
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple
from zlib import crc32

from memo_tui.files.disk import stamp_of
from memo_tui.model import Code, Entry, Refusal, Store, StoreFile
from memo_tui.review.outside.links import FileItem, linked
from memo_tui.version import __version__

if TYPE_CHECKING:
    from memo_tui.core.catalog import Catalog

FOLDER = "seen"
STORES = "stores.json"
SPARE = "known-files.json"  # a second copy of STORES, outside FOLDER
_CACHES = ("outside.json", "outside-all.json")  # for the projects in view, and for all
ELSEWHERE = "elsewhere.json"
_BUSY_SECONDS = 0.5
_LAYOUT = " ".join((__version__, *Entry._fields))


class ScanResult(NamedTuple):
    """A result is what one file was found to hold. It stands for as long as its stamps do."""

    stamp: str  # of the file; empty when it must be looked at again
    dependencies: dict[str, str]  # stamps of the other files that it rests on, its baseline first
    items: tuple[FileItem, ...] = ()
    trusted: bool = False  # all of the file, or a block of it
    due: float | None = None  # when to look again, whatever the stamps say


class ScanTarget(NamedTuple):
    store: Store
    path: str
    file: StoreFile | None  # None for one that is gone
    view: str  # whatever decides which of its entries are shown

    def stamp(self) -> str:
        rest = " ".join((self.view, *map(stamp_of, self.file.depends if self.file else ())))
        return f"{stamp_of(self.path)} {crc32(rest.encode(errors='replace'))}"


def store_key(store: Store) -> str:
    return f"{store.source} {store.root}"


def sighted_stores(catalog: Catalog) -> list[Store]:
    """Return the stores that exist, and those that a project or an installed agent lacks.

    The first memory in one that is lacking is an addition.
    """
    project, every = catalog.environment.project, catalog.environment.all_projects

    def is_expected(store: Store) -> bool:
        if store.project:
            return every or store.project == project
        return not store.boundary and os.path.isdir(store.root)  # not any folder that memo is run in

    return [store for store in catalog.stores if store.exists or is_expected(store)]


def load_stores(path: str) -> dict[str, Any]:
    """Read the record of known files. It is empty when it is missing or any part of it is damaged."""
    try:
        with open(path, "rb") as file:
            stores: dict[str, Any] = json.load(file)
        for seen in stores.values():
            for names in (seen["paths"], *seen["folders"].values(), [*seen.get("marks", {}).values()]):
                if not (isinstance(names, list) and set(map(type, names)) <= {str}):
                    return {}
    except (OSError, ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return {}
    return stores


class ScanCache:
    def __init__(self, catalog: Catalog, scan: Callable[..., dict[str, ScanResult]]) -> None:
        self._catalog = catalog
        self._scan_files = partial(scan, catalog)
        self._stores_path = os.path.join(catalog.environment.data_dir, FOLDER, STORES)
        self._lock = threading.RLock()
        self._results: dict[str, ScanResult] | None = None
        self._stores: tuple[str, dict[str, Any]] = ("", {})
        self._missed_since: dict[str, float] = {}
        self._due: float | None = None

    def waiting(self) -> list[Entry]:
        return linked(list({i.entry.id: i for _, result in self._all() for i in result.items}.values()))

    def dependencies(self, without: Container[str]) -> dict[str, str] | None:
        """Return the stamps that the other files' items rest on besides their own, or None if unsettled."""
        results = [result for path, result in self._all() if path not in without]
        if self._due is not None or not all(result.stamp for result in results):
            return None
        return {path: stamp for result in results for path, stamp in result.dependencies.items()}

    def trusted(self) -> list[str]:
        return [path for path, result in self._all() if result.trusted]

    def next_due(self) -> float | None:
        with self._lock:
            if self._due is not None and self._due <= time.time():
                self._due = None  # looking now would settle it without anyone being told
                return 0.0
            self._all()
        return None if self._due is None else max(0.0, self._due - time.time())

    def take_first_sights(self) -> None:
        """Take the baselines of new files now. Comparing can wait until someone asks, but this cannot."""
        with self._lock:
            stores = self._known_stores()
            known = {path for store in self._catalog.stores for path in _paths(stores, store)}
            unseen = [target for target in self._targets() if target.path not in known]
            if unseen or self._unknown_stores():
                self._scan(unseen, wait=_BUSY_SECONDS)

    def clear(self) -> None:
        from memo_tui.storage.atomic import remove_copy

        self._results = None  # without the lock, whose holder may be waiting for the caller's
        for name in (*_CACHES, ELSEWHERE):
            remove_copy(os.path.join(self._catalog.environment.cache_dir, name))

    @property
    def _cache_path(self) -> str:
        environment = self._catalog.environment
        return os.path.join(environment.cache_dir, _CACHES[environment.all_projects])

    def _all(self) -> list[tuple[str, ScanResult]]:
        with self._lock:
            if not self._known_stores():  # mending the record can bring back files that are gone
                self.take_first_sights()
            targets, results = self._targets(), self._cached()
            now = time.time()
            stale = [target for target in targets if not _stands(results.get(target.path), target, now)]
            scanned = self._scan(stale, wait=4 * _BUSY_SECONDS) if stale or self._unknown_stores() else True
            results = self._cached()  # a purge may have cleared them meanwhile
            found = [(target.path, results[target.path]) for target in targets if target.path in results]
            dues = [result.due for _, result in found if result.due is not None]
            self._due = min(dues, default=None) if scanned else time.time() + 4 * _BUSY_SECONDS
            return found

    def _targets(self) -> list[ScanTarget]:
        files, stores = self._catalog.files, self._known_stores()
        present = [ScanTarget(store, path, f, f.variant) for path, (store, f) in files.items() if f.reviewed]
        environment = self._catalog.environment
        return present + [
            ScanTarget(store, path, None, f"{environment.all_projects} {environment.project}")
            for store in self._catalog.stores
            for path in _paths(stores, store)
            if path not in files and not os.path.exists(path)
        ]

    def _unknown_stores(self) -> bool:
        stores = self._known_stores()
        return any(
            stores.get(store_key(store), {}).get("release") != __version__
            for store in sighted_stores(self._catalog)
        )

    def _known_stores(self) -> dict[str, Any]:
        if (stamp := stamp_of(self._stores_path)) != self._stores[0]:
            self._stores = stamp, load_stores(self._stores_path)
        return self._stores[1]

    def _scan(self, targets: list[ScanTarget], wait: float) -> bool:
        """Scan the targets. Return False when a writer is busy, and the earlier results have to do."""
        results = self._cached()
        try:
            results.update(self._scan_files(targets, results, self._missed_since, wait))
        except Refusal as refusal:  # with a data folder that cannot be written, reading must still work
            return refusal.code != Code.BUSY
        write_cache(self._cache_path, dict(results))
        return True

    def _cached(self) -> dict[str, ScanResult]:
        if self._results is None:
            try:
                saved = read_cache(self._cache_path)
                self._results = {path: _result(*fields) for path, fields in saved.items()}
            except (TypeError, ValueError):
                self._results = {}
        return self._results


def _paths(stores: dict[str, Any], store: Store) -> list[str]:
    paths: list[str] = stores.get(store_key(store), {}).get("paths", [])
    return paths


def _stands(result: ScanResult | None, target: ScanTarget, now: float) -> bool:
    if result is None or result.stamp != target.stamp() or (result.due is not None and result.due <= now):
        return False
    return all(stamp_of(path) == stamp for path, stamp in result.dependencies.items())


def _result(stamp: str, dependencies: Any, items: list[Any], trusted: bool, due: float | None) -> ScanResult:
    found = tuple(FileItem(Entry(*entry), *rest) for entry, *rest in frozen(items))
    return ScanResult(stamp, dict(dependencies), found, trusted, due)


def read_cache(path: str) -> dict[str, Any]:
    """Return what `write_cache` wrote. One that is damaged or from another release is empty."""
    try:
        with open(path, "rb") as file:
            checksum, body = int(file.readline()), file.read()
        return dict(json.loads(body).get(_LAYOUT, {})) if checksum == crc32(body) else {}
    except (OSError, TypeError, ValueError, AttributeError):
        return {}


def write_cache(path: str, values: dict[str, Any]) -> None:
    from memo_tui.storage.atomic import write_copy

    with suppress(OSError):
        body = json.dumps({_LAYOUT: values}).encode()
        write_copy(path, b"%d\n%b" % (crc32(body), body))


def frozen(value: Any) -> Any:
    return tuple(map(frozen, value)) if isinstance(value, list) else value
