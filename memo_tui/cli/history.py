"""The commands undo, redo, history and why show changes and take them back."""

import os
from argparse import ArgumentParser, Namespace

from memo_tui.cli import render
from memo_tui.cli.command import Command
from memo_tui.cli.context import Context
from memo_tui.cli.parser import positive
from memo_tui.model import PERSON


def undo_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("event", nargs="?", metavar="EVENT", help="an id from `memo history`")


def undo(context: Context, options: Namespace) -> int:
    return context.receipts([context.workspace.history.undo(options.event)])


def redo(context: Context, options: Namespace) -> int:
    return context.receipts([context.workspace.history.redo()])


def history_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--limit", "-n", type=positive, metavar="N", help="the last N (20; with --json, all)")
    parser.add_argument("--diff", action="store_true", help="with the lines that changed")


def history(context: Context, options: Namespace) -> int:
    workspace = context.workspace
    limit = options.limit or (None if context.json else max(20, workspace.history.unseen()))
    events = workspace.history.events(None if options.source else limit)
    if options.source:
        folders = tuple(report.path + os.sep for report in workspace.reports.sources(source=options.source))
        events = [event for event in events if any(d.path.startswith(folders) for d in event.diffs)][:limit]
    context.warn_of_problems(workspace.history.problems())
    lines = list(render.event_lines(events, context.style, diffs=options.diff))
    context.show(events, lines or ["Nothing has been changed through memo-tui yet"])
    if (
        context.actor == PERSON
        and not context.json
        and sum(e.unseen for e in events) == workspace.history.unseen()
    ):
        workspace.history.mark_seen()
    return 0


def why_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="also the id of a memory that is gone")


def why(context: Context, options: Namespace) -> int:
    events = context.workspace.history.why(options.id)
    context.show(events, render.event_lines(events, context.style, diffs=True))
    return 0


COMMANDS = (
    Command(
        "why",
        why,
        "where an entry came from, and every change to it",
        "why m-004",
        why_arguments,
        completes="ids",
    ),
    Command(
        "undo",
        undo,
        "take back your last action, or the named one",
        "undo",
        undo_arguments,
        completes="events",
    ),
    Command("redo", redo, "take back your last undo", "redo"),
    Command("history", history, "what changed, when and by whom", "history --limit 5", history_arguments),
)
