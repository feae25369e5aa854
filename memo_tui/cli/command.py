"""A command is one record, which feeds the parser, the help and shell completion."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import Literal, NamedTuple

from memo_tui.cli.context import Context

Completion = Literal["choices", "commands", "decisions", "events", "ids", "shells"]


class Command(NamedTuple):
    name: str
    run: Callable[[Context, Namespace], int]  # returns the exit code
    summary: str
    example: str
    arguments: Callable[[ArgumentParser], None] | None = None
    completes: Completion = "choices"  # what a shell offers for its positional words
