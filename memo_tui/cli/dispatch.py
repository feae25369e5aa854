"""This module runs one command, and is the only owner of exit codes and failures."""

import io
import os
import sys

from memo_tui import __version__, model
from memo_tui.cli import parser
from memo_tui.cli.commands import MODULES
from memo_tui.cli.context import Context
from memo_tui.cli.parser import UsageError
from memo_tui.model import Code, Refusal


def dispatch(arguments: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    flags = arguments[: arguments.index("--")] if "--" in arguments else arguments
    name, words = parser.split_command(arguments)
    context = Context(as_json="--json" in flags)
    if name is None and {"-V", "--version"} & set(flags):
        context.show({"version": __version__}, [f"memo-tui {__version__}"])
        return 0
    if {"-h", "--help"} & set(flags):
        name, words = "help", [name] if name else []
    try:
        try:
            return _run(context, name, words)
        finally:
            context.close()
    except BrokenPipeError:  # of stderr; results are printed by a function that bears it
        return 128 + 13  # as a shell reports it
    except KeyboardInterrupt:
        print(file=sys.stderr)
        return 130


def _run(context: Context, name: str | None, words: list[str]) -> int:
    try:
        command = parser.find_command(name)
        context.options = parser.parse(command, words)
        return command.run(context, context.options)
    except UsageError as error:
        where = f"memo help {name}" if name in MODULES and name != "help" else "memo help"
        refusal, code = Refusal(f"{error} (see `{where}`)", code=Code.USAGE), 2
    except Refusal as refused:
        refusal, code = refused, 1
    except BrokenPipeError:
        raise
    except OSError as error:
        refusal, code = Refusal(f"{error.filename or 'The system says'}: {error.strerror or error}"), 1
    except Exception as error:
        if os.environ.get("MEMO_DEBUG"):
            raise
        cause = f"{type(error).__name__}: {error}"
        refusal, code = (
            Refusal(f"A fault in memo-tui ({cause}); MEMO_DEBUG=1 shows where", code=Code.FAULT),
            1,
        )
    context.receipts([model.Receipt.refused(name or "open", refusal)])
    return code
