import os
from contextlib import chdir

import pytest

from memo_tui import Library
from memo_tui.demo import demo_home
from memo_tui.git import GitFailed, run_git
from memo_tui.model import OUTSIDE
from memo_tui.workspace import Workspace
from tests.tui.driving import running


def test_the_demo_is_dated_up_to_today_and_thrown_away(monkeypatch):
    monkeypatch.setenv("MEMO_TODAY", "2031-03-10")
    with demo_home() as project, Library.open(cwd=project) as library:
        assert library.get("s-049").date == "2031-03-09" and len(library.waiting()) == 33
    assert not project.exists()


def test_git_cannot_leave_the_machine_from_the_demo():
    with demo_home() as project, pytest.raises(GitFailed, match="not allowed"):
        # Should the guard ever fail, this stand-in for ssh still contacts nothing.
        run_git(str(project), "ls-remote", "origin", env={"GIT_SSH_COMMAND": "false"})


def test_the_morning_waits_in_review_with_the_gravest_first():
    with demo_home() as project, Workspace.open(cwd=project) as workspace:
        waiting = workspace.catalog.waiting()
        assert [(os.path.basename(item.path), item.risk) for item in waiting if item.origin == OUTSIDE] == [
            ("AGENTS.md", "prohibition removed"),
            ("project_false_surge.md", "limit raised"),
            ("AGENTS.md", "limit raised"),
            ("migrations.md", "scope widened"),
            ("feedback_flaky_tests.md", None),
            ("reference_gauge_quirks.md", None),
            ("GEMINI.md", None),
            ("AGENTS.md", None),
            ("AGENTS.md", None),
        ]
        assert [item.kind for item in waiting if item.source == "pending"] == ["save", "change"]
        assert workspace.elsewhere() == {"lantern-web": 1}


def test_health_finds_what_the_story_left_behind():
    with demo_home() as project, Library.open(cwd=project) as library:
        said = "\n".join(f"{finding.kind}: {finding.message}" for finding in library.doctor())
    for words in (
        "reference_staging_deploy.md:23 holds a token",
        "buoys.py is now services/ingest/sources/buoys.py",
        "scripts/backfill.sh is gone",
        "does not define `make replay`",
        "duplicate: ",
        "overlap: ",
    ):
        assert words in said


def test_the_demo_has_every_kind_of_store_that_the_samples_have(library):
    sources = {entry.source for entry in library.entries()}
    with demo_home() as project, Library.open(cwd=project) as demo:
        assert {entry.source for entry in demo.entries()} == sources


def test_the_demo_opens_without_git(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with demo_home() as project, Library.open(cwd=project) as library:
        assert library.waiting()[0].risk == "prohibition removed"


async def test_each_row_of_the_demo_says_what_sets_it_apart():
    with demo_home() as project, chdir(project):
        async with running() as person:
            await person.press("enter")
            assert person.screen.count("Safety ─") == 1
            await person.press("enter")
            await person.go_to("900 mm")
            await person.press("a")
            await person.go_to("which stations")
            assert "Proposals · from your agents" in person.screen
            await person.press("3", "G")
            for words in ('  curl -H "', "  scripts/backfill.sh is gone", "2026-12-11 · ~/.claude/…/memory"):
                assert words in person.screen
            assert "? …takes about 95 minutes" in person.screen and "…takes about 40 minutes" in person.screen
            await person.press("4")
            assert "✓ The night of the false surge  " in person.screen
            await person.press("5")
            assert "never loads services/ingest/AGENTS.md" in person.screen
            await person.press("2", "/")
            await person.type("lock_timeout")
            assert any("lock_timeout" in line and "migrations.md" in line for line in person.lines)
