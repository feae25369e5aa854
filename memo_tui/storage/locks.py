"""This module takes the two kinds of lock that owning tools use."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from memo_tui.model import Code, Lock, Refusal
from memo_tui.storage.atomic import create_exclusively, delete
from memo_tui.text.display import short_path

WAIT_SECONDS = 10.0
_POLL_SECONDS = 0.01

if sys.platform == "win32":
    import msvcrt

    def try_lock(descriptor: int) -> bool:
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except PermissionError:
            return False
        return True

    def _unlock(descriptor: int) -> None:
        with suppress(OSError):  # after a mere close, Windows releases it when it pleases
            msvcrt.locking(descriptor, msvcrt.LK_UNLCK, 1)
else:
    import fcntl

    def try_lock(descriptor: int) -> bool:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def _unlock(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_UN)  # a mere close leaves it with any child forked meanwhile


@contextmanager
def file_lock(path: str, wait: float | None = None) -> Iterator[None]:
    """Hold a lock on a file that stays. The system releases it if we die."""
    os.makedirs(os.path.dirname(path), exist_ok=True)
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        wait_for(lambda: try_lock(descriptor), path, wait)
        try:
            yield
        finally:
            _unlock(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def created_lock(lock: Lock, wait: float | None = None) -> Iterator[None]:
    """Hold a lock by creating its file, and delete that afterwards. We never take over another's."""
    made = _missing_folders(os.path.dirname(lock.path))

    def take() -> bool:
        if not os.path.lexists(lock.path):
            with suppress(FileExistsError):
                create_exclusively(lock.path, lock.content.encode())
        return is_ours(lock)

    try:
        wait_for(take, lock.path, wait)
        yield
    finally:
        if is_ours(lock):
            delete(lock.path)
        with suppress(OSError):  # a refused first write must not leave the beginnings of a store
            for folder in made:
                os.rmdir(folder)


def is_ours(lock: Lock) -> bool:
    if os.path.isfile(lock.path):
        with suppress(OSError), open(lock.path, "rb") as file:
            return file.read(4096) == lock.content.encode()
    return False


def _missing_folders(folder: str) -> list[str]:
    return [] if os.path.lexists(folder) else [folder, *_missing_folders(os.path.dirname(folder))]


def wait_for(take: Callable[[], bool], path: str, wait: float | None) -> None:
    deadline = time.monotonic() + (WAIT_SECONDS if wait is None else wait)
    while not take():
        if time.monotonic() >= deadline:
            message = f"{short_path(path)} is held by another program; try again when it has finished"
            raise Refusal(message, code=Code.BUSY)
        time.sleep(_POLL_SECONDS)
