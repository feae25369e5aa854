"""Collect instruction files: each real file once, with every agent that reaches it."""

import os
import stat
from collections.abc import Iterable

from memo_tui.config import Environment
from memo_tui.files.folders import files_in, folders_below, folders_in
from memo_tui.model import MAX_FILE_BYTES, Refusal, Store, StoreFile, Watch
from memo_tui.stores.instructions.places import AGENTS, CLAUDE, CODEX, FOLDER_FILES, GEMINI, OVERRIDE, Place

NAME = "instructions"
INSTRUCTIONS, IMPORTED, NOTES, DIARY = "instructions", "imported", "notes", "diary"
_IMPORT_DEPTH = 5
_FOLDER_DEPTH = 4
_NOT_NOTES = ("node_modules", "venv", "site-packages", "__pycache__")
_FOLDER_PATTERNS = (*FOLDER_FILES, ".claude", ".github")

Identity = tuple[int, int] | str


class Finder:
    def __init__(self, environment: Environment) -> None:
        self._environment = environment
        self._stores: dict[str, Store] = {}
        self._watches: dict[str, list[Watch]] = {}
        self._files: dict[Identity, tuple[str, StoreFile]] = {}  # with the root of its store
        self._root = ""

    def begin(self, store: Store) -> None:
        """Start a store. Whatever is found from here on belongs to it."""
        self._root = store.root
        self._stores.setdefault(store.root, store)
        self._watches.setdefault(store.root, [])

    def stores(self, *, list_imports: bool = True) -> list[Store]:
        for reader in (CLAUDE, GEMINI):
            self._follow_imports(reader, list_imports)
        stores = []
        for root, store in self._stores.items():
            files = tuple(file for owner, file in self._files.values() if owner == root)
            readers = tuple(dict.fromkeys(reader for file in files for reader in file.readers))
            watches = tuple(self._watches[root])
            stores.append(store._replace(files=files, watches=watches, readers=readers, exists=bool(files)))
        return stores

    def place(self, place: Place) -> dict[str, str]:
        """Add the files of one agent's folder, and return the folder's listing."""
        wanted = {OVERRIDE: place.readers} if CODEX in place.readers else {}
        names = self._named(place.folder, wanted | {place.file: place.readers})
        self._watch(place.folder, tuple(filter(None, (*wanted, place.file, place.tree))))
        if place.tree in names:
            for folder in folders_below(os.path.join(place.folder, names[place.tree])):
                self._watch(folder, ("*",))
                for path in files_in(folder, place.suffix):
                    self._add(path, place.readers)
        return names

    def project_folder(self, folder: str) -> None:
        self._named(folder, FOLDER_FILES)
        self._watch(folder, _FOLDER_PATTERNS)

    def above_project(self, folder: str) -> None:
        """Add what Claude Code alone reads above a project. Such folders can be huge, so none is listed."""
        names = ("CLAUDE.md", "CLAUDE.local.md")
        for name in names:
            if os.access(path := os.path.join(folder, name), os.F_OK):
                self.begin(Store(NAME, folder, "Instructions above the project"))
                self._add(path, (CLAUDE,))
                self._watch(folder, names)

    def gemini_memories(self, folder: str) -> None:
        environment = self._environment
        here = (environment.cwd, *(environment.repository or ())[:2])
        self._watch(folder, ("projects.json",))
        for path, id in _gemini_projects(folder).items():
            if environment.all_projects or path in here:
                memory = os.path.join(folder, "tmp", id, "memory")
                self._watch(memory, ("MEMORY.md",))
                self._add(os.path.join(memory, "MEMORY.md"), (GEMINI,), project=os.path.basename(path))

    def markdown_below(self, top: str) -> None:
        level = [top]
        for _ in range(_FOLDER_DEPTH):
            for folder in level:
                self._watch(folder, ("*.md", "*.markdown"))
                for path in files_in(folder, ""):
                    name = path[len(folder) + 1 :].lower()
                    if name.endswith((".md", ".markdown")):
                        dated = name[:10].replace("-", "").isdigit() and name[4] == "-"
                        self._add(path, (), DIARY if dated else NOTES)
            inner = (path for folder in level for path in folders_in(folder))
            level = [
                path
                for path in inner
                if os.path.basename(path) not in _NOT_NOTES and not os.path.islink(path)
            ]

    def _named(self, folder: str, wanted: dict[str, tuple[str, ...]]) -> dict[str, str]:
        try:
            listed = os.listdir(folder)
        except OSError:
            return {}
        names = {name.lower(): name for name in listed}
        overridden = OVERRIDE in wanted and OVERRIDE.lower() in names
        for name, readers in wanted.items():
            if spelt := names.get(name.lower()):
                if overridden and name == AGENTS:
                    readers = tuple(reader for reader in readers if reader != CODEX)
                self._add(os.path.join(folder, name if name in listed else spelt), readers)
        return names

    def _watch(self, folder: str, patterns: tuple[str, ...]) -> None:
        self._watches[self._root].append(Watch(folder, patterns))

    def _add(
        self, path: str, readers: Iterable[str], role: str | None = INSTRUCTIONS, project: str | None = None
    ) -> StoreFile | None:
        """Note who reads a file, and list it unless `role` is None. Return it if it is listed."""
        try:
            status = os.lstat(path)
            if is_link := stat.S_ISLNK(status.st_mode):
                status = os.stat(path)
        except (OSError, ValueError):
            return None
        if stat.S_ISDIR(status.st_mode):
            return None
        identity = (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)
        project = project or self._stores[self._root].project
        root, file = self._root, StoreFile(NAME, path, role or "", (), project, reviewed=role != DIARY)
        if known := self._files.get(identity):
            # Of several names, the file's own is shown, so that its ids do not depend on the links.
            renamed = role == INSTRUCTIONS and not is_link and os.path.islink(known[1].path)
            root, file = (root, file._replace(readers=known[1].readers)) if renamed else known
        elif role is None:
            return None
        if is_link:
            folder, name = os.path.split(os.path.realpath(path))
            self._watch(folder, (name,))
        file = file._replace(readers=tuple(dict.fromkeys((*file.readers, *readers))))
        self._files[identity] = root, file
        return file

    def _follow_imports(self, reader: str, list_imports: bool) -> None:
        level = [(root, file.path) for root, file in self._files.values() if reader in file.readers]
        seen = {path for _, path in level}
        for _ in range(_IMPORT_DEPTH):
            level, importers = [], level
            for self._root, importer in importers:
                for path in self._imported_by(importer):
                    if path not in seen and path.lower().endswith((".md", ".markdown")):
                        seen.add(path)
                        self._watch(os.path.dirname(path), (os.path.basename(path),))
                        if self._add(path, (reader,), IMPORTED if list_imports else None):
                            level.append((self._root, path))

    def _imported_by(self, path: str) -> list[str]:
        if b"@" not in (data := _read(path)):
            return []
        from memo_tui.files.encoding import decode
        from memo_tui.stores.instructions.imports import imports_in

        try:
            found = imports_in(decode(data, path).text)
        except Refusal:  # reported when the file is indexed
            return []
        return [resolve_import(self._environment, path, one.path) for one in found]


def resolve_import(environment: Environment, importer: str, written: str) -> str:
    """Return an import's path: beside the importing file or, failing that, beside a link's target."""
    path = environment.expand(written, os.path.dirname(importer))
    if os.path.exists(path) or not os.path.islink(importer):
        return path
    return environment.expand(written, os.path.dirname(os.path.realpath(importer)))


def _read(path: str) -> bytes:
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode) or status.st_size > MAX_FILE_BYTES:
            return b""
        with open(path, "rb", buffering=0) as file:
            return file.readall()
    except OSError:
        return b""


def _gemini_projects(folder: str) -> dict[str, str]:
    """Return each project's path, with the name of its folder under tmp/."""
    import json

    try:
        projects = json.loads(_read(os.path.join(folder, "projects.json")))["projects"].items()
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return {}
    return {path: id for path, id in projects if isinstance(id, str) and id == os.path.basename(id)}
