"""Read instruction files and plan changes to them."""

import os
import re
from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar

from memo_tui.config import Environment
from memo_tui.files.disk import Disk
from memo_tui.files.folders import find_named, is_inside
from memo_tui.loading import surveyor
from memo_tui.loading.budgets import budget_of
from memo_tui.markdown.document import Document
from memo_tui.model import NEVER, Budget, Entry, Flag, Problem, Rank, Reading, Store, StoreFile, Target
from memo_tui.stores import instructions
from memo_tui.stores.instructions import DIARY, IMPORTED, INSTRUCTIONS, NAME, NOTES, places
from memo_tui.stores.instructions.places import AGENTS, OVERRIDE
from memo_tui.stores.markdown_source import MarkdownSource
from memo_tui.stores.protocols import Budgeted
from memo_tui.text.display import short_path

_IMPORT = re.compile(r"@(?:\\ |\S)+")
_PROJECT_FILES = ("CLAUDE.md", "GEMINI.md")


class InstructionsSource(MarkdownSource, Budgeted):
    reads_by_block = True
    role_loads: ClassVar = dict.fromkeys((INSTRUCTIONS, IMPORTED), NEVER)  # only a loader can say otherwise

    def __init__(self, store: Store, environment: Environment) -> None:
        super().__init__(store, environment)
        if not any(file.role in (NOTES, DIARY) for file in store.files):
            self.other_markdown = ("*",)  # a project, or an agent's own folder

    def flags(self, file: StoreFile) -> tuple[str, ...]:
        if file.role == DIARY:
            return (Flag.LOG,)
        return (Flag.PREFERENCE,) if file.role == INSTRUCTIONS and not self.store.boundary else ()

    def read(self, file: StoreFile, disk: Disk) -> Reading:
        entries, problems = super().read(file, disk)
        if file.path.endswith(".mdc"):  # Cursor's frontmatter is not YAML: `globs: *.ts` is right
            problems = tuple(problem for problem in problems if problem.line != 1)
        return Reading(entries, problems)

    def entries(self, file: StoreFile, document: Document) -> list[Entry]:
        return [
            entry._replace(flags=(Flag.POINTER,)) if _IMPORT.fullmatch(entry.text) else entry
            for entry in super().entries(file, document)
        ]

    def check(self, disk: Disk) -> Sequence[Problem]:
        """Report imports that lead nowhere."""
        paths = {os.path.realpath(file.path): file.path for file in self.store.files}
        found = {
            (problem.path, problem.line): problem._replace(path=paths[problem.path])
            for problem in reversed(surveyor.missing_imports(self._start, paths.values(), disk))
            if problem.path in paths
        }
        return list(found.values())[::-1]

    def budget(self, file: StoreFile, disk: Disk) -> Budget | None:
        return budget_of(file, self._start, disk)

    @cached_property
    def _start(self) -> Environment:
        """Return the place where an agent that loads these files is started."""
        root = self.store.boundary or self.environment.only_folder
        return (
            self.environment.at(root)
            if root and root != places.project_root(self.environment)
            else self.environment
        )

    # Targets

    def targets(self, disk: Disk) -> Sequence[Target]:
        main, boundary = self._main_file(), self.store.boundary
        # An import may lead into another tool's store, which has rules of its own.
        others = [
            file
            for file in self.store.files
            if file != main and (file.role != IMPORTED or (boundary and is_inside(file.path, boundary)))
        ]
        first = [self.target(main, disk, self.target_name(main.path))] if main else []
        targets = first + [self.target(file, disk) for file in (*others, *self._not_yet_there())]
        return targets if boundary else [target._replace(default_rank=Rank.AGENTS_OWN) for target in targets]

    def _not_yet_there(self) -> list[StoreFile]:
        """Return the missing project file of each installed agent that does not read AGENTS.md."""
        repository, root = self.environment.repository, self.store.root
        if not repository or root != repository.top:
            return []
        return [
            self._listed(None, place.file)
            for place in places.home_places(self.environment)
            if place.file in _PROJECT_FILES
            if os.path.isdir(place.folder) and not find_named(root, place.file)
        ]

    def place(self, entry: Entry) -> str:
        """Name an entry's file with its folder, since there are several files of each name."""
        return os.path.join(short_path(os.path.dirname(entry.path)), super().place(entry))

    def target_name(self, path: str) -> str:
        main = self._main_file()
        if main is None or main.path != path:
            return path
        if place := self._home_place():
            return path if place.agent else "global-agents"
        return "agents"

    def file_at(self, path: str) -> StoreFile:
        file = super().file_at(path)
        if not file.role:
            file = self._listed(path, path)
        return file._replace(reviewed=file.role != DIARY)

    def _home_place(self) -> places.Place | None:
        return next(
            (place for place in places.home_places(self.environment) if place.folder == self.store.root), None
        )

    def _main_file(self) -> StoreFile | None:
        """Return the file that a save to this store goes to, whether or not it is there yet."""
        root, environment = self.store.root, self.environment
        if place := self._home_place():
            if place.agent and not os.path.isdir(root):
                return None  # that agent is not installed
            override = find_named(root, OVERRIDE) if place.agent == "codex" else None
            override = (
                override if override and os.path.isfile(override) and os.path.getsize(override) else None
            )
            return self._listed(override or find_named(root, place.file), place.file)
        if root != (environment.only_folder or places.project_root(environment)):
            return None
        path = find_named(root, AGENTS) or find_named(root, "CLAUDE.md")
        if not path and (root == environment.home or (environment.only_folder and self.store.files)):
            return None
        return self._listed(path, AGENTS)

    def _listed(self, path: str | None, name: str) -> StoreFile:
        """Return the file as discovery lists it, which for a link may be under another name or store."""
        if path:
            real = os.path.realpath(path)
            for file in self.store.files:
                if file.path == path or os.path.realpath(file.path) == real:
                    return file
            for store in instructions.discover(self.environment):
                for file in store.files:
                    if os.path.realpath(file.path) == real:
                        return file._replace(readers=self._readers(file.path))
        path = path or os.path.join(self.store.root, name)
        return StoreFile(NAME, path, INSTRUCTIONS, self._readers(path), self.store.project, reviewed=True)

    def _readers(self, path: str) -> tuple[str, ...]:
        """Return who gets the file once it has some text."""
        return surveyor.readers_if_written(self._start, path)


SOURCE = InstructionsSource
