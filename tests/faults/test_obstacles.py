"""Read-only files, failing hooks, others' locks and damaged state: a clear message, and nothing lost."""

import json
import os
import random
import sys

import pytest

from memo_tui import Library, Refusal
from memo_tui.model import PERSON
from memo_tui.storage import locks
from tests.faults.injection import SOAK, killed_at, needs_fork
from tests.faults.scenes import SCENES
from tests.faults.stage import Stage, check_owners, leftovers, opened, state_of
from tests.support import git, memo, workspace_of, write

pytestmark = pytest.mark.usefixtures("project", "quick_disk")
posix = pytest.mark.skipif(sys.platform == "win32", reason="uses modes of folders and shell scripts")


@pytest.fixture
def data(home):
    return home / ".local/share/memo-tui"


@posix
@pytest.mark.parametrize("name", SCENES if SOAK else ("accept-hermes", "move-claude"))
def test_one_read_only_file_or_folder_stops_the_whole_action(home, name):
    stage = Stage(home, name)
    for path in (home / touched for touched in stage.touched if not touched.endswith(".txt")):
        stage.reset()
        while not path.exists():
            path = path.parent
        mode = path.stat().st_mode
        path.chmod(0o555)
        with pytest.raises(Refusal, match=f"{path.name} is read-only"):
            stage.act()
        path.chmod(mode)
        assert stage.check() in stage.outcomes - {"whole"}  # a batch keeps the steps before the refused one


