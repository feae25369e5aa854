import os

import pytest

from memo_tui import Refusal
from tests.support import snapshot, workspace_of, write

CLOSED = "- [Rejected] [10:00] old\n"


def clean(library, **options):
    receipts = workspace_of(library).daily_logs.apply(workspace_of(library).daily_logs.plan_clean(**options))
    return {os.path.basename(receipt.path): receipt.status for receipt in receipts if receipt.path}


def test_the_sample_cleans_as_documented(library, workspace, home):
    before = snapshot(home)
    workspace.daily_logs.plan_clean()
    assert snapshot(home) == before
    assert clean(library) == {
        "2026-11-05.md": "deleted",
        "2026-11-09.md": "blocked",
        "2026-12-18.md": "edited",
        "2026-12-18 (conflicted copy).md": "merged",
    }
    log = ".agents/memories/2026-12-18.md"
    added = b"- [Candidate] [16:45] Run `git worktree prune` after deleting a worktree folder by hand.\n"
    assert sorted(snapshot(home)[log].splitlines()) == sorted((before[log] + added).splitlines())
    assert len(library.waiting(source="mem-auto")) == 7
    library.undo()
    assert snapshot(home) == before


def test_age_comes_from_the_name_and_other_names_are_never_deleted(library, project, home):
    for name in ("2026-11-24.md", "2026-11-25.md", "2026-01-01-tides.md", "2026-13-01.md"):
        os.utime(write(project / ".memories" / name, CLOSED), (0, 0))
    later = write(home / ".agents/memories/projects/tide-api-1a2b3c/2026-01-01.md", CLOSED)
    handoff = write(project / ".memories/handoffs/2026-01-01__old.md", "Old.\n")
    outcome = clean(library)
    assert outcome["2026-11-24.md"] == "deleted" and "2026-11-25.md" not in outcome
    assert outcome["2026-01-01-tides.md"] == outcome["2026-13-01.md"] == "kept"
    assert later.exists() and handoff.exists()


def test_expiring_unblocks_candidates_but_not_an_open_handoff(library):
    outcome = clean(library, days=5, expire=True)
    assert (outcome["2026-11-09.md"], outcome["2026-12-10.md"]) == ("deleted", "blocked")


def test_the_keep_list_takes_dates_and_ids_and_refuses_a_typo(library):
    [docker] = [entry for entry in library.waiting(source="mem-auto") if "Docker" in entry.text]
    with pytest.raises(Refusal, match="2026-11-5"):
        clean(library, keep=["2026-11-5"])
    outcome = clean(library, keep=["2026-11-05", docker.id], expire=True)
    assert outcome["2026-11-05.md"] == outcome["2026-11-09.md"] == "kept"


def test_a_done_line_stays_while_the_block_that_it_closes_does(library, project):
    write(project / ".memories/2026-10-01.md", "### [Handoff] Task\n- x\n- [Candidate] open\n")
    write(project / ".memories/2026-10-02.md", "- [Handoff:done] Task\n")
    assert clean(library)["2026-10-02.md"] == "blocked"
    assert clean(library, expire=True)["2026-10-02.md"] == "deleted"


def test_a_log_that_may_hide_a_candidate_is_blocked(library, project):
    write(project / ".memories/2026-10-01.md", "```\n- [Candidate] hidden\n")
    write(project / ".memories/2026-10-02.md", b"\0\0")
    write(project / ".memories/2026-10-03.md", CLOSED)
    write(project / ".memories/2026-10-03 (conflicted copy).md", "- [Candidate] only here\n")
    outcome = clean(library, scope="project")
    assert [outcome[f"2026-10-0{day}.md"] for day in (1, 2, 3)] == ["blocked"] * 3
    assert "2026-11-09.md" not in outcome


def test_a_copy_of_the_durable_file_merges_through_its_link(library, home):
    real = write(home / "dotfiles/AGENTS.md", "## Git\r\n- Rebase.\r\n")
    (home / ".agents/AGENTS.md").unlink()
    (home / ".agents/AGENTS.md").symlink_to(real)
    write(home / ".agents/AGENTS (Conflict).md", "## Git\n- Rebase.\n- Sign commits.\n")
    orphan = write(home / ".agents/memories/2026-12-20 (conflicted copy).md", CLOSED)
    clean(library)
    assert real.read_bytes() == b"## Git\r\n- Rebase.\r\n- Sign commits.\r\n"
    assert orphan.with_name("2026-12-20.md").read_text() == CLOSED and not orphan.exists()


def test_a_log_that_gained_a_candidate_since_the_plan_is_not_deleted(workspace, project):
    plan = workspace.daily_logs.plan_clean()
    with (project / ".memories/2026-11-05.md").open("a") as log:
        log.write("- [Candidate] late\n")
    with pytest.raises(Refusal, match="changed after the plan"):
        workspace.daily_logs.apply(plan)
    assert (project / ".memories/2026-11-05.md").exists()
