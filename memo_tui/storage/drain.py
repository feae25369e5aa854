"""This module carries over what reaches a file after we replaced it.

An agent that opened the file just before our rename appends to the old one. So the old one stays open
and is drained again and again, until nobody can be writing to it.
"""

import json
import math
import os
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from memo_tui import clock
from memo_tui.files.patches import digest
from memo_tui.storage import UNFINISHED, leases, locks
from memo_tui.storage.atomic import PRIVATE, append, read_all, write_all, write_atomically

_NOTE, _LINK = ".note", ".replaced"
_POLL_SECONDS = 0.01
_GRACE_SECONDS = 0.25  # for an `open` that was under way during the rename
_EXIT_GRACE_SECONDS = 0.03
_BLIND_SECONDS = 30.0  # how long to keep a file where the system cannot tell who has it open
_BLIND_EXIT_SECONDS = 0.15
_EXIT_SECONDS = 3.0  # how long after the rename quitting waits for a writer that is known to hold the file
_MOST_FILES = 48  # each takes two descriptors, and macOS allows 256


@dataclass(eq=False)
class Replaced:
    """This is a file that we replaced and still drain.

    A hard link in our data folder keeps it through a crash, and a note beside that says how much of it is
    accounted for. Its drainer holds a lock on the note. A store on another file system gets neither.
    """

    path: str
    descriptor: int
    size: int  # bytes that are accounted for
    fingerprint: str  # of those bytes
    name: str  # of its link and its note, without their endings
    note: int | None = None
    since: float = -math.inf
    stamp: tuple[int, int] | None = None
    unsure: bool = False  # a crash may have come between carrying lines over and noting it

    def is_in_place(self) -> bool:
        try:
            return os.path.samestat(os.fstat(self.descriptor), os.stat(self.path))
        except OSError:
            return False

    def outlives_us(self) -> bool:
        return os.path.exists(self.name + _LINK)

    def has_only_grown(self, content: bytes) -> bool:
        return digest(content[: self.size]) == self.fingerprint

    def missing(self, content: bytes) -> bytes:
        """Return those of the late lines that the file in its place lacks."""
        late = content[self.size :]
        if not self.unsure:
            return late
        carried: Counter[bytes] = Counter()
        with suppress(OSError), open(self.path, "rb") as file:
            carried = Counter(file) - Counter(content[: self.size].splitlines(keepends=True))
        lacking = []
        for line in late.splitlines(keepends=True):
            carried[line] -= 1
            if carried[line] < 0:
                lacking.append(line)
        return b"".join(lacking) if any(map(bytes.strip, lacking)) else b""

    def account_for(self, content: bytes) -> None:
        self.size, self.fingerprint, self.unsure = len(content), digest(content), False
        if self.note is not None:
            os.lseek(self.note, 0, os.SEEK_SET)
            write_all(self.note, json.dumps([self.path, self.size, self.fingerprint]).encode())

    def release(self, *, for_good: bool = True) -> None:
        try:
            if for_good:
                _unlink(self.name)
        finally:
            os.close(self.descriptor)
            if self.note is not None:
                os.close(self.note)


class Drain:
    def __init__(self, data_dir: str, rescued_dir: str) -> None:
        self._data_dir = data_dir
        self._rescued_dir = rescued_dir
        self._files: list[Replaced] = []
        self._guard = threading.Lock()
        self._running = False

    @contextmanager
    def keeping(self, path: str, descriptor: int, content: bytes) -> Iterator[None]:
        """Keep draining an open file that holds `content`, once the block has replaced or deleted it."""
        file = _keep_open(self._data_dir, path, descriptor, content)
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
        """Take over the files of our processes that crashed or had to quit. The caller holds our lock."""
        if files := _abandoned(self._data_dir):
            self._take(files)
            self._sweep()

    def leave_no_copy(self) -> None:
        """Remove our links to replaced files, for a purge and under our lock.

        Whoever drains one of them goes on without its name.
        """
        for name in _names(self._data_dir):
            _unlink(name)

    def close(self) -> None:
        while self._sweep(quitting=True):
            time.sleep(_POLL_SECONDS)

    def rescue(self, path: str, content: bytes) -> None:
        """Give the person a copy of what cannot be merged blindly."""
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


def _keep_open(data_dir: str, path: str, descriptor: int, content: bytes) -> Replaced:
    """Link and note a file just before it is replaced. The caller holds our lock."""
    name = os.path.join(data_dir, UNFINISHED, os.urandom(6).hex())
    file = Replaced(path, os.dup(descriptor), len(content), digest(content), name)
    try:
        file.note = os.open(name + _NOTE, os.O_RDWR | os.O_CREAT | os.O_EXCL, PRIVATE)
        locks.try_lock(file.note)
        file.account_for(content)
        os.link(path, name + _LINK)
    except OSError:
        _unlink(name)
    except BaseException:
        file.release()
        raise
    return file


def _abandoned(data_dir: str) -> list[Replaced]:
    """Return the files that nobody drains, which are ours from now on. The caller holds our lock."""
    files = []
    for name in _names(data_dir):
        try:
            note = os.open(name + _NOTE, os.O_RDWR | os.O_CREAT, PRIVATE)
        except OSError:
            continue
        if not locks.try_lock(note):
            os.close(note)
            continue
        try:
            path, size, fingerprint = json.loads(os.read(note, 1 << 16))
            file = Replaced(path, os.open(name + _LINK, os.O_RDONLY), size, fingerprint, name, note)
        except (OSError, ValueError, TypeError):
            _unlink(name)
            os.close(note)
            continue
        if file.is_in_place():  # the crash came before the rename
            file.release()
        else:
            file.unsure = True
            files.append(file)
    return files


def _names(data_dir: str) -> set[str]:
    folder = os.path.join(data_dir, UNFINISHED)
    with suppress(OSError):
        found = map(os.path.splitext, os.listdir(folder))
        return {os.path.join(folder, name) for name, ending in found if ending in (_NOTE, _LINK)}
    return set()


def _unlink(name: str) -> None:
    for ending in (_LINK, _NOTE):
        with suppress(OSError):
            os.unlink(name + ending)
