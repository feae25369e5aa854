"""This module chooses what to start work with. It only reads, and loads no parser."""

import re
from collections import Counter

from memo_tui.core.catalog import Catalog, known_source
from memo_tui.model import ALWAYS, Entry, Flag

_KINDS = (Flag.CHECKPOINT, Flag.HANDOFF, Flag.PREFERENCE, Flag.WORK)
_LOOKED_AT = 1000  # of each kind; a safety rule is often among the oldest
_SAFETY_HEADING = r"(?i)\b(?:boundar(?:y|ies)|safety|security|privacy|guardrails?|red lines?|hard rules?)\b"
_ASKS_FIRST = (
    r"(?i)\b(?:ask|confirm|check with)\b[^.]{0,30}\b(?:first|before)\b"
    r"|\b(?:never|not|don['’]t)\b[^.]*\b(?:without|unless)\b"
)
_FORBIDS = r"(?i)(?:^|[.:;!] )\W*never\b|\bmust (?:not|never)\b"


def digest(catalog: Catalog, limit: int, source: str | None, project: str | None) -> list[Entry]:
    """Every kind gets a share of the limit, so that many preferences cannot crowd out recent work."""
    checkpoints, handoffs, preferences, work = _candidates(catalog, max(limit, _LOOKED_AT), source, project)
    preferences = [entry for entry in preferences if _holds_in_general(catalog, entry)]
    share = max(1, limit // 4)
    rules = _safety_rules(preferences, share)
    said = {rule.text for rule in rules}
    preferences = [entry for entry in preferences if entry.text not in said]
    first = rules + checkpoints[:share] + handoffs[:share]
    room = max(0, limit - len(first))
    work = work[: max(room // 5, room - len(preferences))]
    return (first + _from_each_store(preferences, room - len(work), _known(catalog, preferences)) + work)[
        :limit
    ]


def _candidates(catalog: Catalog, most: int, source: str | None, project: str | None) -> list[list[Entry]]:
    here = (project or catalog.environment.project or "").lower()
    index, source = catalog.for_look_up(), known_source(source)
    kinds = [
        catalog.allowed(
            index.entries(source=source, project=project, flag=flag, newest_first=True, limit=most)
        )
        for flag in _KINDS
    ]
    if not here or catalog.environment.all_projects:
        return kinds
    tags = {entry.project.lower() for kind in kinds for entry in kind if entry.project}
    others = {tag for tag in tags if here not in tag} - {"general"}
    return [
        [e for e in kind if not {(e.project or "").lower(), (e.section or "").lower()} & others]
        for kind in kinds
    ]


def _holds_in_general(catalog: Catalog, entry: Entry) -> bool:
    """Tell a preference from one for some files, or for one sub-agent or profile."""
    routes = catalog.reach(entry).routes
    return not entry.applies_to and not (
        routes and all(r.scope.only not in (None, entry.owner) for r in routes)
    )


def _known(catalog: Catalog, entries: list[Entry]) -> set[str]:
    """Return the texts that the asking agent has loaded already."""
    if not (asking := catalog.agent):
        return set()
    return {
        entry.text
        for entry in entries
        if any(
            route.loads == ALWAYS and route.agent.lower() == asking for route in catalog.reach(entry).routes
        )
    }


def _safety_rules(preferences: list[Entry], limit: int) -> list[Entry]:
    """Take what stands under such a heading, then what wants consent, then other prohibitions."""
    ranked = []
    for entry in _distinct(preferences):
        signs = (
            not re.search(_SAFETY_HEADING, f"{entry.section or ''} {entry.context or ''}"),
            not re.search(_ASKS_FIRST, entry.text[:600]),
            not re.search(_FORBIDS, entry.text[:600]),
        )
        if not all(signs):
            ranked.append(((signs, entry.line or 0), entry))
    ranked.sort(key=lambda pair: pair[0])
    return [entry._replace(flags=(*entry.flags, Flag.SAFETY)) for _, entry in ranked[:limit]]


def _distinct(entries: list[Entry]) -> list[Entry]:
    return list({entry.text: entry for entry in reversed(entries)}.values())[::-1]


def _from_each_store(entries: list[Entry], limit: int, known: set[str]) -> list[Entry]:
    """Take pinned entries first, then from each store in turn, so that the busiest cannot take all."""
    distinct = _distinct(entries)
    taken: Counter[str] = Counter()
    turns = {}
    for entry in distinct:
        taken[entry.source] += entry.text not in known
        turns[entry.text] = (entry.text in known, Flag.PINNED not in entry.flags, taken[entry.source])
    chosen = sorted(distinct, key=lambda entry: turns[entry.text])[:limit]
    return sorted(chosen, key=lambda entry: (Flag.PINNED not in entry.flags, entry.file, entry.line or 0))
