"""Commits in stores that are git repositories."""

import os
import time
from collections.abc import Sequence
from contextlib import suppress

from memo_tui import clock
from memo_tui.git import GitFailed, find_repository, run_git
from memo_tui.model import Commit, Refusal

_NAME, _EMAIL = "memo-tui", "memo-tui@localhost"


def head(repository: str) -> str | None:
    """Raises a Refusal when git is missing, so a change can stop before it writes anything."""
    try:
        return run_git(repository, "rev-parse", "--verify", "-q", "HEAD").decode().strip()
    except GitFailed:
        return None


def commit(step: Commit) -> None:
    """Commit just these paths. Nothing else that is staged rides along, and nothing stays staged."""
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
        paths = _staged(step)
        run_git(step.repository, *settings, *command, "--", *paths, stdin=message.encode(), env=identity)
    except GitFailed as failure:
        unstage([step])
        raise GitFailed(f"The commit was refused ({failure.message}); mend that and try again") from None


def _staged(step: Commit) -> list[str]:
    """Stage the paths, and return them without any that is neither on disk nor known to git."""
    present = [path for path in step.paths if os.path.lexists(os.path.join(step.repository, path))]
    if present:
        run_git(step.repository, "add", "-f", "--", *present)
    gone = [path for path in step.paths if path not in present]
    return present + [path for path in gone if run_git(step.repository, "ls-files", "--", path)]


def was_made(step: Commit, since: str | None) -> bool:
    if head(step.repository) is None:
        return False
    log = run_git(step.repository, "log", "-z", "--format=%B", f"{since}..HEAD" if since else "HEAD")
    return any(message.startswith(step.message.strip().encode()) for message in log.split(b"\0"))


def clear_dead_locks(repository: str, started: float) -> None:
    """Remove the locks of a git of ours that was killed. The caller holds the store's lock.

    They are ours if they appeared during our change and nobody has finished with them a second later.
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
                    and started - 1 <= item.stat().st_mtime <= started + 120
                ]
        return paths

    deadline = time.monotonic() + 1
    while dead() and time.monotonic() < deadline:
        time.sleep(0.05)
    for path in dead():
        with suppress(FileNotFoundError):
            os.unlink(path)


def unstage(made: Sequence[Commit]) -> None:
    """Make the index agree with HEAD for these paths, after a git that failed or was killed."""
    for step in made:
        with suppress(Refusal):
            run_git(step.repository, "reset", "-q", "--", *step.paths)
