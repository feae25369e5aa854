"""What the person gives with a save is kept, also where the target has no place for it."""

import pytest

from memo_tui.model import Note
from tests.support import workspace_of


@pytest.mark.parametrize("waits", [False, True])
@pytest.mark.parametrize("option", ["section", "evidence", "name", "summary", "entities"])
def test_no_target_drops_an_option(library, home, option, waits):
    memories = workspace_of(library).memories
    for target in {(t.source, t.has_sections, t.options): t for t in memories.targets()}.values():
        if option in target.options or (option == "section" and target.has_sections):
            continue
        options = {"evidence": "docs/x.md"} if "evidence" in target.options else {}
        note = Note("Moor at the buoy", target.name, options=options)
        given = (
            {"section": "zeppelin"} if option == "section" else {"options": {**options, option: "zeppelin"}}
        )
        note = note._replace(**given)
        if waits:
            receipt = memories.propose(note)
            if receipt.id.startswith("p-"):
                receipt = library.accept(receipt.id)
        else:
            (receipt,) = memories.save([note])
        text = library.get(receipt.id).text
        assert text.count("zeppelin") == 1 and "Moor at the buoy" in text, target
        assert any(option in warning for warning in receipt.warnings), target
        library.undo()


def test_a_move_keeps_the_section_that_a_log_cannot_hold(library):
    saved = library.remember("Moor at the buoy", to="soul", yes=True)
    assert library.move(saved.id, "work", section="Harbour").text.startswith("Harbour: ")


def test_an_agents_evidence_is_shown_and_kept_and_a_repeat_is_still_known(library):
    note = Note("Moor at the buoy", "soul", options={"evidence": "docs/x.md"}, author="agent:claude")
    waiting = workspace_of(library).memories.propose(note)
    assert ("Evidence", "docs/x.md") in library.get(waiting.id).details
    assert library.accept(waiting.id).text.endswith("Moor at the buoy (evidence: docs/x.md)")
    assert workspace_of(library).memories.propose(note).message.startswith("Already")


@pytest.mark.parametrize("source", ["amplifier", "mem-auto", "aios", "gemini-memory", "hermes"])
@pytest.mark.parametrize("to", [None, "global-agents"])
def test_evidence_given_with_an_accept_is_kept(library, source, to):
    item = next(item for item in library.waiting(source=source) if "retarget" in item.actions)
    saved = library.get(library.accept(item, to=to, evidence="docs/zeppelin.md").id)
    assert repr((saved.text, saved.details)).count("docs/zeppelin.md") == 1
