"""Changes that others made to the files agents load, waiting for review.

Only `survey` is loaded until a file has changed or the person decides something.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from memo_tui.model import Decision, Entry, Part, Receipt
from memo_tui.review.outside.cache import Survey

if TYPE_CHECKING:
    from memo_tui.core.catalog import Catalog
    from memo_tui.core.transaction import Transaction
    from memo_tui.review.outside.queue import Deciding

OWN_STORE = "seen"  # parts of this name are undone by `Outside.undo`
KINDS = ADDED, CHANGED, REMOVED = ("added", "changed", "removed")


class Outside:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._survey = Survey(catalog)

    def observe(self) -> None:
        """Called when a refresh found changes: take baselines of files seen for the first time."""
        self._survey.take_first_sights()

    def waiting(self) -> list[Entry]:
        """Masked entries of KINDS. The catalog is already refreshed."""
        return self._survey.waiting()

    def next_due(self) -> float | None:
        """In how many seconds `waiting` may answer differently although no watched file has changed."""
        return self._survey.next_due()

    def accept(self, entry: Entry, decision: Decision, transaction: Transaction) -> Receipt:
        return self._deciding.accept(entry, decision, transaction)

    def decline(self, entry: Entry, transaction: Transaction) -> Receipt:
        return self._deciding.decline(entry, transaction)

    def trust(self, entry: Entry, transaction: Transaction) -> Receipt:
        return self._deciding.trust(entry, transaction)

    def untrust(self, path: str, transaction: Transaction) -> Receipt:
        """Review a trusted file again, from how it is now."""
        return self._deciding.untrust(path, transaction)

    def trusted(self) -> list[str]:
        return self._survey.trusted()

    def editable_text(self, entry: Entry) -> str:
        return self._deciding.real_text(entry)

    def record_own_writes(self, transaction: Transaction) -> None:
        """Called last in every plan but an undo's or a preview's. Only now is anything of ours written."""
        self._deciding.ledger(transaction).close(transaction)

    def undo(self, part: Part, transaction: Transaction) -> None:
        self._deciding.ledger(transaction).take_back(part, transaction)

    def purge(self, wipe: Callable[[bytes], bytes]) -> None:
        """Replace each of our copies by `wipe(content)`."""
        from memo_tui.review.outside.scrub import wipe_copies

        wipe_copies(self._catalog, wipe)

    def clear_cache(self) -> None:
        self._survey.clear()

    @cached_property
    def _deciding(self) -> Deciding:
        from memo_tui.review.outside.queue import Deciding

        return Deciding(self._catalog)
