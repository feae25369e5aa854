import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from memo_tui import Library
from memo_tui.config import load_environment
from memo_tui.core.runner import ChangeRunner
from memo_tui.review.outside import Outside
from memo_tui.workspace import Workspace
from tests.support import write


@pytest.mark.parametrize(("name", "service"), [("_runner", ChangeRunner), ("_outside", Outside)])
def test_threads_share_one_service(monkeypatch, name, service):
    build = service.__init__
    monkeypatch.setattr(
        service, "__init__", lambda *given, **named: time.sleep(0.05) or build(*given, **named)
    )
    workspace = Workspace(load_environment(), "script")
    with ThreadPoolExecutor(4) as pool:
        services = list(pool.map(lambda _: getattr(workspace, name), range(4)))
    workspace.close()
    assert len(set(map(id, services))) == 1


def test_a_search_between_another_threads_discovery_and_its_indexing(home):
    gone = write(home / ".katana/memory/soul.md", "- Moor zeppelins\n")
    write(home / ".katana/memory/user.md", "- Flies zeppelins\n")
    with Workspace.open(live=True) as workspace:
        workspace.catalog.refresh()
        gone.unlink()
        workspace.catalog.index.clear()
        workspace.catalog.discover()
        assert [entry.text for entry in Library(workspace).recall("zeppelins")] == ["Flies zeppelins"]
