"""Holding a loader's answer against the markers that its agent sent."""

import os

from memo_tui.config import load_environment
from memo_tui.loading import load
from memo_tui.loading.context import ON_DEMAND
from tests.clients.home import CONTROL
from tests.clients.record import comparable, markers


def assert_believed(client, home, sent):
    """The text at the start is in the same order, and a read or a sub-agent then brings the same files."""
    environment = load_environment(str(home.cwd))._replace(home=str(home.root), variables=home.variables)
    context = load(client, environment, arguments=home.arguments.get(client, ()))
    assert (CONTROL in sent) == bool(home.read and client in home.scripts)
    sent = [marker for marker in sent if marker != CONTROL]
    first = markers(context.text)
    assert comparable(client, home, first) == comparable(client, home, sent[: len(first)]), client
    later = [file.text for file in context.files if client in home.scripts and is_brought_in(file, home)]
    assert set(markers("".join(later))) - set(first) == set(sent[len(first) :]), client


def is_brought_in(file, home):
    if file.loads != ON_DEMAND or not file.scope.patterns:
        return bool(home.sub_agent) and file.scope.only == home.sub_agent
    return bool(home.read) and file.scope.covers(os.path.relpath(home.read, home.repo))
