import re
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from memo_tui.markdown.passages import passages
from memo_tui.model import Entry

NOTE = """The kiln has two zones,
and one door.

## Software
Stack:
- Flask
  - on port 5555
- SQLite

Start it so:
```sh
# not a heading
- not a bullet
```

| Name | Default |
|---|---|
| PORT | 8080 |

## Empty
## Door
It sticks."""


def cut(text, line=1):
    entry = Entry("id", "claude", "note", "stored", text, "note.md", line, end_line=line + text.count("\n"))
    return passages(entry)


def test_a_note_is_cut_with_its_headings_and_lines():
    assert [(one.kind, one.text, one.headings, one.line, one.end_line) for one in cut(NOTE, 11)] == [
        ("paragraph", "The kiln has two zones,\nand one door.", (), 11, 12),
        ("item", "Flask", ("Software", "Stack:"), 16, 16),
        ("item", "on port 5555", ("Software", "Stack:", "Flask"), 17, 17),
        ("item", "SQLite", ("Software", "Stack:"), 18, 18),
        ("fence", "```sh\n# not a heading\n- not a bullet\n```", ("Software", "Start it so:"), 21, 24),
        ("row", "| PORT | 8080 |", ("Software", "| Name | Default |"), 28, 28),
        ("heading", "Empty", (), 30, 30),
        ("paragraph", "It sticks.", ("Door",), 32, 32),
    ]


def test_a_table_header_without_rows_is_a_passage():
    assert [one.text for one in cut("| Port | 80 |\n|---|---|\n\nMore")] == ["| Port | 80 |", "More"]


def test_a_span_is_whole_lines():
    assert [NOTE[one.start : one.end] for one in cut(NOTE)[2:4]] == ["  - on port 5555\n", "- SQLite\n"]


def test_lines_are_those_of_the_file_in_every_store(library):
    checked = set()
    for entry in library.entries():
        if entry.path.endswith(".md"):
            lines = Path(entry.path).read_text("utf-8").split("\n")
            for passage in passages(entry):
                there = " ".join(lines[passage.line - 1 : passage.end_line])
                assert all(word in there for word in re.findall(r"[a-z]{4,}", passage.text)[:3]), entry
                checked.add(entry.source)
    assert checked >= {"claude", "katana", "copilot", "hermes"}


LINES = ["", "# a", "## b", "c:", "**d**", "- e", "  - f", "```", "| g |", "|---|", "---", "h", "  i", "-"]


@given(st.lists(st.sampled_from(LINES), max_size=12))
def test_every_word_is_in_a_passage_or_its_headings(lines):
    text = "\n".join(re.sub("[a-z]", f"w{number}x", line) for number, line in enumerate(lines))
    found = cut(text)
    held = " ".join(" ".join((*one.headings, one.text)) for one in found)
    assert set(re.findall(r"w\d+x", held)) == set(re.findall(r"w\d+x", text))
    edges = [edge for one in found for edge in (one.start, one.end)]
    assert edges == sorted(edges)
