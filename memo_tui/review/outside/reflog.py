"""This module tells what git brought into a file from what someone wrote and committed on this machine."""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from memo_tui.git import OFFLINE, Repository, find_repository, read_blobs, run_git
from memo_tui.model import MAX_FILE_BYTES, Refusal

Versions = tuple[bytes | None, bytes | None]
_BRINGING = ("checkout", "pull", "merge", "rebase", "reset", "clone", "commit (merge)")
_COMMITTING = ("commit", "cherry-pick", "revert", "am")
_UNFINISHED = ("MERGE_HEAD", "rebase-merge", "rebase-apply")
_LOCK_SECONDS = 10  # an older lock is a leftover, or a commit that waits for its message
_MOST_ENTRIES = 5000


class LogEntry(NamedTuple):
    """This is one entry of a reflog."""

    commit: str
    time: int
    message: str


class Move(NamedTuple):
    """A move of HEAD changed a file from `old` to `new`. `local` are other work trees' commits in it."""

    old: bytes | None
    new: bytes | None
    local: list[Versions]


class Reflog:
    """Git is asked for the reflog, since a repository may keep it in files or in a reftable."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self.paths = [
            os.path.join(repository.git_dir, name) for name in ("logs/HEAD", "reftable/tables.list")
        ]
        self.unfinished_marks = [os.path.join(repository.git_dir, name) for name in _UNFINISHED]

    def is_unfinished(self) -> bool:
        """Say whether a merge or a rebase is under way, which is not logged until it is settled."""
        return any(map(os.path.exists, self.unfinished_marks))

    def is_writing(self) -> bool:
        """Say whether git is at work, since it writes the files first and the reflog last."""
        for name in ("index.lock", "HEAD.lock", "reftable/tables.list.lock"):
            with suppress(OSError):
                age = time.time() - os.path.getmtime(os.path.join(self._repository.git_dir, name))
                if abs(age) < _LOCK_SECONDS:
                    return True
        return False

    def is_work_tree_since(self, moment: float) -> bool:
        """Say whether this is a linked work tree that was added after that moment."""
        is_linked = self._repository.git_dir != self._repository.common_dir
        return is_linked and bool(self._entries) and self._entries[0].time >= int(moment)

    @cached_property
    def mark(self) -> str:
        """Name the newest entry by its time, and its number among those of that second."""
        if not self._entries:
            return ""
        moment = self._entries[-1].time
        return f"@{moment} {sum(entry.time == moment for entry in self._entries)}"

    def content_at(self, path: str, mark: str) -> bytes | None:
        """Return the file as HEAD had it at a mark."""
        with suppress(Refusal):
            if read := self._position(mark):
                return self._contents(path, [self._entries[read - 1].commit])[0]
        return None

    def moves(self, path: str, mark: str) -> Iterator[Move]:
        """Yield each checkout, pull, merge and the like since the mark that changed the file."""
        entries = self._entries
        places = [
            at
            for at in range(self._position(mark), len(entries))
            if (entries[at].message.startswith(_BRINGING) or not entries[at].message)
            and (entries[at - 1].commit != entries[at].commit if at else not mark)
        ]
        ends = [
            commit for at in places for commit in (entries[at - 1].commit if at else "", entries[at].commit)
        ]
        contents = self._contents(path, ends)
        for at, old, new in zip(places, contents[::2], contents[1::2], strict=True):
            if old != new:
                yield Move(old, new, self._local(path, at) if at else [])

    def namesakes(self, path: str) -> list[str]:
        """Return the file's path in each other work tree of the repository."""
        listing = os.fsdecode(self._git("worktree", "list", "--porcelain")).splitlines()
        tops = {line.removeprefix("worktree ") for line in listing if line.startswith("worktree ")}
        others = (top for top in sorted(tops) if os.path.realpath(top) != self._repository.top)
        return [os.path.join(top, self._name(path)) for top in others]

    @cached_property
    def _entries(self) -> list[LogEntry]:
        return self._log("HEAD")[::-1]

    @cached_property
    def _committed_anywhere(self) -> set[str]:
        """Return the commits that were made in any work tree, as far as a reflog still says so."""
        return {entry.commit for entry in self._log("--all") if _made_a_commit(entry.message)}

    def _log(self, refs: str) -> list[LogEntry]:
        form = ("--walk-reflogs", "--date=unix", "--format=%H %gd %gs", f"--max-count={_MOST_ENTRIES}")
        try:
            lines = self._git("log", *form, refs, "--").decode(errors="replace").split("\n")[:-1]
        except Refusal:  # no commit yet, or no git
            return []
        fields = ([*line.split(" ", 2), ""] for line in lines)
        return [LogEntry(one[0], int(one[1].rpartition("{")[2].rstrip("}")), one[2]) for one in fields]

    def _position(self, mark: str) -> int:
        """Return how many entries a mark has read. One of format 1 starts with that number."""
        first, _, number = mark.partition(" ")
        if not (first.startswith("@") and first[1:].isdecimal() and number.isdecimal()):
            return min(int(first), len(self._entries)) if first.isdecimal() else 0
        moment = int(first[1:])
        if same := [at for at, entry in enumerate(self._entries) if entry.time == moment][: int(number)]:
            return same[-1] + 1
        return sum(entry.time < moment for entry in self._entries)  # the marked one has expired

    def _local(self, path: str, at: int) -> list[Versions]:
        """Return the file around each commit of another work tree that first arrives with this entry."""
        entry = self._entries[at]
        wanted = [entry.commit, *{f"^{earlier.commit}" for earlier in self._entries[:at]}]
        asking = ("rev-list", "--no-merges", "--ignore-missing", "--stdin")
        stdin, name = "\n".join([*wanted, ""]).encode(), self._name(path)
        arrived = self._git(*asking, "--", name, stdin=stdin).decode().split()
        own = {one.commit for one in self._entries if _made_a_commit(one.message)}
        if not (arrived := [commit for commit in arrived if commit not in own]):
            return []
        local = self._committed_anywhere
        if "merge" in entry.message.partition(":")[0]:
            # A work tree's reflog goes when it is removed. What no remote has can only be from here.
            remote = ("--not", "--remotes", "FETCH_HEAD", "--not")
            local = local | set(self._git(*asking[:-1], *remote, "--stdin", stdin=stdin).decode().split())
        contents = self._contents(path, [end for c in arrived if c in local for end in (f"{c}^", c)])
        return list(zip(contents[::2], contents[1::2], strict=True))

    def _contents(self, path: str, commits: Sequence[str]) -> list[bytes | None]:
        name = self._name(path)
        if not commits or "\n" in name:
            return [None] * len(commits)
        asked = os.fsencode("".join(f"{commit or '0' * 40}:{name}\n" for commit in commits))
        answers = self._git("cat-file", "--batch-check", stdin=asked).split(b"\n")[: len(commits)]
        blobs = [_blob(answer) for answer in answers]
        contents = read_blobs(self._repository.top, set(filter(None, blobs)), OFFLINE)
        return [contents.get(blob) for blob in blobs]

    def _name(self, path: str) -> str:
        return os.path.relpath(os.path.realpath(path), self._repository.top).replace(os.sep, "/")

    def _git(self, *arguments: str, stdin: bytes = b"") -> bytes:
        return run_git(self._repository.top, *arguments, stdin=stdin, env=OFFLINE)


def _made_a_commit(message: str) -> bool:
    action = message.partition(":")[0]
    return action.startswith(_COMMITTING) or action.endswith(("(pick)", "(squash)", "(fixup)", "(continue)"))


def _blob(answer: bytes) -> bytes:
    """Return the blob's id, which is empty when the commit has no such file."""
    fields = answer.split()
    found = len(fields) == 3 and fields[1] == b"blob" and fields[2].isdigit()
    return fields[0] if found and int(fields[2]) <= MAX_FILE_BYTES else b""


class Reflogs:
    """This finds each folder's repository once, for one pass over many files."""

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
