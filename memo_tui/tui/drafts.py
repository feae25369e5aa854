"""Drafts holds the typed text that is not saved yet."""

from collections.abc import Callable
from typing import NamedTuple

from memo_tui.model import Code, Entry, Flag, Refusal
from memo_tui.text.display import short_path, visible
from memo_tui.tui.entry_key import EntryKey, key_of

NEW_MEMORY: EntryKey = ("", "new")


class UnsavedText(NamedTuple):
    text: str
    refusal: Refusal | None = None
    private: bool = False  # it may hold a secret, so only the editor shows it and no file keeps it


class Drafts:
    """Drafts keeps a pile of texts for each entry, since a refusal may arrive while another is typed."""

    def __init__(self, keep_in_file: Callable[[str], str]) -> None:
        self.files: dict[str, tuple[str, str]] = {}  # by path: the text before and after the editor
        self.answers: dict[EntryKey, str] = {}  # the last reason or evidence typed for an entry
        self._keep_in_file = keep_in_file
        self._piles: dict[EntryKey, list[UnsavedText]] = {}

    def newest(self, key: EntryKey) -> UnsavedText | None:
        return pile[-1] if (pile := self._piles.get(key)) else None

    def keep(self, key: EntryKey, draft: UnsavedText) -> None:
        self.drop(key, draft.text)
        self._piles[key].append(draft)

    def drop(self, key: EntryKey, text: str) -> None:
        self._piles[key] = [draft for draft in self._piles.get(key, ()) if draft.text != text]

    def drop_all(self, key: EntryKey) -> None:
        self._piles.pop(key, None)

    def keep_for(self, entry: Entry | None, text: str, refusal: Refusal | None = None) -> None:
        private = bool(entry and Flag.SECRET in entry.flags) or bool(refusal and refusal.code == Code.SECRET)
        self.keep(key_of(entry) if entry else NEW_MEMORY, UnsavedText(text, refusal, private))

    def put_away(self) -> list[str]:
        """Save every unsaved text to a private file, and return a line on what became of each."""
        return [
            self._put_away(draft) for pile in self._piles.values() for draft in pile if draft.text.strip()
        ]

    def _put_away(self, draft: UnsavedText) -> str:
        if draft.private:
            return "an unsaved text was dropped, since it may hold a secret"
        try:
            path = self._keep_in_file(draft.text + "\n")
        except (OSError, Refusal):
            return f"this text was not saved:\n{visible(draft.text)}"
        return f"your unsaved text is in {visible(short_path(path))}"
