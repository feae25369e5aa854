"""This module keeps a live catalog in step with the disk."""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial

from memo_tui.core.catalog import Catalog
from memo_tui.model import Refusal, Watch
from memo_tui.model.reports import OtherProjects
from memo_tui.storage import journal, watcher

_RECHECK_SECONDS = 60  # for what sends no event: a new day, or a network drive


def watch(
    catalog: Catalog,
    next_due: Callable[[], float | None],
    other_projects: Callable[[], OtherProjects],
    on_change: Callable[[], None],
    stop: threading.Event,
) -> None:
    catalog.current()
    journal_path = os.path.join(catalog.environment.data_dir, journal.FILE_NAME)
    journalled = _size(journal_path)
    shown = catalog.environment.all_projects
    due = time.monotonic() + _RECHECK_SECONDS
    others = OtherProjects({})
    while not stop.is_set():
        watched = others.watches
        for paths in watcher.changes(partial(_watches, catalog, watched), stop):
            overdue = time.monotonic() >= due
            if paths is None or paths or overdue:
                due = time.monotonic() + _RECHECK_SECONDS
                with suppress(Refusal):  # it is the person's next action that should report it
                    # Links and renamed folders make an event's path unreliable, and stamps are cheap.
                    changed = catalog.refresh()
                    journalled, before = _size(journal_path), journalled
                    if changed or overdue or journalled != before:
                        on_change()
                    others, counted = other_projects(), others.counts
                    if others.counts != counted:
                        on_change()
                    if waits := [wait for wait in (next_due(), others.due) if wait is not None]:
                        due = time.monotonic() + min(waits)
            if shown != catalog.environment.all_projects or watched != others.watches:
                shown = catalog.environment.all_projects
                break


def _watches(catalog: Catalog, more: Iterable[Watch]) -> Iterator[Watch]:
    yield from more
    yield Watch(catalog.environment.data_dir, (journal.FILE_NAME,))
    yield from catalog.watches()
    for store in catalog.stores:
        yield from store.watches
        for path in {path for file in store.files for path in (file.path, *file.depends)}:
            for name in {path, os.path.realpath(path)} if os.path.islink(path) else (path,):
                yield Watch(os.path.dirname(name), (os.path.basename(name),))


def _size(path: str) -> int:
    try:
        return os.path.getsize(path)
    except OSError:
        return 0
