"""This module answers a query that someone typed: its words are searched for, and its filters narrow that."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

from memo_tui import model
from memo_tui.core.catalog import Catalog, known_source
from memo_tui.model import AGENT_PREFIX, NOT_STORED, STORED, Code, Entry, Flag, Refusal, Results
from memo_tui.stores.registry import AGENTS, PACKAGES
from memo_tui.text.display import one_line
from memo_tui.text.filters import AGENT, IS, PROJECT, RISKY, SOURCE, Filters, agent_name, split

if TYPE_CHECKING:
    from memo_tui.model import Finding

    Findings = Callable[[], Sequence[Finding]]

_STATUSES = NOT_STORED | {STORED, "wip", "done"}
_FLAGS = (Flag.PINNED, Flag.CITED, Flag.CHECKPOINT, Flag.HANDOFF, Flag.PREFERENCE, Flag.OUTDATED, Flag.LOG)
_FIRST_PAGE = 200
_MOST_RANKED = 12_800  # a match that ranks lower is not brought up by a filter


class Finder:
    """The finder serves every front end. Code that searches for a memory's own text asks the catalog."""

    def __init__(self, catalog: Catalog, findings: Findings) -> None:
        self._catalog = catalog
        self._findings = findings

    def parse(self, query: str) -> Filters:
        """Split a query, and refuse a filter whose value is unknown."""
        filters = split(query)
        for name, value in filters.pairs:
            known = () if name == PROJECT else self._choices(name)
            if known and (agent_name(value) if name == AGENT else value) not in known:
                raise Refusal(
                    f"There is no filter {name}:{one_line(value, 40)}; choose from {', '.join(known)}",
                    code=Code.UNKNOWN_FILTER,
                )
        return filters

    def find(
        self,
        query: str,
        *,
        limit: int = 10,
        source: str | None = None,
        project: str | None = None,
        status: str | None = None,
        words_only: bool = False,
        findings: Findings | None = None,
    ) -> Results:
        """Return the best matches that pass the filters. Filters alone list what passes, in file order.

        One who asks at every keystroke gives `findings`, which remembers them.
        """
        filters = self.parse(query)
        if RISKY in filters.values(IS):
            raise Refusal("Only what waits can be risky, and Review lists it first", code=Code.UNKNOWN_FILTER)
        scope = {  # the index applies these by itself
            "source": known_source(source) or next(iter(filters.values(SOURCE)), None),
            "project": project or next(iter(filters.values(PROJECT)), None),
            "status": status or next(filter(_STATUSES.__contains__, filters.values(IS)), None),
        }
        if filters.words and not filters.pairs:
            return self._catalog.search(query, limit=limit, words_only=words_only, **scope)
        kinds, flagged = (
            _by_entry((findings or self._findings)(), filters) if _needs_health(filters) else ({}, {})
        )

        def passes(entry: Entry) -> bool:
            return filters.admits(entry, kinds.get((entry.file, entry.id), ()))

        if filters.words:
            results = self._search(filters.words, passes, limit, words_only, scope)
        else:
            passing = islice(filter(passes, self._listed(scope)), max(limit, 0))
            results = Results(tuple(_at(entry, flagged.get((entry.file, entry.id))) for entry in passing))
        if not results.entries:
            self._refuse_unknown_projects(filters)
        return results

    def _search(
        self,
        words: str,
        passes: Callable[[Entry], bool],
        limit: int,
        words_only: bool,
        scope: dict[str, str | None],
    ) -> Results:
        most = max(limit, _FIRST_PAGE)
        while True:
            results = self._catalog.search(words, limit=most, words_only=words_only, **scope)
            passing = tuple(filter(passes, results.entries))
            if len(passing) >= limit or len(results.entries) < most or most >= _MOST_RANKED:
                return (
                    results._replace(entries=passing[:limit])
                    if passing
                    else Results(tentative=results.tentative)
                )
            most *= 8

    def _listed(self, scope: dict[str, Any]) -> Iterator[Entry]:
        offset, size = 0, _FIRST_PAGE
        while page := self._catalog.current().entries(offset=offset, limit=size, **scope):
            yield from self._catalog.allowed(page)
            offset, size = offset + size, size * 2

    def _choices(self, name: str) -> list[str]:
        if name == SOURCE:
            return list(PACKAGES)
        if name == AGENT:
            from memo_tui import loading

            readers = {reader for _, file in self._catalog.files.values() for reader in file.readers}
            return sorted({*AGENTS, *map(agent_name, (*loading.AGENTS.values(), *readers))})
        # An agent recalls only what the person has let stand.
        hidden = NOT_STORED if self._catalog.actor.startswith(AGENT_PREFIX) else frozenset()
        return sorted({*model.FindingKind, *_FLAGS, RISKY, *(_STATUSES - hidden)})

    def _refuse_unknown_projects(self, filters: Filters) -> None:
        for name in filters.values(PROJECT):
            if not self._catalog.entries(project=name, status="all", limit=1):
                raise Refusal(
                    f"No project in view matches project:{one_line(name, 40)}", code=Code.UNKNOWN_FILTER
                )


def _needs_health(filters: Filters) -> bool:
    return not set(filters.values(IS)).isdisjoint(model.FindingKind)


def _by_entry(
    findings: Sequence[Finding], filters: Filters
) -> tuple[dict[tuple[str, str], list[str]], dict[tuple[str, str], Entry]]:
    """Return the kinds that were asked for and found for each entry, and the entry as the first shows it."""
    kinds: dict[tuple[str, str], list[str]] = {}
    flagged: dict[tuple[str, str], Entry] = {}
    for finding in findings:
        for entry in finding.entries if finding.kind in filters.values(IS) else ():
            kinds.setdefault((entry.file, entry.id), []).append(finding.kind)
            flagged.setdefault((entry.file, entry.id), entry)
    return kinds, flagged


def _at(entry: Entry, flagged: Entry | None) -> Entry:
    """Point an entry at the passage that a finding is about."""
    if flagged is None:
        return entry
    return entry._replace(
        matched_at=flagged.matched_at, passage=flagged.passage, passage_under=flagged.passage_under
    )
