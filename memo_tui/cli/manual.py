"""help."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from memo_tui.cli.commands import COMMANDS, GROUPS
from memo_tui.cli.context import Context
from memo_tui.cli.parser import parser_for
from memo_tui.cli.style import Style


def help_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("command", nargs="?", metavar="COMMAND")


def help_(context: Context, options: Namespace) -> int:
    if options.command:
        text = parser_for(options.command).format_help().rstrip()
        context.show(_described(options.command) | {"help": text}, [text])
    else:
        context.show([_described(name) for name in COMMANDS], _overview(context.style))
    return 0


def _described(name: str) -> dict[str, str]:
    return {"command": name, "summary": COMMANDS[name].summary, "example": f"memo {COMMANDS[name].example}"}


def _overview(style: Style) -> Iterator[str]:
    yield "One inbox and one search for everything your AI agents remember."
    yield from ("", f"usage: {style.bold('memo')} opens the app; {style.bold('memo COMMAND')} does one thing")
    for title, commands in GROUPS.items():
        yield from ("", style.bold(title))
        for name, command in commands.items():
            yield f"  {style.id(name.ljust(11))} {command.summary}"
            yield " " * 14 + style.dim(f"memo {command.example}")
    yield from ("", "Everywhere: --json, --dir PATH, --all, --source NAME, --project NAME, --help, --version")
