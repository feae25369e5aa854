"""Split a memo's file name, `<date>-<id>-<owner>-<repo>-<name>.md`. All parts but the id may hold hyphens."""

from collections.abc import Iterable
from typing import NamedTuple


class FileName(NamedTuple):
    date: str | None
    id: str | None
    rest: str  # owner, repo and name, unsplit


def rest_of(name: str) -> str:
    """Return what follows the date and the id, or nothing when the name does not start with them."""
    return name[11:-3].partition("-")[2] if name[4:11:3] == "---" and name[:4].isdigit() else ""


def split_name(name: str) -> FileName:
    if rest := rest_of(name):
        return FileName(name[:10], name[11:].partition("-")[0], rest)
    return FileName(None, None, name[:-3])


def prefix_of(repository: str) -> str:
    return repository.replace("/", "-") + "-"


def family_of(rest: str, prefix: str) -> str:
    """Return the start that a name shares with the memos of any longer repository it could belong to."""
    if prefix and rest.startswith(prefix):
        return rest[: rest.find("-", len(prefix)) + 1]
    return rest[: rest.find("-", rest.find("-") + 1) + 1]


def longest_match(rest: str, known: Iterable[str]) -> str | None:
    """Return the longest known repository that starts a name. Of equally long ones, the first wins."""
    return max((name for name in known if name and rest.startswith(prefix_of(name))), key=len, default=None)
