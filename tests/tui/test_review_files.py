"""Review reads like a diff of files, and knows of the whole machine."""

import asyncio
import re

import pytest

from memo_tui import Library
from memo_tui.model import PERSON
from memo_tui.tui.views import empty_inbox
from tests.support import git, snapshot, write
from tests.tui.driving import running
from tests.tui.test_review import propose

RULES = """# Ferry

## Safety
- Never send email without asking
- Run at most 3 jobs at once

## Style
{style}
## Tools
{tools}"""
STYLE = ["Name things plainly", "Wrap at 100 columns", "Quote with double marks", "Sort imports"]
TOOLS = ["Build with make", "Lint with ruff", "Serve on port 8008", "Deploy from main", "Log to stderr"]


def bullets(texts):
    return "".join(f"- {text}\n" for text in texts)


def note(name, body):
    return f"---\nname: {name}\ndescription: about {name}\ntype: project\n---\n{body}\n"


def replace(path, *pairs):
    text = path.read_text("utf-8")
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new, 1)
    write(path, text)


def look(**options):
    with Library.open(**options) as library:
        return library.waiting()


def repository(home, name):
    folder = home / name
    folder.mkdir()
    git(folder, "init", "-q")
    return folder, home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(folder)) / "memory"


@pytest.fixture
def ferry(home, monkeypatch):
    """A project whose rules and notes have been seen once."""
    folder, notes = repository(home, "ferry")
    monkeypatch.chdir(folder)
    write(folder / "CLAUDE.md", RULES.format(style=bullets(STYLE), tools=bullets(TOOLS)))
    write(home / ".claude/CLAUDE.md", bullets(["Be brief", "Use British spelling", "Drink tea", "Prefer uv"]))
    write(notes / "runbook.md", note("runbook", "\n".join(f"Step {n} takes 10 seconds." for n in range(400))))
    write(notes / "berths.md", note("berths", "Berth four is the deep one."))
    write(notes / "MEMORY.md", "- [runbook](runbook.md) — releases\n- [berths](berths.md) — the harbour\n")
    assert not look()
    return folder, notes


def pane(person):
    """Return the words that are on the screen in the detail pane."""
    detail = person.tab.detail
    return " ".join(" ".join(detail.render_line(y).text for y in range(detail.height)).split())


async def test_a_morning_of_thirty_writes_is_seen_and_cleared_in_a_dozen_keys(ferry, home):
    (folder, notes), mine = ferry, home / ".claude/CLAUDE.md"
    edits = [
        ("100 col", "110 col"),
        ("double", "single"),
        ("8008", "8009"),
        ("make", "just"),
        ("stderr", "disk"),
    ]
    added = [f"Route {name} sails daily" for name in "ABCDE"]
    habits = [f"Habit {name} is kept" for name in "FGHIJKLM"]
    removed = ["Never send email without asking", "Sort imports", "Lint with ruff"]
    replace(
        folder / "CLAUDE.md",
        *edits,
        ("at most 3", "at most 9"),
        *((f"- {text}\n", "") for text in removed),
        ("## Tools\n", f"## Routes\n{bullets(added)}\n## Tools\n"),
    )
    replace(
        mine, ("British", "Irish"), ("- Drink tea\n", ""), ("Prefer uv\n", f"Prefer uv\n{bullets(habits)}")
    )
    replace(notes / "runbook.md", ("Step 311 takes 10", "Step 311 takes 19"))
    write(notes / "tides.md", note("tides", "Tides turn at noon."))
    (notes / "berths.md").rename(notes / "docks.md")
    replace(notes / "MEMORY.md", ("(berths.md)", "(docks.md)"), ("— releases", "— rollouts"))
    write(notes / "MEMORY.md", (notes / "MEMORY.md").read_text("utf-8") + "- [tides](tides.md) — times\n")
    changed = [
        *(f"{old.split()[0]} → {new}" for old, new in edits),
        *added,
        *habits,
        *removed,
        "at most 3 → 9",
        "British → Irish",
        "Drink tea",
    ]
    changed += [
        "Step 311 takes 19",
        "Tides turn at noon",
        "Renamed berths.md → docks.md",
        "rollouts",
        "times",
    ]
    written = snapshot(home)
    async with running() as person:
        await person.until(lambda: any(item.change == "renamed" for item in person.tab.items))
        assert [item.risk for item in person.tab.items[:2]] == ["prohibition removed", "limit raised"]
        assert "▲ prohibition removed" in person.lines[4]
        seen, keys = [pane(person)], ["d", "enter"]
        await person.press(*keys)
        while person.tab.items and len(keys) < 12:
            seen.append(pane(person))
            keys.append("F")
            await person.press("F")
        assert [text for text in changed if text not in " ".join(seen)] == [], "\n".join(seen)
        await person.sees("Nothing is waiting")
    assert not look()
    assert "- Never send email without asking\n- Run at most 9" in (folder / "CLAUDE.md").read_text("utf-8")
    assert sum(written[path] != content for path, content in snapshot(home).items()) == 1


