"""The files as a loader sees them: on disk, or as a Draft would leave them."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

from memo_tui.config import Environment
from memo_tui.files.disk import Disk
from memo_tui.files.folders import is_path
from memo_tui.loading import nested
from memo_tui.loading.evidence import Evidence
from memo_tui.loading.places import is_below
from memo_tui.model import Problem, Refusal, Write

_MAX_DEPTH = 12


def planned_paths(disk: Disk) -> list[str]:
    """The files that a Draft writes or deletes."""
    if type(disk) is Disk:
        return []
    from memo_tui.files.draft import Draft

    steps = disk.change().steps if isinstance(disk, Draft) else ()
    return list(dict.fromkeys(step.path for step in steps if isinstance(step, Write)))


def dig(value: Any, *keys: str) -> Any:
    """A value inside nested tables, or None."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def texts(value: object) -> list[str]:
    """A setting that is one text or a list of them."""
    items = value if isinstance(value, list) else [value]
    return [item.strip() for item in items if isinstance(item, str) and item.strip() and is_path(item)]


def whole_number(value: object, default: int) -> int:
    text = str(value).removesuffix(".0")
    return int(text) if text.isdecimal() and len(text) < 16 else default


class View:
    def __init__(self, environment: Environment, disk: Disk | None, listed: Sequence[str] | None) -> None:
        self._disk = disk or Disk()
        self.brief = False  # a folder of notes is named as a whole, and its files are not opened
        self._repository = environment.repository
        self._listed = listed
        self._planned = planned_paths(self._disk)
        self._texts: dict[str, str] = {}
        self.problems: dict[str, Problem] = {}
        self.evidence = Evidence()

    def suppose(self, path: str) -> None:
        """Go on as if the file had a text of its own."""
        if not self.text(path).strip():
            self._texts[path] = f"A rule in {os.path.basename(path)}\n"
            self._planned.append(path)

    def exists(self, path: str) -> bool:
        if self._texts.get(path):
            return True
        return is_path(path) and self.evidence.file(path, self._disk.exists(path))

    def is_folder(self, path: str) -> bool:
        return self.evidence.folder(path)

    def text(self, path: str) -> str:
        """A missing file is empty, and so is one that cannot be read, which `problems` then names."""
        if path not in self._texts:
            try:
                if present := self.exists(path):
                    self.evidence.content(path)
                self._texts[path] = self._disk.text(path) if present else ""
            except Refusal as refusal:
                self._texts[path] = ""
                self.problems[path] = Problem(path, None, refusal.message)
        return self._texts[path]

    def names(self, folder: str) -> list[str]:
        """What a folder holds, in the order of the system's listing. What is planned comes last."""
        names = self.evidence.listing(folder)
        if self._planned:
            real = os.path.realpath(folder)
            inside = [p for p in map(os.path.realpath, self._planned) if p != real and is_below(p, real)]
            names += [os.path.relpath(path, real).split(os.sep)[0] for path in inside]
        return list(dict.fromkeys(names))

    def paths(self, folder: str) -> list[str]:
        """The same as whole paths, sorted, and without hidden names."""
        self.evidence.trees.add(folder)
        return [os.path.join(folder, name) for name in sorted(self.names(folder)) if name[0] != "."]

    def tree(self, folder: str, *, links: bool = True, depth: int = _MAX_DEPTH) -> Iterator[str]:
        """The files of a folder in listing order, then those of each folder in it."""
        seen = set()
        waiting = [(folder, depth)]
        while waiting:
            folder, depth = waiting.pop()
            if depth and (real := os.path.realpath(folder)) not in seen:
                seen.add(real)
                self.evidence.trees.add(folder)
                inner = []
                for path in (os.path.join(folder, name) for name in self.names(folder) if name != ".git"):
                    if self._disk.exists(path):
                        yield path
                    elif links or not os.path.islink(path):
                        inner.append((path, depth - 1))
                waiting += inner[::-1]

    def folders_with(self, *names: str) -> list[str]:
        """The work tree's folders that have a file of such a name, or such a folder as `.claude`."""
        wanted = {name.lower() for name in names}
        return sorted({folder for folder, name in self._nested if name in wanted})

    @cached_property
    def _nested(self) -> set[tuple[str, str]]:
        if not self._repository:
            return set()
        top = self._repository.top
        listed = nested.list_markdown(top) if self._listed is None else self._listed
        owners = {
            path: nested.owner_of(path, top) for path in (*listed, *self._planned) if is_below(path, top)
        }
        return {(o, path[len(o) :].strip(os.sep).split(os.sep)[0].lower()) for path, o in owners.items()}

    def frontmatter(self, path: str) -> dict[str, Any]:
        """Its keys are in lower case, and its values text."""
        if not (text := self.text(path)).startswith("---"):
            return {}
        from memo_tui.markdown import frontmatter

        return frontmatter.read(text).values

    def json(self, path: str, *, comments: bool = False) -> dict[str, Any]:
        def parse(text: str) -> object:
            import json

            try:
                return json.loads(text)
            except ValueError:
                if not comments:
                    raise
            import json5

            return json5.loads(text)

        return self._settings(path, "JSON", parse)

    def toml(self, path: str) -> dict[str, Any]:
        def parse(text: str) -> object:
            import tomllib

            from memo_tui.files.settings import refuse_deep_keys

            refuse_deep_keys(text)
            return tomllib.loads(text)

        return self._settings(path, "TOML", parse)

    def yaml(self, path: str) -> dict[str, Any]:
        from memo_tui.files.settings import load_yaml

        return self._settings(path, "YAML", load_yaml)

    def _settings(self, path: str, language: str, parse: Callable[[str], object]) -> dict[str, Any]:
        """A file that does not parse counts as empty."""
        try:
            value = parse(text) if (text := self.text(path)).strip() else {}
        except (ValueError, RecursionError, Refusal) as error:
            message = f"it is not valid {language}, so its settings are left out"
            line = re.search(r"(?:\bline |^<string>:)(\d+)", str(error))  # the rest may quote a secret
            self.problems[path] = Problem(path, int(line[1]) if line else None, message)
            return {}
        return value if isinstance(value, dict) else {}
