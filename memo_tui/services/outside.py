"""Changes that others made to the files agents load, waiting for review."""

from typing import Any

from memo_tui.model import Decision, Entry, Part, Receipt
from memo_tui.services.transaction import Transaction
from memo_tui.services.workspace import Workspace

OWN_STORE = "seen"  # parts of this name are undone by `Outside.undo`
KINDS = ("added", "changed", "removed")


class Outside:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def observe(self) -> None:
        """Called when a refresh found changes: take baselines of stores seen for the first time."""

    def next_due(self) -> float | None:
        return None

    def waiting(self) -> list[Entry]:
        """Masked entries of KINDS. The workspace is already refreshed."""
        return []

    def accept(self, entry: Entry, decision: Decision, transaction: Transaction) -> Receipt:
        raise NotImplementedError

    def decline(self, entry: Entry, transaction: Transaction) -> Receipt:
        raise NotImplementedError

    def trust(self, entry: Entry, transaction: Transaction) -> Receipt:
        raise NotImplementedError

    def editable_text(self, entry: Entry) -> str:
        raise NotImplementedError

    def record_own_writes(self, transaction: Transaction) -> None:
        """Called last in every plan but an undo's, so that what we write does not wait for review."""

    def undo(self, part: Part, transaction: Transaction) -> None:
        raise NotImplementedError

    def purge(self, wipe: Any) -> None:
        """Replace every text in our copies by `wipe(text)`."""
