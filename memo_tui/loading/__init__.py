"""This package says what each agent is told when it starts in a folder, with a module for each agent.

`load` gives one agent's files in order, `reach.Reaches` says who gets a line, and `losses.lost_lines` what
a planned change would take away. Importing the package or `places` loads no parser.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING

from memo_tui.config import Environment
from memo_tui.loading import places
from memo_tui.model.audience import AGENTS as AGENTS
from memo_tui.model.audience import READERS as READERS

if TYPE_CHECKING:
    from memo_tui.files.disk import Disk
    from memo_tui.loading.context import Context
    from memo_tui.loading.view import View


def installed(environment: Environment) -> list[str]:
    """The agents that have made their folder on this machine."""
    return [agent for agent in AGENTS if os.path.isdir(places.home_of(agent, environment))]


def load(
    agent: str,
    environment: Environment,
    disk: Disk | None = None,
    listed: Sequence[str] | None = None,
    arguments: Sequence[str] = (),
) -> Context:
    """What the agent gets when it is started in `environment.cwd` with these command-line arguments.

    `disk` may be a Draft. `listed` is the result of `nested.list_markdown`; without it, git is asked.
    """
    return load_all(environment, [agent], disk, listed, arguments)[0]


def load_all(
    environment: Environment,
    agents: Iterable[str] = AGENTS,
    disk: Disk | None = None,
    listed: Sequence[str] | None = None,
    arguments: Sequence[str] = (),
) -> list[Context]:
    """`load` for several agents, reading each file once."""
    from memo_tui.loading.view import View

    return load_from(View(environment, disk, listed), environment, agents, arguments)


def load_from(
    view: View, environment: Environment, agents: Iterable[str], arguments: Sequence[str] = ()
) -> list[Context]:
    from memo_tui.loading.collector import Collector

    contexts = []
    for agent in agents:
        collector = Collector(agent, environment, view, arguments)
        import_module(f"{__name__}.{agent}").collect(collector)
        contexts.append(collector.finish())
    return contexts
