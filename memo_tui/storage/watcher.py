"""This module waits for files to change, in folders that may not exist yet."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase

from memo_tui.model import Watch

Folders = dict[str, set[str]]  # lower-case name patterns for each folder that exists
_STEP_MS = 15  # how long a burst must pause; also how often the idle watcher wakes
_BURST_MS = 100
_TICK_MS = 250


def changes(wanted: Callable[[], Iterable[Watch]], stop: threading.Event) -> Iterator[set[str] | None]:
    """Yield the paths that changed; an empty set now and then; None when anything may have.

    `wanted` is asked again after each change, since a change may bring a new folder.
    """
    import watchfiles

    polling = False
    while not stop.is_set():
        folders = _existing(wanted())
        batches = watchfiles.watch(
            *folders,
            watch_filter=lambda _, path, folders=folders: _matters(path, folders),  # type: ignore[misc]
            debounce=_BURST_MS,
            step=_STEP_MS,
            stop_event=stop,
            rust_timeout=_TICK_MS,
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
                if paths or not number:
                    now = _existing(wanted())
                    if now.keys() != folders.keys() or paths & folders.keys():
                        break  # a folder came or went, or was made again and needs a new watch
                    folders.update(now)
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
        wanted.setdefault(watch.folder, set()).update(pattern.lower() for pattern in watch.patterns)
    folders: Folders = {}
    for folder, patterns in wanted.items():
        while not os.path.isdir(folder) and (parent := os.path.dirname(folder)) != folder:
            folder, patterns = parent, {os.path.basename(folder).lower()}
        folders.setdefault(folder, set()).update(patterns)
    return folders


def _matters(path: str, folders: Folders) -> bool:
    folder, name = os.path.split(path)
    name = name.lower()
    patterns = folders.get(folder, ())
    if path in folders or name in patterns:
        return True
    return not name.startswith(".") and any(fnmatchcase(name, pattern) for pattern in patterns)
