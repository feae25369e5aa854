"""A real process is killed at each change to the disk, in each action on each source."""

import random

import pytest

from tests.faults.injection import SOAK, killed_at, needs_fork, points_of
from tests.faults.scenes import SCENES
from tests.faults.stage import Stage, opened

pytestmark = [needs_fork, pytest.mark.usefixtures("project", "quick_disk"), pytest.mark.timeout(3600)]

QUICK = (
    *("accept-amplifier", "accept-aios", "accept-hermes", "move-katana", "forget-claude", "migration"),
    *("decline_outside-instructions", "purge-katana", "undo-mem-auto", "edit_hard_linked-shorter"),
)


def start():
    opened().close()


@pytest.mark.parametrize("name", SCENES if SOAK else QUICK)
def test_after_a_crash_an_action_is_whole_or_absent(home, name, tally):
    stage, chance = Stage(home, name), random.Random(name)
    points = list(enumerate(stage.points))
    if not SOAK:
        points = [point for point in points if point[1].startswith("git ")][-4:] + chance.sample(points, 4)
    outcomes = set()
    for number, call in points:
        print(f"killed at {number}: {call}")
        stage.reset()
        tally["crash points"] += killed_at(number, stage.act)
        outcomes.add(stage.check())
    assert not SOAK or outcomes == {"absent", "whole"} or name == "refused_by_hook"

    # A kill at a sync leaves the same files as one at the next call.
    points = [point for point in points if point[1] not in ("fsync", "half of write", "open")]
    for number, call in points if SOAK else points[:2]:
        print(f"killed at {number}: {call}, and then another appends")
        stage.reset()
        tally["crashes followed by another's append"] += killed_at(number, stage.act)
        stage.check_beside(stage.append_as_another())

    for number, call in chance.sample(points, min(len(points), 8 if SOAK else 1)):
        stage.reset()
        killed_at(number, stage.act)
        again = chance.randrange(len(points_of(start)) + 1)
        print(f"killed at {number}: {call}, and at {again} of the recovery")
        stage.reset()
        killed_at(number, stage.act)
        tally["crashes during recovery"] += killed_at(again, start)
        stage.check()
