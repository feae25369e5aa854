"""This module holds the catalog, which every service works on. Importing it loads no parser."""

from __future__ import annotations

import threading
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar, cast

from memo_tui import stores
from memo_tui.config import Environment
from memo_tui.core.citations import Citations
from memo_tui.files.disk import Disk
from memo_tui.files.folders import files_in
from memo_tui.index.index import Index
from memo_tui.loading import surveys
from memo_tui.loading.evidence import Evidence
from memo_tui.model import (
    AGENT_PREFIX,
    PERSON,
    WAITING,
    Code,
    Entry,
    Hint,
    Problem,
    Reading,
    Refusal,
    Results,
    SectionCount,
    Store,
    StoreFile,
    Watch,
    reworded,
)
from memo_tui.text.display import one_line, plural

if TYPE_CHECKING:
    from memo_tui.core.worker import Worker
    from memo_tui.loading.reach import Reach
    from memo_tui.model import Receipt
    from memo_tui.stores.contract import Source

T = TypeVar("T")
Ref = str | Entry
Progress = Callable[[int, int], None]
Say = Callable[[str], None]  # shows a line of progress
Sight = tuple[Environment, str, list[str], int]  # with the actor, faulty settings and the count of refreshes
# For each connection. The app has one for each thread, and leaves more to the system's cache.
_PAGE_CACHE_KB, _APP_PAGE_CACHE_KB = 12_000, 500


