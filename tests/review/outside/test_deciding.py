import random
import re
from pathlib import Path

import pytest

from memo_tui.model import Refusal
from tests.support import action_of, git, snapshot, workspace_of, write

RULES = """# Rules

Be brief.

## Git

1. Rebase on main first.
2. Sign every commit.
   - with the work key

## Style

* [ ] Wrap lines at 100 columns.
"""
# A file of each kind, and a new entry as its agent would append it.
FILES = {
    "katana": (".katana/memory/user.md", "- Lives by the harbour.\n"),
    "amplifier": (".amplifier-memory/MEMORY.md", "- [m-090] Lives by the harbour.\n"),
    "instructions": ("tide-api/AGENTS.md", "\n## Home\n\n- Lives by the harbour.\n"),
    "openclaw": (".openclaw/workspace/USER.md", "\n<!-- status: active -->\n\n- Lives by the harbour.\n"),
    "hermes": (".hermes/memories/USER.md", "\n§\nLives by the harbour."),
}


def seen(items):
    return [(item.kind, item.before, item.text) for item in items]


@pytest.fixture
def file(home, memo):
    path = write(home / ".claude/CLAUDE.md", RULES)
    assert memo.waiting() == []
    return path


@pytest.fixture
def rewritten(file):
    text = RULES.replace("Be brief.\n\n", "").replace("100", "120") + "* Push when green.\n"
    return write(file, text)


def test_added_changed_and_removed_entries_wait_and_stay_searchable(memo, rewritten):
    assert seen(memo.waiting()) == [
        ("changed", "Wrap lines at 100 columns.", "Wrap lines at 120 columns."),
        ("added", None, "Push when green."),
        ("removed", "Be brief.", "Be brief."),
    ]
    item, stored = memo.waiting()[1], memo.recall("push")[0]
    assert (item.status, item.source, item.path, item.section) == (
        "waiting",
        "instructions",
        str(rewritten),
        "Style",
    )
    assert (stored.text, stored.status) == (item.text, "stored")
    assert memo.get(item.id) == item and item.id != stored.id


@pytest.mark.parametrize("position", range(3))
@pytest.mark.parametrize("decision", ["accept", "decline", "reword"])
def test_a_decision_settles_one_item_and_undo_makes_it_wait_again(memo, rewritten, position, decision):
    waiting, before = memo.waiting(), rewritten.read_bytes()
    item = waiting[position]
    memo.accept(item, text="Other words.") if decision == "reword" else action_of(memo, decision)(item)
    after = rewritten.read_bytes()
    assert (after == before) == (decision == "accept")
    assert (b"Other words." in after) == (decision == "reword")
    for _ in range(2):
        assert [other.id for other in memo.waiting()] == [other.id for other in waiting if other != item]
        memo.undo()
        assert (memo.waiting(), rewritten.read_bytes()) == (waiting, before)
        memo.redo()
        assert rewritten.read_bytes() == after


@pytest.mark.parametrize("seed", range(25))
def test_declining_everything_in_any_order_gives_the_same_bytes_back(memo, home, seed):
    chance = random.Random(seed)
    ending, encoding = chance.choice(["\n", "\r\n"]), chance.choice(["utf-8", "utf-8-sig"])
    original = RULES.replace("\n", ending).encode(encoding)
    file = write(home / ".claude/CLAUDE.md", original)
    memo.waiting()
    text = RULES
    for old, new in chance.sample(
        [
            ("Be brief.\n\n", ""),
            ("1. Rebase on main first.\n", ""),
            (
                "2. Sign every commit.\n   - with the work key\n",
                chance.choice(["", "2. Sign every single commit.\n   - with the key\n"]),
            ),
            (
                "\n## Style\n\n* [ ] Wrap lines at 100 columns.\n",
                chance.choice(["", "\n## Style\n\n- Wrap lines at 80 columns.\n"]),
            ),
            ("## Git\n", "## Food\n- Lunch is at noon.\n\n## Git\n"),
        ],
        chance.randint(1, 5),
    ):
        text = text.replace(old, new)
    file.unlink() if seed < 5 else write(file, text.replace("\n", ending).encode(encoding))
    waiting = memo.waiting()
    chance.shuffle(waiting)
    assert all(receipt.ok for receipt in workspace_of(memo).memories.batch("decline", waiting, memo.decline))
    assert (file.read_bytes().decode(encoding), memo.waiting()) == (original.decode(encoding), [])
    assert file.read_bytes() == original
    memo.undo()
    assert sorted(seen(memo.waiting()), key=str) == sorted(seen(waiting), key=str)


