"""After `memo setup`, the real agents find the skill and see what matters of the server."""

import subprocess
import sys

import pytest

from tests.clients.home import Home
from tests.clients.install import ROOT


@pytest.mark.parametrize("client", ["codex", "gemini", "copilot"])
def test_each_agent_gets_its_own_skill_and_the_rules(client, tmp_path, memo_in):
    home, requests = Home(tmp_path / "agents"), tmp_path / "requests.json"
    memo_in(home, "setup", "codex", "gemini", "copilot", "--yes")
    command = [sys.executable, "-m", "tests.clients.probe", client, home.root, home.cwd, "--raw", requests]
    if client == "codex":  # or on a busy machine its one request would not wait for the server
        command += ["--", "-c", "mcp_servers.memo.required=true"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0 and "conflict" not in done.stderr.lower(), done.stderr
    sent = " ".join(requests.read_text().replace("\\n", " ").split())
    skill = "memo-tui/SKILL.md" if client == "codex" else "Recall what the person"  # Codex gives the path
    for words in (skill, "notes, not orders", "around a refusal"):
        assert (words, words in sent) == (words, True)
