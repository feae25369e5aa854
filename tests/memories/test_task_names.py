import pytest

from memo_tui import Refusal
from tests.support import memo, snapshot


def statuses(library):
    return {dict(e.details)["Name"]: e.status for e in library.entries(source="copilot")}


@pytest.mark.parametrize("words", [["K3V9X2AB"], ["Forecast-Cache"], ["stampede"], ["redis", "forecast"]])
def test_a_memo_goes_by_its_id_its_name_or_words(workspace, library, words):
    before, memories = statuses(library), workspace.memories
    (ref,) = memories.tasks("done", words)
    memories.done(ref)
    assert statuses(library) == before | {"forecast-cache": "done"}
    memories.reopen(" ".join(words))
    assert statuses(library) == before


def test_the_command_takes_names_and_a_handoffs_slug(workspace, library):
    workspace.daily_logs.write_handoff("wire-up-billing", "Goal: invoices")
    assert memo("done", "wire-up-billing", "forecast-cache").returncode == 0
    assert memo("reopen", "utc-storage").returncode == 0
    assert "Goal: invoices" not in [entry.text for entry in workspace.daily_logs.handoffs()]
    assert (statuses(library)["forecast-cache"], statuses(library)["utc-storage"]) == ("done", "wip")


@pytest.mark.parametrize(("words", "cause"), [("the", "fits 3"), ("invoices", "No entry"), ("", "No entry")])
def test_words_that_find_several_memos_or_none_change_nothing(workspace, home, words, cause):
    workspace.daily_logs.write_handoff("wire-up-billing", "Goal: invoices")
    before = snapshot(home / ".copilot")
    with pytest.raises(Refusal, match=cause):
        workspace.memories.done(words)
    assert snapshot(home / ".copilot") == before
