"""This module puts whole files in place, so that a crash leaves the old one or the new one."""

import os
import re
import stat
import sys
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress

PRIVATE = 0o600
BINARY = getattr(os, "O_BINARY", 0)
_TEMPORARY = re.compile(r"\..*\.memo-[0-9a-f]{8}\.tmp", re.DOTALL)


def write_atomically(path: str, data: bytes, mode: int | None = None) -> None:
    """Replace or create the file that a path leads to. `mode` applies only when it is new."""
    real = os.path.realpath(path)
    with staged(real, data, mode) as temporary:
        rename_over(temporary, real)


def create_exclusively(path: str, data: bytes, mode: int | None = None) -> None:
    """Create a file with all its content at once. Raise FileExistsError rather than overwrite."""
    with staged(path, data, mode) as temporary:
        try:
            os.link(temporary, path)
        except FileExistsError:
            raise
        except OSError:  # a file system without hard links
            if os.path.lexists(path):
                raise FileExistsError(path) from None
            os.rename(temporary, path)
    sync_folder(os.path.dirname(path))


@contextmanager
def staged(path: str, data: bytes, mode: int | None = None) -> Iterator[str]:
    """Yield a synced, hidden file beside `path`, with its mode and owner. It is gone afterwards."""
    os.makedirs(os.path.dirname(path), exist_ok=True)
    temporary = temporary_for(path)
    original = os.stat(path) if os.path.exists(path) else None
    mode = stat.S_IMODE(original.st_mode) if original else mode
    try:
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | BINARY
        descriptor = os.open(temporary, flags, 0o666 if mode is None else PRIVATE)
        try:
            write_all(descriptor, data)
            sync(descriptor)
        finally:
            os.close(descriptor)
        if original and sys.platform != "win32":
            with suppress(OSError):
                os.chown(temporary, original.st_uid, original.st_gid)
        if original and sys.platform == "linux":  # access lists are among these
            with suppress(OSError):
                for name in os.listxattr(path):
                    with suppress(OSError):
                        os.setxattr(temporary, name, os.getxattr(path, name))
        if mode is not None:
            with suppress(PermissionError):  # a file system without modes
                os.chmod(temporary, mode)
        yield temporary
    finally:
        with suppress(FileNotFoundError):
            os.unlink(temporary)


def write_copy(path: str, data: bytes) -> None:
    """Replace a private file that is cheap to lose. It is not synced, so hundreds take no time."""
    temporary = temporary_for(path)
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | BINARY
    try:
        descriptor = os.open(temporary, flags, PRIVATE)
    except FileNotFoundError:
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        descriptor = os.open(temporary, flags, PRIVATE)
    try:
        try:
            write_all(descriptor, data)
        finally:
            os.close(descriptor)
        os.replace(temporary, path)
    except OSError:
        remove_copy(temporary)
        raise


def remove_copy(path: str) -> None:
    with suppress(FileNotFoundError):
        os.unlink(path)


def keep_only(folder: str, names: Collection[str]) -> None:
    for name in os.listdir(folder):
        if name not in names:
            remove_copy(os.path.join(folder, name))


def rename_over(temporary: str, path: str) -> None:
    _patiently(os.replace, temporary, path)
    sync_folder(os.path.dirname(path))


def delete(path: str) -> None:
    _patiently(os.unlink, path)
    sync_folder(os.path.dirname(path))


def remove_empty_folders(folders: Iterable[str]) -> None:
    """Remove the folders, inner ones first. A folder that holds anything stays."""
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):
            os.rmdir(folder)


def _patiently(call: Callable[..., None], *paths: str) -> None:
    # Windows refuses while a reader has the file open, which is rarely for long.
    for _ in range(50 if sys.platform == "win32" else 0):
        with suppress(PermissionError):
            return call(*paths)
        time.sleep(0.02)
    return call(*paths)


def append(path: str, data: bytes, mode: int = 0o666) -> None:
    descriptor = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT | BINARY, mode)
    try:
        append_to(descriptor, data)
    finally:
        os.close(descriptor)


def append_to(descriptor: int, data: bytes) -> None:
    """Append in one synced write, which no other appender can tear. One that fails is taken back."""
    written = os.write(descriptor, data)
    start = os.lseek(descriptor, 0, os.SEEK_CUR) - written
    try:
        while written < len(data):
            written += os.write(descriptor, data[written:])
        sync(descriptor)
    except OSError:
        if os.fstat(descriptor).st_size == start + written:
            os.ftruncate(descriptor, start)
        elif written == len(data):
            return  # it stands between others' lines, so calling it a failure would get it written twice
        raise


def read_all(descriptor: int) -> bytes:
    with open(descriptor, "rb", closefd=False) as file:
        file.seek(0)
        return file.read()


def write_all(descriptor: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        rest = rest[os.write(descriptor, rest) :]


def sync(descriptor: int) -> None:
    if sys.platform == "darwin":  # its fsync leaves the data in the drive's cache
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def sync_folder(folder: str) -> None:
    with suppress(OSError):  # Windows and some network file systems cannot
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def temporary_for(path: str) -> str:
    return os.path.join(os.path.dirname(path), f"{_prefix(path)}{os.urandom(4).hex()}.tmp")


def remove_leftovers(path: str) -> None:
    """Delete the temporary files that a crash left beside that path."""
    folder, prefix = os.path.dirname(path), _prefix(path)
    with suppress(OSError):
        _remove_temporaries(folder, [name for name in os.listdir(folder) if name.startswith(prefix)])


def remove_all_leftovers(own_folder: str) -> None:
    for folder, _, names in os.walk(own_folder):
        _remove_temporaries(folder, names)


def _remove_temporaries(folder: str, names: list[str]) -> None:
    for name in filter(_TEMPORARY.fullmatch, names):
        with suppress(OSError):
            os.unlink(os.path.join(folder, name))


def _prefix(path: str) -> str:
    return f".{os.path.basename(path)[:50]}.memo-"
