"""These functions draw what the agents load: the chart that compares them, and one agent's files."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from textual.content import Content

from memo_tui.model import ALWAYS, NEVER, ON_DEMAND
from memo_tui.model.costs import AgentCost, Cut, FileCost, Outline
from memo_tui.text.display import one_line, plural
from memo_tui.tui.views import styled
from memo_tui.tui.views.blocks import GAP, Block, Drawn, Paragraph, heading, muted, notice

Colours = Mapping[str, str]  # by a file's real path

_COLOURS = (styled.PRIMARY, styled.SECONDARY, styled.ACCENT, styled.GOOD)
_WHEN = {ALWAYS: "At every start", ON_DEMAND: "On demand", NEVER: "Never"}
_MOST_SECTIONS = 12


class FileRow(NamedTuple):
    """A row is a file, the part of one that is cut off, or the files that are folded away."""

    file: FileCost
    cut: Cut | None = None
    folded: tuple[FileCost, ...] = ()

    @property
    def loads(self) -> str:
        return NEVER if self.cut else self.file.loads

    @property
    def tokens(self) -> int:
        return self.cut.tokens if self.cut else sum(file.tokens for file in self.folded or [self.file])

    @property
    def key(self) -> object:
        return "folded" if self.folded else (self.file.path, bool(self.cut))


def colours_of(agents: Sequence[AgentCost]) -> Colours:
    """Give each of the files that cost the agents most at the start one colour, the same in every bar."""
    tokens: Counter[str] = Counter()
    for file in (file for agent in agents for file in agent.loading(ALWAYS)):
        tokens[file.real] += file.tokens
    return {real: colour for (real, _), colour in zip(tokens.most_common(), _COLOURS, strict=False)}


def lines_of(cut: Cut) -> str:
    return f"lines {cut.first:,}–{cut.last:,}" if cut.last > cut.first else f"line {cut.first:,}"


def common_folder(agent: AgentCost) -> str:
    """Return the folder that holds all of an agent's files, which their rows then leave out."""
    levels = zip(*(file.name.split(os.sep)[:-1] for file in agent.files), strict=False)
    shared = takewhile(lambda names: len(set(names)) == 1, levels)
    return "".join(names[0] + os.sep for names in shared) if len(agent.files) > 1 else ""


def rounded(tokens: int) -> str:
    return (
        f"{tokens / 1000:,.0f}k"
        if tokens >= 9950
        else f"{tokens / 1000:.1f}k"
        if tokens > 999
        else str(tokens)
    )


def _block(labels: Sequence[str], cells: int, style: str) -> Content:
    """Draw one piece of a bar, with the first label that fits. A hairline parts it even without colour."""
    fitting = [text for text in map(styled.line, labels) if text.cell_length < cells] or [Content()]
    label = next((text for text in fitting if text.cell_length + 1 < cells), fitting[0])
    inside = label.pad_left(int(label.cell_length + 1 < cells))
    inside = inside.pad_right(cells - 1 - inside.cell_length)
    return Content.assemble(inside.stylize(f"reverse {style}"), ("▉", style))


def stacked(agent: AgentCost, colours: Colours, scale: float) -> Content:
    """Draw an agent's files in load order, at `scale` cells for a token."""
    files = agent.loading(ALWAYS)
    names = [os.path.basename(file.name) for file in files]
    pieces, tokens, drawn = [], 0, 0
    for file, name in zip(files, names, strict=True):
        tokens += file.tokens
        # Small files borrow a cell from the next large one, so that the whole stays to scale.
        cells = min(
            max(round(tokens * scale) - drawn, 1), max(round(agent.tokens(ALWAYS) * scale), 1) - drawn
        )
        if cells > 0:
            name = file.name if names.count(name) > 1 and len(file.name) + 2 <= cells else name
            labels = (f"{name} {rounded(file.tokens)}", name, os.path.splitext(name)[0])
            pieces.append(_block(labels, cells, colours.get(file.real, styled.MUTED)))
            drawn += cells
    return Content().join(pieces)


