"""The parser turns the words on the command line into a command and its options."""

import argparse
from typing import NoReturn

from memo_tui.cli import commands
from memo_tui.cli.command import Command

_TAKE_A_VALUE = ("--dir", "--source", "--project")
_LITERAL = "\0"  # no real argument can hold it
# Our own help is English, and looking for translations of argparse's would slow every command.
vars(argparse)["_"] = str


class UsageError(Exception):
    """This error means that the command was called wrongly, and gives exit code 2."""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        if message.startswith("unrecognized arguments: -"):
            message += "; put -- before text that starts with a dash"
        raise UsageError(message)


def _formatter(prog: str) -> argparse.HelpFormatter:
    # A fixed width, because asking for the terminal's imports shutil on every run.
    return argparse.RawDescriptionHelpFormatter(prog, max_help_position=26, width=80)


def split_command(arguments: list[str]) -> tuple[str | None, list[str]]:
    """Return the command's name, wherever it stands among the common options, and the other words."""
    for at, word in enumerate(arguments):
        if not word.startswith("-") and (at == 0 or arguments[at - 1] not in _TAKE_A_VALUE):
            return word, arguments[:at] + arguments[at + 1 :]
    return None, arguments


def find_command(name: str | None) -> Command:
    if name is not None and name not in commands.MODULES:
        from difflib import get_close_matches

        close = get_close_matches(name, commands.MODULES, 1)
        raise UsageError(f"there is no command {name!r}" + (f"; did you mean {close[0]}?" if close else ""))
    return commands.load(name)


def parser_for(command: Command) -> Parser:
    parser = Parser(prog=f"memo {command.name}".strip(), formatter_class=_formatter, allow_abbrev=False)
    parser.description = command.summary[0].upper() + command.summary[1:] + "."
    parser.epilog = f"example:\n  memo {command.example}"
    if command.arguments:
        command.arguments(parser)
    common = parser.add_argument_group("everywhere")
    common.add_argument("--json", action="store_true", help="print one JSON value and nothing else")
    common.add_argument("--dir", metavar="PATH", help="open just that folder as a store")
    common.add_argument("--all", action="store_true", help="include other projects")
    common.add_argument("--source", metavar="NAME", help="read only that source")
    common.add_argument("--project", metavar="NAME", help="read only that project; tag a save with it")
    return parser


def parse(command: Command, words: list[str]) -> argparse.Namespace:
    """Parse a command's words. Options may stand between them, and everything after `--` is text."""
    if "--" in words:
        at = words.index("--")
        words = words[:at] + [_LITERAL + word for word in words[at + 1 :]]
    parser = parser_for(command)
    options, left_over = parser.parse_known_args(words)
    if left_over:
        options = parser.parse_intermixed_args(words)
    for key, value in vars(options).items():
        if isinstance(value, str):
            setattr(options, key, value.removeprefix(_LITERAL))
        elif isinstance(value, list):
            setattr(options, key, [item.removeprefix(_LITERAL) for item in value])
    return options


def whole_number(word: str) -> int:
    if not (word.isascii() and word.isdigit() and len(word) < 10):
        raise argparse.ArgumentTypeError(f"{word!r} is not a whole number")
    return int(word)


def positive(word: str) -> int:
    if not (number := whole_number(word)):
        raise argparse.ArgumentTypeError("it must be a whole number above 0")
    return number


def seconds(word: str) -> float:
    try:
        if 0 <= (value := float(word)) < 10**9:
            return value
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{word!r} is not a number of seconds")
