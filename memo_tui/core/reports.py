"""This module sums up all the stores. It only reads, so a look-up can use it without loading the writer."""

from collections import Counter
from contextlib import suppress

from memo_tui.core.catalog import Catalog, Ref, known_source
from memo_tui.files.disk import Disk
from memo_tui.files.errors import refuse_on_error
from memo_tui.model import Budget, Entry, Flag, Problem, Refusal, Store, StoreReport

_DIGEST = (Flag.CHECKPOINT, Flag.HANDOFF, Flag.PREFERENCE, Flag.WORK)


class Reports:
    """This service gives the digest, the counts, the budgets and the list of stores."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def show(self, ref: Ref) -> Entry:
        """Return one entry in full. A pointer comes with what it points to."""
        entry = self._catalog.resolve(ref)
        if not (entry.points_to and entry.is_stored):
            return entry
        from memo_tui.analysis.secrets.scan import mask

        lines = [entry.text, "", *Disk().text(entry.points_to).splitlines()]
        return entry._replace(text=mask("\n".join(lines).rstrip()))

    def digest(
        self, limit: int = 30, *, source: str | None = None, project: str | None = None
    ) -> list[Entry]:
        """List what to start work with: checkpoints, open handoffs, preferences and recent work.

        Every kind gets a share of the limit, so that many preferences cannot crowd out recent work.
        """
        here = (project or self._catalog.environment.project or "").lower()
        index, source = self._catalog.current(), known_source(source)
        kinds = [
            self._catalog.allowed(
                index.entries(source=source, project=project, flag=flag, newest_first=True, limit=limit * 20)
            )
            for flag in _DIGEST
        ]
        if here and not self._catalog.environment.all_projects:
            tags = {entry.project.lower() for kind in kinds for entry in kind if entry.project}
            others = {tag for tag in tags if here not in tag} - {"general"}
            kinds = [
                [e for e in kind if not {(e.project or "").lower(), (e.section or "").lower()} & others]
                for kind in kinds
            ]
        checkpoints, handoffs, preferences, work = kinds
        first = checkpoints[: max(1, limit // 4)] + handoffs[: max(1, limit // 4)]
        room = max(0, limit - len(first))
        work = work[: max(room // 5, room - len(preferences))]
        return (first + _from_each_store(preferences, room - len(work)) + work)[:limit]

    def budget(self, path: str) -> Budget | None:
        from memo_tui.stores.protocols import Budgeted  # not at the top: a look-up loads no parser

        self._catalog.current()
        if located := self._catalog.files.get(path):
            with suppress(Refusal), refuse_on_error(path):
                source = self._catalog.source(located[0])
                return source.budget(located[1], Disk()) if isinstance(source, Budgeted) else None
        return None

    def counts(self, *, source: str | None = None, project: str | None = None) -> tuple[int, int]:
        """Count what is waiting and what is stored, which is the cheap part of the overview."""
        return len(self._catalog.waiting(source=source, project=project)), self.stored(source, project)

    def stored(self, source: str | None, project: str | None) -> int:
        if project:
            return len(self._catalog.entries(source=source, project=project))
        return sum(shelf.count for shelf in self._catalog.shelves() if source in (None, shelf.source))

    def stores(self, source: str | None) -> list[Store]:
        return [
            store for store in self._catalog.existing_stores() if known_source(source) in (None, store.source)
        ]

    def sources(self, *, source: str | None = None) -> list[StoreReport]:
        stores = self.stores(source)
        stored: Counter[str] = Counter()
        for shelf in self._catalog.shelves():
            stored[shelf.file] += shelf.count
        waiting = Counter(entry.file for entry in self._catalog.waiting())
        problems = self._catalog.problems()
        reports = []
        for store in stores:
            paths = tuple(file.path for file in store.files)
            read = {*paths, *(path for file in store.files for path in file.depends)}
            readers = store.readers or tuple(dict.fromkeys(r for file in store.files for r in file.readers))
            own = dict.fromkeys((*(p for p in problems if p.path in read), *self._checked(store)))
            counts = sum(stored[path] for path in paths), sum(waiting[path] for path in paths)
            files = tuple(path for path in paths if path != store.root)  # a folder can be read as a whole
            reports.append(
                StoreReport(
                    store.source, store.root, store.label, *counts, files, readers, store.project, tuple(own)
                )
            )
        return reports

    def _checked(self, store: Store) -> list[Problem]:
        try:
            with refuse_on_error(store.root):
                return list(self._catalog.source(store).check(Disk()))
        except Refusal as refusal:
            return [Problem(store.root, None, refusal.message)]


def _from_each_store(entries: list[Entry], limit: int) -> list[Entry]:
    """Take pinned entries first, then from each store in turn, so that the busiest cannot take all."""
    distinct = list({entry.text: entry for entry in reversed(entries)}.values())[::-1]
    taken: Counter[str] = Counter()
    turns = []
    for entry in distinct:
        taken[entry.source] += 1
        turns.append((Flag.PINNED not in entry.flags, taken[entry.source]))
    chosen = [entry for _, entry in sorted(zip(turns, distinct, strict=True), key=lambda pair: pair[0])][
        :limit
    ]
    return sorted(chosen, key=lambda entry: (Flag.PINNED not in entry.flags, entry.file, entry.line or 0))
