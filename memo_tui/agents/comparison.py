"""A comparison is one look at what every agent gets here. Its details are worked out when asked for."""

import os
from collections.abc import Sequence

from memo_tui import loading
from memo_tui.agents.context import loaded
from memo_tui.agents.costs import cost_of, outline_of
from memo_tui.agents.rules import rules_of
from memo_tui.core.catalog import Catalog
from memo_tui.files.disk import Disk
from memo_tui.loading import nested
from memo_tui.loading.context import ALWAYS
from memo_tui.model.costs import AgentCost, FileCost, Outline, Rule


class Comparison:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._environment = environment = catalog.environment
        listed = nested.list_markdown(environment.repository.top) if environment.repository else ()
        self._contexts = loaded(environment, None, listed)
        self._stored = {os.path.realpath(path) for path in catalog.files}
        self.agents: Sequence[AgentCost] = [cost_of(one, environment) for one in self._contexts]

    def outline(self, agent: str, file: FileCost) -> Outline:
        """Tell where a file's tokens go. The text of a file outside the open stores is not shown."""
        found = (f for one in self._contexts if one.agent == agent for f in one.files if f.real == file.real)
        one = next(found, None)
        return outline_of(one) if one and one.real in self._stored else Outline()

    def rules(self) -> list[Rule]:
        return rules_of(self._catalog, self._contexts)

    def at_start(self, disk: Disk) -> list[AgentCost]:
        """Measure what the same agents would get at every start from those files."""
        agents = [one.agent for one in self._contexts]
        contexts = loading.load_all(self._environment, agents, disk, ())
        return [cost_of(one, self._environment, ALWAYS) for one in contexts]
