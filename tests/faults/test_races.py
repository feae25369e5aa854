"""Other processes write, and decide, at the same moment as we do."""

import json
import os
import random
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from memo_tui import Library, Refusal
from memo_tui.model import PERSON
from memo_tui.storage import atomic, drain, leases
from tests.faults.injection import SOAK, killed_at, needs_fork, points_of
from tests.faults.stage import check_owners, leftovers, opened
from tests.support import memo_json, workspace_of, write

pytestmark = pytest.mark.timeout(3600)
posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows replaces no open file")
linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells who has a file open")
# Each on a fresh file, since with a short one more of an edit's time is spent where a line could be lost.
rounds = pytest.mark.parametrize("turn", range(10 if SOAK else 1))

BODY = "# User\n\n## Notes\n- Version 0\n- Second\n"
# For each count on its input it appends that many lines, and it dawdles between opening and writing.
APPENDER = """
import random, sys, time
path, name = sys.argv[1:]
chance, number = random.Random(name), 0
for order in sys.stdin:
    count, seconds = map(float, order.split())
    for _ in range(int(count)):
        time.sleep(chance.uniform(0, seconds / count))
        with open(path, "a") as file:
            time.sleep(chance.choice((0, 0, 0.001, 0.02)))
            file.write(f"- Line {name} {number}\\n")
        number += 1
    print(flush=True)
"""


@pytest.fixture
def user(home):
    return write(home / ".katana/memory/user.md", BODY)


def version(library):
    return next(entry for entry in library.entries() if entry.text.startswith("Version"))


