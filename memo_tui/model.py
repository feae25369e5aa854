"""Plain frozen data that every layer shares. No I/O.

These are named tuples because importing `dataclasses` would cost a look-up a third of its time.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

MAX_FILE_BYTES = 32 * 1024 * 1024
MAX_TEXT_BYTES = 64 * 1024
MAX_QUERY_CHARACTERS = 1000

# Who acts. Any other actor is an agent's name, built with `agent()`.
PERSON = "person"
SCRIPT = "script"
AGENT_PREFIX = "agent:"

STORED = "stored"
WAITING = "waiting"
SUPERSEDED = "superseded"
UPCOMING = "upcoming"  # true only from a later day
NOT_STORED = frozenset({WAITING, SUPERSEDED, UPCOMING, "declined", "rejected", "expired", "promoted"})


def agent(name: str) -> str:
    return AGENT_PREFIX + name


class Flag:
    """What a source says about an entry, so that no other layer has to ask which source it has."""

    PINNED = "pinned"  # lifted in recall
    CITED = "cited"  # lifted in recall
    CHECKPOINT = "checkpoint"  # first in the digest
    HANDOFF = "handoff"  # an open task, second in the digest
    PREFERENCE = "preference"  # a lasting rule or taste, third in the digest
    WORK = "work"  # recent work, last in the digest
    LOG = "log"  # part of a dated log: never a conflict, a duplicate or stale
    SEARCHED = "searched"  # recalled although its status is not a stored one
    POINTER = "pointer"  # only leads to another file
    OUTDATED = "outdated"  # waiting, but what it would replace is gone
    SECRET = "secret"  # its text is masked


class Refusal(Exception):
    """Something was not done. The message is one line that names the cause and the way out.

    `code` lets a front end offer that way out: `secret` (the person may override), `changed`
    (`entry` is what is there now), `needs-evidence`, `needs-project`, `unknown-id`, `busy`.
    """

    def __init__(self, message: str, *, code: str = "refused", entry: "Entry | None" = None) -> None:
        super().__init__(message)
        self.message = message
        self.code = code
        self.entry = entry


class Entry(NamedTuple):
    """One memory, or one item waiting for review."""

    id: str
    source: str
    kind: str
    status: str
    text: str
    path: str
    line: int | None = None
    section: str | None = None
    project: str | None = None
    date: str | None = None
    end_line: int | None = None
    summary: str | None = None  # a title or summary, where the store has one
    context: str | None = None  # outer headings, a lead-in or a table header: shown and searched
    quote: str | None = None  # the words behind a proposal
    before: str | None = None  # the text that a waiting item replaces or removes
    target: str | None = None  # where accepting saves it, when that is another store
    # Out of: accept decline expire retarget trust edit forget move open cite done reopen
    actions: tuple[str, ...] = ()
    readers: tuple[str, ...] = ()  # the agents that load it
    flags: tuple[str, ...] = ()
    details: tuple[tuple[str, str], ...] = ()  # labelled lines for a detail pane
    aliases: tuple[str, ...] = ()  # other ids that name it, such as a short form
    related: tuple[str, ...] = ()  # ids of its own copies and sources, which are not duplicates
    owner: str | None = None  # the only agent that may recall it
    warning: str | None = None
    file: str = ""  # path of the StoreFile that it was read from
    reason: str | None = None  # set by recall: id, summary, content or meaning
    matched_line: str | None = None  # set by recall
    secrets: tuple[tuple[str, str], ...] = ()  # those that only its file gives away; empty once it is masked

    @property
    def is_stored(self) -> bool:
        return self.status not in NOT_STORED

    @property
    def short_id(self) -> str:
        return min((self.id, *self.aliases), key=len)


class Problem(NamedTuple):
    """Something wrong with a file. The rest of the store still reads."""

    path: str
    line: int | None
    message: str
    remedy: str | None = None  # a short label, when its source can mend it
    chore: str | None = None  # the key in CHORES of the housekeeping that settles it


class Reading(NamedTuple):
    entries: tuple[Entry, ...] = ()
    problems: tuple[Problem, ...] = ()


class StoreFile(NamedTuple):
    """The unit of reading and indexing: it is read again when its stamp or one of `depends` changes."""

    source: str
    path: str
    role: str  # the source's own word for what the file is
    readers: tuple[str, ...] = ()
    project: str | None = None
    depends: tuple[str, ...] = ()
    variant: str = ""  # whatever else its entries depend on, such as today's date
    reviewed: bool = False  # changes made by others wait in Review


class Watch(NamedTuple):
    """A folder to watch, never recursively. It need not exist yet."""

    folder: str
    patterns: tuple[str, ...] = ("*.md",)  # names that matter, matched without case


class Store(NamedTuple):
    """One store as discovery sees it, without parsing. `exists` is false for one a save could create."""

    source: str
    root: str
    label: str
    files: tuple[StoreFile, ...] = ()
    watches: tuple[Watch, ...] = ()
    readers: tuple[str, ...] = ()
    project: str | None = None
    boundary: str | None = None  # a project's root: nothing outside it is written through a link
    exists: bool = True


class Target(NamedTuple):
    """A place that a text can be saved to."""

    name: str  # what `--to` takes: a short name such as `soul`, or else the path
    label: str
    source: str
    root: str  # of its store
    path: str
    sections: tuple[str, ...] = ()
    readers: tuple[str, ...] = ()
    automatic: bool = False  # the store's own settings allow saving without asking
    needs_project: bool = False
    options: tuple[str, ...] = ()  # those of `Note.options` that it uses
    one_line: bool = False  # it holds no line breaks


class Note(NamedTuple):
    """A text on its way into a store."""

    text: str
    to: str | None = None
    section: str | None = None
    project: str | None = None
    date: str | None = None  # kept when an entry is moved; today otherwise
    quote: str | None = None
    # Options of single targets: topic, name, summary, evidence, entities, confidence, scope,
    # supersedes, and kind (`checkpoint`).
    options: Mapping[str, str] = {}
    doubtful: bool = False  # `to` is a weak guess
    folder: str | None = None  # where it was proposed, which decides what `agents` or `aios` mean
    author: str | None = None  # the actor who proposed it


class Decision(NamedTuple):
    """What the person changes while accepting."""

    text: str | None = None
    to: str | None = None
    section: str | None = None
    project: str | None = None
    evidence: str | None = None
    replaces: Entry | None = None  # a stored memory that this one takes the place of
    note_replaced: bool = False  # name that memory in a `Replaces:` line


class Splice(NamedTuple):
    """Replace the characters from `start` up to `end` with `text`."""

    start: int
    end: int
    text: str


class Hunk(NamedTuple):
    """Whole lines that were replaced, with their ends, and the lines around them without."""

    line: int  # lines above it
    old: tuple[str, ...]
    new: tuple[str, ...]
    above: tuple[str, ...] = ()
    below: tuple[str, ...] = ()
    twins: int = 0  # other places in the file that read like `new` afterwards; for a removal, `old`
    masks: tuple[int, ...] = ()  # in `shown_text`, the start and end of each secret whose label is elsewhere

    @property
    def shown_text(self) -> str:
        return "\n".join((*self.old, *self.new, *self.above[-1:]))


class Write(NamedTuple):
    """One file going from `before` to `after`. None is a file that does not exist."""

    path: str
    before: bytes | None
    after: bytes | None
    hunks: tuple[Hunk, ...]
    mode: int | None = None  # of a file that is deleted or comes back
    link: str | None = None  # where it leads, when what is deleted or comes back is a symlink


class Commit(NamedTuple):
    repository: str
    message: str
    paths: tuple[str, ...]


class Patch(NamedTuple):
    """What the journal keeps of a Write: enough to take it back, also after other lines changed."""

    path: str
    hunks: tuple[Hunk, ...]
    after_hash: str | None  # None when the file was deleted
    created: bool = False
    encoding: str = "utf-8"
    mode: int | None = None  # of a deleted file
    link: str | None = None  # where it leads, when what was deleted or came back is a symlink


class Part(NamedTuple):
    """One store's share of a change. `undo` is JSON that its source left for itself."""

    store: Store
    patches: tuple[Patch, ...] = ()
    undo: Mapping[str, Any] = {}


