import json
import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from memo_tui import Library, Refusal
from memo_tui.model import PERSON
from memo_tui.stores.gemini import patch
from memo_tui.stores.gemini.facts import Proposal
from tests.support import snapshot, write

INDEX = "# Notes\n\n- Builds take nine minutes\n- The queue is Redis\n"


@pytest.fixture
def notes(home, monkeypatch):
    (project := home / "shop").mkdir(parents=True)
    monkeypatch.chdir(project)
    write(home / ".gemini/projects.json", json.dumps({"projects": {str(project): "shop", "/far": "far"}}))
    return write(home / ".gemini/tmp/shop/memory/MEMORY.md", INDEX).parent


@pytest.fixture
def memo(notes):
    with Library.open(actor=PERSON) as opened:
        opened.waiting()
        yield opened


def propose(notes, wanted, kind="private"):
    text = "".join(
        patch.written(str(path), path.read_text().splitlines() if path.exists() else None, new.splitlines())
        for path, new in wanted.items()
    )
    return write(notes / f".inbox/{kind}/extraction.patch", text)


def item(memo, words):
    return next(entry for entry in memo.waiting() if words in entry.text)


def outcome(path):
    """What applying the patch strictly, as Gemini does, makes of each file."""
    found = {}
    for part in patch.parse(path.read_text()):
        assert part.is_new != os.path.exists(part.path)
        with open(os.devnull if part.is_new else part.path) as file:
            found[os.path.basename(part.path)] = patch.applied(part.hunks, file.read().splitlines())
    return found


@pytest.mark.parametrize("more", ["  with two replicas\n", "  - on port 6379\n"])
def test_a_new_fact_does_not_take_the_lines_that_the_one_above_has_gained(memo, notes, more):
    propose(notes, {notes / "MEMORY.md": INDEX + "- Canary first\n"})
    write(notes / "MEMORY.md", INDEX + more)
    memo.accept(item(memo, "Canary"))
    assert (notes / "MEMORY.md").read_text() == INDEX + more + "- Canary first\n"


def test_one_fact_is_accepted_and_the_rest_is_a_valid_patch(memo, notes):
    new = "# Notes\n\n- Builds take four minutes\n\n## Deploys\n\n- Canary first\n- Ship on Monday\n"
    waiting, start = propose(notes, {notes / "MEMORY.md": new}), snapshot(notes)
    assert sorted((e.effect, e.text) for e in memo.waiting()) == [
        ("add", "Canary first"),
        ("add", "Ship on Monday"),
        ("remove", "The queue is Redis"),
        ("replace", "Builds take four minutes"),
    ]
    first = memo.accept(item(memo, "Monday"))
    assert (notes / "MEMORY.md").read_text() == INDEX + "\n## Deploys\n\n- Ship on Monday\n"
    assert outcome(waiting) == {"MEMORY.md": new.splitlines()}
    memo.decline(item(memo, "Redis"))
    memo.decline(item(memo, "Canary"))
    memo.accept(item(memo, "four"), text="A build needs 240 seconds")
    assert [e.text for e in memo.entries()] == [
        "A build needs 240 seconds",
        "The queue is Redis",
        "Ship on Monday",
    ]
    assert not waiting.exists() and not memo.waiting()
    with pytest.raises(Refusal):
        memo.undo(first.event)
    for _ in range(4):
        memo.undo()
    assert snapshot(notes) == start


@pytest.mark.parametrize("own_line", ["", "- Kilns: see kilns.md\n"])
def test_a_new_note_gets_one_index_line(memo, notes, own_line):
    wanted = {notes / "kilns.md": "# Kilns\n\n- Fire slowly\n- Cool overnight\n"}
    waiting = propose(notes, wanted | {notes / "MEMORY.md": INDEX + "- Tests need Docker\n" + own_line})
    memo.accept(item(memo, "Cool"))
    assert (notes / "kilns.md").read_text() == "# Kilns\n\n- Cool overnight\n"
    assert (notes / "MEMORY.md").read_text().count("kilns.md") == 1
    assert sorted(e.text for e in memo.waiting()) == ["Fire slowly", "Tests need Docker"]
    assert "\n".join(outcome(waiting)["MEMORY.md"]).count("kilns.md") == 1
    memo.undo()
    assert not (notes / "kilns.md").exists() and (notes / "MEMORY.md").read_text() == INDEX


def test_a_global_patch_changes_the_home_file_that_the_settings_name(memo, notes, home):
    write(home / ".gemini/settings.json", '{"context": {"fileName": ["AGENTS.md"]}}')
    propose(notes, {home / ".gemini/AGENTS.md": "- Answer in Welsh\n"}, "global")
    memo.accept(item(memo, "Welsh"))
    assert (home / ".gemini/AGENTS.md").read_text() == "- Answer in Welsh\n" and not memo.waiting()


