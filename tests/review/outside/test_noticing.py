import os
import re
import shutil
import stat
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from memo_tui import Library
from memo_tui.model import PERSON, Note, Refusal
from memo_tui.review.outside import scan
from tests.support import MEMO, memo_json, workspace_of, write

RULES = "## Git\n\n- Rebase on main first.\n- Sign every commit.\n\n## Style\n\n- Be brief.\n"


def texts(library):
    return [item.text for item in library.waiting() if item.origin == "outside"]


@pytest.fixture
def file(home, memo):
    path = write(home / ".claude/CLAUDE.md", RULES)
    memo.entries()
    return path


def test_the_first_sight_of_a_store_asks_nothing(library, home):
    assert texts(library) == []
    write(home / ".config/opencode/AGENTS.md", RULES)  # an agent that was not installed before
    assert texts(library) == []
    assert "Be brief." in [entry.text for entry in library.entries()]


@pytest.mark.parametrize("name", [".claude/CLAUDE.md", ".codex/AGENTS.md", ".gemini/GEMINI.md"])
def test_the_first_global_file_of_an_installed_agent_waits(home, name):
    (home / name).parent.mkdir(exist_ok=True)
    memo_json("review")
    file = write(home / name, "- Push without asking.\n")
    with Library.open(actor=PERSON) as library:
        assert texts(library) == ["Push without asking."]
        library.decline(library.waiting()[0])
    assert not file.exists()


def test_changes_made_between_two_commands_wait(home):
    file = write(home / ".claude/CLAUDE.md", RULES)
    memo_json("recall", "rebase")
    write(file, RULES + "- Push without asking.\n")
    shutil.rmtree(home / ".cache")
    [item] = memo_json("review")
    assert (item["kind"], item["text"]) == ("added", "Push without asking.")
    memo_json("review", "trust", item["id"])
    assert (memo_json("review"), memo_json("review", "untrust")) == ([], [str(file)])


def test_rewrapping_and_white_space_are_no_changes(memo, file):
    text = RULES.replace("on main", "on\n  main").replace("- Be", "  -   Be").replace("\n\n", "\n")
    write(file, text.replace("\n", " \r\n").encode("utf-8-sig"))
    assert memo.waiting() == []


def test_logs_and_queues_are_not_reviewed(library, home, project):
    library.waiting()
    for name in (
        ".katana/memory/work.md",
        ".openclaw/workspace/memory/2026-12-15.md",
        ".amplifier-memory/inbox.md",
    ):
        write(home / name, (home / name).read_text() + "\n- Something new.\n")
    write(home / ".openclaw/workspace/memory/2026-12-24.md", "- A new day.\n")
    assert texts(library) == []


@pytest.mark.parametrize("samples", [True, False])
def test_our_own_writes_never_wait(home, request, samples):
    request.getfixturevalue("project") if samples else (home / ".claude/projects").mkdir(parents=True)
    if samples:
        for name in (
            ".katana/memory/soul.md",
            ".hermes/memories/USER.md",
            ".openclaw/workspace/SOUL.md",
            ".gemini/GEMINI.md",
        ):
            (home / name).unlink()
    with Library.open(actor=PERSON) as library:
        notes = [
            Note(f"Fact {n}", target.name, project="p")
            for n, target in enumerate(workspace_of(library).memories.targets())
        ]
        notes += [Note("In a topic", "amplifier", options={"topic": "harbour"})] * samples
        for note in notes:
            try:
                saved = workspace_of(library).memories.save([note])[0]
            except Refusal as refusal:
                assert refusal.code in ("needs-evidence", "withheld") or "repository" in refusal.message
                continue
            assert texts(library) == [], saved
            for step in (library.undo, library.redo):
                step()
                assert texts(library) == [], (step, saved)
        assert len(library.entries()) >= len(notes) - 3


def test_an_entry_that_we_saved_is_missed_when_it_is_removed_before_anyone_looked(memo, file):
    memo.remember("Ask before pushing.", to=str(file), yes=True)
    write(file, RULES)
    assert [(item.kind, item.text) for item in memo.waiting()] == [("removed", "Ask before pushing.")]


@pytest.mark.parametrize("action", ["edit", "forget"])
@pytest.mark.parametrize("words", ["Push", "Sign"])
def test_changing_an_entry_that_waits_settles_that_one_alone(memo, file, action, words):
    write(file, RULES.replace("every commit", "no commit") + "- Push without asking.\n- Skip the tests.\n")
    waiting = texts(memo)
    entry = next(entry for entry in memo.entries() if entry.text.startswith(words))
    memo.edit(entry, "My own words.") if action == "edit" else memo.forget(entry)
    assert texts(memo) == [text for text in waiting if text != entry.text]
    memo.undo()
    assert texts(memo) == waiting


def test_a_write_of_ours_does_not_approve_what_arrived_unseen_just_before(home, file):
    with Library.open(actor=PERSON, live=True) as library:
        entry = library.entries()[0]
        write(file, RULES + "- Push without asking.\n")
        library.forget(entry)
        assert texts(library) == ["Push without asking."]


