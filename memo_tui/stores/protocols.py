"""These protocols say what a source can do beyond reading. A source inherits from those that it has.

A planning method is called with the locks held (or with none, for a preview), with an `entry` that was
just read again from the same draft and found unchanged, and with text that is already checked: not
empty, within the limit, free of secrets, with LF line ends. It may be called again if a file changes
meanwhile. It raises Refusal for the store's own rules. Only actions in `entry.actions` are called.
"""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import Protocol, runtime_checkable

from memo_tui.files.disk import Disk
from memo_tui.files.draft import Draft
from memo_tui.files.encoding import Decoded
from memo_tui.markdown.standalone import labelled
from memo_tui.model import (
    Budget,
    Decision,
    Decline,
    Entry,
    EntryAction,
    Event,
    Hint,
    Lock,
    Note,
    Problem,
    Receipt,
    Refusal,
    StoreFile,
    Target,
)
from memo_tui.stores.contract import Source
from memo_tui.text.headings import forbids, narrowing, self_contained

LOG_SEPARATOR = "§"


@runtime_checkable
class Writable(Protocol):
    """The store takes new memories, and its own can be changed."""

    @abstractmethod
    def targets(self, disk: Disk) -> Sequence[Target]:
        """Return the places that a text can be saved to. The store's name stands for the first."""

    @abstractmethod
    def add(self, note: Note, target: Target, draft: Draft) -> Receipt:
        """Save a note that the person has approved. The receipt's id is the new entry's."""

    @abstractmethod
    def edit(self, entry: Entry, text: str, draft: Draft) -> Receipt: ...

    @abstractmethod
    def forget(self, entry: Entry, draft: Draft) -> Receipt: ...

    @abstractmethod
    def rewrite(self, file: StoreFile, text: str, draft: Draft) -> Receipt:
        """Replace a whole file with what came back from the person's editor (the action `open`)."""

    def move(self, entry: Entry, note: Note, target: Target, draft: Draft) -> Receipt | None:
        """Move an entry within this store. None asks for the usual way: `add`, then `forget`."""
        return None

    def restore(self, file: StoreFile, earlier: Decoded | None, draft: Draft) -> None:
        """Take back someone else's change: make the file hold this text again, or with None delete it."""
        if earlier is None:
            draft.delete(file.path)
        else:
            draft.write(file.path, *earlier)

    def asides(self, entry: Entry, disk: Disk) -> Sequence[str]:
        """Return what the store says about an entry outside its text, such as a summary, fullest first."""
        return [entry.summary] if entry.summary else []

    def standalone(self, entry: Entry, note: Note, target: Target, disk: Disk) -> str:
        """Return the text of the entry's note with all that its place adds to it, for a move or a copy."""
        if entry.summary:
            return note.text
        text = note.text if forbids(note.section) else self_contained(note.text, entry.section, entry.context)
        # Within a file, the person chooses the heading on purpose.
        for title in reversed(narrowing(entry, text) if target.path != entry.path else []):
            text = text if title == note.section else labelled(title, text)
        return text


@runtime_checkable
class Reviewable(Protocol):
    """The store has a queue of items that wait for the person."""

    def propose(self, note: Note, target: Target, draft: Draft) -> Receipt | None:
        """Put a proposal in the store's own queue. None leaves it to wait as a pending save."""
        return None

    def accept(self, entry: Entry, decision: Decision, draft: Draft) -> Receipt:
        """Accept a waiting item into this same store. `decision.to` is None or one of its targets."""
        raise Refusal(f"{entry.short_id} cannot stay where it waits; choose a target for it")

    @abstractmethod
    def decline(self, entry: Entry, reason: str | None, draft: Draft) -> Receipt: ...

    @abstractmethod
    def mark_moved(self, entry: Entry, saved: Receipt, draft: Draft) -> None:
        """Close a waiting item whose text has just been saved to another store."""


@runtime_checkable
class Logged(Protocol):
    """The store's memories are what a log adds up to. Review compares an outline of them, and restores it."""

    @abstractmethod
    def log_file(self) -> StoreFile:
        """Return the log as discovery lists it, whether or not it exists yet."""

    @abstractmethod
    def outline(self, disk: Disk) -> bytes:
        """Return each memory that holds, with a line of LOG_SEPARATOR between two."""

    @abstractmethod
    def outlined(self, disk: Disk) -> dict[str, str]:
        """Map the text that an outline has or had for a memory to its id."""


