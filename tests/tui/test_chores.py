"""The palette's sync, compact and clean, against a bare repository on a local path."""

import threading

import pytest

from memo_tui.git import run_git
from tests.support import snapshot, write
from tests.tui.driving import running


@pytest.fixture
def remote(project, tmp_path):
    bare = str(tmp_path / "remote.git")
    run_git(str(tmp_path), "init", "-q", "--bare", bare)
    run_git(str(project), "remote", "set-url", "origin", bare)
    return bare


def commits(remote):
    return int(run_git(remote, "rev-list", "--all", "--count"))


async def choose(person, command):
    person.burst("ctrl+p", *command, "enter")
    await person.settle()


async def push_twice(person, project):
    await choose(person, "sync push")
    write(project / ".memories/2026-12-01.md", "# 2026-12-01\n\n- The cache is warm\n")
    await choose(person, "sync push")


async def test_sync_sends_the_logs_and_only_y_compacts_them(project, remote):
    async with running() as person:
        await push_twice(person, project)
        assert commits(remote) == 2
        await choose(person, "sync status")
        assert "Sync with origin" in person.screen
        await person.press("escape")
        await choose(person, "sync compact")
        await person.press("enter")
        assert commits(remote) == 2
        await choose(person, "sync compact")
        await person.press("y")
        assert commits(remote) == 1


async def test_a_late_plan_does_not_take_a_y_that_was_meant_for_the_inbox(project, remote):
    async with running() as person:
        await push_twice(person, project)
        slow = threading.Event()
        person.session.jobs.in_order("chore", slow.wait, lambda _: None)
        person.burst("ctrl+p", *"sync compact", "enter", "y")
        await person.drained()
        slow.set()
        await person.settle()
        await person.press("y")
        assert commits(remote) == 2


async def test_clean_shows_its_plan_in_the_words_of_the_app_and_can_be_undone(project, home, monkeypatch):
    monkeypatch.setenv("MEMO_TODAY", "2027-06-01")
    before = snapshot(home)
    async with running((160, 60)) as person:
        await choose(person, "clean")
        assert "decide in Review" in person.screen
        assert "--expire" not in person.screen
        assert snapshot(home) == before
        await person.press("y")
        assert snapshot(home) != before
        await person.press("u")
        assert snapshot(home) == before
