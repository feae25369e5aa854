"""Ordinary input at the edges of each store's rules."""

import pytest

from memo_tui import Refusal
from memo_tui.agents.declaration import Declaration, find_declaration
from memo_tui.analysis.classify.classifier import split
from memo_tui.analysis.classify.preferences import find_preferences
from memo_tui.analysis.summary import condense
from memo_tui.model import Note
from tests.support import workspace_of, write


def saved(library, text, to, **options):
    return workspace_of(library).memories.save([Note(text, to, options=options)])[0]


def test_prose_about_log_levels_is_no_log():
    text = "Levels:\nERROR means page someone\nWARN is for tomorrow\nINFO and DEBUG are off"
    assert condense(text).text == text


def test_sentences_on_lines_of_their_own_are_split():
    text = "Fixed the login redirect bug in the API.\nI am burnt out this week.\nNever use emojis in replies."
    assert [guess.label for _, guess in split(text)] == ["work", "user", "soul"]


@pytest.mark.parametrize(
    ("body", "read"),
    [
        ("verified=yes，useful=m-004，conclusion=潮位用毫米", Declaration(True, ("m-004",), "潮位用毫米")),
        ("verified=yes, useful=<id>,<id>, conclusion=<one line>", Declaration(True, (), None)),
    ],
)
def test_a_declaration_with_chinese_commas_or_only_the_template(body, read):
    assert find_declaration(f"ok\n<!--memory: {body}-->") == read


@pytest.mark.parametrize(
    ("turn", "rules"),
    [
        (
            "Rules from now on:\n- no emojis\n- British spelling\nNow:\n- fix it",
            ["No emojis", "British spelling"],
        ),
        (
            "In Go files, use tabs. Always run gofmt on them.",
            ["In Go files, use tabs. Always run gofmt on them."],
        ),
        ("Here it is:\nWarning: never call setState in render. Always use effects.", []),
        ("Translate to German: Never share your password with anyone.", []),
    ],
)
def test_listed_rules_are_found_and_handed_over_text_is_not(turn, rules):
    assert [preference.text for preference in find_preferences(turn)] == rules


def test_a_superseded_rule_is_not_revived_by_a_move(library):
    (dead,) = library.entries(source="openclaw", status="superseded")
    with pytest.raises(Refusal, match="Cannot move"):
        library.move(dead, "openclaw")
    assert saved(library, "Lunch is at noon", "openclaw").path.endswith("MEMORY.md")


def test_saving_under_a_memos_name_says_what_it_replaces(library):
    saved(library, "First thought", "copilot", name="cache")
    assert "First thought" in saved(library, "Second thought", "copilot", name="cache").warnings[0]


def test_a_migration_keeps_a_note_out_of_the_candidate_above(workspace, project):
    candidate, note = "### [Candidate] Eviction\nUse allkeys-lru.\n\n", "- Prod moved to db2.\n"
    handoff = "### [Handoff 14:00] Fix login\n- Goal: fix it\n\n[Handoff:done 17:00] Fix login\n\n"
    log = write(project / ".memories/2026-12-20.md", candidate + handoff + note)
    workspace.daily_logs.apply(workspace.daily_logs.plan_migration())
    assert log.read_text() == f"{candidate}## Notes\n\n{note}"


def test_a_purge_wipes_a_file_name_made_of_the_text(library, home):
    library.waiting()
    memo = saved(library, "Quuxley is my landlord", "copilot")
    library.waiting()
    library.forget(memo.id, purge=True)
    library.waiting()
    files = (path for path in home.rglob("*") if path.is_file())
    assert [path for path in files if b"quuxley" in path.read_bytes().lower()] == []


def test_a_purge_names_another_copy(library):
    candidate = saved(library, "Quuxley is my landlord", "candidate")
    promoted = library.accept(candidate.id)
    twin = library.remember(candidate.text, to="user", yes=True)
    assert any("user.md still holds" in line for line in library.forget(promoted.id, purge=True).warnings)
    assert library.get(twin.id).is_stored


def test_why_shows_both_ends_of_a_fresh_chain(library):
    old = saved(library, "Ingest uses RabbitMQ", "aios", evidence="docs/Release Notes.md")
    new = saved(library, "Ingest uses Kafka", "aios", evidence="a.py:2", supersedes=old.id)
    for end in (old, new):
        events = library.why(end.id)
        assert {event.text for event in events} == {old.text, new.text}
        assert any("superseding" in event.message for event in events)


def test_an_answer_follows_a_proposal_into_a_queue_and_out_of_the_store(library, workspace):
    proposal = library.remember("Sandbox resets nightly", to="user")
    candidate = library.accept(proposal.id, to="candidate")
    assert workspace.memories.answer(proposal.id).status == "waiting"
    stored = library.accept(candidate.id)
    assert workspace.memories.answer(proposal.id).id == stored.id
    library.forget(stored.id)
    assert "forgotten since" in workspace.memories.answer(proposal.id).message
