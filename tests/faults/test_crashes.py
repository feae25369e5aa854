"""A real process is killed at each change to the disk, in each action on each source."""

import random

import pytest

from tests.faults.injection import SOAK, killed_at, needs_fork
from tests.faults.scenes import SCENES
from tests.faults.stage import Stage, opened

pytestmark = [needs_fork, pytest.mark.usefixtures("project", "quick_disk"), pytest.mark.timeout(3600)]

QUICK = (
    *("accept-amplifier", "accept-aios", "accept-hermes", "move-katana", "forget-claude", "migration"),
    *("decline_outside-instructions", "purge-katana", "undo-mem-auto", "edit_hard_linked-shorter"),
    *("accept-gemini-memory", "edit-aios_copies", "remember-katana_archive", "tell-global", "mixed_batch"),
)
MORE = ("forget-codex-memory", "trim-aios_pins", "whole_file-decline", "accept_change-claude", "fix_passages")


def start():
    opened().close()


@pytest.mark.parametrize("name", SCENES if SOAK else QUICK)
def test_after_a_crash_an_action_is_whole_or_absent(home, name, tally):
    stage, chance = Stage(home, name), random.Random(name)
    points = list(enumerate(stage.points))
    if not SOAK:
        syncs = [point for point in points if point[1] == "fsync"]
        in_git = [point for point in points if point[1].startswith("git ")]
        points = [points[0], points[-1], *chance.sample(points, 6), *chance.sample(syncs, 3), *in_git[-5:]]
    outcomes = set()
    for number, _ in points:
        stage.reset()
        call = killed_at(number, stage.act)
        print(f"killed at {number}: {call}")
        tally["crash points"] += bool(call)
        if call == "fsync":  # the files are as at the next point, so here another process gets in as well
            tally["crash points followed by another's append"] += 1
            outcomes.add(stage.check_beside(stage.append_as_another()))
        else:
            outcomes.add(stage.check())
    assert outcomes >= (stage.outcomes if SOAK else {"absent", "whole"}) or name == "refused_by_hook"

    middle = range(len(stage.points) // 4, len(stage.points) * 3 // 4)
    for number in chance.sample(middle, 3 if SOAK else 1):
        stage.reset()
        killed_at(number, stage.act)
        for again in (chance.randrange(6), chance.randrange(20)):
            print(f"killed at {number}, and at {again} of the recovery")
            tally["crashes during recovery"] += bool(killed_at(again, start))
        stage.check()


@pytest.mark.parametrize("name", QUICK + MORE if SOAK else ["accept-aios"])
def test_so_it_is_after_ctrl_c(home, name, tally):
    stage, outcomes = Stage(home, name), set()
    for number, call in list(enumerate(stage.points))[:: 1 if SOAK else 5]:
        if not call.startswith(("half", "git ")):
            print(f"interrupted at {number}: {call}")
            stage.reset()
            tally["points of Ctrl-C"] += bool(killed_at(number, stage.act, "SIGINT"))
            outcomes.add(stage.check())
    assert outcomes == stage.outcomes
