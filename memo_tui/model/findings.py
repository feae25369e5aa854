"""These types describe what the health checks find, and the ways to settle it."""

from enum import StrEnum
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


class FixAction(StrEnum):
    """An action says what a fix does. The values appear in JSON."""

    MERGE = "merge"
    KEEP = "keep"
    EDIT = "edit"
    MOVE = "move"
    FORGET = "forget"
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


class Fix(NamedTuple):
    """A fix is one way to settle a finding."""

    action: str  # a value of FixAction
    label: str
    ids: tuple[str, ...] = ()
    text: str | None = None


class Finding(NamedTuple):
    id: str
    kind: str  # a value of FindingKind
    ids: tuple[str, ...]
    message: str
    entries: tuple[Entry, ...] = ()
    path: str | None = None
    line: int | None = None
    fixes: tuple[Fix, ...] = ()