def chart_row(
    agent: AgentCost, agents: Sequence[AgentCost], colours: Colours, width: int, *, tall: bool
) -> list[Content]:
    """Draw one agent's bar, with what else it has under it or, in little room, beside it."""
    lead = chart_lead(agent, agents, f"{agent.tokens(ALWAYS):,}")
    later, lost = agent.tokens(ON_DEMAND), [row for row in rows_of(agent) if row.loads == NEVER]
    aside = Content()
    if not tall and width >= 60:
        aside = Content.assemble(
            (f"+{rounded(later)}".rjust(6) if later else " " * 6, styled.MUTED),
            (" ▲" if lost else "  ", styled.WARN),
        )
    room = max(width - lead.cell_length - aside.cell_length - 1, 1)
    bar = stacked(agent, colours, room / (max(one.tokens(ALWAYS) for one in agents) or 1))
    notes = [
        f"+{later:,} on demand in {plural(len(agent.loading(ON_DEMAND)), 'file')}" if later else None,
        styled.line(f"▲ {_lost(lost, agent)}", styled.WARN) if lost else None,
    ]
    return [
        styled.spread(lead + (bar or styled.line("no file at the start", styled.MUTED)), aside, width),
        styled.dotted(notes if width >= 100 else notes[::-1]).pad_left(lead.cell_length),
    ]


def legend(agents: Sequence[AgentCost], *, tall: bool) -> Content:
    if not tall:
        return Content("+ on demand · ▲ some text never loads")
    loading = [agent.agent for agent in agents if agent.tokens(ALWAYS)]
    dearer = "the same text costs Claude more tokens"
    return Content(dearer if "claude" in loading and len(loading) > 1 else "")


def chart_lead(agent: AgentCost, agents: Sequence[AgentCost], figure: str) -> Content:
    return Content.assemble(
        agent.name.ljust(max(len(one.name) for one in agents)), (f"{figure:>8}  ", "bold")
    )


def _lost(rows: Sequence[FileRow], agent: AgentCost) -> str:
    first = min(rows, key=lambda row: (not row.cut, -row.tokens))
    name = os.path.basename(first.file.name)
    if any(os.path.basename(one.name) == name and one is not first.file for one in agent.loading(ALWAYS)):
        name = styled.place(first.file.name)  # or it would deny what the bar above it shows
    what = f"never gets {lines_of(first.cut)} of {name}" if first.cut else f"never loads {name}"
    return what + (f", and {len(rows) - 1:,} more" if len(rows) > 1 else "")


def rows_of(agent: AgentCost) -> list[FileRow]:
    """List the files at the start in load order, and the others by size."""
    cuts = [FileRow(file, cut) for file in agent.files for cut in file.cuts]
    later, never = (
        sorted(map(FileRow, agent.loading(loads)), key=lambda row: -row.tokens)
        for loads in (ON_DEMAND, NEVER)
    )
    return [*map(FileRow, agent.loading(ALWAYS)), *later, *cuts, *never]


def group_title(loads: str, rows: Sequence[FileRow]) -> Content:
    style = {ALWAYS: "bold", ON_DEMAND: f"bold {styled.MUTED}", NEVER: f"bold {styled.WARN}"}[loads]
    tokens = sum(row.tokens for row in rows if row.loads == loads)
    return styled.dotted([Content.styled(_WHEN[loads], style), plural(tokens, "token")])


def file_name(name: str, width: int) -> Content:
    """Show a file's own name, and after it the end of its folder's."""
    *folders, own = one_line(name).split(os.sep)
    # Of a long way from home, the first folder tells whose it is and the last one what it holds.
    choices = [[*folders[:2], "…", folders[-1]] if folders[:1] == ["~"] and len(folders) > 3 else folders]
    choices += [["…", *folders[skipped:]] for skipped in range(max(len(folders) - 2, 1), len(folders))]
    for parts in (*choices, folders[-1:]):
        shown = Content.assemble(own, (f"  {os.sep.join(parts)}" * bool(parts), styled.MUTED))
        if shown.cell_length <= width:
            return shown
    return Content(own).truncate(width, ellipsis=True)


