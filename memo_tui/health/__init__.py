"""The health of all stores together: findings, their fixes, and what a memory repeats or contradicts."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from memo_tui.analysis.overlap.candidates import search_queries
from memo_tui.analysis.overlap.overlaps import TopicCache, find_overlaps, relate
from memo_tui.core.catalog import Catalog
from memo_tui.files.disk import Disk
from memo_tui.health.checks.exposure import exposure_findings
from memo_tui.health.checks.overlap import overlap_findings
from memo_tui.health.checks.stale import stale_findings
from memo_tui.health.checks.upkeep import broken_findings, budget_findings
from memo_tui.health.findings import finding_id
from memo_tui.model import Entry, Finding, Fix, Flag, Receipt, Refusal, Relation
from memo_tui.text.display import one_line

if TYPE_CHECKING:
    from memo_tui.health.fixes import Fixer

_BY_URGENCY = ("secret", "hidden-text", "conflict", "over-budget", "broken", "duplicate", "stale")
_CANDIDATES = 20
_READ_THROUGH = 2000
_MOST_RELATED = 12


class Health:
    def __init__(self, catalog: Catalog, fixer: Callable[[], Fixer]) -> None:
        self._catalog = catalog
        self._fixer = fixer
        self._dismissals = os.path.join(catalog.environment.data_dir, "dismissed.txt")
        self._topics = TopicCache()
        self._stored_topics = TopicCache()
        self._last_found: dict[str, Finding] = {}

    def findings(self) -> list[Finding]:
        """The most urgent kinds first."""
        found: dict[str, Finding] = {}
        for finding in self._examine():
            while finding.id in found:
                finding = finding._replace(id=finding_id(finding.id))
            found[finding.id] = finding
        self._last_found = found
        dismissed = self._dismissed()
        standing = (finding for finding in found.values() if finding.id not in dismissed)
        return sorted(standing, key=lambda finding: _BY_URGENCY.index(finding.kind))

    def fix(self, finding: Finding, fix: Fix, *, dry_run: bool = False) -> list[Receipt]:
        """`edit` needs the wording as its `text`, and `move` the target. `open` is left to a front end."""
        return self._fixer().run(finding, fix, dry_run)

    def dismiss(self, finding_id: str) -> Receipt:
        """For good, or until it is undone. A memory that is reworded is judged afresh."""
        name = finding_id.strip().lower()
        if name in self._dismissed():
            return Receipt("dismiss", f"{name} was dismissed already", name, "dismissed")
        if name not in self._last_found:
            self.findings()
        if not (finding := self._last_found.get(name)):
            message = f"No finding has the id {one_line(name, 40)!r}; `memo doctor` shows the ids"
            raise Refusal(message, code="unknown-id")
        return self._fixer().dismiss(finding, self._dismissals)

    def related(self, entry: Entry) -> list[Relation]:
        if Flag.SECRET in entry.flags:
            return []
        # An outside change is in its file already, and a replacement shows what it replaces anyway.
        others = {
            (other.file, other.id): other
            for other in self._candidates(entry)
            if entry.is_stored or not _is_same_place(entry, other)
        }
        return relate(entry, list(others.values()), self._catalog.index.embedder())[:_MOST_RELATED]

    def _candidates(self, entry: Entry) -> Iterator[Entry]:
        """Search knows no synonyms, so a store that is small enough is also read through."""
        catalog = self._catalog
        for query in search_queries(entry.text):
            yield from catalog.search(query, limit=_CANDIDATES, loosely=True).entries
        if sum(shelf.count for shelf in catalog.index.shelves()) <= _READ_THROUGH:
            yield from self._stored_topics.on_topic(entry, catalog.entries())

    def _examine(self) -> Iterator[Finding]:
        catalog = self._catalog
        entries = catalog.entries(status="all")
        by_file: defaultdict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            by_file[entry.file].append(entry)
        sources = {}
        for path, (store, file) in catalog.files.items():
            if (key := (store.source, store.root)) not in sources:
                sources[key] = catalog.source(store)
            yield from exposure_findings(sources[key], file, by_file[path])
            yield from budget_findings(sources[key], file, by_file[path])
        yield from broken_findings(catalog, by_file)
        stored = [entry for entry in entries if entry.is_stored]
        yield from overlap_findings(find_overlaps(stored, catalog.index.embedder(), self._topics))
        yield from stale_findings(catalog, stored)

    def _dismissed(self) -> set[str]:
        with suppress(Refusal):
            return set(Disk().text(self._dismissals).split())
        return set()


def _is_same_place(waiting: Entry, stored: Entry) -> bool:
    is_itself = (stored.path, stored.line, stored.text) == (waiting.path, waiting.line, waiting.text)
    return is_itself or stored.text == waiting.before
