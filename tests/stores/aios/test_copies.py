"""What AIOS itself shows after a change: its second copies, its active space and its limit on pins."""

import json

import pytest

from memo_tui import Refusal
from tests.support import git, snapshot, workspace_of, write

PORT, CACHE = "The staging database is on port 5433", "The cache is in Redis"
COPIES = "context-db/sessions/workspace-memory--default"


def rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def event(seq, text, **more):
    time = f"2026-01-0{seq}T00:00:00.000Z"
    return {"eventId": f"memo:default:{seq}-c74020f{seq}", "seq": seq, "ts": time, "text": text, **more}


def shown(root):
    """The texts that AIOS can recall: events that nothing supersedes, and every row of the copy."""
    events = [row for row in rows(root / "memo/file/events.jsonl") if row.get("claimStatus") != "candidate"]
    ended = {id for row in events for id in row.get("supersedes", ())}
    live = sorted(row["text"] for row in events if row["eventId"] not in ended)
    return live, sorted(row["text"] for row in rows(root / COPIES / "l2-events.jsonl"))


@pytest.fixture
def root(home, monkeypatch):
    """A store as `aios memo add` and `aios memo pin add` leave it."""
    top = write(home / "app/README", "").parent
    git(top, "init", "-q")
    monkeypatch.chdir(top)
    root, events = top / ".aios", [event(1, PORT), event(2, CACHE)]
    write(root / "memo/file/events.jsonl", "".join(json.dumps(row) + "\n" for row in events))
    copied = [{"kind": "memo", **{key: row[key] for key in ("ts", "seq", "text")}} for row in events]
    write(root / COPIES / "l2-events.jsonl", "".join(json.dumps(row) + "\n" for row in copied))
    write(root / COPIES / "state.json", '{"lastEventSeq": 2}')
    for path in ("memo/file/pinned/default.md", f"{COPIES}/pinned.md"):
        write(root / path, "Deploy from main only\n\nAsk before a migration\n")
    write(root / "context-db/index/context.db", f"\0{PORT}")
    return root


def find(library, text):
    return next(entry for entry in library.entries() if entry.text == text)


def test_forget_edit_undo_and_redo_reach_the_copy_and_leave_no_note(root, memo):
    memo.forget(find(memo, PORT))
    assert shown(root) == ([CACHE], [CACHE]) and not (root / "context-db/index/context.db").exists()
    memo.undo()
    assert shown(root) == ([CACHE, PORT],) * 2
    memo.edit(find(memo, PORT), "The staging database is on port 6000")
    assert shown(root) == ([CACHE, "The staging database is on port 6000"],) * 2
    memo.undo()
    assert shown(root) == ([CACHE, PORT],) * 2
    memo.redo()
    assert shown(root) == ([CACHE, "The staging database is on port 6000"],) * 2
    last = rows(root / COPIES / "l2-events.jsonl")[-1]["seq"]
    assert json.loads((root / COPIES / "state.json").read_text())["lastEventSeq"] == last == 6
    assert not memo.doctor()


def test_a_private_fact_gets_no_copy(root, memo):
    memo.remember("Mine alone", to="aios", yes=True, evidence="a.md", scope="agent_private")
    assert shown(root)[1] == [CACHE, PORT]


@pytest.mark.parametrize("text", [PORT, "Ask before a migration"])
def test_a_purge_leaves_no_copy(root, memo, text):
    write(root / "memo/split/events/default/000000000001.json", json.dumps(event(1, PORT)))
    write(root / "memo/split/pinned/default.md", "Ask before a migration\n")
    write(root / "memo/derived/file/docs.jsonl", json.dumps(event(1, PORT)) + "\n")
    memo.forget(find(memo, text), purge=True)
    assert not [path for path in root.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]
    assert CACHE in shown(root)[1] and "Deploy from main" in (root / COPIES / "pinned.md").read_text()


def test_health_hides_what_an_earlier_release_left_showing(root, memo):
    ours = {"sourceRef": "memo-tui:forget", "policyRevision": "memo-tui-v1"}
    id = event(1, PORT)["eventId"]
    with (root / "memo/file/events.jsonl").open("a") as log:
        log.write(json.dumps(event(3, f"Retracted {id}", supersedes=[id], provenance=ours)) + "\n")
    write(root / "memo/file/pinned/default.md", "")
    health = workspace_of(memo).health
    findings = memo.doctor()
    assert len(findings) == 2
    for finding in findings:
        health.fix(finding, finding.fixes[0])
    assert shown(root) == ([CACHE], [CACHE]) and (root / COPIES / "pinned.md").read_text() == ""
    assert not memo.doctor()
    assert [event.action for event in memo.why(id)] == ["remember", "forget"]


def test_pins_change_in_both_files_and_a_note_that_only_the_copy_has_stays(root, memo):
    pins, copy = root / "memo/file/pinned/default.md", root / COPIES / "pinned.md"
    before = snapshot(pins.parent), copy.read_text()
    memo.edit(find(memo, "Deploy from main only"), "Deploy from tags only")
    workspace_of(memo).memories.checkpoint("Paging shipped", yes=True)
    memo.forget(find(memo, "Ask before a migration"))
    assert copy.read_text() == pins.read_text() == "Deploy from tags only\n\n[checkpoint] Paging shipped\n"
    for _ in range(3):
        memo.undo()
    assert (snapshot(pins.parent), copy.read_text()) == before
    write(copy, before[1] + "\nOnly here\n")
    memo.forget(find(memo, "Deploy from main only"))
    assert copy.read_text() == "Ask before a migration\n\nOnly here\n"


def test_saves_go_to_the_active_space(root, memo):
    write(root / "context-db/.workspace-memory.json", '{"activeSpace": "My Work"}')
    memo.remember(CACHE, to="aios", yes=True, evidence="docs/a.md")
    saved = rows(root / "memo/file/events.jsonl")[-1]
    assert (saved["space"], saved["spaceKey"]) == ("My Work", "my-work")
    workspace_of(memo).memories.checkpoint("Paging shipped", yes=True)
    for path in ("memo/file/pinned/my-work.md", "context-db/sessions/workspace-memory--my-work/pinned.md"):
        assert (root / path).read_text() == "[checkpoint] Paging shipped\n"


def test_pins_stay_within_the_limit_but_may_always_shrink(root, memo):
    checkpoint = workspace_of(memo).memories.checkpoint
    room = 5000 - len((root / "memo/file/pinned/default.md").read_text() + "\n[checkpoint] ")
    with pytest.raises(Refusal, match="5,001 characters") as refused:
        checkpoint("x" * (room - 1) + "🌊", yes=True)
    assert refused.value.code == "full"
    checkpoint("x" * room, yes=True)
    write(root / "memo/file/pinned/default.md", "y" * 6000 + "\n\nShort\n")
    memo.forget(find(memo, "Short"))
