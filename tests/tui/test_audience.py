"""Choosing who should know a text and where, and editing a rule that has copies."""

import pytest

from tests.support import git, snapshot, write
from tests.tui.driving import running

BOTH = [".claude/CLAUDE.md", ".codex/AGENTS.md"]


@pytest.fixture(autouse=True)
def two_agents(home, monkeypatch):
    for name in BOTH:
        write(home / name, "- Sign tags\n")
    git(write(home / "app/AGENTS.md", "- Be brief\n").parent, "init", "-q")
    monkeypatch.chdir(home / "app")


def holding(home, words):
    return sorted(name for name, data in snapshot(home).items() if words.encode() in data)


async def test_three_keys_move_a_rule_to_where_every_agent_reads_it(home):
    async with running() as person:
        await person.press("2")
        await person.go_to("Be brief")
        await person.press("t")
        assert "3 Codex" in person.screen and "Gemini" not in person.screen.partition("~/app/AGENTS.md")[0]
        assert "soul.md" not in person.screen and "Move “Be brief” to" in person.screen
        await person.type("soul")
        assert "soul.md" in person.screen
        person.burst("ctrl+u", "1", "2")
        await person.settle()
    assert holding(home, "Be brief") == BOTH


async def test_the_editor_names_the_audience_and_takes_another(home):
    async with running() as person:
        await person.press("+")
        await person.type("Never guess")
        assert "All agents, everywhere" in person.screen
        await person.press("ctrl+t", "3")
        assert "~/.codex/AGENTS.md" in person.screen
        await person.press("2", "enter")
    assert holding(home, "Never guess") == [".codex/AGENTS.md"]


async def test_a_waiting_save_is_sent_to_this_project(home, memo):
    memo.remember("Never guess")
    async with running() as person:
        person.burst("1", "t", "1", "1", "a")
        await person.settle()
    assert holding(home, "Never guess") == ["app/AGENTS.md"]


@pytest.mark.parametrize(("key", "changed"), [("enter", 2), ("2", 1)])
async def test_an_edit_offers_to_update_the_copies(home, key, changed):
    async with running() as person:
        await person.press("2")
        await person.go_to("Sign tags")
        person.burst("e", *" twice", "enter", "escape", "e")  # closing the question loses no typing
        await person.settle()
        await person.press("enter")
        assert "Update 1 copy too" in person.screen and not holding(home, "twice")
        await person.press(key)
        assert len(holding(home, "Sign tags twice")) == changed
        assert not person.session.drafts.put_away()
        await person.press("u")
    assert not holding(home, "twice")


async def test_a_waiting_save_names_its_audience_and_not_its_first_file(memo):
    memo.remember("Never guess", to="global")
    async with running(size=(80, 24)) as person:
        await person.sees("Goes to     All agents, everywhere")
        assert "→ All agents, everywhere" in person.screen


async def test_forgetting_a_rule_names_the_copy_that_stays():
    async with running(size=(80, 24)) as person:
        await person.press("2")
        await person.go_to("Sign tags")
        await person.press("x")
        assert "stays in ~/.codex/AGENTS.md" in " ".join(person.screen.split())