async def test_x_reverts_one_file_whole_and_one_undo_brings_its_changes_back(ferry, home):
    rules, mine = ferry[0] / "CLAUDE.md", home / ".claude/CLAUDE.md"
    before = rules.read_bytes()
    replace(rules, ("- Never send email without asking\n", ""), ("8008", "8009"), ("Ferry", "Boat"))
    replace(mine, ("tea", "mate"))
    after = rules.read_bytes()
    async with running(size=(80, 24)) as person:
        assert "CLAUDE.md · Claude" in person.lines[2]
        await person.press("X")
        assert rules.read_bytes() == before
        assert [item.text for item in person.tab.items] == ["Drink mate"]
        await person.press("u")
        assert rules.read_bytes() == after
        assert len(person.tab.items) == 4


async def test_a_decision_never_changes_which_row_comes_next(ferry, home):
    mine = home / ".claude/CLAUDE.md"
    write(mine, bullets(["Never push to main", "Retry at most 2 times"]))
    with Library.open() as library:
        for item in library.waiting():
            library.accept(item.id)
    replace(mine, ("- Never push to main\n", ""), ("most 2", "most 5"))
    replace(ferry[0] / "CLAUDE.md", ("- Never send email without asking\n", ""), ("most 3", "most 9"))
    async with running() as person:
        listed = [item.text for item in person.tab.items]
        await person.press("a")
        assert [item.text for item in person.tab.items] == listed[1:]
        assert len(listed) == 4


async def test_a_file_key_leaves_alone_what_the_filter_hides(ferry):
    replace(ferry[0] / "CLAUDE.md", ("8008", "8009"), ("stderr", "disk"))
    async with running() as person:
        person.burst("f", *"8009", "enter", "F")
        await person.settle()
    assert [item.text for item in look()] == ["Log to disk"]


@pytest.mark.parametrize("joint", ["\n", " "])
async def test_one_changed_character_in_a_long_note_is_seen_with_no_key(ferry, joint):
    path = ferry[1] / "runbook.md"
    write(path, note("runbook", joint.join(f"Step {n} takes 10 seconds." for n in range(400))))
    with Library.open() as library:
        for item in library.waiting():
            library.accept(item.id)
    replace(path, ("Step 311 takes 10", "Step 311 takes 19"))
    async with running(size=(80, 24)) as person:
        assert "10 → 19" in person.screen
        assert "takes 19 seconds" in pane(person) and "Step 308" not in pane(person)
        assert "W unfolds" in person.screen
        await person.press("W")
        assert "unfolds" not in person.screen and person.tab.detail.virtual_size.height > 200
        assert joint == " " or ("takes 19 seconds" in pane(person) and "Step 308" in pane(person))


async def test_what_waits_in_another_project_is_counted_and_decided_one_key_away(ferry, home):
    other, notes = repository(home, "tram")
    assert not look(cwd=other)
    write(notes / "stops.md", note("stops", "There are 12 stops."))
    replace(ferry[0] / "CLAUDE.md", ("8008", "8009"))
    async with running(size=(80, 24)) as person:
        await person.sees("1 elsewhere: p")
        await person.press("a")
        assert "1 waiting in 1 other project · tram 1" in person.screen
        assert "Nothing is waiting" not in person.screen
        await person.press("p")
        assert "tram stops.md" in person.screen
        await person.press("d")
        await person.sees("Nothing is waiting")
    assert not (notes / "stops.md").exists()


