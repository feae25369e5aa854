"""A loader's answer: the files that an agent gets, and which parts of each."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memo_tui.files.encoding import split_lines
from memo_tui.loading import globs, tokens
from memo_tui.loading.places import is_below
from memo_tui.model import ALWAYS as ALWAYS
from memo_tui.model import NEVER as NEVER
from memo_tui.model import ON_DEMAND as ON_DEMAND
from memo_tui.model import Problem

RANK = {ALWAYS: 0, ON_DEMAND: 1, NEVER: 2}


class Scope(NamedTuple):
    """Where a file holds."""

    project: str | None = None  # the main checkout, or a folder above projects; None is everywhere
    applies_to: tuple[str, ...] | None = None  # globs from the project's root, as people write them
    patterns: tuple[str, ...] | None = None  # the same, spelt out as this agent matches them
    only: str | None = None  # the one sub-agent, profile or OpenClaw agent that gets it

    def covers(self, path: str) -> bool:
        """Whether it holds for a file, given from the project's root."""
        return self.patterns is None or globs.matches(path, self.patterns)

    def includes(self, other: "Scope") -> bool:
        """Whether it surely holds wherever the other does."""
        around = self.project is None or is_below(other.project or "", self.project)
        if not around or self.only not in (None, other.only):
            return False
        return self.patterns is None or globs.include(self.patterns, other.patterns or ("**",))

    def meets(self, other: "Scope") -> bool:
        """Whether there may be a file for which both hold."""
        mine, theirs = self.project, other.project
        if mine and theirs and not (is_below(mine, theirs) or is_below(theirs, mine)):
            return False
        if self.only and other.only and self.only != other.only:
            return False
        return not (self.applies_to and other.applies_to) or globs.meet(self.applies_to, other.applies_to)


class Gap(NamedTuple):
    """Characters of a file that are not sent."""

    start: int
    end: int
    reason: str
    cut: bool = True  # lost to a limit; a comment or frontmatter is left out by design


class Limit(NamedTuple):
    """How much of its room a file takes, together with the files before it that share that room."""

    used: int
    most: int
    unit: str


def spans_between(text: str, gaps: Iterable[Gap]) -> list[tuple[int, int]]:
    spans, at = [], 0
    for gap in gaps:
        spans.append((at, gap.start))
        at = max(at, gap.end)
    return [(start, end) for start, end in (*spans, (at, len(text))) if start < end]


def without(text: str, gaps: Iterable[Gap]) -> str:
    return "".join(text[start:end] for start, end in spans_between(text, gaps))


class Loaded(NamedTuple):
    """One file, as one agent gets it."""

    agent: str
    path: str  # as the agent finds it
    real: str  # with links followed
    loads: str  # ALWAYS, ON_DEMAND or NEVER
    reason: str
    source: str  # the file's whole text, with its secrets
    scope: Scope = Scope()
    gaps: tuple[Gap, ...] = ()  # in order
    imported_by: str | None = None
    limit: "Limit | None" = None
    is_memory: bool = False  # the agent keeps it for itself, unlike a file of instructions

    @property
    def spans(self) -> list[tuple[int, int]]:
        """The parts of `source` between the gaps."""
        return spans_between(self.source, self.gaps)

    @property
    def text(self) -> str:
        """What is sent when the file loads, without its imports."""
        return without(self.source, self.gaps)

    @property
    def tokens(self) -> int:
        return tokens.estimate(self.text, self.agent)

    @property
    def cut_line(self) -> int | None:
        """The first line that a limit keeps from arriving whole."""
        lines = self.lines() if any(gap.cut for gap in self.gaps) else ()
        return next((number for number, line, gap in lines if gap and gap.cut and line.strip()), None)

    def lines(self) -> Iterator[tuple[int, str, Gap | None]]:
        """Each line's number and text, with the gap that cuts into it or swallows it."""
        gaps, offset = list(self.gaps[::-1]), 0
        for number, line in enumerate(split_lines(self.source), 1):
            start, end = offset + len(line) - len(line.lstrip()), offset + len(line.rstrip())
            offset += len(line)
            while gaps and gaps[-1].end <= start:
                gaps.pop()
            found = None
            for gap in reversed(gaps):
                if gap.start >= end:
                    break
                if gap.cut or (gap.start <= start and end <= gap.end):
                    found = gap
                    break
            yield number, line.rstrip("\r\n"), found


class Piece(NamedTuple):
    file: Loaded
    start: int
    end: int


class Context(NamedTuple):
    """Everything that one agent gets when it starts in one folder."""

    agent: str
    files: tuple[Loaded, ...]  # those that always load, in order; then on demand; then never
    pieces: tuple[Piece, ...]  # the text at the start, in order, with imports where the agent puts them
    problems: tuple[Problem, ...]  # files and settings that could not be read
    folders: tuple[Loaded, ...] = ()  # each folder of notes, present or not, with how those load
    missing: tuple[Problem, ...] = ()  # imports that lead nowhere
    looked_at: frozenset[str] = frozenset()  # files and folders, present or not, that decided the answer

    @property
    def text(self) -> str:
        """The text at the start of a conversation, with its secrets."""
        return "\n".join(file.source[start:end].strip("\r\n") for file, start, end in self.pieces)

    def tokens(self, loads: str = ALWAYS) -> int:
        return sum(file.tokens for file in self.files if file.loads == loads)
