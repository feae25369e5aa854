"""This module judges a path against the files that a project has now, and had before."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from memo_tui.analysis import word_lists
from memo_tui.analysis.stale.mentions import ARGUMENT, RUN, Mention
from memo_tui.git import OFFLINE, run_git
from memo_tui.health.project.history import Departure, GitHistory, Histories
from memo_tui.health.project.scripts import ProjectScripts
from memo_tui.model import Refusal

_SECONDS = 10


class Loss(NamedTuple):
    """A path that is not where a text says, with the evidence."""

    written: str
    was: str  # from the project's root
    departure: Departure | None = None  # None when git knows only its folder
    now: str | None = None  # what to write in its place
    others: tuple[str, ...] = ()  # other former paths that it could mean


class Setting(NamedTuple):
    """Where a passage stands, which decides what its paths start from."""

    bases: tuple[str, ...]  # folders from the project's root, the likeliest first
    file: str  # the memory's own file, from the root
    words: str  # the passage and its headings
    among_full_paths: bool  # its neighbours give paths from the root, so a bare name is at the root


class ProjectFiles:
    """One project's files. Git is asked only when a path is missing on disk."""

    def __init__(self, root: str, histories: Histories) -> None:
        self.root = root
        self._histories = histories

    @cached_property
    def history(self) -> GitHistory:
        return self._histories.of(self.root)

    @cached_property
    def files(self) -> list[str]:
        """These are the tracked and the new files, from the root."""
        return self._git("ls-files", "-z", "--cached", "--others", "--exclude-standard")

    @cached_property
    def scripts(self) -> ProjectScripts:
        return ProjectScripts(self.root, self.files)

    def exists(self, path: str) -> bool:
        return os.path.lexists(os.path.join(self.root, path))

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(os.path.join(self.root, path))

    def ending_in(self, name: str) -> list[str]:
        """Return the files and folders that a path could mean, from any folder of the project."""
        return [path for path in _ending_in(name, self._present) if self.exists(path)]

    def knows(self, path: str) -> bool:
        """Return whether the project has or had such a path, from any of its folders."""
        return any(_ending_in(path.rstrip("/"), names) for names in (self._present, self._former))

    def named_like(self, words: str) -> list[str]:
        """Return the files whose name, without its ending, is these words in any spelling."""
        return self._by_stem.get(_letters(words), [])

    def loss(self, mention: Mention, setting: Setting) -> Loss | None:
        """Return the evidence that a path is stale, or None when it exists or was never this project's."""
        name = mention.path.rstrip("/")
        if mention.folder:
            return self._loss_from_folder(mention, setting)
        places = [posixpath.join(base, name) for base in setting.bases]
        if any(map(self.exists, places)):
            return None
        former = [path for path in _ending_in(name, self._former) if not self.exists(path)]
        exact = next((place for place in places if place in former), None)
        if self.ending_in(name):
            return self._moved_deeper(mention, exact, setting) if exact else None
        if any(
            f"/{posixpath.splitext(path)[0]}".endswith(f"/{mention.path}") for path in self.named_like(name)
        ):
            return None  # an import leaves out the ending
        if former and not exact and posixpath.splitext(name)[1] and not _is_source(name):
            return None  # a sample of such a file may have been in some folder
        if was := exact or next(iter(former), None) or self._tracked(places):
            return self._departed(mention.path, was, setting)._replace(
                others=() if exact else (*former[1:20],)
            )
        return self._never_committed(mention, places)

    def ignored(self, paths: Iterable[str]) -> set[str]:
        """Return those that git ignores. They are made on demand, so their absence means nothing."""
        asked = os.fsencode("\0".join(form for path in paths for form in (path, f"{path}/")))
        options = ("--no-literal-pathspecs", "check-ignore", "-z", "--stdin")
        return {path.rstrip("/") for path in self._git(*options, stdin=asked)} if asked else set()

    def _tracked(self, places: Sequence[str]) -> str | None:
        """Return the one that git still lists, since its deletion is not committed."""
        return next((place for place in places if place in _ending_in(place, self._present)), None)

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
            or self.history.added.get(setting.file, 1e9) <= loss.departure.order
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
        if not folders or any(path.startswith(inside) for path in elsewhere):
            return None
        was = next((path for path in _ending_in(mention.path, self._former) if path.startswith(inside)), None)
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
        for place in places:
            folder = posixpath.dirname(place)
            known = folder in _ending_in(folder, self._present) or folder in self._folder_departures
            if known and (not ending or _is_source(name)):
                below = [
                    path for path in self.ending_in(name.rpartition("/")[2]) if path.startswith(f"{folder}/")
                ]
                start = place.removesuffix(name)
                now = below[0].removeprefix(start) + mention.path[len(name) :] if len(below) == 1 else None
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
        order, added = self.history.departed[path].order, self.history.added
        twins = [
            one for one in _ending_in(posixpath.basename(path), self._present) if added.get(one) == order
        ]
        return twins[0] if len(twins) == 1 else None

    def _folder_whereabouts(self, folder: str) -> str | None:
        """Return the folder below which most of a folder's files have kept their names."""
        inside = self._departed_by_folder.get(folder, [])
        moves = [(path.removeprefix(folder), self._whereabouts(path)) for path in inside[:200]]
        kept = [now.removesuffix(rest) for rest, now in moves if now and now.endswith(rest)]
        best = max(sorted(set(kept)), key=kept.count, default=None)
        return best if best and 2 * kept.count(best) > len(moves) else None

    @cached_property
    def _present(self) -> dict[str, list[str]]:
        return _by_name(self.files)

    @cached_property
    def _former(self) -> dict[str, list[str]]:
        return _by_name(self.history.departed)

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


def _is_source(path: str) -> bool:
    return posixpath.splitext(path)[1][1:].lower() in word_lists.words("stale_source_endings")


def _letters(path: str) -> str:
    return re.sub(r"[\W_]", "", path.rpartition("/")[2].lower())


def _by_name(files: Iterable[str]) -> dict[str, list[str]]:
    """Return the files and all their folders, in order, under their last names."""
    seen: set[str] = set()
    names = defaultdict(list)
    for path in files:
        while path and path not in seen:
            seen.add(path)
            folder, _, name = path.rpartition("/")
            names[name].append(path)
            path = folder
    return dict(names)


def _ending_in(name: str, by_name: dict[str, list[str]]) -> list[str]:
    return [path for path in by_name.get(name.rpartition("/")[2], ()) if f"/{path}".endswith(f"/{name}")]
