"""This module reads what a project's latest commits did to its files, in one call of git."""

import hashlib
import os
import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from memo_tui.git import OFFLINE, find_repository, run_git
from memo_tui.model import Code, Refusal

MOST_COMMITS = 3000
_SECONDS = 10
_TIPS = ("HEAD", "--branches", "--")  # an agent's notes are shared by all local branches
_MOST_RENAMES = 200  # files in one commit that git compares by content
_CLOSES = re.compile(
    r"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? #(\d+)\b(?!\W{0,3}(?:in )?part)", re.IGNORECASE
)


class Departure(NamedTuple):
    """A departure is the commit that last deleted or renamed a file."""

    commit: str
    day: date
    order: int  # 0 for the newest commit
    to: str | None


class GitHistory:
    """A history says which files were deleted, renamed, added and changed. Without git it is empty."""

    def __init__(self, root: str) -> None:
        self._root = root
        self.departed: dict[str, Departure] = {}
        self.added: dict[str, int] = {}  # the order of the earliest commit that has the path
        self.closed: dict[str, str] = {}  # issue numbers, and the commit that says it closes each
        self._versions: dict[str, dict[str, date]] = {}  # the day of each blob that a path has held
        self._read(iter(self._log().split("\0")))

    def last_change(self, path: str) -> date | None:
        """Return the day of a file's last commit, unless it has been changed since."""
        if not (versions := self._versions.get(path)):
            return None
        try:
            with open(os.path.join(self._root, path), "rb") as file:
                content = file.read()
        except OSError:
            return None
        algorithm = "sha1" if len(next(iter(versions))) == 40 else "sha256"
        forms = {content, content.replace(b"\r\n", b"\n")}  # git may store other line ends
        blobs = (hashlib.new(algorithm, b"blob %d\0%b" % (len(form), form)).hexdigest() for form in forms)
        return max((versions[blob] for blob in blobs if blob in versions), default=None)

    def _log(self) -> str:
        options = (f"--max-count={MOST_COMMITS}", "--raw", "--root", "--no-abbrev", "--no-color", "-z")
        shape = ("--format=%x01%H %as %B", "--encoding=UTF-8", "--relative", "--no-ext-diff")
        # A partial clone lacks the contents that git compares to find a rename.
        for renames in (("-M", f"-l{_MOST_RENAMES}"), ("-M100%",)):
            try:
                output = run_git(
                    self._root, "log", *options, *shape, *renames, *_TIPS, env=OFFLINE, timeout=_SECONDS
                )
                return os.fsdecode(output)
            except Refusal as refusal:
                if refusal.code == Code.GIT_KILLED:
                    break
        return ""

    def _read(self, fields: Iterator[str]) -> None:
        commit, day, order = "", date.max, -1
        for field in fields:
            if (field := field.lstrip("\n")).startswith("\x01"):
                commit, order = field[1:8], order + 1
                stamp, _, message = field.partition(" ")[2].partition(" ")
                day = date.fromisoformat(stamp) if len(stamp) == 10 else day
                self.closed |= dict.fromkeys(_CLOSES.findall(message), commit)
            elif field.startswith(":"):
                *_, blob, status = field.split(" ")
                old = path = next(fields)
                if status[0] == "R":
                    path = next(fields)
                if status[0] in "DR":
                    self.departed.setdefault(
                        old, Departure(commit, day, order, None if old == path else path)
                    )
                if status[0] in "AR":
                    self.added[path] = order
                self._versions.setdefault(path, {}).setdefault(blob, day)


class Histories:
    """This cache keeps each project's history until its HEAD moves, since the app checks again and again."""

    def __init__(self) -> None:
        self._read: dict[str, tuple[object, GitHistory]] = {}

    def of(self, root: str) -> GitHistory:
        repository = find_repository(root)
        try:
            moves = os.stat(os.path.join(repository.git_dir if repository else root, "logs", "HEAD"))
            stamp: object = (moves.st_mtime_ns, moves.st_size)
        except OSError:
            stamp = object()  # without a reflog, nothing says that HEAD has stayed
        if root not in self._read or self._read[root][0] != stamp:
            self._read[root] = (stamp, GitHistory(root))
        return self._read[root][1]
