"""Health checks all stores together, and says what a memory repeats or contradicts."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from memo_tui.analysis.overlap.candidates import Outlines, search_queries
from memo_tui.analysis.overlap.relations import relate
from memo_tui.core.catalog import Catalog
from memo_tui.health.findings import dismissed_ids, finding_id
from memo_tui.model import Code, Entry, Finding, Fix, Flag, Hint, Receipt, Refusal, Relation
from memo_tui.text.display import one_line

if TYPE_CHECKING:
    from memo_tui.health.fixes import Fixer
    from memo_tui.health.savings import Savings

_CANDIDATES = 20
_READ_THROUGH = 2000
_MOST_RELATED = 12
_KEPT_RELATED = 16  # answers, so that an idle app does not wake the model to give them again
_MOST_QUESTIONS = 15


class Health:
    """This service lists the findings, and fixes or dismisses them."""

    def __init__(self, catalog: Catalog, fixer: Callable[[], Fixer]) -> None:
        self._catalog = catalog
        self._fixer = fixer
        self._related = lru_cache(_KEPT_RELATED)(lambda entry, *_: catalog.with_model(_related, entry))
        self._last_found: dict[str, Finding] = {}

    def findings(self) -> list[Finding]:
        """Return what is wrong and not dismissed, the most harmful first, and then the best questions."""
        from memo_tui.health.checks import harm

        found: dict[str, Finding] = {}
        last: dict[str, str] = {}
        for finding in self._catalog.with_model(_check):
            name = last.get(finding.id, finding.id)  # equal passages of one file each get the next id
            while name in found:
                name = finding_id(name)
            last[finding.id] = name
            found[name] = finding._replace(id=name)
        self._last_found = found
        dismissed = dismissed_ids(self._catalog)
        standing = [one for one in found.values() if dismissed.isdisjoint((one.id, *one.aliases))]
        claims = sum(not one.check.is_question for one in standing)
        return sorted(standing, key=harm)[: claims + _MOST_QUESTIONS]

    def fix(self, finding: Finding, fix: Fix, *, dry_run: bool = False) -> list[Receipt]:
        """Carry out a fix. `edit` needs the wording as its `text`, and `move` the target."""
        return self.fix_all([(finding, fix)], dry_run=dry_run)

    def fix_all(self, chosen: Sequence[tuple[Finding, Fix]], *, dry_run: bool = False) -> list[Receipt]:
        """Carry out fixes as one step of undo. A refusal ends them as a last receipt that is not ok."""
        return self._fixer().run_all(chosen, dry_run)

    def dismiss(self, finding_id: str) -> Receipt:
        """Hide a finding until this is undone. A passage that is reworded is judged afresh."""
        return self._dismiss(finding_id, dismissed_ids(self._catalog), dry_run=False)

    def dismiss_all(self, finding_ids: Sequence[str], *, dry_run: bool = False) -> list[Receipt]:
        """Dismiss findings as one step of undo. A refusal ends them as a last receipt that is not ok."""
        dismissed = dismissed_ids(self._catalog)
        return self._fixer().each("dismiss", finding_ids, lambda id: [self._dismiss(id, dismissed, dry_run)])

    def _dismiss(self, finding_id: str, dismissed: set[str], dry_run: bool) -> Receipt:
        name = finding_id.strip().lower()
        if name in dismissed:
            return Receipt("dismiss", f"{name} was dismissed already", name, "dismissed", dry_run=dry_run)
        if name not in self._last_found:
            self.findings()
        if not (finding := self._last_found.get(name)):
            message = f"No finding has the id {one_line(name, 40)!r}"
            raise Refusal(message, code=Code.UNKNOWN_ID, hint=Hint.LIST_FINDINGS)
        dismissed.add(name)
        return self._fixer().dismiss(finding, dry_run)

    def savings(self) -> Savings:
        """Measure what the agents load now. Call `report` on the result after a clean-up."""
        from memo_tui.health.savings import Savings

        return Savings(self._catalog.environment)

    def related(self, entry: Entry) -> list[Relation]:
        """Return the stored memories that an entry repeats, contradicts or copies."""
        if Flag.SECRET in entry.flags:
            return []
        self._catalog.current()
        return list(self._related(entry, self._catalog.changes, self._catalog.index.has_model()))


def _check(catalog: Catalog) -> list[Finding]:
    from memo_tui.health import checks
    from memo_tui.health.scan import Scan

    return list(checks.run(Scan(catalog)))


def _related(catalog: Catalog, entry: Entry) -> list[Relation]:
    # An outside change is in its file already, and a replacement shows what it replaces anyway.
    others = {
        (other.file, other.id): other
        for other in _candidates(catalog, entry)
        if entry.is_stored or not _is_same_place(entry, other)
    }
    found = relate(entry, list(others.values()), catalog.index.embedder())[:_MOST_RELATED]

    def told(relation: Relation) -> tuple[str, ...]:
        wherever = catalog.reach(relation.entry).readers_throughout(catalog.reach(entry))
        return tuple(name for name in relation.known_to if name in wherever)

    return [one._replace(known_to=told(one)) if one.known_to else one for one in found]


def _candidates(catalog: Catalog, entry: Entry) -> Iterator[Entry]:
    """Yield memories on the same subject. Search knows no synonyms, so a small store is read through."""
    for query in search_queries(entry.text):
        yield from catalog.search(query, limit=_CANDIDATES, loosely=True).entries
    if sum(shelf.count for shelf in catalog.index.shelves()) <= _READ_THROUGH:
        yield from catalog.kept(Outlines).on_subject(entry, catalog.entries())


def _is_same_place(waiting: Entry, stored: Entry) -> bool:
    is_itself = (stored.path, stored.line, stored.text) == (waiting.path, waiting.line, waiting.text)
    return is_itself or stored.text == waiting.before
