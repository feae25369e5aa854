"""This check finds memories that time or the project has overtaken."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cached_property

from memo_tui import clock
from memo_tui.analysis.overlap.statements import Statement, is_logged, projects_of
from memo_tui.analysis.stale import mentioned_paths, passed_deadline, placeholder
from memo_tui.core.catalog import Catalog
from memo_tui.git import OFFLINE, run_git
from memo_tui.health.findings import about_entries, allowed_fixes, listed, quoted
from memo_tui.health.scan import Scan
from memo_tui.model import MAX_TEXT_BYTES, Entry, Finding, Flag, Refusal
from memo_tui.text.display import one_line

_NAMED_REPOSITORY = re.compile(
    r"\b(?:the|our) `?(?!(?:git|project|main|whole|same|current|entire|local) )"
    r"([\w-]{1,60})`? repo(?:sitory)?\b"
)
_SOURCE_FILE = re.compile(r"[\w.-]*[a-z_]\w*/(?:.*/)?[\w.-]+\.(?:[a-z]{1,5}|graphql|svelte)\Z")
_NOT_IN_PROJECT = re.compile(
    r"[\w-]+\.[\w.]+/|(?:.*/)?(?:dist|build|out|target|node_modules|\.?venv|\.git|tmp|coverage|path/to|foo)/"
    r"|.*(?:YYYY|NNN|XXX|\bname\.|\bexample\.)"
)


def find(scan: Scan) -> Iterator[Finding]:
    catalog, stored = scan.catalog, scan.stored
    today = clock.today()
    naming_paths = []
    for entry in stored:
        if Flag.POINTER in entry.flags or is_logged(entry) or len(entry.text) > MAX_TEXT_BYTES:
            continue
        if day := passed_deadline(entry.text, today, _written(entry)):
            message = f"{day} has passed: {quoted(entry, 90)}"
            yield about_entries("stale", [entry], message, allowed_fixes(entry, "forget", "edit"), "deadline")
        elif placeholder(entry.text):
            message = f"A placeholder was never filled in: {quoted(entry, 90)}"
            yield about_entries(
                "stale", [entry], message, allowed_fixes(entry, "edit", "forget"), "placeholder"
            )
        elif paths := list(dict.fromkeys(mentioned_paths(entry.text))):
            naming_paths.append((entry, paths))
    if naming_paths:
        yield from _gone_paths(catalog, naming_paths, projects_of(stored))


def _written(entry: Entry) -> date | None:
    try:
        return date.fromisoformat(entry.date[:10]) if entry.date else None
    except ValueError:
        return None


def _gone_paths(
    catalog: Catalog, naming: Sequence[tuple[Entry, list[str]]], projects: frozenset[str]
) -> Iterator[Finding]:
    """Yield the gone paths. Only a memory of one project can say which project a path belongs to."""
    roots = {
        store.project.lower(): store.boundary for store in catalog.stores if store.project and store.boundary
    }
    if repository := catalog.environment.repository:
        roots[repository.name.lower()] = repository.top
    projects = projects.union(roots)
    by_root: defaultdict[str, list[tuple[Entry, list[str]]]] = defaultdict(list)
    for entry, paths in naming:
        project = Statement(entry, projects).scope.project
        text = entry.text.lower()
        named = projects.intersection(re.findall(r"[\w-]+", text)).union(_NAMED_REPOSITORY.findall(text))
        if project in roots and named <= {project}:
            by_root[roots[project]].append((entry, paths))
    for root, items in by_root.items():
        tree = _Tree(root)
        ignored = tree.ignored([path for _, paths in items for path in paths])
        for entry, paths in items:
            beside = os.path.dirname(entry.path)
            if gone := [path for path in paths if path not in ignored and tree.lacks(path, beside)]:
                message = (
                    f"{listed(gone)} {'is' if len(gone) == 1 else 'are'} gone from {os.path.basename(root)}"
                )
                message = f"{one_line(message)}: {quoted(entry)}"
                yield about_entries("stale", [entry], message, allowed_fixes(entry, "edit", "forget"), "path")


class _Tree:
    """A tree is a project's files, now and in the past."""

    def __init__(self, root: str) -> None:
        self._root = root

    def lacks(self, path: str, beside: str) -> bool:
        if any(os.path.lexists(os.path.join(folder, path)) for folder in (self._root, beside)):
            return False
        name = path.rstrip("/")
        # A memory often gives a path from some folder inside the project.
        if any(os.path.lexists(os.path.join(self._root, whole)) for whole in self._present.get(name, ())):
            return False
        if name in self._present or name in self._deleted:
            return True
        if _NOT_IN_PROJECT.match(path):
            return False
        parent = os.path.dirname(name)
        is_folder = path.endswith("/") and parent and os.path.isdir(os.path.join(self._root, parent))
        return bool(is_folder or _SOURCE_FILE.match(path))

    def ignored(self, paths: Sequence[str]) -> set[str]:
        """Return what git ignores. That is made on demand, so its absence means nothing."""
        asked = os.fsencode("\0".join(paths))
        return set(self._git("--no-literal-pathspecs", "check-ignore", "-z", "--stdin", stdin=asked))

    @cached_property
    def _present(self) -> dict[str, set[str]]:
        return _by_ending(self._git("ls-files", "-z", "--cached", "--others", "--exclude-standard"))

    @cached_property
    def _deleted(self) -> dict[str, set[str]]:
        options = ("--max-count=2000", "--diff-filter=D", "--no-renames", "--name-only", "--format=", "-z")
        return _by_ending(self._git("log", *options))

    def _git(self, *arguments: str, stdin: bytes = b"") -> list[str]:
        try:
            output = run_git(self._root, *arguments, stdin=stdin, env=OFFLINE, timeout=10)
        except Refusal:  # no git, no commit yet, or no match
            return []
        return [name.strip("\n") for name in os.fsdecode(output).split("\0") if name]


def _by_ending(files: Sequence[str]) -> dict[str, set[str]]:
    """Return every file and folder, under each way of writing it from one of its parents."""
    paths = set(files)
    for file in files:
        while (file := file.rpartition("/")[0]) and file not in paths:
            paths.add(file)
    endings: defaultdict[str, set[str]] = defaultdict(set)
    for path in paths:
        ending = path
        while ending:
            endings[ending].add(path)
            ending = ending.partition("/")[2]
    return dict(endings)
