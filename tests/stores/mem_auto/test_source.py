from collections import Counter

import pytest

from memo_tui import Library, Refusal
from tests.support import action_of, git, snapshot, workspace_of, write


def waiting(library, words):
    [entry] = [entry for entry in library.waiting(source="mem-auto") if words in entry.text]
    return entry


def handoff(library, words):
    [entry] = [entry for entry in workspace_of(library).daily_logs.handoffs() if words in entry.text]
    return entry


def test_the_samples_read_as_documented(library):
    entries = library.entries(source="mem-auto", status="all")
    counts = Counter((entry.project, entry.kind, entry.status) for entry in entries)
    assert counts == {
        ("tide-api", "candidate", "waiting"): 4,
        ("tide-api", "candidate", "promoted"): 2,
        ("tide-api", "candidate", "rejected"): 1,
        ("tide-api", "candidate", "expired"): 1,
        ("tide-api", "handoff", "stored"): 2,
        ("tide-api", "legacy-handoff", "stored"): 1,
        ("tide-api", "legacy-handoff", "superseded"): 1,
        (None, "candidate", "waiting"): 2,
        (None, "candidate", "promoted"): 1,
        (None, "candidate", "rejected"): 1,
    }
    sandbox = waiting(library, "sandbox")
    assert (sandbox.text, sandbox.date, sandbox.line) == (
        "The provider's sandbox allows only 10 requests a minute.",
        "2026-12-10",
        11,
    )


def test_open_and_promoted_candidates_are_recalled_but_rejected_ones_are_not(library):
    assert library.recall("sandbox", source="mem-auto")
    assert library.recall("downgrade", source="mem-auto")
    assert not library.recall("pyproject", source="mem-auto")


def test_promotion_adds_one_bullet_and_replaces_only_the_tag(library, project, home):
    before = snapshot(home)
    entry = waiting(library, "sandbox")
    assert len(library.accept(entry, dry_run=True).diffs) == 2
    assert snapshot(home) == before
    library.accept(entry, section="Provider")
    assert f"\n- {entry.text}\n" in (project / "AGENTS.md").read_text().partition("## Provider")[2]
    log = "tide-api/.memories/2026-12-10.md"
    assert snapshot(home)[log] == before[log].replace(b"[Candidate]", b"[Promoted]")
    with pytest.raises(Refusal, match="promoted"):
        library.accept(entry.id)
    library.undo()
    assert snapshot(home) == before


def test_the_scope_follows_the_log_unless_chosen(library, home):
    library.accept(waiting(library, "Docker"))
    library.accept(waiting(library, "sandbox"), to="global-agents")
    durable = (home / ".agents/AGENTS.md").read_text()
    assert "Docker needs" in durable and "sandbox allows" in durable


def test_promotion_goes_to_claude_md_only_without_agents_md(library, project):
    (project / "AGENTS.md").rename(project / "CLAUDE.md")
    library.accept(waiting(library, "sandbox"))
    assert "sandbox allows" in (project / "CLAUDE.md").read_text()
    assert not (project / "AGENTS.md").exists()


@pytest.mark.parametrize(("action", "marker"), [("decline", "Rejected"), ("expire", "Expired")])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_closing_a_candidate_keeps_every_other_byte(library, project, action, marker, encoding):
    text = "# Log\r\n\r\n* [10:00] **[Candidate]** Café is `[Candidate]`\r\n* [Candidate] other"
    log = write(project / ".memories/2026-12-23.md", text.encode(encoding))
    action_of(library, action)(waiting(library, "Café"))
    assert log.read_bytes() == text.replace("Candidate", marker, 1).encode(encoding)


@pytest.mark.parametrize(
    ("target", "folder"), [("candidate", "tide-api/.memories"), ("global-candidate", ".agents/memories")]
)
@pytest.mark.parametrize("yes", [True, False])
def test_capture_appends_an_open_candidate_to_todays_log(library, home, target, folder, yes):
    receipt = library.remember("Ferries need a tide table.", to=target, yes=yes)
    title, _, line = (home / folder / "2026-12-25.md").read_text().splitlines()
    assert (title, line[:15], line[20:]) == (
        "# 2026-12-25",
        "- [Candidate] [",
        "] Ferries need a tide table.",
    )
    assert (receipt.status, receipt.id) == ("waiting", waiting(library, "Ferries").id)


def test_a_secret_in_a_closed_entry_is_masked_and_can_be_redacted(library, project):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "F6g7H8"
    log = write(project / ".memories/2026-10-01.md", f"- [Rejected] [10:00] Deploy with {token}\n")
    [entry] = library.entries(file=str(log), status="all")
    assert token not in entry.text and "secret" in entry.flags
    library.edit(entry, "Deploy with the token in the vault")
    assert log.read_text() == "- [Rejected] [10:00] Deploy with the token in the vault\n"


