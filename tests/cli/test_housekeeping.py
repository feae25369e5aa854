import pytest

from memo_tui import Refusal
from tests.support import git, memo, memo_json, snapshot, write


@pytest.fixture
def bare(project, home):
    folder = home / "shared.git"
    git(home, "init", "-q", "--bare", str(folder))
    git(project, "remote", "set-url", "origin", str(folder))
    return folder


def test_a_handoff_is_written_from_stdin_listed_and_closed(project):
    [receipt] = memo_json("handoff", "write", "tides", "-", stdin="# Tides \x1b[31m\n\nBegun.\n")
    listed = memo("handoff").stdout
    assert receipt["id"] in listed and "\x1b" not in listed and "cursor-paging is gone" in listed
    memo_json("done", receipt["id"])
    assert receipt["id"] not in [entry["id"] for entry in memo_json("handoff", "list")]
    assert memo("handoff", "write").returncode == 2


def test_an_editors_text_is_refused_when_the_handoff_changed_meanwhile(workspace, project):
    shown = workspace.daily_logs.handoff_text("cursor-paging")
    write(project / ".memories/handoffs/2026-12-21__cursor-paging.md", "By an agent.\n")
    with pytest.raises(Refusal, match="changed while you edited"):
        workspace.daily_logs.write_handoff("cursor-paging", f"{shown}\nMore.", shown=shown)


@pytest.mark.parametrize(
    ("command", "named"), [(["clean"], "2026-11-05.md"), (["handoff", "migrate"], "2026-12-09.md")]
)
def test_a_chore_shows_its_plan_and_needs_a_yes(project, home, command, named):
    before = snapshot(home)
    asked = memo(*command, stdin="y\n")
    assert named in asked.stdout and "--yes" in asked.stderr
    *plan, refusal = memo_json(*command, code=1)
    assert refusal["code"] == "needs-consent" and plan == memo_json(*command, "--dry-run")
    assert snapshot(home) == before
    assert [receipt["path"] for receipt in memo_json(*command, "--yes")] == [step["path"] for step in plan]
    assert snapshot(home) != before


def test_sync_pushes_compares_and_compacts_on_a_yes(project, bare):
    assert len(memo_json("sync")["local_only"]) == 6
    assert memo_json("sync", "push")[0]["status"] == "synced"
    write(project / ".memories/2026-12-22.md", "- [Candidate] rewritten\n")
    assert "\n+- [Candidate] rewritten\n" in memo("sync", "diff").stdout
    memo_json("sync", "push")
    assert memo("sync", "compact").returncode == 1
    assert git(bare, "rev-list", "--count", "memories/dev") == "2\n"
    memo_json("sync", "compact", "--yes")
    assert git(bare, "rev-list", "--count", "memories/dev") == "1\n"


def test_sync_outside_a_repository_is_one_clear_line():
    done = memo("sync", "pull")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1) and "not in a git repository" in done.stderr


def test_a_handoff_is_closed_by_its_slug(project):
    assert "fits 2" in memo("done", "cursor-paging").stderr  # a Copilot memo has that name too
    assert memo_json("done", "stale-forecasts")[0]["ok"]
    assert [path.name for path in (project / ".memories/handoffs").iterdir()] == [
        "2026-12-21__cursor-paging.md"
    ]
    assert "No entry has the id" in memo("done", "stale-forecasts").stderr
