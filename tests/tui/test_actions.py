"""Actions have stable names, and their keys, hints and documentation follow one record."""

import re

import pytest

from memo_tui.tui.main_screen import key_groups
from memo_tui.tui.tabs import TABS
from tests.key_reference import PAGE, with_tables
from tests.support import TESTS, write
from tests.tui.driving import running

NAMES = {action.name for group in key_groups().values() for action in group}
STABLE_NAMES = """
accept decline decline_with_reason skip edit edit_outside retarget replace overrule expire trust mark
mark_all filter copy why suggest fold forget purge merge move share done reopen open cite sidebar
first_fix second_fix third_fix dismiss revert save_anyway undo redo search new show_review show_memories
show_health show_history projects refresh toggle_dark palette help suspend quit down up page_down page_up
first last next_pane previous_pane scroll_down scroll_up zoom back to_results next_result previous_result
clear_search save save_typed_anyway close_editor next_target choose_target new_line continue_outside
start_over condense show_agents next_agent previous_agent open_row rules save_file delete_line break_line
"""


def test_no_action_loses_its_name():
    assert set(STABLE_NAMES.split()) <= NAMES


def test_the_key_reference_is_up_to_date():
    page = PAGE.read_text("utf-8")
    assert page == with_tables(page), "run python -m tests.key_reference"


@pytest.mark.parametrize("tab", TABS)
def test_no_key_means_two_things_on_one_tab(tab):
    groups = key_groups([tab])
    actions = [*groups[tab.capitalize()], *groups["Everywhere"], *groups["Moving around"]]
    bound = [key for action in actions for key in action.keys.split()]
    assert len(bound) == len(set(bound))


def test_every_hint_names_an_action():
    source = "".join(path.read_text("utf-8") for path in (TESTS.parent / "memo_tui/tui").rglob("*.py"))
    asked = set(re.findall(r"""(?:keymap\.key|keymap\.keys_of|offer)\(["'](\w+)["']""", source))
    assert "undo" in asked and asked <= NAMES


async def test_a_rebound_action_moves_to_its_new_key_with_its_hints(project, home):
    write(home / ".config/memo-tui/config.toml", '[keys]\naccept = ["v"]\nundo = ["Z"]\n')
    async with running() as person:
        first = person.tab.current
        assert person.footer.split()[:2] == ["v", "accept"]
        await person.press("a", "y")
        assert first in person.library.waiting()
        await person.press("v")
        assert first.id not in [entry.id for entry in person.library.waiting()]
        assert "Z to undo" in person.status
        await person.press("?")
        assert re.search(r"\bv +Accept", person.screen)
