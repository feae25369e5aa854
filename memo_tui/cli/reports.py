"""The commands overview, sources and index report on the stores and rebuild the index."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Iterator

from memo_tui.cli import render
from memo_tui.cli.command import Command
from memo_tui.cli.context import Context
from memo_tui.cli.parser import UsageError
from memo_tui.cli.style import Style
from memo_tui.model import Overview, StoreReport
from memo_tui.text.display import one_line, plural, short_path


def overview_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--short", action="store_true", help="one line, for a prompt or a status bar")


def overview(context: Context, options: Namespace) -> int:
    filters = {"source": options.source, "project": options.project}
    if getattr(options, "short", False) and not context.json:
        waiting, stored = context.workspace.reports.counts(**filters)
        others = 0 if options.source or options.project else sum(context.workspace.elsewhere().values())
        context.print(f"{waiting:,} waiting · {stored:,} stored" + f" · {others:,} elsewhere" * bool(others))
        return 0
    figures = context.workspace.history.overview(**filters)
    context.warn_of_problems()
    context.show(figures, _overview_lines(figures, context.style))
    return 0


def _overview_lines(figures: Overview, style: Style) -> Iterator[str]:
    yield style.bold(f"{figures.waiting:,} waiting · {figures.stored:,} stored")
    week = {"written": figures.written, "forgotten": figures.forgotten, "cited": figures.cited}
    if any(week.values()):
        yield "Last 7 days: " + ", ".join(f"{count:,} {name}" for name, count in week.items() if count)
    if figures.elsewhere:
        yield style.warning(f"{figures.elsewhere:,} waiting in other projects; see `memo review --all`")
    if figures.unseen:
        verb = "was" if figures.unseen == 1 else "were"
        yield style.warning(
            f"! {plural(figures.unseen, 'change')} {verb} made without you; see `memo history`"
        )
    yield from (style.warning(f"! {one_line(warning)}") for warning in figures.warnings[:5])
    if figures.waiting:
        yield style.dim("`memo review` lists what is waiting")
    elif not figures.stored:
        yield style.dim('No memories yet; try `memo remember "…"`, or `memo demo`')


def sources(context: Context, options: Namespace) -> int:
    reports = context.workspace.reports.sources(source=options.source)
    named = {problem for report in reports for problem in report.problems}
    context.warn_of_problems(
        [problem for problem in context.workspace.catalog.problems() if problem not in named]
    )
    lines = [line for report in reports for line in _store_lines(report, context.style)]
    context.show(reports, lines or ['No stores were found; `memo remember "…"` creates one'])
    return 0


def _store_lines(report: StoreReport, style: Style) -> Iterator[str]:
    yield f"{style.id(report.source.ljust(13))}  {one_line(short_path(report.path))}"
    facts = [f"{report.stored:,} stored", f"{report.waiting:,} waiting" * bool(report.waiting)]
    facts += [
        plural(len(report.files), "file"),
        f"read by {', '.join(report.readers)}" * bool(report.readers),
    ]
    yield " " * 15 + style.dim(" · ".join(filter(None, facts)))
    if report.unread:
        yield " " * 15 + style.dim(one_line(f"not read: {', '.join(report.unread_names)}"))
    yield from (" " * 15 + style.warning(f"! {render.problem_line(problem)}") for problem in report.problems)


def index_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--semantic",
        action=BooleanOptionalAction,
        help="turn search by meaning on, as it is at first, or off",
    )
    parser.add_argument("--model", metavar="NAME|FOLDER", help="another embedding model than the default")


def index(context: Context, options: Namespace) -> int:
    if options.model and not options.semantic:
        raise UsageError("--model goes with --semantic")
    receipt = context.workspace.catalog.rebuild_index(
        semantic=options.semantic, model=options.model, say=context.progress
    )
    context.warn_of_problems()
    return context.receipts([receipt])


COMMANDS = (
    Command("overview", overview, "what is waiting and stored", "overview --short", overview_arguments),
    Command("sources", sources, "the stores that were found", "sources --all"),
    Command("index", index, "rebuild the index; turn search by meaning on or off", "index", index_arguments),
)
