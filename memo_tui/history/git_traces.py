"""This module finds what git remembers of a file after the file has forgotten it."""

import os
from collections.abc import Sequence
from functools import cached_property

from memo_tui.git import OFFLINE, find_repository, run_git
from memo_tui.model import Refusal
from memo_tui.text.display import short_path

_NAMED_COMMITS = 3
_SECONDS = 20
_COMMIT_MARK = "\x1e\x1f"


def git_history_note(path: str, secrets: Sequence[str]) -> str | None:
    """A sentence on the commits that hold one of these texts, or None when none does."""
    return FileHistory(path).note(secrets)


class FileHistory:
    """Git is asked for the file's whole history, and it is searched here: a secret is never an argument."""

    def __init__(self, path: str) -> None:
        self._path = os.path.realpath(path)  # a link often leads into a repository of dotfiles
        self._repository = find_repository(os.path.dirname(self._path))

    def note(self, secrets: Sequence[str]) -> str | None:
        lines = [max(secret.splitlines(), key=len) for secret in secrets if secret.strip()]
        if not (self._repository and lines):
            return None
        where = short_path(self._repository.top)
        if self._commits is None:
            return f"The git history of {where} could not be read, and may still hold it"
        needles = [line.encode(errors="surrogateescape") for line in lines]
        holding = [name for name, added in self._commits if any(needle in added for needle in needles)]
        if not holding:
            return None
        more = f" and {len(holding) - _NAMED_COMMITS} more" if len(holding) > _NAMED_COMMITS else ""
        commits = f"commit{'s' * (len(holding) > 1)} {', '.join(holding[:_NAMED_COMMITS])}{more}"
        return f"The git history of {where} still holds it ({commits}); if it is a credential, replace it"

    @cached_property
    def _commits(self) -> list[tuple[str, bytes]] | None:
        """Each commit's name, with its message and the lines that it added, oldest first."""
        assert self._repository
        options = ("--all", "--reflog", "--follow", "--patch", "--unified=0", "--text", "--no-color")
        no_commands = ("--no-ext-diff", "--no-textconv")
        form = "--format=%x1e%x1f%h%n%w(0,1,1)%B"
        arguments = ("log", *options, *no_commands, form, "--", self._path)
        try:
            log = run_git(self._repository.top, *arguments, env=OFFLINE, timeout=_SECONDS)
        except Refusal:
            return None
        commits = []
        # Without its zero bytes, the ASCII in a UTF-16 file reads as it does in any other.
        for commit in log.replace(b"\0", b"").split(_COMMIT_MARK.encode())[:0:-1]:
            name, *lines = commit.split(b"\n")
            added = b"\n".join(line for line in lines if line.startswith((b"+", b" ")))
            commits.append((name.decode(errors="replace"), added))
        return commits
