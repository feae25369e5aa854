"""Carrying over what reaches a file after we replaced it.

An agent that opened the file just before our rename appends to the old one. So the old one stays open
and is drained again and again, until nobody can be writing to it.
"""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from memo_tui import clock
from memo_tui.storage import leases, replaced
from memo_tui.storage.atomic import append, read_all, write_atomically
from memo_tui.storage.replaced import Replaced
from memo_tui.storage.state import PRIVATE

_POLL_SECONDS = 0.01
_GRACE_SECONDS = 0.25  # for an `open` that was under way during the rename
_EXIT_GRACE_SECONDS = 0.03
_BLIND_SECONDS = 30.0  # how long to keep a file where the system cannot tell who has it open
_BLIND_EXIT_SECONDS = 0.15
_EXIT_SECONDS = 3.0  # how long after the rename quitting waits for a writer that is known to hold the file
_MOST_FILES = 48  # each takes two descriptors, and macOS allows 256


class Drain:
    def __init__(self, data_dir: str, rescued_dir: str) -> None:
        self._data_dir = data_dir
        self._rescued_dir = rescued_dir
        self._files: list[Replaced] = []
        self._guard = threading.Lock()
        self._running = False

    @contextmanager
    def keeping(self, path: str, descriptor: int, content: bytes) -> Iterator[None]:
        """Around the replacing or deleting of an open file that holds `content`."""
        file = replaced.noted(self._data_dir, path, descriptor, content)
        try:
            yield
        finally:
            if file.is_in_place():
                file.release()
            else:
                file.since = time.monotonic()
                self._take([file])
        if len(self._files) > _MOST_FILES:
            self._sweep()

    def adopt(self) -> None:
        """Under our lock: drain the files of those of us who crashed or had to quit."""
        if files := replaced.abandoned(self._data_dir):
            self._take(files)
            self._sweep()

    def leave_no_copy(self) -> None:
        """Under our lock, for a purge. Whoever drains one of these files goes on without its name."""
        replaced.unlink_all(self._data_dir)

    def close(self) -> None:
        while self._sweep(quitting=True):
            time.sleep(_POLL_SECONDS)

    def rescue(self, path: str, content: bytes) -> None:
        """What cannot be merged blindly, the person gets as a copy."""
        name = f"{clock.now():%Y%m%d-%H%M%S-%f}-{os.path.basename(path)[-50:]}"
        write_atomically(os.path.join(self._rescued_dir, name), content, PRIVATE)

    def _take(self, files: list[Replaced]) -> None:
        with self._guard:
            self._files += files
            if not self._running:
                self._running = True
                threading.Thread(target=self._run, name="memo-drain", daemon=True).start()

    def _run(self) -> None:
        while True:
            youngest = self._files[-1:]
            time.sleep(0.25 if youngest and time.monotonic() - youngest[0].since > 1 else _POLL_SECONDS)
            self._sweep()
            with self._guard:
                if not self._files:
                    self._running = False
                    return

    def _sweep(self, *, quitting: bool = False) -> bool:
        """Drain each file, let go of the finished ones, and say whether any remain."""
        with self._guard:
            for file in list(self._files):
                held, age = leases.has_writer(file.descriptor), time.monotonic() - file.since
                if held is None:
                    patience = _BLIND_EXIT_SECONDS if quitting else _BLIND_SECONDS
                else:
                    patience = _EXIT_GRACE_SECONDS if quitting else _GRACE_SECONDS
                finished = not held and (age > patience or len(self._files) > _MOST_FILES)
                leaving = quitting and age > _EXIT_SECONDS
                try:
                    self._carry_over(file, last=finished or (leaving and not file.outlives_us()))
                except OSError:  # a full disk, say: try again for as long as we run, and at the next start
                    finished, leaving = False, leaving or (quitting and file.outlives_us())
                if finished or leaving:
                    self._files.remove(file)
                    file.release(for_good=finished)
            return bool(self._files)

    def _carry_over(self, file: Replaced, *, last: bool) -> None:
        status = os.fstat(file.descriptor)
        stamp = status.st_size, status.st_mtime_ns
        if stamp == file.stamp and not last:
            return
        content = read_all(file.descriptor)
        if not file.has_only_grown(content):  # someone rewrote the old file whole
            if last and content:
                self.rescue(file.path, content)
        elif (end := len(content) if last else content.rfind(b"\n") + 1) > file.size:
            if late := file.missing(content[:end]):
                try:
                    append(file.path, late)
                except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
                    self.rescue(file.path, late)
            with suppress(OSError):
                file.account_for(content[:end])
        file.stamp = stamp
