import json
import os
import re
import stat
import subprocess
import tomllib
from pathlib import Path

import frontmatter
import pytest

import memo_tui
from memo_tui import Library, Refusal
from memo_tui.agents.setup.catalogue import VARIABLES
from tests.support import memo, memo_json, snapshot, workspace_of, write

TOKEN = "plain-looking-value"
CONFIGS = {
    ".claude.json": json.dumps({"projects": {"é": 1}, "mcpServers": {"x": {"env": {"K": TOKEN}}}}),
    ".claude/settings.json": '\ufeff{\r\n    "hooks": {\r\n        "Stop": []\r\n    }\r\n}\r\n',
    ".codex/config.toml": f'# mine\nmodel = "m"\nkey = "{TOKEN}"',
    ".copilot/mcp-config.json": "",
    ".gemini/settings.json": f'{{\n  // look\n  "key": "{TOKEN}" /* last */\n}}\n'.encode("utf-8-sig"),
}


@pytest.fixture(autouse=True)
def no_agent_on_the_path(monkeypatch):
    monkeypatch.setenv("PATH", os.defpath)


@pytest.fixture
def configured(home):
    for name, text in CONFIGS.items():
        write(home / name, text)
    return snapshot(home)


def setup(*names, **options):
    with Library.open() as library:
        return workspace_of(library).agents.setup(names, **options)


def test_shows_the_diff_and_writes_nothing_without_consent(home, configured):
    done = memo("setup")
    assert done.returncode == 1 and "--yes" in done.stderr
    assert "+ │ [mcp_servers.memo]" in done.stdout and TOKEN not in done.stdout
    assert snapshot(home) == configured


def test_twice_is_once_and_remove_gives_back_every_byte(home, configured):
    (home / ".claude.json").chmod(0o640)
    receipts = memo_json("setup", "--yes")
    assert [receipt["status"] for receipt in receipts] == ["added"] * 12
    assert sum("/hooks in Codex" in "".join(receipt["warnings"]) for receipt in receipts) == 1
    once = snapshot(home)
    assert {receipt.status for receipt in setup()} == {"unchanged"} and snapshot(home) == once
    assert stat.S_IMODE((home / ".claude.json").stat().st_mode) == 0o640
    assert not any(TOKEN.encode() in path.read_bytes() for path in (home / ".local").rglob("*.*"))
    assert memo("setup", "--remove", "--yes").returncode == 0
    assert snapshot(home) == configured
    assert not (home / ".agents").exists() and not (home / ".copilot/hooks").exists()


def test_what_it_registers_runs(home):
    setup("claude", "codex", "copilot")
    server = tomllib.loads((home / ".codex/config.toml").read_text())["mcp_servers"]["memo"]
    assert subprocess.run([server["command"], *server["args"], "--help"], capture_output=True).returncode == 0
    assert json.loads((home / ".copilot/hooks/memo-tui.json").read_text())["version"] == 1
    hook = json.loads((home / ".claude/settings.json").read_text())["hooks"]["Stop"][0]["hooks"][0]
    reply = {"cwd": str(home), "last_assistant_message": "<!--memory: verified=yes, conclusion=It runs-->"}
    subprocess.run(hook["command"], shell=True, input=json.dumps(reply), text=True, check=True)
    assert [entry["text"] for entry in memo_json("review") if entry["source"] == "pending"] == ["It runs"]
    skill = frontmatter.load(home / ".codex/skills/memo-tui/SKILL.md")
    assert skill["name"] == "memo-tui" and 0 < len(skill["description"]) <= 1024


def test_remove_keeps_what_was_added_since(home):
    setup("gemini")
    path = home / ".gemini/settings.json"
    settings = json.loads(path.read_text())
    settings["mcpServers"]["other"] = {"command": "x"}
    path.write_text(json.dumps(settings))
    skill = write(home / ".gemini/skills/memo-tui/SKILL.md", "My own words\n")
    receipts = setup(remove=True)
    assert json.loads(path.read_text()) == {"mcpServers": {"other": {"command": "x"}}}
    assert skill.exists() and [receipt.path for receipt in receipts if not receipt.ok] == [str(skill)]


def test_a_broken_config_is_left_alone_and_named_once(home):
    broken = write(home / ".gemini/settings.json", '{"a": ')
    (home / ".codex").mkdir()
    done = memo("setup", "--yes")
    assert done.returncode == 1 and done.stderr.count("~/.gemini/settings.json is left alone") == 1
    assert broken.read_text() == '{"a": ' and (home / ".codex/config.toml").exists()
    assert not (home / ".claude").exists()


def test_a_link_is_written_through_and_a_read_only_file_is_not(home):
    real = write(home / "dotfiles/settings.json", "{}")
    (home / ".claude").mkdir()
    (home / ".claude/settings.json").symlink_to(real)
    write(home / ".claude.json", "{}").chmod(0o400)
    assert "read-only" in setup()[-1].message
    assert "ingest" in real.read_text() and (home / ".claude.json").read_text() == "{}"


def test_honours_each_agents_own_folder(home, monkeypatch):
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME", "GEMINI_CLI_HOME"):
        monkeypatch.setenv(name, str(home / name))
    setup("claude", "codex", "copilot", "gemini")
    expected = ("CLAUDE_CONFIG_DIR/.claude.json", "CODEX_HOME/hooks.json", "COPILOT_HOME/mcp-config.json")
    assert {*expected, "GEMINI_CLI_HOME/.gemini/settings.json"} < set(snapshot(home))


def test_names_the_way_out():
    with pytest.raises(Refusal, match="Found none") as refused:
        setup()
    assert refused.value.hint == "name-agent"
    with pytest.raises(Refusal, match="choose from claude"):
        setup("clod")


def test_codex_passes_on_every_variable_that_a_source_reads():
    root = Path(memo_tui.__file__).parent
    paths = [path for name in ("stores", "loading") for path in (root / name).rglob("*.py")]
    code = "".join(path.read_text("utf-8") for path in paths if path.name != "registry.py")
    read = set(re.findall(r'"([A-Z]{2,}(?:_[A-Z]+)+)"', code))
    assert "HERMES_HOME" in read
    # AIOS's names are put together from a start and an ending.
    assert [name for name in read if name not in VARIABLES and f"{name}_PATH" not in VARIABLES] == []


def test_agent_names_complete(home):
    assert memo("completion", "--complete", "--", "setup", "co").stdout.split() == ["codex", "copilot"]
