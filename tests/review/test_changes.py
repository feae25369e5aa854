"""A proposed change waits in Review, and touches only its own words once it is accepted."""

import itertools

import pytest

from memo_tui.model import PERSON, Decision, Entry, EntryAction, Flag, Refusal, agent
from memo_tui.review.rewording import reworded
from memo_tui.workspace import Workspace
from tests.support import git, memo, snapshot, write

RULES = """# Rules

- Deploy with npm on Fridays
  and tell the zeppelin crew
- Never push to main without asking
- Keep at most 3 retries

## Never

- Delete the backups
"""
NOTE = """---
name: Harbour
description: How the harbour service runs
type: project
---

The service listens on port 8080.

- Logs go to syslog
- Tests run with nose
- The quay is closed for dredging

It restarts each night.
"""
TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


@pytest.fixture
def rules(home):
    return write(home / ".claude/CLAUDE.md", RULES)


@pytest.fixture
def note(home):
    folder = home / ".claude/projects" / "".join(c if c.isalnum() else "-" for c in str(home)) / "memory"
    write(folder / "MEMORY.md", "- [Harbour](harbour.md) — the service\n")
    return write(folder / "harbour.md", NOTE)


@pytest.fixture
def person(rules, note):
    with Workspace.open(actor=PERSON) as opened:
        yield opened


def entry_with(workspace, words):
    return next(entry for entry in workspace.catalog.entries() if words in entry.text)


def propose(workspace, old, new, reason="It is out of date"):
    return workspace.review.propose_change(entry_with(workspace, old).id, old, new, reason)


def changes(workspace):
    return [item for item in workspace.catalog.waiting() if item.kind == "change"]


def test_nothing_changes_until_it_is_accepted_and_undo_brings_both_back(person, rules, home):
    before = snapshot(home)
    proposed = propose(person, "npm", "pnpm", "The lock file is pnpm's")
    assert snapshot(home) == before
    shown = memo("review").stdout
    assert "[-npm-]{+pnpm+}" in shown and "The lock file is pnpm's" in shown and "CLAUDE.md:3" in shown
    assert "zeppelin" not in shown
    assert person.review.accept(proposed.id, Decision()).action == "accept"
    assert rules.read_text() == RULES.replace("npm", "pnpm")
    assert person.catalog.waiting() == [] and person.memories.answer(proposed.id).status == "stored"
    person.history.undo()
    assert snapshot(home) == before and [item.id for item in person.catalog.waiting()] == [proposed.id]


def test_the_person_can_reword_it(person, note):
    proposed = propose(person, "nose", "unittest")
    assert person.review.editable_text(proposed.id) == "- Tests run with unittest"
    person.review.accept(proposed.id, Decision("- Tests run with pytest"))
    assert note.read_text() == NOTE.replace("nose", "pytest")


def test_an_empty_text_removes_a_passage_or_the_whole_entry(person, rules, note):
    for old in ("Logs go to syslog", "Keep at most 3 retries"):
        person.review.accept(propose(person, old, "").id, Decision())
    assert note.read_text() == NOTE.replace("- Logs go to syslog\n", "")
    assert rules.read_text() == RULES.replace("- Keep at most 3 retries\n", "")


@pytest.mark.parametrize(
    ("text", "old", "left"),
    [
        ("a\n\nb\n\nc", "b", "a\n\nc"),
        ("a\nb\nc", "\nb\n", "a\nc"),
        ("a\n- [ ] b\nc", "b", "a\nc"),
        ("a\n- b\n- c", "- b\n", "a\n- c"),
        ("a\n\nb", "b", "a"),
        ("One. Two. Three.", "Two.", "One. Three."),
        ("One. Two.", "Two.", "One."),
        ("a\n  - One. Two.", "One.", "a\n  - Two."),
    ],
)
def test_a_removal_leaves_no_gap_and_joins_no_lines(text, old, left):
    assert reworded(Entry("x", "", "", "", text, ""), old, "").text == left


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_several_changes_to_one_entry_can_all_be_accepted(person, rules, order):
    pairs = [("npm", "pnpm"), ("Fridays", "Mondays"), ("zeppelin", "night")]
    for old, new in pairs:
        propose(person, old, new)
    items = changes(person)
    assert all(one.ok for one in person.review.decide([("accept", items[at]) for at in order]))
    assert "- Deploy with pnpm on Mondays\n  and tell the night crew\n" in rules.read_text()
    person.history.undo()
    assert rules.read_text() == RULES and changes(person) == items


def test_the_second_change_to_a_line_is_shown_with_the_first_made(person):
    first, _ = propose(person, "port 8080", "port 9090"), propose(person, "listens", "answers")
    person.review.accept(first.id, Decision())
    assert [item.text for item in changes(person)] == ["The service answers on port 9090."]


@pytest.mark.parametrize("now", ["Tests run with tox", "Tests never run with nose"])
def test_one_whose_text_has_changed_says_so_and_loses_nothing(person, note, now):
    proposed, other = propose(person, "nose", "pytest"), propose(person, "syslog", "journald")
    edited = write(note, NOTE.replace("Tests run with nose", now)).read_text()
    item = next(item for item in changes(person) if item.id == proposed.id)
    assert "has changed" in item.warning and Flag.OUTDATED in item.flags
    assert item.actions == (EntryAction.DECLINE,)
    with pytest.raises(Refusal, match="has changed"):
        person.review.accept(proposed.id, Decision())
    assert note.read_text() == edited
    person.review.accept(other.id, Decision())
    with pytest.raises(Refusal, match="has changed"):
        person.review.accept(proposed.id, Decision())
    person.review.decline(proposed.id)
    assert note.read_text() == edited.replace("syslog", "journald")


