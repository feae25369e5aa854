"""What git brought into a file by checkout, pull or merge, as against what someone wrote and committed."""

import os
import time
from functools import cached_property

from memo_tui.git import OFFLINE, Repository, find_repository, read_blobs, run_git
from memo_tui.model import MAX_FILE_BYTES
from memo_tui.review.outside.baseline import short_hash

_BRINGING = (b"checkout", b"pull", b"merge", b"rebase", b"reset", b"clone", b"commit (merge)")
_UNFINISHED = ("MERGE_HEAD", "rebase-merge", "rebase-apply")
_LOCK_SECONDS = 10  # an older lock is a leftover, or a commit that waits for its message
_MOST_MOVES = 2000


class Reflog:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self.path = os.path.join(repository.git_dir, "logs", "HEAD")
        self.unfinished_marks = [os.path.join(repository.git_dir, name) for name in _UNFINISHED]

    def is_unfinished(self) -> bool:
        """A merge or a rebase is not in the reflog until its conflicts are settled."""
        return any(map(os.path.exists, self.unfinished_marks))

    def is_writing(self) -> bool:
        """Git writes the files first and the reflog last."""
        for name in ("index.lock", "HEAD.lock"):
            try:
                if (
                    abs(time.time() - os.path.getmtime(os.path.join(self._repository.git_dir, name)))
                    < _LOCK_SECONDS
                ):
                    return True
            except OSError:
                continue
        return False

    @cached_property
    def _lines(self) -> list[bytes]:
        try:
            with open(self.path, "rb") as file:
                return file.read().split(b"\n")[:-1]
        except OSError:
            return []

    @cached_property
    def mark(self) -> str:
        return f"{len(self._lines)} {short_hash(repr(self._lines[-1]))}" if self._lines else ""

    def brought(self, path: str, mark: str) -> list[tuple[bytes | None, bytes | None]]:
        """The file before and after each move of HEAD since the mark that changed it."""
        name = os.fsencode(os.path.relpath(os.path.realpath(path), self._repository.top).replace(os.sep, "/"))
        moves = [
            line.split(b" ", 2)[:2]
            for line in self._since(mark)
            if line.partition(b"\t")[2].startswith(_BRINGING)
        ]
        commits = [commit for move in moves[-_MOST_MOVES:] if len(set(move)) == 2 for commit in move]
        if not commits or b"\n" in name:
            return []
        asked = b"".join(b"%s:%s\n" % (commit, name) for commit in commits)
        answers = run_git(self._repository.top, "cat-file", "--batch-check", stdin=asked, env=OFFLINE).split(
            b"\n"
        )
        blobs = [_blob(answer) for answer in answers[: len(commits)]]
        changes = [(old, new) for old, new in zip(blobs[::2], blobs[1::2], strict=True) if old != new]
        contents = read_blobs(self._repository.top, {b for change in changes for b in change if b}, OFFLINE)
        return [(contents.get(old), contents.get(new)) for old, new in changes]

    def _since(self, mark: str) -> list[bytes]:
        count, _, last = mark.partition(" ")
        # Expiry drops lines from the top, so the marked one may have moved up.
        for end in range(min(int(count or 0), len(self._lines)), 0, -1):
            if short_hash(repr(self._lines[end - 1])) == last:
                return self._lines[end:]
        return self._lines


def _blob(answer: bytes) -> bytes:
    """Empty when the commit has no such file."""
    fields = answer.split()
    found = len(fields) == 3 and fields[1] == b"blob" and fields[2].isdigit()
    return fields[0] if found and int(fields[2]) <= MAX_FILE_BYTES else b""


class Reflogs:
    """Finds each folder's repository once, for one pass over many files."""

    def __init__(self) -> None:
        self._repositories: dict[str, Repository | None] = {}
        self._reflogs: dict[Repository, Reflog] = {}

    def of(self, path: str) -> Reflog | None:
        return self._around(os.path.dirname(os.path.realpath(path)))

    def of_folder(self, folder: str) -> Reflog | None:
        return self._around(os.path.realpath(folder))

    def _around(self, folder: str) -> Reflog | None:
        if folder not in self._repositories:
            self._repositories[folder] = find_repository(folder)
        repository = self._repositories[folder]
        return repository and self._reflogs.setdefault(repository, Reflog(repository))
