"""What waits, remembered for each file until its stamps change. While none has, this is all that runs."""

from __future__ import annotations

import json
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple
from zlib import crc32

from memo_tui.files.disk import stamp_of
from memo_tui.model import Code, Entry, Refusal, Store, StoreFile
from memo_tui.version import __version__

if TYPE_CHECKING:
    from memo_tui.core.catalog import Catalog

FOLDER = "seen"
STORES = "stores.json"
SPARE = "known-files.json"  # a second copy of STORES, outside FOLDER
_CACHE = "outside.json"
_BUSY_SECONDS = 0.5


class Verdict(NamedTuple):
    """What one file was found to hold. It stands for as long as its stamps do."""

    stamp: str  # of the file; empty when it must be looked at again
    witnesses: dict[str, str]  # stamps of the other files that it rests on, its baseline first
    items: tuple[Entry, ...] = ()
    trusted: bool = False
    due: float | None = None  # when to look again, whatever the stamps say


class Subject(NamedTuple):
    store: Store
    path: str
    file: StoreFile | None  # None for one that is gone
    view: str  # whatever decides which of its entries are shown

    def stamp(self) -> str:
        return f"{stamp_of(self.path)} {crc32(self.view.encode(errors='replace'))}"


def store_key(store: Store) -> str:
    return f"{store.source} {store.root}"


def sighted_stores(catalog: Catalog) -> list[Store]:
    """Those that exist, and those that this project lacks, so that its first memory is an addition."""
    project = catalog.environment.project
    return [store for store in catalog.stores if store.exists or (project and store.project == project)]


def load_stores(path: str) -> dict[str, Any]:
    """The record of known files. It is empty when it is missing or any part of it is damaged."""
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


class Survey:
    def __init__(self, catalog: Catalog, scan: Callable[..., dict[str, Verdict]]) -> None:
        self._catalog = catalog
        self._scan = scan
        self._cache_path = os.path.join(catalog.environment.cache_dir, _CACHE)
        self._stores_path = os.path.join(catalog.environment.data_dir, FOLDER, STORES)
        self._lock = threading.RLock()
        self._verdicts: dict[str, Verdict] | None = None
        self._stores: tuple[str, dict[str, Any]] = ("", {})
        self._missed_since: dict[str, float] = {}
        self._due: float | None = None

    def waiting(self) -> list[Entry]:
        return list({item.id: item for _, verdict in self._all() for item in verdict.items}.values())

    def trusted(self) -> list[str]:
        return [path for path, verdict in self._all() if verdict.trusted]

    def next_due(self) -> float | None:
        with self._lock:
            if self._due is not None and self._due <= time.time():
                self._due = None  # looking now would settle it without anyone being told
                return 0.0
            self._all()
        return None if self._due is None else max(0.0, self._due - time.time())

    def take_first_sights(self) -> None:
        """Comparing can wait until someone asks, but a baseline cannot be taken afterwards."""
        with self._lock:
            stores = self._known_stores()
            known = {path for store in self._catalog.stores for path in _paths(stores, store)}
            unseen = [subject for subject in self._subjects() if subject.path not in known]
            if unseen or self._unknown_stores():
                self._look(unseen, wait=_BUSY_SECONDS)

    def clear(self) -> None:
        from memo_tui.storage.atomic import remove_copy

        self._verdicts = None  # without the lock, whose holder may be waiting for the caller's
        remove_copy(self._cache_path)

    def _all(self) -> list[tuple[str, Verdict]]:
        with self._lock:
            if not self._known_stores():  # mending the record can bring back files that are gone
                self.take_first_sights()
            subjects, verdicts = self._subjects(), self._cached()
            now = time.time()
            stale = [subject for subject in subjects if not _stands(verdicts.get(subject.path), subject, now)]
            looked = self._look(stale, wait=4 * _BUSY_SECONDS) if stale or self._unknown_stores() else True
            verdicts = self._cached()  # a purge may have cleared them meanwhile
            found = [
                (subject.path, verdicts[subject.path]) for subject in subjects if subject.path in verdicts
            ]
            dues = [verdict.due for _, verdict in found if verdict.due is not None]
            self._due = min(dues, default=None) if looked else time.time() + 4 * _BUSY_SECONDS
            return found

    def _subjects(self) -> list[Subject]:
        files, stores = self._catalog.files, self._known_stores()
        present = [Subject(store, path, f, f.variant) for path, (store, f) in files.items() if f.reviewed]
        environment = self._catalog.environment
        return present + [
            Subject(store, path, None, f"{environment.all_projects} {environment.project}")
            for store in self._catalog.stores
            for path in _paths(stores, store)
            if path not in files and not os.path.exists(path)
        ]

    def _unknown_stores(self) -> bool:
        stores = self._known_stores()
        return any(store_key(store) not in stores for store in sighted_stores(self._catalog))

    def _known_stores(self) -> dict[str, Any]:
        if (stamp := stamp_of(self._stores_path)) != self._stores[0]:
            self._stores = stamp, load_stores(self._stores_path)
        return self._stores[1]

    def _look(self, subjects: list[Subject], wait: float) -> bool:
        """False when a writer is busy, and the earlier verdicts have to do for now."""
        from memo_tui.storage.atomic import write_copy

        verdicts = self._cached()
        try:
            verdicts.update(self._scan(subjects, verdicts, self._missed_since, wait))
        except Refusal as refusal:  # with a data folder that cannot be written, reading must still work
            return refusal.code != Code.BUSY
        with suppress(OSError):
            body = json.dumps({__version__: dict(verdicts)}).encode()
            write_copy(self._cache_path, b"%d\n%b" % (crc32(body), body))
        return True

    def _cached(self) -> dict[str, Verdict]:
        if self._verdicts is None:
            try:
                with open(self._cache_path, "rb") as file:
                    checksum, body = int(file.readline()), file.read()
                saved = json.loads(body).get(__version__, {}) if checksum == crc32(body) else {}
                self._verdicts = {path: _verdict(*fields) for path, fields in saved.items()}
            except (OSError, TypeError, ValueError, AttributeError):
                self._verdicts = {}
        return self._verdicts


def _paths(stores: dict[str, Any], store: Store) -> list[str]:
    paths: list[str] = stores.get(store_key(store), {}).get("paths", [])
    return paths


def _stands(verdict: Verdict | None, subject: Subject, now: float) -> bool:
    if (
        verdict is None
        or verdict.stamp != subject.stamp()
        or (verdict.due is not None and verdict.due <= now)
    ):
        return False
    return all(stamp_of(path) == stamp for path, stamp in verdict.witnesses.items())


def _verdict(stamp: str, witnesses: Any, items: list[Any], trusted: bool, due: float | None) -> Verdict:
    return Verdict(stamp, dict(witnesses), tuple(Entry(*frozen(item)) for item in items), trusted, due)


def frozen(value: Any) -> Any:
    return tuple(map(frozen, value)) if isinstance(value, list) else value
