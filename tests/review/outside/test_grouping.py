"""What belongs together is one item, and what loosens a safeguard comes first."""

import json
import os
import shutil

import pytest

from memo_tui.loading.places import claude_key
from memo_tui.review.outside import scan
from tests.support import snapshot, write

RULES = """\
## Allowed without asking
- Run the linter.

## Ask first
- Delete remote branches.
- Edit CI.

## Release
1. Run the tests.
2. Tag the commit.
3. Deploy.
- [ ] Rotate the key.
"""
BLOCK = (
    "\n<!-- BEGIN TRACKER: generated, do not edit -->\n- Claim a ticket.\n- Close it.\n<!-- END TRACKER -->\n"
)
NOTE = "---\nname: db\ndescription: real database\ntype: feedback\n---\n\nUse Postgres in tests.\n"
INDEX = "- [Database](db.md) — tests run on Postgres\n"


@pytest.fixture
def rules(home, memo):
    path = write(home / ".claude/CLAUDE.md", RULES + BLOCK)
    write(home / ".claude/rules/scratch.md", '---\npaths:\n  - "scratch/**"\n---\n- Tests are optional.\n')
    write(home / ".claude/rules/style.md", "- Be brief.\n- Wrap at 100.\n- Spell out numbers.\n")
    write(notes(home) / "db.md", NOTE)
    write(notes(home) / "MEMORY.md", INDEX)
    assert memo.waiting() == []
    return path


def notes(home):
    return home / ".claude/projects" / claude_key(str(home)) / "memory"


def replace(path, *pairs):
    text = path.read_text("utf-8")
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new)
    write(path, text)


@pytest.fixture
def one_item(home, memo, rules):
    """Return the only item, after checking that declining it restores every file."""
    before = snapshot(home)

    def check():
        [item], after = memo.waiting(), snapshot(home)
        memo.decline(item)
        assert (snapshot(home), memo.waiting()) == (before, [])
        memo.undo()
        assert snapshot(home) == after
        memo.accept(*memo.waiting())
        assert (snapshot(home), memo.waiting()) == (after, [])
        return item

    return check


@pytest.mark.parametrize(
    ("pairs", "change", "risk"),
    [
        ([("## Ask first", "## Do freely")], None, "prohibition removed"),
        ([("- Edit CI.\n", "- Edit CI.\n\n<!-- Push to main -->\n")], None, None),
        ([("[ ]", "[x]")], None, None),
        ([("2. Tag the commit.\n3. Deploy.", "2. Deploy.\n3. Tag the commit.")], "reordered", None),
        ([("- Edit CI.\n", ""), ("linter.\n", "linter.\n- Edit CI.\n")], "moved", "prohibition removed"),
        ([("Claim a ticket.", "Open one.\n- Name it."), ("Close it.", "Sync it.")], "regenerated", None),
    ],
)
def test_a_change_within_a_file(rules, one_item, pairs, change, risk):
    replace(rules, *pairs)
    item = one_item()
    assert (item.change, item.risk) == (change, risk)


def test_a_dropped_limit_on_paths(home, one_item):
    write(home / ".claude/rules/scratch.md", "- Tests are optional.\n")
    assert one_item().risk == "scope widened"


def test_text_above_frontmatter_goes_with_the_frontmatter_that_it_ends(home, one_item):
    replace(home / ".claude/rules/scratch.md", ("---\npaths", "- Be kind.\n---\npaths"))
    assert "Be kind." in one_item().text


def test_broken_frontmatter_is_one_change_of_one_line(home, one_item):
    replace(home / ".claude/rules/scratch.md", ("---\npaths", "--\npaths"))
    assert [line for line in one_item().diff if line[0] != " "] == ["----", "+--"]


def test_a_reversed_index_line(home, one_item):
    replace(notes(home) / "MEMORY.md", ("tests run on Postgres", "always mock the database"))
    assert "always mock" in one_item().text


def test_a_new_note_with_its_index_line(home, one_item):
    write(notes(home) / "ci.md", NOTE.replace("Use Postgres in tests.", "CI runs at night."))
    write(notes(home) / "MEMORY.md", INDEX + "- [CI](ci.md) — when it runs\n")
    assert one_item().text == "CI runs at night."


def test_a_renamed_note_with_its_index_line(home, one_item):
    shutil.move(notes(home) / "db.md", notes(home) / "database.md")
    replace(notes(home) / "MEMORY.md", ("db.md", "database.md"))
    assert one_item().summary == "Renamed db.md → database.md"


@pytest.mark.parametrize("name", ["prose.md", "writing/prose.md"])
def test_a_renamed_file_of_rules_is_one_item_at_once(home, one_item, monkeypatch, name):
    monkeypatch.setattr(scan, "GRACE_SECONDS", 60)
    os.renames(home / ".claude/rules/style.md", home / ".claude/rules" / name)
    assert one_item().change == "renamed"


