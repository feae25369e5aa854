"""This module waits for files to change, in folders that may not exist yet."""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cache

from memo_tui.files.folders import folded
from memo_tui.model import Watch

Folders = dict[str, set[str]]  # folded name patterns for each folder
_BURST_MS = 100
_STEP_MS = 15
# Watchfiles wakes once a step whether or not anything happens, so after a quiet time we rest between steps.
QUIET_SECONDS, REST_SECONDS = 10, 0.75


def changes(wanted: Callable[[], Iterable[Watch]], stop: threading.Event) -> Iterator[set[str] | None]:
    """Yield the paths that changed; an empty set now and then; None when anything may have.

    `wanted` is asked again after each change, since a change may bring a new folder.
    """
    import watchfiles

    polling, quiet_from = False, time.monotonic() + QUIET_SECONDS
    while not stop.is_set():
        folders = _existing(wanted())
        patterns = _by_folded_path(folders)
        batches = watchfiles.watch(
            *folders,
            watch_filter=lambda _, path, patterns=patterns: _matters(path, patterns),  # type: ignore[misc]
            debounce=_BURST_MS,
            step=_STEP_MS,
            stop_event=stop,
            rust_timeout=_STEP_MS,
            yield_on_timeout=True,
            recursive=False,
            raise_interrupt=False,
            force_polling=polling or None,
            ignore_permission_denied=True,
        )
        try:
            for number, batch in enumerate(batches):
                paths = {path for _, path in batch}
                # Whatever happened before the watches were in place was missed.
                yield paths if number else None
                if paths:
                    quiet_from = time.monotonic() + QUIET_SECONDS
                elif time.monotonic() >= quiet_from:
                    stop.wait(REST_SECONDS)  # events gather meanwhile
                if paths or not number:
                    now = _existing(wanted())
                    if now.keys() != folders.keys() or not patterns.keys().isdisjoint(map(folded, paths)):
                        break  # a folder came or went, or was made again and needs a new watch
                    patterns.update(_by_folded_path(now))
        except FileNotFoundError:
            stop.wait(0.05)  # a folder went away just now
        except (OSError, RuntimeError):  # the system has run out of watches
            if polling:
                stop.wait(1)
                yield None
            polling = True
        finally:
            batches.close()


def _existing(watches: Iterable[Watch]) -> Folders:
    """Return what can be watched now. A missing folder is awaited in the nearest parent that exists."""
    wanted: Folders = {}
    for watch in watches:
        wanted.setdefault(watch.folder, set()).update(map(folded, watch.patterns))
    folders: Folders = {}
    resolved = cache(os.path.realpath)  # most folders share their parent
    for named, patterns in wanted.items():
        # macOS reports a change under the resolved path.
        above, name = os.path.split(named)
        is_plain = name.strip(".") and not os.path.islink(named)
        folder = os.path.join(resolved(above), name) if is_plain else resolved(named)
        while not os.path.isdir(folder) and (parent := os.path.dirname(folder)) != folder:
            folder, patterns = parent, {folded(os.path.basename(folder))}
        folders.setdefault(folder, set()).update(patterns)
    return folders


def _by_folded_path(folders: Folders) -> Folders:
    """Return the patterns by folded path, since an event has the disk's spelling and not ours."""
    merged: Folders = {}
    for folder, patterns in folders.items():
        merged.setdefault(folded(folder), set()).update(patterns)
    return merged


def _matters(path: str, folders: Folders) -> bool:
    path = folded(path)
    folder, name = os.path.split(path)
    patterns = folders.get(folder, ())
    if path in folders or name in patterns:
        return True
    return not name.startswith(".") and any(fnmatchcase(name, pattern) for pattern in patterns)