@posix
@pytest.mark.parametrize(
    ("hook", "script", "said"),
    [
        ("pre-commit", "echo not today; exit 1", "not today"),
        ("commit-msg", "exit 3", "exit code 1"),
        ("reference-transaction", "exit 1", "aborted by hook"),
        ("pre-commit", "kill -9 $PPID", "ended by signal 9"),
    ],
)
def test_a_failing_hook_changes_nothing(library, home, hook, script, said):
    before = state_of(library, home)
    path = write(home / ".amplifier-memory/.git/hooks" / hook, f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    with pytest.raises(Refusal, match=said):
        library.move(library.entries(source="katana")[0], "amplifier")
    library.close()
    assert (state_of(library, home), leftovers(home)) == (before, [])
    check_owners(home, [".amplifier-memory"])
    path.unlink()
    assert library.accept("s-041").ok


def test_the_lock_of_anothers_git_is_named_and_left(library, home):
    before, lock = state_of(library, home), write(home / ".amplifier-memory/.git/index.lock", "")
    with pytest.raises(Refusal, match=r"index\.lock"):
        library.accept("s-041")
    assert lock.exists() and state_of(library, home) == before


def crash_before(stage, call, after_change_to):
    """Kill the action at the first such call once that file has changed."""
    for number in (number for number, name in enumerate(stage.points) if name == call):
        stage.reset()
        killed_at(number, stage.act)
        if (stage.home / after_change_to).read_bytes() != stage.before.files[after_change_to]:
            return
    pytest.fail("the action has no such point")


@needs_fork
def test_a_look_up_frees_the_lock_that_a_crash_left_and_says_so(home, project):
    stage, lock = Stage(home, "accept-aios"), project / ".aios/memo/.locks/canonical-events.lock"
    crash_before(stage, "fsync", "tide-api/.aios/memo/file/events.jsonl")
    assert lock.exists()
    done = memo("recall", "forecast", cwd=home)
    assert done.returncode == 0 and "Completed after an interruption" in done.stderr
    assert not lock.exists() and stage.check() == "whole"


@needs_fork
def test_a_lock_that_another_has_taken_since_the_crash_stays(home, project, monkeypatch):
    stage, lock = Stage(home, "accept-aios"), project / ".aios/memo/.locks/canonical-events.lock"
    crash_before(stage, "fsync", "tide-api/.aios/memo/file/events.jsonl")
    lock.write_text('{"lockId": "theirs"}\n')
    monkeypatch.setattr("memo_tui.workspace._START_WAIT_SECONDS", 0)
    monkeypatch.setattr(locks, "WAIT_SECONDS", 0)
    with opened() as library:
        assert library.entries() and workspace_of(library).recovered is None
        with pytest.raises(Refusal, match=r"interrupted accept comes first.*events\.lock is held"):
            library.remember("Be brief", to="soul", yes=True)
    assert "theirs" in lock.read_text()
    lock.unlink()
    assert stage.check() == "whole"


@needs_fork
def test_a_move_is_not_completed_when_its_new_copy_is_gone(home):
    stage, target = Stage(home, "move-hermes"), ".katana/memory/user.md"
    crash_before(stage, "open", target)
    (home / target).write_bytes(stage.before.files[target])
    with opened() as library:
        assert "given up" in workspace_of(library).recovered
    assert stage.check() == "absent"


@needs_fork
def test_a_git_that_outlives_us_keeps_its_lock(home):
    stage = Stage(home, "forget-amplifier")
    stage.reset()
    commits = len(git(home / ".amplifier-memory", "log", "--format=%h").split())
    assert killed_at(stage.points.index("git outliving"), stage.act)
    assert stage.check() == "whole"
    assert len(git(home / ".amplifier-memory", "log", "--format=%h").split()) == commits + 2  # with the undo


def damaged(content, chance):
    middle = chance.randrange(len(content) + 1)
    noise = chance.randbytes(min(2000, len(content) - middle))
    return [
        b"",
        content[:middle],
        content[:middle] + noise + content[middle + len(noise) :],
        b"[1, [], {}]\n",
    ]


def test_any_file_of_our_own_may_be_damaged(library, workspace, home, data, tally):
    library.remember("Keep stack traces out of replies", to="soul")
    workspace.memories.cite(library.entries(source="katana")[0])
    library.edit(library.entries(source="katana")[0], "Answer first")
    workspace.set_preference("theme", "light")
    workspace.health.dismiss(library.doctor()[0].id)
    library.close()
    stored = sorted(entry.text for entry in library.entries())
    library.close()
    ours = [
        *data.glob("*"),
        data / "seen/stores.json",
        *sorted(data.glob("seen/*/*"))[:2],
        *data.glob("inbox/*"),
    ]
    ours = {path: path.read_bytes() for path in (*ours, *home.glob(".cache/memo-tui/*")) if path.is_file()}
    chance = random.Random(7)
    for path, content in ours.items():
        for bad in damaged(content, chance)[:: 1 if SOAK else 2]:
            print(path.name, bad[:20])
            path.write_bytes(bad)
            with Library.open(actor=PERSON) as again:
                assert sorted(entry.text for entry in again.entries()) == stored
                assert again.recall("migrations") and workspace_of(again).history.overview().stored
                (
                    again.history(),
                    workspace_of(again).preference("theme"),
                    workspace_of(again).catalog.problems(),
                )
                again.undo(again.remember("One more rule", to="soul", yes=True).event)
            path.write_bytes(content)
            tally["damaged files of our own"] += 1


def test_a_journal_cut_anywhere_keeps_every_whole_line(library, data):
    for text in ("First rule", "Second rule"):
        library.remember(text, to="soul", yes=True)
    journal = data / "journal.jsonl"
    first, second = journal.read_bytes().splitlines(keepends=True)
    for kept in (1, 8, len(second) // 2, len(second) - 2, len(second) - 1):
        journal.write_bytes(first + second[:kept])
        with opened() as again:
            whole = 1 + (kept == len(second) - 1)
            assert len(again.history()) == whole
            again.remember(f"Rule {kept}", to="soul", yes=True)
            assert [event.text for event in again.history()][::whole] == [
                f"NEW: Rule {kept}",
                "NEW: First rule",
            ]


def test_a_journal_line_with_values_of_the_wrong_kind_is_named(library, workspace, data):
    library.remember("First rule", to="soul", yes=True)
    journal = data / "journal.jsonl"
    record = json.loads(journal.read_text())
    wrong = [record | {name: 5} for name in ("id", "time", "actor", "parts")]
    wrong.append(json.loads(json.dumps(record).replace("soul.md", "\\ud800")))  # no file has that name
    journal.write_text("".join(json.dumps(line) + "\n" for line in (record, *wrong)))
    assert [problem.line for problem in workspace.history.problems()] == [2, 3, 4, 5, 6]
    with pytest.raises(Refusal, match="may be your last change"):
        library.undo()
    assert workspace.history.overview().written and library.undo(record["id"]).ok


@posix
def test_forgetting_a_linked_file_leaves_what_it_led_to_alone(library, home):
    entry = library.entries(source="copilot")[0]
    real = home / "kept.md"
    os.rename(entry.path, real)
    os.symlink(real, entry.path)
    content = real.read_bytes()
    with real.open("ab") as file:
        library.forget(entry.id)
        file.write(b"More\n")
    library.close()
    assert real.read_bytes() == content + b"More\n"


def test_a_purge_wipes_a_damaged_file_of_ours_too(library, data):
    saved = library.remember("The staging box is quince-harbour", to="user", yes=True)
    damaged = write(data / "inbox/damaged.md", b"\0\xff " + saved.text.encode())
    library.forget(saved.id, purge=True)
    assert damaged.read_bytes() == b"\0\xff [purged]"
