"""After each kind of save, move and merge, the real agents get the text and have lost none."""

import json

import pytest

from memo_tui import demo
from memo_tui.cli import main
from tests.clients.home import Home, item
from tests.clients.install import PACKAGES
from tests.clients.record import markers, sent_by

HOMES = ("~/.claude", "~/.codex", "~/.gemini", "~/.copilot", "~/.config/opencode")


@pytest.fixture
def memo_in(monkeypatch, capfd):
    """The command in this process, since each case runs many."""

    def run(home, *arguments):
        for name, value in demo.home_variables(home.root).items():
            monkeypatch.setenv(name, value)
        monkeypatch.chdir(home.cwd)
        code = main(list(arguments))
        output, errors = capfd.readouterr()
        assert code == 0, errors
        return output

    return run


def only_common_files(home):
    """A new CLAUDE.md would turn off the first for Claude Code, and a home file the second for opencode."""
    home.mark("repo/AGENTS.md", "~/.claude/CLAUDE.md")


def a_file_for_each(home):
    home.mark("repo/AGENTS.md", "repo/CLAUDE.md", "repo/GEMINI.md", "repo/.github/copilot-instructions.md")
    home.mark("~/.claude/CLAUDE.md", "~/.codex/AGENTS.md", "~/.codex/AGENTS.override.md")


@pytest.mark.parametrize("client", PACKAGES)
@pytest.mark.parametrize("layout", [only_common_files, a_file_for_each])
def test_the_agent_gets_each_text_and_loses_none(layout, client, tmp_path, memo_in):
    home = Home(tmp_path / "scene")
    for folder in HOMES:
        home.path(folder).mkdir(parents=True, exist_ok=True)
    layout(home)
    home.write("~/.katana/memory/soul.md", "".join(map(item, ("moved-global", "moved-project", "copied"))))
    home.write("repo/.claude/rules/sql.md", "---\npaths: ['**/*.sql']\n---\n" + item("merged"))
    with home.path("repo/AGENTS.md").open("a") as file:
        file.write(item("merged"))
    before = markers(memo_in(home, "context", client, "--text"))

    def save(marker, *how):
        memo_in(home, "remember", f"Keep to rule ZQ({marker})", "--yes", *how)

    def ids(marker):
        listed = json.loads(memo_in(home, "recall", f"ZQ({marker})", "--json"))
        found = [entry for entry in listed if f"ZQ({marker})" in entry["text"]]
        return [entry["id"] for entry in sorted(found, key=lambda entry: "sql" not in entry["path"])]

    save("global", "--to", "global")
    save("project", "--to", "project")
    save("own", "--to", f"{client}:global")
    save("by-file", "--to", "CLAUDE.md")
    memo_in(home, "remember", f"Tell {client} to keep to rule ZQ(told) in this repo", "--yes")
    memo_in(home, "move", *ids("moved-global"), "--to", "global")
    memo_in(home, "move", *ids("moved-project"), "--to", "project")
    memo_in(home, "move", *ids("copied"), "--to", f"{client}:project", "--copy")
    memo_in(home, "edit", ids("global")[0], "Keep to rule ZQ(edited)", "--copies")
    if layout is only_common_files:  # the rule for some paths is named as the survivor
        memo_in(home, "merge", *ids("merged"), "--yes")

    sent = markers(sent_by(client, home))
    new = ["edited", "project", "own", "told", "moved-global", "moved-project", "copied"]
    new += ["by-file"] * (client == "claude")
    assert [marker for marker in (*before, *new) if marker not in sent] == []
    assert "global" not in sent
