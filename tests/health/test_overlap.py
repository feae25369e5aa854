"""Duplicates, conflicts and questions, on real files."""

import re
from hashlib import blake2b

import pytest

from memo_tui import Library, Refusal
from memo_tui.cli.sides import side_by_side
from memo_tui.cli.style import Style
from memo_tui.model import PERSON
from tests.support import git, memo, memo_json, snapshot, workspace_of, write

RESERVED = "Pins 6-11 reserved for internal flash, never use"
CONNECTED = "Pins 6-11 are connected to internal flash, never use"
BOARD = f"# Board\n- {RESERVED}\n- Solder with care\n\n# Wiring\n- {CONNECTED}\n"
NOTE = "## Safety\n- {}\n- Gloves hang by the door\n\n## Software\n- Curves are exported as tables\n"


@pytest.fixture
def kiln(home, monkeypatch):
    folder = home / "kiln"
    folder.mkdir()
    git(folder, "init", "-q")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def note(home, kiln):
    folder = home / ".claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(kiln)) / "memory"

    def written(name, text):
        index = folder / "MEMORY.md"
        write(index, (index.read_text() if index.exists() else "") + f"- [{name}]({name}.md) — notes\n")
        return write(folder / f"{name}.md", text)

    return written


def findings():
    with Library.open() as library:
        return library.doctor()


def answer(action, number=0):
    with Library.open(actor=PERSON) as library:
        (finding,) = library.doctor()
        fix = [fix for fix in finding.fixes if fix.action == action][number]
        assert all(receipt.ok for receipt in workspace_of(library).health.fix(finding, fix))
        assert library.doctor() == []


def test_a_repeat_inside_a_note_goes_alone_and_the_wider_copy_takes_its_remark(kiln, note):
    rule = "Open the lid below 200 degrees"
    rules = write(kiln / "CLAUDE.md", f"- {rule}\n")
    long = note("workshop", NOTE.format(f"{rule} (glaze cracks)"))
    answer("merge")
    assert rules.read_text() == f"- {rule} (glaze cracks)\n"
    assert long.read_text() == NOTE.replace("- {}\n", "")


def test_a_projects_remark_is_not_merged_into_a_rule_for_everywhere(home, kiln):
    write(home / ".claude/CLAUDE.md", "- Freeze the clock in slow tests\n")
    write(kiln / "CLAUDE.local.md", "- Freeze the clock in slow tests (see the kiln fixture)\n")
    (question,) = findings()
    assert (question.kind, "merge" in [fix.action for fix in question.fixes]) == ("overlap", False)


def test_no_merge_loses_one_of_two_remarks(home):
    rule = "- Open the lid below 200 degrees"
    rules = write(home / ".claude/CLAUDE.md", f"{rule}\n")
    others = [write(home / f".claude/rules/{name}.md", f"{rule} ({name})\n") for name in ("smoke", "cracks")]
    with Library.open(actor=PERSON) as library:
        (finding,) = [one for one in library.doctor() if one.kind == "duplicate"]
        assert all(receipt.ok for receipt in workspace_of(library).health.fix(finding, finding.fixes[0]))
    left = "".join(path.read_text() for path in (rules, *others) if path.exists())
    assert (left.count("smoke"), left.count("cracks"), left.count("lid")) == (1, 1, 2)


def test_a_conflict_inside_a_note_drops_only_its_passage(kiln, note):
    rules = write(kiln / "CLAUDE.md", "- The preview server runs on port 8080\n")
    long = note("workshop", NOTE.format("The preview server runs on port 5555"))
    (finding,) = findings()
    assert finding.kind == "conflict"
    answer("keep", next(at for at, fix in enumerate(finding.fixes) if "8080" in fix.label))
    assert (long.read_text(), "8080" in rules.read_text()) == (NOTE.replace("- {}\n", ""), True)


def test_two_long_notes_each_keep_their_copy(note):
    for name in ("firing", "glazing"):
        note(name, f"## {name}\n- Never open the lid above 200 degrees\n- All about {name}\n")
    assert findings() == []


def test_a_block_that_stands_twice_is_one_finding(home):
    block = (
        "- Before a firing of the big kiln\n  - Sweep the floor of the chamber\n  - Check all three probes\n"
    )
    rules = write(home / ".claude/CLAUDE.md", block + "- Sign tags\n" + block)
    answer("merge")
    assert rules.read_text() == block + "- Sign tags\n"


def test_two_agents_each_keep_their_copy(home):
    for name in (".codex/AGENTS.md", ".gemini/GEMINI.md"):
        write(home / name, "- Freeze the clock in tests\n")
    assert findings() == []


def test_a_nested_file_is_an_exception_to_the_root_but_need_not_repeat_it(kiln):
    root = "- Wrap lines at 100 columns\n- Freeze the clock in tests\n"
    write(kiln / "CLAUDE.md", root)
    nested = write(kiln / "web/CLAUDE.md", root.replace("100", "80"))
    git(kiln, "add", "-A")
    answer("merge")
    assert ((kiln / "CLAUDE.md").read_text(), nested.read_text()) == (root, "- Wrap lines at 80 columns\n")


def test_a_file_that_is_named_after_a_day_is_not_compared(kiln, note):
    write(kiln / "CLAUDE.md", "- Never open the lid above 200 degrees\n")
    note("check-2026-03-02", NOTE.format("Never open the lid above 200 degrees"))
    assert findings() == []


