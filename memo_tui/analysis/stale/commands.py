"""This module finds the scripts and targets that a text says to run."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_NAME = r"(?P<name>[A-Za-z][\w:.-]*(?<![:.-]))(?=\s|\Z)"
_RUNNERS = {
    "package": rf"(?:(?:npm|pnpm|yarn|bun) run(?:-script)? |npm (?=test\b)|(?P<bare>pnpm|yarn) ){_NAME}",
    "make": rf"make (?:-j ?\d* )?{_NAME}",
    "just": rf"just {_NAME}",
    "task": rf"task {_NAME}",
    "deno": rf"deno task {_NAME}",
    "composer": rf"composer run(?:-script)? {_NAME}",
    "poe": rf"(?:(?:uv|poetry) run )?poe {_NAME}",
    "python": rf"(?:uv|poetry|pdm|pipenv|rye) run {_NAME}",
}
_COMMANDS = {runner: re.compile(pattern) for runner, pattern in _RUNNERS.items()}
# Without `run`, pnpm and yarn also start their own commands and any installed program.
_SURELY_A_SCRIPT = re.compile(
    r".*:.*|dev|build|test|lint|format|type-?check|check-types|preview|e2e|clean|coverage|generate"
)
_ELSEWHERE = re.compile(r"\s(?:-C|-f|--file|--directory|--justfile|--prefix|--cwd|--if-present)\b")
_STAND_IN = re.compile(
    r"(?:.*[:_-])?(?:x+|foo|name|script|target|recipe|task|command|cmd|sure)|my[-_].*", re.I
)
_START = re.compile(r"\s*(?:[$>] )?(?:sudo |time |[A-Z_][A-Z\d_]*=\S* )*")
_SEPARATOR = re.compile(r"&&|\|\||[;|]")


class Script(NamedTuple):
    """This is one script, target or recipe, with the tool whose file would define it."""

    runner: str
    name: str
    command: str  # as it is written, up to the name


def simple_commands(line: str) -> Iterator[str]:
    """Yield each command of a shell line, without its prompt, variables and comment."""
    for part in _SEPARATOR.split(re.split(r"(?:\A|\s)#", line)[0]):
        if command := _START.sub("", part, count=1).strip():
            yield command


def script_of(command: str) -> Script | None:
    """Return the script that a simple command runs, if a file of the project must define it."""
    for runner, pattern in _COMMANDS.items():
        if not (match := pattern.match(command)):
            continue
        name = match["name"]
        if _ELSEWHERE.search(command) or _STAND_IN.fullmatch(name) or "." in name:
            return None
        if match.groupdict().get("bare") and not _SURELY_A_SCRIPT.fullmatch(name):
            return None
        return Script(runner, name, match[0])
    return None
