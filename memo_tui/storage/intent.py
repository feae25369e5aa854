"""This module records what the writer is about to do and how far it has come, so that a change can be
completed after a crash.
"""

import base64
import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from memo_tui.model import Commit, Write
from memo_tui.storage import UNFINISHED, locks
from memo_tui.storage.atomic import BINARY, PRIVATE, sync, write_all, write_atomically
from memo_tui.storage.journal import Record, hunks_from, record_from, to_json
from memo_tui.storage.state import refuse_os_errors

GIT_SECONDS = 120  # the longest that a git of ours may work on after its step began


class Intent(NamedTuple):
    record: Record
    steps: tuple[Write | Commit, ...]
    heads: dict[str, str | None]  # of each repository, before the change


class Progress:
    """Progress is the first line of the intent's file. It is overwritten in place, which a full disk allows.

    All steps before `made` have happened and none after it has; only the files can tell of that one.
    """

    def __init__(self, path: str, descriptor: int, made: int, in_git: bool) -> None:
        self.made = made
        self.git_since = os.fstat(descriptor).st_mtime if in_git else None
        self.descriptor = descriptor  # locked, and inherited by our git, which may outlive us
        self.settled = False
        self._path = path

    def note(self, made: int, *, in_git: bool = False) -> None:
        if in_git or self.git_since or made != self.made:
            with refuse_os_errors(self._path):
                os.lseek(self.descriptor, 0, os.SEEK_SET)
                write_all(self.descriptor, _first_line(made, in_git))
                sync(self.descriptor)
            self.made, self.git_since = made, time.time() if in_git else None


def is_pending(data_dir: str) -> bool:
    return os.path.exists(_path(data_dir))


@contextmanager
def begun(data_dir: str, intent: Intent) -> Iterator[Progress]:
    steps = [
        step
        if isinstance(step, Commit)
        else step._replace(before=_text(step.before), after=_text(step.after))
        for step in intent.steps
    ]
    body = json.dumps(
        {"record": to_json(intent.record), "steps": to_json(tuple(steps)), "heads": intent.heads}
    ).encode()
    with refuse_os_errors(data_dir):
        write_atomically(_path(data_dir), _first_line(0, False) + body, PRIVATE)
    with _opened(_path(data_dir), 0, False, None) as progress:
        yield progress


@contextmanager
def resumed(data_dir: str, wait: float | None) -> Iterator[tuple[Intent, Progress] | None]:
    """Yield the change that a crash left, if any, with its progress."""
    path = _path(data_dir)
    try:
        with open(path, "rb") as file:
            made, in_git = map(int, file.readline().split())
            data = json.load(file)
        intent = Intent(record_from(data["record"]), tuple(map(_step, data["steps"])), dict(data["heads"]))
    except (FileNotFoundError, TypeError, KeyError, ValueError, AttributeError):
        with suppress(FileNotFoundError):
            os.unlink(path)
    else:
        with _opened(path, made, bool(in_git), wait) as progress:
            yield intent, progress
        return
    yield None


@contextmanager
def _opened(path: str, made: int, in_git: bool, wait: float | None) -> Iterator[Progress]:
    descriptor = os.open(path, os.O_RDWR | BINARY)
    try:
        if sys.platform != "win32":
            stale = time.time() - os.fstat(descriptor).st_mtime > GIT_SECONDS
            locks.wait_for(lambda: locks.try_lock(descriptor) or stale or not in_git, path, wait)
        progress = Progress(path, descriptor, made, in_git)
        yield progress
    finally:
        os.close(descriptor)
    if progress.settled:
        with suppress(OSError):  # the next start finds that nothing is left to do
            os.unlink(path)


def _path(data_dir: str) -> str:
    return os.path.join(data_dir, UNFINISHED, "intent")


def _first_line(made: int, in_git: bool) -> bytes:
    return b"%09d %d\n" % (made, in_git)


def _text(content: bytes | None) -> Any:
    return None if content is None else base64.b64encode(content).decode()


def _step(data: dict[str, Any]) -> Write | Commit:
    if "repository" in data:
        return Commit(data["repository"], data["message"], tuple(data["paths"]))
    before, after = (
        None if data[key] is None else base64.b64decode(data[key]) for key in ("before", "after")
    )
    return Write(data["path"], before, after, hunks_from(data["hunks"]), data.get("mode"), data.get("link"))
