"""Read instruction files and plan changes to them."""

import os
from collections.abc import Sequence
from itertools import accumulate

from memo_tui.files.disk import Disk
from memo_tui.files.folders import find_named, is_inside
from memo_tui.files.settings import read_toml
from memo_tui.markdown.document import Document
from memo_tui.model import Budget, Entry, Flag, Problem, Rank, Refusal, StoreFile, Target
from memo_tui.stores import instructions
from memo_tui.stores.instructions import places
from memo_tui.stores.instructions.finder import DIARY, IMPORTED, INSTRUCTIONS, NAME, resolve_import
from memo_tui.stores.instructions.imports import imports_in, is_import
from memo_tui.stores.instructions.places import AGENTS, CODEX, OVERRIDE
from memo_tui.stores.markdown_source import MarkdownSource
from memo_tui.stores.protocols import Budgeted
from memo_tui.text.display import one_line, short_path

CODEX_PROJECT_BYTES = 32 * 1024


class InstructionsSource(MarkdownSource, Budgeted):
    def flags(self, file: StoreFile) -> tuple[str, ...]:
        if file.role == DIARY:
            return (Flag.LOG,)
        return (Flag.PREFERENCE,) if file.role == INSTRUCTIONS and not self.store.boundary else ()

    def entries(self, file: StoreFile, document: Document) -> list[Entry]:
        return [
            entry._replace(flags=(Flag.POINTER,)) if is_import(entry.text) else entry
            for entry in super().entries(file, document)
        ]

    def check(self, disk: Disk) -> Sequence[Problem]:
        return [
            Problem(file.path, found.line, f"it imports {one_line(found.path, 80)}, which does not exist")
            for file in self.store.files
            if file.role in (INSTRUCTIONS, IMPORTED)
            for found in imports_in(_text(file.path, disk))
            if found.certain and not os.path.exists(resolve_import(self.environment, file.path, found.path))
        ]

    def budget(self, file: StoreFile, disk: Disk) -> Budget | None:
        """Measure a file as Codex does: it reads a project's files from the root down, up to a shared
        limit.
        """
        if not self.store.boundary or CODEX not in file.readers:
            return None
        paths = [other.path for other in self.store.files if CODEX in other.readers]
        paths = paths if file.path in paths else [file.path, *paths]
        sizes = [len(disk.bytes(path) or b"") for path in paths]
        limit = self._codex_limit()
        room = limit - sum(sizes[: paths.index(file.path)])
        ends = list(accumulate(map(len, (disk.bytes(file.path) or b"").splitlines(keepends=True))))
        lost = [number for number, end in enumerate(ends, 1) if end > room]
        return Budget(file.path, sum(sizes), limit, "bytes", CODEX, (lost[0], lost[-1]) if lost else None)

    def _codex_limit(self) -> int:
        home = next(place for place in places.home_places(self.environment) if CODEX in place.readers)
        try:
            limit = read_toml(os.path.join(home.folder, "config.toml")).get("project_doc_max_bytes")
        except Refusal:
            return CODEX_PROJECT_BYTES
        return limit if type(limit) is int and limit > 0 else CODEX_PROJECT_BYTES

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
            self._listed(None, place.file, place.readers)
            for place in places.home_places(self.environment)
            if place.file != AGENTS and place.file in places.FOLDER_FILES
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
            return path if place.readers else "global-agents"
        return "agents"

    def file_at(self, path: str) -> StoreFile:
        creatable = filter(None, (self._main_file(), *self._not_yet_there()))
        file = next((file for file in creatable if file.path == path), None) or super().file_at(path)
        return file._replace(reviewed=file.role != DIARY)

    def _home_place(self) -> places.Place | None:
        return next(
            (place for place in places.home_places(self.environment) if place.folder == self.store.root), None
        )

    def _main_file(self) -> StoreFile | None:
        """Return the file that a save to this store goes to, whether or not it is there yet."""
        root, environment = self.store.root, self.environment
        if place := self._home_place():
            if place.readers and not os.path.isdir(root):
                return None  # that agent is not installed
            override = find_named(root, OVERRIDE) if CODEX in place.readers else None
            return self._listed(override or find_named(root, place.file), place.file, place.readers)
        if root != (environment.only_folder or places.project_root(environment)):
            return None
        path = find_named(root, AGENTS) or find_named(root, "CLAUDE.md")
        if not path and (root == environment.home or (environment.only_folder and self.store.files)):
            return None
        readers = places.FOLDER_FILES[AGENTS]
        return self._listed(path, AGENTS, readers[1:] if find_named(root, OVERRIDE) else readers)

    def _listed(self, path: str | None, name: str, readers: tuple[str, ...]) -> StoreFile:
        """Return the file as discovery lists it, which for a link may be under another name or store."""
        if path:
            real = os.path.realpath(path)
            for file in self.store.files:
                if file.path == path or os.path.realpath(file.path) == real:
                    return file
            for store in instructions.discover(self.environment):
                for file in store.files:
                    if os.path.realpath(file.path) == real:
                        return file
        path = path or os.path.join(self.store.root, name)
        return StoreFile(NAME, path, INSTRUCTIONS, readers, self.store.project, reviewed=True)


def _text(path: str, disk: Disk) -> str:
    try:
        return disk.text(path)
    except Refusal:  # reported when the file is read
        return ""


SOURCE = InstructionsSource
