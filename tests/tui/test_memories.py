"""Browsing, searching and tidying what is stored."""

import os
import shlex
import shutil
import sys
import threading
import time

import pytest
from rich.cells import cell_len

from tests.support import snapshot, write
from tests.tui.driving import running

SECRET = "Password for staging: Fake-7Qx9-Zk21"


@pytest.fixture
def user(home):
    return write(home / ".katana/memory/user.md", "# User\n\n## Preferences\n- Apples\n- Bread\n")


@pytest.fixture
def editor(tmp_path, monkeypatch):
    """Makes $EDITOR a real program that runs a line of Python on `path`."""

    def use(line):
        script = write(
            tmp_path / "editor.py", f"import sys, pathlib\npath = pathlib.Path(sys.argv[-1])\n{line}"
        )
        monkeypatch.setenv("EDITOR", shlex.join([sys.executable, str(script)]))

    return use


def items(path):
    return [line[2:] for line in path.read_text("utf-8").splitlines() if line.startswith("- ")]


async def test_an_edit_and_its_undo_keep_a_line_that_came_meanwhile(user):
    async with running() as person:
        person.burst("2")
        await person.settle()
        await person.press("e")
        write(user, user.read_text() + "- Cheese\n")
        person.burst(*" and pearz", "backspace", "s", "enter")
        await person.settle()
        assert items(user) == ["Apples and pears", "Bread", "Cheese"]
        await person.press("u")
        assert items(user) == ["Apples", "Bread", "Cheese"]


async def test_an_edit_of_what_changed_meanwhile_is_refused_and_the_text_comes_back(user):
    async with running() as person:
        await person.press("2", "e")
        await person.type(" and pears")
        write(user, user.read_text().replace("Apples", "Avocados"))
        await person.press("enter")
        assert items(user) == ["Avocados", "Bread"]
        assert "✗ changed" in person.screen
        await person.press("e")
        assert "Apples and pears" in person.screen
        assert "Now reads   Avocados" in person.screen
        await person.press("enter")
        assert items(user) == ["Apples and pears", "Bread"]


async def test_quick_forgets_take_one_entry_each(user):
    write(user, user.read_text() + "- Cheese\n- Dates\n")
    async with running() as person:
        await person.press("2")
        await person.type("xxx")
        assert items(user) == ["Dates"]


async def test_a_burst_that_opens_the_search_is_all_text(project, home):
    before = snapshot(home)
    async with running() as person:
        await person.type("/add a dax")
        assert person.tab.typed == "add a dax"
    assert snapshot(home) == before


async def test_search_repairs_a_typo_and_arrows_move_through_the_results(project):
    async with running((80, 24)) as person:
        await person.type("/migraton")
        assert "for “migration”" in person.screen
        await person.press("down")
        assert person.tab.rows.cursor == 1
        await person.type(" zzqxv qqzzv vvzzq")
        await person.press("escape")
        assert "All memories" in person.screen


async def test_chinese_is_found_and_the_columns_stay_aligned(user):
    write(user, user.read_text() + "- 部署前先备份数据库\n- 重启nginx服务\n")
    async with running((80, 24)) as person:
        for query, text in (("备份", "部署前先备份数据库"), ("nginx", "重启nginx服务")):
            await person.type(f"/{query}")
            assert person.tab.current.text == text
            assert {cell_len(line) for line in person.lines} == {80}
            await person.press("escape")


async def test_a_slow_query_holds_up_no_newer_one(user, monkeypatch):
    async with running() as person:
        release, search = threading.Event(), person.workspace.catalog.search

        def slow_for_a(query, **options):
            assert query != "a" or release.wait(60)
            return search(query, **options)

        monkeypatch.setattr(person.workspace.catalog, "search", slow_for_a)
        await person.press("/")
        person.burst("a")
        await person.until(lambda: person.session.jobs.busy("rows"))
        person.burst(*"pples")
        await person.until(lambda: person.tab.listing.request.query == "apples")
        release.set()
        await person.settle()
        assert person.tab.listing.request.query == "apples"


async def test_brackets_and_escapes_are_only_text(home):
    texts = ["see [/var/log]", "[bold]x", "ends in [/", "red \x1b[31m alert"]
    log = write(home / ".katana/memory/sessions/[a].md", "# Notes\n")
    soul = write(home / ".katana/memory/soul.md", "# Soul\n\n## [/b]\n- First\n")
    write(log, "".join(f"- {text}\n" for text in texts))
    async with running() as person:
        for text in texts:
            shown = text.replace("\x1b", "␛")
            write(soul, f"{soul.read_text()}- {text}\n")
            await person.until(lambda: person.tab.items)
            await person.settle()
            assert person.screen.count(shown) >= 2
            await person.press("c", "w", "escape", "e")
            assert person.app.clipboard == shown
            assert shown in person.screen
            await person.press("escape", "a", "u", "U", "4")
            assert shown in person.screen
            await person.press("1")
        await person.press("2")
        assert "[a].md" in person.screen
        await person.type("/[/var/log]")
        assert "see [/var/log]" in person.screen
        assert "\x1b" not in person.screen


async def test_every_version_of_a_replaced_file_shows_and_the_cursor_stays(home):
    def log(version):
        newer = "".join(f"## 2026-12-2{at} — x\nVersion {at}\n\n" for at in range(version, 0, -1))
        return f"{newer}## 2026-12-02 — x\nAnchor\n\n## 2026-12-01 — x\nOldest\n"

    work = write(home / ".katana/memory/work.md", log(0))
    async with running() as person:
        await person.press("2")
        for version in (1, 2, 3):
            os.replace(write(work.with_name("work.md.tmp"), log(version)), work)
            await person.sees(f"Version {version}")
            assert person.tab.current.text == "Anchor"
            assert ".tmp" not in person.screen
        shutil.rmtree(work.parent)
        await person.sees("No memories yet")
        write(work, log(4))
        await person.sees("Version 4")
        assert person.tab.current.text == "Anchor"


