import json
import shutil
import threading

import pytest

from memo_tui import Library, Refusal
from memo_tui.model import PERSON, agent
from memo_tui.storage import locks
from tests.support import snapshot, workspace_of, write

FACT = "The gauge feed is read through httpx. #ingest"
EVIDENCE = "src/tide_api/feed.py:12"


def propose(actor="agent:claude", text=FACT, **options):
    with Library.open(actor=actor) as library:
        return library.remember(text, to="aios", **options)


def test_a_proposal_lands_as_a_candidate_whatever_it_claims(checked, files):
    about = {"entities": "httpx, feed.py", "confidence": "High", "date": "2026-12-20"}
    receipt = propose(yes=True, claimStatus="verified", evidence=EVIDENCE, **about)
    event, sample = files.events()[-1], files.events()[9]
    assert (receipt.status, receipt.id) == ("waiting", event["eventId"])
    assert list(event) == list(sample)
    assert event["provenance"] == sample["provenance"] | {"sessionId": ""}
    assert [event[key] for key in ("claimStatus", "refs", "entities", "confidence", "validAt")] == [
        *("candidate", ["ingest"], ["httpx", "feed.py"], "high", "2026-12-20T00:00:00.000Z")
    ]
    assert checked.recall("httpx", source="aios") == []
    promoted = checked.accept(receipt.id)
    assert (
        checked.recall("httpx", source="aios")[0].id
        == workspace_of(checked).memories.answer(receipt.id).id
        == promoted.id
    )


def test_accept_appends_an_event_and_a_receipt_like_the_samples(checked, files, layout):
    candidate = checked.get("f2480e95")
    promoted = checked.accept(candidate).id
    event, receipt = files.events()[-1], files.receipts()[-1]
    assert [key for key in event if key != "supersedes"] == list(files.events()[4])
    assert event["provenance"] == files.events()[4]["provenance"]
    assert (event["promotionOf"], event["storage"], event["text"]) == (candidate.id, layout, candidate.text)
    assert list(receipt) == list(files.receipts()[0])
    assert (receipt["candidateId"], receipt["promotedEventId"]) == (candidate.id, promoted)
    assert checked.get("5c28e7aa").status == "superseded"
    assert [event.action for event in checked.why(promoted)] == ["remember", "propose", "accept"]


def test_a_candidate_without_evidence_asks_for_it(checked, files):
    with pytest.raises(Refusal) as refusal:
        checked.accept("c5e2f960")
    assert refusal.value.code == "needs-evidence"
    checked.accept("c5e2f960", evidence=EVIDENCE, text="The feed allows 60 requests a minute. #feed")
    assert (files.events()[-1]["evidenceRef"], files.events()[-1]["refs"]) == (EVIDENCE, ["feed"])


def test_a_decline_has_a_reason_and_the_proposal_stays_away(checked, files):
    with pytest.raises(Refusal, match="500 characters"):
        checked.decline("0b8c47d1", "x" * 501)
    checked.decline("0b8c47d1")
    assert (files.receipts()[-1]["action"], files.receipts()[-1]["reason"]) == (
        "reject",
        "Declined in review",
    )
    again = propose(text=checked.get("e6a3185c").text)
    assert (again.ok, again.status) == (False, "declined")
    assert propose(text=checked.get("6d71b3af").text).id == checked.get("6d71b3af").id
    assert len(files.events()) == 13


def test_the_persons_save_is_a_proposal_and_its_promotion(checked, files):
    with pytest.raises(Refusal, match="needs evidence"):
        checked.remember(FACT, to="aios", yes=True)
    checked.remember(FACT, to="aios", yes=True, evidence=EVIDENCE, supersedes="3f9a1c20")
    candidate, fact = files.events()[13:]
    assert (candidate["claimStatus"], fact["promotionOf"]) == ("candidate", candidate["eventId"])
    assert checked.get("3f9a1c20").status == "superseded"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"text": "The feed broke yesterday."}, "“yesterday”.*2026-12-24"),
        ({"text": "上周部署失败了"}, "“上周”.*2026-12-18"),
        ({"date": "3 days ago"}, "2026-12-22"),
        ({"date": "2026-02-30"}, "not a date"),
        ({"date": "2027-01-01"}, "in the future"),
        ({"evidence": "a.py:1\nb.py:2"}, "exactly one"),
        ({"confidence": "certain"}, "high .* or medium"),
        ({"scope": "world"}, "project_shared"),
        ({"supersedes": "nothing"}, "no single AIOS fact"),
        ({"supersedes": "b71e04d9"}, "is superseded"),
        ({"supersedes": "a19d53e8"}, "agent_private"),
    ],
)
def test_a_proposal_that_breaks_the_rules_is_refused(files, options, cause):
    before = snapshot(files.root)
    with pytest.raises(Refusal, match=cause):
        propose(**options)
    assert snapshot(files.root) == before


