"""After `memo setup`, a real agent proposes over MCP, and gets the text once the person has accepted it."""

import json

import pytest

from tests.clients.home import Home
from tests.clients.record import markers, sent_by

TEXT = "In this repo keep to rule ZQ(proposed)"
CALL = {"tool": "memo.*remember", "args": {"text": TEXT}}
# Claude Code offers a server's tools only after a search, which waits for the server.
SEARCH = {"tool": "^ToolSearch$", "args": {"query": "select:mcp__memo__remember", "max_results": 1}}
# What each needs before it calls a tool with nobody there to allow it.
ARGUMENTS = {
    "claude": ["--allowedTools", "mcp__memo__remember"],
    "codex": [
        *("-c", "mcp_servers.memo.required=true", "-m", "mock"),
        *("-c", 'mcp_servers.memo.default_tools_approval_mode="approve"'),
    ],
    "gemini": ["--allowed-tools", "mcp_memo_remember"],
    "copilot": ["--allow-tool", "memo"],
}


@pytest.mark.parametrize("client", ARGUMENTS)
def test_a_proposal_waits_and_then_reaches_its_agent(client, tmp_path, memo_in):
    home = Home(tmp_path / "scene")
    home.mark("repo/AGENTS.md")
    memo_in(home, "setup", client, "--yes")
    before = markers(memo_in(home, "context", client, "--text"))
    home.scripts = {client: [SEARCH, CALL] if client == "claude" else [CALL]}
    home.arguments = {client: ARGUMENTS[client]}
    assert "waiting" in sent_by(client, home)
    (waiting,) = [one for one in json.loads(memo_in(home, "review", "--json")) if one["text"] == TEXT]
    assert markers(memo_in(home, "context", client, "--text")) == before

    memo_in(home, "review", "accept", waiting["id"])
    home.scripts = {}
    assert set(markers(sent_by(client, home))) >= {*before, "proposed"}
