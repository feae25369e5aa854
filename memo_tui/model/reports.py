"""These types tell what was done or would be done, and how the stores stand."""

import os
from typing import NamedTuple

from memo_tui.model.entries import Entry, Problem
from memo_tui.model.receipts import Diff, Receipt
from memo_tui.model.refusals import Refusal
from memo_tui.model.stores import Store, Watch
from memo_tui.model.targets import Note


class Event(NamedTuple):
    """An event is something that happened to a memory, from our journal or from a store's own history."""

    id: str
    time: str  # ISO 8601
    actor: str
    action: str
    message: str
    ids: tuple[str, ...] = ()
    text: str | None = None
    quote: str | None = None
    diffs: tuple[Diff, ...] = ()
    undone: bool = False
    undoable: bool = False
    unseen: bool = False  # made without the person, who has not looked at it in History yet
    by_us: bool = False  # a store's own record of a change that memo-tui made
    source: str | None = None  # of the store that it changed
    project: str | None = None


class Decline(NamedTuple):
    text: str
    date: str | None
    reason: str | None


class Relation(NamedTuple):
    """A relation sets a stored memory beside another text: `similar`, `conflict`, or a `copy` known to
    another agent.
    """

    kind: str
    entry: Entry
    known_to: tuple[str, ...] = ()  # the further agents that it tells the same, wherever that text holds


class StoreReport(NamedTuple):
    source: str
    path: str
    label: str
    stored: int
    waiting: int
    files: tuple[str, ...]
    readers: tuple[str, ...]
    project: str | None
    problems: tuple[Problem, ...]
    unread: tuple[str, ...] = ()  # Markdown in its folder that no store reads

    @property
    def unread_names(self) -> list[str]:
        """Name those files from the store's folder. Several in one subfolder go under its name."""
        groups: dict[str, list[str]] = {}
        for name in (os.path.relpath(path, self.path) for path in self.unread):
            groups.setdefault(name.split(os.sep)[0], []).append(name)
        return [f"{top}/ ({len(names):,} files)" if names[1:] else names[0] for top, names in groups.items()]


class FileItems(NamedTuple):
    """These are the waiting items of one file, or the proposals of one store."""

    path: str | None  # None when they lie in several files
    source: str
    readers: tuple[str, ...]
    project: str | None
    items: tuple[Entry, ...]


class Overview(NamedTuple):
    waiting: int
    stored: int
    written: int  # these three cover the last 7 days
    forgotten: int
    cited: int
    unseen: int  # changes made without the person
    warnings: tuple[str, ...] = ()
    elsewhere: int = 0  # items that wait in other known projects


class PlanStep(NamedTuple):
    store: Store
    path: str
    text: str | None  # the whole file afterwards, unmasked and not for showing; None deletes it
    status: str
    message: str


class SavePlan(NamedTuple):
    """A save plan says where a new text would go, and what must be asked before it is saved."""

    notes: tuple[Note, ...]  # each with its target and project
    needs_consent: bool  # false where the stores are in auto mode
    untagged: tuple[Note, ...] = ()  # the notes that want a project which only the person can name
    unused_options: tuple[str, ...] = ()  # options that the target has no use for
    # The rest is filled only for a preview.
    preview: tuple[Receipt, ...] = ()  # the receipts of a dry run
    refusal: Refusal | None = None  # why there was no dry run
    shorter: str | None = None  # a condensed text to offer; nothing saves it unasked


class Plan(NamedTuple):
    """A plan is a chore that needs consent: show `lines` and `diffs`, ask `question`, then apply it."""

    action: str
    summary: str
    question: str | None = None  # None when there is nothing to do
    lines: tuple[str, ...] = ()
    diffs: tuple[Diff, ...] = ()
    steps: tuple[PlanStep, ...] = ()
    rests_on: tuple[tuple[str, str | None], ...] = ()  # what must still be as it was, with fingerprints
    stays: tuple[Receipt, ...] = ()  # files that are kept or blocked, and why


class SyncStatus(NamedTuple):
    """This tells how a project's `.memories/` differs from its branch on the remote."""

    message: str
    remote: str
    branch: str
    branch_exists: bool
    local_only: tuple[str, ...]
    remote_only: tuple[str, ...]
    modified: tuple[str, ...]
    lines: tuple[str, ...]  # one for each of those files, with what a sync would do
    diffs: tuple[Diff, ...]  # unified, from the remote's version to the local one
    warnings: tuple[str, ...]


class OtherProjects(NamedTuple):
    """This is what waits in the known projects that are out of view, and how to learn when that changes."""

    counts: dict[str, int]  # by project; "" is no project
    watches: tuple[Watch, ...] = ()
    due: float | None = None  # in how many seconds it may change although no file does
