"""These types describe memories, and what is read and found in a store."""

from enum import StrEnum
from typing import NamedTuple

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
ALWAYS, ON_DEMAND, NEVER = "always", "on-demand", "never"  # when an agent loads a text
PROPOSAL, OUTSIDE = "proposal", "outside"  # where a waiting item comes from
NOT_STORED = frozenset({WAITING, SUPERSEDED, UPCOMING, "declined", "rejected", "expired", "promoted"})


def agent(name: str) -> str:
    return AGENT_PREFIX + name


class Flag(StrEnum):
    """A flag is what a source says about an entry, so that no other layer has to ask which source it has."""

    PINNED = "pinned"  # lifted in recall
    CITED = "cited"  # lifted in recall
    SAFETY = "safety"  # set by the digest on the preferences that it puts first
    CHECKPOINT = "checkpoint"  # next in the digest
    HANDOFF = "handoff"  # an open task, after those
    PREFERENCE = "preference"  # a lasting rule or taste, after those
    PERSONA = "persona"  # one agent's own character and way of working, which is not for other agents
    WORK = "work"  # recent work, last in the digest
    LOG = "log"  # part of a dated log: never a conflict, a duplicate or stale
    SEARCHED = "searched"  # recalled although its status is not a stored one
    POINTER = "pointer"  # only leads to another file
    OUTDATED = "outdated"  # waiting, but what it would replace is gone
    SECRET = "secret"  # its text is masked


class Entry(NamedTuple):
    """An entry is one memory, or one item waiting for review."""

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
    actions: tuple[str, ...] = ()  # values of EntryAction
    readers: tuple[str, ...] = ()  # the agents that load it
    flags: tuple[str, ...] = ()  # values of Flag
    details: tuple[tuple[str, str], ...] = ()  # labelled lines for a detail pane
    aliases: tuple[str, ...] = ()  # other ids that name it, such as a short form
    related: tuple[str, ...] = ()  # ids of its own copies and sources, which are not duplicates
    owner: str | None = None  # the only agent that may recall it
    warning: str | None = None
    file: str = ""  # path of the StoreFile that it was read from
    reason: str | None = None  # set by recall: id, summary, content or meaning
    matched_line: str | None = None  # set by recall
    secrets: tuple[tuple[str, str], ...] = ()  # those that only its file gives away; empty once it is masked
    text_line: int | None = None  # where the text starts, when that is below `line`
    loose: bool | None = None  # set by recall: true when it is only near the query
    matched_at: int | None = None  # set by recall: the line in the file where the passage starts
    passage: str | None = None  # set by recall: the text of the passage that matched
    passage_under: str | None = None  # set by recall: that passage's headings inside the entry
    loads: str = ""  # the soonest that any reader gets it: ALWAYS, ON_DEMAND or NEVER
    applies_to: tuple[str, ...] | None = None  # globs, when it holds for only some files
    # The rest is only set on an item that waits.
    origin: str | None = None  # PROPOSAL or OUTSIDE
    effect: str | None = None  # a value of Effect
    risk: str | None = None  # the safeguard that it loosens, in two or three words
    change: str | None = None  # moved, renamed, reordered, reformatted, rewritten or regenerated
    diff: tuple[str, ...] = ()  # an outside change's lines, each after `+`, `-` or a space
    parts: tuple[tuple[str, str], ...] = ()  # each file that an outside change is in, with its key there
    points_to: str | None = None  # the file that a pointer leads to, which is shown with it
    rewords: str | None = None  # the file in which a proposed change would be made

    @property
    def changed_file(self) -> str | None:
        """This is the file that a waiting item is listed under. A new memory has none yet."""
        return self.path if self.origin == OUTSIDE else self.rewords

    @property
    def goes_to(self) -> str | None:
        """The target to show. A handoff's only picks its store, since the handoff has a file of its own."""
        return None if self.kind == "handoff" else self.target

    @property
    def when_loaded(self) -> str:
        """Say when its readers get it, or nothing if it has none."""
        if not (self.is_stored and self.readers):
            return ""
        if self.applies_to:
            return f"for {', '.join(self.applies_to)}"
        return "at every start" if self.loads == ALWAYS else "on demand"

    @property
    def is_stored(self) -> bool:
        return self.status not in NOT_STORED

    @property
    def short_id(self) -> str:
        return min((self.id, *self.aliases), key=len)


class Problem(NamedTuple):
    """A problem is something wrong with a file. The rest of the store still reads."""

    path: str
    line: int | None
    message: str
    remedy: str | None = None  # a short label, when its source can mend it
    chore: str | None = None  # the key in CHORES of the housekeeping that settles it


class Reading(NamedTuple):
    entries: tuple[Entry, ...] = ()
    problems: tuple[Problem, ...] = ()


class Results(NamedTuple):
    """These are the results of a search."""

    entries: tuple[Entry, ...] = ()
    highlights: tuple[str, ...] = ()  # lower-case words and word starts to highlight
    corrected: str | None = None  # what was searched for, when a typo was repaired
    notice: str | None = None  # says so when the period that was asked about holds no match
    tentative: bool = False  # words alone did not answer well, and a search with meaning may do better


class SectionCount(NamedTuple):
    """This counts the stored entries in one section of one file."""

    source: str
    file: str
    section: str | None
    count: int  # type: ignore[assignment]
