"""This module lists the files that a save for an agent may go to. Whether it loads them is not known here."""

import os
from collections.abc import Iterator

from memo_tui.loading import AGENTS
from memo_tui.loading.places import home_of
from memo_tui.memories.targets import ResolvedTarget, TargetResolver
from memo_tui.model import Store, Target
from memo_tui.model.audience import GLOBAL, PROJECT
from memo_tui.stores.registry import INSTRUCTIONS
from memo_tui.text.display import short_path

_RULES, _OVERRIDE = "rules/memo.md", "AGENTS.override.md"
# The usual file comes first. Those of GLOBAL are in the agent's own folder.
_FILES = {
    GLOBAL: {
        "claude": ("CLAUDE.md", _RULES),
        "codex": ("AGENTS.md", _OVERRIDE),
        "gemini": ("GEMINI.md",),
        "copilot": ("copilot-instructions.md",),
        "opencode": ("AGENTS.md",),
    },
    PROJECT: {
        "claude": ("CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md", f".claude/{_RULES}"),
        "codex": ("AGENTS.md", "CLAUDE.md", _OVERRIDE),
        "gemini": ("GEMINI.md", "AGENTS.md"),
        "copilot": (".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md"),
        "opencode": ("AGENTS.md", "CLAUDE.md"),
        "cursor": ("AGENTS.md",),
        "vscode": (".github/copilot-instructions.md", "AGENTS.md"),
    },
}


def candidates(places: TargetResolver, agent: str, where: str) -> list[ResolvedTarget]:
    """Return the files worth trying for an agent, the usual one first."""
    if where == GLOBAL and agent not in _FILES[PROJECT]:  # it has a store of its own
        own = (store for store in places.stores if store.source == agent and store.exists)
        return [place for store in own for place in places.of(store)][:1]
    return [_place(places, root, path, agent, where) for root, path in _paths(places, agent, where)]


def takes_saves(places: TargetResolver, agent: str, where: str) -> bool:
    return agent in _FILES[where] or bool(candidates(places, agent, where))


def uses_common_file(agent: str, where: str) -> bool:
    return where == PROJECT and _FILES[PROJECT].get(agent, ())[:1] == ("AGENTS.md",)


def is_last_resort(path: str) -> bool:
    """Tell whether a save would start a file that hides another, should that be written later."""
    return os.path.basename(path) == _OVERRIDE and not os.path.exists(path)


def project_top(places: TargetResolver) -> str | None:
    """Return the project's root. Outside a repository that is the working directory, unless it is home."""
    here = places.environment
    return here.repository.top if here.repository else None if here.cwd == here.home else here.cwd


def owner_of(places: TargetResolver, path: str) -> tuple[str, str] | None:
    """Return the agent whose usual file this is, and where that holds."""
    for where, files in _FILES.items():
        for agent in files:
            if any(usual == path for _, usual in list(_paths(places, agent, where))[:1]):
                return agent, where
    return None


def _paths(places: TargetResolver, agent: str, where: str) -> Iterator[tuple[str, str]]:
    environment = places.environment
    if root := home_of(agent, environment) if where == GLOBAL else project_top(places):
        for name in _FILES[where].get(agent, ()):
            yield root, os.path.join(root, *name.split("/"))
    if where == GLOBAL and agent in _FILES[GLOBAL]:
        # An agent may also get the shared file through an import, or fall back to Claude Code's.
        shared = os.path.join(environment.home, ".agents"), "AGENTS.md"
        for folder, name in (shared, (home_of("claude", environment), "CLAUDE.md")):
            if os.path.isfile(path := os.path.join(folder, name)):
                yield folder, path


def _place(places: TargetResolver, root: str, path: str, agent: str, where: str) -> ResolvedTarget:
    real, environment = os.path.realpath(path), places.environment
    stores = [store for store in places.stores if store.source == INSTRUCTIONS]
    for store in stores:
        if store.root == root or any(os.path.realpath(file.path) == real for file in store.files):
            for place in places.of(store):
                if os.path.realpath(place.target.path) == real:
                    return place
    new = Store(INSTRUCTIONS, root, f"{AGENTS[agent]} instructions")
    if where == PROJECT:
        new = new._replace(project=environment.project, boundary=root)
    store = next((store for store in stores if store.root == root), new)
    target = Target(path, short_path(path), INSTRUCTIONS, root, path, has_sections=True)
    return ResolvedTarget(target, store, environment)
