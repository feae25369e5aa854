"""These types describe what the health checks find, and the ways to settle it."""

from enum import IntEnum, StrEnum
from typing import NamedTuple

from memo_tui.model.entries import Entry


class FindingKind(StrEnum):
    """A kind says what is wrong. The values appear in JSON and go into the ids of findings."""

    SECRET = "secret"
    HIDDEN_TEXT = "hidden-text"
    CONFLICT = "conflict"
    OVER_BUDGET = "over-budget"
    BROKEN = "broken"
    DUPLICATE = "duplicate"
    STALE = "stale"
    OVERLAP = "overlap"  # a question, which claims nothing


class FixAction(StrEnum):
    """An action says what a fix does. The values appear in JSON."""

    MERGE = "merge"
    KEEP = "keep"
    KEEP_BOTH = "keep-both"
    EDIT = "edit"
    MOVE = "move"
    FORGET = "forget"
    FORGET_PASSAGE = "forget-passage"
    DELETE_COPY = "delete-copy"
    RENAME = "rename"
    PURGE = "purge"
    DECLINE = "decline"
    OPEN = "open"
    REDACT = "redact"
    REDACT_FILE = "redact-file"
    STRIP = "strip"
    STRIP_FILE = "strip-file"
    MEND = "mend"
    MIGRATE = "migrate"
    CLEAN = "clean"


# Fixes that are planned and applied through `Library.housekeeping`, with their labels.
CHORES: dict[str, str] = {
    FixAction.MIGRATE: "Migrate the handoffs, after a look at the plan",
    FixAction.CLEAN: "Clean up, after a look at the plan",
}


class Urgency(IntEnum):
    """An urgency says how much harm a kind of finding does. The most comes first."""

    HIGH = 1
    MEDIUM = 2
    LOW = 3


class Check(NamedTuple):
    """A check is what front ends know of one kind of finding. `health/checks/__init__.py` lists them."""

    kind: str  # a value of FindingKind
    title: str
    symbol: str
    urgency: Urgency
    fixes: tuple[str, ...]  # the values of FixAction that it may offer
    needs_choice: bool = False  # only the person knows which fix is right, so none is the default
    is_question: bool = False  # nothing need be wrong, so it is not counted and sets no exit code


class PassageEdit(NamedTuple):
    """An edit replaces whole lines of an entry as it was shown. With equal lines, they must only stand."""

    entry: Entry
    first: int  # lines above them in the entry's text
    old: tuple[str, ...]
    new: tuple[str, ...]


class Fix(NamedTuple):
    """A fix is one way to settle a finding."""

    action: str  # a value of FixAction
    label: str
    ids: tuple[str, ...] = ()
    text: str | None = None
    edits: tuple[PassageEdit, ...] = ()  # when there are any, they are all that it does
    keeps: Entry | None = None  # of the finding's entries, the one that stays when the others go


class Side(NamedTuple):
    """A side is one of two passages that are shown next to each other."""

    entry: Entry
    text: str
    marks: tuple[tuple[int, int], ...]  # the start and end in `text` of each run of words that differs


class Finding(NamedTuple):
    """A finding is one thing that is wrong. An entry of which it means only a part has `passage` set."""

    id: str
    kind: str  # a value of FindingKind
    ids: tuple[str, ...]
    message: str
    entries: tuple[Entry, ...] = ()
    path: str | None = None
    line: int | None = None
    fixes: tuple[Fix, ...] = ()
    check: Check = Check("", "", "•", Urgency.LOW, ())  # set by Health
    aliases: tuple[str, ...] = ()  # other ids under which it may have been dismissed
    sides: tuple[Side, ...] = ()  # the first two entries of a duplicate, a conflict or a question
