"""The commands `memo` and `memo demo` open the app."""

import sys
from argparse import ArgumentParser, Namespace

from memo_tui import tui
from memo_tui.cli.command import Command
from memo_tui.cli.context import Context, is_terminal
from memo_tui.model import PERSON


def app_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--or-demo", action="store_true", help="open the demo when there are no memories")


def app(context: Context, options: Namespace) -> int:
    if options.or_demo and not any(context.workspace.reports.counts()):
        return demo(context, options)
    return _open(context, options, None)


def demo(context: Context, options: Namespace) -> int:
    from memo_tui.demo import demo_home

    context.close()  # a workspace that is open by now is the real home's
    options.dir = None
    context.say("Demo: sample stores in a throw-away folder. Your own memories are not touched.")
    with demo_home() as project:
        try:
            return _open(context, options, str(project))
        finally:
            context.close()


def _open(context: Context, options: Namespace, demo_project: str | None) -> int:
    if context.json or not (context.interactive and is_terminal(sys.stdout)):
        from memo_tui.cli.reports import overview

        context.cwd = demo_project
        return overview(context, options)
    with context.open_workspace(actor=PERSON, live=True, cwd=demo_project) as workspace:
        return tui.run(workspace, demo=demo_project is not None)


COMMANDS = (
    Command("", app, "open the app", "", app_arguments, completes="commands"),
    Command("demo", demo, "the app, on a throw-away copy of sample stores", "demo"),
)
