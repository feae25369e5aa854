"""A tree finds files and folders by how their paths end, since a memory may give a path from any folder."""

from collections import defaultdict
from collections.abc import Iterable


class Tree:
    """These are some files and all their folders, in the order given."""

    def __init__(self, files: Iterable[str]) -> None:
        self.paths: set[str] = set()
        self.folders: set[str] = set()
        self._by_name: defaultdict[str, list[str]] = defaultdict(list)
        self._by_ending: dict[str, list[str]] = {}
        for path in files:
            while path and path not in self.paths:
                self.paths.add(path)
                folder, _, name = path.rpartition("/")
                self._by_name[name].append(path)
                self.folders.add(path := folder)

    def ending_in(self, ending: str) -> list[str]:
        """Return the paths that end in these whole names. Only the names that are asked for are indexed."""
        for path in self._by_name.pop(ending.rpartition("/")[2], ()):
            rest = path
            while rest:
                self._by_ending.setdefault(rest, []).append(path)
                rest = rest.partition("/")[2]
        return self._by_ending.get(ending, [])
