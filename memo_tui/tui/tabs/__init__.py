"""This package holds the tabs. Each is imported and mounted when it is first shown."""

from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from memo_tui.tui.session import Session
from memo_tui.tui.tabs.tab import Tab


class TabListing(NamedTuple):
    class_name: str
    count_of: Callable[[Session], int] = lambda _: 0  # the number beside its name


# A tab's name is its module's, and its place here gives its digit.
TABS = {
    "review": TabListing("ReviewTab", lambda session: len(session.snapshots.waiting())),
    "memories": TabListing("MemoriesTab", lambda session: session.snapshots.latest.stored),
    "health": TabListing(
        "HealthTab",
        lambda session: sum(not one.check.is_question for one in session.snapshots.findings or ()),
    ),
    "history": TabListing("HistoryTab"),
    "agents": TabListing("AgentsTab"),
}


def tab_class(name: str) -> type[Tab]:
    found: type[Tab] = getattr(import_module(f"{__name__}.{name}"), TABS[name].class_name)
    return found
