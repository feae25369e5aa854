"""This module makes commits in stores that are git repositories."""

import errno
import os
import time
from collections.abc import Sequence
from contextlib import suppress

from memo_tui import clock
from memo_tui.git import GitFailed, find_repository, run_git
from memo_tui.model import Code, Commit, Refusal
from memo_tui.storage.intent import GIT_SECONDS
from memo_tui.storage.state import refuse_os_errors

_NAME, _EMAIL = "memo-tui", "memo-tui@localhost"
_ROOM_BYTES = 1 << 20
SETTLE_SECONDS = 1.0  # in which a living git would be done with its lock


def head(repository: str) -> str | None:
    """Return the current commit.

    It refuses when git is missing, so a change can stop before it writes anything.
    """
    try:
        return run_git(repository, "rev-parse", "--verify", "-q", "HEAD").decode().strip()
    except GitFailed:
        return None


def commit(step: Commit, lock: int, *options: str) -> None:
    """Commit just these paths. Nothing else that is staged rides along, and nothing stays staged.

    Git inherits the locked descriptor, which shows after a crash whether it is still at work.
    """
    started = time.time()
    moment = clock.now().isoformat(timespec="seconds")
    identity = {
        f"GIT_{role}_{key}": value
        for role in ("AUTHOR", "COMMITTER")
        for key, value in (("NAME", _NAME), ("EMAIL", _EMAIL), ("DATE", moment))
    }
    # A signing prompt would hang the app, and a detached clean-up would outlive the store's lock.
    settings = ("-c", "commit.gpgSign=false", "-c", "gc.auto=0", "-c", "maintenance.auto=false")
    command = ("commit", "-q", "--only", "--allow-empty", "--cleanup=verbatim", "-F", "-")
    message = step.message.rstrip("\n") + "\n"
    try:
        arguments = (*settings, *command, *options, "--", *_staged(step, lock))
        run_git(step.repository, *arguments, stdin=message.encode(), env=identity, inherits=lock)
    except GitFailed as failure:
        if failure.code == Code.GIT_KILLED:
            clear_dead_locks(step.repository, started)
        unstage([step], lock)
        _refuse_if_full(step.repository)
        raise GitFailed(f"The commit was refused ({failure.message}); mend that and try again") from None


def take_back(step: Commit, since: str | None, lock: int) -> None:
    """Make git agree with the step's files, which are as they were before it. Only a full disk refuses."""
    try:
        if was_made(step, since) and run_git(step.repository, "status", "--porcelain", "--", *step.paths):
            subject = step.message.partition("\n")[0]
            # The hook that refused the rest of the change would refuse this too, and leave half of it.
            commit(step._replace(message=f"undo {subject}\n\naction: undo"), lock, "--no-verify")
        elif run_git(step.repository, "diff", "--cached", "--name-only", "--", *step.paths):
            run_git(step.repository, "reset", "-q", "--", *step.paths, inherits=lock)
    except Refusal:  # the files are right all the same
        _refuse_if_full(step.repository)


def _refuse_if_full(repository: str) -> None:
    """Refuse when the disk is full, which git has many ways to say."""
    import shutil

    with refuse_os_errors(repository):
        if os.path.isdir(repository) and shutil.disk_usage(repository).free < _ROOM_BYTES:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def _staged(step: Commit, lock: int) -> list[str]:
    """Stage the paths, and return them without any that is neither on disk nor known to git."""
    present = [path for path in step.paths if os.path.lexists(os.path.join(step.repository, path))]
    if present:
        run_git(step.repository, "add", "-f", "--", *present, inherits=lock)
    gone = [path for path in step.paths if path not in present]
    return present + [path for path in gone if run_git(step.repository, "ls-files", "--", path)]


def was_made(step: Commit, since: str | None) -> bool:
    try:
        log = run_git(step.repository, "log", "-z", "--format=%B", f"{since}..HEAD" if since else "HEAD")
    except GitFailed:  # no commit yet, or the repository is gone
        return False
    return step.message.strip().encode() in log


def clear_dead_locks(repository: str, started: float) -> None:
    """Remove the locks of a git of ours that was killed. The caller holds the store's lock.

    They are ours if they appeared during our git step and nobody has finished with them a second later.
    """
    found = find_repository(repository)
    if found is None:
        return
    heads = os.path.join(found.common_dir, "refs", "heads")

    def dead() -> list[str]:
        paths = []
        for folder in (found.git_dir, heads):
            with suppress(OSError), os.scandir(folder) as items:
                paths += [
                    item.path
                    for item in items
                    if item.name.endswith(".lock")
                    and (folder == heads or item.name.startswith(("index.", "HEAD.", "next-index-")))
                    and started - 1 <= item.stat().st_mtime <= started + GIT_SECONDS
                ]
        return paths

    deadline = time.monotonic() + SETTLE_SECONDS
    while dead() and time.monotonic() < deadline:
        time.sleep(0.05)
    for path in dead():
        with suppress(FileNotFoundError):
            os.unlink(path)


def unstage(made: Sequence[Commit], lock: int) -> None:
    """Make the index agree with HEAD for these paths, after a git that failed or was killed."""
    for step in made:
        with suppress(Refusal):
            run_git(step.repository, "reset", "-q", "--", *step.paths, inherits=lock)
