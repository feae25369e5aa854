"""These types describe a tidy-up by the person's agent: who is asked, what is sent, and what came of it."""

from collections.abc import Mapping
from typing import NamedTuple

from memo_tui.model.entries import Entry
from memo_tui.model.refusals import Refusal


class Judge(NamedTuple):
    """A judge is a command that reads a request on stdin and prints an answer."""

    name: str  # an agent's, or `judge_command`
    title: str
    command: tuple[str, ...]
    variables: Mapping[str, str] = {}  # set besides ours
    files: Mapping[str, str] = {}  # by name, for the folder that it starts in

    @property
    def is_configured(self) -> bool:
        return self.name == "judge_command"


class Batch(NamedTuple):
    """A batch holds the memories that an agent reads together, each as it is sent and as it is stored."""

    memories: tuple[Mapping[str, object], ...]
    entries: tuple[Entry, ...]


class TidyPlan(NamedTuple):
    batches: tuple[Batch, ...]  # those still to be sent
    answered: tuple[Batch, ...]  # by a run that did not finish
    summary: str
    files: tuple[tuple[str, int], ...]  # each with the number of its memories that go
    notes: tuple[str, ...]  # on what is not sent


class Tidied(NamedTuple):
    entries: list[Entry]  # the new items in Review
    summary: str
    dropped: list[str]  # why each unusable answer was
    refusal: Refusal | None = None  # what left requests unanswered; the next run sends only those
