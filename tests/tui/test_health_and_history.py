import os
import re

import pytest

from memo_tui import Library
from tests.health.test_overlap import BOARD, CONNECTED, RESERVED
from tests.support import memo_json, snapshot, write
from tests.tui.driving import running

RULES = "# Rules\n- Always ask before pushing\n- Never ask before pushing\n"


async def test_a_conflict_is_side_by_side_and_one_key_keeps_a_side(home):
    rules = write(home / ".claude/CLAUDE.md", RULES)
    async with running() as person:
        await person.press("3")
        assert "a keep this  b that  d both  e edit" in person.footer
        (line,) = [line for line in person.lines[:-1] if "Always ask" in line and "Never ask" in line]
        await person.press("a" if line.index("Always") < line.rindex("Never") else "b")
        assert rules.read_text() == "# Rules\n- Always ask before pushing\n"
        assert "All healthy" in person.screen


def long_note(home, middle):
    lines = [f"- Step {number} warms the cache of shard {number * 7}" for number in range(60)]
    text = "\n".join(["---\nname: ops\ndescription: Operations\n---", *lines[:40], middle, *lines[40:], ""])
    folder = home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", os.getcwd()) / "memory"
    write(folder / "MEMORY.md", "- [ops](ops.md) — Operations\n")
    return write(folder / "ops.md", text), text


@pytest.mark.parametrize("line", ["- The audit is due 2020-06-01", "- The audit \u202eis secret"])
async def test_a_small_pane_opens_on_the_passage_and_forgetting_takes_only_that(home, line):
    note, text = long_note(home, line)
    async with running(size=(80, 24)) as person:
        await person.press("3")
        assert "▌ - The audit" in person.screen and "Step 3 " not in person.screen
        assert re.search(r"│ +- [- ]*The audit", person.screen)  # what the default fix would do
        await person.press("x")
        assert note.read_text() == text.replace(line + "\n", "")
        assert "description" not in person.status
        await person.press("4", "z")
        assert "- - The audit" in person.screen and "- - Step" not in person.screen


def test_a_fix_that_outdates_a_description_says_so(home):
    long_note(home, "- The review of operations is due 2020-06-01")
    (finding,) = [one for one in memo_json("doctor", code=1) if one["kind"] == "stale"]
    assert "description still reads" in str(memo_json("doctor", "--fix", finding["id"], "--yes"))


async def test_the_editor_opens_at_the_passage(home):
    long_note(home, "- The audit is due 2020-06-01")
    async with running(size=(80, 24)) as person:
        await person.press("3", "e")
        await person.type(" or so")
        assert "2020-06-01 or so" in person.screen


ASKED = f"{BOARD}\n# Dates\n- The report is due 2020-06-01\n"


@pytest.mark.parametrize(("key", "gone"), [("a", CONNECTED), ("b", RESERVED), ("d", "nothing")])
async def test_a_question_stands_apart_and_one_key_answers_it_for_good(home, key, gone):
    user = write(home / ".claude/CLAUDE.md", ASKED)
    async with running(size=(80, 24)) as person:
        await person.press("3", "G")
        assert "Health 1 " in person.lines[0] and "1 question" in person.screen
        assert re.search(
            r"(?s)a  CLAUDE.md:\d.*reserved for.*file saved 20.*b  CLAUDE.md:\d.*connected", person.screen
        )
        assert "a keep this  b that  d both  m merge  e edit" in person.footer
        await person.press(key)
    assert user.read_text() == "".join(line for line in ASKED.splitlines(True) if gone not in line)
    async with running() as person:
        await person.press("3")
        assert [finding.kind for finding in person.tab.items] == ["stale"]


async def test_a_batch_leaves_what_needs_an_answer_and_says_what_it_saved(home):
    text = RULES + "- The report is due 2020-06-01\n- The poster is due 2020-06-02\n"
    rules = write(home / ".claude/CLAUDE.md", text)
    async with running(size=(80, 24)) as person:
        await person.press("3", "A")
        assert "a fix 2" in person.footer and "d dismiss 3" in person.footer
        await person.press("a")
        assert rules.read_text() == RULES
        assert "Fixed 2 findings; 1 of the marked left" in person.status
        assert re.search(r"2 lines and about \d+ tokens less at each start of Claude Code", person.screen)
        await person.press("u")
        assert rules.read_text() == text and "tokens less" not in person.screen
        await person.press("A", "d")
        assert "All healthy" in person.screen
        await person.press("u")
        assert len(person.tab.items) == 3


async def test_a_redaction_stays_out_of_a_mixed_batch_and_asks_first(home):
    due = "- The report is due 2020-06-01\n"
    rules = write(home / ".claude/CLAUDE.md", f"# Rules\n{due}\n# Keys\n- The db password: hunter2Xk9$mQ7\n")
    async with running() as person:
        await person.press("3", "A", "a")
        assert due not in rules.read_text() and "hunter2" in rules.read_text()
        await person.press("a")
        assert "cannot be undone" in person.screen and "hunter2" in rules.read_text()
        await person.press("y")
        assert "hunter2" not in rules.read_text() and "to undo" not in person.status


async def test_settling_a_conflict_names_and_updates_the_copies(home):
    claude = write(
        home / ".claude/CLAUDE.md", "# Rules\n- Use Jest for unit tests\n- Use Vitest for unit tests\n"
    )
    codex = write(home / ".codex/AGENTS.md", "# Rules\n- Use Jest for unit tests\n")
    async with running(size=(160, 44)) as person:
        await person.press("3")
        assert "~/.codex/AGENTS.md" in person.screen
        await person.press("a" if "Vitest" in person.tab.current.sides[0].text else "b")
        assert claude.read_text() == codex.read_text() == "# Rules\n- Use Vitest for unit tests\n"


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
