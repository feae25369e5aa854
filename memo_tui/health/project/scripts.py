"""This module says whether a project defines a script, a target or a recipe."""

import fnmatch
import json
import os
import re
from contextlib import suppress
from functools import cached_property

from memo_tui.analysis.stale.commands import Script
from memo_tui.files.disk import Disk
from memo_tui.git import OFFLINE, run_git
from memo_tui.model import Refusal

# For each runner: the files that define its scripts, then others that may bring more. All in lower case.
_FILES = {
    "package": (("package.json",), ()),
    "make": (("makefile", "gnumakefile"), ("*.mk", "*.mak", "*.make", "makefile.*")),
    "just": (("justfile", ".justfile"), ("*.just",)),
    "task": (("taskfile.y*ml",), ("taskfile*.y*ml",)),
    "deno": (("deno.json", "deno.jsonc"), ("package.json",)),
    "composer": (("composer.json",), ()),
    "poe": (("pyproject.toml",), ("poe_tasks.*",)),
    "python": (("pyproject.toml", "pipfile"), ("uv.lock", "poetry.lock", "pdm.lock", "requirements*.txt")),
}
# With one of these, a file has scripts that it does not spell out.
_OPEN_ENDED = {
    "make": re.compile(
        r"^(?:[-s]?include\s+(?!\S*\.env)|[^\s#=:]*(?:%|\$[({])[^=:\n]*:(?!=)|\.DEFAULT\s*:)", re.M
    ),
    "just": re.compile(r"^set fallback", re.M),
    "poe": re.compile(r"^\[tool.poe\][^[]*^include", re.M),
    "task": re.compile(r"^includes:", re.M),
}
_PROJECT_NAME = re.compile(r"""^name ?= ?["']([\w.-]+)""", re.M)
_ENTRY_POINT = re.compile(r"""^"?([\w-]+)"? ?= ?["'][\w.]+:[\w.]+["']""", re.M)
_USUAL_SCRIPT = re.compile("start|serve|server|dev|test|lint|format|migrate|seed|deploy")
_MOST_FILES = 500


class ProjectScripts:
    """This class knows one project's scripts. One that any package defines counts, wherever it is run."""

    def __init__(self, root: str, files: list[str]) -> None:
        self._root = root
        self._files = files
        self._defined: dict[str, tuple[list[str], set[str] | None]] = {}

    def lacking(self, script: Script, bases: tuple[str, ...]) -> str | None:
        """Return the file that should define a script, if it is sure that none does."""
        if script.runner not in self._defined:
            self._defined[script.runner] = self._read(script.runner)
        files, names = self._defined[script.runner]
        if names is None or script.name in names:
            return None
        nearest = next((file for base in bases for file in files if os.path.dirname(file) == base), None)
        return nearest if nearest and (script.runner != "python" or self._was_own(script.name)) else None

    def _was_own(self, name: str) -> bool:
        """Return whether a program would be the project's own. `uv run` also starts those of dependencies."""
        if self._exists(f".venv/bin/{name}"):
            return False
        return (
            bool(_USUAL_SCRIPT.fullmatch(name))
            or _first_word(name) in self._own_words
            or name in self._dropped
        )

    @cached_property
    def _own_words(self) -> set[str]:
        """These are the first words of the project's name and of its entry points."""
        with suppress(Refusal):
            text = Disk().text(os.path.join(self._root, "pyproject.toml"))
            return set(map(_first_word, (*_PROJECT_NAME.findall(text)[:1], *_ENTRY_POINT.findall(text))))
        return set()

    @cached_property
    def _dropped(self) -> set[str]:
        """These are the entry points that earlier versions of pyproject.toml had."""
        options = (
            "--max-count=200",
            "-p",
            "-U0",
            "--no-color",
            "--no-ext-diff",
            "--no-textconv",
            "--format=",
        )
        with suppress(Refusal):
            changes = run_git(self._root, "log", *options, "--", "pyproject.toml", env=OFFLINE, timeout=10)
            return set(_ENTRY_POINT.findall(re.sub(r"(?m)^[-+]", "", changes.decode(errors="replace"))))
        return set()

    def _read(self, runner: str) -> tuple[list[str], set[str] | None]:
        """Return the defining files, and the names in them. The names are None when there may be more."""
        files, more = (self._named(patterns) for patterns in _FILES[runner])
        if len(files) + len(more) > _MOST_FILES:
            return files, None
        with suppress(Refusal, ValueError, TypeError, AttributeError, RecursionError):
            texts = [Disk().text(os.path.join(self._root, file)) for file in (*files, *more)]
            if runner == "package":
                return files, {name for text in texts for name in _package_names(text)}
            whole = re.sub(r"(?m)^\s*#.*", "", "\n".join(texts))
            if not (runner in _OPEN_ENDED and _OPEN_ENDED[runner].search(whole)):
                if runner in ("make", "just"):
                    whole = re.sub(r"(?m)^(?:\t.*|\.PHONY.*)|#.*", "", whole)
                return files, {*re.findall(r"[\w-]+", whole), *re.findall(r"[\w-]+(?::+[\w-]+)+", whole)}
        return files, None

    def _exists(self, path: str) -> bool:
        return os.path.exists(os.path.join(self._root, path))

    def _named(self, patterns: tuple[str, ...]) -> list[str]:
        wanted = re.compile("|".join(map(fnmatch.translate, patterns)) or "(?!)")
        named = (path for path in self._files if wanted.match(path.rpartition("/")[2].lower()))
        return [path for path in named if self._exists(path)]


def _first_word(name: str) -> str:
    return re.split("[-_.]", name.lower())[0]


def _package_names(text: str) -> set[str]:
    """Return the scripts and the dependencies, since yarn and bun also run the programs of those."""
    package = json.loads(text.removeprefix("\ufeff"))
    keys = ("scripts", "dependencies", "devDependencies")
    return {name.rpartition("/")[2] for key in keys for name in package.get(key) or ()}