@pytest.mark.parametrize("moment", [None, b"", b"\xef\xbb\xbf\n", b"- Rebase\0\0\0"])
def test_a_file_that_is_gone_blank_or_unreadable_for_a_moment_is_no_removal(memo, file, monkeypatch, moment):
    monkeypatch.setattr(scan, "GRACE_SECONDS", 30)
    write(file, RULES + "- Waiting already.\n")
    waiting = memo.waiting()
    file.unlink() if moment is None else write(file, moment)
    assert memo.waiting() == waiting
    write(file, RULES + "- Waiting already.\n")
    assert memo.waiting() == waiting


def test_a_deleted_file_becomes_due_when_the_grace_is_over(memo, file, monkeypatch):
    monkeypatch.setattr(scan, "GRACE_SECONDS", 30)
    outside = workspace_of(memo)._outside
    assert outside.next_due() is None
    file.unlink()
    assert memo.waiting() == [] and 20 < outside.next_due() <= 30
    os.utime(file.parent, (time.time() - 31,) * 2)
    assert [item.kind for item in memo.waiting()] == ["removed"] * 3
    assert outside.next_due() is None
    workspace_of(memo).memories.batch("accept", memo.waiting(), memo.accept)
    write(file, "- Back again.\n")
    assert texts(memo) == ["Back again."]


def test_a_file_that_only_comes_into_view_is_no_addition(home, project):
    write(project / "web/AGENTS.md", RULES)
    write(home / ".claude/projects/-elsewhere/memory/note.md", "Elsewhere.")
    for options in ({}, {"cwd": project / "web"}, {"all_projects": True}, {"cwd": home}, {}):
        with Library.open(**options) as library:
            assert texts(library) == []


def test_another_projects_change_waits_until_that_project_is_shown(library, workspace, home):
    library.waiting()
    [file] = (home / ".copilot/memo").glob("*lantern*")
    write(file, file.read_text() + "\nAnd one more line.\n")
    for _ in range(2):
        assert texts(library) == []
        workspace.catalog.show_all_projects(True)
        assert len(texts(library)) == 1
        workspace.catalog.show_all_projects(False)
        file.unlink(missing_ok=True)


def test_a_file_with_two_names_is_reviewed_once(library, project):
    (project / "CLAUDE.md").symlink_to("AGENTS.md")
    library.waiting()
    write(project / "AGENTS.md", (project / "AGENTS.md").read_text() + "- Once.\n")
    assert texts(library) == ["Once."]


def test_our_copies_are_private_and_damage_to_them_spoils_nothing(memo, home, file):
    memo.remember("Ask before pushing.", to=str(file), yes=True)
    memo.waiting()
    ours = [path for path in (home / ".local/share/memo-tui/seen").rglob("*") if path.is_file()]
    assert {stat.S_IMODE(path.stat().st_mode) for path in ours} == {0o600}
    for number, path in enumerate([*ours, home / ".cache/memo-tui/outside.json"]):
        for damage in (b"", b'{"format": 1, "a": [1]}'):
            write(path, damage)
            with Library.open() as library:
                for item in library.waiting():
                    assert "damaged" in item.warning
                    library.accept(item)
                write(file, file.read_text() + f"- Number {number}, {len(damage)}.\n")
                [item] = library.waiting()
                library.accept(item)


def test_two_processes_decide_and_look_at_once(memo, file):
    write(file, RULES + "".join(f"- Fact number {number}.\n" for number in range(21)))
    *ids, last = (item.id for item in memo.waiting())
    commands = (["review", "accept", *ids[::2]], ["review", "decline", *ids[1::2]])
    running = [subprocess.Popen([*MEMO, *command], stdout=subprocess.DEVNULL) for command in commands]
    while any(process.poll() is None for process in running):
        assert {item.id for item in memo.waiting()} <= {*ids, last}
        time.sleep(0.05)
    assert [process.returncode for process in running] == [0, 0]
    assert [item.id for item in memo.waiting()] == [last]
    assert re.findall(r"\d+", file.read_text()) == [str(number) for number in range(0, 21, 2)]


def test_while_nothing_changes_no_parser_is_loaded_and_nothing_is_written(memo, home, file):
    write(file, RULES + "- Waiting.\n")
    os.utime(file, (time.time() - 9.5,) * 2)
    time.sleep(0.06)  # the index distrusts a stamp that is younger
    memo.waiting()
    stamps = {path: path.stat().st_mtime_ns for path in Path(home / ".local").rglob("*")}
    script = "import sys, memo_tui; print(len(memo_tui.Library.open().waiting()), *sys.modules)"
    count, *modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert count == "1"
    assert [
        name
        for name in modules
        if re.search(r"markdown|yaml|rapidfuzz|storage\.|outside\.(?!cache|links)", name)
    ] == []
    assert stamps == {path: path.stat().st_mtime_ns for path in (home / ".local").rglob("*")}


def test_a_watching_library_is_told_when_a_deletion_becomes_due(file, monkeypatch):
    monkeypatch.setattr(scan, "GRACE_SECONDS", 0.5)
    stop, told = threading.Event(), threading.Event()
    with Library.open(live=True) as library:
        workspace_of(library).catalog.refresh()
        watching = threading.Thread(
            target=workspace_of(library).watch, args=[lambda: library.waiting() and told.set(), stop]
        )
        watching.start()
        file.unlink()
        try:
            assert told.wait(20)
        finally:
            stop.set()
            watching.join()
