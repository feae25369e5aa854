import pytest

from memo_tui import Refusal
from tests.support import snapshot, workspace_of, write


def migrate(library, **options):
    return workspace_of(library).daily_logs.apply(workspace_of(library).daily_logs.plan_migration(**options))


def candidates(library):
    entries = library.entries(source="mem-auto", status="all")
    return [(entry.id, entry.status, entry.text) for entry in entries if entry.kind == "candidate"]


def test_the_sample_migrates_as_documented(library, workspace, project, home):
    before, kept = snapshot(home), candidates(library)
    plan = workspace.daily_logs.plan_migration()
    assert snapshot(home) == before
    receipts = workspace.daily_logs.apply(plan)
    assert [receipt.path.removeprefix(f"{home}/") for receipt in receipts] == [
        "tide-api/.memories/handoffs/2026-12-10__retry-provider-timeouts.md",
        "tide-api/.memories/2026-12-09.md",
        "tide-api/.memories/2026-12-10.md",
        "tide-api/.memories/.handoff-migrated",
        ".agents/memories/.handoff-migrated",
    ]
    assert candidates(library) == kept
    assert (project / ".memories/2026-12-10.md").read_text() == (
        "# 2026-12-10\n\n- [Candidate] The provider's sandbox allows only 10 requests a minute. [17:55]\n"
    )
    made = (project / ".memories/handoffs/2026-12-10__retry-provider-timeouts.md").read_text()
    assert (
        made.startswith("# Retry provider timeouts\n") and "safe to repeat" in made and "sandbox" not in made
    )
    assert not any(b"[Handoff" in data for name, data in snapshot(home).items() if ".memories" in name)
    assert workspace.daily_logs.plan_migration().question is None
    library.undo()
    assert snapshot(home) == before


def test_it_is_offered_again_and_overwrites_nothing(library, project):
    migrate(library)
    folder = project / ".memories"
    first = (folder / "handoffs/2026-12-10__retry-provider-timeouts.md").read_text()
    write(folder / "2026-12-10.md", "### [Handoff] Retry provider timeouts\n- old\n")
    write(folder / "2026-12-23.md", "### [Handoff] retry provider timeouts\n- new, see [Handoff 10:00]\n")
    migrate(library)
    assert (folder / "handoffs/2026-12-10__retry-provider-timeouts.md").read_text() == first
    second = (folder / "handoffs/2026-12-10__retry-provider-timeouts-2.md").read_text()
    assert second == "# retry provider timeouts\n\n- new, see (Handoff 10:00)\n"


def test_a_plan_is_refused_once_a_log_has_changed(workspace, project, home):
    plan = workspace.daily_logs.plan_migration()
    write(project / ".memories/2026-12-22.md", "- [Handoff:done] Retry provider timeouts\n")
    before = snapshot(home)
    with pytest.raises(Refusal, match=r"2026-12-22\.md changed"):
        workspace.daily_logs.apply(plan)
    assert snapshot(home) == before


@pytest.mark.parametrize("adopt", [False, True])
def test_an_open_global_handoff_stays_or_is_adopted(workspace, project, home, adopt):
    log = write(
        home / ".agents/memories/2026-12-20.md", "### [Handoff] Tidy dotfiles\r\n- **Goal**: one repo\r\n"
    )
    plan = workspace.daily_logs.plan_migration(adopt=adopt)
    before = log.read_bytes()
    workspace.daily_logs.apply(plan)
    assert log.read_bytes() == (b"" if adopt else before)
    assert (project / ".memories/handoffs/2026-12-20__tidy-dotfiles.md").exists() == adopt
