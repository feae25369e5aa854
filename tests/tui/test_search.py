import threading

import pytest

from memo_tui.index import download
from memo_tui.index.switch import Switch
from memo_tui.tui.picker import Picker
from memo_tui.workspace import Workspace
from tests import searched
from tests.support import write
from tests.tui.driving import running
from tests.tui.test_picker import settle

FEAR = "scared of planes"


@pytest.fixture(autouse=True)
def kiln(home, monkeypatch):
    searched.lay_out(home, monkeypatch)


@pytest.fixture
def slow_model(model, monkeypatch):
    """A model that loads only while the event is set."""
    loads, load = threading.Event(), Switch.vectors
    loads.set()
    monkeypatch.setattr(Switch, "vectors", lambda switch: loads.wait(60) and load(switch))
    yield loads
    loads.set()


def texts(person):
    return [entry.text for entry in person.tab.listing.results]


async def test_a_result_shows_its_passage_and_opens_there(monkeypatch):
    opened = []
    monkeypatch.setattr(
        "memo_tui.tui.external_editor.edit_copy", lambda _, text, line: opened.append(line) or text
    )
    async with running((80, 24)) as person:
        await person.type("/damper")
        assert f"Never: {searched.PASSAGE[:20]}" in person.screen
        assert f"▌ - {searched.PASSAGE[:20]}" in person.screen and "Batch 3 " not in person.screen
        await person.press("enter", "o")
    assert opened == [searched.LINE]


async def test_a_note_is_listed_by_title_with_type_age_and_size():
    async with running() as person:
        await person.press("2")
        (row,) = (line for line in person.lines if "Kiln diary" in line and "KB" in line)
        assert "project · " in row and " · 7.4 KB" in row


async def test_near_results_are_marked_and_set_apart():
    async with running() as person:
        await person.type("/cats food brand")
        assert "No sure match" in person.screen and "≈ Has two cats" in person.screen


async def test_a_filter_is_named_while_it_is_unknown():
    async with running() as person:
        await person.type("/is:sta")
        assert "There is no filter is:sta" in person.screen
        await person.type("le")
        assert texts(person) == ["Deploy freeze until 2020-01-05"]


@pytest.mark.parametrize("keys", [(), ("enter",), ("down",)])
async def test_words_answer_first_and_meaning_moves_no_cursor(slow_model, keys):
    async with running() as person:
        slow_model.clear()
        person.burst("/", *FEAR, *keys)
        await person.drained()
        await person.until(lambda: person.tab.listing.request.query == FEAR)
        by_words, row = texts(person), person.tab.rows.cursor
        assert len(by_words) == 2 and "Afraid of flying" not in by_words and row == keys.count("down")
        slow_model.set()
        await person.settle()
        assert "Afraid of flying" in texts(person) and person.tab.rows.cursor == row
        assert not keys or texts(person)[: row + 1] == by_words[: row + 1]


async def test_a_key_typed_ahead_waits_for_meaning_when_no_word_matches(model):
    async with running() as person:
        person.burst("/", *"feline pets", "enter", "x")
        await person.settle()
        assert "Has two cats" not in [entry.text for entry in person.library.entries()]


async def test_the_app_works_while_it_fetches_and_then_finds_by_meaning(model_folder, monkeypatch):
    arrived = threading.Event()

    def fetch(_, counts):
        counts[:] = 5_000_000, 23_000_000
        return arrived.wait(60) and model_folder

    monkeypatch.setattr(download, "_fetch", fetch)
    async with running() as person:
        monkeypatch.delenv("MEMO_FETCH")
        person.session.snapshots.on_live()
        await person.sees("Fetching the search model: 5 of 23 MB")
        person.burst("/", *FEAR)
        await person.sees("Builds paper planes")
        arrived.set()
        await person.until(lambda: "Afraid of flying" in texts(person))
        await person.settle()
        assert person.status == ""


async def test_a_failed_fetch_gives_one_notice_and_a_choice_stands(home, monkeypatch):
    asked = []
    monkeypatch.delenv("MEMO_FETCH")
    monkeypatch.setattr(download, "_fetch", lambda name, _: asked.append(name) or 1 / 0)
    for notices in (True, False):
        async with running() as person:
            assert ("Searching by words only" in person.status) == notices
    write(home / ".config/memo-tui/config.toml", "semantic = false\n")
    async with running():
        assert len(asked) == 2


async def test_the_picker_takes_filters_and_meaning(model):
    with Workspace.open(live=True) as workspace:
        picker = Picker(workspace, "agent:code", {})
        async with picker.run_test() as pilot:
            await settle(pilot)
            assert "There is no filter agent:code" in str(picker.query_one("#status").content)
            await pilot.press("x")
            await settle(pilot)
            assert "Deploy only from main" in str(picker.query_one("#rows").content)
            await pilot.press("ctrl+u", *"feline pets", "enter")
            await settle(pilot)
    assert picker.return_value.text == "Has two cats"


async def test_the_other_tabs_take_the_same_filters(home):
    async with running() as person:
        write(home / ".codex/AGENTS.md", "- Deploy only from main\n- Squash merges\n")
        write(home / "kiln/CLAUDE.md", (home / "kiln/CLAUDE.md").read_text() + "- Lint first\n")
        await person.until(lambda: person.tab.rows.count == 2)
        await person.type("fagent:codex")
        assert [entry.text for entry in person.tab.items] == ["Squash merges"]
        await person.type("x")
        assert "There is no filter agent:codexx" in person.screen
        await person.press("escape")
        await person.main.action_show("health")
        await person.settle()
        await person.type("fis:stale")
        assert [finding.kind for finding in person.tab.items] == ["stale"]
        await person.type(" agent:codex")
        assert person.tab.items == []


async def test_a_long_fence_opens_on_the_line_that_matched(home):
    write(
        home / ".codex/AGENTS.md", "- Setup\n\n  ```\n" + "  make step\n" * 40 + "  tighten flange\n  ```\n"
    )
    async with running((80, 24)) as person:
        await person.type("/flange")
        assert any(
            "▌" in line and "tighten flange" in line and "make" not in line for line in person.lines[14:]
        )


async def test_what_words_found_stays_when_meaning_finds_nothing(model, monkeypatch):
    monkeypatch.setattr("memo_tui.index.fusion.NEAR", 1)
    async with running() as person:
        await person.type("/cats food brand")
        assert texts(person) == ["Has two cats"] and not person.tab.listing.tentative


async def test_a_result_from_a_nested_file_shows_its_folder(home):
    searched.nest(home)
    async with running((120, 36)) as person:
        await person.type("/pyrometer")
        assert any("Poll the" in line and "apps/panel/" in line for line in person.screen.splitlines())
