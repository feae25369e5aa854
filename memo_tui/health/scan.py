"""A scan is what every check looks at: the files, entries and passages of all stores, read once."""

from collections import defaultdict
from functools import cache, cached_property

from memo_tui.core.catalog import Catalog
from memo_tui.core.generated import generated_lines
from memo_tui.health.excerpts import Excerpt, excerpts_of
from memo_tui.markdown.passages import passages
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
        self._generated = cache(generated_lines)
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
        return [self._marked(excerpt) for entry in self.stored for excerpt in excerpts_of(entry)]

    def whole(self, entry: Entry) -> Excerpt:
        """Return all of an entry as one excerpt."""
        passage = passages(entry)[0]._replace(text=entry.text, start=0, end=len(entry.text))
        return self._marked(Excerpt(entry, passage, True))

    def _marked(self, excerpt: Excerpt) -> Excerpt:
        spans = self._generated(excerpt.entry.path)
        is_generated = spans and any(excerpt.line in lines for lines in spans)
        return excerpt._replace(is_generated=True) if is_generated else excerpt