@runtime_checkable
class Expirable(Protocol):
    """A waiting item can be closed as out of date, which is not a decline."""

    @abstractmethod
    def expire(self, entry: Entry, draft: Draft) -> Receipt: ...


@runtime_checkable
class Closable(Protocol):
    """Some entries are open tasks, which can be marked as done."""

    @abstractmethod
    def done(self, entry: Entry, draft: Draft) -> Receipt: ...

    def is_called(self, entry: Entry, name: str) -> bool:
        """Tell whether a task goes by a name other than its id."""
        return False


@runtime_checkable
class Reopenable(Protocol):
    """A task that is done can be opened again."""

    @abstractmethod
    def reopen(self, entry: Entry, draft: Draft) -> Receipt: ...


@runtime_checkable
class Citable(Protocol):
    """The store keeps its own record of which memories were useful."""

    @abstractmethod
    def cite(self, entry: Entry, draft: Draft) -> Receipt: ...


@runtime_checkable
class Guarded(Protocol):
    """The store's tool has locks, or states in which nobody may write."""

    def locks(self) -> Sequence[Lock]:
        return ()

    def ensure_writable(self, disk: Disk, action: str) -> None:
        """Refuse when the store as a whole must not be written now. This precedes every plan and undo."""
        return


@runtime_checkable
class Budgeted(Protocol):
    """The store's agent loads only so much of a file."""

    @abstractmethod
    def budget(self, file: StoreFile, disk: Disk) -> Budget | None:
        """Return how much of the file its agent loads, or None for a file without a limit."""


@runtime_checkable
class KeepsHistory(Protocol):
    """The store keeps its own record of what happened to its memories."""

    @abstractmethod
    def history(self, entry_id: str) -> Sequence[Event]:
        """Return what the store recorded about an id, oldest first, also for one that is gone."""

    def activity(self, since: datetime) -> Mapping[str, int] | None:
        """Count `written`, `forgotten` and `cited` by the store's record. None leaves it to our journal."""
        return None

    @staticmethod
    def diff_line(line: str) -> str:
        """Return a line of the store's files as a diff shows it, without its bookkeeping."""
        return line


@runtime_checkable
class ListsDeclines(Protocol):
    """The store lists what the person declined in its own tool. The registry must say so too."""

    @abstractmethod
    def declines(self, disk: Disk) -> Sequence[Decline]: ...


@runtime_checkable
class Erasable(Protocol):
    """The store keeps records beside its memories, which a purge must reach."""

    @abstractmethod
    def record_files(self) -> Sequence[str]:
        """Return the logs and decline records, which can quote a memory."""

    @abstractmethod
    def erase(self, wipe: Callable[[str], str], draft: Draft) -> None:
        """Replace each text in those records by `wipe(text)`."""


@runtime_checkable
class Repairable(Protocol):
    """The store can settle those of its problems that have a `remedy`."""

    @abstractmethod
    def repair(self, problem: Problem, draft: Draft) -> Receipt: ...


# A source whose entries list an action has that action's protocol. The contract test checks this.
PROTOCOL_OF: Mapping[str, type] = {
    **dict.fromkeys((EntryAction.EDIT, EntryAction.FORGET, EntryAction.MOVE, EntryAction.OPEN), Writable),
    **dict.fromkeys((EntryAction.ACCEPT, EntryAction.DECLINE, EntryAction.RETARGET), Reviewable),
    EntryAction.EXPIRE: Expirable,
    EntryAction.DONE: Closable,
    EntryAction.REOPEN: Reopenable,
    EntryAction.CITE: Citable,
}


def writable(source: Source) -> Writable:
    if not isinstance(source, Writable):
        raise Refusal(f"{source.store.label} is read-only")
    return source


def reviewable(source: Source) -> Reviewable:
    if not isinstance(source, Reviewable):
        raise Refusal(f"Nothing waits for review in {source.store.label}")
    return source


def repairable(source: Source) -> Repairable:
    if not isinstance(source, Repairable):
        raise Refusal(f"{source.store.label} can only be repaired by hand")
    return source


def perform(source: Source, action: str, entry: Entry, draft: Draft) -> Receipt:
    """Plan an action that needs only its entry: forget, expire, done, reopen or cite."""
    if not isinstance(source, PROTOCOL_OF[action]):
        raise Refusal(f"{source.store.label} has no action {action!r}", hint=Hint.LIST_ACTIONS)
    receipt: Receipt = getattr(source, action)(entry, draft)
    return receipt
