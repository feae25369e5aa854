"""The commands handoff, clean and sync look after a project's daily logs."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from functools import partial

from memo_tui.cli import render
from memo_tui.cli.command import Command
from memo_tui.cli.context import Context, is_terminal
from memo_tui.cli.hints import worded
from memo_tui.cli.options import add_dry_run, add_secret_override
from memo_tui.cli.parser import UsageError
from memo_tui.cli.style import Style
from memo_tui.cli.unsaved_text import keeping
from memo_tui.model import Code, Plan, Receipt, Refusal, SyncStatus
from memo_tui.text.display import one_line, visible


def _add_consent(parser: ArgumentParser) -> None:
    parser.add_argument("--yes", "-y", action="store_true", help="carry the plan out without asking")
    add_dry_run(parser)


def handoff_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("verb", nargs="?", default="list", choices=("list", "write", "migrate"))
    parser.add_argument("slug", nargs="?", metavar="SLUG", help="write: the task's short name")
    parser.add_argument("text", nargs="*", metavar="TEXT", help="write: without one, stdin or your editor")
    parser.add_argument("--adopt", action="store_true", help="migrate: move open global ones to this project")
    add_secret_override(parser)
    _add_consent(parser)


def handoff(context: Context, options: Namespace) -> int:
    if options.verb == "write":
        return _write_handoff(context, options)
    if options.slug:
        raise UsageError(f"`handoff {options.verb}` takes no more words")
    daily_logs = context.workspace.daily_logs
    if options.verb == "migrate":
        return _confirm(context, options, daily_logs.plan_migration(adopt=options.adopt))
    entries = daily_logs.handoffs(project=options.project)
    context.entries(entries)
    if not entries:
        context.print("No open handoffs. `memo handoff write SLUG TEXT` starts one.")
    context.warn_of_problems()
    return 0


def _write_handoff(context: Context, options: Namespace) -> int:
    if options.slug is None:
        raise UsageError("`handoff write` needs the task's short name")
    daily_logs = context.workspace.daily_logs
    typed = shown = None
    if not options.text and context.interactive:
        shown = daily_logs.handoff_text(options.slug)
        typed = context.edited(shown)
        if typed.strip() == shown.strip():
            raise Refusal("The text was not changed, so nothing was written")
    with keeping(context, typed):
        receipt = daily_logs.write_handoff(
            options.slug,
            context.text(options.text or "-") if typed is None else typed,
            shown=shown,
            allow_secret=options.allow_secret,
            dry_run=options.dry_run,
        )
    return context.receipts([receipt])


def clean_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--days", type=int, metavar="N", help="keep the logs of that many days (30)")
    parser.add_argument(
        "--keep", action="append", default=[], metavar="LOG", help="a date, file or id to keep"
    )
    parser.add_argument("--expire", action="store_true", help="expire open candidates that block an old log")
    parser.add_argument("--scope", choices=("project", "global"), help="only those logs")
    _add_consent(parser)


def clean(context: Context, options: Namespace) -> int:
    plan = context.workspace.daily_logs.plan_clean(
        days=options.days, keep=options.keep, expire=options.expire, scope=options.scope
    )
    return _confirm(context, options, plan)


def sync_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "verb", nargs="?", default="status", choices=("status", "diff", "pull", "push", "compact")
    )
    add_secret_override(parser)
    _add_consent(parser)


def sync(context: Context, options: Namespace) -> int:
    daily_logs, report = context.workspace.daily_logs, partial(_report, context)
    if options.verb == "compact":
        return _confirm(context, options, daily_logs.plan_compact(report=report))
    if options.verb in ("pull", "push") and not options.dry_run:
        return context.receipts(
            [daily_logs.sync(options.verb, allow_secret=options.allow_secret, report=report)]
        )
    status = daily_logs.sync_status(diffs=options.verb == "diff", report=report)
    context.show(status, _status_lines(status, context.style))
    for warning in status.warnings:
        context.warn(warning)
    return 0


def _report(context: Context, step: str) -> None:
    # At once, unlike `context.progress`: the wait for a remote comes after the line, not before it.
    if is_terminal(sys.stderr):
        context.say(context.error_style.dim(f"{one_line(step)} …"))


def _status_lines(status: SyncStatus, style: Style) -> Iterator[str]:
    if not status.diffs:
        yield style.bold(one_line(status.message))
        yield from (f"  {_row(line)}" for line in status.lines)
    for diff in status.diffs:
        name = one_line(diff.path.rpartition(f".memories{os.sep}")[2])
        yield from (style.bold(f"--- remote/{name}"), style.bold(f"+++ local/{name}"))
        for line in diff.lines:
            yield {"+": style.good, "-": style.bad, "@": style.id}.get(line[:1], str)(visible(line))


def _confirm(context: Context, options: Namespace, plan: Plan) -> int:
    """Show the plan, and carry it out only on a yes."""
    if not context.json:
        context.print(*_plan_lines(plan, context.style), *[""] * bool(plan.lines))
    elif context.interactive and not options.yes:
        context.say(*_plan_lines(plan, context.error_style))
    if plan.question is None or (not options.dry_run and context.confirm(plan.question, yes=options.yes)):
        receipts = context.workspace.daily_logs.apply(plan, report=partial(_report, context))
        # The plan above has told people what stays.
        return context.receipts([r for r in receipts if context.json or r not in plan.stays])
    previews = context.workspace.daily_logs.preview(plan) if context.json else []
    if options.dry_run:
        context.show(previews, [context.style.dim("Nothing was written.")])
        return 0
    return context.receipts([*previews, Receipt.refused(plan.action, _no_consent())])


def chore_receipts(context: Context, options: Namespace, chore: str) -> list[Receipt]:
    """Clean or migrate the logs as the fix of a finding, and return the receipts."""
    daily_logs = context.workspace.daily_logs
    plan = daily_logs.plan_migration() if chore == "migrate" else daily_logs.plan_clean()
    if options.dry_run:
        return daily_logs.preview(plan)
    if not context.json or context.interactive:
        context.say(*_plan_lines(plan, context.error_style))
    if plan.question and not context.confirm(plan.question, yes=options.yes):
        raise _no_consent()
    return daily_logs.apply(plan)


def _no_consent() -> Refusal:
    return Refusal("Nothing was changed; answer y, or add --yes", code=Code.NEEDS_CONSENT)


def _plan_lines(plan: Plan, style: Style) -> Iterator[str]:
    yield from map(_row, plan.lines)
    if plan.diffs:
        yield ""
        yield from render.diff_lines(plan.diffs, style)


def _row(line: str) -> str:
    """Make a line safe to print, keeping its columns."""
    return visible(worded(line)).replace("\n", " ")


COMMANDS = (
    Command(
        "handoff", handoff, "open handoffs; write one; migrate old ones", "handoff list", handoff_arguments
    ),
    Command("clean", clean, "expired logs and sync conflict copies", "clean", clean_arguments),
    Command("sync", sync, "a project's .memories/ across devices", "sync status", sync_arguments),
)
