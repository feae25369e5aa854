"""Find Katana's vault: soul, user and routines files, a work log, and a log for each project."""

import os
from collections.abc import Container
from functools import lru_cache

from memo_tui.config import Environment
from memo_tui.files.folders import files_in
from memo_tui.model import Store, StoreFile, Watch

NAME = "katana"
READERS = ("Katana",)
PERSONAL = ("soul", "user", "routines")  # the roles of the files that may lie in core/
WORK, PROJECT, SESSION, NOTES = "work", "project", "session", "notes"
PROJECT_FILE = "sessions.md"
ARCHIVE = "work-archive"
OLD_VAULT = os.path.join("katana-agent", "agent", "memory")

Listing = dict[str, os.DirEntry[str]]


def discover(environment: Environment) -> list[Store]:
    store = _vault(os.path.join(environment.home, ".katana", "memory"), environment.present)
    if not store.files and (old := _vault(os.path.join(environment.home, OLD_VAULT))).files:
        # Katana moves the old vault only while the new one is empty, so saves must go to the old one.
        store = old._replace(watches=old.watches + store.watches)
    settings = Watch(os.path.join(environment.home, ".katana"), ("katana.toml", "memory"))
    return [store._replace(watches=(*store.watches, settings))]


def claim(environment: Environment, folder: str) -> Store | None:
    names = _listing(folder)
    if names is None or "memory.md" in names:  # other agents keep a USER.md beside a MEMORY.md
        return None
    if os.path.basename(folder) == ".katana" or ("memory" in names and _is_vault(names["memory"].path)):
        return _vault(names["memory"].path if "memory" in names else os.path.join(folder, "memory"))
    if os.path.basename(folder) == "memory" and os.path.basename(os.path.dirname(folder)) == ".katana":
        return _vault(folder)
    if names and ("identity.md" in names or not _is_vault(folder)):
        return None
    store = _vault(folder)
    known = {file.path for file in store.files}
    others = (StoreFile(NAME, path, NOTES, READERS) for path in files_in(folder) if path not in known)
    return store._replace(files=(*store.files, *others))


def _is_vault(folder: str) -> bool:
    names = _listing(folder) or {}
    core = (_listing(names["core"].path) or {}) if "core" in names else {}
    return "work.md" in names or any(name in names or name in core for name in ("soul.md", "user.md"))


def _vault(root: str, present: Container[str] = ()) -> Store:
    names = _listing(root)
    top = names or {}
    core, projects, sessions = (
        top[name].path if name in top else os.path.join(root, name)
        for name in ("core", "projects", "sessions")
    )
    inner = (_listing(core) or {}) if "core" in top else {}
    files = [
        StoreFile(NAME, listing[f"{role}.md"].path, role, READERS, reviewed=True)
        for role in PERSONAL
        for listing in (inner, top)
        if f"{role}.md" in listing
    ]
    files += [
        StoreFile(NAME, top[f"{role}.md"].path, role, READERS)
        for role in (WORK, ARCHIVE)
        if f"{role}.md" in top
    ]
    watches = [Watch(root, ("*.md", "core", "projects", "sessions")), Watch(core), Watch(sessions)]
    watches.append(Watch(projects, ("*",)))
    if "projects" in top:
        _add_projects(projects, present, files, watches)
    if "sessions" in top:
        files += [StoreFile(NAME, path, SESSION, READERS) for path in reversed(files_in(sessions))]
    return Store(NAME, root, "Katana", tuple(files), tuple(watches), READERS, exists=names is not None)


def _add_projects(
    projects: str, present: Container[str], files: list[StoreFile], watches: list[Watch]
) -> None:
    """Add each project's log with at most one system call, since there may be thousands."""
    try:
        names = tuple(os.listdir(projects))
    except OSError:
        return
    for file, watch in _expected(projects, names):
        if file.path in present or os.access(file.path, os.F_OK):
            files.append(file)
        elif (listing := _listing(os.path.dirname(file.path))) is None:
            continue
        elif PROJECT_FILE in listing:
            files.append(file._replace(path=listing[PROJECT_FILE].path))
        watches.append(watch)


@lru_cache(maxsize=4)
def _expected(projects: str, names: tuple[str, ...]) -> list[tuple[StoreFile, Watch]]:
    """Return each project's file and watch. They are made of names alone, so the cache cannot go stale."""
    prefix, suffix, patterns = projects + os.sep, os.sep + PROJECT_FILE, (PROJECT_FILE,)
    return [
        (StoreFile(NAME, prefix + name + suffix, PROJECT, READERS, name), Watch(prefix + name, patterns))
        for name in sorted(names)
        if name[0] != "."
    ]


def _listing(folder: str) -> Listing | None:
    """Return what a folder holds, by lower-case name. Of two spellings, the lower-case one wins."""
    try:
        with os.scandir(folder) as items:
            return {item.name.lower(): item for item in sorted(items, key=lambda item: item.name)}
    except OSError:
        return None
