"""An agent's context as it is shown: measured, and without the files' text."""

from typing import NamedTuple

from memo_tui.model import Problem


class LoadedFile(NamedTuple):
    agent: str
    path: str
    loads: str
    reason: str
    characters: int  # of what is sent; the whole file's if it never loads
    tokens: int
    cut_line: int | None


class AgentContext(NamedTuple):
    agent: str
    name: str
    files: tuple[LoadedFile, ...]
    problems: tuple[Problem, ...]