def test_a_question_marks_its_words_and_is_no_fault(home):
    write(home / ".claude/CLAUDE.md", BOARD)
    (question,) = memo_json("doctor")
    assert question["kind"] == "overlap"
    marked = [[side["text"][start:end] for start, end in side["marks"]] for side in question["sides"]]
    assert marked == [["reserved for"], ["are connected to"]]
    printed = memo("doctor").stdout
    assert "«reserved for»" in printed and "Nothing to fix in 3 memories, and 1 question." in printed
    assert memo_json("doctor", "--fix", question["id"], "--yes", code=1)[-1]["code"] == "needs-choice"


def test_a_wide_terminal_gets_two_columns(home):
    write(home / ".claude/CLAUDE.md", BOARD)
    style = Style(None)
    style.width = 100
    lines = list(side_by_side(findings()[0].sides, style, 12))
    assert "«reserved for»" in lines[0] and "«are connected to»" in lines[0]
    assert max(map(len, lines)) < 88


@pytest.mark.parametrize(
    ("action", "number", "left"),
    [("keep", 0, [RESERVED]), ("keep", 1, [CONNECTED]), ("merge", 0, [f"{RESERVED}. {CONNECTED}"])],
)
def test_an_answer_touches_only_the_two_passages_and_can_be_undone(home, action, number, left):
    rules = write(home / ".claude/CLAUDE.md", BOARD)
    answer(action, number)
    assert re.findall("- (Pins.*)", rules.read_text()) == left and "Solder" in rules.read_text()
    with Library.open(actor=PERSON) as library:
        library.undo()
    assert rules.read_text() == BOARD


def test_keep_both_lasts_when_lines_move(home):
    rules = write(home / ".claude/CLAUDE.md", BOARD)
    before = snapshot(home)
    answer("keep-both")
    assert snapshot(home) == before
    write(rules, "- Sign tags\n\n" + BOARD)
    assert findings() == []


def test_a_dismissed_duplicate_does_not_come_back_as_a_question(home):
    rules = write(home / ".claude/CLAUDE.md", BOARD)
    assert findings()
    key = "\0".join(["duplicate", "", *sorted(f"{rules}\0{text}" for text in (RESERVED, CONNECTED))])
    with Library.open() as library:
        dismissals = home / workspace_of(library).catalog.environment.data_dir / "dismissed.txt"
    write(dismissals, f"f-{blake2b(key.encode(), digest_size=3).hexdigest()}\n")
    assert findings() == []


def test_fifteen_questions_are_asked_at_a_time(home):
    words = [[f"{first}{letter}{letter}o" for first in "bdfgkl"] for letter in "bcdfgklmnprstvwxz"]
    lines = [[f"- {' '.join(own)} {end}\n" for own in words] for end in ("early", "late")]
    write(home / ".claude/CLAUDE.md", "".join(["# Notes\n", *lines[0], "\n# Rules\n", *lines[1]]))
    first = findings()
    assert [one.kind for one in first] == ["overlap"] * 15
    memo_json("doctor", "--dismiss", *(one.id for one in first))
    assert len(findings()) == 2


def copied(kiln, own=""):
    rules = "".join(f"## Kiln {n}\n- Fire kiln {n} slowly\n- Before {n}:\n  - Sweep\n\n" for n in "ABCDEF")
    return write(kiln / "CLAUDE.md", rules), write(kiln / ".claude/rules/copy.md", rules + own)


def test_a_copy_of_a_file_is_one_finding_whose_fix_keeps_what_it_adds(kiln):
    rules, copy = copied(kiln, "## Own\n- Sign tags\n")
    before = rules.read_text(), copy.read_text()
    (finding,) = findings()
    assert "repeats 12 memories" in finding.message
    answer("merge")
    both = rules.read_text() + copy.read_text()
    assert (both.count("slowly"), both.count("Sweep"), both.count("Sign tags")) == (6, 6, 1)
    with Library.open(actor=PERSON) as library:
        library.undo()
    assert (rules.read_text(), copy.read_text()) == before


def test_a_dismissed_copy_stays_dismissed_when_it_grows(kiln):
    files = copied(kiln)
    memo_json("doctor", "--dismiss", findings()[0].id)
    for file in files:
        write(file, file.read_text() + "- Open the lid below 200 degrees\n")
    assert findings() == []


def test_a_dispute_is_asked_before_a_closer_repeat(home):
    write(home / ".claude/CLAUDE.md", BOARD + "\n# Notes\n- Kiln suite: 1567 passing tests, high coverage\n")
    write(home / ".claude/rules/checks.md", "- Expect 2129 passing tests from the nightly kiln suite\n")
    assert ["suite" in one.sides[0].text for one in findings()] == [True, False]


def test_a_copy_that_adds_nothing_is_deleted_unless_it_has_grown_since(kiln):
    rules, copy = copied(kiln)
    text = rules.read_text()
    with Library.open(actor=PERSON) as library:
        (finding,) = library.doctor()
        write(copy, text + "<!-- mine -->\n")
        with pytest.raises(Refusal, match="has changed"):
            workspace_of(library).health.fix(finding, finding.fixes[0])
        write(copy, text)
    answer("delete-copy")
    assert (rules.read_text(), copy.exists()) == (text, False)
    with Library.open(actor=PERSON) as library:
        library.undo()
    assert copy.read_text() == text


def test_a_generated_line_is_the_one_that_a_merge_keeps(home):
    rule = "- Freeze the clock in all slow tests\n"
    block = f"<!-- BEGIN sync -->\n{rule}<!-- END sync -->\n"
    rules = write(home / ".claude/CLAUDE.md", f"{rule}- Sign tags\n\n{block}")
    answer("merge")
    assert rules.read_text() == f"- Sign tags\n\n{block}"