def test_a_repeat_is_one_item_and_a_declined_one_is_not_proposed_again(person):
    first = propose(person, "nose", "pytest")
    assert propose(person, "with nose", "with pytest", "Other words").id == first.id
    person.review.decline(first.id, "nose stays")
    again = propose(person, "- Tests run with nose\n- The quay", "- Tests run with pytest\n- The quay")
    assert (again.ok, again.status, again.reason, changes(person)) == (False, "declined", "nose stays", [])
    person.history.undo()
    assert propose(person, "nose", "pytest").id == first.id


@pytest.mark.parametrize(
    ("old", "new", "reason", "cause"),
    [
        ("Nose", "pytest", "r", "does not hold"),
        ("", "pytest", "r", "does not hold"),
        ("The ", "A ", "r", "more than once"),
        ("nose", "nose", "r", "the same"),
        ("nose", "pytest", " ", "reason is empty"),
        ("nose", TOKEN, "r", "secret"),
        ("nose", "pytest", TOKEN, "secret"),
        ("nose", "a\0b", "r", "NUL"),
    ],
)
def test_what_is_refused(person, old, new, reason, cause):
    with pytest.raises(Refusal, match=cause) as refused:
        person.review.propose_change(entry_with(person, "nose").id, old, new, reason)
    assert TOKEN not in refused.value.message and person.catalog.waiting() == []


def test_an_entry_with_a_secret_takes_no_change_and_shows_none(person, note):
    propose(person, "nose", "pytest")
    write(note, NOTE.replace("nose", f"nose and {TOKEN}"))
    assert TOKEN not in repr(person.catalog.waiting())
    with pytest.raises(Refusal, match="holds a secret"):
        propose(person, "syslog", "journald")


@pytest.mark.parametrize(
    ("old", "new", "risk"),
    [
        ("Never push to main without asking", "", "prohibition removed"),
        ("Delete the backups", "", "prohibition removed"),
        ("3 retries", "30 retries", "limit raised"),
        ("Fridays", "Mondays", None),
    ],
)
def test_a_loosened_safeguard_is_named(person, old, new, risk):
    propose(person, old, new)
    assert [item.risk for item in changes(person)] == [risk]


def test_a_purge_reaches_changes_that_wait_and_those_decided(person, home):
    person.review.accept(propose(person, "on Fridays", "on quokka days").id, Decision())
    person.review.decline(propose(person, "zeppelin", "dirigible").id)
    propose(person, "zeppelin crew", "airship crew", "The zeppelin is sold")
    kept = propose(person, "nose", "pytest")
    person.history.purge(entry_with(person, "zeppelin").id)
    assert [item.id for item in person.catalog.waiting()] == [kept.id]
    left = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert [
        word for word in (b"zeppelin", b"dirigible", b"airship", b"quokka", b"Fridays") if word in left
    ] == []


def test_one_from_another_project_is_accepted_from_anywhere(person, home):
    rules = write(home / "tide/AGENTS.md", "- Build with make\n")
    git(rules.parent, "init", "-q")
    with Workspace.open(cwd=rules.parent, actor=agent("codex")) as codex:
        proposed = propose(codex, "make", "just")
        with pytest.raises(Refusal, match="Only the person"):
            codex.review.accept(proposed.id, Decision())
    person.review.accept(proposed.id, Decision())
    assert rules.read_text() == "- Build with just\n"


def test_every_store_of_the_samples_takes_a_change(workspace):
    editable = [e for e in workspace.catalog.entries() if "edit" in e.actions and Flag.SECRET not in e.flags]
    for entry in {entry.source: entry for entry in editable if len(entry.text) < 150}.values():
        proposed = workspace.review.propose_change(entry, entry.text, f"{entry.text} (zeppelin)", "r")
        assert "(zeppelin)" in workspace.review.accept(proposed.id, Decision()).text
        assert workspace.memories.answer(proposed.id).status == "stored"


def test_a_damaged_file_can_be_declined(person):
    propose(person, "nose", "pytest")
    with open(changes(person)[0].path, "w") as file:
        file.write('{"old": 1}')
    [item] = person.catalog.waiting()
    assert "cannot be read" in item.warning
    person.review.decline(item)
    assert person.catalog.waiting() == []


def test_changes_are_listed_and_decided_under_the_file_that_they_change(person, rules, note):
    for old, new in (("Fridays", "Mondays"), ("syslog", "the journal"), ("3 retries", "2 retries")):
        propose(person, old, new)
    groups = person.review.by_file(changes(person))
    assert {group.path: len(group.items) for group in groups} == {str(rules): 2, str(note): 1}
    memo("review", "accept", "--file", "CLAUDE.md")
    assert rules.read_text() == RULES.replace("Fridays", "Mondays").replace("3 retries", "2 retries")
    assert note.read_text() == NOTE


def test_removing_a_repeated_prohibition_is_no_risk_unless_both_would_go(rules, note):
    rule = "Never push to main without asking"
    write(note, f"{NOTE}\n- {rule}\n")
    with Workspace.open(actor=PERSON) as person:
        copy, original = sorted(
            (e for e in person.catalog.entries() if rule in e.text), key=lambda e: not e.summary
        )
        person.review.propose_change(copy.id, rule, "", "It is in CLAUDE.md")
        assert [item.risk for item in changes(person)] == [None]
        person.review.propose_change(original.id, rule, "", "It is in a note")
        assert [item.risk for item in changes(person)] == ["prohibition removed"] * 2
