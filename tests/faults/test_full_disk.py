"""No room, at each write of an action and on a real file system."""

import errno
import os
import random
import shutil
import subprocess

import pytest

from memo_tui import Refusal, demo
from tests.faults.injection import SOAK, TAKE_ROOM, failing_at
from tests.faults.scenes import SCENES
from tests.faults.stage import Stage, opened
from tests.support import memo

pytestmark = [pytest.mark.usefixtures("quick_disk"), pytest.mark.timeout(3600)]

QUICK = ("accept-aios", "move-katana", "purge-claude", "tell-global")
MORE = (
    *(
        "accept-pending",
        "correct-amplifier",
        "accept-hermes",
        "remember-copilot",
        "forget-claude",
        "migration",
    ),
    *("decline_outside-openclaw", "undo-mem-auto", "edit-instructions", "edit_hard_linked-longer"),
    *("accept-gemini-memory", "forget-codex-memory", "remember-vscode", "edit-hermes_soul", "edit-aios_user"),
    *("edit-aios_copies", "remember-katana_archive", "share", "edit_copies", "trim-aios_pins", "mixed_batch"),
    *("whole_file-decline", "accept_change-claude", "fix_passages", "answer-merge"),
)
assert {*QUICK, *MORE} <= SCENES.keys()


def attempt(stage):
    """The refusal's message, or None."""
    try:
        stage.act()
    except Refusal as refusal:
        assert "No space left" in refusal.message and "\n" not in refusal.message
        return refusal.message
    return None


def check(stage, message):
    outcome = stage.check()
    if message is None:
        assert outcome == "whole"
    elif not ("half made" in message or stage.name.startswith("purge")):
        assert outcome != "whole"


@pytest.mark.parametrize("name", QUICK + MORE * SOAK)
def test_a_write_without_room_is_refused_and_loses_nothing(project, home, name, tally):
    stage, chance = Stage(home, name), random.Random(name)
    points = [number for number, call in enumerate(stage.points) if call in TAKE_ROOM]
    for number in points if SOAK else chance.sample(points, 8):
        for_good = chance.random() < 0.5
        print(f"full at {number}: {stage.points[number]}, for good: {for_good}")
        stage.reset()
        with failing_at(number, for_good=for_good):
            message = attempt(stage)
        check(stage, message)
        tally["writes that found the disk full"] += 1


@pytest.fixture
def small_disk(home, monkeypatch):
    command = ["mount", "-t", "tmpfs", "-o", "size=3m", "tmpfs", home]
    if not shutil.which("mount") or subprocess.run(command, capture_output=True).returncode:
        pytest.skip("needs the right to mount a tmpfs")
    try:
        monkeypatch.chdir(demo.lay_out(home))
        yield home
    finally:
        os.chdir(home.parent)
        subprocess.run(["umount", "-l", home], check=True)


def fill(disk, free_pages):
    filler = disk / ".cache/filler"
    filler.parent.mkdir(exist_ok=True)
    with filler.open("wb", buffering=0) as file:
        with pytest.raises(OSError, match=os.strerror(errno.ENOSPC)):
            while True:
                file.write(bytes(1 << 16))
        file.truncate(file.tell() - free_pages * os.statvfs(disk).f_bsize)
    return filler


@pytest.mark.parametrize("name", ("accept-amplifier",) + ("accept-aios", "move-hermes", "migration") * SOAK)
def test_on_a_really_full_disk(small_disk, name, tally):
    stage = Stage(small_disk, name)
    messages = []
    for free_pages in range(0, 60, 1 if SOAK else 4):
        print(f"{free_pages} pages free")
        stage.reset()
        with opened() as library:  # an open index needs no more room, so all of it is left for the action
            library.waiting()
            filler = fill(small_disk, free_pages)
            try:
                stage.act()
                messages.append(None)
            except Refusal as refusal:
                messages.append(refusal.message)
        filler.unlink()
        check(stage, messages[-1])
        tally["actions on a really full disk"] += 1
        if messages[-3:] == [None] * 3:
            break
    assert "No space left" in messages[0] and messages[-1] is None


def test_a_look_up_needs_no_room(small_disk):
    fill(small_disk, 0)
    found, refused = memo("recall", "migrations"), memo("remember", "--to", "soul", "--yes", "Be brief")
    assert found.returncode == 0 and "migration" in found.stdout
    assert refused.returncode == 1 and "No space left" in refused.stderr and refused.stderr.count("\n") == 1
