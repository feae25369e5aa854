"""Typed text that is not saved yet."""

from collections.abc import Iterator
from typing import NamedTuple

from memo_tui.model import Refusal

EntryKey = tuple[str, str]
NEW_MEMORY: EntryKey = ("", "new")


class Draft(NamedTuple):
    text: str
    refusal: Refusal | None = None
    private: bool = False  # it may hold a secret, so only the editor shows it and no file keeps it


class Drafts:
    """A refusal may arrive while another text is being typed, so drafts pile up and leave only by name."""

    def __init__(self) -> None:
        self._piles: dict[EntryKey, list[Draft]] = {}

    def __iter__(self) -> Iterator[Draft]:
        return (draft for pile in self._piles.values() for draft in pile)

    def newest(self, key: EntryKey) -> Draft | None:
        return pile[-1] if (pile := self._piles.get(key)) else None

    def keep(self, key: EntryKey, draft: Draft) -> None:
        self.drop(key, draft.text)
        self._piles[key].append(draft)

    def drop(self, key: EntryKey, text: str) -> None:
        self._piles[key] = [draft for draft in self._piles.get(key, ()) if draft.text != text]

    def drop_all(self, key: EntryKey) -> None:
        self._piles.pop(key, None)