def test_an_accepted_global_fact_does_not_come_back_as_an_outside_change(notes, home):
    path = write(home / ".gemini/GEMINI.md", b"- Be brief\r\n")
    with Library.open(actor=PERSON) as memo:
        memo.waiting()
        propose(notes, {path: "- Be brief\n- Answer in Welsh\n"}, "global")
        assert memo.get(memo.accept(item(memo, "Welsh")).id).path == str(path)
        assert path.read_bytes() == b"- Be brief\r\n- Answer in Welsh\r\n" and not memo.waiting()


@pytest.mark.parametrize(
    "name", ["../x.md", ".hidden.md", "skills/x.md", "x.txt", "link.md", "../../../GEMINI.md"]
)
def test_a_target_that_gemini_does_not_allow_can_only_be_declined(memo, notes, home, name):
    if name == "link.md":
        (notes / name).symlink_to(home / "elsewhere.md")
    waiting = propose(notes, {notes / name: "- A fact\n"})
    (entry,) = memo.waiting()
    assert entry.actions == ("decline",) and "does not allow" in entry.warning
    memo.decline(entry)
    assert not waiting.exists() and not (notes / name).exists()


def test_a_live_lock_keeps_us_out_and_a_stale_one_does_not(memo, notes):
    propose(notes, {notes / "MEMORY.md": INDEX + "- Tests need Docker\n"})
    with subprocess.Popen(
        [sys.executable, "-c", "import sys; sys.stdin.read()"], stdin=subprocess.PIPE
    ) as other:
        for age in (1, 36):
            since = (datetime.now(UTC) - timedelta(minutes=age)).strftime("%Y-%m-%dT%H:%M:%S.000Z")
            write(notes / ".extraction.lock", json.dumps({"pid": other.pid, "startedAt": since}))
            if age == 1:
                with pytest.raises(Refusal, match="looking for new memories"):
                    memo.accept(item(memo, "Docker"))
        memo.accept(item(memo, "Docker"))
    assert "Docker" in (notes / "MEMORY.md").read_text()


def test_a_waiting_patch_follows_our_edits_and_is_outdated_when_its_line_goes(memo, notes):
    waiting = propose(notes, {notes / "MEMORY.md": INDEX.replace("Redis", "Redis 7")})
    memo.edit(next(e for e in memo.entries() if "nine" in e.text), "Builds are slow")
    assert outcome(waiting)["MEMORY.md"][2:] == ["- Builds are slow", "- The queue is Redis 7"]
    memo.forget(next(e for e in memo.entries() if "Redis" in e.text))
    (entry,) = memo.waiting()
    assert "outdated" in entry.flags and entry.actions == ("decline",)


def test_another_projects_notes_are_shown_only_on_request(home, notes):
    write(home / ".gemini/tmp/far/memory/topic.md", "- Far away\n")
    for everywhere in (False, True):
        with Library.open(actor=PERSON, all_projects=everywhere) as memo:
            assert ("Far away" in [entry.text for entry in memo.entries()]) == everywhere


LINES = st.lists(
    st.sampled_from(
        [
            "",
            "",
            "# A",
            "## B",
            "## C",
            "- one",
            "- one!",
            "- two",
            "  more",
            "Prose",
            "```",
            "-- x",
            "<!-- c -->",
        ]
    ),
    max_size=9,
)


@seed(12)
@settings(max_examples=300, deadline=None, database=None)
@given(LINES, LINES, st.sampled_from(["accept", "decline", "both"]), st.randoms(use_true_random=False))
def test_facts_decided_in_any_order_leave_a_valid_patch_and_add_up(old, new, verb, random):
    proposal = Proposal(old, new)
    for _ in range(40):
        if not proposal.facts:
            break
        (part,) = patch.parse(patch.written("/m/MEMORY.md", proposal.old, proposal.new))
        assert patch.applied(part.hunks, proposal.old) == proposal.new
        fact = random.choice(proposal.facts)
        if verb == "accept" or (verb == "both" and random.random() < 0.5):
            shown = "".join((fact.text, *fact.headings))
            gained = set(proposal.accepted(fact)) - set(proposal.old)
            assert all(line.strip("- ") in shown for line in gained), "a line came that was not shown"
            proposal = Proposal(proposal.accepted(fact), proposal.new)
        else:
            proposal = Proposal(proposal.old, proposal.declined(fact))
    assert proposal.old == proposal.new == {"accept": new, "decline": old}.get(verb, proposal.new)
    assert set(proposal.old) <= {*old, *new}
