import pytest

from memo_tui import Library, Refusal
from memo_tui.cli import hints as cli_hints
from memo_tui.model import PERSON, agent
from memo_tui.tui import hints as app_hints
from tests.support import git, snapshot, workspace_of, write


def test_undo_and_redo_walk_back_and_forth_across_restarts(project, home):
    states = [snapshot(home)]
    for action in (
        lambda lib: lib.accept("s-041"),
        lambda lib: lib.decline("s-042"),
        lambda lib: lib.forget("4"),
    ):
        with Library.open() as library:
            action(library)
        states.append(snapshot(home))
    for move, expected in zip("uuurrur", (2, 1, 0, 1, 2, 1, 2), strict=True):
        with Library.open() as library:
            library.undo() if move == "u" else library.redo()
        assert snapshot(home) == states[expected]


def test_undo_doubles_no_line_that_is_back_already(library, home):
    soul = home / ".katana/memory/soul.md"
    library.forget("m-013")
    library.forget(next(entry for entry in library.entries() if entry.text.startswith("Calm")))
    soul.write_text(soul.read_text() + "- Calm, brief and specific\n")
    library.undo()
    assert soul.read_text().count("Calm, brief") == 1 and library.undo().id == "m-013"


def test_a_promotion_is_undone_after_git_took_its_line_back(library, home, project):
    before = snapshot(home)
    library.accept(library.waiting(source="mem-auto")[0])
    git(project, "checkout", "AGENTS.md")
    library.undo()
    assert snapshot(home) == before and len(library.waiting()) == 22


def test_an_undo_that_is_refused_names_the_change_before(library):
    earlier = library.forget("m-013")
    library.forget("m-017", purge=True)
    with pytest.raises(Refusal, match="final") as refused:
        library.undo()
    assert f"`memo undo {earlier.event}`" in cli_hints.worded(refused.value.message)


def test_in_the_app_no_number_of_undos_goes_past_one_that_was_refused(project):
    with Library.open(actor=PERSON, live=True) as library:
        earlier, _ = library.forget("m-013"), library.forget("m-017", purge=True)
        for _ in range(3):
            with pytest.raises(Refusal, match="final") as refused:
                library.undo()
            assert app_hints.worded(refused.value.message).endswith("in History")
        assert library.undo(earlier.event).id == "m-013"


def test_a_new_action_ends_redo(library):
    library.forget("m-004"), library.undo(), library.forget("m-005")
    with pytest.raises(Refusal, match="Nothing of yours to redo"):
        library.redo()


def test_undo_takes_the_askers_own_action_and_history_anyones(library, workspace):
    library.forget("m-004")
    with Library.open() as script:
        theirs = script.forget("m-005")
    assert workspace.history.unseen() == 1
    assert library.undo().id == "m-004"
    with pytest.raises(Refusal, match="Nothing of yours"):
        library.undo()
    library.undo(theirs.event)
    assert library.get("m-005").is_stored
    with pytest.raises(Refusal, match="undone already"):
        library.undo(theirs.event)
    workspace.history.mark_seen()
    assert workspace.history.unseen() == 0


def test_a_batch_stops_at_a_refusal_and_is_undone_whole(library, workspace, home):
    before = snapshot(home)
    receipts = workspace.memories.batch("accept", ["s-041", "s-045", "s-999", "s-047"], library.accept)
    assert [(r.ok, r.id) for r in receipts] == [(True, "m-020"), (True, "m-021"), (False, "s-999")]
    library.undo()
    assert snapshot(home) == before
    library.redo()
    assert library.get("m-020") and library.get("m-021")


def test_twins_are_forgotten_in_one_batch_but_never_by_a_repeat(home):
    soul = write(home / ".katana/memory/soul.md", "- Same\n- Other\n- Same\n- Same\n")
    with Library.open() as library:
        first, _, second, _ = (entry.id for entry in library.entries())
        receipts = workspace_of(library).memories.batch("forget", [first, second, second], library.forget)
        assert [receipt.ok for receipt in receipts] == [True, True, False]
        assert soul.read_text() == "- Other\n- Same\n"
        with pytest.raises(Refusal):
            library.forget(first)


def test_why_follows_a_memory_from_its_proposal_through_edits_and_moves(library):
    proposal = library.remember("Sign tags", to="soul", quote="always sign them")
    saved = library.accept(proposal.id)
    edited = library.edit(saved.id, "Sign every tag")
    moved = library.move(edited.id, "user")
    for name in (proposal.id, moved.id):
        assert [event.action for event in library.why(name)] == ["propose", "accept", "edit", "move"]
    assert library.why(moved.id)[0].quote == "always sign them"


def test_why_tells_each_change_once_also_for_a_memory_that_is_gone(library):
    library.forget("m-004")
    assert [event.action for event in library.why("4")] == ["save", "edit", "forget"]


def test_the_overview_leaves_undone_actions_out(library, workspace):
    before = workspace.history.overview()
    saved = library.remember("Sign tags", to="soul", yes=True)
    library.accept("s-041"), workspace.memories.cite(saved.id), library.forget("m-013")
    after = workspace.history.overview()
    assert (after.written, after.cited, after.forgotten) == (
        before.written + 2,
        before.cited + 1,
        before.forgotten + 1,
    )
    for _ in range(4):
        library.undo()
    assert workspace.history.overview() == before


@pytest.mark.parametrize("origin", ["worker", "agent", "recipe", "eval"])
def test_another_origin_only_reads_skips_and_cites(library, workspace, home, monkeypatch, origin):
    monkeypatch.setenv("AMPLIFIER_SESSION_ORIGIN", origin)
    before = snapshot(home)
    for action in (lambda: library.accept("s-041"), lambda: library.remember("Hi", to="soul", yes=True)):
        with pytest.raises(Refusal, match=origin):
            action()
    assert snapshot(home) == before
    assert workspace.review.skip("s-041").ok and workspace.memories.cite("m-004").ok


def test_an_agent_never_approves(project):
    with Library.open(actor=agent("codex")) as library:
        proposal = library.remember("Sign tags", to="soul", yes=True)
        assert proposal.status == "waiting"
        for action in (lambda: library.accept(proposal.id), lambda: library.forget("m-004"), library.undo):
            with pytest.raises(Refusal, match="Only the person"):
                action()
    with Library.open(actor=PERSON) as library:
        assert workspace_of(library).history.unseen() == 0


def test_an_undo_in_another_project_names_it(library, home):
    library.remember("Run the linter", to="agents", yes=True)
    with Library.open(cwd=home, actor=PERSON) as elsewhere:
        assert elsewhere.undo().message.endswith("(in tide-api)")
    assert "(in " not in library.redo().message
