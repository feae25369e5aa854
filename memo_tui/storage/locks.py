"""The two kinds of lock that owning tools use."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from memo_tui.model import Lock, Refusal
from memo_tui.storage.replace import create_exclusively, remove_leftovers
from memo_tui.text import short_path

WAIT_SECONDS = 10.0
_POLL_SECONDS = 0.01

if sys.platform == "win32":
    import msvcrt

    def _lock_descriptor(descriptor: int) -> None:
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except PermissionError:
            raise BlockingIOError from None
else:
    import fcntl

    def _lock_descriptor(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


@contextmanager
def file_lock(path: str, wait: float | None = None) -> Iterator[None]:
    """A lock on a file that stays. The system releases it if we die."""
    os.makedirs(os.path.dirname(path), exist_ok=True)
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        _wait_for(lambda: _lock_descriptor(descriptor), path, wait)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def created_lock(lock: Lock) -> Iterator[None]:
    """A lock that is held for as long as its file exists. We never take over another's."""
    made = _missing_folders(os.path.dirname(lock.path))

    def take() -> None:
        if os.path.lexists(lock.path):
            raise FileExistsError
        create_exclusively(lock.path, lock.content.encode())

    try:
        _wait_for(take, lock.path, None)
        yield
    finally:
        remove_if_ours(lock)
        with suppress(OSError):  # a refused first write must not leave the beginnings of a store
            for folder in made:
                os.rmdir(folder)


def remove_if_ours(lock: Lock) -> None:
    remove_leftovers(lock.path)
    with suppress(FileNotFoundError, NotADirectoryError):
        with open(lock.path, "rb") as file:
            ours = file.read(4096) == lock.content.encode()
        if ours:
            os.unlink(lock.path)


def _missing_folders(folder: str) -> list[str]:
    return [] if os.path.lexists(folder) else [folder, *_missing_folders(os.path.dirname(folder))]


def _wait_for(take: Callable[[], None], path: str, wait: float | None) -> None:
    deadline = time.monotonic() + (WAIT_SECONDS if wait is None else wait)
    while True:
        try:
            return take()
        except (BlockingIOError, FileExistsError):
            if time.monotonic() >= deadline:
                message = f"{short_path(path)} is held by another program; try again when it has finished"
                raise Refusal(message, code="busy") from None
            time.sleep(_POLL_SECONDS)
