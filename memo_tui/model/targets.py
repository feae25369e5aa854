"""These types describe where a text can go, and texts on the way there."""

from collections.abc import Mapping
from enum import IntEnum, StrEnum
from typing import NamedTuple

from memo_tui.model.entries import Entry


class Takes(StrEnum):
    """A kind of text that goes to the first target that takes it, when nobody names one."""

    CHECKPOINT = "checkpoint"
    CONCLUSION = "conclusion"  # what an agent declares at the end of a reply
    PREFERENCE = "preference"  # a lasting rule found in a transcript
    TOPIC = "topic"


class Rank(IntEnum):
    """How good a target is as the default one. The lowest wins."""

    IN_USE = 0  # the person keeps a store for memories
    AGENTS_OWN = 1  # an agent's home file
    NEW = 2  # the save would start the store


class Target(NamedTuple):
    """A target is a place that a text can be saved to."""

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
    has_sections: bool = False  # it uses `Note.section`
    prefers_short: bool = False  # a text without its long code and logs is offered for it
    default_rank: Rank | None = None  # None for a target that is never the default
    takes: tuple[Takes, ...] = ()
    classified: bool = False  # its name is a label of the classifier, which chooses among its store's targets


class Note(NamedTuple):
    """A note is a text on its way into a store."""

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
    purpose: Takes | None = None  # chooses the target when `to` is None
    # The rest is set by a save's plan, so that what was shown is what is saved.
    routed: bool = False
    files: tuple[str, ...] = ()  # those chosen for an audience
    readers: tuple[str, ...] = ()  # the agents that load them


class Decision(NamedTuple):
    """A decision holds what the person changes while accepting."""

    text: str | None = None
    to: str | None = None
    section: str | None = None
    project: str | None = None
    evidence: str | None = None
    replaces: Entry | None = None  # a stored memory that this one takes the place of
    note_replaced: bool = False  # name that memory in a `Replaces:` line
    allow_secret: bool = False  # set by Review when the person has called a secret a false alarm


class Budget(NamedTuple):
    """A budget tells how much of a file its agent loads."""

    path: str
    used: int
    limit: int
    unit: str
    reader: str
    unloaded: tuple[int, int] | None = None  # first and last line that are not loaded
