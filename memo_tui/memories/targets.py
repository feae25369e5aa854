"""This module finds the store that a target's name means, and adds a note to it."""

import os
from typing import NamedTuple

from memo_tui import stores
from memo_tui.analysis.classify.classifier import Guess
from memo_tui.config import Environment
from memo_tui.core.catalog import Catalog
from memo_tui.core.generated import refuse_generated
from memo_tui.core.transaction import Transaction
from memo_tui.files.disk import Disk
from memo_tui.files.errors import refuse_on_error
from memo_tui.files.folders import real_path
from memo_tui.loading import AGENTS
from memo_tui.memories.options import folded
from memo_tui.model import Hint, Note, Receipt, Refusal, Store, Target
from memo_tui.stores.protocols import Writable, writable
from memo_tui.stores.registry import PROJECT_TARGETS
from memo_tui.text.display import one_line, short_path

ONLY_FOLDER = "dir"  # the option under which a pending save keeps the `--dir` it was made with


class ResolvedTarget(NamedTuple):
    """A resolved target is a target with its store, and the environment in which it was found."""

    target: Target
    store: Store
    environment: Environment
    files: tuple["ResolvedTarget", ...] = ()  # for an audience: each file that gets the text

    @property
    def is_global(self) -> bool:
        """Tell whether a text there holds in every project, with nothing that says which it is about."""
        store, target = self.store, self.target
        own = any(file.path == target.path and file.project for file in store.files)
        tags = target.needs_project or target.name in PROJECT_TARGETS
        return not (store.project or store.boundary or own or tags or self.environment.only_folder)


class TargetResolver:
    """The resolver finds targets as they look from the folder where a note was made."""

    def __init__(self, catalog: Catalog, note: Note | None = None, *, refresh: bool = True) -> None:
        self.catalog = catalog
        self.guesses: dict[str, Guess] = {}  # so that one routing classifies a text once
        self._of: dict[tuple[str, str], list[ResolvedTarget]] = {}
        self.environment = here = catalog.environment
        if note and note.folder:
            self.environment = here.at(note.folder)._replace(only_folder=note.options.get(ONLY_FOLDER))
        if (self.environment.cwd, self.environment.only_folder) == (here.cwd, here.only_folder):
            if refresh:
                catalog.current()
            self.stores = catalog.stores
        else:
            self.stores = stores.discover(self.environment)

    def of(self, store: Store) -> list[ResolvedTarget]:
        if (key := (store.source, store.root)) not in self._of:
            self._of[key] = self._read(store)
        return self._of[key]

    def _read(self, store: Store) -> list[ResolvedTarget]:
        try:
            with refuse_on_error(store.root):
                source = stores.open_source(store, self.environment)
                targets = source.targets(Disk()) if isinstance(source, Writable) else ()
        except Refusal:  # reported as that store's problem; the others can still be saved to
            return []
        return [ResolvedTarget(target, store, self.environment) for target in targets]

    def all(self) -> list[ResolvedTarget]:
        return [place for store in self.stores for place in self.of(store)]

    def find(self, name: str) -> ResolvedTarget:
        """Find a target by short name, source, path, or a file name that only one target has."""
        wanted = name.strip().lower()
        places = []
        for store in self.stores:  # a short name need not wait for the other stores to be read
            for place in self.of(store):
                if place.target.name in (name, wanted):
                    return place
                places.append(place)
        real = real_path(self.environment.expand(name))
        source = None if wanted in PROJECT_TARGETS else wanted  # its other files hold in every project
        found = (
            [place for place in places if real_path(place.target.path) == real][:1]
            or [place for place in places if place.target.source == source][:1]
            or [place for place in places if os.path.basename(place.target.path).lower() == wanted]
        )
        if len(found) == 1:
            return found[0]
        if found:
            paths = " or ".join(short_path(place.target.path) for place in found[:4])
            raise Refusal(f"Several files are named {one_line(name, 40)}; give the path: {paths}")
        if wanted in PROJECT_TARGETS and not self.environment.repository:
            folder = short_path(self.environment.cwd)
            raise Refusal(
                f"The target {wanted} belongs to a project, and {folder} is not in a git repository"
            )
        if wanted in AGENTS:
            raise Refusal(
                f"{AGENTS[wanted]} has no memory of its own here yet; "
                f"choose {wanted}:project or {wanted}:global for its instructions"
            )
        names = dict.fromkeys(place.target.name for place in places if not os.path.isabs(place.target.name))
        choices = f"{', '.join(names)}, or " if names else "or "
        raise Refusal(
            f"There is no target {one_line(name, 60)!r}; "
            f"choose global, project, an agent, {choices}a store's file",
            hint=Hint.LIST_TARGETS,
        )


def tagged(note: Note, place: ResolvedTarget) -> Note:
    """Give the note the project of the working directory, if the target tags its entries."""
    if note.project or not place.target.needs_project:
        return note
    environment = place.environment
    folder = "" if environment.cwd == environment.home else os.path.basename(environment.cwd)
    return note._replace(project=environment.project or folder or None)


def add(note: Note, place: ResolvedTarget, transaction: Transaction) -> Receipt:
    if place.files:
        return _add_to_each(note, place, transaction)
    source = writable(transaction.enter(place.store, place.environment))
    note, warning = folded(note, place.target)
    receipt = source.add(tagged(note, place), place.target, transaction.draft).warned(warning)
    refuse_generated(transaction.draft)  # here too, so that a proposal is refused when it is made
    return described(receipt, note, place)


def _add_to_each(note: Note, place: ResolvedTarget, transaction: Transaction) -> Receipt:
    first, *others = [add(note, one, transaction) for one in place.files]
    transaction.ids += [receipt.id for receipt in others if receipt.id]
    if others:
        first = first._replace(message=f"Saved to {place.target.label}")
    warnings = (warning for receipt in others for warning in receipt.warnings)
    return first._replace(target=place.target.name, readers=place.target.readers).warned(*warnings)


def described(receipt: Receipt, note: Note, place: ResolvedTarget) -> Receipt:
    return receipt._replace(
        target=receipt.target or place.target.name,
        path=receipt.path or place.target.path,
        readers=receipt.readers or place.target.readers,
        doubtful=note.doubtful,
    )
