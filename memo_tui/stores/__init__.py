"""This package finds stores and opens their sources. `registry.py` lists the tools.

Each tool has a package. Its `__init__` finds stores and imports no parser, since a look-up on a warm index
needs nothing more:

    discover(environment) -> list[Store]
    claim(environment, folder) -> one Store, a list, or None    optional; for `--dir` and `folders`

Its `source` module has `SOURCE`, a subclass of `contract.Source` that reads and plans. A store made by
`discovery.single_file` is read by the `SOURCE` of its module `single` instead.
"""

from __future__ import annotations

import os
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from memo_tui.config import Environment
from memo_tui.files.errors import refuse_on_error
from memo_tui.loading import surveys
from memo_tui.model import Problem, Refusal, Store
from memo_tui.stores.registry import PACKAGES as PACKAGES
from memo_tui.stores.registry import PENDING
from memo_tui.stores.routes import Router

if TYPE_CHECKING:
    from memo_tui.stores.contract import Source


def discover(environment: Environment, problems: list[Problem] | None = None) -> list[Store]:
    """Find every store. A source or folder that fails is left out, and reported in `problems`."""
    problems = [] if problems is None else problems
    with surveys.held():
        stores = _unshared(_found(environment, problems))
        try:
            with refuse_on_error("Working out what the agents load"):
                folder = environment.only_folder
                seen = [surveys.of(environment.at(folder))] if folder else surveys.everywhere(environment)
        except Refusal as refusal:
            problems.append(Problem(environment.cwd, None, refusal.message))
            return stores
    return list(map(Router(seen).routed, stores))


def _unshared(stores: list[Store]) -> list[Store]:
    """Leave a file to its tool's store, where instructions also import it."""
    borrowing = [store for store in stores if PACKAGES[store.source].borrows]
    wanted = {file.path for store in borrowing for file in store.files}
    owners = (store for store in stores if not PACKAGES[store.source].borrows)
    if not (owned := wanted.intersection(file.path for store in owners for file in store.files)):
        return stores
    return [
        store._replace(files=tuple(f for f in store.files if f.path not in owned))
        if store in borrowing
        else store
        for store in stores
    ]


def _found(environment: Environment, problems: list[Problem]) -> list[Store]:
    disabled = disabled_sources(environment, problems)
    names = [name for name in PACKAGES if name not in disabled]
    if environment.only_folder:
        names, folders = [PENDING], [environment.only_folder]
    else:
        folders = [environment.expand(folder, environment.home) for folder in environment.config.folders]
    stores: list[Store] = []
    for name in names:
        try:
            with refuse_on_error(f"The {name} source"):
                stores += _package(name).discover(environment)
        except Refusal as refusal:
            problems.append(Problem(environment.cwd, None, refusal.message))
    for folder in folders:
        if not os.path.isdir(folder):
            message = f"folders names {folder}, which is not a folder; mend it or take it out"
            problems.append(Problem(environment.config_path, None, message))
            continue
        try:
            with refuse_on_error(folder):
                claimed = _claim(environment, folder)
        except Refusal as refusal:
            problems.append(Problem(folder, None, refusal.message))
            continue
        known = {(store.source, store.root) for store in stores}
        stores += [store for store in claimed if (store.source, store.root) not in known]
    return stores


def pending_store(environment: Environment) -> Store:
    store: Store = _package(PENDING).discover(environment)[0]
    return store


def open_source(store: Store, environment: Environment) -> Source:
    is_single = PACKAGES[store.source].has_single_files and store.root.lower().endswith(".md")
    return source_class(store.source, "single" if is_single else "source")(store, environment)


def source_class(name: str, module: str = "source") -> type[Source]:
    found: type[Source] = import_module(f"{__name__}.{PACKAGES[name].module}.{module}").SOURCE
    return found


def disabled_sources(environment: Environment, problems: list[Problem] | None = None) -> set[str]:
    """Return the sources to leave alone. With a faulty config.toml, that is each one it may have meant."""
    config, names = environment.config, [name for name in PACKAGES if name != PENDING]
    listed = {name.strip().lower().replace("_", "-") for name in config.disabled}
    unknown = sorted(listed - PACKAGES.keys())
    messages = [
        f"disabled names {n[:40]!r}, which is no source; choose from {', '.join(names)}" for n in unknown
    ]
    doubtful: set[str] = set()
    for words in (*unknown, *config.unread):
        meant = _resembled(words.lower().replace("_", "-"), names)
        # A list that is there from bracket to bracket names all that it was meant to.
        names_none = words.lower().startswith("disable") and not 0 < words.find("[") < words.find("]")
        doubtful.update(meant or (names if names_none else ()))
    if doubtful - listed:
        messages.append(f"Off until this file is mended: {', '.join(sorted(doubtful - listed))}")
    if problems is not None:
        problems += [Problem(environment.config_path, None, message) for message in messages]
    return (listed | doubtful) - {PENDING}


def _resembled(words: str, names: list[str]) -> set[str]:
    import re
    from difflib import get_close_matches

    close = (get_close_matches(word, names, 1, 0.75) for word in re.findall(r"[\w-]+", words[:4000]))
    return {name for name in names if name in words}.union(*close)


def _claim(environment: Environment, folder: str) -> list[Store]:
    packages = map(_package, PACKAGES)
    claims = (package.claim(environment, folder) for package in packages if hasattr(package, "claim"))
    found: Store | list[Store] = next(filter(None, claims), [])
    return found if isinstance(found, list) else [found]


@cache
def _package(name: str) -> ModuleType:
    return import_module(f"{__name__}.{PACKAGES[name].module}")
