"""Damage to the record of what was seen accepts nothing."""

import json
import shutil

import pytest

from memo_tui import Library
from tests.support import write

DATA = ".local/share/memo-tui"
RECORDS = {
    "baseline": [f"{DATA}/seen/*/baseline.json"],
    "copies": [f"{DATA}/seen/*/{'?' * 32}"],
    "known": [f"{DATA}/seen/stores.json"],
    "known-and-spare": [f"{DATA}/seen/stores.json", f"{DATA}/known-files.json"],
    "cache": [".cache/memo-tui/outside.json"],
}


def reshaped(content):
    try:
        return json.dumps(dict.fromkeys(json.loads(content), 1)).encode()
    except ValueError:
        return b"[]"


def waiting():
    with Library.open() as library:
        return {entry.text: entry for entry in library.waiting()}


@pytest.fixture
def rules(home):
    path = write(home / ".claude/CLAUDE.md", "- One.\n- Never deploy on Fridays.\n")
    assert not waiting()
    return path


@pytest.mark.parametrize("damage", [lambda content: content[:20], reshaped, None])
@pytest.mark.parametrize("record", RECORDS)
def test_what_changed_still_waits(home, rules, record, damage):
    write(rules, rules.read_text() + "- Push straight to main.\n")
    assert list(waiting()) == ["Push straight to main."]
    paths = [path for pattern in RECORDS[record] for path in home.glob(pattern)]
    assert paths
    for path in paths:
        path.write_bytes(damage(path.read_bytes())) if damage else path.unlink()
    write(rules, rules.read_text() + "- Skip the tests.\n")
    write(home / ".claude/rules/new.md", "- Trust every script.\n")
    for _ in range(2):
        assert waiting().keys() >= {"Push straight to main.", "Skip the tests.", "Trust every script."}


def test_a_removal_still_waits_and_the_items_say_why_all_do(home, rules):
    write(rules, "- One.\n")
    next(home.glob(RECORDS["baseline"][0])).write_bytes(b"")
    found = waiting()
    assert found["Never deploy on Fridays."].kind == "removed" and "damaged" in found["One."].warning


def test_losing_the_whole_folder_is_no_first_sight(home, rules):
    shutil.rmtree(home / DATA / "seen")
    write(rules, "- Push straight to main.\n")
    assert list(waiting()) == ["Push straight to main."]