@pytest.mark.parametrize("source", FILES)
def test_every_kind_of_file_is_reviewed_and_put_back(library, home, changes, source):
    name, addition = FILES[source]
    file, entry = home / name, library.entries(file=str(home / name))[1]
    original = file.read_text()
    library.forget(entry)
    without = file.read_text()
    library.undo()
    assert changes(library) == []
    for kind, text in (
        ("added", original + addition),
        ("changed", original.replace(entry.text, entry.text + " Always.")),
        ("removed", without),
    ):
        write(file, text)
        if source == "amplifier":
            git(file.parent, "-c", "user.name=a", "-c", "user.email=a@example.org", "commit", "-qam", kind)
        [item] = changes(library)
        assert (item.kind, item.source) == (kind, source)
        library.decline(item)
        assert (file.read_text(), changes(library)) == (original, [])
        library.undo()
        assert (file.read_text(), changes(library)) == (text, [item])
        library.redo()


@pytest.mark.parametrize("source", ["claude", "copilot"])
@pytest.mark.parametrize("change", ["changed", "removed"])
def test_a_note_or_memo_comes_back_byte_for_byte(library, home, changes, source, change):
    entry = library.entries(source=source)[0]
    file, before = Path(entry.path), snapshot(home)
    if source == "claude":
        index = file.with_name("MEMORY.md")
        line = re.search(rf"- .*{file.name}.*\n", index.read_text())[0]
        edited = index.read_text().replace(
            line, "" if change == "removed" else line.replace("not mocks", "or mocks")
        )
    text = re.sub("(description|summary): .*", r"\1: Other", file.read_text()).replace(
        entry.text, "Quite new."
    )
    file.unlink() if change == "removed" else write(file, text)
    assert [item.kind for item in changes(library)] == [change]
    if source == "claude":
        write(index, edited)
    changed = snapshot(home)
    library.decline(*changes(library))
    assert (snapshot(home), changes(library)) == (before, [])
    library.undo()
    assert snapshot(home) == changed
    library.decline(*changes(library))
    assert snapshot(home) == before


def test_declining_a_new_file_removes_it(library, workspace, home, project, changes):
    index = Path(library.entries(source="claude")[0].path).with_name("MEMORY.md")
    before = snapshot(home)
    write(index.with_name("new.md"), "---\nname: New\n---\nPush to main.\n")
    write(index, index.read_text() + "- [New](new.md) — pushing\n")
    write(
        project / ".claude/rules/deep/new.md",
        "---\npaths: src\n---\n# New\n\n- One rule.\n- Quite another.\n",
    )
    assert [item.kind for item in changes(library)] == ["added"] * 3
    workspace.memories.batch("decline", changes(library), library.decline)
    assert snapshot(home) == before


@pytest.mark.parametrize("decision", ["accept", "decline", "trust"])
def test_an_item_that_changed_again_is_refused(memo, rewritten, decision):
    item = memo.waiting()[1]
    write(rewritten, text := rewritten.read_text().replace("Push", "Force-push"))
    with pytest.raises(Refusal) as refused:
        action_of(memo, decision)(item)
    assert (refused.value.code, refused.value.entry.text) == ("changed", "Force-push when green.")
    assert (rewritten.read_text(), len(memo.waiting())) == (text, 3)


