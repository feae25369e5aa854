"""This module says what a queue of waiting items offers, whichever way its items arose."""

from typing import Protocol

from memo_tui.core.transaction import Transaction
from memo_tui.model import Decision, Entry, Receipt


class ReviewQueue(Protocol):
    """A queue plans decisions on the items of one origin. Each refuses an item that is not as displayed."""

    def real_text(self, shown: Entry) -> str:
        """Return the item's text without masks, for an editor."""

    def accept(self, shown: Entry, decision: Decision, transaction: Transaction) -> Receipt: ...

    def decline(self, shown: Entry, reason: str | None, transaction: Transaction) -> Receipt: ...