def test_a_private_proposal_waits_and_stays_its_agents(checked):
    promoted = checked.accept(propose(scope="private", evidence=EVIDENCE, supersedes="a19d53e8").id)
    assert checked.get(promoted.id).owner == "claude"
    assert checked.get("a19d53e8").status == "superseded"
    with Library.open(actor=agent("codex")) as other:
        assert other.recall("httpx", source="aios") == []


@pytest.mark.parametrize("answer", ["accept", "decline"])
def test_a_self_awarded_verified_waits_and_the_answer_holds_for_aios_too(checked, files, answer):
    old = checked.get("5c28e7aa")
    claimed = checked.get(files.append(13, claimStatus="verified", text="No Postgres is needed."))
    assert (claimed.status, checked.get(old.id).status) == ("waiting", "stored")
    getattr(checked, answer)(claimed)
    live = list(files.live().values())
    assert (live.count(claimed.text), live.count(old.text)) == ((1, 0) if answer == "accept" else (0, 1))


def test_a_sessions_candidate_is_decided_by_a_receipt(checked, files):
    values = {"candidateId": "session:s-9:close", "claimStatus": "candidate", "text": FACT}
    write(files.root / "context-db/sessions/s-9/session-close-memory-candidate.json", json.dumps(values))
    checked.accept("session:s-9:close", evidence=EVIDENCE)
    assert files.receipts()[-1]["sourceType"] == "session-close"
    assert checked.get("session:s-9:close").status == "promoted"
    checked.undo()
    assert FACT in files.waiting().values()


@pytest.mark.parametrize(
    "next_write", [lambda c: c.accept("0b8c47d1"), lambda c: workspace_of(c).memories.cite("3f9a1c20")]
)
def test_a_promotion_without_its_receipt_is_finished_and_not_repeated(checked, files, next_write):
    candidate = checked.get("0b8c47d1")
    promoted = files.append(5, text=candidate.text, promotionOf=candidate.id)
    assert checked.get(candidate.id).status == "promoted"
    next_write(checked)
    assert (len(files.events()), files.receipts()[-1]["promotedEventId"]) == (14, promoted)


def test_an_edit_supersedes_and_keeps_unknown_keys(checked, files):
    old = files.append(3, colour="blue")
    checked.edit(old, 'Two lines\n{"kind":"memo"}')
    event = files.events()[-1]
    assert (event["supersedes"], event["colour"], event["confidence"]) == ([old], "blue", "high")
    with pytest.raises(Refusal, match="relative date"):
        checked.edit("3f9a1c20", "Upgraded last week")


ACTIONS = {
    "propose": lambda library: library.remember(FACT, to="aios"),
    "save": lambda library: library.remember(FACT, to="aios", yes=True, evidence=EVIDENCE),
    "accept": lambda library: library.accept("f2480e95"),
    "accept in place of": lambda library: library.accept("0b8c47d1", text=FACT, replaces="3f9a1c20"),
    "hand over": lambda library: library.accept("6d71b3af", to="amplifier"),
    "decline": lambda library: library.decline("f2480e95", "not yet"),
    "expire": lambda library: workspace_of(library).review.expire("c5e2f960"),
    "batch": lambda library: workspace_of(library).memories.batch(
        "accept", ["0b8c47d1", "f2480e95"], library.accept
    ),
    "edit": lambda library: library.edit("a19d53e8", FACT),
    "forget": lambda library: library.forget("74f0cb6e"),
    "move": lambda library: library.move("3f9a1c20", "amplifier"),
}


