"""Reading only the end of a grown file gives what reading all of it does."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from memo_tui import Library
from memo_tui.core import appended
from memo_tui.index import builder
from tests.support import workspace_of, write

BULLETS = ["- Moor at buoy one", "- Moor at buoy two", "* Sign every tag", "- [x] Done", "- Owner: ops"]
BULLETS += ["- 2026-03-01: Sailed", "- Password: Tr0ub4dor&3x", "- It is Tr0ub4dor&3x", "- Closed -->", ""]
LINES = [*BULLETS, "# Title", "## Never", "Stack:", "**Rules**", "  - inner", "```", "<!--", "---", "A line."]
FILL = ["- Fact one", "- Fact two", "- Fact three"]


@pytest.fixture
def shortcuts(monkeypatch):
    """The answers of each try at reading only the end."""
    answers, extended = [], appended.extended
    monkeypatch.setattr(builder, "LONG_FILE", 1)
    monkeypatch.setattr(appended, "OVERLAP", 2)
    monkeypatch.setattr(appended, "extended", lambda *args: answers.append(extended(*args)) or answers[-1])
    return answers


def grown(path, start, more, ending="\n"):
    """Return the entries after an append, and those that a fresh index has."""
    with Library.open() as library:
        write(path, "".join(line + ending for line in start))
        library.entries()
        with path.open("a", newline="") as file:
            file.write("".join(line + ending for line in more))
        after = library.entries()
        workspace_of(library).catalog.index.clear()
        return after, library.entries()


@pytest.mark.parametrize("name", [".claude/CLAUDE.md", ".katana/memory/user.md"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_an_appended_bullet_is_read_alone_with_its_heading_and_line(home, shortcuts, name, ending):
    after, whole = grown(home / name, ["# Me", "## Never", *FILL], ["- Skip review"], ending)
    assert after == whole and (after[-1].section, after[-1].line) == ("Never", 6)
    assert [len(reading.entries) for reading in shortcuts] == [4]


def test_a_changed_start_is_read_whole(home, shortcuts):
    with Library.open() as library:
        path = write(home / ".claude/CLAUDE.md", "\n".join(FILL) + "\n")
        library.entries()
        write(path, path.read_text().replace("one", "ten") + "- Fact four\n")
        assert library.entries()[0].text == "Fact ten" and shortcuts == []


@given(
    st.lists(st.sampled_from(LINES), max_size=7), st.lists(st.sampled_from(BULLETS), min_size=1, max_size=2)
)
@example(["- Password: Tr0ub4dor&3x"], ["- It is Tr0ub4dor&3x"])
@example(["- It is Tr0ub4dor&3x"], ["- Password: Tr0ub4dor&3x"])
@example(["- Moor at buoy one"], ["- Moor at buoy one"])
@example(["Stack:"], ["- Owner: ops"])
def test_any_append_reads_as_the_whole_file_does(home, shortcuts, start, more):
    after, whole = grown(home / ".claude/CLAUDE.md", [*start, *FILL], more)
    assert after == whole
