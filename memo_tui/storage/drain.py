"""Carrying over what reaches a file after we replaced it.

An agent that opened the file just before our rename appends to the old one. So the old one stays open
and is drained again and again, until nobody can be writing to it.
"""

import hashlib
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field

from memo_tui import clock
from memo_tui.storage.replace import append, write_atomically
from memo_tui.storage.state import PRIVATE

_POLL_SECONDS = 0.01
_GRACE_SECONDS = 0.03  # for an `open` that was under way during the rename
_BLIND_SECONDS = 30.0  # how long to keep a file where the system cannot tell who has it open
_BLIND_EXIT_SECONDS = 0.15
_EXIT_SECONDS = 3.0  # how long quitting waits for a writer that is known to hold one
_MOST_FILES = 128


@dataclass
class _Replaced:
    path: str
    descriptor: int
    size: int  # bytes that are accounted for
    digest: "hashlib._Hash"  # of those bytes
    stamp: tuple[int, int] | None = None
    since: float = field(default_factory=time.monotonic)


class Drain:
    def __init__(self, rescued_dir: str) -> None:
        self._rescued_dir = rescued_dir
        self._files: list[_Replaced] = []
        self._guard = threading.Lock()
        self._running = False

    def keep(self, path: str, descriptor: int, content: bytes) -> None:
        """Take over the descriptor of a file that held `content` when it was replaced or deleted."""
        with self._guard:
            self._files.append(_Replaced(path, descriptor, len(content), hashlib.sha256(content)))
            if not self._running:
                self._running = True
                threading.Thread(target=self._run, name="memo-drain", daemon=True).start()

    def close(self) -> None:
        deadline = time.monotonic() + _EXIT_SECONDS
        while self._sweep(_BLIND_EXIT_SECONDS, give_up=time.monotonic() > deadline):
            time.sleep(_POLL_SECONDS)

    def _run(self) -> None:
        while True:
            youngest = self._files[-1:]
            time.sleep(0.25 if youngest and time.monotonic() - youngest[0].since > 1 else _POLL_SECONDS)
            self._sweep(_BLIND_SECONDS)
            with self._guard:
                if not self._files:
                    self._running = False
                    return

    def _sweep(self, blind_seconds: float, *, give_up: bool = False) -> bool:
        """Drain each file, let go of the finished ones, and say whether any remain."""
        with self._guard:
            for file in list(self._files):
                held = _has_writer(file.descriptor)
                age = time.monotonic() - file.since
                finished = not held and age > (blind_seconds if held is None else _GRACE_SECONDS)
                finished |= give_up or (not held and len(self._files) > _MOST_FILES)
                try:
                    self._carry_over(file, last=finished)
                except OSError:  # a full disk, say: try again for as long as we run
                    finished = give_up
                if finished:
                    os.close(file.descriptor)
                    self._files.remove(file)
            return bool(self._files)

    def _carry_over(self, file: _Replaced, *, last: bool) -> None:
        status = os.fstat(file.descriptor)
        stamp = status.st_size, status.st_mtime_ns
        if stamp == file.stamp and not last:
            return
        content = read_all(file.descriptor)
        if hashlib.sha256(content[: file.size]).digest() != file.digest.digest():
            if last and content:
                self._rescue(file.path, content)
        elif late := content[file.size : None if last else _after_last_line(content)]:
            append(file.path, late)
            file.size += len(late)
            file.digest.update(late)
        file.stamp = stamp

    def _rescue(self, path: str, content: bytes) -> None:
        """Someone rewrote the old file whole. That cannot be merged blindly, so the person gets a copy."""
        name = f"{clock.now():%Y%m%d-%H%M%S-%f}-{os.path.basename(path)}"
        write_atomically(os.path.join(self._rescued_dir, name), content, PRIVATE)


def read_all(descriptor: int) -> bytes:
    with open(descriptor, "rb", closefd=False) as file:
        file.seek(0)
        return file.read()


def _after_last_line(content: bytes) -> int:
    end = content.rfind(b"\n") + 1
    return end + content.startswith(b"\0", end)  # the second byte of a line end in UTF-16


def _has_writer(descriptor: int) -> bool | None:
    """Linux grants a read lease only while nobody has the file open for writing. None: cannot tell."""
    if sys.platform != "linux":
        return None
    import fcntl

    with suppress(OSError):
        fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)  # the default signal would end us
        try:
            fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        except BlockingIOError:
            return True
        fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_UNLCK)
        return False
    return None