def test_tasks_whose_names_reduce_to_one_slug_keep_their_own_files(library, workspace):
    names = ["c#", "c", "c++", "API", "api", "v1.2", "v1-2", ".env", "env", "кэш"]
    saved = [workspace.daily_logs.write_handoff(name, f"About {name}") for name in names]
    assert [library.get(receipt.id).text for receipt in saved] == [f"About {name}" for name in names]
    for name, receipt in zip(names, saved, strict=True):
        assert workspace.daily_logs.write_handoff(name, "New").id == receipt.id
        assert workspace.daily_logs.write_handoff(receipt.target, "Newer").id == receipt.id
    assert workspace.memories.done("c#").id == saved[0].id


def test_a_handoff_is_updated_in_place_and_closed_by_deleting_it(library, workspace, project):
    folder = project / ".memories/handoffs"
    old = handoff(library, "Cursor paging")
    assert workspace.daily_logs.write_handoff("Cursor Paging", "# Paging\n\nNearly done.").id == old.id
    assert (folder / "2026-12-21__cursor-paging.md").read_text() == "# Paging\n\nNearly done.\n"
    receipt = workspace.daily_logs.write_handoff("../../New task", "Begun.")
    assert receipt.path.startswith(str(folder / "2026-12-25__new-task"))
    workspace.memories.done(receipt.id)
    assert len(list(folder.iterdir())) == 2
    library.undo()
    assert handoff(library, "Begun").id == receipt.id
    assert workspace.memories.done("../../New Task").id == receipt.id
    with pytest.raises(Refusal, match="No entry has the id"):
        workspace.memories.done("new-task")


@pytest.mark.parametrize(
    ("slug", "text", "cause"),
    [
        ("..", "x", "cannot name"),
        ("a", " ", "empty"),
        ("a", "Password for staging: Fake-7Qx9-Zk21", "secret"),
    ],
)
def test_a_bad_handoff_is_refused(workspace, home, slug, text, cause):
    before = snapshot(home)
    with pytest.raises(Refusal, match=cause):
        workspace.daily_logs.write_handoff(slug, text)
    assert snapshot(home) == before


def test_a_handoff_needs_a_repository():
    with Library.open() as library, pytest.raises(Refusal, match="not in a git repository"):
        workspace_of(library).daily_logs.write_handoff("task", "text")


def test_the_hint_follows_the_branch_and_the_date(library, project, monkeypatch):
    def hint():
        return handoff(library, "Cursor paging").warning

    assert "cursor-paging is gone" in hint()
    git(project, "switch", "-c", "cursor-paging")
    assert hint() is None
    git(project, "commit", "--allow-empty", "-m", "Work")
    assert hint() is None
    git(project, "switch", "main")
    git(project, "merge", "cursor-paging")
    assert "is merged into main" in hint()
    monkeypatch.setenv("MEMO_TODAY", "2027-01-20")
    assert "stale: it was started 30 days ago" in hint()


def test_a_later_log_closes_a_legacy_handoff_and_so_does_done(library, workspace, project):
    workspace.memories.done(handoff(library, "Retry provider"))
    assert len(workspace.daily_logs.handoffs()) == 2
    library.undo()
    assert len(workspace.daily_logs.handoffs()) == 3
    write(project / ".memories/2026-12-24.md", "[Handoff:done] RETRY provider timeouts\n")
    assert len(workspace.daily_logs.handoffs()) == 2


def test_conflict_copies_and_old_handoffs_are_reported_with_their_chore(workspace):
    chores = [
        p.chore
        for report in workspace.reports.sources()
        if report.source == "mem-auto"
        for p in report.problems
    ]
    assert (chores.count("clean"), chores.count("migrate")) == (1, 2)


def test_a_link_out_of_the_project_is_not_written_through(library, project, home):
    outside = write(home / "elsewhere.md", "- [Candidate] linked in\n")
    (project / ".memories/2026-12-23.md").symlink_to(outside)
    with pytest.raises(Refusal, match="leaves the project"):
        library.decline(waiting(library, "linked in"))
    assert outside.read_text() == "- [Candidate] linked in\n"


def test_a_linked_worktree_reads_its_repositorys_logs(project, home):
    git(project, "worktree", "add", str(home / "side"))
    with Library.open(cwd=home / "side") as library:
        assert len(library.waiting(source="mem-auto")) == 6


def test_a_folder_of_logs_opens_by_itself(project, home):
    write(home / "copied/2026-12-01.md", "- [Candidate] one\n")
    for folder, count in ((home / "copied", 1), (project / ".memories", 4)):
        with Library.open(folder) as library:
            assert len(library.waiting(source="mem-auto")) == count


def test_a_candidate_is_accepted_into_its_project_from_a_folder_opened_alone(project, home):
    with Library.open(project / ".memories", cwd=home) as library:
        entry = library.waiting(source="mem-auto")[0]
        assert library.accept(entry).path == str(project / "AGENTS.md")
        assert entry.text.partition("\n")[0] in (project / "AGENTS.md").read_text("utf-8")
        library.undo()
    with Library.open() as library:
        assert entry.id in {waiting.id for waiting in library.waiting()}
        assert not library.waiting(source="instructions")
