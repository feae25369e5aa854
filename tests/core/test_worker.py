"""With a worker, the app gets the model's answers without loading it."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from memo_tui.core import worker
from memo_tui.model import PERSON, Note, Refusal
from memo_tui.workspace import Workspace
from tests.support import write

APP = """
import sys
from memo_tui.model import Note
from memo_tui.workspace import Workspace
with Workspace.open(live=True) as workspace:
    workspace.catalog.use_worker()
    workspace.catalog.prepare_meaning(print)
    (found, *_) = workspace.catalog.search("scared of planes").entries
    workspace.health.related(found), workspace.health.findings()
    workspace.memories.plan_save(Note("Lives in Porto"))
print(found.text, {"numpy", "onnxruntime"} & set(sys.modules))
"""


def process_id(catalog):
    return os.getpid()


def refuse(catalog):
    raise Refusal("Not now")


def end_unless_in(catalog, app):
    return os.getpid() == app or os._exit(1)


def wait_for_file(catalog, path):
    while not os.path.exists(path):
        time.sleep(0.01)


@pytest.fixture
def notes(home):
    return write(home / ".katana/memory/user.md", "- Afraid of flying\n- Has two cats\n")


@pytest.fixture
def catalog(model, notes):
    with Workspace.open(actor=PERSON, live=True) as workspace:
        workspace.catalog.use_worker()
        yield workspace.catalog


def test_the_runtime_stays_out_of_the_app_and_the_projects_modules_out_of_the_worker(model, notes, tmp_path):
    write(tmp_path / "pickle.py", "raise SystemExit")
    done = subprocess.run([sys.executable, "-P", "-c", APP], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.splitlines() == ["Learning meanings: 0 of 2", "Afraid of flying set()"], done.stderr


def test_the_answers_are_those_of_one_process(model, workspace):
    def answers(opened):
        related = [opened.health.related(entry) for entry in opened.catalog.waiting()[:5]]
        plan = opened.memories.plan_save(Note("Lives in Porto"))
        return opened.health.findings(), related, opened.catalog.search("shipping software"), plan

    workspace.catalog.prepare_meaning()
    with Workspace.open(actor=PERSON, live=True) as app:
        app.catalog.use_worker()
        assert answers(app) == answers(workspace)


def test_it_follows_the_files(catalog, notes):
    assert catalog.search("scared of planes").entries[0].text == "Afraid of flying"
    write(notes, "- Terrified of air travel\n- Has two cats\n")
    catalog.refresh()
    assert catalog.search("scared of planes").entries[0].text == "Terrified of air travel"


def test_it_ends_when_idle_and_starts_again(catalog, monkeypatch):
    monkeypatch.setattr(worker, "IDLE_SECONDS", 0)
    first = catalog.with_model(process_id)
    catalog._worker._timer.join()
    with pytest.raises(ProcessLookupError):
        os.kill(first, 0)
    assert catalog.with_model(process_id) not in (first, os.getpid())


def test_work_that_fails_there_is_done_here(catalog):
    with pytest.raises(Refusal, match="Not now"):
        catalog.with_model(refuse)
    assert catalog.with_model(end_unless_in, os.getpid()) is True


def test_long_work_holds_up_neither_other_work_nor_the_end(catalog, tmp_path):
    with ThreadPoolExecutor() as pool:
        long = pool.submit(catalog.with_model, wait_for_file, str(tmp_path / "never"))
        assert catalog.with_model(process_id) != os.getpid()
        catalog.close()
        assert isinstance(long.exception(), Refusal)