@pytest.mark.parametrize(
    ("action", "layout"), [*((name, "file") for name in ACTIONS), ("batch", "split")], indirect=["layout"]
)
def test_undo_and_redo_only_append(checked, files, action, layout):
    before = files.texts()
    ACTIONS[action](checked)
    after = files.texts()
    assert after != before
    for step, expected in ((checked.undo, before), (checked.redo, after), (checked.undo, before)):
        step()
        assert files.texts() == expected


def test_a_chain_of_actions_unwinds_through_the_copies(checked, files):
    states = [files.texts()]
    entry_id = "f2480e95"
    for act in (checked.accept, lambda found: checked.edit(found, FACT), checked.forget):
        entry_id = act(entry_id).id
        states.append(files.texts())
    for state in states[-2::-1]:
        checked.undo()
        assert files.texts() == state
    checked.accept(checked.waiting(source="aios")[-1])
    assert files.texts() == states[1]


def test_undo_is_refused_when_another_writer_ended_the_fact(checked, files):
    edited = checked.edit("3f9a1c20", FACT).id
    files.append(1, text="Newer still.", supersedes=[edited])
    with pytest.raises(Refusal, match="superseded since"):
        checked.undo()


def test_a_useful_mark_is_appended_and_so_is_its_undo(checked):
    for step, marks in (
        (lambda: workspace_of(checked).memories.cite("3f9a1c20"), "1 time"),
        (checked.undo, None),
        (checked.redo, "1 time"),
    ):
        step()
        assert dict(checked.get("3f9a1c20").details).get("Useful") == marks


def test_checkpoints_are_pinned_edited_and_forgotten(checked, files):
    path = files.log.parent / "pinned" / "default.md"
    before = path.read_text()
    pinned = workspace_of(checked).memories.checkpoint("Shipped 1.9\n\nwith a gap")
    assert path.read_text() == before + "\n[checkpoint] Shipped 1.9\nwith a gap\n"
    assert pinned.id in [entry.id for entry in checked.recall() if entry.kind == "checkpoint"]
    edited = checked.edit(pinned.id, "Shipped 2.0")
    assert path.read_text() == before + "\n[checkpoint] Shipped 2.0\n"
    checked.forget(edited.id)
    assert path.read_text() == before
    for _ in range(3):
        checked.undo()
    assert path.read_text() == before


def test_an_agents_checkpoint_waits_for_the_person(checked):
    with Library.open(actor=agent("claude")) as library:
        waiting = workspace_of(library).memories.checkpoint("Shipped 1.9")
    assert waiting.status == "waiting"
    assert checked.get(checked.accept(waiting.id).id).kind == "checkpoint"


def test_a_purge_takes_the_text_out_of_the_log(checked, files):
    text = checked.get("3f9a1c20").text
    others = [live for live in files.live().values() if live != text]
    with Library.open(actor=PERSON) as library:
        library.forget("3f9a1c20", purge=True)
    assert list(files.live().values()) == others
    assert not [path for path in files.root.rglob("*.jsonl") if text in path.read_text()]


def test_the_first_save_creates_the_store_but_only_in_a_repository(checked, files, home):
    shutil.rmtree(files.root)
    with pytest.raises(Refusal, match="needs evidence"):
        checked.remember(FACT, to="aios", yes=True)
    assert not files.root.exists()
    checked.remember(FACT, to="aios", yes=True, evidence=EVIDENCE)
    assert list(files.live().values()) == [FACT]
    with Library.open(cwd=home, actor=PERSON) as outside, pytest.raises(Refusal, match="git repository"):
        outside.remember(FACT, to="aios")


def test_a_store_that_links_out_of_the_project_is_not_written(library, files, home):
    files.root.rename(home / "elsewhere")
    files.root.symlink_to(home / "elsewhere")
    with pytest.raises(Refusal, match="leaves the project"):
        library.forget("3f9a1c20")


def test_aioss_lock_is_waited_for_and_never_stolen(library, files, monkeypatch):
    write(files.lock, '{"schemaVersion":1,"lockId":"theirs","pid":999999}\n')
    with monkeypatch.context() as patch, pytest.raises(Refusal, match=r"canonical-events\.lock is held"):
        patch.setattr(locks, "WAIT_SECONDS", 0.1)
        library.accept("0b8c47d1")
    assert "theirs" in files.lock.read_text()
    threading.Timer(0.2, files.lock.unlink).start()
    assert library.accept("0b8c47d1").ok
    assert not files.lock.exists()
