"""What every source offers. A source reads through a Disk and plans into a Draft; it never writes.

A planning method is called with the locks held (or with none, for a preview), with an `entry` that was
just read again from the same draft and found unchanged, and with text that is already checked: not
empty, within the limit, free of secrets, with LF line ends. It may be called again if a file changes
meanwhile. It raises Refusal for the store's own rules. Only actions in `entry.actions` are called.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NoReturn

from memo_tui.config import Environment
from memo_tui.files.disk import Disk
from memo_tui.files.draft import Draft
from memo_tui.markdown.standalone import labelled
from memo_tui.model import (
    Budget,
    Decision,
    Decline,
    Entry,
    Event,
    Hint,
    Lock,
    Note,
    Part,
    Problem,
    Reading,
    Receipt,
    Refusal,
    Store,
    StoreFile,
    Target,
)
from memo_tui.text.headings import forbids, narrowing, self_contained


class Source(ABC):
    append_only = False  # forgetting leaves the text in its files

    def __init__(self, store: Store, environment: Environment) -> None:
        self.store = store
        self.environment = environment

    # Reading

    @abstractmethod
    def read(self, file: StoreFile, disk: Disk) -> Reading:
        """Every entry of a file, in order. A Refusal raised here becomes a problem of that file.

        The caller fills in `Entry.file`, and `readers` and `project` from the file where they are unset.
        """

    def file_at(self, path: str) -> StoreFile:
        """The store's file at a path, or what it will be once a save creates it."""
        known = next((file for file in self.store.files if file.path == path), None)
        return known or StoreFile(self.store.source, path, "", self.store.readers, self.store.project)

    def full_text(self, entry: Entry, disk: Disk) -> str:
        """What `show` prints: more than the entry's text when it leads to another file."""
        return entry.text

    @staticmethod
    def gist(line: str) -> str:
        """A line of its files as a diff shows it, for a store whose lines are mostly bookkeeping."""
        return line

    def history(self, entry_id: str) -> Sequence[Event]:
        """What the store itself recorded about an id, oldest first, also for one that is gone."""
        return ()

    def activity(self, since: datetime) -> Mapping[str, int] | None:
        """`written`, `forgotten` and `cited` by the store's own record. None leaves it to our journal."""
        return None

    def declines(self, disk: Disk) -> Sequence[Decline]:
        """The proposals that the store itself lists as declined."""
        return ()

    def budget(self, file: StoreFile, disk: Disk) -> Budget | None:
        """How much of the file its agent loads, where there is a limit."""
        return None

    def check(self, disk: Disk) -> Sequence[Problem]:
        """Faults of the store as a whole, such as bad settings. Those of one file belong in `read`."""
        return ()

    def targets(self, disk: Disk) -> Sequence[Target]:
        return ()

    # Planning

    def locks(self) -> Sequence[Lock]:
        return ()

    def ensure_writable(self, disk: Disk, action: str) -> None:  # noqa: B027
        """Refuse when the store as a whole must not be written now. Called before every plan and undo."""

    def add(self, note: Note, target: Target, draft: Draft) -> Receipt:
        """Save a note that the person has approved. The receipt's id is the new entry's."""
        self._cannot("add to")

    def queue(self, note: Note, target: Target, draft: Draft) -> Receipt | None:
        """Put a proposal in the store's own queue. None leaves it to wait as a pending save."""
        return None

    def edit(self, entry: Entry, text: str, draft: Draft) -> Receipt:
        self._cannot("edit")

    def forget(self, entry: Entry, draft: Draft) -> Receipt:
        self._cannot("forget")

    def restore(self, entry: Entry, after: Entry | None, draft: Draft) -> Receipt:
        """Put back an entry that someone else removed: below `after`, or else first in its section."""
        self._cannot("restore")

    def put_back(
        self, old: Entry | None, now: Entry | None, after: Entry | None, past: Disk, draft: Draft
    ) -> Receipt:
        """Take back someone else's change from `old` to `now`. `past` has the files as they were."""
        if old and now:
            return self.edit(now, old.text, draft)
        if old:
            return self.restore(old, after, draft)
        assert now
        return self.forget(now, draft)

    def mend(self, problem: Problem, draft: Draft) -> Receipt:
        """Settle one of this store's problems that has a `remedy`."""
        self._cannot("mend")

    def move(self, entry: Entry, note: Note, target: Target, draft: Draft) -> Receipt | None:
        """Move within this store. None asks for the usual way: `add`, then `forget`."""
        return None

    def rewrite(self, file: StoreFile, text: str, draft: Draft) -> Receipt:
        """Replace a whole file with what came back from the person's editor (the action `open`)."""
        self._cannot("rewrite")

    def note(self, entry: Entry, disk: Disk) -> Note:
        """The entry as something to save elsewhere, for a move or for accepting it into another store."""
        return Note(entry.text, entry.target, project=entry.project, date=entry.date, quote=entry.quote)

    def asides(self, entry: Entry, disk: Disk) -> Sequence[str]:
        """What the store says about an entry outside its text, such as a summary. The fullest is first."""
        return [entry.summary] if entry.summary else []

    def standalone(self, entry: Entry, note: Note, target: Target, disk: Disk) -> str:
        """The text of the entry's note with all that its place adds to it, for a move or a copy."""
        if entry.summary:
            return note.text
        text = note.text if forbids(note.section) else self_contained(note.text, entry.section, entry.context)
        # Within a file, the person chooses the heading on purpose.
        for title in reversed(narrowing(entry, text) if target.path != entry.path else []):
            text = text if title == note.section else labelled(title, text)
        return text

    def accept(self, entry: Entry, decision: Decision, draft: Draft) -> Receipt:
        """Accept a waiting item into this same store. `decision.to` is None or one of its targets."""
        self._cannot("accept")

    def hand_over(self, entry: Entry, saved: Receipt, draft: Draft) -> None:
        """Close a waiting item whose `note` has just been saved to another store."""
        self._cannot("send elsewhere")

    def decline(self, entry: Entry, reason: str | None, draft: Draft) -> Receipt:
        self._cannot("decline")

    def expire(self, entry: Entry, draft: Draft) -> Receipt:
        self._cannot("expire")

    def done(self, entry: Entry, draft: Draft) -> Receipt:
        self._cannot("close")

    def reopen(self, entry: Entry, draft: Draft) -> Receipt:
        self._cannot("reopen")

    def cite(self, entry: Entry, draft: Draft) -> Receipt:
        self._cannot("cite")

    def undo(self, part: Part, draft: Draft) -> None:
        """Take back this store's part of a change. Redo is the undo of what this plans.

        `self.store.files` is empty when the store belongs to another project than the current one.
        """
        for patch in reversed(part.patches):
            draft.revert(patch)

    def _cannot(self, verb: str) -> NoReturn:
        raise Refusal(f"{self.store.label} has nothing to {verb} that way", hint=Hint.LIST_ACTIONS)
