"""This module keeps our data folder private, of a known format, and written by one of us at a time."""

import json
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from memo_tui.model import Code, Refusal
from memo_tui.storage import UNFINISHED
from memo_tui.storage.atomic import PRIVATE, remove_all_leftovers, write_atomically
from memo_tui.storage.locks import file_lock
from memo_tui.text.display import short_path

FORMAT = 1
# Long, because the wait is only for others of us, who each give up on a store's lock sooner.
_WAIT_SECONDS = 60
_held = threading.local()


def ensure_known_format(data_dir: str) -> bool:
    """Refuse state that a newer release wrote. Return False when the folder has no format mark yet."""
    try:
        with open(os.path.join(data_dir, "format"), "rb") as file:
            found = int(file.read(32))
    except (OSError, ValueError):
        return False
    if found > FORMAT:
        raise Refusal(
            f"{short_path(data_dir)} was written by a newer memo-tui (format {found}, and this one knows "
            f"{FORMAT}); upgrade memo-tui. Nothing was changed",
            code=Code.NEWER_FORMAT,
        )
    return True


@contextmanager
def refuse_os_errors(path: str) -> Iterator[None]:
    """Turn the system's errors into refusals that name the file."""
    try:
        yield
    except OSError as error:
        cause = error.strerror or str(error) or type(error).__name__
        raise Refusal(
            f"Cannot write {short_path(path)}: {cause}; mend that and try again", code=Code.UNWRITABLE
        ) from error


@contextmanager
def state_lock(data_dir: str, wait: float = _WAIT_SECONDS) -> Iterator[None]:
    """Shut out our other threads and processes. A thread that holds the lock may take it again."""
    if getattr(_held, "folder", None) == data_dir:
        yield
        return
    with refuse_os_errors(data_dir):
        ensure_known_format(data_dir)
        os.makedirs(data_dir, mode=0o700, exist_ok=True)
        with file_lock(os.path.join(data_dir, "lock"), wait), _marked_busy(data_dir):
            if not ensure_known_format(data_dir):
                os.chmod(data_dir, 0o700)
                write_atomically(os.path.join(data_dir, "format"), b"%d\n" % FORMAT, PRIVATE)
            outer, _held.folder = getattr(_held, "folder", None), data_dir
            try:
                yield
            finally:
                _held.folder = outer


@contextmanager
def _marked_busy(data_dir: str) -> Iterator[None]:
    """Mark the folder as busy.

    A mark left by a crash tells the next holder to remove temporary files, which hold texts.
    """
    mark = os.path.join(data_dir, UNFINISHED, "busy")
    if os.path.exists(mark):
        remove_all_leftovers(data_dir)
    with suppress(OSError):
        os.makedirs(os.path.dirname(mark), mode=0o700, exist_ok=True)
        os.close(os.open(mark, os.O_WRONLY | os.O_CREAT, PRIVATE))
    try:
        yield
    finally:
        if not is_interrupted():
            with suppress(OSError):
                os.unlink(mark)


def is_interrupted() -> bool:
    """Tell, in a `finally`, whether Ctrl-C was pressed.

    It can cut any cleaning up short, so notes stay, as after a crash.
    """
    return isinstance(sys.exception(), KeyboardInterrupt)


def state_path(data_dir: str, name: str) -> str:
    return os.path.join(data_dir, f"{name}.json")


def read_state(data_dir: str, name: str) -> Any:
    """Return the JSON of a state file, or None when it is missing or damaged."""
    try:
        with open(state_path(data_dir, name), "rb") as file:
            data = file.read()
        ensure_known_format(data_dir)
        return json.loads(data)
    except (OSError, ValueError, RecursionError):
        return None


def write_state(data_dir: str, name: str, value: object) -> None:
    path = state_path(data_dir, name)
    with refuse_os_errors(path):
        if not ensure_known_format(data_dir):
            with state_lock(data_dir):  # it makes the folder and its format mark
                pass
        write_atomically(path, json.dumps(value).encode(), PRIVATE)


def remove_state(data_dir: str, name: str) -> None:
    if os.path.exists(path := state_path(data_dir, name)):
        os.unlink(path)
