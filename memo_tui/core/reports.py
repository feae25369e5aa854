"""This module sums up all the stores. It only reads, so a look-up can use it without loading the writer."""

import os
from collections import Counter
from contextlib import suppress

from memo_tui.core.catalog import Catalog, Ref, known_source
from memo_tui.core.unread import unread_in
from memo_tui.files.disk import Disk
from memo_tui.files.errors import refuse_on_error
from memo_tui.model import Budget, Entry, Problem, Refusal, Store, StoreReport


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
        """List what to start work with: safety rules, checkpoints, handoffs, preferences and recent work."""
        from memo_tui.core.digest import digest

        return digest(self._catalog, limit, source, project)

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
        everything = {path for _, file in self._catalog.files.values() for path in (file.path, *file.depends)}
        reports = []
        for store in stores:
            paths = tuple(file.path for file in store.files)
            read = {*paths, *(path for file in store.files for path in file.depends)}
            readers = store.readers or tuple(dict.fromkeys(r for file in store.files for r in file.readers))
            own = dict.fromkeys((*(p for p in problems if p.path in read), *self._checked(store)))
            held, queued = (sum(counts[path] for path in paths) for counts in (stored, waiting))
            # A folder can be read as a whole, and a store can be one file.
            files = tuple(path for path in paths if path != store.root or os.path.isfile(path))
            unread = unread_in(store, everything, self._catalog.source(store).other_markdown)
            about = files, readers, store.project, tuple(own), unread
            reports.append(StoreReport(store.source, store.root, store.label, held, queued, *about))
        return reports

    def _checked(self, store: Store) -> list[Problem]:
        try:
            with refuse_on_error(store.root):
                return list(self._catalog.source(store).check(Disk()))
        except Refusal as refusal:
            return [Problem(store.root, None, refusal.message)]
