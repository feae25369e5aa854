"""This module keeps a live catalog in step with the disk."""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial

from memo_tui.config import Environment
from memo_tui.core.catalog import Catalog
from memo_tui.loading.places import folders_down
from memo_tui.model import Refusal, Watch
from memo_tui.model.reports import OtherProjects
from memo_tui.storage import journal, watcher

_RECHECK_SECONDS = 60  # for what sends no event: a new day, a network drive, a system folder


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
    due = time.monotonic() + _RECHECK_SECONDS
    others = OtherProjects({})
    while not stop.is_set():
        shown, watched = catalog.environment.all_projects, others.watches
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
                if watched != others.watches:
                    break
            if shown != catalog.environment.all_projects:
                break


def _watches(catalog: Catalog, more: Iterable[Watch]) -> Iterator[Watch]:
    yield from more
    yield Watch(catalog.environment.data_dir, (journal.FILE_NAME,))
    yield from _outside_system_folders(catalog.watches(), catalog.environment)
    for store in catalog.stores:
        yield from store.watches
        for path in {path for file in store.files for path in (file.path, *file.depends)}:
            for name in {path, os.path.realpath(path)} if os.path.islink(path) else (path,):
                yield Watch(os.path.dirname(name), (os.path.basename(name),))


def _outside_system_folders(watches: Iterable[Watch], environment: Environment) -> Iterator[Watch]:
    """Leave out `/`, `/etc` and their like, since every program that starts would wake their watcher."""
    own = (environment.home, environment.cwd, *(environment.repository or ())[:2])
    exists = cache(os.path.isdir)
    for watch in watches:
        _, *names = folders_down(watch.folder)
        if (names and names[0] in own) or (len(names) > 1 and exists(names[1])):
            yield watch


def _size(path: str) -> int:
    try:
        return os.path.getsize(path)
    except OSError:
        return 0
