"""This package finds what others changed in the files that agents load, and plans decisions on it.

Only `cache` and `links` are loaded until a file has changed or the person decides something.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from memo_tui.model import Entry, Part
from memo_tui.review.outside.cache import ScanCache, ScanResult

if TYPE_CHECKING:
    from memo_tui.core.catalog import Catalog
    from memo_tui.core.transaction import Transaction
    from memo_tui.model.reports import OtherProjects
    from memo_tui.review.outside.elsewhere import Elsewhere
    from memo_tui.review.outside.queue import OutsideQueue

OWN_STORE = "seen"  # parts of this name are undone by `Outside.reversing`


def _scan(*arguments: Any) -> dict[str, ScanResult]:
    from memo_tui.review.outside.scan import scan

    return scan(*arguments)


class Outside:
    """This is what the other services see of outside changes."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._cache = ScanCache(catalog, _scan)

    def observe(self) -> None:
        """Take baselines of files that are seen for the first time. A refresh calls this."""
        self._cache.take_first_sights()

    def waiting(self) -> list[Entry]:
        """Return the masked items. The catalog is already refreshed."""
        return self._cache.waiting()

    def elsewhere(self) -> dict[str, int]:
        return self.other_projects().counts

    def other_projects(self) -> OtherProjects:
        return self._elsewhere.look()

    def next_due(self) -> float | None:
        """Say in how many seconds `waiting` may answer differently although no watched file has changed."""
        return self._cache.next_due()

    def trusted(self) -> list[str]:
        return self._cache.trusted()

    def record_own_writes(self, transaction: Transaction) -> None:
        """Add the baselines to a plan. This comes last in every plan but an undo's or a preview's."""
        self.queue.updates(transaction).close(transaction)

    def reversing(
        self, parts: Sequence[Part], action: str, transaction: Transaction
    ) -> AbstractContextManager[None]:
        """Take back the baselines' share of an action. The stores' parts are undone inside the block."""
        return self.queue.updates(transaction).reversing(parts, action, transaction)

    def purge(self, wipe: Callable[[bytes], bytes], deleted: Sequence[str]) -> None:
        """Replace each of our copies by `wipe(content)`, and drop the names of those files that are gone."""
        from memo_tui.review.outside.scrub import wipe_copies, wipe_names

        wipe_copies(self._catalog, wipe)
        wipe_names(self._catalog, deleted)

    def clear_cache(self) -> None:
        self._cache.clear()

    @cached_property
    def _elsewhere(self) -> Elsewhere:
        from memo_tui.review.outside.elsewhere import Elsewhere

        return Elsewhere(self._catalog, self.waiting, partial(ScanCache, scan=_scan))

    @cached_property
    def queue(self) -> OutsideQueue:
        from memo_tui.review.outside.queue import OutsideQueue

        return OutsideQueue(self._catalog)
