"""The collector gives a loader the folder where its agent starts, the files, and a list to fill."""

import os
from collections.abc import Iterable, Sequence

from memo_tui.config import Environment
from memo_tui.files.encoding import split_lines
from memo_tui.loading import globs, places
from memo_tui.loading.context import ALWAYS, NEVER, ON_DEMAND, RANK, Context, Gap, Limit, Loaded, Piece, Scope
from memo_tui.loading.view import View
from memo_tui.model import Problem
from memo_tui.text.display import one_line, short_path

EVERYWHERE = Scope()
YOURS, PROJECTS = "your file for every project", "the project's file"
_FILE_ENDINGS = (".md", ".markdown", ".mdx", ".txt", ".json", ".toml", ".yaml", ".yml")


class Collector:
    def __init__(self, agent: str, environment: Environment, view: View, arguments: Sequence[str]) -> None:
        self.agent = agent
        self.environment = environment
        self.view = view
        self.arguments = arguments
        self.home = places.home_of(agent, environment)
        self.cwd = environment.cwd
        self.top = environment.repository.top if environment.repository else self.cwd
        self.project = Scope(environment.repository.main if environment.repository else self.cwd)
        self.path = places.folders_down(self.cwd, self.top)
        self.files: list[Loaded] = []
        self.in_memory = False  # what is added meanwhile is the agent's own memory
        self._folders: list[Loaded] = []
        self._missing: list[Problem] = []
        self._pieces: list[Piece] = []
        self._problems_before = set(view.problems)

    def is_set(self, variable: str) -> bool:
        return self.environment.variables.get(variable, "").strip().lower() in ("1", "true", "yes", "on")

    def name(self, path: str) -> str:
        """A path as a reason names it."""
        inside = path != self.top and places.is_below(path, self.top)
        return os.path.relpath(path, self.top).replace(os.sep, "/") if inside else short_path(path)

    def scope_of(self, folder: str) -> Scope:
        """The scope of a file that speaks for this folder."""
        if not places.is_below(folder, self.top):
            return Scope(folder)
        below = None if folder == self.top else (globs.escape(self.name(folder)) + "/**",)
        return self.project._replace(applies_to=below, patterns=below)

    def elsewhere(self, *names: str) -> list[str]:
        """The project's folders with such files, other than those from the root to the working directory."""
        return [folder for folder in self.view.folders_with(*names) if folder not in self.path]

    def when(self, folder: str) -> tuple[str, str]:
        """When a folder's files load, and why, for an agent that looks into the folders that it reads."""
        if folder in self.path:
            return ALWAYS, PROJECTS if folder == self.top else "on the way to this folder"
        if places.is_below(self.cwd, folder):
            return ALWAYS, "in a folder above the project"
        if places.is_below(folder, self.cwd):
            return ON_DEMAND, f"after it reads a file in {self.name(folder)}/"
        return ON_DEMAND, f"when it is started in {self.name(folder)}/"

    def add(
        self,
        path: str,
        loads: str,
        reason: str,
        scope: Scope = EVERYWHERE,
        gaps: Iterable[Gap] = (),
        imported_by: str | None = None,
        *,
        send: bool = True,
        limit: Limit | None = None,
    ) -> Loaded | None:
        """List a file if it exists. Without `send`, the caller sends its text in pieces."""
        if not self.view.exists(path):
            return None
        source, gaps = self.view.text(path), tuple(sorted(gaps))
        limit = None if loads == NEVER else limit
        if path in self.view.problems:
            reason += "; memo cannot read it"
        elif not source.strip() and loads != NEVER:
            loads, reason = NEVER, "it is empty"
        if loads != NEVER and (cut := next((gap for gap in gaps if gap.cut), None)):
            if source[: cut.start].strip() or source[cut.end :].strip():
                reason += f"; {cut.reason}"
            else:
                loads, reason = NEVER, cut.reason
        gaps = () if loads == NEVER else gaps
        real = os.path.realpath(path)
        is_memory = self.in_memory and not imported_by
        file = Loaded(
            self.agent, path, real, loads, reason, source, scope, gaps, imported_by, limit, is_memory
        )
        self.files.append(file)
        for start, end in file.spans if send else ():
            self.send(file, start, end)
        return file

    def send(self, file: Loaded, start: int, end: int) -> None:
        if file.loads == ALWAYS and file.source[start:end].strip():
            self._pieces.append(Piece(file, start, end))

    def first_of(self, paths: Iterable[str], scope: Scope = EVERYWHERE) -> str | None:
        """The first file that exists. The others are listed as hidden by it."""
        first, *others = [path for path in dict.fromkeys(paths) if self.view.exists(path)] or [""]
        for path in others:
            self.add(path, NEVER, f"hidden by {self.name(first)}", scope)
        return first or None

    def misspelt(self, folders: Iterable[str], names: Iterable[str]) -> None:
        """List the files that would load if their names had the right letter case."""
        right = {name.lower(): name for name in names}
        for folder in folders:
            for name in self.view.names(folder):
                if (wanted := right.get(name.lower(), name)) != name:
                    path, scope = os.path.join(folder, name), self.scope_of(folder)
                    if not self.view.exists(os.path.join(folder, wanted)):
                        self.add(path, NEVER, f"its name must be spelt {wanted}", scope)

    def notes(self, folder: str, reason: str, scope: Scope = EVERYWHERE, loads: str = ON_DEMAND) -> None:
        """List the Markdown below a folder that is not listed yet, leaving out hidden files."""
        self._folders.append(Loaded(self.agent, folder, os.path.realpath(folder), loads, reason, "", scope))
        listed = {file.path for file in self.files}
        for path in () if self.view.brief else sorted(self.view.tree(folder)):
            if (
                path.lower().endswith(".md")
                and os.sep + "." not in path[len(folder) :]
                and path not in listed
            ):
                self.add(path, loads, reason, scope)

    def lacks(self, importer: str, written: str) -> None:
        """Note an import that leads nowhere, unless it reads as a mention such as @alice or @scope/name."""
        word = "@" + written.replace(" ", "\\ ")
        name = written.partition("#")[0].rstrip(".,;:!?*)")
        is_path = name.startswith(("./", "../", "~/")) or name.lower().endswith(_FILE_ENDINGS)
        if os.path.exists(self.environment.expand(name, os.path.dirname(importer))):
            return  # the file is there, and this agent reads the import in another way
        lines = list(enumerate(split_lines(self.view.text(importer)), 1))
        alone = [number for number, line in lines if line.strip() == word]
        if found := alone or [number for number, line in lines if is_path and word in line]:
            message = f"it imports {one_line(name, 80)}, which does not exist"
            self._missing.append(Problem(importer, found[0], message))

    def finish(self) -> Context:
        """A file that loads in one way is not also listed as loading later, or never."""
        files: list[Loaded] = []
        best: dict[str, str] = {}
        seen = set()
        for file in sorted(self.files, key=lambda file: RANK[file.loads]):
            key = (file.real, file.scope if file.loads == ON_DEMAND else None)
            if best.setdefault(file.real, file.loads) != file.loads:
                continue
            if file.loads == ALWAYS or key not in seen:
                files.append(file)
                seen.add(key)
        # A file that it would never load is no problem, and one of another agent's is not this one's.
        unused = {file.path for file in self.files} | self._problems_before
        unused -= {file.path for file in files if file.loads != NEVER}
        problems = [problem for path, problem in self.view.problems.items() if path not in unused]
        found = (files, self._pieces, problems, self._folders, dict.fromkeys(self._missing))
        seen_by = self.view.evidence
        looked_at = frozenset((*seen_by.absent, *seen_by.files, *seen_by.listings))
        return Context(self.agent, *map(tuple, found))._replace(looked_at=looked_at)  # type: ignore[arg-type]
