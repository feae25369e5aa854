import pytest

from memo_tui import Library
from memo_tui.demo import demo_home
from memo_tui.git import GitFailed, run_git


def test_the_demo_is_dated_up_to_today_and_thrown_away(monkeypatch):
    monkeypatch.setenv("MEMO_TODAY", "2031-03-10")
    with demo_home() as project, Library.open(cwd=project) as library:
        assert library.get("s-049").date == "2031-03-09" and len(library.waiting()) == 22
    assert not project.exists()


def test_git_cannot_leave_the_machine_from_the_demo():
    with demo_home() as project, pytest.raises(GitFailed, match="not allowed"):
        # Should the guard ever fail, this stand-in for ssh still contacts nothing.
        run_git(str(project), "ls-remote", "origin", env={"GIT_SSH_COMMAND": "false"})
