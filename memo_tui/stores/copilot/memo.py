"""Read what one memo file says, and which repository it belongs to."""

import os
import re
from bisect import bisect_left
from functools import lru_cache
from typing import NamedTuple

from memo_tui.files.disk import Disk
from memo_tui.files.encoding import with_line_ending
from memo_tui.markdown import frontmatter
from memo_tui.markdown.frontmatter import Frontmatter
from memo_tui.model import Refusal
from memo_tui.stores.copilot import View, memo_names
from memo_tui.stores.copilot.names import family_of, longest_match, prefix_of, rest_of, split_name
from memo_tui.stores.copilot.origin import clones_in

GIVEN_NAME = "given_name"
_MENTIONED = re.compile(r"(?<![\w.-])(?=([\w.-]++/[\w-]++))")
_CALLED_A_REPOSITORY = re.compile(
    r"(?<![\w.-])(\w++-[\w-]++)[`*\"']* repo(?:sitory)?\b|\brepo(?:sitory)?:? [`*\"']*(\w++-[\w-]++)",
    re.IGNORECASE,
)


class Memo(NamedTuple):
    path: str
    text: str
    matter: Frontmatter
    repository: str | None  # empty for an unscoped memo, None for one of an unknown repository
    name: str

    @property
    def body(self) -> str:
        return with_line_ending(self.text[self.matter.body_start :]).strip()

    @property
    def given_name(self) -> str:
        """Return the name as it was typed, before it was reduced for the file's name."""
        return self.matter.text(GIVEN_NAME) or self.name

    @property
    def summary(self) -> str:
        return " ".join(self.matter.text("summary").split())


def read_memo(path: str, disk: Disk, view: View) -> Memo:
    text = disk.text(path)
    matter = frontmatter.read(text)
    folder, file_name = os.path.split(path)
    _, id, rest = split_name(file_name)
    repository: str | None
    if "repository" in matter.values or id is None:
        repository = matter.text("repository")
    else:
        known = [view.repository]
        prefix = prefix_of(view.repository) if view.repository else ""
        if view.everything or (prefix and rest.startswith(prefix)):
            known += clones_in(view.parent, view.listing)
            known += _declared(folder, _changed(folder), family_of(rest, prefix))
            known += _MENTIONED.findall(text)
        repository = longest_match(rest, known)
        repository = repository and _by_its_own_words(repository, rest, matter.text("name"), text)
    name = matter.text("name") or (rest.removeprefix(prefix_of(repository)) if repository else rest)
    return Memo(path, text, matter, repository, name)


def _by_its_own_words(repository: str, rest: str, name: str, text: str) -> str:
    """Return the longer repository of the same owner that the memo itself reveals, or else the given one.

    That is what precedes its `name` key in the file name, or a name that its text calls a repository.
    """
    whole = rest.removesuffix(name)
    if name and whole.endswith("-") and whole.startswith(prefix_of(repository)):
        return repository + whole[len(repository) : -1]
    owner = repository.partition("/")[0]
    called = (f"{owner}/{before or after}" for before, after in _CALLED_A_REPOSITORY.findall(text))
    return longest_match(rest, [repository, *called]) or repository


def _changed(folder: str) -> int:
    try:
        return os.stat(folder).st_mtime_ns
    except OSError:
        return 0


@lru_cache(maxsize=2)
def _sorted_rests(folder: str, changed: int) -> list[tuple[str, str]]:
    return sorted((rest_of(name), name) for name in memo_names(folder) or ())


@lru_cache(maxsize=4096)
def _declared(folder: str, changed: int, family: str) -> tuple[str, ...]:
    """Return the `repository` keys of a family's memos. They are kept while the folder is unchanged."""
    if not family:
        return ()
    rests, keys = _sorted_rests(folder, changed), set()
    for at in range(bisect_left(rests, (family, "")), len(rests)):
        rest, name = rests[at]
        if not rest.startswith(family):
            break
        try:
            text = Disk().text(os.path.join(folder, name))
        except Refusal:  # reported when that file is read
            continue
        if "repository" in text.lower():
            keys.add(frontmatter.read(text).text("repository"))
    return tuple(sorted(keys))
