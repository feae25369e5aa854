"""`memo context`."""

import json

import pytest

from memo_tui.cli import main

TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


@pytest.fixture
def context(repo, capfd):
    def run(*arguments, code=0):
        assert main(["context", *arguments]) == code
        return "".join(capfd.readouterr())

    return run


def test_json_has_the_installed_agents_files_in_order(repo, context):
    repo.put(
        {"~/.claude/CLAUDE.md": "Be brief\n", "CLAUDE.md": "<!-- a -->\nUse UTC\n", "AGENTS.md": "Hidden\n"}
    )
    rows = json.loads(context("--json"))
    assert [(row["agent"], row["path"], row["loads"], row["characters"]) for row in rows] == [
        ("claude", str(repo.path("~/.claude/CLAUDE.md")), "always", 9),
        ("claude", str(repo.path("CLAUDE.md")), "always", 8),
        ("claude", str(repo.path("AGENTS.md")), "never", 7),
    ]
    listing = context("Claude")
    assert f"about {rows[0]['tokens'] + rows[1]['tokens']} tokens at every start" in listing
    assert "hidden by CLAUDE.md" in listing and "estimate" in listing


def test_text_masks_a_secret_that_a_cut_splits(repo, context):
    repo.put(
        {
            "AGENTS.md": f"Use {TOKEN} here\nand {TOKEN}\n",
            "~/.codex/config.toml": "project_doc_max_bytes = 70",
        }
    )
    text = context("codex", "--text")
    assert "here\nand " in text and "a1B2" not in text + context("codex", "--text", "--json")


def test_files_and_their_names_cannot_steer_the_terminal(repo, context):
    repo.put(
        {".claude/rules/\x1b[2J.md": "a\x1b]0;b\x07", ".claude/rules/b.md": "---\npaths: \x1b[2J\n---\nb"}
    )
    for flags in ((), ("--text",), ("--json",)):
        assert "\x1b" not in (shown := context("claude", *flags)) and shown


def test_an_unknown_agent_is_refused_with_the_choices(context):
    assert "opencode" in context("clod", code=2)
    assert "No agent was found" in context()
