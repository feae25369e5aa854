"""This module records the citations of memories whose store does not. A line holds an id and its file."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING
from zlib import crc32

from memo_tui import model
from memo_tui.model import Entry, Flag, Reading, Refusal, StoreFile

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
        if file.path.lower().endswith(".md") and (unknown := ids - {entry.id for entry in reading.entries}):
            ids = ids | _holders(file.path, unknown, reading.entries)
        entries = (e._replace(flags=(*e.flags, Flag.CITED)) if e.id in ids else e for e in reading.entries)
        return reading._replace(entries=tuple(entries))

    def record(self, entry: Entry, draft: Draft) -> model.Receipt:
        draft.append(self._path, f"{entry.id}\t{entry.file}\n")
        message = f"Cited {entry.short_id}"
        return model.Receipt("cite", message, entry.id, entry.status, text=entry.text, path=entry.path)


def _holders(path: str, ids: set[str], entries: Sequence[Entry]) -> set[str]:
    """Return the ids of the entries that hold these blocks, since the first release cited each by itself."""
    from memo_tui.files.disk import Disk
    from memo_tui.markdown.parser import parse
    from memo_tui.stores.ids import derive_ids

    try:
        blocks = parse(Disk().text(path)).blocks
    except Refusal:
        return set()
    named = zip(derive_ids(path, [block.text for block in blocks]), blocks, strict=True)
    lines = [block.line for block_id, block in named if block_id in ids]
    return {e.id for e in entries if any((e.line or 0) <= line <= (e.end_line or 0) for line in lines)}


def _varied(file: StoreFile, cited: set[str]) -> StoreFile:
    return file._replace(variant=f"{file.variant} {crc32(os.fsencode(' '.join(sorted(cited))))}")
