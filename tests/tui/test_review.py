"""Clearing the inbox."""

import json

from memo_tui import Library
from memo_tui.model import agent
from tests.support import git, snapshot, write
from tests.tui.driving import running


def propose(text, **options):
    with Library.open(actor=agent("codex")) as library:
        return library.remember(text, **options)


def append(path, text):
    with path.open("a", encoding="utf-8", newline="") as file:
        file.write(text)


async def test_accept_decline_skip_and_edit_reach_the_files_and_undo_gives_the_bytes_back(project, home):
    store, before = home / ".amplifier-memory", snapshot(home)
    commits = int(git(store, "rev-list", "--count", "HEAD"))
    async with running() as person:
        assert person.tab.current.id == "s-044"  # it contradicts a rule, so it leads
        person.burst("s", "a", "d", "e", *" please", "enter")
        await person.settle()
        memory, inbox = (store / "MEMORY.md").read_text("utf-8"), (store / "inbox.md").read_text("utf-8")
        assert "[m-020] In tide-api, log with structured fields" in memory
        assert "always use pnpm" in (store / "declined.md").read_text("utf-8")
        assert "out of log messages please\n" in memory
        assert [name for name in ("s-041", "s-042", "s-044", "s-045") if name in inbox] == ["s-044"]
        assert int(git(store, "rev-list", "--count", "HEAD")) >= commits + 3
        assert "u to undo" in person.status
    async with running() as person:
        await person.type("uuu")
        assert snapshot(home) == before
        await person.press("U")
        assert "[m-020]" in (store / "MEMORY.md").read_text("utf-8")


async def test_the_detail_has_what_the_decision_needs_and_r_replaces_the_old_rule(project, home):
    async with running() as person:
        await person.go_to("s-042")
        assert all(text in person.screen for text in ("Similar", "m-005", "+ - [m-020]", "Read by"))
        await person.go_to("s-044")
        assert all(text in person.screen for text in ("Contradicts", "m-004", "100 is too tight"))
        await person.press("r")
    memory = (home / ".amplifier-memory/MEMORY.md").read_text("utf-8")
    assert "at 120 columns" in memory
    assert "at 100 columns" not in memory


async def test_a_reason_is_kept_with_a_decline(project, home):
    async with running() as person:
        person.burst("D", *"we add no logs", "enter")
        await person.settle()
    assert "we add no logs" in (home / ".amplifier-memory/declined.md").read_text("utf-8")


async def test_t_changes_the_file_and_the_section(project, home):
    propose("Answer in haiku on Fridays", to="work", project="tide-api")
    async with running() as person:
        await person.go_to("haiku")
        person.burst("t", *"soul", "enter", *"vibe", "enter")
        await person.settle()
        assert "soul.md › Vibe" in person.screen
        await person.press("a")
    assert "haiku" in (home / ".katana/memory/soul.md").read_text("utf-8").split("## Vibe")[1].split("##")[0]


async def test_each_of_twenty_quick_keys_decides_one_item_and_the_outdated_one_writes_nothing(home):
    memory = write(home / ".hermes/memories/MEMORY.md", "Start")
    for number in range(240):
        payload = {"action": "add", "target": "memory", "content": f"Fact {number:03}"}
        if number == 7:
            payload |= {"action": "replace", "old_text": "Long gone"}
        item = {"id": f"{number:08x}", "subsystem": "memory", "created_at": 1_790_000_000 + number}
        write(home / f".hermes/pending/memory/{number:08x}.json", json.dumps(item | {"payload": payload}))
    async with running() as person:
        await person.type("a" * 20)
        expected = ["Start", *(f"Fact {number:03}" for number in range(20) if number != 7)]
        assert memory.read_text("utf-8").strip().split("\n§\n") == expected
        assert "Review 221" in person.screen
        assert person.tab.current.text == "Fact 020"
        assert "outdated" in person.screen


async def test_a_hundred_outside_changes_are_accepted_together_and_undone_together(project, home):
    soul = home / ".katana/memory/soul.md"
    async with running() as person:
        waiting = len(person.tab.items)
        append(soul, "".join(f"- Rule number {number}\n" for number in range(100)))
        await person.until(lambda: len(person.tab.items) == waiting + 100)
        person.burst("f", *"soul.md", "enter", "A")
        await person.settle()
        assert "accept 100" in person.footer
        await person.press("a", "escape")
        assert len(person.tab.items) == waiting
        await person.press("u")
        assert len(person.tab.items) == waiting + 100
    assert soul.read_text("utf-8").count("Rule number") == 100


async def test_an_outside_change_shows_both_texts_and_decline_puts_the_old_one_back(project, home):
    user = home / ".katana/memory/user.md"
    before = user.read_bytes()
    async with running() as person:
        user.write_bytes(before.replace(b"direct, examples", b"terse, examples"))
        await person.until(lambda: any(entry.kind == "changed" for entry in person.tab.items))
        await person.go_to("terse")
        assert "- Communication style: direct" in person.screen
        assert "+ Communication style: terse" in person.screen
        await person.press("d")
    assert user.read_bytes() == before


async def test_an_arrival_moves_no_cursor_and_spoils_no_edit(project, home):
    async with running() as person:
        await person.press("a", "u")
        propose("Coffee after lunch", to="user")
        await person.sees("Coffee")
        assert person.tab.current.id == "s-044"
        person.burst("e", *" now")
        await person.settle()
        propose("Tea before standup", to="user")
        await person.until(lambda: any("Tea" in entry.text for entry in person.tab.items))
        assert person.tab.current.id == "s-044"
        await person.sees("1 new in Review")
        person.burst(*" too", "enter")
        await person.settle()
    assert "120 columns now too\n" in (home / ".amplifier-memory/MEMORY.md").read_text("utf-8")


async def test_missing_evidence_is_asked_for(project):
    propose("The tide gauge at Dover reports in UTC", to="soul")
    async with running() as person:
        await person.go_to("Dover")
        person.burst("t", *"aios", "enter", "a")
        await person.sees("Where it can be checked")
        person.burst(*"src/gauges.py:12", "enter")
        await person.settle()
    last = (project / ".aios/memo/file/events.jsonl").read_text("utf-8").splitlines()[-1]
    assert "Dover" in last
    assert "src/gauges.py:12" in last


async def test_an_empty_inbox_says_so_and_offers_the_transcripts(project):
    async with running() as person:
        await person.press("A", "d")
        assert "Nothing is waiting" in person.screen
        assert "S suggest" in person.footer
        assert "accept" not in person.footer
        await person.press("S")
        assert len(person.tab.items) == 4


async def test_quitting_waits_for_the_writes(project, home):
    async with running() as person:
        person.burst("a", "a", "a", "q")
        await person.until(lambda: person.app.return_code == 0)
        assert "[m-022]" in (home / ".amplifier-memory/MEMORY.md").read_text("utf-8")
