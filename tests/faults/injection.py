"""Faults at the system calls that change a disk, put in from outside the product."""

import errno
import gc
import mmap
import os
import signal
import subprocess
import threading
import traceback
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support import write

SOAK = bool(os.environ.get("MEMO_SOAK"))
needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="kills forked processes")

_CALLS = ("open", "write", "fsync", "ftruncate", "replace", "rename", "link", "unlink", "mkdir", "rmdir")
# Git's hooks stop it at the moments when it holds the index, holds the branch, and has finished.
_MOMENTS_OF_GIT = ("pre-commit", "reference-transaction", "post-commit", "outliving")
TAKE_ROOM = ("open", "write", "half of write", "fsync", "link", "mkdir")


@contextmanager
def intercepted(at_point):
    """Call `at_point(name, start)` before each call, and again for each way to stop half-way through it.

    Every change to the disk is such a call, so the point before one is also the point after the last.
    """
    thread = threading.get_ident()

    def wrapped(name, real):
        def call(*arguments, **options):
            if threading.get_ident() == thread and _changes_disk(name, arguments):
                at_point(name, lambda: None)
                if name == "write" and len(arguments[1]) > 1:
                    half = arguments[1][: len(arguments[1]) // 2]
                    if written := at_point("half of write", lambda: real(arguments[0], half)):
                        return written
            return real(*arguments, **options)

        return call

    def run(command, real=subprocess.run, **options):
        if command[0] == "git" and {"add", "commit", "reset"} & set(command):
            at_point("git", lambda: None)
            if "commit" in command:
                for moment in _MOMENTS_OF_GIT:
                    at_point(f"git {moment}", lambda m=moment: real(_deadly(command, m), **options))
            else:
                at_point("git index", lambda: open(f"{command[2]}/.git/index.lock", "x").close())
        return real(command, **options)

    with pytest.MonkeyPatch.context() as patch:
        for name in _CALLS:
            patch.setattr(os, name, wrapped(name, getattr(os, name)))
        patch.setattr(subprocess, "run", run)
        yield


def _changes_disk(name, arguments):
    if name == "open":
        return arguments[1] & os.O_CREAT and not os.path.exists(arguments[0])
    if name in ("mkdir", "unlink"):
        return os.path.lexists(arguments[0]) == (name == "unlink")
    return True


def _deadly(command, moment):
    """The command with a hook that kills this process, and git too unless it is to outlive us."""
    hooks = Path.home().parent / f"hooks-{moment}"
    script = f"kill -9 {os.getpid()}; sleep 0.2" if moment == "outliving" else f"kill -9 {os.getpid()} $PPID"
    name = "pre-commit" if moment == "outliving" else moment
    write(hooks / name, f"#!/bin/sh\nexec >/dev/null 2>&1\n{script}\n").chmod(0o755)
    return ["git", "-c", f"core.hooksPath={hooks}", *command[1:]]


def points_of(work):
    names = []
    with intercepted(lambda name, start: names.append(name)):
        work()
    return names


def killed_at(number, work, by="SIGKILL"):
    """Do the work in a child that gets a signal at that point, and return the point's name.

    It is empty when the work ended before. A cache that is written in one run only shifts the points.
    """
    points, reached = iter(range(number, -1, -1)), mmap.mmap(-1, 64)

    def at_point(name, start):
        if next(points, None) == 0:
            reached.write(name.encode())
            start()
            signal.raise_signal(signal.Signals[by])

    if not (child := os.fork()):
        try:
            gc.disable()  # a collection would copy every page that it shares with its parent
            signal.signal(signal.SIGINT, signal.default_int_handler)
            with intercepted(at_point):
                work()
            os._exit(0)
        except KeyboardInterrupt:
            os._exit(130)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    name = reached[:].rstrip(b"\0").decode()
    assert code in ((130, -signal.SIGKILL) if name else (0,)), f"the signal at {name!r} did not end the work"
    return name


@contextmanager
def failing_at(number, *, for_good):
    """The disk is full at that point: for a moment, or for all that takes room from then on."""
    points = iter(range(number, -1, -1))
    full = False

    def at_point(name, start):
        nonlocal full
        if next(points, None) == 0 and name in TAKE_ROOM:
            full = for_good
            if name == "half of write":
                return start()  # a short write, as when the room runs out during it
        elif not (full and name in TAKE_ROOM):
            return None
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with intercepted(at_point):
        yield
