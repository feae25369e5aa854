"""This module puts the inbox in order: what loosens a safeguard first, then file by file."""

import os
from collections.abc import Sequence
from hashlib import blake2b

from memo_tui.core.catalog import Catalog
from memo_tui.model import ALWAYS, OUTSIDE, Effect, Entry, Flag
from memo_tui.review.outside.cache import read_cache, write_cache
from memo_tui.review.risk import CONTRADICTION, PROHIBITION_REMOVED, RISKS, loosened

_CACHE = "contradictions.json"  # it holds only hashes and ids
_MOST_CHECKED = 50  # each check is a search, so a flood of items must not slow the list down
_CANDIDATES = 10


def in_order(catalog: Catalog, items: Sequence[Entry]) -> list[Entry]:
    """Return the items with their risks. The current project leads, and otherwise equals keep their order."""
    project = catalog.environment.project
    items = [_with_risk(item) for item in items]
    changes = [item for item in items if item.rewords]
    items = [
        item._replace(risk=None) if _is_said_elsewhere(catalog, item, changes) else item for item in items
    ]
    contradicting = _contradicting(catalog, [item for item in items if _states_something(item)])
    items = [item._replace(risk=CONTRADICTION) if item in contradicting else item for item in items]
    grave = {risk: at for at, risk in enumerate((*RISKS, None))}
    return sorted(items, key=lambda item: (grave[item.risk], item.project not in (None, project)))


def _with_risk(item: Entry) -> Entry:
    """Judge a proposal by its texts. An outside change has been judged with its headings."""
    if item.origin == OUTSIDE:
        return item
    risk = loosened(item.before or "", "" if item.effect == Effect.REMOVE else item.text)
    return item._replace(risk=risk) if risk else item


def _is_said_elsewhere(catalog: Catalog, item: Entry, changes: Sequence[Entry]) -> bool:
    """Tell whether a change only removes a prohibition that all its readers still get from another passage.

    That passage must not be the subject of a change too, or accepting both would lose the rule unmarked.
    """
    if not (item.rewords and item.risk == PROHIBITION_REMOVED and item.effect == Effect.REMOVE):
        return False
    from memo_tui.analysis.overlap.compare import Verdict, judge
    from memo_tui.analysis.overlap.relations import statements_of

    subject = next((one for one in catalog.index.find(item.related[0]) if one.path == item.rewords), None)
    removed = [one for one in statements_of(subject) if one.text in item.text] if subject else []
    if not subject or len(removed) != 1 or "\n" in item.text.replace(removed[0].text, ""):
        return False
    touched = {(id, change.rewords) for change in changes for id in change.related}
    return any(
        judge(removed[0], kept) == Verdict.SAME
        for other in catalog.index.search(item.text, limit=_CANDIDATES, words_only=True).entries
        if other.is_stored and (other.id, other.path) not in touched and other.loads == ALWAYS
        if catalog.reach(other).includes(catalog.reach(subject))
        for kept in statements_of(other)
    )


def _states_something(item: Entry) -> bool:
    return not (item.risk or item.change or item.effect == Effect.REMOVE or Flag.SECRET in item.flags)


def _contradicting(catalog: Catalog, items: Sequence[Entry]) -> set[Entry]:
    if not items:
        return set()
    path = os.path.join(catalog.environment.cache_dir, _CACHE)
    earlier, checked, found = read_cache(path), {}, set()
    for item in sorted(items, key=lambda item: item.origin != OUTSIDE)[:_MOST_CHECKED]:
        key = blake2b(f"{item.id} {item.text}".encode(errors="replace"), digest_size=8).hexdigest()
        other = earlier.get(key)
        if other is None or (other and not catalog.index.find(other)):
            other = _contradicted(catalog, item)
        checked[key] = other
        found |= {item} if other else set()
    if not checked.items() <= earlier.items():
        write_cache(path, dict(list((earlier | checked).items())[-20 * _MOST_CHECKED :]))
    return found


def _contradicted(catalog: Catalog, item: Entry) -> str:
    """Return the id of a stored memory that the item contradicts, or an empty string."""
    from memo_tui.analysis.overlap.candidates import search_queries
    from memo_tui.analysis.overlap.relations import relate

    others = {
        other.id: other
        for query in search_queries(item.text)
        for other in catalog.index.search(query, limit=_CANDIDATES, words_only=True, loosely=True).entries
        if other.id not in item.related and other.text not in (item.text, item.before)
    }
    return next((one.entry.id for one in relate(item, list(others.values())) if one.kind == "conflict"), "")
