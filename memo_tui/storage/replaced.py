"""A file that we replaced and still drain.

A hard link in our data folder keeps it through a crash, and a note beside that says how much of it is
accounted for. Its drainer holds a lock on the note. A store on another file system gets neither.
"""

import json
import math
import os
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from memo_tui.files.patches import digest
from memo_tui.storage import UNFINISHED, locks
from memo_tui.storage.atomic import write_all
from memo_tui.storage.state import PRIVATE

_NOTE, _LINK = ".note", ".replaced"


@dataclass(eq=False)
class Replaced:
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
        """What the file in its place lacks of the lines that came late."""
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


def noted(data_dir: str, path: str, descriptor: int, content: bytes) -> Replaced:
    """Under our lock, just before the file is replaced."""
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


def abandoned(data_dir: str) -> list[Replaced]:
    """Under our lock: those that nobody drains, which are ours from now on."""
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


def unlink_all(data_dir: str) -> None:
    for name in _names(data_dir):
        _unlink(name)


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
