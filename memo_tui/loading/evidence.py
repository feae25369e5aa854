"""Evidence is what a result was worked out from. The result is kept until any of it changes."""

import marshal
import os
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any
from zlib import crc32

from memo_tui.config import Environment
from memo_tui.files.disk import read_bytes, stamp_of
from memo_tui.model import Refusal, Watch
from memo_tui.version import __version__

FOLDER = "loading"  # in the cache folder
_LAYOUT = f"{__version__} 1"
_KEPT_SECONDS = 30 * 86_400


class Evidence:
    """Each method asks the disk one question, and notes the answer."""

    def __init__(self) -> None:
        self.absent: set[str] = set()
        self.files: set[str] = set()
        self.folders: dict[str, bool] = {}
        self.listings: dict[str, int] = {}
        self.stamps: dict[str, str] = {}
        self.checksums: dict[str, int] = {}  # of files so new that another write could keep their stamp
        self.variables: dict[str, str | None] = {}
        self.trees: set[str] = set()  # listed folders in which any name matters, not only Markdown

    def file(self, path: str, present: bool) -> bool:
        (self.files if present else self.absent).add(path)
        return present

    def folder(self, path: str) -> bool:
        return self.folders.setdefault(path, os.path.isdir(path))

    def listing(self, folder: str) -> list[str]:
        names = _names(folder)
        self.listings.setdefault(folder, _sum_of(names))
        return names

    def content(self, path: str) -> None:
        """Call this before the file is read."""
        stamp = self.stamps[path] = stamp_of(path)
        changed = int(stamp.split()[1]) if stamp else 0
        if abs(time.time_ns() - changed) < (5 * 10**7 if changed % 10**9 else 3 * 10**9):
            self.checksums[path] = _checksum(path)

    def holds(self, variables: Mapping[str, str]) -> bool:
        return (
            all(variables.get(name) == value for name, value in self.variables.items())
            and all(stamp_of(path) == stamp for path, stamp in self.stamps.items())
            and not any(os.access(path, os.F_OK) and os.path.isfile(path) for path in self.absent)
            and all(map(os.path.isfile, self.files - self.stamps.keys()))
            and all(os.path.isdir(path) == was for path, was in self.folders.items())
            and all(_sum_of(_names(path)) == was for path, was in self.listings.items())
            and all(_checksum(path) == was for path, was in self.checksums.items())
        )

    def watches(self) -> Iterator[Watch]:
        for path in (*self.absent, *self.files, *self.folders, *self.stamps):
            yield Watch(os.path.dirname(path), (os.path.basename(path),))
        for folder in self.listings:
            yield Watch(folder, ("*",) if folder in self.trees else ("*.md",))

    def noting(self, environment: Environment) -> Environment:
        """The same environment, with a note made of each variable that is read."""
        return environment._replace(variables=_Noted(environment.variables, self.variables))


class _Noted(dict[str, str]):
    def __init__(self, variables: Mapping[str, str], read: dict[str, str | None]) -> None:
        super().__init__(variables)
        self._read = read

    def get(self, name: str, default: Any = None) -> Any:
        self._read[name] = super().get(name)
        return super().get(name, default)


def kept(
    environment: Environment,
    name: str,
    given: Any,
    work: Callable[[], tuple[Any, Evidence]],
    unless: Callable[[Any], bool] = lambda _: False,
) -> tuple[Any, Evidence]:
    """Return the plain data that `work` gave last time, unless `given` or its evidence has changed."""
    path = os.path.join(environment.cache_dir, FOLDER, f"{_sum_of([name]):08x}")
    key = (_LAYOUT, name, environment.home, given)
    if (saved := load(path)) and saved[0] == key and not unless(saved[1]):
        evidence = Evidence()
        vars(evidence).update(saved[2])
        if evidence.holds(environment.variables):
            return saved[1], evidence
    value, evidence = work()
    with suppress(OSError):  # without a cache, it is only slower
        _save(path, marshal.dumps((key, value, vars(evidence))))
    return value, evidence


def load(path: str) -> Any:
    """Return a kept result's key, value and evidence, or None if it is missing or damaged."""
    with suppress(OSError), open(path, "rb") as file:
        checksum, data = file.read(4), file.read()
        if data and checksum == crc32(data).to_bytes(4):
            return marshal.loads(data)
    return None


def _save(path: str, data: bytes) -> None:
    import threading

    folder, is_new = os.path.dirname(path), not os.path.exists(path)
    for level in (os.path.dirname(folder), folder):
        os.makedirs(level, mode=0o700, exist_ok=True)
    temporary = f"{path}.{os.getpid()}.{threading.get_ident()}"
    with open(temporary, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(crc32(data).to_bytes(4) + data)
    os.replace(temporary, path)
    for other in (os.path.join(folder, name) for name in (_names(folder) if is_new else ())):
        if time.time() - os.path.getmtime(other) > _KEPT_SECONDS:
            os.unlink(other)


def _names(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except (OSError, ValueError):
        return []


def _sum_of(names: list[str]) -> int:
    return crc32(os.fsencode("/".join(names)))


def _checksum(path: str) -> int:
    try:
        return crc32(read_bytes(path) or b"")
    except Refusal:
        return 0