def race(user, names, edits, edit, tally):
    """Ten appends by five processes are spread over the time of each edit."""
    appenders = [
        subprocess.Popen(
            [sys.executable, "-S", "-c", APPENDER, names[number % len(names)], str(number)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )
        for number in range(5)
    ]
    seconds = 0.05
    for number in range(1, edits + 1):
        for appender in appenders:
            appender.stdin.write(b"2 %f\n" % (1.5 * seconds))
        started = time.monotonic()
        edit("Version" + " and" * (number % 3) + f" {number}")
        seconds = min(time.monotonic() - started, 0.5)
        for appender in appenders:
            appender.stdout.readline()
    for appender in appenders:
        appender.communicate()
    tally["lock-less appends"] += 10 * edits
    tally["edits raced by them"] += edits
    return Counter(f"- Line {name} {number}" for name in range(5) for number in range(2 * edits))


def check(user, appended, edits, home):
    opened().close()
    lines = Counter(user.read_text().splitlines())
    last = "Version" + " and" * (edits % 3) + f" {edits}"
    assert lines == appended + Counter(BODY.replace("Version 0", last).splitlines())
    assert leftovers(home) == []


@posix
@rounds
@pytest.mark.parametrize("kind", ["plain", "without leases", pytest.param("hard-linked", marks=linux)])
def test_appends_survive_a_librarys_edits(user, home, kind, monkeypatch, tally, turn):
    names, edits = [user], 20
    if kind == "hard-linked":
        names.append(home / "other-name.txt")
        os.link(*names)
    if kind == "without leases":  # as on macOS
        monkeypatch.setattr(leases, "has_writer", lambda descriptor: None)
    with Library.open(actor=PERSON) as library:
        appended = race(user, names, edits, lambda text: library.edit(version(library), text), tally)
    check(user, appended, edits, home)
    assert os.path.samefile(user, names[-1])


@posix
@rounds
def test_appends_survive_short_lived_commands(user, home, tally, turn):
    with opened() as library:
        ids, edits = [version(library).id], 20 if SOAK else 4
    appended = race(
        user, [user], edits, lambda text: ids.append(memo_json("edit", ids[-1], text)[0]["id"]), tally
    )
    check(user, appended, edits, home)


@needs_fork
def test_a_line_that_reached_the_replaced_file_survives_a_crash(user, home, quick_disk, tally):
    def edit():
        with opened() as library, user.open("a") as late:
            library.edit(version(library), "Version 1")
            late.write("- Late\n")
            late.flush()
            (home / "written").write_text("")
            late.close()

    def fresh():
        user.write_text(BODY)
        (home / "written").unlink(missing_ok=True)

    edit(), fresh()
    count = len(points_of(edit))
    for number in range(count - 14, count + 1):
        fresh()
        tally["crash points"] += bool(killed_at(number, edit))
        opened().close()
        assert user.read_text().count("- Late\n") == (home / "written").exists()
        assert leftovers(home) == []


@linux
def test_what_a_slow_writer_appends_after_we_quit_arrives_at_the_next_start(user, home, monkeypatch):
    monkeypatch.setattr(drain, "_EXIT_SECONDS", 0)
    with user.open("a") as slow:
        with opened() as library:
            library.edit(version(library), "Version 1")
        for line in ("- Late\n", "- Later\n"):
            slow.write(line)
            slow.flush()
            opened().close()
            assert user.read_text().endswith(line)
    with opened() as library:
        assert [(item.kind, item.text) for item in library.waiting()] == [
            ("added", "Late"),
            ("added", "Later"),
        ]
    assert user.read_text() == BODY.replace("0", "1") + "- Late\n- Later\n" and leftovers(home) == []


# The command's own `main` for each line of its input, so that all eight start at the same moment.
COMMAND = """
import sys
from memo_tui.cli import main
for line in sys.stdin:
    main(line.split())
    print("\\0", flush=True)
"""


def test_two_apps_and_eight_commands_decide_each_item_once(project, home, tally):
    with Library.open(actor=PERSON) as library:
        for number in range(10 if SOAK else 1):
            library.remember(f"Rule number {number} of the house", to="soul")
        with (home / ".katana/memory/user.md").open("a") as file:
            file.write("- Added by an agent\n")
        items = [item for item in library.waiting() if not {"secret", "outdated"} & set(item.flags)]
        items = [item for item in items if not item.warning]
        items = items if SOAK else list({item.source: item for item in reversed(items)}.values())
        start = len(library.history())
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    commands = [subprocess.Popen([sys.executable, "-c", COMMAND], text=True, **pipes) for _ in range(8)]
    chance = random.Random(3)

    def decide(decider, action, item, delay):
        if isinstance(decider, Library):
            time.sleep(delay)  # or an app, which has less to do first, would always win
            try:
                return getattr(decider, action)(item).ok
            except Refusal as refusal:
                assert refusal.code == "changed"
                return False
        print("review", action, item.id, "--json", file=decider.stdin, flush=True)
        (receipt,) = json.loads("".join(iter(decider.stdout.readline, "\0\n")))
        assert receipt["ok"] or receipt["code"] != "fault"
        return receipt["ok"]

    with opened() as one, opened() as other, ThreadPoolExecutor(10) as pool:
        workspace_of(one).catalog.refresh(), workspace_of(other).catalog.refresh()
        for item in items:
            deciders = zip((one, other, *commands), ("accept", "decline") * 5, strict=True)
            runs = [pool.submit(decide, *decider, item, chance.random() / 2) for decider in deciders]
            assert [run.result() for run in runs].count(True) == 1, item
            tally["items decided by ten at once"] += 1
        for command in commands:
            command.communicate()
        workspace_of(one).catalog.refresh()
        assert len(one.history()) == start + len(items)
        assert not {item.id for item in items} & {item.id for item in one.waiting()}
        saved = Counter(entry.text for entry in one.entries() if "of the house" in entry.text)
        assert set(saved.values()) <= {1}
    check_owners(home, [".amplifier-memory", ".aios", ".hermes"])
    assert leftovers(home) == []


# The races that cannot be closed, and what Review shows of each.


def review(library):
    return sorted((item.kind, item.before, item.text) for item in library.waiting())


def test_a_stale_copy_saved_over_our_changes_shows_each_of_them_in_review(user):
    with Library.open(actor=PERSON) as library:
        stale = user.read_text()
        library.edit(version(library), "Version 1")
        library.remember("Ours", to="user", section="Notes", yes=True)
        user.write_text(stale.replace("- Second\n", "- Second\n\n## More\n- Theirs\n"))
        assert [(kind, text) for kind, _, text in review(library)] == [
            ("added", "Theirs"),
            ("changed", "Version 0"),
            ("removed", "2026-12-25: Ours"),
        ]
        for item in library.waiting():
            (library.accept if item.text == "Theirs" else library.decline)(item)
        assert [entry.text for entry in library.entries()] == [
            "Version 1",
            "Second",
            "2026-12-25: Ours",
            "Theirs",
        ]


def test_in_a_work_log_a_stale_copy_goes_unnoticed_but_history_has_the_text(user, home):
    work = write(home / ".katana/memory/work.md", "# Work\n")
    with Library.open(actor=PERSON) as library:
        library.remember("Shipped the importer", to="work", project="tide", yes=True)
        work.write_text("# Work\n")
        assert review(library) == [] and "Shipped the importer" in library.history()[0].text


@posix
def test_without_leases_a_writer_that_holds_the_file_past_our_exit_loses_its_line(user, monkeypatch):
    monkeypatch.setattr(leases, "has_writer", lambda descriptor: None)
    with user.open("a") as slow:
        with opened() as library:
            library.edit(version(library), "Version 1")
        slow.write("- Too late\n")
    with opened() as library:
        assert "Too late" not in user.read_text() and review(library) == []


def test_a_file_replaced_while_we_sync_is_planned_against_again(user, monkeypatch):
    real, theirs = atomic.sync, [BODY + "- Theirs\n"]

    def sync(descriptor):
        if theirs and list(user.parent.glob(".*.tmp")):
            os.replace(write(user.with_name("new"), theirs.pop()), user)
        real(descriptor)

    monkeypatch.setattr(atomic, "sync", sync)
    with opened() as library:
        library.edit(version(library), "Version 1")
    assert user.read_text() == BODY.replace("0", "1") + "- Theirs\n"
