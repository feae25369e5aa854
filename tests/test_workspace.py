import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from memo_tui import Library
from memo_tui.config import load_environment
from memo_tui.core.runner import ChangeRunner
from memo_tui.review.outside import Outside
from memo_tui.workspace import Workspace
from tests.support import TESTS, write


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


def test_the_manual_lists_every_member_of_the_library():
    manual = (TESTS.parent / "docs/commands.md").read_text("utf-8").partition("## Python")[2]
    rows = "".join(re.findall(r"^\| `[^|]*", manual, re.MULTILINE))
    members = {name for name in vars(Library) if not name.startswith("_")}
    assert members == {"open", "close", *re.findall(r"`(\w+)`", rows)}


def loaded_by(code):
    script = f"import sys; from memo_tui.cli import main; {code}; print(*sys.modules, file=sys.stderr)"
    return subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stderr.split()


@pytest.mark.parametrize("arguments", [["recall", "forecast"], ["recall"], ["list"]])
def test_a_warm_look_up_imports_no_parser_and_nothing_that_writes(workspace, arguments):
    time.sleep(0.06)  # the index distrusts a stamp that is younger
    workspace.catalog.waiting()
    loaded = loaded_by(f"main({arguments})")
    heavy = r"memo_tui\.(markdown|analysis\.secrets|storage\.|files\.draft|memories|core\.(runner|reader))"
    assert "memo_tui.workspace" in loaded
    assert [name for name in loaded if re.match(heavy, name)] == []


def test_a_hook_imports_no_setup_and_no_transcript_reader(home):
    loaded = loaded_by("from memo_tui.workspace import Workspace; Workspace.open().agents.ingest('')")
    assert "memo_tui.agents.ingest" in loaded
    assert not {
        f"memo_tui.agents.{name}" for name in ("setup", "suggestions", "transcripts", "context")
    } & set(loaded)


@pytest.mark.parametrize("command", ["context", "doctor"])
def test_a_report_imports_no_writer(project, command):
    assert "memo_tui.storage.writer" not in loaded_by(f"main([{command!r}])")
