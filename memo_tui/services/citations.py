"""Citations of memories whose store keeps no record of them: one line each, the id and its file."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from memo_tui.model import Entry, Flag, Reading, Receipt, StoreFile

if TYPE_CHECKING:
    from memo_tui.services.transaction import Transaction


class Citations:
    def __init__(self, data_dir: str) -> None:
        self._path = os.path.join(data_dir, "cited.txt")
        self._ids: dict[str, set[str]] = {}

    def followed(self, files: list[StoreFile]) -> list[StoreFile]:
        """The files, of which those with citations are read again when a citation is added."""
        self._ids = {}
        try:
            with open(self._path, "rb") as lines:
                for line in lines:
                    entry_id, _, path = os.fsdecode(line).rstrip("\r\n").partition("\t")
                    self._ids.setdefault(path, set()).add(entry_id)
        except OSError:
            return files
        return [f._replace(depends=(*f.depends, self._path)) if f.path in self._ids else f for f in files]

    def flagged(self, file: StoreFile, reading: Reading) -> Reading:
        if not (ids := self._ids.get(file.path)):
            return reading
        entries = (e._replace(flags=(*e.flags, Flag.CITED)) if e.id in ids else e for e in reading.entries)
        return reading._replace(entries=tuple(entries))

    def record(self, entry: Entry, transaction: Transaction) -> Receipt:
        transaction.enter_own("citations")
        transaction.draft.append(self._path, f"{entry.id}\t{entry.file}\n")
        message = f"Cited {entry.short_id}"
        return Receipt("cite", message, entry.id, entry.status, text=entry.text, path=entry.path)
