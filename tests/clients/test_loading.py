"""`memo context` against the real agents, in every scene that has a recording."""

import pytest

from tests.clients.belief import assert_believed
from tests.clients.install import PACKAGES
from tests.clients.record import comparable, lay_out, markers, recorded, sent_by

TURNS = [(client, scene) for client in PACKAGES for scene in recorded(client)]


@pytest.mark.parametrize(("client", "scene"), TURNS)
def test_memo_shows_what_the_agent_sends(client, scene, tmp_path, memo_in):
    home = lay_out(scene, tmp_path / "scene")
    shown = markers(memo_in(home, "context", client, "--text"))
    sent = markers(sent_by(client, home))
    assert_believed(client, home, sent)
    if client not in home.arguments:
        assert comparable(client, home, shown) == comparable(client, home, sent[: len(shown)])
        assert client in home.scripts or len(shown) == len(sent)
