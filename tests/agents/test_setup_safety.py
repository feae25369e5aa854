import json
import os
import subprocess
import sys

import pytest

from memo_tui import Library
from memo_tui.agents.setup import catalogue
from memo_tui.storage import atomic
from tests.support import workspace_of, write


@pytest.mark.parametrize("remove", [False, True])
@pytest.mark.parametrize("busy_for", [1, 100])
def test_what_the_agent_saves_during_setup_is_kept(home, monkeypatch, remove, busy_for):
    config = write(home / ".claude.json", '{"starts": 0}\n')
    saves, sync = [], atomic.sync

    def sync_while_the_agent_saves(descriptor):
        sync(descriptor)
        if list(home.glob("..claude.json.*")) and len(saves) < busy_for:
            saves.append(descriptor)
            config.write_text(json.dumps(json.loads(config.read_text()) | {"starts": len(saves)}))

    with Library.open() as library:
        if remove:
            workspace_of(library).agents.setup(["claude"])
        monkeypatch.setattr(atomic, "sync", sync_while_the_agent_saves)
        receipts = workspace_of(library).agents.setup(["claude"], remove=remove)
    saved, done = json.loads(config.read_text()), all(receipt.ok for receipt in receipts)
    assert saved["starts"] == len(saves) > 0
    assert done == (busy_for == 1)
    assert ("mcpServers" in saved) == (done != remove)


def test_without_a_memo_script_the_command_runs_none_of_the_projects_code(home, monkeypatch):
    write(home / "project/memo_tui/__init__.py", "print('of the project')")
    monkeypatch.setattr(catalogue.shutil, "which", lambda *_, **__: None)
    command = catalogue.memo_command()
    done = subprocess.run([*command, "--version"], cwd=home / "project", capture_output=True, env=os.environ)
    assert command[0] == sys.executable
    assert (done.returncode, b"of the project" in done.stdout) == (0, False)
    with Library.open() as library:
        statuses = [
            {receipt.status for receipt in workspace_of(library).agents.setup(["claude"], remove=remove)}
            for remove in (False, False, True)
        ]
    assert statuses == [{"added"}, {"unchanged"}, {"removed"}]
