"""`memo context` shows what each agent gets told in this folder, and what that costs."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from unicodedata import east_asian_width

from memo_tui.cli.command import Command
from memo_tui.cli.context import Context
from memo_tui.cli.style import Style
from memo_tui.loading import AGENTS
from memo_tui.loading.listing import AgentContext, LoadedFile
from memo_tui.text.display import one_line, plural, short_path, visible

_HEADINGS = {"on-demand": "On demand", "never": "Never"}
_BAR = 10
_PATH = 34  # a longer name does not widen the column
_ALIKE = 3  # of files that load later for one reason, more than this are summed up


def context_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "agent", nargs="?", type=str.lower, choices=AGENTS, metavar="AGENT", help=", ".join(AGENTS)
    )
    parser.add_argument("--text", action="store_true", help="just the text that it gets at the start")


def show_context(context: Context, options: Namespace) -> int:
    agents = context.workspace.agents
    if options.text:
        texts = agents.starting_texts(options.agent)
        titled = len(texts) > 1
        lines = [
            f"==> {AGENTS[agent]} <==\n" * titled + visible(text) for agent, text in texts.items() if text
        ]
        context.show([{"agent": agent, "text": text} for agent, text in texts.items()], lines)
        return 0
    found = agents.contexts(options.agent)
    environment = context.workspace.catalog.environment
    top = environment.repository.top if environment.repository else environment.cwd
    lines = [line for one in found for line in (*_listing(one, top, context.style), "")]
    closing = "Tokens are an estimate. `memo context AGENT --text` prints the text."
    closing = closing if found else "No agent was found. Name one, as in `memo context claude`."
    context.show(
        [file._asdict() for one in found for file in one.files], [*lines, context.style.dim(closing)]
    )
    context.warn_of_problems(list(dict.fromkeys(problem for one in found for problem in one.problems)))
    return 0


def _listing(agent: AgentContext, top: str, style: Style) -> Iterator[str]:
    for loads in ("always", *_HEADINGS):
        files = [file for file in agent.files if file.loads == loads]
        total = f"about {plural(sum(file.tokens for file in files), 'token')}"
        if loads == "always":
            yield f"{style.bold(agent.name)}  {total if files else 'no file'} at every start"
        elif files:
            yield f"  {style.bold(_HEADINGS[loads])}  {style.dim(plural(len(files), 'file') + ', ' + total)}"
        yield from _rows(list(_folded(files)) if loads == "on-demand" else files, top, style)


def _rows(files: list[LoadedFile], top: str, style: Style) -> Iterator[str]:
    """A reason stands beside its file where there is room, else once under the files that share it."""
    names = [_name(file.path, top) for file in files]
    reasons = [*map(_reason, files), None]
    largest = max((file.tokens for file in files), default=0) or 1
    column = max((cells for cells in map(_cells, names) if cells <= _PATH), default=0)
    indent = _BAR + 12
    for file, name, following in zip(files, names, reasons[1:], strict=True):
        filled = max(1, round(_BAR * file.tokens / largest)) if file.loads == "always" else 0
        row = f"  {style.id('━' * filled)}{' ' * (_BAR - filled)} {file.tokens:>7,}  {name}"
        reason, width = _reason(file), max(column, _cells(name))
        paint = style.warning if file.cut_line or file.loads == "never" else style.dim
        if style.width is None or indent + width + 2 + _cells(reason) < style.width:
            yield f"{row}{' ' * (width - _cells(name))}  {paint(reason)}"
        else:
            yield row
            for line in style.wrapped(reason, indent + 2) if reason != following else ():
                yield " " * (indent + 2) + paint(line)


def _reason(file: LoadedFile) -> str:
    limit = file.reason.rpartition("; ")[2]
    return one_line(f"cut at line {file.cut_line:,}: {limit}" if file.cut_line else file.reason)


def _folded(files: list[LoadedFile]) -> Iterator[LoadedFile]:
    """A folder of notes takes one row."""
    alike: dict[tuple[str, str], list[LoadedFile]] = {}
    for file in files:
        alike.setdefault((os.path.dirname(file.path), file.reason), []).append(file)
    for (folder, _), group in alike.items():
        if len(group) > _ALIKE:
            path = os.path.join(folder, f"({len(group):,} files)")
            yield group[0]._replace(path=path, tokens=sum(file.tokens for file in group))
        else:
            yield from group


def _name(path: str, top: str) -> str:
    """From the project's root or from home. Claude Code's key for the project is left out."""
    inside = path.startswith(top + os.sep) and short_path(top) != "~"
    parts = (path[len(top) + 1 :] if inside else short_path(path)).split(os.sep)
    return one_line(os.sep.join("…" if part.startswith("-") and len(part) > 12 else part for part in parts))


def _cells(text: str) -> int:
    return sum(1 + (east_asian_width(character) in "WF") for character in text)


COMMANDS = (
    Command(
        "context",
        show_context,
        "what each agent gets told here, and its tokens",
        "context claude",
        context_arguments,
    ),
)
