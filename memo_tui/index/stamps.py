"""This module tells whether a file changed, without reading it."""

import marshal
import os
import time

from memo_tui.files.disk import stamp_of
from memo_tui.model import MAX_FILE_BYTES, StoreFile

_SECOND = 10**9


def identity(file: StoreFile) -> bytes:
    """Everything but the files' contents that its entries depend on."""
    return marshal.dumps(file[:], 2)


def stamp(file: StoreFile, own: bytes | None = None) -> bytes:
    """Of the file and what it depends on. `own` is the file's part, when that has just been taken."""
    own = own or of_path(file.path)
    return b",".join((own, *map(of_path, file.depends))) if file.depends else own


def of_path(path: str) -> bytes:
    return stamp_of(path).encode()


def is_recent(stamp: bytes) -> bool:
    """Whether another write could still fall in the same tick of the file system's clock, and go unseen."""
    now = time.time_ns()
    moments = (int(moment) for one in stamp.split(b",") for moment in one.split()[:2])
    return any(abs(now - moment) < (_SECOND // 20 if moment % _SECOND else 3 * _SECOND) for moment in moments)


def checksum(*paths: str) -> bytes:
    from hashlib import sha256

    return sha256(b"".join(sha256(content(path)).digest() for path in paths)).digest()[:16]


def content(path: str) -> bytes:
    """Return a file's bytes or a folder's names, and nothing for what cannot be read."""
    try:
        if os.path.isdir(path):
            return b"/".join(sorted(os.listdir(os.fsencode(path))))
        if not os.path.isfile(path) or os.path.getsize(path) > MAX_FILE_BYTES:
            return b""
        with open(path, "rb") as stream:
            return stream.read()
    except (OSError, ValueError):
        return b""


def touches(file: StoreFile, paths: set[str]) -> bool:
    """Whether a path is the file or something it depends on, or lies above or inside one of those."""
    for own in (file.path, *file.depends):
        if own in paths:
            return True
        inside = own + os.sep
        if any(own.startswith(path + os.sep) or path.startswith(inside) for path in paths):
            return True
    return False
