"""A key does what the screen says, and nothing to what it does not show."""

import asyncio
import threading

import pytest

from memo_tui import Library
from memo_tui.review.inbox import Review
from tests.support import write
from tests.tui.driving import running

TOKEN = "ghp_" + "aB3dE5gH7jK9mN1pQ3sT5vW7yZ9bC1dE3fG5"


def texts(entries):
    return {entry.text for entry in entries}


async def test_a_search_clears_the_marks_that_it_would_hide(project):
    async with running() as person:
        await person.press("2", "g")
        before = texts(person.library.entries())
        person.burst("space", "/", *"Postgres", "enter")
        await person.settle()
        shown = person.tab.current
        await person.press("x")
        assert before - texts(person.library.entries()) == {shown.text}


async def test_a_filter_unmarks_the_rows_that_it_hides(project):
    async with running() as person:
        before = texts(person.library.waiting())
        person.burst("space", "space", "f", *"hermes", "enter")
        await person.settle()
        assert "Unmarked" in person.status
        shown = person.tab.current
        await person.press("d")
        assert before - texts(person.library.waiting()) == {shown.text}


@pytest.mark.parametrize("key", ["e", "E", "m", "D"])
async def test_text_for_a_box_that_did_not_open_is_not_run(project, key):
    async with running() as person:
        await person.press("2")
        await person.go_to("m-011")
        person.burst(key, *" just fix this", "enter", "x")
        await person.settle()
        assert "ignored" in person.status
        assert not any(one.undoable for one in person.library.history())
        row = person.tab.rows.cursor
        await person.press("j")
        assert person.tab.rows.cursor == row + 1


async def test_a_slow_write_says_so(project, monkeypatch):
    released, decline = threading.Event(), Review.decline
    monkeypatch.setattr(
        Review, "decline", lambda *args, **named: released.wait(30) and decline(*args, **named)
    )
    async with running() as person:
        person.burst("d")
        await person.sees("Waiting to write")
        released.set()
        await person.settle()
        assert person.status.startswith("✓")


async def test_a_refusal_is_counted_until_it_is_dealt_with(project):
    async with running((80, 24)) as person:
        stuck = await person.go_to("answers 429")
        person.session.writes.add(lambda: person.library.accept(stuck), on=[stuck], leaving=True)
        await person.settle()
        await person.press("g", "d")
        assert person.status.startswith("✗ 1 refused · ✓")
        await person.press("2")
        assert person.status == "✗ 1 refused · esc dismisses"
        await person.press("1")
        await person.go_to("answers 429")
        await person.press("d")
        assert "refused" not in person.status


async def test_quick_arrivals_add_up_in_a_toast_that_covers_no_key(project):
    async with running((80, 24)) as person:
        await person.press("e")
        for count, text in enumerate(("Coffee after lunch", "Tea before standup"), 1):
            with Library.open() as library:
                await asyncio.to_thread(library.remember, text, to="user")
            await person.until(lambda count=count: f"{count} new in Review" in person.lines[0])
        assert "enter accept" in person.screen


async def test_the_screen_is_drawn_again_after_a_suspension(home, monkeypatch):
    async with running() as person:
        drawn = []
        monkeypatch.setattr(person.app, "_display", lambda _, update: drawn.append(type(update).__name__))
        person.app.app_resume_signal.publish(person.app)
        await person.until(lambda: "LayoutUpdate" in drawn, 10)


async def test_m_asks_which_of_three_duplicates_survives(home):
    line = "- Keep every commit small and focused\n"
    headings = "Rules", "Notes", "General"  # others would name different subjects
    rules = write(home / ".claude/CLAUDE.md", "".join(f"## {name}\n\n{line}\n" for name in headings))
    async with running() as person:
        await person.press("3")
        assert "a merge here  b there" in person.footer
        assert "a  CLAUDE.md:3" in person.screen and "b  CLAUDE.md:7" in person.screen
        await person.press("m", "down", "enter")
    assert rules.read_text("utf-8").count(line) == 1
    assert f"## Notes\n\n{line}" in rules.read_text("utf-8")


async def test_an_over_budget_store_warns_and_its_fix_counts_what_it_forgets(project, home):
    (index,) = home.glob(".claude/projects/*tide-api/memory/MEMORY.md")
    write(index, "".join(f"- note {number} about zq{number * 7919}\n" for number in range(216)))
    async with running((80, 24)) as person:
        await person.press("2")
        assert any("Claude ti" in line and "!" in line[:23] for line in person.lines)
        await person.press("3", "f", *"budget", "enter")
        assert "x forget 16" in person.footer


async def test_editing_a_removal_keeps_the_memory_and_says_so(project, home):
    async with running() as person:
        await person.go_to("e5a2186c")
        assert "− lantern-web CI" in person.screen
        await person.press("e")
        assert "Reword and keep" in person.screen
        await person.press("enter")
        assert person.tab.current.id == "e5a2186c"
        person.burst("e", *" Twice.", "enter")
        await person.settle()
    assert "rerun it once. Twice." in (home / ".hermes/memories/MEMORY.md").read_text("utf-8")


async def test_the_editor_asks_before_it_shows_a_secret(home):
    write(home / ".claude/CLAUDE.md", f"- The token is {TOKEN}\n")
    async with running() as person:
        await person.press("2")
        person.burst("e", *" my text")
        await person.settle()
        assert "Show the secret?" in person.screen
        assert TOKEN not in person.screen
        await person.press("y")
        assert TOKEN in person.screen


async def test_a_receipt_quotes_the_text_and_stays_on_its_tab(project):
    async with running((80, 24)) as person:
        await person.press("2")
        assert "Katana · soul.md" in person.lines[2]
        await person.press("x")
        assert "“You are a coding" in person.status
        await person.press("1")
        assert person.status == ""
        await person.press("d")
        assert "“In tide-api, wrap Python" in person.status
        await person.press("!")
        assert "nothing to save anyway" in person.status


async def test_a_search_covers_every_store_and_escape_stays_on_the_result(project):
    async with running() as person:
        await person.press("2", "h", "j", "/")
        await person.type("metric units")
        hit = person.tab.current
        assert hit.source != "katana"
        await person.press("escape")
        assert person.tab.rows.count == person.session.snapshots.latest.stored
        assert person.tab.current.id == hit.id


async def test_the_first_memory_is_in_view_in_its_preview(home):
    async with running((80, 24)) as person:
        await person.press("+")
        await person.type("I live in Leith")
        assert any("│ + " in line and "Leith" in line for line in person.lines), person.screen
