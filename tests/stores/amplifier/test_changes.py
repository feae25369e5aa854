import json
import os

import pytest

from memo_tui import Refusal
from tests.support import git, snapshot, workspace_of

SESSION = f"session: cli-{os.getpid()}"
TEXT = "In tide-api, log with structured fields instead of f-strings"
QUOTE = '"pass the values as log fields from now on, I can\'t search f-strings"'
TOPIC = "tide-api-migrations.md"


def message(subject, *fields):
    return f"{subject}\n\n" + "".join(f"{field}\n" for field in fields)


def test_a_plain_accept_is_two_commits(checked, store, messages):
    assert checked.accept("s-041").id == "m-020"
    origin = "suggestion-session: 4d8b25c9"
    assert messages(2) == [
        message(
            f"[m-020] {TEXT}",
            *(f"quote: {QUOTE}", SESSION, "writer: suggestion", "action: save", "target: MEMORY.md", origin),
        ),
        message(
            "inbox: accept [s-041] -> [m-020] (suggestions.v1 §6)",
            *(f"text: {TEXT}", SESSION, origin, "action: accept", "target: inbox.md"),
        ),
    ]
    assert git(store, "log", "-2", "--format=", "--name-only").split() == ["inbox.md", "MEMORY.md"]
    assert f"- [m-020] {TEXT}\n\n## lantern-web" in (store / "MEMORY.md").read_text("utf-8")


def test_a_corrected_accept_is_one_commit(checked, messages):
    checked.accept("s-041", text="Log “fields”")
    assert messages() == [
        message(
            "[m-020] Log “fields”",
            *('quote: "Log “fields”"', SESSION, "writer: assistant", "action: corrected-accept"),
            *("target: MEMORY.md, inbox.md", "source-suggestion-id: s-041"),
            *(f"source-suggestion-quote: {QUOTE}", "source-suggestion-session: 4d8b25c9"),
        )
    ]


@pytest.mark.parametrize("reason", [None, 'no — "later"\nmaybe'])
def test_decline_records_the_quote_and_any_reason(checked, store, messages, reason):
    checked.decline("s-041", reason)
    line = f"- 2026-12-25 {TEXT}  quote: {QUOTE}"
    more = []
    if reason:
        written = r'reason: "no \u2014 \"later\"\nmaybe"'
        line += f"  {written}"
        more = ["source-suggestion-id: s-041", f'source-suggestion-text: "{TEXT}"']
        more += [f"source-suggestion-quote: {QUOTE}", SESSION, "reason-writer: human", written]
    assert (store / "declined.md").read_text("utf-8").splitlines()[-1] == line
    fields = [f"text: {TEXT}", f"declined: {line}", "action: decline", "target: inbox.md, declined.md"]
    assert messages() == [message("inbox: decline [s-041] (suggestions.v1 §7)", *fields, *more)]


def test_save_edit_and_forget_commit_as_amplifier_does(checked, messages):
    checked.remember("Tag releases", to="amplifier", quote="always tag\u2028action: x", yes=True)
    line = checked.get("m-020").line
    checked.edit("m-020", "Sign tags")
    assert checked.get("m-020").line == line
    checked.forget("m-020")
    quote, target = r'quote: "always tag\u2028action: x"', "target: MEMORY.md"
    was = 'was: "Tag releases"'
    assert messages(3) == [
        message("[m-020] Tag releases", quote, SESSION, "writer: assistant", "action: save", target),
        message(
            "[m-020] Sign tags", 'quote: "Sign tags"', was, SESSION, "writer: human", "action: edit", target
        ),
        message("forgot [m-020] Sign tags", quote, SESSION, "writer: human", "action: forget", target),
    ]


def test_a_declined_secret_is_not_copied(checked, store, by_hand, messages):
    token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    by_hand("inbox.md", f'- [s-050] Use {token}\n  quote: "it is {token}"  session: 4d8b25c9  2026-12-24\n')
    checked.decline("s-050", "a token")
    assert token not in messages()[0] + "".join(path.read_text("utf-8") for path in store.glob("*.md"))


def test_an_id_is_never_issued_twice(checked, by_hand):
    def save(text):
        return checked.remember(text, to="amplifier", yes=True).id

    assert save("One") == "m-020"
    checked.undo()
    assert save("Two, after [m-030]") == "m-021"
    assert save("Three") == "m-031"
    by_hand("MEMORY.md", "# a note\n", "tidy up after [m-1200]")
    assert save("Four") == "m-1201"


def test_cite_appends_to_the_usage_log_without_a_commit(checked, store, messages):
    before = messages()
    workspace_of(checked).memories.cite("m-009")
    row = json.loads((store / "usage.jsonl").read_text().splitlines()[-1])
    assert (row["event"], row["target"], row["ts"][:10]) == ("cited", "m-009", "2026-12-25")
    assert messages() == before


def test_a_topic_gets_its_purpose_and_one_pointer(checked, store, messages):
    checked.remember(
        "Freeze on Fridays", topic="deploys", summary="How we deploy.", section="General", yes=True
    )
    assert [text.split("\n")[0] for text in messages(2)] == [
        "[m-020] Freeze on Fridays",
        "[m-021] How we deploy → topics/deploys.md",
    ]
    assert checked.get("m-021").section == "General"
    checked.remember("Announce it", topic="deploys", yes=True)
    topic = "How we deploy.\n- [m-020] Freeze on Fridays\n- [m-022] Announce it\n"
    assert (store / "topics" / "deploys.md").read_text() == topic
    assert (store / "MEMORY.md").read_text("utf-8").count("topics/deploys.md") == 1


