"""The loaders against what the real agents sent. `make clients` asks the agents themselves."""

import pytest

from memo_tui.loading import places
from tests.clients.belief import assert_believed
from tests.clients.install import PACKAGES
from tests.clients.mixes import SCENES
from tests.clients.record import lay_out, recorded

RECORDED = {client: recorded(client) for client in PACKAGES}


@pytest.mark.parametrize("scene", SCENES)
def test_each_loader_agrees_with_its_agent(scene, tmp_path, monkeypatch):
    monkeypatch.setattr(places, "claude_managed", lambda: str(tmp_path / "managed"))
    home = lay_out(scene, tmp_path / "scene")
    clients = [client for client in PACKAGES if scene in RECORDED[client]]
    assert clients, f"record it: python -m tests.clients.record CLIENT {scene}"
    for client in clients:
        assert_believed(client, home, RECORDED[client][scene])
