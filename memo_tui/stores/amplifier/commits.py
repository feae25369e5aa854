"""Read the store's git history, which is its only record of ids, quotes and dates."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from typing import NamedTuple

from memo_tui.git import GitFailed, run_git
from memo_tui.model import Code, EntryAction, Refusal
from memo_tui.text.display import short_path

WRITING_ACTIONS = ("save", EntryAction.EDIT, "corrected-accept", "topic")
_MEMORY_ID = re.compile(r"\[m-([0-9]{3,6})\]")
_SUBJECT = re.compile(r"(?:(?:forgot|undo|move|restore) )?\[([ms]-[0-9]{3,6})\] ?(.*)")
_ACT = re.compile(r"([a-z-]+) \[([ms]-[0-9]{3,6})\]")


class Record(NamedTuple):
    """A record describes one commit."""

    hash: str
    time: datetime
    author: str
    message: str

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]

    @property
    def action(self) -> str | None:
        return self.field("action")

    @property
    def about(self) -> tuple[str, str] | None:
        """Return the id and the text in the commit's subject."""
        found = _SUBJECT.match(self.subject)
        return (found[1], found[2]) if found else None

    def field(self, key: str) -> str | None:
        _, found, rest = self.message.partition(f"\n{key}: ")
        return rest.partition("\n")[0] if found else None

    def quoted(self, key: str) -> str | None:
        value = self.field(key)
        if value and value.startswith('"'):
            try:
                return str(json.loads(value)).encode(errors="replace").decode()
            except ValueError:
                return value
        return value


class Log:
    def __init__(self, records: Sequence[Record] = ()) -> None:
        self.records = records  # oldest first

    @cached_property
    def highest_id(self) -> int:
        return max((highest_id(record.message) for record in self.records), default=0)

    def names(self, entry_id: str) -> bool:
        return any(f"[{entry_id}]" in record.message for record in self.records)

    def writings(self, memory_id: str) -> Sequence[Record]:
        """Return the commits that gave a memory its wording."""
        return self._writings.get(memory_id, ())

    @cached_property
    def _writings(self) -> dict[str, list[Record]]:
        found = defaultdict(list)
        for record in self.records:
            if record.action in WRITING_ACTIONS and (about := record.about):
                found[about[0]].append(record)
        return found

    @cached_property
    def undone(self) -> set[str]:
        """Return the hashes of the commits that an undo took back and no redo brought again."""
        standing: dict[tuple[str | None, str], list[str]] = defaultdict(list)
        taken_back: dict[tuple[str | None, str], list[str]] = defaultdict(list)
        for record in self.records:
            if record.action == "undo":
                for key, source, target in (
                    ("undoes", standing, taken_back),
                    ("redoes", taken_back, standing),
                ):
                    for act in _ACT.findall(record.field(key) or ""):
                        if source[act]:
                            target[act].append(source[act].pop())
            elif found := re.search(r"\[([ms]-[0-9]{3,6})\]", record.subject):
                standing[record.action, found[1]].append(record.hash)
        return {commit for commits in taken_back.values() for commit in commits}


def highest_id(text: str) -> int:
    return max(map(int, _MEMORY_ID.findall(text)), default=0)


def require_log(root: str) -> Log:
    """Return the history, or refuse when it cannot be read, since an id could then be issued twice."""
    if not os.path.exists(os.path.join(root, ".git")):
        place = short_path(root)
        raise Refusal(
            f"{place} is not a git repository, which Amplifier needs; run `git init -b main` there",
            code=Code.NO_GIT,
        )
    head = _head(root)
    return _log_at(root, head) if head else _read(root)


def readable_log(root: str) -> Log:
    try:
        return require_log(root)
    except Refusal:
        return Log()


def _head(root: str) -> str | None:
    """Return the commit that HEAD names, where that can be told without starting git."""
    value = "ref: HEAD"
    try:
        for _ in range(2):
            if value.startswith("ref: "):
                with open(os.path.join(root, ".git", value[5:]), encoding="utf-8") as file:
                    value = file.readline(1024).strip()
    except (OSError, ValueError):
        return None
    return value if value.isalnum() else None


@lru_cache(maxsize=2)
def _log_at(root: str, head: str) -> Log:
    return _read(root, head)


def _read(root: str, head: str = "HEAD") -> Log:
    layout = "--format=%H%n%at%n%an%n%B"
    try:
        output = run_git(root, "log", "-z", "--reverse", "--encoding=UTF-8", layout, head, "--")
    except GitFailed:
        if run_git(root, "rev-list", "--all", "--max-count=1"):
            raise
        return Log()  # no commit yet
    records = []
    for chunk in filter(None, output.decode(errors="replace").split("\0")):
        commit, seconds, author, message = chunk.split("\n", 3)
        records.append(Record(commit, datetime.fromtimestamp(int(seconds or 0), UTC), author, message))
    return Log(records)
