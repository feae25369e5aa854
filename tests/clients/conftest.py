"""These tests run the real agents, so only `make clients` turns them on.

A check lays out a `Home`, acts on it with `memo_in`, and reads what `record.sent_by` says the agent sent.
"""

import os
import subprocess
import sys

import pytest

from tests.clients.install import ROOT


@pytest.fixture(autouse=True)
def real_agents():
    if not os.environ.get("MEMO_CLIENTS"):
        pytest.skip("`make clients` runs the real agents")


@pytest.fixture
def memo_in():
    def run(home, *arguments):
        variables = {"HOME": str(home.root), "PATH": os.environ["PATH"], "PYTHONPATH": str(ROOT)}
        variables |= {"LANG": "C.UTF-8", **home.variables}
        command = [sys.executable, "-m", "memo_tui", *arguments]
        done = subprocess.run(command, cwd=home.cwd, env=variables, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