class Change(NamedTuple):
    steps: tuple[Write | Commit, ...]
    parts: tuple[Part, ...]


class Lock(NamedTuple):
    """An owning tool's lock: `flock` on a file that stays, or a file that is `created` and deleted."""

    path: str
    created: bool = False
    content: str = ""  # of a created lock; it must be unique to this taking


class Diff(NamedTuple):
    """Lines of one file to show. Each starts with `+`, `-` or a space."""

    path: str
    lines: tuple[str, ...]


class Receipt(NamedTuple):
    """What an action did, or in a dry run would do."""

    action: str
    message: str
    id: str | None = None
    status: str | None = None
    target: str | None = None
    text: str | None = None
    ok: bool = True
    path: str | None = None
    section: str | None = None
    project: str | None = None
    date: str | None = None
    readers: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    diffs: tuple[Diff, ...] = ()
    doubtful: bool = False
    dry_run: bool = False
    event: str | None = None  # the journal event, for `undo`
    code: str | None = None  # a refusal's code
    reason: str | None = None  # why a proposal was declined

    @classmethod
    def refused(cls, action: str, refusal: Refusal, id: str | None = None) -> "Receipt":
        return cls(action, refusal.message, id, ok=False, code=refusal.code)

    def warned(self, *warnings: str | None) -> "Receipt":
        """With these after its own warnings. None stands for no warning."""
        return self._replace(warnings=(*self.warnings, *filter(None, warnings)))