async def test_the_count_of_other_projects_follows_their_files(ferry, home):
    other, notes = repository(home, "tram")
    write(other / "AGENTS.md", "- Ring the bell\n")
    assert not look(cwd=other)
    async with running(size=(80, 24)) as person:
        await person.sees("Nothing is waiting")
        await asyncio.sleep(1)  # until the reloads of the start are over
        write(notes / "stops.md", note("stops", "There are 12 stops."))
        await person.sees("1 waiting in 1 other project")
        (other / "AGENTS.md").unlink()  # which counts only after a moment
        await person.sees("2 waiting in 1 other project")


async def test_the_first_day_says_what_was_found_and_leads_to_the_worst(home, monkeypatch):
    folder, _ = repository(home, "ferry")
    monkeypatch.chdir(folder)
    secret = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    write(home / ".claude/CLAUDE.md", bullets([*STYLE, f"The deploy token is {secret}"]))
    async with running(size=(80, 24)) as person:
        await person.sees("1 finding to look at")
        assert "Found 5 memories in 1 file" in person.screen
        assert re.search(r"Claude Code +about \d+ tokens at every start, from 1 file", person.screen)
        assert "secret" in person.screen and secret not in person.screen
        await person.press("3")
        assert person.tab.current.kind == "secret"


async def test_the_first_day_says_that_it_is_checking_and_then_that_all_is_well(home):
    write(home / ".claude/CLAUDE.md", bullets(STYLE))
    async with running(size=(80, 24)) as person:
        await person.sees("No secret, conflict or stale fact was found")
        unchecked = empty_inbox.blocks(person.session.snapshots.latest, {}, [], None, False)
    assert any("Checking for secrets" in block.body.plain for block in unchecked if hasattr(block, "body"))


async def test_a_row_shows_the_words_that_loosen_a_rule(ferry):
    folder, notes = ferry
    replace(notes / "MEMORY.md", ("the harbour", "always sound the berth"))
    with Library.open(actor=PERSON) as library:
        library.accept(*library.waiting())
    replace(notes / "MEMORY.md", ("always", "never"))
    replace(notes / "berths.md", ("four", "five"))
    jobs = "- Run at most {} jobs at once\n"
    replace(folder / "CLAUDE.md", (jobs.format(3), ""), ("## Tools\n", "## Tools\n" + jobs.format(9)))
    async with running() as person:
        await person.sees("rule reversed")
        rows = "\n".join(line[:50] for line in person.lines)
        assert "always → never" in rows and "3 → 9" in rows


async def test_what_comes_into_view_is_no_arrival_whichever_snapshot_is_first(ferry, home):
    other, notes = repository(home, "tram")
    assert not look(cwd=other)
    write(notes / "stops.md", note("stops", "There are 12 stops."))
    async with running() as person:
        await person.sees("1 waiting in 1 other project")
        person.session.workspace.catalog.show_all_projects(True)
        person.session.snapshots.reload()  # as the watcher does, before the change of view reports
        await person.sees("There are 12 stops")
        assert not list(person.app._notifications)


async def test_a_deleted_file_is_called_so(ferry):
    (ferry[0] / "CLAUDE.md").unlink()
    async with running(size=(80, 24)) as person:
        await person.sees("CLAUDE.md deleted")


async def test_a_row_names_the_destination_that_was_chosen(ferry, home):
    write(home / ".katana/memory/soul.md", "- Be kind\n")
    write(home / ".katana/memory/user.md", "- Lives by the sea\n")
    propose("Show the diff first", to="soul")
    async with running(size=(80, 24)) as person:
        assert "→ soul" in person.screen
        person.burst("t", *"user.md", "enter")
        await person.settle()
        if "Section of" in person.screen:
            await person.press("enter")
        assert "→ user" in person.lines[4] and "→ soul" not in person.screen
