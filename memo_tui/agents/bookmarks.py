"""Bookmarks record how far each transcript was read and what was proposed. They hold digests, never words."""

import hashlib
import os
from typing import Any, BinaryIO

from memo_tui.storage.state import read_state, state_lock, write_state
from memo_tui.text.sameness import plain

_STATE = "suggest"
_HEAD_BYTES = 1024


class Bookmarks:
    def __init__(self, data_dir: str) -> None:
        self._data_dir = data_dir
        self._places, self._proposed = self._read()
        self._moved: dict[str, list[Any]] = {}

    def offset(self, path: str, file: BinaryIO) -> int:
        """Return where to go on reading, which is the start if the file was replaced or cut."""
        match self._places.get(path):
            case [int(offset), head] if 0 <= offset <= os.fstat(file.fileno()).st_size:
                return offset if head == head_digest(file, offset) else 0
        return 0

    def move(self, path: str, offset: int, head: str) -> None:
        self._moved[path] = [offset, head]

    def was_proposed(self, text: str) -> bool:
        return _words_digest(text) in self._proposed

    def add_proposed(self, *texts: str) -> None:
        self._proposed.update(map(_words_digest, texts))

    def save(self) -> None:
        with state_lock(self._data_dir):
            places, proposed = self._read()  # another run may have gone on meanwhile
            places = {path: place for path, place in (places | self._moved).items() if os.path.exists(path)}
            write_state(
                self._data_dir, _STATE, {"places": places, "proposed": sorted(proposed | self._proposed)}
            )

    def _read(self) -> tuple[dict[str, Any], set[str]]:
        match read_state(self._data_dir, _STATE):
            case {"places": dict(places), "proposed": list(proposed)}:
                return places, set(map(str, proposed))
        return {}, set()


def head_digest(file: BinaryIO, offset: int) -> str:
    position = file.tell()
    file.seek(0)
    head = file.read(min(offset, _HEAD_BYTES))
    file.seek(position)
    return hashlib.sha256(head).hexdigest()[:16]


def _words_digest(text: str) -> str:
    return hashlib.sha256(plain(text).encode(errors="replace")).hexdigest()[:16]
