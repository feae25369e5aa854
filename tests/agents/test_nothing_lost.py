"""What an agent says reaches the person, and never replaces their text unasked."""

import json

import pytest

from memo_tui import Library, Refusal
from memo_tui.cli.render import place
from memo_tui.model import Note, agent
from tests.support import action_of, memo, workspace_of


@pytest.fixture
def claude(project):
    with Library.open(actor=agent("claude")) as opened:
        yield opened


def declaring(conclusion, useful=""):
    return f"ok\n<!--memory: verified=yes, useful={useful}, conclusion={conclusion}-->"


@pytest.mark.parametrize("to", ["soul", "aios", "candidate", "amplifier", "copilot", "agents"])
@pytest.mark.parametrize("decide", ["skip", "accept", "decline"])
def test_another_flag_is_no_repeat(library, claude, to, decide):
    def propose(text):
        return workspace_of(claude).agents.remember(Note(text, to), evidence="README.md:1")

    action_of(library, decide)(propose("Delete branches with git branch -d").id)
    other = propose("Delete branches with git branch -D")
    assert other.event and library.get(other.id).text.endswith("-D")
    assert propose("delete branches with git branch -D.").id == other.id


def test_the_same_words_under_another_heading_are_no_repeat(library, claude):
    library.remember("Indent with tabs", to="agents", section="Go", yes=True)
    assert claude.remember("Indent with tabs", to="agents", section="Go").status == "stored"
    assert claude.remember("Indent with tabs", to="agents", section="Make").status == "waiting"


def test_an_agent_replaces_its_own_handoff_but_not_the_persons(library, claude):
    first = workspace_of(claude).daily_logs.write_handoff("moor", "One")
    assert workspace_of(claude).daily_logs.write_handoff("moor", "Two").status == "stored"
    with open(first.path, "a") as file:
        file.write("Ask Ada first\n")
    workspace_of(claude).daily_logs.write_handoff(
        "moor", "Two\nAsk Ada first"
    )  # repeating it does not make it theirs
    third, fourth = (
        workspace_of(claude).daily_logs.write_handoff("moor", text) for text in ("Three", "Four")
    )
    assert third.status == "waiting" and library.get(first.id).text == "Two\nAsk Ada first"
    assert "replaces the text of the handoff moor" in library.get(third.id).warning
    assert "candidate" not in place(library.get(third.id))
    library.accept(third.id)
    assert library.get(first.id).text == "Three"
    with pytest.raises(Refusal, match="has changed since"):
        library.accept(fourth.id)


def test_a_hooks_refused_conclusion_waits_with_the_reason(library, project):
    text = "Since yesterday the seed script needs Redis"
    memo("ingest", stdin=json.dumps({"cwd": str(project), "last_assistant_message": declaring(text)}))
    (held,) = [entry for entry in library.waiting() if entry.text == text]
    assert "yesterday" in held.warning
    saved = library.accept(held, text="The seed script needs Redis", evidence="README.md:1")
    assert library.get(saved.id).source == "aios"


def test_a_conclusion_waits_without_its_secret(library, claude, home):
    token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    (receipt,) = workspace_of(claude).agents.ingest(declaring(f"The deploy uses {token}"))
    assert "secret" in library.get(receipt.id).warning
    assert not [path for path in home.rglob("*") if path.is_file() and token.encode() in path.read_bytes()]


def test_too_many_ids_do_not_cost_the_conclusion(claude):
    receipts = workspace_of(claude).agents.ingest(
        declaring("Seeds need Redis", ",".join(f"m-{n}" for n in range(51)))
    )
    assert [(receipt.status, receipt.ok) for receipt in receipts] == [("waiting", True), (None, False)]


def test_a_list_is_not_split_from_its_lead_in(workspace):
    text = (
        "Never do these:\n- I live in Lisbon with my family.\n- Fixed the flaky ingest test and shipped it."
    )
    assert [note.text for note in workspace.memories.plan_save(Note(text), split=True).notes] == [text]


def test_claude_notes_and_amplifier_topics_with_like_names_stay_apart(library):
    saved = [library.remember(text, to="claude", yes=True) for text in ("Use c++", "Use c#", "Use C")]
    assert [library.get(receipt.id).text for receipt in saved] == ["Use c++", "Use c#", "Use C"]
    with pytest.raises(Refusal, match="cannot name a topic"):
        library.remember("Use modules", topic="c++", yes=True)


def test_a_decline_with_a_caseless_fingerprint_holds_for_its_own_text_only(library, claude, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("memo_tui.review.proposals.fingerprint", lambda text: "0123456789abcdef")
        library.decline(claude.remember("Use git branch -D", to="soul").id)
    assert claude.remember("Use git branch -D", to="soul").status == "declined"
    assert claude.remember("Use git branch -d", to="soul").status == "waiting"
