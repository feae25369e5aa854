"""Every source extends this base. What more it can do, it declares with the protocols in `protocols.py`.

A source reads through a Disk and plans into a Draft. It never writes.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar

from memo_tui.config import Environment
from memo_tui.files.disk import Disk
from memo_tui.files.draft import Draft
from memo_tui.model import Entry, Note, Part, Problem, Reading, Store, StoreFile


class Source(ABC):
    """A source reads one store. Only `read` is required."""

    append_only = False  # forgetting leaves the text in its files
    reads_by_block = False  # what a bullet says never changes how another one is read
    separator = ""  # the line between two entries, where its files are not Markdown
    # When its readers get a file that no loader knows, by the file's role. The default is on demand.
    role_loads: ClassVar[Mapping[str, str]] = {}
    other_markdown: tuple[str, ...] = ()  # lower-case patterns of its folder's files that hold no memories

    def __init__(self, store: Store, environment: Environment) -> None:
        self.store = store
        self.environment = environment

    @abstractmethod
    def read(self, file: StoreFile, disk: Disk) -> Reading:
        """Return every entry of a file, in order. A Refusal raised here becomes a problem of that file.

        The caller fills in `Entry.file`, `project` where it is unset, and the entry's reach.
        """

    def file_at(self, path: str) -> StoreFile:
        """Return the store's file at a path, or what it will be once a save creates it."""
        known = next((file for file in self.store.files if file.path == path), None)
        return known or StoreFile(self.store.source, path, "", self.store.readers, self.store.project)

    def check(self, disk: Disk) -> Sequence[Problem]:
        """Return the faults of the store as a whole, such as bad settings. One file's belong in `read`."""
        return ()

    def as_note(self, entry: Entry, disk: Disk) -> Note:
        """Return the entry as something to save elsewhere, for a move or an accept into another store."""
        return Note(entry.text, entry.target, project=entry.project, date=entry.date, quote=entry.quote)

    def undo(self, part: Part, draft: Draft) -> None:
        """Take back this store's part of a change. Redo is the undo of what this plans.

        `self.store.files` is empty when the store belongs to another project than the current one.
        """
        for patch in reversed(part.patches):
            draft.revert(patch)
