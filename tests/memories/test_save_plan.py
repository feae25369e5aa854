from memo_tui.model import PERSON, Note
from memo_tui.workspace import Workspace
from tests.support import snapshot


def test_a_plan_routes_and_previews_but_writes_nothing(workspace, home):
    before = snapshot(home)
    plan = workspace.memories.plan_save(Note("Never use emojis in answers"), preview=True)
    assert [note.to for note in plan.notes] == ["soul"]
    assert plan.needs_consent and not (plan.untagged or plan.refusal or plan.shorter)
    assert any("Never use emojis" in line for line in plan.preview[0].diffs[0].lines)
    assert snapshot(home) == before
    assert workspace.memories.save(plan.notes)[0].diffs == plan.preview[0].diffs


def test_a_plan_says_what_must_still_be_asked(project, home):
    with Workspace.open(cwd=home, actor=PERSON) as outside:
        plan = outside.memories.plan_save(Note("Shipped paging", "work"))
        assert plan.untagged == plan.notes
    with Workspace.open(actor=PERSON) as inside:
        assert not inside.memories.plan_save(Note("Shipped paging", "work")).untagged
        plan = inside.memories.plan_save(Note("x" * 3000, "amplifier"), preview=True)
        assert plan.refusal and not plan.preview
