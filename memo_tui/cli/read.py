"""The commands recall, list and show print stored memories."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from itertools import groupby

from memo_tui.cli import render
from memo_tui.cli.command import Command
from memo_tui.cli.context import Context
from memo_tui.cli.parser import positive, whole_number
from memo_tui.cli.style import Style
from memo_tui.model import Entry, Flag
from memo_tui.text.display import one_line, short_path, visible

_DIGEST_TITLES = {
    Flag.SAFETY: "Safety rules",
    Flag.CHECKPOINT: "Checkpoints",
    Flag.HANDOFF: "Open handoffs",
    Flag.PINNED: "Pinned",
    Flag.PREFERENCE: "Preferences",
    Flag.WORK: "Recent work",
}
_FILTERS = ("source", "project", "status")
_STATUS_HELP = "only this status (wip, done, superseded, …), or all"


def recall_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "query", nargs="*", metavar="QUERY", help='words, a "phrase", an id, is:stale, agent:codex'
    )
    parser.add_argument("--limit", "-n", type=positive, metavar="N", help="at most N results (10)")
    parser.add_argument("--status", metavar="S", help=_STATUS_HELP)
    parser.add_argument("--interactive", "-i", action="store_true", help="pick one and print it")


def recall(context: Context, options: Namespace) -> int:
    query = context.text(options.query).strip()
    filters = {"source": options.source, "project": options.project}
    if options.interactive:
        return _pick(context, query, {**filters, "status": options.status})
    if not query:
        digest = context.workspace.reports.digest(options.limit or 30, **filters)
        context.warn_of_problems()
        context.show(digest, _by_kind(digest, context.style))
        if not digest:
            context.say("No checkpoints, handoffs, preferences or recent work yet; `memo remember` adds one")
        return 0
    results = context.workspace.finder.find(
        query, limit=options.limit or 10, status=options.status, **filters
    )
    context.warn_of_problems()
    if results.corrected:
        context.say(context.error_style.dim(f"Searched for: {one_line(results.corrected)}"))
    if results.notice:
        context.say(one_line(results.notice))
    context.entries(results.entries, results.highlights)
    if not results.entries:
        wider = "" if options.all else ", or --all for other projects"
        narrowed = [f"--{name} {value}" for name in _FILTERS if (value := getattr(options, name))]
        advice = f"with {' '.join(narrowed)}; check the filter" if narrowed else "here; try other words"
        context.say(one_line(f"Nothing matches {one_line(query, 60)!r} {advice}{wider}"))
    return int(not results.entries)


def _by_kind(digest: Sequence[Entry], style: Style) -> Iterator[str]:
    def title(entry: Entry) -> str:
        return next(title for flag, title in _DIGEST_TITLES.items() if flag in entry.flags)

    for number, (heading, group) in enumerate(groupby(digest, title)):
        yield "\n" * bool(number) + style.bold(heading)
        yield from render.entry_rows(list(group), style, placed=heading == _DIGEST_TITLES[Flag.WORK])


def _pick(context: Context, query: str, filters: dict[str, str | None]) -> int:
    from memo_tui.tui.picker import pick

    with context.open_workspace(actor=context.actor, live=True) as workspace:
        entry = pick(workspace, query, **filters)
    context.show([entry] if entry else [], [visible(entry.text)] if entry else [])
    return int(entry is None)


def list_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("page", nargs="?", type=whole_number, metavar="PAGE")
    parser.add_argument("--status", metavar="S", help=_STATUS_HELP)


def list_(context: Context, options: Namespace) -> int:
    from memo_tui.cli.pages import page_of

    entries = context.workspace.catalog.entries(
        source=options.source, project=options.project, status=options.status
    )
    context.warn_of_problems()
    if context.json and options.page is None:
        context.entries(entries)
        return 0
    noun = "entries" if options.status else "stored"
    page = page_of(entries, 1 if options.page is None else options.page, 20, "list", noun)
    if entries:
        footer = page.footer
    elif options.source or options.project or options.status:
        footer = "No entry matches that filter" + ("" if options.all else "; --all includes other projects")
    else:
        footer = 'Nothing is stored yet; try `memo remember "…"`, or `memo demo`'
    context.show(page.entries, [*_by_section(page.entries, context.style), context.style.dim(footer)])
    return 0


def _by_section(entries: Sequence[Entry], style: Style) -> Iterator[str]:
    for (path, section), group in groupby(entries, lambda entry: (entry.file, entry.section)):
        yield style.bold(one_line(short_path(path) + (f" › {section}" if section else "")))
        yield from render.entry_rows(list(group), style, placed=False)
        yield ""


def show_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID")


def show(context: Context, options: Namespace) -> int:
    from memo_tui.cli.shapes import shaped  # it loads all of the model, which `recall` does without

    found = context.workspace.catalog.resolve(options.id)
    entry, related = context.workspace.reports.show(found), context.workspace.health.related(found)
    neighbours = [{"kind": one.kind, "id": one.entry.id, "text": one.entry.text} for one in related]
    context.show(
        shaped(entry) | {"neighbours": neighbours}, render.entry_in_full(entry, context.style, related)
    )
    return 0


COMMANDS = (
    Command(
        "recall",
        recall,
        "best matches first; with no query, a digest",
        "recall deploy freeze",
        recall_arguments,
    ),
    Command("list", list_, "stored memories", "list --source amplifier", list_arguments),
    Command("show", show, "one entry in full", "show m-011", show_arguments, completes="ids"),
)
