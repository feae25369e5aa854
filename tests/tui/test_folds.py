"""A long text opens on one passage."""

from memo_tui.model import Entry
from memo_tui.tui.views import folds
from tests.tui.driving import running

STEPS = [f"Step {number} checks widget {number}." for number in range(400)]


def note(lines, passage, at):
    return Entry("n", "claude", "note", "stored", "\n".join(lines), "n.md", 1, passage=passage, matched_at=at)


async def test_the_passage_is_in_view_folded_and_unfolded(project):
    async with running(size=(80, 24)) as person:
        person.tab.show_current = lambda: None
        person.tab.detail.show(folds.on_passage(note(STEPS, STEPS[300], 306)), "note")
        await person.sees("▌ Step 300 ")
        assert "298 lines" in person.screen and "97 lines" in person.screen
        assert "Step 304 " not in person.screen
        await person.press("W")
        await person.sees("Step 304 ")
        assert "▌ Step 300 " in person.screen and "unfolds" not in person.screen
        await person.press("W")
        await person.sees("298 lines")


def test_the_line_number_chooses_among_equal_lines():
    lines = ["Ask first.", *STEPS, "Ask first.", "The end."]
    (fold,) = folds.on_passage(note(lines, "Ask first.", 400))
    assert [block.body.plain for block in fold.short][-3:] == [STEPS[-1], "Ask first.", "The end."]