async def test_the_app_goes_quiet_after_a_write_while_a_transcript_grows(project, home, monkeypatch):
    transcript = next((home / ".claude/projects").glob("*/*.jsonl"))
    for number in range(500):
        write(transcript.parent / f"memory/note-{number}.md", f"Note number {number}\n")
    async with running() as person:
        await person.press("a")
        await person.pilot.pause(0.5)
        await person.press("3", "1")
        reloads = []
        monkeypatch.setattr(person.session.snapshots, "on_reload", lambda: reloads.append(time.monotonic()))
        for _ in range(10):
            with transcript.open("a") as file:
                file.write("{}\n")
            await person.pilot.pause(0.05)
        assert reloads == []


async def test_a_long_list_is_read_only_where_it_is_looked_at(home):
    write(home / ".katana/memory/user.md", "".join(f"- Entry {number}\n" for number in range(3000)))
    async with running() as person:
        await person.press("2", "G")
        await person.sees("Entry 2999")
        assert "3,000 of 3,000" in person.screen
        assert sum(map(len, person.tab.listing.pages.values())) < 1000


async def test_a_line_marks_where_the_agent_stops_loading(project, home):
    index = next((home / ".claude/projects").glob("*/memory/MEMORY.md"))
    write(index, "".join(f"- Fact {number}\n" for number in range(1, 204)))
    async with running() as person:
        await person.press("2")
        await person.press("pagedown", "pagedown")
        await person.go_to("Fact 200")
        await person.press("j")
        at = next(at for at, line in enumerate(person.lines) if "stops loading here" in line)
        assert "Fact 200" in person.lines[at - 1]
        assert "Fact 201" in person.lines[at + 1]


async def test_new_shows_what_goes_where_and_tab_changes_it(project, home):
    async with running() as person:
        await person.press("+")
        await person.type("Always answer without emoji")
        assert "soul.md" in person.screen
        assert "+ - NEW: Always answer without emoji" in person.screen
        await person.press("tab", "enter")
    assert "without emoji" in (home / ".katana/memory/user.md").read_text("utf-8")
    assert "without emoji" not in (home / ".katana/memory/soul.md").read_text("utf-8")


async def test_new_work_outside_a_project_asks_for_one(home):
    async with running() as person:
        person.burst("+", *"Fixed the login bug and shipped the release", "enter", *"portal", "enter")
        await person.settle()
    assert "— portal\nFixed the login bug" in (home / ".katana/memory/work.md").read_text("utf-8")


async def test_a_secret_is_refused_until_the_person_overrides(user):
    async with running() as person:
        await person.press("2")
        person.burst("e", "ctrl+u", *SECRET, "enter")
        await person.settle()
        assert items(user) == ["Apples", "Bread"]
        await person.press("!" if len(person.app.screen_stack) == 1 else "ctrl+g")
        assert items(user) == [SECRET, "Bread"]
        assert "Zk21" not in person.screen
        await person.press("e", "y")
        assert SECRET in person.screen


async def test_closing_the_editor_keeps_the_text(user):
    async with running() as person:
        person.burst("+", *"Half a thought", "escape", "+")
        await person.settle()
        assert "Half a thought" in person.screen


async def test_marked_memories_merge_after_a_preview(user):
    async with running() as person:
        await person.press("2", "space", "space", "m")
        await person.type(" and bread")
        assert "- - Bread" in person.screen
        assert items(user) == ["Apples", "Bread"]
        await person.press("enter")
        assert items(user) == ["Apples and bread"]


async def test_move_and_copy_to_an_agent_that_lacks_it(project, home):
    async with running() as person:
        await person.press("2")
        await person.go_to("Calm, brief")
        person.burst("T", *"gemini", "enter", "enter")
        await person.settle()
        assert "known to Gemini" in person.screen
        person.burst("t", *"user.md", "enter", *"Manner", "enter")
        await person.settle()
    assert "Calm, brief" in (home / ".gemini/GEMINI.md").read_text("utf-8")
    assert "Calm, brief" in (home / ".katana/memory/user.md").read_text("utf-8").split("## Manner")[1]
    assert "Calm, brief" not in (home / ".katana/memory/soul.md").read_text("utf-8")


async def test_only_y_confirms_a_purge(user):
    async with running() as person:
        await person.press("2", "X", "enter")
        assert items(user) == ["Apples", "Bread"]
        await person.press("X", "y")
        assert items(user) == ["Bread"]


async def test_the_outside_editor_works_on_a_copy_and_its_change_can_be_undone(user, editor):
    before = user.read_bytes()
    editor(f"assert str(path) != {str(user)!r}\npath.write_text(path.read_text().replace('Apples', 'Figs'))")
    async with running() as person:
        for key in "oE":
            await person.press("2", key)
            assert items(user) == ["Figs", "Bread"]
            await person.press("u")
            assert user.read_bytes() == before


async def test_an_editor_that_fails_changes_nothing(user, editor):
    editor("path.write_text('- Ruined'); sys.exit(3)")
    async with running() as person:
        await person.press("2", "o")
        assert "nothing was changed" in person.status
        assert items(user) == ["Apples", "Bread"]
