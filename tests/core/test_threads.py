import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from memo_tui import Library
from memo_tui.config import load_environment
from memo_tui.core.catalog import Workspace
from memo_tui.core.runner import Changes
from memo_tui.review.outside import Outside
from tests.support import write


@pytest.mark.parametrize(("name", "service"), [("changes", Changes), ("outside", Outside)])
def test_threads_share_one_service(monkeypatch, name, service):
    build = service.__init__
    monkeypatch.setattr(service, "__init__", lambda *given: time.sleep(0.05) or build(*given))
    workspace = Workspace(load_environment(), "script")
    with ThreadPoolExecutor(4) as pool:
        services = list(pool.map(lambda _: getattr(workspace, name), range(4)))
    workspace.close()
    assert len(set(map(id, services))) == 1


def test_a_search_between_another_threads_discovery_and_its_indexing(home):
    gone = write(home / ".katana/memory/soul.md", "- Moor zeppelins\n")
    write(home / ".katana/memory/user.md", "- Flies zeppelins\n")
    with Library.open(live=True) as library:
        library.refresh()
        gone.unlink()
        library._workspace.index.clear()
        library._workspace.discover()
        assert [entry.text for entry in library.recall("zeppelins")] == ["Flies zeppelins"]
