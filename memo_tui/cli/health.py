"""The doctor command lists the findings, and fixes or dismisses them."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from itertools import groupby

from memo_tui.cli.command import Command
from memo_tui.cli.context import Context
from memo_tui.cli.options import add_dry_run
from memo_tui.cli.parser import UsageError
from memo_tui.cli.sides import side_by_side
from memo_tui.cli.style import Style
from memo_tui.cli.unsaved_text import keeping
from memo_tui.model import CHORES, Code, Entry, Finding, FindingKind, Fix, FixAction, Receipt, Refusal
from memo_tui.text.display import one_line, plural, short_path
from memo_tui.text.headings import wording
from memo_tui.tui import chosen_keys

_MOST_ENTRIES = 5
_INDENT = " " * 12


def doctor_arguments(parser: ArgumentParser) -> None:
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--dismiss", nargs="+", metavar="FINDING", help="never show it again")
    action.add_argument(
        "--fix", nargs="+", metavar="FINDING", help="preview its first fix, then carry it out"
    )
    parser.add_argument("--choice", type=int, metavar="N", help="with --fix: the fix of that number")
    parser.add_argument("--to", metavar="TARGET", help="with --fix: where its move puts the memories")
    parser.add_argument("--yes", "-y", action="store_true", help="with --fix: do not ask")
    add_dry_run(parser)


def doctor(context: Context, options: Namespace) -> int:
    if not options.fix and (options.choice is not None or options.to):
        raise UsageError("--choice and --to go with --fix FINDING")
    chosen_keys(context.workspace)  # a fault among them becomes a finding
    if options.dismiss:
        return context.receipts(
            context.workspace.health.dismiss_all(options.dismiss, dry_run=options.dry_run)
        )
    context.progress("Checking every store")
    findings = context.workspace.health.findings()
    if options.fix:
        return _fix(context, findings, options)
    findings = _narrowed(context, findings, options)
    _, stored = context.workspace.reports.counts(source=options.source, project=options.project)
    context.show(findings, _report(findings, stored, context.style))
    return int(any(not finding.check.is_question for finding in findings))


def _narrowed(context: Context, findings: list[Finding], options: Namespace) -> list[Finding]:
    """Keep the findings of which any part is in the chosen source or project."""
    source, project = getattr(options, "source", None), getattr(options, "project", None)
    if not (source or project):
        return findings
    shown = context.workspace.catalog.entries(source=source, project=project, status="all")
    ids = {entry.id for entry in shown}
    paths = {entry.path for entry in shown} | {
        file.path
        for store in context.workspace.catalog.existing_stores()
        for file in store.files
        if source in (None, store.source) and (project or "").lower() in (file.project or "").lower()
    }
    return [f for f in findings if (not ids.isdisjoint(f.ids) if f.ids else f.path in paths)]


def _named(findings: Sequence[Finding], name: str) -> Finding:
    for finding in findings:
        if finding.id == name.strip().lower():
            return finding
    raise Refusal(
        f"No finding has the id {one_line(name, 40)!r}; `memo doctor` shows the ids", code=Code.UNKNOWN_ID
    )


def _fix(context: Context, findings: Sequence[Finding], options: Namespace) -> int:
    """Carry out the fixes, and end with what the agents no longer load."""
    named = dict.fromkeys(_named(findings, name) for name in options.fix)
    chosen = [(finding, _fix_for(context, finding, options)) for finding in named]
    savings = None if options.dry_run else context.workspace.health.savings()
    code = context.receipts(_fixed(context, chosen, options))
    if savings:
        (context.say if context.json else context.print)(*savings.report())
    return code


def _fix_for(context: Context, finding: Finding, options: Namespace) -> Fix:
    moves = (number for number, fix in enumerate(finding.fixes, 1) if fix.action == FixAction.MOVE)
    choice = next(moves, None) if options.to and options.choice is None else options.choice
    fix = _chosen(context, finding, choice)
    if options.to and fix.action != FixAction.MOVE:
        raise UsageError(f"--to goes with a move, and that fix is “{one_line(fix.label)}”")
    return fix._replace(text=options.to) if options.to else fix


def _fixed(context: Context, chosen: Sequence[tuple[Finding, Fix]], options: Namespace) -> list[Receipt]:
    health, fix, several = context.workspace.health, chosen[0][1], len(chosen) > 1
    if fix.action in CHORES and not several:
        from memo_tui.cli.daily_logs import chore_receipts

        return chore_receipts(context, options, fix.action)
    if (
        fix.action in (FixAction.EDIT, FixAction.OPEN)
        and context.interactive
        and not (options.dry_run or several)
    ):
        return [_in_editor(context, fix)]
    # Several fixes are always tried first, so that one that needs the person stops them all.
    if options.dry_run or several or not options.yes:
        plan = health.fix_all(chosen, dry_run=True)
        if options.dry_run or not plan[-1].ok:
            return plan if options.dry_run else plan[-1:]
        if not options.yes:
            context.preview(receipt for receipt in plan if receipt.diffs)
        question = f"Make these {len(chosen):,} fixes?" if several else f"{one_line(fix.label)}?"
        if not context.confirm(question, yes=options.yes):
            raise Refusal("Nothing was changed; answer y, or add --yes", code=Code.NEEDS_CONSENT)
    return health.fix_all(chosen)


def _chosen(context: Context, finding: Finding, choice: int | None) -> Fix:
    if not finding.fixes:
        raise Refusal(f"{finding.id} is mended by hand: {finding.message}")
    if (
        choice is None
        and finding.check.needs_choice
        and (len(finding.fixes) > 1 or finding.check.is_question)
    ):
        if context.interactive:
            context.say(*_finding_lines(finding, context.error_style))
        numbers = [str(number) for number in range(1, len(finding.fixes) + 1)]
        asked = "Your answer?" if finding.check.is_question else "Which one holds?"
        answer = context.ask(f"{asked} [{'/'.join(numbers)}]") or ""
        choice = int(answer) if answer in numbers else 0
    if choice is not None and not 1 <= choice <= len(finding.fixes):
        offered = ", ".join(f"{number} {fix.label}" for number, fix in enumerate(finding.fixes, 1))
        raise Refusal(f"Nothing was changed; pick a fix with --choice: {offered}", code=Code.NEEDS_CHOICE)
    return finding.fixes[(choice or 1) - 1]


def _in_editor(context: Context, fix: Fix) -> Receipt:
    workspace = context.workspace
    entry = workspace.catalog.resolve(fix.ids[0])
    if fix.action == FixAction.EDIT:
        typed = context.edited(workspace.memories.editable_text(entry))
        with keeping(context, typed):
            return workspace.memories.edit(entry, typed)
    from memo_tui.editor import edit_text

    before = workspace.memories.file_text(entry)
    after = edit_text(before)
    with keeping(context, after):
        return workspace.memories.rewrite(entry, before, after)


def _report(findings: Sequence[Finding], stored: int, style: Style) -> Iterator[str]:
    checked = plural(stored, "memory", "memories")
    if not findings:
        yield f"{style.good('✓')} Nothing to fix in {checked}."
        return
    for check, group in groupby(findings, key=lambda finding: finding.check):
        same = list(group)
        yield f"{style.bold(check.title)} {style.dim(f'({len(same):,})')}"
        for finding in same:
            yield from _finding_lines(finding, style)
            yield ""
    questions = sum(finding.check.is_question for finding in findings)
    found = plural(len(findings) - questions, "finding") if questions < len(findings) else "Nothing to fix"
    yield f"{found} in {checked}" + (f", and {plural(questions, 'question')}." if questions else ".")
    example = next((finding for finding in findings if finding.fixes), findings[0]).id
    yield style.dim(f"  memo doctor --fix {example} [--choice N]   preview a fix, then make it")
    yield style.dim(f"  memo doctor --dismiss {example}            never show a finding again")


def _finding_lines(finding: Finding, style: Style) -> Iterator[str]:
    message = one_line(finding.message)
    if finding.kind == FindingKind.CONFLICT:
        message = "These cannot both hold:"  # the two follow in full
    elif finding.check.is_question:
        message = "Do you need both?"
    elif finding.entries and message.endswith("”") and ": “" in message:
        message = message.partition(": “")[0] + ":"
    for number, line in enumerate(style.wrapped(message, len(_INDENT))):
        yield (_INDENT if number else f"  {style.id(finding.id)}  ") + line
    is_compared = finding.check.needs_choice and finding.sides
    if is_compared:
        yield from (_INDENT + line for line in side_by_side(finding.sides, style, len(_INDENT)))
    for entry in finding.entries[2 if is_compared else 0 : _MOST_ENTRIES]:
        yield from _entry_lines(entry, style)
    if len(finding.entries) > _MOST_ENTRIES:
        yield _INDENT + style.dim(f"… and {len(finding.entries) - _MOST_ENTRIES:,} more")
    offered = [f"[{number}] {one_line(fix.label)}" for number, fix in enumerate(finding.fixes, 1)]
    fits = len(_INDENT) + len("  ".join(offered)) < (style.width or 100)
    for line in ["  ".join(offered)] if fits and offered else offered:
        yield _INDENT + style.good(line)


def _entry_lines(entry: Entry, style: Style) -> Iterator[str]:
    for line in style.wrapped(one_line(entry.passage or wording(entry), 240), len(_INDENT) + 2):
        yield f"{_INDENT}{style.dim('│')} {line}"
    where = short_path(entry.path) + (f":{entry.matched_at or entry.line}" if entry.line else "")
    yield f"{_INDENT}{style.dim(f'╰ {one_line(entry.short_id)} · {one_line(where)}')}"


COMMANDS = (
    Command(
        "doctor", doctor, "duplicates, conflicts, secrets and other findings", "doctor", doctor_arguments
    ),
)
