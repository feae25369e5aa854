"""Private files that are cheap to lose. They are replaced whole but not synced, so hundreds take no time."""

import os
from collections.abc import Collection
from contextlib import suppress

from memo_tui.storage.atomic import BINARY, temporary_for, write_all
from memo_tui.storage.state import PRIVATE


def write_copy(path: str, data: bytes) -> None:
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
