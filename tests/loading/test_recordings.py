"""The loaders against what the real agents sent. `make clients` checks the recordings themselves."""

import os

import pytest

from memo_tui.config import load_environment
from memo_tui.loading import load
from memo_tui.loading.context import ON_DEMAND
from tests.clients.home import CONTROL
from tests.clients.install import PACKAGES
from tests.clients.record import comparable, lay_out, markers, recorded

RECORDED = {client: recorded(client) for client in PACKAGES}


@pytest.mark.parametrize("scene", sorted({scene for scenes in RECORDED.values() for scene in scenes}))
def test_each_loader_agrees_with_its_agent(scene, tmp_path):
    home = lay_out(scene, tmp_path / "scene")
    environment = load_environment(str(home.cwd))._replace(home=str(home.root), variables=home.variables)
    ours, theirs = {}, {}
    for client in (client for client in PACKAGES if scene in RECORDED[client]):
        context = load(client, environment, arguments=home.arguments.get(client, ()))
        sent = [marker for marker in RECORDED[client][scene] if marker != CONTROL]
        first = markers(context.text)
        ours[client], theirs[client] = comparable(client, first), comparable(client, sent[: len(first)])
        later = [file for file in context.files if client in home.scripts and is_brought_in(file, home)]
        ours[client, "later"] = set(markers("".join(file.text for file in later))) - set(first)
        theirs[client, "later"] = set(sent[len(first) :])
    assert theirs and ours == theirs


def is_brought_in(file, home):
    if file.loads != ON_DEMAND or not file.scope.patterns:
        return bool(home.sub_agent) and file.scope.only == home.sub_agent
    return bool(home.read) and file.scope.covers(os.path.relpath(home.read, home.repo))