class Catalog:
    """The catalog knows the open stores, keeps their index fresh, and finds an entry by its id."""

    def __init__(
        self,
        environment: Environment,
        actor: str,
        *,
        on_change: Callable[[], None] = lambda: None,
        extra_waiting: Callable[[], list[Entry]] = list,
        in_order: Callable[[list[Entry]], list[Entry]] = list,
        live: bool = False,
        progress: Progress | None = None,
    ) -> None:
        """Call `on_change` when a reviewed file may have changed, and list `extra_waiting` in the inbox."""
        self.environment = environment
        self.actor = actor
        self.stores: list[Store] = []
        self.files: dict[str, tuple[Store, StoreFile]] = {}
        self.index = Index(
            environment.cache_dir,
            _APP_PAGE_CACHE_KB if live else _PAGE_CACHE_KB,
            data_dir=environment.data_dir,
            semantic=environment.config.semantic,
        )
        self.live = live
        self.citations = Citations(environment.data_dir)
        self.faulty_settings: list[str] = []  # what only a front end can judge, such as the app's keys
        self.changes = 0  # how often a refresh has found one, or the model has learnt something
        self._kept: dict[object, object] = {}
        self._worker: Worker | None = None
        self._evidence: list[Evidence] = []
        self._undiscovered: list[Problem] = []
        self._progress = progress
        self._refreshed = 0  # times
        self._refreshing = threading.RLock()
        self._on_change = on_change
        self._extra_waiting = extra_waiting
        self._in_order = in_order

    def close(self) -> None:
        if self._worker:
            self._worker.close()
        self.index.close()

    def kept(self, build: Callable[[], T]) -> T:
        """Return a cache that lasts as long as the catalog, building it the first time."""
        if build not in self._kept:
            self._kept[build] = build()
        return cast(T, self._kept[build])

    def source(self, store: Store) -> Source:
        return stores.open_source(store, self.environment)

    # Keeping up with the disk

    def discover(self, present: Container[str] = ()) -> None:
        undiscovered: list[Problem] = []
        with surveys.held(thorough=True) as evidence:
            found = stores.discover(self.environment._replace(present=present), undiscovered)
        self._evidence = evidence
        files: dict[str, tuple[Store, StoreFile]] = {}
        for store in found:
            for file in store.files:
                files.setdefault(file.path, (store, file))
        self.stores, self.files, self._undiscovered = found, files, undiscovered

    def refresh(self, paths: Iterable[str] | None = None, progress: Progress | None = None) -> bool:
        """Take in what changed on disk, anywhere or at those paths, and say whether anything had."""
        with self._refreshing:
            stamped = self.index.stamp_files() if paths is None else {}
            self.discover(stamped)
            files = self.citations.followed([file for _, file in self.files.values()])
            read = partial(self._read, self.files)  # the index may call it after the next discovery
            changed = self.index.refresh(
                files, read, paths=paths, progress=progress or self._progress, stamped=stamped
            )
            if changed and any(file.reviewed for file in files):
                self._on_change()
            self._refreshed += 1
            self.changes += changed
            return changed

    def watches(self) -> Iterator[Watch]:
        """Yield the places where a change could alter what the agents load."""
        for evidence in self._evidence:
            yield from evidence.watches()

    def current(self) -> Index:
        """Return the index, as fresh as the files."""
        if not (self.live and self._refreshed):
            self.refresh()
        return self.index

    def for_look_up(self) -> Index:
        """The same, without having git look through a large repository for files that it does not track."""
        with surveys.held(thorough=False):
            return self.current()

    def _read(self, files: dict[str, tuple[Store, StoreFile]], file: StoreFile) -> Reading:
        from memo_tui.core.appended import extended
        from memo_tui.core.reader import read_masked

        store, listed = files[file.path]
        source = self.source(store)

        def read(disk: Disk) -> Reading:
            return self.citations.flagged(listed, read_masked(source, listed, disk))

        held = self.index.held(file) if source.reads_by_block and not file.depends else None
        return (held and extended(file.path, held, read)) or read(Disk())

    def show_all_projects(self, shown: bool) -> None:
        self.environment = self.environment._replace(all_projects=shown)
        self.refresh()

    def rebuild_index(
        self, *, semantic: bool | None = None, model: str | None = None, say: Say | None = None
    ) -> Receipt:
        """Read every file again. `semantic` turns search by meaning on or off, and None leaves it."""
        from memo_tui.model import Receipt

        if semantic is not None or model:
            self.index.use_semantic(semantic is not False, model=model, progress=_fetching(say))
        self.index.clear()
        self.refresh()
        if not self.live:  # the app does this in the background
            self.prepare_meaning(say)
        about = self.index.describe_model()
        stored = sum(shelf.count for shelf in self.index.shelves())
        counts = f"{plural(stored, 'memory', 'memories')} in {plural(len(self.files), 'file')}"
        return Receipt("index", reworded(about, f"Indexed {counts}. {about}"))

    def prepare_meaning(self, say: Say | None = None) -> str | None:
        """Fetch the model if it is wanted, and embed what waits. The first failed fetch gives a notice."""
        if not (self.index.lacks_model() or (self.index.has_model() and self.current().has_backlog())):
            return None
        notice = self._run(_prepare_meaning, (), say or (lambda _: None))
        self.changes += 1
        return notice

    def use_worker(self) -> None:
        """From now on, run the model in a second process."""
        from memo_tui.core.worker import Worker

        self._worker = Worker()

    def with_model(self, work: Callable[..., T], *arguments: object) -> T:
        """Return `work(catalog, *arguments)`, from the worker if there is one. It must only read."""
        return self._run(work, arguments) if self.index.has_model() else work(self, *arguments)

    def _run(self, work: Callable[..., T], arguments: tuple[object, ...], say: Say | None = None) -> T:
        if self._worker:
            from memo_tui.core.worker import WorkerError

            environment = self.environment._replace(variables=dict(self.environment.variables))
            sight = environment, self.actor, self.faulty_settings, self._refreshed
            with suppress(WorkerError):  # then it runs here, where an error can be told
                return cast(T, self._worker.call(_in_worker, sight, work, arguments, bool(say), say=say))
            if self._worker.is_closed:
                raise Refusal("The app is closing")
        return work(self, *arguments, *filter(None, [say]))

    # Reading

    def existing_stores(self) -> list[Store]:
        self.current()
        return [store for store in self.stores if store.exists]

    def entries(self, *, source: str | None = None, **filters: Any) -> list[Entry]:
        return self.allowed(self.current().entries(source=known_source(source), **filters))

    def waiting(self, *, source: str | None = None, project: str | None = None) -> list[Entry]:
        queued = self.entries(source=source, project=project, status=WAITING)
        queued += [
            entry
            for entry in self.allowed(self._extra_waiting())
            if source in (None, entry.source) and (project or "").lower() in (entry.project or "").lower()
        ]
        return self._in_order(queued) if queued else []

    def search(self, query: str, *, source: str | None = None, **filters: Any) -> Results:
        filters |= {"source": known_source(source), "current_project": self.environment.project}
        if not self._worker or filters.get("words_only"):
            return _search(self, query, filters)
        found = _search(self, query, filters | {"words_only": True})
        return self.with_model(_search, query, filters) if found.tentative else found

    def shelves(self) -> list[SectionCount]:
        return self.current().shelves()

    def problems(self) -> list[Problem]:
        """List what could not be read. This is cheap enough for every command."""
        index = self.index if self._refreshed else self.current()
        lost = "another program saved this while memo-tui replaced its file; merge it by hand, then delete it"
        rescued = [Problem(path, None, lost) for path in files_in(self.environment.rescued_dir, "")]
        faulty = [Problem(self.environment.config_path, None, fault) for fault in self.faulty_settings]
        return [*self.environment.config.problems, *faulty, *self._undiscovered, *index.problems(), *rescued]

    def resolve(self, ref: Ref) -> Entry:
        """Return the entry that an id names now. An Entry stands for itself, as it was displayed."""
        if isinstance(ref, Entry):
            if not self._refreshed:  # it comes from another library
                self.refresh()
            return ref
        name = str(ref).strip()
        found = self.current().find(name) or [e for e in self._extra_waiting() if e.id == name.lower()]
        found = self.allowed(found or self.index.find(self.spelt_out(name)))
        if not found:
            raise Refusal(
                f"No entry has the id {one_line(name, 60)!r}", code=Code.UNKNOWN_ID, hint=Hint.LIST_IDS
            )
        if len(found) > 1:
            places = " and ".join(f"{entry.path}:{entry.line}" for entry in found[:2])
            raise Refusal(f"{name} names several entries ({places})", hint=Hint.OPEN_ONE_STORE)
        return found[0]

    def spelt_out(self, name: str) -> str:
        """Turn a bare number into a memory's id, since it never means a position."""
        name = name.strip()
        return f"m-{int(name):03}" if name.isascii() and name.isdigit() and len(name) < 7 else name

    def locate(self, entry: Entry) -> tuple[Store, StoreFile]:
        if entry.file not in self.files:  # it may have come back since the last look
            self.refresh()
        if located := self.files.get(entry.file):
            return located
        raise Refusal(f"{entry.path} is gone, and {entry.short_id} with it", code=Code.CHANGED)

    def reach(self, entry: Entry, line: int | None = None) -> Reach:
        """Return who gets an entry, or one of its lines, and where and when."""
        from memo_tui.loading.reach import reach_at

        located = self.files.get(entry.file)
        repository = self.environment.repository
        project = entry.project and (
            (repository.main if repository else self.environment.cwd)
            if entry.project == self.environment.project
            else f"project:{entry.project}"
        )
        return reach_at(entry, located[1].routes if located else (), line, project or None)

    def overrides(self, allow_secret: bool) -> bool:
        """Tell whether a secret may be saved. Only the person can call one a false alarm."""
        return allow_secret and self.actor == PERSON

    @property
    def agent(self) -> str | None:
        """Return the agent that is asking, if one is."""
        return self.actor.removeprefix(AGENT_PREFIX).lower() if self.actor.startswith(AGENT_PREFIX) else None

    def allowed(self, entries: list[Entry]) -> list[Entry]:
        agent = self.agent
        return entries if agent is None else [entry for entry in entries if entry.owner in (None, agent)]


