"""Who else has a file open. Only Linux tells, through leases; other systems do without."""

import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

_WAIT_SECONDS = 1.0


def has_writer(descriptor: int) -> bool | None:
    """For a descriptor that only reads. None: cannot tell."""
    granted = _lease(descriptor, "F_RDLCK")
    if granted:
        _lease(descriptor, "F_UNLCK")
    return None if granted is None else not granted


@contextmanager
def alone(descriptor: int) -> Iterator[None]:
    """Whoever opens the file meanwhile waits. With one who keeps it open, we go on all the same."""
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
