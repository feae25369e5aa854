"""The first release took lead-ins, tags and each field of a record for entries. What it stored still holds.

That release made the fixture: it dismissed two duplicates, cited two entries, edited a field, forgot a
lead-in and accepted an outside change.
"""

import hashlib
import os
from pathlib import Path

import pytest

from memo_tui import Library
from memo_tui.health.findings import finding_id
from memo_tui.model import PERSON, Flag
from memo_tui.stores.ids import derive_ids
from tests.support import TESTS, write

TWIN = "The kiln cools for twelve hours before it is opened"
GLOVES = "Wear gloves near the door at all times"


@pytest.fixture
def used(home, monkeypatch):
    path, folder = str(home / ".claude/CLAUDE.md"), TESTS / "fixtures/earlier-cut"
    (seen,) = (one.parent.name for one in folder.rglob("baseline.json"))
    by_home = {
        "@HOME@": home.as_posix(),
        "@CITED_FIELD_ID@": derive_ids(path, ["**Decision**: Fire on weekdays"])[0],
        "@CITED_TWIN_ID@": derive_ids(path, [TWIN, TWIN])[0],
        "@DISMISSED_TWIN_ID@": finding_id("duplicate", "", *[f"{path}\0{TWIN}"] * 2),
        "@DISMISSED_GLOVES_ID@": finding_id("duplicate", "", *[f"{path}\0{GLOVES}"] * 2),
        seen: hashlib.blake2b(os.path.realpath(path).encode(), digest_size=8).hexdigest(),
    }
    for file in filter(Path.is_file, folder.rglob("*")):
        name, text = file.relative_to(folder).as_posix(), file.read_text("utf-8")
        for old, new in by_home.items():
            name, text = name.replace(old, new), text.replace(old, new)
        write(home / name, text)
    monkeypatch.chdir(home)
    with Library.open(actor=PERSON) as library:
        yield library


def test_nothing_comes_to_wait(used):
    assert len(used.entries()) == 8
    assert used.waiting() == []


def test_dismissals_hold_below_a_lead_in_and_inside_a_record(used, home):
    assert "duplicate" not in [finding.kind for finding in used.doctor()]
    (home / ".local/share/memo-tui/dismissed.txt").unlink()
    assert "duplicate" in [finding.kind for finding in used.doctor()]


def test_citations_follow_a_twin_and_a_field(used):
    cited = [entry.text.split("\n")[0] for entry in used.entries() if Flag.CITED in entry.flags]
    assert cited == [TWIN, "**Type**: decision"]


def test_each_step_can_be_undone(used, home):
    used.undo()
    assert [item.text for item in used.waiting()] == ["Gunicorn in front"]
    used.undo()
    used.undo()
    text = (home / ".claude/CLAUDE.md").read_text("utf-8")
    assert "- Power is cheap then\n" in text and "## Notes\nGlazes:\n- Celadon" in text
    assert [item.text for item in used.waiting()] == ["Gunicorn in front"]
