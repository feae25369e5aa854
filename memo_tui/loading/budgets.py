"""This module works out from the loaders' cuts how much of a file fits its agents' limits."""

import os

from memo_tui.config import Environment
from memo_tui.files.disk import Disk
from memo_tui.loading import READERS, load_from
from memo_tui.loading.context import NEVER, Loaded
from memo_tui.loading.nested import owner_of
from memo_tui.loading.view import View
from memo_tui.model import Budget, StoreFile

_LIMITED = ("codex", "hermes")  # the others load a file of instructions whole


def budget_of(file: StoreFile, environment: Environment, disk: Disk) -> Budget | None:
    """The budget of the reader that has the least room for a file of instructions."""
    routed = {route[0] for route in file.routes}
    agents = [agent for agent in _LIMITED if agent in routed or READERS[agent] in file.readers]
    top = environment.repository.top if environment.repository else environment.cwd
    if file.path.startswith(top + os.sep) and (folder := owner_of(file.path, top)) != top:
        environment = environment._replace(cwd=folder)
    view, real = View(environment, disk, ()), os.path.realpath(file.path)
    view.brief = True
    loaded = (one for context in load_from(view, environment, agents) for one in context.files)
    budgets = filter(None, (measured(one, file.path) for one in loaded if one.real == real))
    return max(budgets, key=lambda budget: budget.used / budget.limit, default=None)


def measured(file: Loaded, path: str) -> Budget | None:
    if not file.limit:
        return None
    lost = [n for n, line, gap in file.lines() if line.strip() and (file.loads == NEVER or (gap and gap.cut))]
    return Budget(path, *file.limit, READERS[file.agent], (lost[0], lost[-1]) if lost else None)
