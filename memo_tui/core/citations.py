"""This module records the citations of memories whose store does not. A line holds an id and its file."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING
from zlib import crc32

from memo_tui.model import Entry, Flag, Reading, Receipt, StoreFile

if TYPE_CHECKING:
    from memo_tui.files.draft import Draft


class Citations:
    def __init__(self, data_dir: str) -> None:
        self._path = os.path.join(data_dir, "cited.txt")
        self._ids: dict[str, set[str]] = {}

    def followed(self, files: list[StoreFile]) -> list[StoreFile]:
        """Mark the files so that each is read again when one of its entries is first cited."""
        try:
            with open(self._path, "rb") as file:
                lines = set(file.read().splitlines())
        except OSError:
            lines = set()
        ids: dict[str, set[str]] = {}
        for line in lines:
            entry_id, _, path = os.fsdecode(line).partition("\t")
            ids.setdefault(path, set()).add(entry_id)
        self._ids = ids
        return [_varied(file, ids[file.path]) if file.path in ids else file for file in files]

    def flagged(self, file: StoreFile, reading: Reading) -> Reading:
        if not (ids := self._ids.get(file.path)):
            return reading
        entries = (e._replace(flags=(*e.flags, Flag.CITED)) if e.id in ids else e for e in reading.entries)
        return reading._replace(entries=tuple(entries))

    def record(self, entry: Entry, draft: Draft) -> Receipt:
        draft.append(self._path, f"{entry.id}\t{entry.file}\n")
        message = f"Cited {entry.short_id}"
        return Receipt("cite", message, entry.id, entry.status, text=entry.text, path=entry.path)


def _varied(file: StoreFile, cited: set[str]) -> StoreFile:
    return file._replace(variant=f"{file.variant} {crc32(os.fsencode(' '.join(sorted(cited))))}")
