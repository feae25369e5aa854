"""The prompts that ask who and where, and whether an edit is for a rule's copies too."""

import os

import pytest

from tests.cli.test_commands import on_a_terminal
from tests.support import git, memo, memo_json, snapshot, write

FILES = (".claude/CLAUDE.md", ".codex/AGENTS.md")


@pytest.fixture(autouse=True)
def two_agents(home, monkeypatch):
    for name in FILES:
        write(home / name, "- Sign tags\n")
    (home / "app").mkdir()
    git(home / "app", "init", "-q")
    monkeypatch.chdir(home / "app")


def holding(home, words):
    return sorted(name for name, data in snapshot(home).items() if words.encode() in data)


@pytest.mark.parametrize(("keys", "files"), [("11", ["app/AGENTS.md"]), ("32", [".codex/AGENTS.md"])])
def test_two_numbers_say_who_and_where(home, keys, files):
    done = on_a_terminal("\n".join(["t", *keys, "y\n"]), "remember", "Never guess")
    assert "Save to all agents, everywhere" in done.stderr
    assert "[1] All agents, [2] Claude Code, [3] Codex\n" in done.stderr
    assert holding(home, "Never guess") == files


@pytest.mark.parametrize(("typed", "changed"), [("\n", 2), ("n\n", 1)])
def test_an_edit_asks_about_the_copies(home, typed, changed):
    done = on_a_terminal(typed, "edit", memo_json("list")[0]["id"], "Sign commits")
    assert "Update it there too?" in done.stderr and len(holding(home, "Sign commits")) == changed


@pytest.mark.parametrize(("flags", "changed"), [((), 1), (("--copies",), 2), (("--no-copies",), 1)])
def test_a_script_edits_copies_only_when_it_says_so(home, flags, changed):
    done = memo("edit", memo_json("list")[0]["id"], "Sign commits", *flags)
    assert len(holding(home, "Sign commits")) == changed
    assert ("old wording stays" in done.stderr) == (not flags)


@pytest.mark.parametrize("command", [("forget",), ("move", "--to", "project")])
def test_a_rule_that_leaves_one_file_names_the_copies_that_stay(command):
    entry = next(one for one in memo_json("list") if one["path"].endswith(FILES[0]))
    assert "The same rule stays in ~/.codex/AGENTS.md" in memo(*command, entry["id"]).stderr


def test_forgetting_every_copy_names_none():
    done = memo("forget", *(one["id"] for one in memo_json("list")))
    assert done.returncode == 0 and "stays" not in done.stderr


def test_review_says_that_a_file_was_deleted(home):
    memo("review")
    (home / FILES[1]).unlink()
    os.utime(home / ".codex", (0, 0))  # long enough ago
    assert "~/.codex/AGENTS.md  deleted" in memo("review").stdout
