"""Changes that others made to the files agents load, waiting for review.

Only `survey` is loaded until a file has changed or the person decides something.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from memo_tui.model import Entry, Part
from memo_tui.review.outside.cache import Survey, Verdict

if TYPE_CHECKING:
    from memo_tui.core.catalog import Catalog
    from memo_tui.core.transaction import Transaction
    from memo_tui.review.outside.queue import OutsideQueue

OWN_STORE = "seen"  # parts of this name are undone by `Outside.undo`
KINDS = ADDED, CHANGED, REMOVED = ("added", "changed", "removed")


class Outside:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._survey = Survey(catalog, self._scan)

    def _scan(self, *arguments: Any) -> dict[str, Verdict]:
        from memo_tui.review.outside.scan import look

        return look(self._catalog, *arguments)

    def observe(self) -> None:
        """Called when a refresh found changes: take baselines of files seen for the first time."""
        self._survey.take_first_sights()

    def waiting(self) -> list[Entry]:
        """Masked entries of KINDS. The catalog is already refreshed."""
        return self._survey.waiting()

    def next_due(self) -> float | None:
        """In how many seconds `waiting` may answer differently although no watched file has changed."""
        return self._survey.next_due()

    def trusted(self) -> list[str]:
        return self._survey.trusted()

    def record_own_writes(self, transaction: Transaction) -> None:
        """Called last in every plan but an undo's or a preview's. Only now is anything of ours written."""
        self.queue.ledger(transaction).close(transaction)

    def undo(self, part: Part, transaction: Transaction) -> None:
        self.queue.ledger(transaction).take_back(part, transaction)

    def purge(self, wipe: Callable[[bytes], bytes]) -> None:
        """Replace each of our copies by `wipe(content)`."""
        from memo_tui.review.outside.scrub import wipe_copies

        wipe_copies(self._catalog, wipe)

    def clear_cache(self) -> None:
        self._survey.clear()

    @cached_property
    def queue(self) -> OutsideQueue:
        from memo_tui.review.outside.queue import OutsideQueue

        return OutsideQueue(self._catalog)
