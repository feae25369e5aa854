"""This flow copies rules to an agent that lacks them."""

from collections.abc import Callable, Sequence
from functools import partial

from memo_tui.model import NEVER, Refusal
from memo_tui.model.costs import AgentCost, Rule
from memo_tui.text.display import plural
from memo_tui.tui.dialogs.chooser import Choice, Chooser
from memo_tui.tui.flows.stored_memories import for_each
from memo_tui.tui.outcomes import attempt, quoted
from memo_tui.tui.session import Session
from memo_tui.tui.views import styled
from memo_tui.tui.views.rules import loads_for


async def share(
    session: Session,
    rules: Sequence[Rule],
    agents: Sequence[AgentCost],
    picked: AgentCost,
    started: Callable[[], object],
) -> None:
    """Offer each agent that lacks any of the rules, with the file that they would go to."""
    memories = session.workspace.memories
    lacking = {one: [rule.entry for rule in rules if loads_for(rule, one) == NEVER] for one in agents}

    def choice(agent: AgentCost) -> Choice[AgentCost]:
        trial = attempt(partial(memories.share, lacking[agent][0], agent.agent, dry_run=True))
        count = f"{plural(len(lacking[agent]), 'rule')} " * (len(rules) > 1)
        note = trial.message if isinstance(trial, Refusal) else f"{count}to {styled.place(trial.path or '')}"
        return Choice(agent, agent.name, note)

    def go(agent: AgentCost) -> None:
        for_each(session, "copy", lacking[agent], lambda entry: memories.share(entry, agent.agent))
        started()

    offered = [one for one in agents if lacking[one]]
    if not offered:
        session.say(f"Every agent has {'that rule' if len(rules) == 1 else 'those rules'}")
        return
    choices = await session.ask(lambda: [choice(one) for one in offered])
    what = quoted(rules[0].entry.text) if len(rules) == 1 else plural(len(rules), "rule")
    start = offered.index(picked) if picked in offered else 0
    await session.app.push_screen(Chooser(styled.line(f"Share {what} with"), choices, go, start=start))