class Event(NamedTuple):
    """Something that happened to a memory: from our journal, or from a store's own history."""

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


class Decline(NamedTuple):
    text: str
    date: str | None
    reason: str | None


class Budget(NamedTuple):
    """How much of a file its agent loads."""

    path: str
    used: int
    limit: int
    unit: str
    reader: str
    unloaded: tuple[int, int] | None = None  # first and last line that are not loaded


# Fixes that are planned and applied through `Library.housekeeping`, with their labels.
CHORES = {
    "migrate": "Migrate the handoffs, after a look at the plan",
    "clean": "Clean up, after a look at the plan",
}


class Fix(NamedTuple):
    """One way to settle a finding. `Library.fix` carries it out."""

    action: str
    label: str
    ids: tuple[str, ...] = ()
    text: str | None = None


class Finding(NamedTuple):
    id: str
    kind: str  # duplicate, conflict, secret, hidden-text, stale, over-budget or broken
    ids: tuple[str, ...]
    message: str
    entries: tuple[Entry, ...] = ()
    path: str | None = None
    line: int | None = None
    fixes: tuple[Fix, ...] = ()


class Relation(NamedTuple):
    """A stored memory beside another text: `similar`, `conflict`, or a `copy` known to another agent."""

    kind: str
    entry: Entry


class Results(NamedTuple):
    """What a search found."""

    entries: tuple[Entry, ...] = ()
    highlights: tuple[str, ...] = ()  # lower-case words and word starts to highlight
    corrected: str | None = None  # what was searched for, when a typo was repaired
    notice: str | None = None  # says so when the period that was asked about holds no match


class Shelf(NamedTuple):
    """How many stored entries one section of one file holds."""

    source: str
    file: str
    section: str | None
    count: int  # type: ignore[assignment]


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


class Overview(NamedTuple):
    waiting: int
    stored: int
    written: int  # these three cover the last 7 days
    forgotten: int
    cited: int
    unseen: int  # changes made without the person
    warnings: tuple[str, ...] = ()


class PlanStep(NamedTuple):
    store: Store
    path: str
    text: str | None  # the whole file afterwards, unmasked and not for showing; None deletes it
    status: str
    message: str


class Plan(NamedTuple):
    """A chore that needs consent: show `lines` and `diffs`, ask `question`, then `Housekeeping.apply` it."""

    action: str
    summary: str
    question: str | None = None  # None when there is nothing to do
    lines: tuple[str, ...] = ()
    diffs: tuple[Diff, ...] = ()
    steps: tuple[PlanStep, ...] = ()
    rests_on: tuple[tuple[str, str | None], ...] = ()  # what must still be as it was, with fingerprints
    stays: tuple[Receipt, ...] = ()  # files that are kept or blocked, and why


class SyncStatus(NamedTuple):
    """How a project's `.memories/` differs from its branch on the remote."""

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
