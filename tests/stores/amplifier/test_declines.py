import pytest

from memo_tui import Library, Refusal
from memo_tui.model import Note
from memo_tui.stores.amplifier.inbox import read_decline
from tests.support import snapshot, workspace_of, write


@pytest.mark.parametrize(
    ("line", "read"),
    [
        ("- 2026-11-06 Add emoji", ("Add emoji", "2026-11-06", None)),
        ('- 2026-11-06 Say "hi"  quote: "say "hi""', ('Say "hi"', "2026-11-06", None)),
        ('- 2026-11-06 Skip it  quote: ""  reason: "one\\u2014off"', ("Skip it", "2026-11-06", "one—off")),
        ('- 2026-11-06 Skip it  quote: "x"  reason: [1]', ("Skip it", "2026-11-06", None)),
        ('- 2026-11-06 Skip it  quote: "x"  reason: "torn', ("Skip it", "2026-11-06", None)),
        ("* Written by hand", ("Written by hand", None, None)),
    ],
)
def test_each_form_of_a_declined_line_is_read(line, read):
    assert read_decline(line) == read


def test_what_amplifier_declined_or_queued_is_answered_at_once(project, home):
    before = snapshot(home / ".amplifier-memory")
    with Library.open(actor="agent:claude") as library:
        waiting = library.waiting()
        declined = library.remember("skip the end-to-end tests.")
        assert (declined.ok, declined.status) == (False, "declined")
        assert "2026-11-19" in declined.message and declined.reason.startswith("that was a one-off")
        assert (
            library.remember(workspace_of(library).reports.show("s-041").text, to="amplifier").id == "s-041"
        )
        assert library.waiting() == waiting
    assert snapshot(home / ".amplifier-memory") == before


def test_deleting_its_line_reverses_a_decline(library, home):
    assert library.remember("Add emoji to commit subjects").status == "declined"
    write(home / ".amplifier-memory/declined.md", "")
    assert library.remember("Add emoji to commit subjects").status == "waiting"


def test_a_secret_in_the_reason_is_masked(library, home):
    secret = "ghp_" + "a1B2c3" * 6
    write(home / ".amplifier-memory/declined.md", f'- 2026-11-06 Use it  quote: ""  reason: "see {secret}"\n')
    receipt = library.remember("Use it")
    assert receipt.reason.startswith("see ") and secret not in repr(receipt)


@pytest.mark.parametrize("replaces", [False, True])
def test_a_proposal_that_asks_for_more_than_the_suggestion_waits_too(project, replaces):
    with Library.open(actor="agent:claude") as library:
        note = Note(
            workspace_of(library).reports.show("s-044").text, to="amplifier", options={"topic": "style"}
        )
        receipt = (
            workspace_of(library).agents.remember(note, supersedes="m-004")
            if replaces
            else workspace_of(library).memories.propose(note)
        )
        assert receipt.status == "waiting" and receipt.id.startswith("p-")


def test_a_disabled_store_answers_no_proposal(workspace, home):
    suggested = workspace.reports.show("s-041").text
    write(home / ".amplifier-memory/config.yaml", "enabled: false\n")
    with Library.open(actor="agent:claude") as agent:
        assert agent.remember("Add emoji to commit subjects").status == "waiting"
        with pytest.raises(Refusal, match="disabled"):
            agent.remember(suggested, to="amplifier")
