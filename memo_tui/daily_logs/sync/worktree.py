"""This module looks after the worktree that mem-sync's own script keeps in this clone, and treats as its
base.
"""

import os
from contextlib import suppress

from memo_tui.daily_logs.sync.contents import FOLDER
from memo_tui.git import GitFailed, Repository, find_repository, run_git
from memo_tui.model import Refusal
from memo_tui.text.display import short_path

_UNFINISHED = ("rebase-merge", "rebase-apply", "MERGE_HEAD")


class ScriptWorktree:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._path = os.path.join(repository.common_dir, "memories-worktree")
        found = find_repository(self._path)
        self._git_dir = found.git_dir if found and found.top == self._path else None

    def ensure_at_rest(self) -> None:
        if self._git_dir is None:
            return
        where = f"mem-sync's worktree {short_path(self._path)}"
        if any(os.path.exists(os.path.join(self._git_dir, name)) for name in _UNFINISHED):
            raise Refusal(f"{where} is in a rebase or merge; finish or abort that there, then sync again")
        if run_git(self._path, "status", "--porcelain"):
            raise Refusal(f"{where} has uncommitted changes; commit or discard them there, then sync again")

    def head(self, branch: str) -> str | None:
        """Return the worktree's commit, if it is on that branch and serves only one folder."""
        if self._git_dir is None or self._folders() > 1:
            return None
        commit, name = (
            run_git(self._path, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD").decode().split()
        )
        return commit if name == f"refs/heads/{branch}" else None

    def advance(self, commit: str) -> None:
        """Move the worktree, but only to a commit that the folder has taken in whole.

        Staying behind is safe, too.
        """
        with suppress(GitFailed):
            run_git(self._path, "reset", "--quiet", "--keep", commit)

    def _folders(self) -> int:
        lines = os.fsdecode(run_git(self._repository.top, "worktree", "list", "--porcelain")).splitlines()
        tops = [line.removeprefix("worktree ") for line in lines if line.startswith("worktree ")]
        name = os.path.basename(self._path)
        return sum(os.path.isdir(os.path.join(top, FOLDER)) for top in tops if os.path.basename(top) != name)