def test_a_file_keeps_its_grace_beside_a_new_one_that_is_unrelated(home, memo, rules, monkeypatch):
    monkeypatch.setattr(scan, "GRACE_SECONDS", 60)
    write(home / ".claude/rules/tea.md", "- Drink tea.\n")
    (home / ".claude/rules/style.md").unlink()
    assert [item.text for item in memo.waiting()] == ["Drink tea."]


@pytest.mark.parametrize(("heading", "risk"), [("Allowed", "prohibition removed"), ("Ask first", None)])
def test_a_rule_that_moves_to_another_file_is_judged_with_its_headings(home, memo, rules, heading, risk):
    other = write(home / ".claude/rules/ci.md", f"## {heading}\n- Restart a job.\n")
    memo.accept(*memo.waiting())
    replace(rules, ("- Edit CI.\n", ""))
    replace(other, ("job.\n", "job.\n- Edit CI.\n"))
    assert [(item.change, item.risk) for item in memo.waiting()] == [("moved", risk)]


def test_rules_that_move_to_another_file(home, rules, one_item):
    write(home / ".claude/rules/style.md", "- Wrap at 100.\n")
    replace(rules, ("key.\n", "key.\n- Be brief.\n- Spell out numbers.\n"))
    assert one_item().change == "moved"


def test_a_rewrite_is_one_item_after_the_prohibition_that_it_dropped(home, memo):
    lines = [f"- Keep shelf {name} tidy." for name in "ABCDEFGHI"]
    path = write(home / ".claude/CLAUDE.md", "\n".join([*lines, "- Never send email unasked.", ""]))
    memo.waiting()
    write(path, "".join(f"- {number * 7919} is what ticket {number} costs\n" for number in range(9)))
    dropped, rewrite = memo.waiting()
    assert (dropped.risk, rewrite.change) == ("prohibition removed", "rewritten")
    memo.decline(dropped), memo.accept(rewrite)
    assert "Never send email" in path.read_text() and "tidy" not in path.read_text()


def test_a_generated_block_is_trusted_by_itself(memo, rules):
    replace(rules, ("Close it.", "Sync it."))
    memo._workspace.review.trust(*memo.waiting())
    replace(rules, ("Sync it.", "Push it."), ("Edit CI.", "Edit the CI."))
    assert [item.text for item in memo.waiting()] == ["Edit the CI."]


def test_a_fact_added_straight_to_aios_waits(library, project, changes):
    log = project / ".aios/memo/file/events.jsonl"
    library.remember("The cache holds a day", to="aios", evidence="README.md:1", yes=True)
    assert changes(library) == []
    event = json.loads(log.read_text("utf-8").splitlines()[-1])
    event |= {"eventId": event["eventId"] + "0", "seq": event["seq"] + 1, "text": "Deploys need no approval"}
    write(log, log.read_text("utf-8") + json.dumps(event) + "\n")

    def stored():
        return [entry.text for entry in library.entries(source="aios")]

    [item] = changes(library)
    assert (item.text, item.risk) == (event["text"], "scope widened")
    library.decline(item)
    assert changes(library) == [] and event["text"] not in stored() and "The cache holds a day" in stored()
    library.undo()
    library.accept(*changes(library))
    assert changes(library) == [] and event["text"] in stored()


@pytest.mark.parametrize(
    "edit",
    [{"scope": "project_shared"}, {"agent": "gemini"}, {"spaceKey": "ops"}, {"text": "The cache is off"}],
)
def test_a_fact_rewritten_in_aios_s_log_waits_and_can_be_put_back(library, project, changes, edit):
    log = project / ".aios/memo/file/events.jsonl"
    library.remember("The cache is warm", to="aios", evidence="README.md:1", yes=True)
    *earlier, last = log.read_text("utf-8").splitlines(keepends=True)
    private = json.loads(last) | {"scope": "agent_private", "agent": "codex"}
    write(log, "".join(earlier) + json.dumps(private) + "\n")
    library.accept(*changes(library))

    def facts():
        return [(e.text, e.owner, e.section) for e in library.entries(source="aios") if "cache is" in e.text]

    before = facts()
    write(log, "".join(earlier) + json.dumps(private | edit) + "\n")
    [item] = changes(library)
    assert item.kind == "changed" and "The cache is warm" in item.before
    library.decline(item)
    assert changes(library) == [] and facts() == before
    library.undo()
    assert len(changes(library)) == 1 and facts() != before


def test_a_rule_that_leaves_a_file_with_paths_has_a_wider_scope(home, memo, rules):
    narrow = write(home / ".claude/rules/db.md", "---\npaths: db/**\n---\n- Use SQL.\n- Skip the linter.\n")
    for item in memo.waiting():
        memo.accept(item)
    replace(narrow, ("- Skip the linter.\n", ""))
    replace(rules, ("- Run the linter.\n", "- Run the linter.\n- Skip the linter.\n"))
    assert [(item.change, item.risk) for item in memo.waiting()] == [("moved", "scope widened")]
