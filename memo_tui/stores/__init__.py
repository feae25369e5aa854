"""The registry of sources.

Each is a package. Its `__init__` finds stores and imports no parser, since a look-up on a warm index
needs nothing more:

    discover(environment) -> list[Store]
    claim(environment, folder) -> Store | None    for `--dir` and the folders in config.toml

Its `source` module has `SOURCE`, a subclass of `contract.Source` that reads and plans.
"""

from __future__ import annotations

import os
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from memo_tui.config import Environment
from memo_tui.files.errors import Contained
from memo_tui.model import Problem, Refusal, Store

if TYPE_CHECKING:
    from memo_tui.stores.contract import Source

# In the order in which they are listed, and asked to claim a folder.
PACKAGES = {
    "pending": "pending",
    "katana": "katana",
    "amplifier": "amplifier",
    "copilot": "copilot",
    "aios": "aios",
    "mem-auto": "mem_auto",
    "claude": "claude",
    "openclaw": "openclaw",
    "hermes": "hermes",
    "instructions": "instructions",
}


def discover(environment: Environment, problems: list[Problem] | None = None) -> list[Store]:
    """A source or folder that fails is left out, and told of in `problems`."""
    problems = [] if problems is None else problems
    disabled = _disabled(environment, problems)
    names = [name for name in PACKAGES if name not in disabled]
    if environment.only_folder:
        names, folders = ["pending"], [environment.only_folder]
    else:
        folders = [environment.expand(folder, environment.home) for folder in environment.config.folders]
    stores: list[Store] = []
    for name in names:
        try:
            with Contained(f"The {name} source"):
                stores += _package(name).discover(environment)
        except Refusal as refusal:
            problems.append(Problem(environment.cwd, None, refusal.message))
    for folder in folders:
        if not os.path.isdir(folder):
            message = f"folders names {folder}, which is not a folder; mend it or take it out"
            problems.append(Problem(environment.config_path, None, message))
            continue
        try:
            with Contained(folder):
                store = _claim(environment, folder)
        except Refusal as refusal:
            problems.append(Problem(folder, None, refusal.message))
            continue
        if store and not any((known.source, known.root) == (store.source, store.root) for known in stores):
            stores.append(store)
    return stores


def pending_store(environment: Environment) -> Store:
    store: Store = _package("pending").discover(environment)[0]
    return store


def open_source(store: Store, environment: Environment) -> Source:
    return source_class(store.source)(store, environment)


def source_class(name: str) -> type[Source]:
    found: type[Source] = import_module(f"{__name__}.{PACKAGES[name]}.source").SOURCE
    return found


def _disabled(environment: Environment, problems: list[Problem]) -> set[str]:
    disabled = {name.strip().lower().replace("_", "-") for name in environment.config.disabled}
    for name in sorted(disabled - PACKAGES.keys()):
        message = (
            f"disabled names {name[:40]!r}, which is no source; choose from {', '.join(list(PACKAGES)[1:])}"
        )
        problems.append(Problem(environment.config_path, None, message))
    return disabled - {"pending"}


def _claim(environment: Environment, folder: str) -> Store | None:
    claims = (_package(name).claim(environment, folder) for name in PACKAGES)
    return next(filter(None, claims), None)


@cache
def _package(name: str) -> ModuleType:
    return import_module(f"{__name__}.{PACKAGES[name]}")
