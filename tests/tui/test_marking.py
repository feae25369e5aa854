"""Marks, filters and batches work alike on every tab."""

import pytest

from memo_tui import Library
from memo_tui.model import PERSON
from memo_tui.workspace import Workspace
from tests.support import write
from tests.tui.driving import running

DUE = [f"The {name} is due 2020-06-0{day}" for day, name in enumerate(("report", "poster", "essay"), 1)]


@pytest.fixture
def files(home):
    """Three stale rules for Codex, and a file for Claude Code. Each rule has a change and a finding."""
    codex = write(home / ".codex/AGENTS.md", "# Rules\n- Prefer small commits\n")
    claude = write(home / ".claude/CLAUDE.md", "# Rules\n- Answer briefly\n")
    with Workspace.open(actor=PERSON) as workspace:
        library = Library(workspace)
        library.waiting()
        for text in DUE:
            library.remember(text, to=str(codex), yes=True)
    return codex, claude


def texts(*files):
    return [path.read_text() for path in files]


@pytest.mark.parametrize(
    ("keys", "batch", "label", "back"),
    [
        ("1", "d", "decline 2", "u"),
        ("2", "x", "forget 2", "u"),
        ("3", "x", "forget 2", "u"),
        ("4", "r", "undo 2", "U"),
        ("5 r", "T enter", "share 2", "u"),
    ],
    ids=["review", "memories", "health", "history", "agents"],
)
async def test_rows_are_filtered_marked_and_changed_in_one_step(files, keys, batch, label, back):
    codex, _ = files
    if keys == "1":
        codex.write_text(codex.read_text().replace("due 2020", "due 2021"))
    before = texts(*files)
    async with running(size=(160, 40)) as person:
        await person.until(lambda: person.session.snapshots.findings is not None)
        await person.press(*keys.split(), "f")
        await person.type("is:stale agent:nobody")
        assert "There is no filter agent:nobody" in person.screen
        await person.press(*["backspace"] * len(" agent:nobody"))
        await person.type("" if keys == "4" else " agent:codex")  # in History, an agent is who made a change
        await person.press("enter")
        assert person.tab.rows.count == 3

        await person.press("A")
        assert "3 marked" in person.screen
        await person.press("A")
        assert "marked" not in person.screen
        await person.press("space", "escape")
        assert "marked" not in person.screen and person.tab.rows.count == 3

        await person.press("A", "f")
        await person.type(" poster")
        assert "1 marked" in person.screen and "Unmarked" in person.status
        await person.press(*["backspace"] * len(" poster"), "enter", "escape", "g", "space", "space")
        assert person.screen.count("●") - person.lines[0].count("●") >= 2
        assert "2 marked" in person.screen and label in person.footer

        await person.press(*batch.split())
        assert "marked" not in person.screen
        changed = [
            set(old.split("\n")) ^ set(new.split("\n"))
            for old, new in zip(before, texts(*files), strict=True)
        ]
        assert sum(name in str(changed) for name in ("report", "poster", "essay")) == 2
        await person.press(back)
        assert texts(*files) == before
