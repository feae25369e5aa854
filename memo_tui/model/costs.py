"""These records say what each agent gets told and what that costs, with secrets masked."""

from typing import NamedTuple

from memo_tui.model.entries import Entry


class Cut(NamedTuple):
    """These lines of a file do not arrive whole, because of a limit."""

    first: int
    last: int
    tokens: int
    reason: str


class FileCost(NamedTuple):
    path: str
    real: str  # with links followed, so that it is the same for every agent
    name: str  # from the project's root or from home
    loads: str
    reason: str
    tokens: int  # of what is sent; the whole file's if it never loads
    cuts: tuple[Cut, ...] = ()
    limit: tuple[int, int, str] | None = None  # how much is used of how much, and the unit


class AgentCost(NamedTuple):
    agent: str
    name: str
    files: tuple[FileCost, ...]  # in load order

    def loading(self, loads: str) -> list[FileCost]:
        return [file for file in self.files if file.loads == loads]

    def tokens(self, loads: str) -> int:
        return sum(file.tokens for file in self.loading(loads))


class SectionCost(NamedTuple):
    title: str
    line: int
    tokens: int  # of what is sent
    cut: int  # the tokens that a limit keeps out


class Outline(NamedTuple):
    """An outline tells where one file's tokens go."""

    sections: tuple[SectionCost, ...] = ()
    start: str = ""  # its first lines, when it has few sections


class Rule(NamedTuple):
    """A rule is an entry together with its copies in other files."""

    entry: Entry
    file: str  # the name of the entry's file
    copies: tuple[str, ...]  # the names of the other files that hold it
    loads: dict[str, tuple[str, str]]  # for each agent that looks at one of these: when, and why
