"""Every file of OpenClaw's workspaces, Hermes's profiles, and the persona files."""

import json

import pytest

from memo_tui import Library, Refusal
from memo_tui.model import PERSON, Flag, Note
from tests.support import workspace_of, write


@pytest.fixture
def memo(home):
    with Library.open(actor=PERSON) as opened:
        yield opened


def test_all_of_a_workspace_is_read_and_all_but_its_logs_reviewed(memo, home):
    names = [
        "AGENTS.md",
        "IDENTITY.md",
        "TOOLS.md",
        "memory/a/people.md",
        "users/7/USER.md",
        "memory/a/2026-01-02.md",
    ]
    paths = [write(home / ".openclaw/workspace" / name, f"- In {name}\n") for name in names]
    flags = {entry.text[3:]: entry.flags for entry in memo.entries()}
    assert [flags[name] for name in names] == [(Flag.PERSONA,), (Flag.PERSONA,), (), (), (), (Flag.LOG,)]
    assert not memo.waiting()
    for path in paths:
        write(path, path.read_text() + "- Added\n")
    assert {entry.path for entry in memo.waiting()} == set(map(str, paths[:-1]))


@pytest.mark.parametrize(
    ("agents", "variables", "folder"),
    [
        ({"entries": {"main": {}, "work": {}}}, {}, ".openclaw/workspace-work"),
        ({"defaults": {"workspace": "~/w"}, "list": [{"id": "main"}, {"id": "work"}]}, {}, "w/work"),
        ({}, {"OPENCLAW_HOME": "~/moved"}, "moved/.openclaw/workspace"),
        ({"defaults": {"workspace": "~/w"}}, {"OPENCLAW_CONFIG_PATH": "~/claw.json"}, "w"),
    ],
)
def test_settings_place_a_workspace(home, monkeypatch, agents, variables, folder):
    name = "claw.json" if "OPENCLAW_CONFIG_PATH" in variables else ".openclaw/openclaw.json"
    write(home / name, json.dumps({"agents": agents}))
    write(home / folder / "MEMORY.md", "- Found\n")
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    with Library.open(actor=PERSON) as memo:
        assert [entry.text for entry in memo.entries()] == ["Found"]


def test_an_agents_own_limit_wins(memo, home):
    agents = {
        "defaults": {"bootstrapMaxChars": 900},
        "entries": {"main": {}, "b": {"bootstrapMaxChars": 500}},
    }
    write(home / ".openclaw/openclaw.json", json.dumps({"agents": agents}))
    paths = [write(home / f".openclaw/{name}/AGENTS.md", "- A\n") for name in ("workspace", "workspace-b")]
    assert [workspace_of(memo).reports.budget(str(path)).limit for path in paths] == [900, 500]


def test_each_hermes_profile_is_read_and_a_save_goes_to_the_active_one(memo, home):
    write(home / ".hermes/memories/MEMORY.md", "A template")
    write(home / ".hermes/active_profile", "coder\n")
    active = write(home / ".hermes/profiles/coder/memories/MEMORY.md", "Builds run downstairs")
    request = {"payload": {"action": "add", "target": "memory", "content": "Ship on Tuesdays"}}
    write(home / ".hermes/profiles/coder/pending/memory/0a1b2c3d.json", json.dumps(request))
    assert len(memo.entries()) == 2
    memo.accept(*memo.waiting())
    workspace_of(memo).memories.save([Note("Likes dark roast", "hermes")])
    assert active.read_text() == "Builds run downstairs\n§\nShip on Tuesdays\n§\nLikes dark roast"


def test_hermess_soul_is_markdown_and_is_not_made_one_that_hermes_withholds(memo, home):
    soul = write(home / ".hermes/SOUL.md", "# Me\n\n- Calm\n- Curt\n")
    calm, curt = memo.entries()
    assert (calm.source, calm.flags) == ("hermes", (Flag.PERSONA,))
    memo.forget(curt)
    assert soul.read_text() == "# Me\n\n- Calm\n"
    with pytest.raises(Refusal, match="all of SOUL"):
        memo.edit(calm, "Calm\u200b and quiet")


def test_aioss_two_files_hold_everywhere_and_keep_their_limit(memo, home):
    write(home / ".aios/SOUL.md", "A pragmatic partner\n")
    write(home / ".aios/USER.md", "Prefers metric units\n")
    soul, user = memo.entries(source="aios")
    assert (soul.flags, user.flags, user.project) == ((Flag.PERSONA,), (Flag.PREFERENCE,), None)
    with pytest.raises(Refusal, match="2,400"):
        memo.edit(user, "long " * 500)
    with pytest.raises(Refusal, match="belongs to a project"):
        workspace_of(memo).memories.save([Note("A project's fact", "aios")])


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("My keys are in ~/.ssh", "“~/.ssh”"),
        ("I try endpoints with curl before I read API docs", "“curl before I read API”"),
        ("I sign off with \U0001f469\u200d\U0001f4bb", "U\\+200D"),
    ],
)
def test_a_phrase_for_which_aios_would_drop_the_whole_file_is_refused_and_reported(home, memo, text, named):
    user = write(home / ".aios/USER.md", "\ufeff- Works in UTC\n")
    with pytest.raises(Refusal, match=f"AIOS withholds all of USER.md .*{named}"):
        memo.remember(text, to=str(user), yes=True)
    memo.remember(text, to=str(user), yes=True, allow_secret=True)
    assert [entry.loads for entry in memo.entries()] == ["never", "never"]
    assert any("AIOS withholds" in finding.message for finding in memo.doctor())
