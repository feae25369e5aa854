"""This module turns an audience into the fewest files from which each of its agents really loads a text."""

import os
from collections.abc import Collection, Sequence
from itertools import combinations
from typing import NamedTuple

from memo_tui import loading
from memo_tui.analysis.classify import addressing
from memo_tui.core.guard import Guard, added_lines, cut_reason
from memo_tui.core.transaction import Transaction
from memo_tui.loading.context import ALWAYS
from memo_tui.memories import agent_files, targets
from memo_tui.memories.targets import ResolvedTarget, TargetResolver
from memo_tui.model import Code, Hint, Note, Refusal, audience
from memo_tui.model.audience import GLOBAL, PROJECT, Audience
from memo_tui.stores.registry import INSTRUCTIONS
from memo_tui.text.display import short_path


class _Trial(NamedTuple):
    place: ResolvedTarget
    agents: frozenset[str]  # those that would get the text at every start
    order: int


def find(places: TargetResolver, name: str, note: Note, where: str | None = None) -> ResolvedTarget:
    """Find where a note goes, by any name. `where` is for an agent that is named without a place."""
    if wanted := audience.parse(name):
        here = addressing.says_here(note.text) and agent_files.project_top(places)
        return deliver(
            places, wanted._replace(where=wanted.where or where or (PROJECT if here else GLOBAL)), note
        )
    place = places.find(name)
    if place.store.source != INSTRUCTIONS or os.path.exists(place.target.path):
        return place
    # A new file may turn another off, and then its agent gets the text some other way.
    owner = None if places.environment.only_folder else agent_files.owner_of(places, place.target.path)
    if owner and owner[0] in loading.installed(places.environment):
        try:
            _tried(places, place, note, Guard(places.environment), owner[1])
        except Refusal as refusal:
            if refusal.code == Code.WOULD_LOSE:
                return deliver(places, Audience((owner[0],), owner[1]), note)
    return place


def members(places: TargetResolver, where: str) -> list[str]:
    """Return the installed agents that can be told something there."""
    environment = places.environment
    if environment.only_folder or INSTRUCTIONS in environment.config.disabled:
        return []
    if where == PROJECT and not agent_files.project_top(places):
        return []
    return [a for a in loading.installed(environment) if agent_files.takes_saves(places, a, where)]


def deliver(
    places: TargetResolver, wanted: Audience, note: Note, known_to: Collection[str] = ()
) -> ResolvedTarget:
    """Return the files for an audience as one target. Agents in `known_to` have the text already."""
    where = wanted.where or GLOBAL
    agents = _agents_of(places, wanted, where)
    if not agents:  # no agent is installed, but a project's AGENTS.md serves whichever comes
        return places.find("agents")
    if not (agents := [agent for agent in agents if agent not in known_to]):
        raise Refusal(f"{wanted.who} know{'s' * (len(wanted.agents) == 1)} this already", code=Code.DUPLICATE)
    files: dict[str, ResolvedTarget] = {}
    # For several agents, the file that most of them know is the usual one.
    for agent in sorted(agents, key=lambda agent: not agent_files.uses_common_file(agent, where)):
        for place in agent_files.candidates(places, agent, where):
            files.setdefault(os.path.realpath(place.target.path), place)
    chosen = [place for path in note.files for place in files.values() if place.target.path == path]
    if chosen and len(chosen) == len(note.files):
        readers = note.readers
    else:
        cover = _cover(places, list(files.values()), note, agents, where)
        chosen = [trial.place for trial in cover]
        getting = (name for a, name in loading.READERS.items() if any(a in t.agents for t in cover))
        readers = tuple(dict.fromkeys(getting))
    first = chosen[0]
    label = ", ".join(place.target.label for place in chosen)
    target = first.target._replace(name=wanted.name, label=label, readers=readers, automatic=False)
    return first._replace(target=target, files=tuple(chosen))


def _agents_of(places: TargetResolver, wanted: Audience, where: str) -> list[str]:
    environment, able = places.environment, members(places, where)
    if environment.only_folder:
        raise Refusal("Only one folder is open, so name one of its files", hint=Hint.OPEN_ALL_STORES)
    if where == PROJECT and not agent_files.project_top(places):
        raise Refusal(f"{short_path(environment.cwd)} is not a project; start in one, or save it everywhere")
    for agent in set(wanted.agents) - set(able):
        if agent not in loading.installed(environment):
            raise Refusal(f"{loading.AGENTS[agent]} is not installed here", hint=Hint.LIST_TARGETS)
        raise Refusal(f"{loading.AGENTS[agent]} has no file that holds {audience.PLACES[where]}")
    if not able and where == GLOBAL:
        raise Refusal("No agent is installed that reads a file everywhere", hint=Hint.LIST_TARGETS)
    return list(wanted.agents or able)


def _cover(
    places: TargetResolver, files: Sequence[ResolvedTarget], note: Note, agents: Sequence[str], where: str
) -> list[_Trial]:
    """Try the text in each file, and choose those that reach all the agents and cost none of them a line."""
    # Agents mostly start at the root, and a choice should not depend on the folder that it is made in.
    guard = Guard(places.environment.at(agent_files.project_top(places) or places.environment.cwd))
    trials, refusals = [], {}
    for order, place in enumerate(files):
        try:
            trials.append(_Trial(place, _tried(places, place, note, guard, where), order))
        except Refusal as refusal:
            refusals[place.target.path] = refusal
    wanted = set(agents)
    useful = [trial for trial in trials if trial.agents & wanted]
    for agent in wanted.difference(*(trial.agents for trial in useful)):
        own = [place.target.path for place in agent_files.candidates(places, agent, where)]
        for path in filter(refusals.__contains__, own):
            raise refusals[path]
        name = loading.AGENTS[agent]
        raise Refusal(f"Not saved: {name} would not load it from {short_path(own[0])}", code=Code.WITHHELD)

    def cost(cover: Sequence[_Trial]) -> tuple[int, ...]:
        paths = [trial.place.target.path for trial in cover]
        return (
            sum(map(agent_files.is_last_resort, paths)),
            len(cover),
            len(frozenset().union(*(trial.agents for trial in cover)) - wanted),
            sum(not os.path.exists(path) for path in paths),
            sum(len(trial.agents) for trial in cover),  # an agent that gets it twice
            sum(trial.order for trial in cover),
        )

    covers = (cover for size in range(len(wanted)) for cover in combinations(useful, size + 1))
    whole = [list(cover) for cover in covers if not wanted.difference(*(trial.agents for trial in cover))]
    return min(whole, key=cost)


def _tried(
    places: TargetResolver, place: ResolvedTarget, note: Note, guard: Guard, where: str
) -> frozenset[str]:
    """Return the agents that would get the note from this file at every start."""
    transaction = Transaction(places.catalog, "remember", lambda locks: None)
    targets.add(note, place, transaction)
    draft, path = transaction.draft, os.path.realpath(place.target.path)
    lines = added_lines(draft).get(path, set())
    getting, reason = set(), None
    for context in guard.contexts(draft):
        for file in context.files:
            if file.real == path and (where == PROJECT or file.scope.project is None):
                if file.loads == ALWAYS and not (cut := cut_reason(file, lines)):
                    getting.add(file.agent)
                else:
                    why = cut if file.loads == ALWAYS else file.reason
                    reason = (
                        reason
                        or f"{loading.AGENTS[file.agent]} would not load it from {place.target.label}: {why}"
                    )
    if reason and not getting:
        raise Refusal(f"Not saved: {reason}", code=Code.WITHHELD)
    if getting:
        guard.refuse_losses(draft)
    return frozenset(getting)