def thin_bar(share: float, cells: int, style: str) -> Content:
    halves = max(round(share * cells * 2), 1) if share else 0
    return Content.styled(("━" * (halves // 2) + "╸" * (halves % 2)).ljust(cells), style)


def file_row(row: FileRow, folder: str, largest: int, colours: Colours, width: int) -> Content:
    file, figure = row.file._replace(name=row.file.name.removeprefix(folder)), f"{row.tokens:>8,}"
    cells = width // 4 if width >= 50 else width // 5
    room = width - cells - len(figure) - 1
    if row.folded:
        name = styled.line(f"… {len(row.folded):,} smaller files", styled.MUTED)
        return styled.spread(name, Content.styled(figure, styled.MUTED), width)
    if row.loads == NEVER:
        name = file_name(file.name, room - 6 * bool(row.cut))
        why = f"{lines_of(row.cut)} cut off" if row.cut else file.reason
        said = Content.assemble(name, "  ", styled.line(why, styled.WARN))
        return styled.spread(said, Content.styled(figure.strip(), styled.MUTED), width)
    soon = row.loads == ALWAYS
    bar = thin_bar(
        row.tokens / largest, cells, colours.get(file.real, styled.MUTED) if soon else styled.FAINT
    )
    name = file_name(file.name, room - 2 * bool(file.cuts)).append_text(" ▲" * bool(file.cuts), styled.WARN)
    return Content.assemble(
        name.truncate(room, pad=True), " ", bar, (figure, "bold" if soon else styled.MUTED)
    )


def file_detail(
    row: FileRow, agent: AgentCost, agents: Sequence[AgentCost], outline: Outline | None, colour: str
) -> list[Block]:
    file = row.file
    reason = file.reason.removesuffix(f"; {file.cuts[0].reason}") if file.cuts else file.reason
    when = Content.styled(f"{_WHEN[file.loads]}: ", f"bold {styled.WARN}" if file.loads == NEVER else "bold")
    blocks: list[Block] = [Paragraph(when + styled.line(reason))]
    for cut in file.cuts:
        lost = f"It loses {lines_of(cut)} ({plural(cut.tokens, 'token')}): {cut.reason}"
        blocks.append(notice("▲", lost, styled.WARN))
    if file.limit and not file.cuts:
        blocks.append(muted("{:,} of its limit of {:,} {}".format(*file.limit)))
    others = [
        one.name
        for one in agents
        if one is not agent and any(f.real == file.real and f.loads != NEVER for f in one.files)
    ]
    if others:
        blocks.append(muted(f"{'Loaded' if file.loads == NEVER else 'Also loaded'} by {', '.join(others)}"))
    if outline and len(outline.sections) > 1:
        blocks += [GAP, heading("Where its tokens go"), Drawn(partial(_sections, outline, colour))]
    if outline and outline.start:
        blocks += [GAP, heading("How it starts"), Paragraph(styled.prose(outline.start, styled.MUTED))]
    return blocks


def _sections(outline: Outline, colour: str, width: int) -> list[Content]:
    ranked = sorted(outline.sections, key=lambda section: -section.tokens - section.cut)
    largest, cells = ranked[0].tokens + ranked[0].cut or 1, max(width // 4, 3)
    lines = []
    for section in ranked[:_MOST_SECTIONS]:
        bar = thin_bar(section.tokens / largest, cells, colour).rstrip()
        bar = bar.append_text(
            "┄" * (section.cut and max(round(section.cut / largest * cells), 1)), styled.WARN
        )
        figure = (f"{section.tokens:>7,}", "") if section.tokens else ("cut".rjust(7), styled.WARN)
        right = Content.assemble(bar.truncate(cells, pad=True), figure)
        lines.append(styled.spread(styled.line(section.title), right, width))
    if rest := ranked[_MOST_SECTIONS:]:
        figure_of_rest = Content.styled(f"{sum(section.tokens for section in rest):,}", styled.MUTED)
        more = styled.line(f"… {plural(len(rest), 'smaller section')}", styled.MUTED)
        lines.append(styled.spread(more, figure_of_rest, width))
    return lines


def change_row(
    before: AgentCost,
    after: AgentCost,
    largest: int,
    agents: Sequence[AgentCost],
    colours: Colours,
    width: int,
) -> Content:
    """Draw an agent's bar as an edit would leave it, with the part that goes in outline."""
    old, new = before.tokens(ALWAYS), after.tokens(ALWAYS)
    lead = chart_lead(after, agents, f"{new:,}")
    room = max(width - lead.cell_length - 15, 1)
    bar = stacked(after, colours, room / (largest or 1))
    gone = "░" * (round(old * room / (largest or 1)) - bar.cell_length)
    share = f" {abs(new - old) / old:.0%}".replace(" 0%", " <1%") if old else ""
    change = f"{new - old:+,}{share:>5}".replace("-", "−") if new != old else ""
    figure = Content.styled(change, f"bold {styled.GOOD if new < old else styled.WARN}")
    return styled.spread(Content.assemble(lead, bar, (gone, styled.FAINT)), figure, width)
