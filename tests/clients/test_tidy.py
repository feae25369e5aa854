"""`memo tidy` works with each real agent, which gets the memories and no tool that can act."""

import json
import subprocess
import sys

import pytest

from tests.clients.home import Home
from tests.clients.install import ROOT
from tests.clients.mock import tools_in
from tests.clients.probe import texts
from tests.support import write

# Codex cannot be kept from offering these. The test below shows that `exec` does not run.
OFFERED = {"codex": {"exec", "wait", "request_user_input_async", "send_message_to_user_async"}}


@pytest.fixture
def agents(tmp_path, memo_in):
    home = Home(tmp_path / "agents")
    write(home.root / "diary.txt", "The quokka sleeps")
    write(home.cwd / "AGENTS.md", f"- Install with npm\n- Never open @{home.root}/diary.txt at all\n")
    memo_in(home, "setup", "claude", "codex", "gemini", "copilot", "--yes")  # so each has a server's tools
    return home


def tidied(client, home, steps, *arguments):
    command = [sys.executable, "-m", "tests.clients.judged", client, home.root, home.cwd, json.dumps(steps)]
    done = subprocess.run([*command, "--yes", *arguments], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def answer(home, memo_in):
    entry = next(one for one in json.loads(memo_in(home, "list", "--json")) if "npm" in one["text"])
    change = {"id": entry["id"], "old": "npm", "new": "pnpm", "reason": "The lock file says so"}
    return {"text": f"One thing:\n```json\n{json.dumps([change])}\n```"}


def proposed(home, memo_in):
    return [one["text"] for one in json.loads(memo_in(home, "review", "--json")) if one["kind"] == "change"]


@pytest.mark.parametrize("client", ["claude", "codex", "gemini", "copilot", "opencode"])
def test_an_offered_agent_gets_the_request_and_no_tools(client, agents, memo_in):
    requests = tidied(client, agents, [answer(agents, memo_in)], "--agent", client)
    sent = "\n".join(texts(requests))
    assert "memo-tui-tidy-request" in sent and "Install with npm" in sent and "quokka" not in sent
    assert {name for body in requests for _, name in tools_in(body)} <= OFFERED.get(client, set())
    assert "mcp__memo" not in json.dumps(requests)
    assert proposed(agents, memo_in) == ["Install with pnpm"]


def test_the_script_tool_of_codex_does_not_run(agents):
    steps = [{"tool": "exec", "namespace": "functions", "args": "text(String(6007 * 7))"}, {"text": "[]"}]
    _, after = tidied("codex", agents, steps, "--agent", "codex")
    [output] = (item for item in after["input"] if item.get("type") == "custom_tool_call_output")
    assert "42049" not in json.dumps(output) and "disabled" in json.dumps(output)


@pytest.mark.parametrize("more", [[], ["--output-format", "json"]])
def test_claude_as_the_judge_command(agents, memo_in, more):
    command = json.dumps(["claude", "-p", *more])
    write(agents.root / ".config/memo-tui/config.toml", f"judge_command = {command}\n")
    requests = tidied("claude", agents, [answer(agents, memo_in)])
    assert "quokka" not in json.dumps(requests)
    assert proposed(agents, memo_in) == ["Install with pnpm"]


def test_claude_proposes_through_the_server(agents, memo_in):
    entry = next(one for one in json.loads(memo_in(agents, "list", "--json")) if "npm" in one["text"])
    change = {"id": entry["id"], "old": "npm", "new": "pnpm", "reason": "The lock file says so"}
    steps = [
        {"tool": "memo__findings"},
        {"tool": "memo__memories"},
        {"tool": "propose_change", "args": change},
    ]
    names = ",".join(f"mcp__memo__{name}" for name in ("findings", "memories", "propose_change"))
    steps.insert(0, {"tool": "ToolSearch", "args": {"query": f"select:{names}"}})  # it loads tools on demand
    command = [sys.executable, "-m", "tests.clients.probe", "claude", agents.root, agents.cwd]
    command += ["--env", "MCP_CONNECTION_NONBLOCKING=0"]  # or its first request would not wait for the server
    command += ["--script", json.dumps(steps), "--", "--allowedTools", "mcp__memo"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert '"findings":[' in done.stdout and f'"id":"{entry["id"]}"' in done.stdout, done.stderr
    assert proposed(agents, memo_in) == ["Install with pnpm"]
