"""Health's key asks before anything is sent, and the app stays in hand while the agent reads."""

import pytest

from tests.agents.judges import ScriptedJudge
from tests.support import write
from tests.tui.driving import running


@pytest.fixture
def rules(home):
    return write(home / ".claude/CLAUDE.md", "- Install with npm\n")


async def test_only_y_sends_and_the_change_is_accepted_in_review(rules, tmp_path):
    judge = ScriptedJudge(tmp_path, "print(json.dumps(change('npm', 'pnpm', 'The lock file says so')))")
    async with running() as person:
        await person.press("3", "T")
        assert "1 memory from 1 file" in person.screen and "your judge_command" in person.screen
        await person.press("enter")
        assert judge.requests == []
        await person.press("T", "y")
        await person.sees("1 change to review")
        await person.press("1")
        assert "The lock file says so" in person.screen and rules.read_text() == "- Install with npm\n"
        await person.press("a")
        assert rules.read_text() == "- Install with pnpm\n"
        await person.press("u")
        assert rules.read_text() == "- Install with npm\n"


async def test_keys_work_while_it_runs_and_the_same_key_stops_it(rules, tmp_path):
    judge = ScriptedJudge(tmp_path, "time.sleep(100)")
    async with running() as person:
        await person.press("3", "T")
        person.burst("y")
        await person.sees("request 1 of 1")
        await person.until(lambda: judge.sent)
        person.burst("2")
        await person.sees("Install with npm")
        person.burst("3", "T")
        await person.sees("Stopped")


async def test_the_installed_agents_are_offered(rules, tmp_path, monkeypatch):
    for name in ("claude", "gemini"):
        write(tmp_path / "bin" / name, f"#!/bin/sh\necho {name} > {tmp_path}/asked\necho []\n").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    async with running() as person:
        await person.press("3", "T", "down", "enter")
        assert "Gemini CLI, without its tools" in person.screen and not (tmp_path / "asked").exists()
        await person.press("y")
        await person.sees("No new change was proposed")
    assert (tmp_path / "asked").read_text() == "gemini\n"
