"""This module tells who else has a file open. Only Linux can, through leases; other systems do without."""

import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

_WAIT_SECONDS = 1.0


def has_writer(descriptor: int) -> bool | None:
    """Tell whether anyone has the file open for writing, or None if unknown.

    The descriptor must only read.
    """
    granted = _lease(descriptor, "F_RDLCK")
    if granted:
        _lease(descriptor, "F_UNLCK")
    return None if granted is None else not granted


@contextmanager
def alone(descriptor: int) -> Iterator[None]:
    """Make whoever opens the file wait until the block ends.

    With one who keeps it open, we go on all the same.
    """
    deadline = time.monotonic() + _WAIT_SECONDS
    while (granted := _lease(descriptor, "F_WRLCK")) is False and time.monotonic() < deadline:
        time.sleep(0.001)
    try:
        yield
    finally:
        if granted:
            _lease(descriptor, "F_UNLCK")


def _lease(descriptor: int, kind: str) -> bool | None:
    if sys.platform != "linux":
        return None
    import fcntl

    try:
        fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)  # the default signal would end us
        fcntl.fcntl(descriptor, fcntl.F_SETLEASE, getattr(fcntl, kind))
    except BlockingIOError:
        return False
    except OSError:
        return None
    return True
