"""What holds on every tab: keys and their documentation, themes, the mouse, small terminals."""

import os
import random
import subprocess
import sys

import pytest

from memo_tui.tui import keymap
from memo_tui.tui.app import MemoApp
from memo_tui.tui.main_screen import key_groups
from memo_tui.tui.tabs import TABS
from tests.support import write
from tests.tui.driving import running


def test_the_first_frame_needs_no_editor_and_no_other_tab():
    code = "import sys, memo_tui.tui.app; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    late = {"textual.widgets._text_area", "memo_tui.tui.tabs.memories", "watchfiles", "rapidfuzz"}
    assert not late & set(loaded.split())


async def test_the_footer_has_only_keys_that_work_and_the_others_explain_themselves(project):
    async with running((140, 30), demo=True) as person:
        assert "DEMO" in person.lines[0]
        assert "expire" not in person.footer
        await person.press("x")
        assert "does not work on s-044" in person.status
        await person.go_to("uv sync")
        assert "x expire" in person.footer
        await person.press("?")
        assert "Decline with a reason" in person.screen


async def test_the_mouse_picks_rows_tabs_and_footer_keys(project, home):
    async with running() as person:
        await person.pilot.click(offset=(10, 7))
        assert person.tab.current.id == "s-042"
        await person.pilot.click(offset=(person.footer.index("decline"), 35))
        await person.settle()
        assert "always use pnpm" in (home / ".amplifier-memory/declined.md").read_text("utf-8")
        await person.pilot.click(offset=(person.lines[0].index("History"), 0))
        await person.settle()
        assert person.main.showing == "history"


async def test_a_theme_from_the_palette_is_tried_on_and_remembered(home):
    async with running() as person:
        person.burst("ctrl+p", *"theme", "enter", *"nord")
        await person.settle()
        assert person.app.theme == "nord"
        await person.press("escape")
        assert person.app.theme == "memo-dark"
        await person.press("ctrl+t")
    async with running() as person:
        assert person.app.theme == "memo-light"


async def test_an_unknown_theme_names_the_valid_ones(home):
    write(home / ".config/memo-tui/config.toml", 'theme = "plaid"\n')
    async with running() as person:
        assert "plaid" in person.status
        assert "memo-light" in person.status


async def test_no_color_leaves_no_colour(project, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with running() as person:
        styles = [part.style for line in person.app.screen._compositor.render_strips() for part in line]
        colours = {colour for style in styles if style for colour in (style.color, style.bgcolor) if colour}
        assert all(colour.is_default for colour in colours)
        assert "▌" in person.screen


async def test_p_shows_other_projects(project):
    async with running() as person:
        stored = person.session.snapshots.latest.stored
        await person.press("p")
        assert person.session.snapshots.latest.stored > stored
        assert "all projects" in person.lines[0]


@pytest.mark.timeout(3600 if os.environ.get("MEMO_SOAK") else 300)
@pytest.mark.parametrize("only", [None, "agents"])
async def test_no_run_of_keys_clicks_and_resizes_breaks_it(project, monkeypatch, only):
    monkeypatch.setenv("EDITOR", f"{sys.executable} -c pass")
    monkeypatch.setattr(MemoApp, "action_quit", lambda self: None)  # the palette offers it too
    chance = random.Random(int(os.environ.get("MEMO_SEED", 7)))
    groups = key_groups([only] if only else TABS)
    if only:  # without the keys that lead away
        groups["Everywhere"] = groups[only.capitalize()]
    bound = [key for group in groups.values() for action in group for key in action.keys.split()]
    typed = [keymap.shown(key) if keymap.shown(key) in "?/+!:*[]" else key for key in bound]
    choices = typed + ["escape", "enter"] * 8 + ["backspace", "[", "备", '"', "\\", "u", "u", "u"]
    async with running() as person:
        await person.press(keymap.key(f"show_{only or 'review'}"))
        for _ in range(int(os.environ.get("MEMO_KEYS", 10_000 if os.environ.get("MEMO_SOAK") else 250)) // 5):
            person.burst(*chance.choices(choices, k=5))
            await person.drained()
            if chance.random() < 0.1:
                await person.pilot.resize_terminal(chance.randint(40, 170), chance.randint(10, 45))
            if chance.random() < 0.1:
                await person.settle()
                await person.pilot.click(offset=(chance.randrange(40), chance.randrange(9)))
        await person.settle()
        await person.press(*["escape"] * 4, "1")
        assert "Review" in person.lines[0]
        assert person.workspace.catalog.problems() == []


async def test_a_query_longer_than_its_field_scrolls_to_the_cursor(home):
    async with running((40, 12)) as person:
        await person.press("/")
        await person.type("first " + "word " * 10 + "last")
        await person.until(lambda: "word last" in person.lines[1])
        await person.press("home")
        await person.until(lambda: "first word" in person.lines[1])
