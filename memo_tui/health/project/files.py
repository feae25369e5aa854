"""This module judges a path against the files that a project has now, and had before."""

import math
import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from memo_tui.analysis import word_lists
from memo_tui.analysis.stale.mentions import ARGUMENT, RUN, Mention
from memo_tui.git import OFFLINE, run_git
from memo_tui.health.project.history import Departure, GitHistory, Histories
from memo_tui.health.project.scripts import ProjectScripts
from memo_tui.health.project.tree import Tree
from memo_tui.model import Refusal

_SECONDS = 10
_MOST_ALIKE = 20  # files of one name that are looked at


class Loss(NamedTuple):
    """A loss is a path that is not where a text says, with the evidence."""

    written: str
    was: str  # from the project's root
    departure: Departure | None = None  # None when git knows only its folder
    now: str | None = None  # what to write in its place
    others: tuple[str, ...] = ()  # other former paths that it could mean


class Setting(NamedTuple):
    """A setting is where a passage stands, which decides what its paths start from."""

    bases: tuple[str, ...]  # folders from the project's root, the likeliest first
    file: str  # the memory's own file, from the root
    words: str  # the passage and its headings
    among_full_paths: bool  # its neighbours give paths from the root, so a bare name is at the root


class ProjectFiles:
    """This class knows one project's files. Git is asked only when a path is missing on disk."""

    def __init__(self, root: str, histories: Histories) -> None:
        self.root = root
        self._histories = histories
        self._meant: dict[str, list[str]] = {}

    @cached_property
    def history(self) -> GitHistory:
        return self._histories.of(self.root)

    @cached_property
    def files(self) -> dict[str, bool]:
        """These are the tracked and the new files, each with whether a sparse checkout leaves it out."""
        listed = self._git("ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")
        return {line[2:]: line[0] == "S" for line in listed}

    @cached_property
    def scripts(self) -> ProjectScripts:
        return ProjectScripts(self.root, list(self.files))

    def exists(self, path: str) -> bool:
        return os.path.lexists(os.path.join(self.root, path))

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(os.path.join(self.root, path))

    def ending_in(self, name: str) -> list[str]:
        """Return the files and folders that a path could mean, from any folder of the project."""
        if name not in self._meant:
            found = self._present.ending_in(name)
            self._meant[name] = [path for path in found if self.exists(path) or path in self._sparse.paths]
        return self._meant[name]

    def knows(self, path: str) -> bool:
        """Return whether the project has or had such a path, from any of its folders."""
        return any(tree.ending_in(path.rstrip("/")) for tree in (self._present, self._former))

    def named_like(self, words: str) -> list[str]:
        """Return the files whose name, without its ending, is these words in any spelling."""
        return self._by_stem.get(_letters(words), [])

    def lines_with(self, words: Sequence[str]) -> Iterator[tuple[str, str, str]]:
        """Yield the path, number and text of each tracked line that holds one of the words."""
        options = ("-zInwF", "--no-color", "--no-column", "--no-recurse-submodules")
        with suppress(Refusal):  # no git, or no match
            patterns = (f"-e{word}" for word in words)
            found = run_git(self.root, "grep", *options, *patterns, env=OFFLINE, timeout=_SECONDS)
            yield from re.findall(r"(?m)^([^\0\n]+)\0(\d+)\0(.{0,300})", found.decode(errors="replace"))

    def loss(self, mention: Mention, setting: Setting) -> Loss | None:
        """Return the evidence that a path is stale, or None when it exists or was never this project's."""
        name = mention.path.rstrip("/")
        if mention.folder:
            return self._loss_from_folder(mention, setting)
        places = [posixpath.join(base, name) for base in setting.bases]
        if any(map(self.exists, places)) or not self.files or not self._sparse.paths.isdisjoint(places):
            return None
        exact = next((place for place in places if place in self._former.paths), None)
        if self.ending_in(name):
            return self._moved_deeper(mention, exact, setting) if exact else None
        ending, imported = posixpath.splitext(name)[1], f"/{mention.path}"
        if any(f"/{posixpath.splitext(path)[0]}".endswith(imported) for path in self.named_like(name)):
            return None  # an import leaves out the ending
        # Git still lists a file whose deletion is not committed.
        if was := exact or next((place for place in places if place in self._present.paths), None):
            return self._departed(mention.path, was, setting)
        if not (former := self._former.ending_in(name)[:_MOST_ALIKE]):
            return self._never_committed(mention, places)
        if (ending and not is_source(name)) or any(map(self.exists, former)):
            return None  # some folder had a sample of such data, or the file is only untracked now
        return self._departed(mention.path, former[0], setting)._replace(others=tuple(former[1:]))

    def ignored(self, paths: Iterable[str]) -> set[str]:
        """Return those that git ignores or cannot see. Their absence means nothing."""
        root, paths = os.path.realpath(self.root), set(paths)
        real = {path: os.path.normpath(os.path.join(root, path)) for path in paths}
        linked = {path for path in paths if os.path.realpath(real[path]) != real[path]}
        asked = os.fsencode("\0".join(f"./{path}{end}" for path in paths - linked for end in ("", "/")))
        options = ("--no-literal-pathspecs", "check-ignore", "--no-index", "-z", "--stdin")
        return linked.union(
            path.removeprefix("./") for path in (self._git(*options, stdin=asked) if asked else ())
        )

    def _departed(self, written: str, was: str, setting: Setting) -> Loss:
        name = written.rstrip("/")
        departure = self.history.departed.get(was) or self._folder_departures.get(was)
        if not (now := self._whereabouts(was)):
            return Loss(written, was, departure)
        start = was.removesuffix(name)
        starts = (start, *(f"{base}/" for base in setting.bases if base), "")
        now = now.removeprefix(next(one for one in starts if now.startswith(one)))
        return Loss(written, was, departure, now + written[len(name) :])

    def _moved_deeper(self, mention: Mention, was: str, setting: Setting) -> Loss | None:
        """Judge a path that is the end of a longer one. It is stale if it was whole when it was written."""
        loss = self._departed(mention.path, was, setting)
        if (
            not (loss.now and loss.departure)
            or self.history.added.get(setting.file, math.inf) <= loss.departure.order
        ):
            return None
        folder = loss.now.removesuffix(mention.path).rstrip("/").rpartition("/")[2]
        if mention.role != RUN and folder.lower() in re.findall(r"[\w-]+(?!/\w)", setting.words.lower()):
            return None
        is_whole = "/" in mention.path.rstrip("/") and mention.role != ARGUMENT
        return loss if mention.role == RUN or is_whole or setting.among_full_paths else None

    def _loss_from_folder(self, mention: Mention, setting: Setting) -> Loss | None:
        """Judge "`Gauge.cs` in `src/ui/`". A folder that is gone has a loss of its own."""
        folders = self.ending_in(mention.folder.rstrip("/"))
        elsewhere = self.ending_in(mention.path)
        inside = tuple(f"{folder}/" for folder in folders)
        if self._present.folders.isdisjoint(folders) or any(path.startswith(inside) for path in elsewhere):
            return None
        was = next((path for path in self._former.ending_in(mention.path) if path.startswith(inside)), None)
        if self.exists(place := was or inside[0] + mention.path):
            return None
        now = (self._whereabouts(was) if was else None) or (elsewhere[0] if len(elsewhere) == 1 else None)
        same_name = now and posixpath.basename(now) == mention.path
        folder = posixpath.dirname(now) + "/" if now and same_name and "/" in now else None
        written = mention.folder if folder else mention.path
        return Loss(written, place, self.history.departed.get(place), folder)

    def _never_committed(self, mention: Mention, places: Sequence[str]) -> Loss | None:
        """Judge a path that git's record does not reach. Its folder may still show whose path it is."""
        name = mention.path.rstrip("/")
        ending = posixpath.splitext(name)[1]
        if mention.role == ARGUMENT or "/" not in name or not (ending or mention.path.endswith("/")):
            return None
        if self._ever_added.ending_in(name):
            return None  # it was never removed, so it is on another branch
        for place in places:
            folder = posixpath.dirname(place)
            known = folder in self._present.folders or folder in self._former.folders
            if known and (not ending or is_source(name)):
                alike = self.ending_in(name.rpartition("/")[2])
                below = [path for path in alike[:_MOST_ALIKE] if path.startswith(f"{folder}/")]
                start = place.removesuffix(name)
                now = (
                    below[0].removeprefix(start) + mention.path[len(name) :]
                    if len(below) == 1 and len(alike) <= _MOST_ALIKE
                    else None
                )
                return Loss(mention.path, place, now=now)
        return None

    def _whereabouts(self, was: str) -> str | None:
        """Follow a file or folder through its renames to where it is now."""
        departed = self.history.departed
        if was not in departed:
            return self._folder_whereabouts(was)
        path, seen = was, set()
        while path in departed and path not in seen and not self.exists(path):
            seen.add(path)
            path = departed[path].to or self._rewritten_as(path) or path
        return path if self.exists(path) else None

    def _rewritten_as(self, path: str) -> str | None:
        """Return the file of that name which the same commit added. With many changes, git sees no move."""
        twins = self._arrivals.get((posixpath.basename(path), self.history.departed[path].order), [])
        return twins[0] if len(twins) == 1 else None

    def _folder_whereabouts(self, folder: str) -> str | None:
        """Return the folder below which most of a folder's files have kept their names."""
        inside = self._departed_by_folder.get(folder, [])
        moves = [(path.removeprefix(folder), self._whereabouts(path)) for path in inside[:200]]
        kept = [now.removesuffix(rest) for rest, now in moves if now and now.endswith(rest)]
        best = max(sorted(set(kept)), key=kept.count, default=None)
        return best if best and 2 * kept.count(best) > len(moves) else None

    @cached_property
    def _present(self) -> Tree:
        return Tree(self.files)

    @cached_property
    def _sparse(self) -> Tree:
        return Tree(path for path, left_out in self.files.items() if left_out)

    @cached_property
    def _former(self) -> Tree:
        return Tree(self.history.departed)

    @cached_property
    def _ever_added(self) -> Tree:
        return Tree(self.history.added)

    @cached_property
    def _arrivals(self) -> dict[tuple[str, int], list[str]]:
        arrivals = defaultdict(list)
        for path, order in self.history.added.items():
            arrivals[posixpath.basename(path), order].append(path)
        return dict(arrivals)

    @cached_property
    def _departed_by_folder(self) -> dict[str, list[str]]:
        folders = defaultdict(list)
        for path in self.history.departed:
            folder = path
            while folder := folder.rpartition("/")[0]:
                folders[folder].append(path)
        return dict(folders)

    @cached_property
    def _folder_departures(self) -> dict[str, Departure]:
        return {folder: self.history.departed[paths[0]] for folder, paths in self._departed_by_folder.items()}

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        stems = defaultdict(list)
        for path in self.files:
            stems[_letters(posixpath.splitext(path)[0])].append(path)
        return dict(stems)

    def _git(self, *arguments: str, stdin: bytes = b"") -> list[str]:
        try:
            output = run_git(self.root, *arguments, stdin=stdin, env=OFFLINE, timeout=_SECONDS)
        except Refusal:  # no git, no repository, or no match
            return []
        return [name.rstrip("/") for name in os.fsdecode(output).split("\0") if name]


def is_source(path: str) -> bool:
    """Return whether people write such a file. Any other may be data or a program's output."""
    return posixpath.splitext(path)[1][1:].lower() in word_lists.words("stale_source_endings")


def _letters(path: str) -> str:
    return re.sub(r"[\W_]", "", path.rpartition("/")[2].lower())
