"""These functions draw which rules each agent has and lacks."""

from collections import Counter
from collections.abc import Sequence

from textual.content import Content

from memo_tui.model import ALWAYS, NEVER, ON_DEMAND
from memo_tui.model.costs import AgentCost, Rule
from memo_tui.text.display import one_line
from memo_tui.tui.views import costs, entries, markup, styled
from memo_tui.tui.views.blocks import Block, Columns, Paragraph, muted

_SIGNS = {ALWAYS: ("■", styled.PRIMARY), ON_DEMAND: ("□", styled.SECONDARY), NEVER: ("·", styled.MUTED)}
_TEXT_CELLS = 36  # the least that the columns leave of the tab's width
LEGEND = Content("  ").join(
    Content.assemble(_SIGNS[loads], (f" {words}", styled.MUTED))
    for loads, words in ((ALWAYS, "at every start"), (ON_DEMAND, "on demand"), (NEVER, "lacks it"))
)


def loads_for(rule: Rule, agent: AgentCost) -> str:
    return rule.loads.get(agent.agent, (NEVER,))[0]


def chart_row(
    agent: AgentCost, agents: Sequence[AgentCost], rules: Sequence[Rule], width: int, tab_width: int
) -> list[Content]:
    counts = Counter(loads_for(rule, agent) for rule in rules)
    lead = costs.chart_lead(agent, agents, f"{len(rules) - counts[NEVER]:,}")
    if _is_numbered(agents, tab_width):
        lead = Content.styled(f"{agents.index(agent) + 1} ", styled.MUTED) + lead
    room = max(width - lead.cell_length - 12, 2)
    soon, later = (
        counts[loads] and max(round(counts[loads] * room / len(rules)), 1) for loads in (ALWAYS, ON_DEMAND)
    )
    parts = zip(_SIGNS.values(), (soon, later, room), strict=True)
    bar = Content.assemble(*((sign * cells, style) for (sign, style), cells in parts)).truncate(room)
    lacks = (f"lacks {counts[NEVER]:,}", styled.WARN) if counts[NEVER] else ("has all", styled.GOOD)
    return [styled.spread(lead + bar, Content.styled(*lacks), width)]


def _headings(agents: Sequence[AgentCost], width: int) -> list[str]:
    """Name each column by the agent's short name or, where the texts need the room, by its number."""
    return [f"{at if _is_numbered(agents, width) else one.agent} " for at, one in enumerate(agents, 1)]


def _is_numbered(agents: Sequence[AgentCost], width: int) -> bool:
    return width - sum(len(agent.agent) + 1 for agent in agents) < _TEXT_CELLS


def header(agents: Sequence[AgentCost], picked: AgentCost, width: int) -> Content:
    names = zip(agents, _headings(agents, width), strict=True)
    return Content.assemble(*((name, styled.KEY if one is picked else styled.MUTED) for one, name in names))


def place(file: str, section: str | None, agents: Sequence[AgentCost], width: int) -> Content:
    """Name a file and a section, above their rules."""
    indent = Content.styled("─" * sum(map(len, _headings(agents, width))) + "─ ", styled.FAINT)
    return indent + styled.dotted([styled.place(file), section and styled.line(section, "bold")])


def row(rule: Rule, agents: Sequence[AgentCost], badges: Sequence[Content], width: int) -> Content:
    cells = []
    for agent, name in zip(agents, _headings(agents, width), strict=True):
        sign, style = _SIGNS[loads_for(rule, agent)]
        cells.append((sign.center(len(name) - 1) + " ", style))
    words = markup.without_marks(one_line(entries.headline(rule.entry), 300))
    return Content.assemble(*cells, " ", Content(" ").join([*badges, words]))


def detail(rule: Rule, agents: Sequence[AgentCost], alerts: Sequence[Block]) -> list[Block]:
    """Show the rule, and beside it why each agent that does not start with it does not."""
    alike: dict[tuple[str, str], list[str]] = {}
    for agent in agents:
        loads, reason = rule.loads.get(agent.agent, (NEVER, "that file is not read"))
        alike.setdefault((loads, "at every start" if loads == ALWAYS else reason), []).append(agent.name)
    who: list[Block] = [
        Paragraph(
            Content(f"{', '.join(names)}: ")
            + styled.line(reason, styled.WARN if loads == NEVER else styled.MUTED),
            Content.styled(f"{_SIGNS[loads][0]} ", _SIGNS[loads][1]),
        )
        for (loads, reason), names in sorted(alike.items(), key=lambda item: item[0][0] != NEVER)
    ]
    also = [muted(f"Also in {', '.join(rule.copies)}")] if rule.copies else []
    return [*alerts, Columns([Paragraph(markup.markdown(rule.entry.text))], [*who, *also])]