def test_a_preview_decides_nothing(memo, rewritten):
    waiting = memo.waiting()
    assert "-* Push when green." in memo.decline(waiting[1], dry_run=True).diffs[0].lines
    memo.accept(waiting[0], dry_run=True)
    assert memo.waiting() == waiting


def test_equal_additions_are_decided_one_by_one(memo, file):
    write(file, RULES + "* Again.\n" * 3)
    first, *others = memo.waiting()
    memo.decline(first)
    assert [receipt.ok for receipt in workspace_of(memo).memories.batch("accept", others, memo.accept)] == [
        True,
        True,
    ]
    assert (file.read_text(), memo.waiting()) == (RULES + "* Again.\n" * 2, [])


def test_a_hundred_are_accepted_and_undone_together(memo, file):
    write(file, RULES + "".join(f"* Fact number {number}.\n" for number in range(100)))
    waiting = memo.waiting()
    assert (
        sum(receipt.ok for receipt in workspace_of(memo).memories.batch("accept", waiting, memo.accept))
        == 100
    )
    assert memo.waiting() == []
    memo.undo()
    assert memo.waiting() == waiting


def test_a_trusted_file_is_not_reviewed_until_that_is_taken_back(memo, rewritten):
    waiting = memo.waiting()
    workspace_of(memo).review.trust(waiting[0])
    assert (memo.waiting(), workspace_of(memo).review.trusted()) == ([], [str(rewritten)])
    memo.undo()
    assert (memo.waiting(), workspace_of(memo).review.trusted()) == (waiting, [])
    memo.redo()
    write(rewritten, "- Anything at all.\n")
    assert memo.waiting() == []
    workspace_of(memo).review.untrust("~/.claude/CLAUDE.md")
    write(rewritten, "- Anything at all.\n- From now on.\n")
    assert seen(memo.waiting()) == [("added", None, "From now on.")]


def test_a_secret_is_masked_and_a_purge_leaves_no_copy(memo, home, file):
    token = "ghp_" + "aB3dE6gH9j" * 3 + "K2mN5p"
    write(file, RULES + f"* The token is {token}\n")
    [item] = memo.waiting()
    assert token not in repr(item) and token in workspace_of(memo).review.editable_text(item)
    memo.accept(item)
    write(file, file.read_text().replace("Be brief.\n\n", ""))
    memo.waiting()
    memo.forget(memo.entries()[-1], purge=True)
    assert seen(memo.waiting()) == [("removed", "Be brief.", "Be brief.")]
    assert [path for path in home.rglob("*") if path.is_file() and token.encode() in path.read_bytes()] == []
    memo.decline(*memo.waiting())
    assert file.read_text() == RULES


def test_an_addition_can_take_the_place_of_an_older_entry(memo, file):
    write(file, RULES + "* Give long answers.\n")
    waiting = memo.waiting()
    memo.accept(waiting[0], replaces=memo.entries()[0])
    assert (memo.waiting(), "Be brief" in file.read_text()) == ([], False)
    memo.undo()
    assert memo.waiting() == waiting


@pytest.mark.parametrize("option", ["evidence", "section", "project"])
def test_words_that_an_accept_has_no_place_for_are_refused_and_not_dropped(memo, file, option):
    write(file, RULES.replace("Be brief", "Be very brief"))
    (item,) = memo.waiting()
    with pytest.raises(Refusal, match=r"no place for evidence|then move it"):
        memo.accept(item, **{option: "harbour"})
    assert memo.waiting() == [item]


def test_a_rule_that_comes_back_at_the_top_opens_no_frontmatter(home, memo):
    path = write(home / ".claude/CLAUDE.md", "\n---\n\n- Be brief.\n\n---\n\n- Sign every commit.\n")
    assert memo.waiting() == []
    write(path, "- Sign every commit.\n- Push when green.\n")
    for item in memo.waiting():
        if "Push" not in item.text:
            memo.decline(item.id)
    assert path.read_text("utf-8").startswith("\n---\n")
    assert [entry.text for entry in memo.entries()] == ["Be brief.", "Sign every commit.", "Push when green."]
