"""This module says whether a project defines a script, a target or a recipe."""

import fnmatch
import json
import os
import re
from contextlib import suppress

from memo_tui.analysis.stale.commands import Script
from memo_tui.files.disk import Disk
from memo_tui.model import Refusal

# For each runner: the files that define its scripts, then others that may bring more. All in lower case.
_FILES = {
    "package": (("package.json",), ()),
    "make": (("makefile", "gnumakefile"), ("*.mk", "*.mak", "*.make", "makefile.*")),
    "just": (("justfile", ".justfile"), ("*.just",)),
    "task": (("taskfile.y*ml",), ("taskfile*.y*ml",)),
    "deno": (("deno.json", "deno.jsonc"), ("package.json",)),
    "composer": (("composer.json",), ()),
    "python": (("pyproject.toml", "pipfile"), ("uv.lock", "poetry.lock", "pdm.lock", "requirements*.txt")),
}
# With one of these, a file has scripts that it does not spell out.
_OPEN_ENDED = {
    "make": re.compile(
        r"^(?:[-s]?include\s+(?!\S*\.env)|[^\s#=:]*(?:%|\$[({])[^=:\n]*:(?!=)|\.DEFAULT\s*:)", re.M
    ),
    "just": re.compile(r"^set fallback", re.M),
    "task": re.compile(r"^includes:", re.M),
}
_PYTHON_SCRIPTS = re.compile(r"^\[(?:[\w.-]+\.)?(?:scripts|tasks)\b|^scripts\b", re.M)
_MOST_FILES = 500


class ProjectScripts:
    """The scripts of one project. One that any of its packages defines counts, wherever it is run."""

    def __init__(self, root: str, files: list[str]) -> None:
        self._root = root
        self._files = files
        self._defined: dict[str, tuple[list[str], set[str] | None]] = {}

    def lacking(self, script: Script, bases: tuple[str, ...]) -> str | None:
        """Return the file that should define a script, if it is sure that none does."""
        if script.runner not in self._defined:
            self._defined[script.runner] = self._read(script.runner)
        files, names = self._defined[script.runner]
        if (
            names is None
            or script.name in names
            or (script.runner == "python" and self._installed(script, names))
        ):
            return None
        return next((file for base in bases for file in files if os.path.dirname(file) == base), None)

    def _installed(self, script: Script, names: set[str]) -> bool:
        """Return whether a dependency may bring it. Their programs are named much like themselves."""
        name = script.name.lower()
        in_venv = self._exists(f".venv/bin/{name}") or self._exists(f".venv/Scripts/{name}.exe")
        return in_venv or any(name in re.split("[-_]", other.lower()) for other in names)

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
            if runner == "python" and not _PYTHON_SCRIPTS.search(whole):
                return files, None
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


def _package_names(text: str) -> set[str]:
    """Return the scripts and the dependencies, since yarn and bun also run the programs of those."""
    package = json.loads(text.removeprefix("\ufeff"))
    keys = ("scripts", "dependencies", "devDependencies")
    return {name.rpartition("/")[2] for key in keys for name in package.get(key) or ()}
