"""Citations of memories whose store keeps no record of them."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from memo_tui.model import Entry, Receipt

if TYPE_CHECKING:
    from memo_tui.services.transaction import Transaction


class Citations:
    def __init__(self, data_dir: str) -> None:
        self.path = os.path.join(data_dir, "cited.txt")

    def ids(self) -> frozenset[str]:
        try:
            with open(self.path, encoding="utf-8", errors="replace") as file:
                return frozenset(file.read().split())
        except OSError:
            return frozenset()

    def record(self, entry: Entry, transaction: Transaction) -> Receipt:
        transaction.enter_own("citations")
        transaction.draft.append(self.path, f"{entry.id}\n")
        return Receipt(
            "cite", f"Cited {entry.short_id}", entry.id, entry.status, text=entry.text, path=entry.path
        )
