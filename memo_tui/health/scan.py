"""A scan is what every check looks at: the files, entries and passages of all stores, read once."""

from collections import defaultdict
from functools import cached_property

from memo_tui.core.catalog import Catalog
from memo_tui.health.excerpts import Excerpt, excerpts_of
from memo_tui.model import Entry, StoreFile
from memo_tui.stores.contract import Source


class Scan:
    """A scan is one run of the checks. All of its entries are masked."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.entries = catalog.entries(status="all")
        self.stored = [entry for entry in self.entries if entry.is_stored]
        self.by_file: defaultdict[str, list[Entry]] = defaultdict(list)
        for entry in self.entries:
            self.by_file[entry.file].append(entry)
        self.kept = catalog.kept  # caches that last from one scan to the next

    @cached_property
    def files(self) -> list[tuple[Source, StoreFile, list[Entry]]]:
        """These are the files, each with its store and its entries."""
        sources, files = {}, []
        for path, (store, file) in self.catalog.files.items():
            if (key := (store.source, store.root)) not in sources:
                sources[key] = self.catalog.source(store)
            files.append((sources[key], file, self.by_file[path]))
        return files

    @cached_property
    def excerpts(self) -> list[Excerpt]:
        """These are the passages of the stored entries, in order."""
        return [excerpt for entry in self.stored for excerpt in excerpts_of(entry)]
