from memo_tui import Library
from tests.support import snapshot, write
from tests.tui.driving import running

RULES = "# Rules\n- Always ask before pushing\n- Never ask before pushing\n"


async def test_a_conflict_is_side_by_side_and_one_key_keeps_a_side(home):
    rules = write(home / ".claude/CLAUDE.md", RULES)
    async with running() as person:
        await person.press("3")
        (line,) = [line for line in person.lines[:-1] if "Always ask" in line and "Never ask" in line]
        await person.press("a" if line.index("Always") < line.rindex("Never") else "b")
        assert rules.read_text() == "# Rules\n- Always ask before pushing\n"
        assert "All healthy" in person.screen


async def test_a_dismissed_finding_stays_away_until_undone(home):
    write(home / ".claude/CLAUDE.md", RULES)
    async with running() as person:
        await person.press("3", "d")
    async with running() as person:
        await person.press("3")
        assert "All healthy" in person.screen
        await person.press("u")
        assert "conflict" in person.screen


async def test_a_finding_offers_the_chore_that_settles_it(project, home):
    before = snapshot(home)
    async with running() as person:
        person.burst("3", "f", *"migrate", "enter")
        await person.settle()
        await person.press("a")
        assert "Migrate handoffs" in person.screen
        assert snapshot(home) == before
        await person.press("y")
        assert snapshot(home) != before
        assert person.tab.items == []


async def test_changes_made_without_you_are_announced_until_seen_and_can_be_undone(project, home):
    before = snapshot(home)
    async with running() as person:
        with Library.open() as script:
            script.forget("m-004")
        await person.sees("1 change was made without you")
        await person.press("u")
        assert snapshot(home) != before
        await person.press("4")
        assert "script" in person.screen
        assert "- - [m-004]" in person.screen
        await person.press("r", "1")
        assert "without you" not in person.screen
        assert snapshot(home) == before
