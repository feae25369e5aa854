"""This module measures where each agent's tokens go: by file, and within a file by section."""

import os
from itertools import groupby, pairwise

from memo_tui import loading
from memo_tui.agents.context import measured
from memo_tui.analysis.secrets.scan import mask
from memo_tui.config import Environment
from memo_tui.core.reader import secrets_in_file
from memo_tui.files.encoding import readable, split_lines, with_line_ending
from memo_tui.loading import tokens
from memo_tui.loading.context import Context, Loaded
from memo_tui.loading.places import is_below
from memo_tui.markdown.parser import parse
from memo_tui.model.costs import AgentCost, Cut, FileCost, Outline, SectionCost
from memo_tui.text.display import short_path

_ENOUGH_SECTIONS = 4
_FIRST_LINES = 40


def cost_of(context: Context, environment: Environment, only: str | None = None) -> AgentCost:
    """Measure an agent's files, or `only` those that load at one time."""
    files = []
    for file in context.files:
        if only in (None, file.loads):
            shown = measured(file)
            name = name_of(shown.path, environment)
            cost = FileCost(shown.path, file.real, name, file.loads, shown.reason, shown.tokens)
            files.append(cost._replace(cuts=_cuts(file), limit=file.limit))
    return AgentCost(context.agent, loading.AGENTS[context.agent], tuple(files))


def name_of(path: str, environment: Environment) -> str:
    top = environment.repository.top if environment.repository else environment.cwd
    inside = is_below(path, top) and not is_below(environment.home, top)
    return os.path.relpath(path, top) if inside else short_path(path)


def outline_of(file: Loaded) -> Outline:
    """Split a file at the highest level of headings that gives a few sections."""
    headings = parse(file.source).headings
    levels = sorted(heading.level for heading in headings)
    deepest = levels[:_ENOUGH_SECTIONS][-1] if levels else 0
    known = secrets_in_file(file.path, file.source)
    starts = [(h.line, mask(readable(h.title), known=known)) for h in headings if h.level <= deepest]
    lines = list(file.lines())
    sections = []
    for (line, title), (end, _) in pairwise([(1, "Before any heading"), *starts, (len(lines) + 1, "")]):
        part = lines[line - 1 : end - 1]
        sent = "\n".join(text for _, text, gap in part if not gap)
        cut = "\n".join(text for _, text, gap in part if gap and gap.cut)
        if (sent + cut).strip():
            counts = (tokens.estimate(text.strip(), file.agent) for text in (sent, cut))
            sections.append(SectionCost(title, line, *counts))
    if len(sections) >= _ENOUGH_SECTIONS:
        return Outline(tuple(sections))
    start = "".join(split_lines(mask(file.source, known=known))[:_FIRST_LINES])
    return Outline(tuple(sections), with_line_ending(readable(start)).strip())


def _cuts(file: Loaded) -> tuple[Cut, ...]:
    if not any(gap.cut for gap in file.gaps):
        return ()
    cuts = []
    for gap, group in groupby((line for line in file.lines() if line[1].strip()), key=lambda line: line[2]):
        if gap and gap.cut:
            numbers = [number for number, _, _ in group]
            lost = tokens.estimate(file.source[gap.start : gap.end], file.agent)
            cuts.append(Cut(numbers[0], numbers[-1], lost, gap.reason))
    return tuple(cuts)
