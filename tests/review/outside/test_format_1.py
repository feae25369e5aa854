"""A review that was half done in format 1 goes on where it stood."""

import pytest

from memo_tui import Library
from tests.faults import format_fixture
from tests.support import TESTS

SEEN = """\
## Git

- Rebase on main first.
- Sign every commit with the work key.
- Never force a push.

## Style

- Wrap lines at 100 columns.
- Spell out numbers.
"""


@pytest.fixture
def used(home):
    """Of six changes to SEEN, a rewording and a removal were accepted, and then an addition declined."""
    folder = TESTS / "fixtures/decisions-1"
    files = {str(p.relative_to(folder)): p.read_text("utf-8") for p in folder.rglob("*") if p.is_file()}
    format_fixture.lay_out(home, {".amplifier-memory/MEMORY.md": "", **files})
    with Library.open() as library:
        yield library


def waiting(library):
    return {(item.kind, item.text) for item in library.waiting()}


def test_what_waited_still_waits_and_nothing_else(used):
    assert waiting(used) == {
        ("changed", "Wrap lines at 120 columns."),
        ("added", "Use pnpm."),
        ("removed", "Spell out numbers."),
    }


def test_its_decisions_can_be_undone_and_everything_taken_back(used, home):
    before = waiting(used)
    used.undo(), used.undo()
    assert waiting(used) - before == {
        ("added", "Skip the changelog."),
        ("changed", "Sign every commit with the old key."),
        ("removed", "Never force a push."),
    }
    while items := used.waiting():
        used.decline(items[0])
    assert (home / ".claude/CLAUDE.md").read_text() == SEEN