def _search(catalog: Catalog, query: str, filters: dict[str, Any]) -> Results:
    return catalog.for_look_up().search(query, agent=catalog.agent, **filters)


def _prepare_meaning(catalog: Catalog, say: Say) -> str | None:
    notice = catalog.index.fetch_model(_fetching(say))
    if catalog.index.has_model():
        catalog.current().embed_backlog(lambda done, of: say(f"Learning meanings: {done:,} of {of:,}"))
    return notice


_twin: list[tuple[Catalog, Sight]] = []
_following = threading.Lock()


def _in_worker(
    sight: Sight, work: Callable[..., T], arguments: tuple[object, ...], says: bool, say: Say
) -> T:
    """Run work on the worker's own catalog, which looks at the files whenever the app's has."""
    with _following:
        catalog, last = _twin.pop() if _twin else (Catalog(*sight[:2], live=True), None)
        if sight != last:
            catalog.environment, _, catalog.faulty_settings, _ = sight
            catalog.refresh()
        _twin.append((catalog, sight))
    return work(catalog, *arguments, *[say] * says)


def _fetching(say: Say | None) -> Progress | None:
    return say and (lambda done, of: say(f"Fetching the search model: {done / 1e6:.0f} of {of / 1e6:.0f} MB"))


def known_source(name: str | None) -> str | None:
    if name is None or name in stores.PACKAGES:
        return name
    raise Refusal(f"There is no source {one_line(name, 40)!r}; choose from {', '.join(stores.PACKAGES)}")
