"""This module rewrites a file where it lies, because a rename would part it from its other hard links, and
needs free space.

The file is first padded with blank lines to the longer of its two lengths, so that what a crash leaves
can be recognised and finished.
"""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from memo_tui.files.patches import shared_start
from memo_tui.storage import leases
from memo_tui.storage.atomic import BINARY, append, append_to, read_all, sync, write_all


def has_other_names(path: str) -> bool:
    return os.stat(path).st_nlink > 1


def rewrite(path: str, change: Callable[[bytes], bytes]) -> bool:
    """Rewrite a file. Return False, with the text as it was, when someone appended at the wrong moment."""
    with _opened(path) as descriptor:
        old = read_all(descriptor)
        new = change(old)
        if len(new) > len(old):
            # Appended, so that it overwrites no line that has just arrived.
            padding = b"\n" * (len(new) - len(old))
            _append(descriptor, path, padding)
            if not read_all(descriptor).startswith(old + padding):
                return False
        os.lseek(descriptor, 0, os.SEEK_SET)
        write_all(descriptor, new + b"\n" * (len(old) - len(new)))
        _cut(descriptor, len(old), len(new))
    return True


def finish(path: str, before: bytes, after: bytes) -> bool:
    """Make one version out of what a crash left of `rewrite`.

    Return False when it is neither, nor half of each.
    """
    size = max(len(before), len(after))
    old, new = (side + b"\n" * (size - len(side)) for side in (before, after))
    with _opened(path) as descriptor:
        found = read_all(descriptor)[:size]
        if found.startswith(before) and old.startswith(found):
            _cut(descriptor, len(found), len(before))
            return True
        written = shared_start(found, new)
        if found[written:] != old[written:]:
            return found.startswith((before, after))
        os.lseek(descriptor, 0, os.SEEK_SET)
        write_all(descriptor, new)
        _cut(descriptor, size, len(after))
    return True


@contextmanager
def _opened(path: str) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDWR | BINARY)
    try:
        with leases.alone(descriptor):
            yield descriptor
        sync(descriptor)
    finally:
        os.close(descriptor)


def _append(descriptor: int, path: str, data: bytes) -> None:
    if sys.platform == "win32":
        append(path, data)
    else:  # opening the file again would wait for our own lease
        import fcntl

        flags = fcntl.fcntl(descriptor, fcntl.F_GETFL)
        fcntl.fcntl(descriptor, fcntl.F_SETFL, flags | os.O_APPEND)
        append_to(descriptor, data)
        fcntl.fcntl(descriptor, fcntl.F_SETFL, flags)


def _cut(descriptor: int, size: int, wanted: int) -> None:
    if wanted < size == os.fstat(descriptor).st_size:  # otherwise another's line follows the padding
        os.ftruncate(descriptor, wanted)