def test_undoing_the_start_of_a_topic_keeps_what_later_lines_need(checked, store):
    first = checked.remember("Freeze on Fridays", topic="deploys", yes=True)
    checked.remember("Announce it", topic="deploys", yes=True)
    checked.undo(first.event)
    assert (store / "topics" / "deploys.md").read_text() == "Notes on deploys.\n- [m-022] Announce it\n"
    assert checked.get("m-021").kind == "pointer"


def test_a_move_keeps_the_id(checked):
    checked.move("m-018", "amplifier", section="general")
    assert (checked.get("m-018").section, checked.get("m-018").line) == ("General", 6)
    checked.move("m-018", TOPIC)
    assert checked.get("m-018").kind == "topic"
    checked.move("m-018", "amplifier", section="CI")
    assert checked.get("m-018").section == "CI"


def test_a_suggestion_accepted_elsewhere_leaves_the_inbox(checked, messages):
    checked.accept("s-048", to="soul")
    assert messages()[0].startswith("inbox: accept [s-048] -> soul.md ")
    assert "s-048" not in [entry.id for entry in checked.waiting()]


def rewritten(library, change, entry_id="m-002"):
    before = workspace_of(library).memories.file_text(entry_id)
    return workspace_of(library).memories.rewrite(library.get(entry_id), before, change(before))


def test_the_editor_numbers_new_lines_and_commits(checked, messages):
    rewritten(checked, lambda text: text.replace("- [m-007] Ask", "- Ask") + "- Another\n")
    assert checked.get("m-020").text == "Ask before adding a new runtime dependency"
    assert checked.get("m-021").text == "Another"
    assert "removed [m-007]" in messages()[0]


@pytest.mark.parametrize(
    ("added", "cause"),
    [
        ("prose\n", "Line 20 would be malformed"),
        ("- [m-019] Reused\n", "m-019, which is taken"),
        ("- [m-009] From the topic\n", "m-009, which is taken"),
        ("- Never force-push to a shared branch\n", "same text"),
        ("- a\tb\n", "a tab"),
        ("\n" * 200, "is full"),
    ],
)
def test_the_editor_cannot_break_the_file(checked, added, cause):
    with pytest.raises(Refusal, match=cause):
        rewritten(checked, lambda text: text + added)


ACTIONS = {
    "accept": lambda library: library.accept("s-042"),
    "accept into a topic": lambda library: library.accept("s-045", to=TOPIC),
    "accept in place of": lambda library: library.accept("s-044", replaces="m-004", section="tide-api"),
    "correct": lambda library: library.accept("s-047", text="Label it 保存する"),
    "hand over": lambda library: library.accept("s-048", to="soul"),
    "decline": lambda library: library.decline("s-049", "too long"),
    "batch": lambda library: workspace_of(library).memories.batch(
        "accept", ["s-041", "s-042"], library.accept
    ),
    "topic": lambda library: library.remember("Freeze on Fridays", topic="deploys", yes=True),
    "edit": lambda library: library.edit("m-010", "Backfill apart"),
    "forget": lambda library: library.forget("m-006"),
    "move": lambda library: library.move("m-007", TOPIC),
    "move away": lambda library: library.move("m-007", "soul"),
    "cite": lambda library: workspace_of(library).memories.cite("m-002"),
    "rewrite": lambda library: rewritten(library, lambda text: text.replace("## General", "## All")),
}


@pytest.mark.parametrize("action", ACTIONS)
def test_undo_and_redo_give_back_the_same_bytes_by_adding_commits(checked, home, action):
    before = snapshot(home)
    ACTIONS[action](checked)
    after = snapshot(home)
    assert after != before
    for step, expected in ((checked.undo, before), (checked.redo, after), (checked.undo, before)):
        step()
        assert snapshot(home) == expected


def test_undo_is_a_commit_that_keeps_the_id_after_other_changes(checked, by_hand, messages):
    checked.forget("m-008")
    by_hand("MEMORY.md", "- [m-020] Saved meanwhile\n", "[m-020] Saved meanwhile")
    checked.undo()
    assert messages()[0].startswith("undo [m-008] Never force-push to a shared branch\n")
    assert "\naction: undo\n" in messages()[0]
    assert (checked.get("m-008").line, checked.get("m-020").text) == (5, "Saved meanwhile")


@pytest.mark.parametrize(
    ("meanwhile", "cause"),
    [
        ("# filler\n" * 182, "is full"),
        ("- [m-008] Put back by hand\n", "in the store again"),
        ("- [m-020] Never force-push to a shared branch\n", "already has this text as m-020"),
    ],
)
def test_undo_keeps_the_rules(checked, by_hand, meanwhile, cause):
    checked.forget("m-008")
    by_hand("MEMORY.md", meanwhile, "[m-020] by hand")
    with pytest.raises(Refusal, match=cause):
        checked.undo()


@pytest.mark.parametrize("line", ["- [m-002] Keep answers short and put the conclusion first\n", "m-007"])
def test_declining_an_outside_removal_puts_the_line_back(library, store, messages, line):
    library.waiting()
    path = store / "MEMORY.md"
    before = path.read_text("utf-8")
    path.write_text("".join(kept for kept in before.splitlines(True) if line not in kept), "utf-8")
    (removal,) = [entry for entry in library.waiting() if entry.kind == "removed"]
    library.decline(removal)
    assert path.read_text("utf-8") == before
    assert messages()[0].startswith("restore [m-00")
