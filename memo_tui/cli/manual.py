"""The help command describes every command, or one in full."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from memo_tui.cli.command import Command
from memo_tui.cli.commands import GROUPS, MODULES, load
from memo_tui.cli.context import Context
from memo_tui.cli.parser import find_command, parser_for
from memo_tui.cli.style import Style


def help_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("command", nargs="?", metavar="COMMAND")


def help_(context: Context, options: Namespace) -> int:
    if options.command:
        text = parser_for(find_command(options.command)).format_help().rstrip()
        context.show(_described(options.command) | {"help": text}, [text])
    else:
        context.show([_described(name) for name in MODULES], _overview(context.style))
    return 0


def _described(name: str) -> dict[str, str]:
    command = load(name)
    return {"command": name, "summary": command.summary, "example": f"memo {command.example}"}


def _overview(style: Style) -> Iterator[str]:
    yield "One inbox and one search for everything your AI agents remember."
    yield from ("", f"usage: {style.bold('memo')} opens the app; {style.bold('memo COMMAND')} does one thing")
    for title, names in GROUPS.items():
        yield from ("", style.bold(title))
        for command in map(load, names):
            yield f"  {style.id(command.name.ljust(11))} {command.summary}"
            yield " " * 14 + style.dim(f"memo {command.example}")
    yield from ("", "Everywhere: --json, --dir PATH, --all, --source NAME, --project NAME, --help, --version")


COMMANDS = (
    Command(
        "help", help_, "this text, or a command's", "help remember", help_arguments, completes="commands"
    ),
)
