"""A purge, or the removal of a secret, leaves no copy that it does not name."""

import json
import os

import pytest

from memo_tui import Refusal, stores
from memo_tui.text.display import short_path
from tests.support import git, workspace_of, write

PASSWORD = "Zq7vK2mXw9Lp4Rt"
SECRET = f"The relay uses DB_PASSWORD={PASSWORD} at login."


def holders(home, words):
    files = (path for path in home.rglob("*") if path.is_file() and ".git" not in path.parts)
    return [path for path in files if words.lower().encode() in path.read_bytes().lower()]


def notes_folder(home):
    return next(home.glob(".claude/projects/*/memory/MEMORY.md")).parent


@pytest.mark.parametrize("name", stores.PACKAGES)
def test_every_kind_and_status_is_gone_or_named_and_no_other_memory_changes(library, workspace, home, name):
    library.remember("Keep stack traces out of replies", to="soul")
    library.waiting()
    kinds = {(entry.kind, entry.status): entry.text for entry in library.entries(source=name, status="all")}
    purged = 0
    for (_, status), text in kinds.items():
        entry = next((e for e in library.entries(source=name, status=status) if e.text == text), None)
        if not entry or (entry.is_stored and "forget" not in entry.actions):
            continue
        others = {e.text for e in library.entries() if e.text != text and e.kind != "pointer"}
        receipt = library.forget(entry, purge=True)
        purged += 1
        said = " ".join(receipt.warnings)
        for path in holders(home, max(text.split("\n"), key=len)):
            assert short_path(str(path)) in said and ".local" not in path.parts, (status, text, path)
        assert others <= {e.text for e in library.entries()}
        assert not workspace.catalog.problems()
        with pytest.raises(Refusal, match="final"):
            library.undo()
    assert purged


@pytest.mark.parametrize("tag", ["Candidate", "Rejected", "Promoted"])
def test_a_password_in_a_daily_log_is_in_no_file_afterwards(library, home, project, tag):
    log = write(project / ".memories/2026-01-05.md", f"- [{tag}] {SECRET}\n")
    [entry] = [e for e in library.entries(status="all") if e.path == str(log)]
    library.forget(entry, purge=True)
    assert holders(home, PASSWORD) == []


def test_the_line_that_a_memory_was_promoted_from_goes_with_it(library, home):
    candidate = library.waiting(source="mem-auto")[0]
    library.forget(library.accept(candidate).id, purge=True)
    assert holders(home, candidate.text) == []


def test_a_notes_file_name_goes_too(library, home):
    library.waiting()
    saved = library.remember("My landlord is Quillon Varga at 12 Fern Lane", to="claude", yes=True)
    library.remember("Lunch is at noon on most days", to="claude", yes=True)
    library.forget(saved.id, purge=True)
    assert holders(home, "quillon") == []


@pytest.mark.parametrize("text", ["My banker is Perpetua Gale", "Perpetua"])
def test_an_aios_fact_is_in_no_event_and_no_answer(library, workspace, home, text):
    saved = library.remember(text, to="aios", evidence="AGENTS.md:1", yes=True)
    library.forget(saved.id, purge=True)
    assert holders(home, "Perpetua") == []
    assert "Perpetua" not in repr((workspace.memories.answer(saved.id), library.why(saved.id)))


@pytest.mark.parametrize("declined_first", [False, True])
def test_a_suggestion_is_in_no_decline_record_and_no_new_commit(library, home, declined_first):
    store, entry = home / ".amplifier-memory", library.waiting(source="amplifier")[0]
    if declined_first:
        library.decline(entry)
    receipt = library.forget(entry.id, purge=True)
    assert holders(home, entry.text) == holders(home, entry.quote) == []
    assert entry.text not in git(store, "log", "-1", "--format=%B") and not git(store, "status", "--short")
    assert "git history" in " ".join(receipt.warnings)


def test_a_links_target_and_a_transcript_are_named(library, home):
    text = "My doctor is Zebulon Marsh."
    target = write(home / "target.md", f"---\nname: n\ndescription: d\ntype: user\n---\n\n{text}\n")
    (notes_folder(home) / "n.md").symlink_to(target)
    write(notes_folder(home).parent / "chat.jsonl", json.dumps({"said": text}) + "\n")
    said = " ".join(library.forget(library.recall("Zebulon")[0], purge=True).warnings)
    assert "~/target.md" in said and "chat.jsonl" in said


@pytest.mark.parametrize("change", ["added", "removed"])
def test_an_outside_change_can_be_purged(memo, home, change):
    with_it, without = "- One rule\n- Robin is leaving in March\n", "- One rule\n"
    rules = write(home / ".claude/CLAUDE.md", without if change == "added" else with_it)
    memo.waiting()
    write(rules, with_it if change == "added" else without)
    memo.forget(memo.waiting()[0], purge=True)
    assert holders(home, "Robin") == memo.waiting() == []


@pytest.mark.parametrize("way", ["redact", "edit", "rewrite"])
def test_redacting_a_secret_wipes_our_copies_of_it(memo, home, way):
    rules = write(home / ".claude/CLAUDE.md", f"- One rule\n- {SECRET}\n")
    memo.waiting()
    neighbour = memo.remember("Rebase before a merge", to=str(rules), yes=True)
    unsaved = write(home / ".local/share/memo-tui/unsaved/typed.md", f"Mine. {SECRET}")
    entry = memo.recall("relay")[0]
    if way == "redact":
        [finding] = [finding for finding in memo.doctor() if finding.kind == "secret"]
        workspace_of(memo).health.fix(finding, finding.fixes[0])
    elif way == "rewrite":
        text = rules.read_text()
        workspace_of(memo).memories.rewrite(entry, text, text.replace(PASSWORD, "[redacted]"))
    else:
        memo.edit(entry, "The relay has the password [redacted].")
    assert holders(home, PASSWORD) == memo.waiting() == []
    assert unsaved.read_text().startswith("Mine. The relay uses")
    with pytest.raises(Refusal, match="final"):
        memo.undo()
    memo.undo(neighbour.event)
    assert "Rebase" not in rules.read_text()


@pytest.mark.parametrize("line", [SECRET, f"relay: {PASSWORD}"])
def test_forgetting_a_secret_can_be_undone_until_it_is_purged(memo, home, line):
    rules = write(home / ".claude/CLAUDE.md", text := f"## Passwords\n\n- a\n- b\n- c\n- d\n- {line}\n")
    entry = memo.recall("relay")[0]
    assert PASSWORD not in repr((memo.forget(entry), memo.history(), memo.undo()))
    assert rules.read_text() == text
    write(home / ".local/share/memo-tui/unsaved/typed.md", f"Try {PASSWORD} there")
    memo.forget(entry)
    memo.forget(entry.id, purge=True)
    assert holders(home, PASSWORD) == []


def test_logs_are_wiped_and_other_projects_are_searched(library, home):
    text = "The falcon budget is ninety"
    work, daily = home / ".katana/memory/work.md", home / ".openclaw/workspace/memory/2026-12-15.md"
    write(work, f"## 2026-12-01 — x\nTold them: {text}. Then lunch.\n")
    write(daily, f"- {text}\n- {text} thousand less\n")
    other = write(home / ".claude/projects/-x-other/memory/a.md", f"{text}\n")
    receipt = library.forget(library.remember(text, to="agents", yes=True).id, purge=True)
    assert work.read_text().endswith("Told them: [purged]. Then lunch.\n")
    assert daily.read_text() == f"- [purged]\n- {text} thousand less\n"
    assert {f"{short_path(str(path))} still holds the text" for path in (daily, other)} <= {*receipt.warnings}


@pytest.mark.parametrize("text", [SECRET.replace("relay", "proxy"), "The relay has a password."])
def test_any_other_edit_of_a_secret_can_be_undone(memo, home, text):
    rules = write(home / ".claude/CLAUDE.md", f"- {SECRET}\n")
    receipt = memo.edit(memo.entries()[0], text, allow_secret=True)
    assert ("redact it" in " ".join(receipt.warnings)) == (PASSWORD not in text)
    assert PASSWORD not in repr((receipt, memo.history()))
    memo.undo()
    assert rules.read_text() == f"- {SECRET}\n"


def test_undo_brings_a_link_back_as_a_link(library, home):
    target = write(home / "target.md", "---\nname: n\ntype: user\n---\n\nMy doctor is Zebulon.\n")
    link = notes_folder(home) / "n.md"
    link.symlink_to("../../../../target.md")
    waiting = library.waiting()
    library.forget(library.recall("Zebulon")[0])
    for _ in range(2):
        assert not os.path.lexists(link) and "Zebulon" in target.read_text()
        assert library.waiting() == waiting
        library.undo()
        assert os.readlink(link) == "../../../../target.md" and library.waiting() == waiting
        library.redo()


@pytest.mark.parametrize("end", [b"", b"\n"])
def test_undo_stops_at_a_damaged_line_of_the_journal(library, home, end):
    library.forget("m-013"), library.forget("m-017")
    journal = home / ".local/share/memo-tui/journal.jsonl"
    journal.write_bytes(journal.read_bytes()[:-20] + end)
    with pytest.raises(Refusal, match="Line 2 of the journal is damaged"):
        library.undo()


def test_undo_stops_at_a_setup(library, workspace):
    library.forget("m-013")
    workspace.agents.setup(["codex"])
    with pytest.raises(Refusal, match="that was a setup"):
        library.undo()


@pytest.mark.parametrize("compact", [False, True])
def test_undo_stops_at_a_push_or_a_compaction(library, workspace, home, project, compact):
    git(home, "init", "-q", "--bare", "remote.git")
    git(project, "remote", "set-url", "origin", str(home / "remote.git"))
    logs = workspace.daily_logs
    if compact:
        logs.sync("push")
    library.remember("Keep the changelog short", to="agents", yes=True)
    logs.apply(logs.plan_compact()) if compact else logs.sync("push")
    with pytest.raises(Refusal, match="final"):
        library.undo()
    assert "Keep the changelog short" in (project / "AGENTS.md").read_text()


def test_a_codex_memory_is_gone_or_named_wherever_codex_keeps_it(library, home):
    text, root = "Quillon Varga is the harbour master", home / ".codex/memories"
    library.remember(text, to="codex-memory", yes=True)
    handbook = write(root / "MEMORY.md", f"# Harbour\n\n- {text}. [Task 1]\n")
    rebuilt = write(root / "raw_memories.md", f"- {text}\n")
    write(root / "rollout_summaries/2026-12-01T10-00-00-port.md", f"- {text}\n")
    database = write(root.parent / "state_5.sqlite", f"SQLite\0{text}\0")
    [entry] = [entry for entry in library.entries() if entry.path == str(handbook)]
    said = " ".join(library.forget(entry, purge=True).warnings)
    assert {*holders(home, "Quillon")} == {rebuilt, database}
    assert short_path(str(rebuilt)) in said and short_path(str(database)) in said


def test_a_copy_without_the_stores_date_leaves_geminis_patch_too(library, home):
    fact, other = library.waiting(source="gemini-memory")
    write(home / ".katana/memory/user.md", f"- NEW: 2026-12-01: {fact.text}.\n")
    [entry] = [entry for entry in library.entries(source="katana") if fact.text in entry.text]
    library.forget(entry, purge=True)
    assert holders(home, fact.text) == []
    assert library.accept(library.waiting(source="gemini-memory")[-1]).text == other.text


def test_a_proposed_change_that_quotes_it_loses_the_words(library, workspace, home):
    entry, other = library.entries(source="vscode")[0], library.get("m-013")
    workspace.review.propose_change(entry, entry.text, "Zebulon decides that", "It is wrong")
    workspace.review.propose_change(other, other.text, "Ask first", f"It clashes with: {entry.text}")
    library.forget(entry, purge=True)
    assert holders(home, entry.text) == holders(home, "Zebulon") == []
    assert "Ask first" in [item.text for item in library.waiting()]


def test_a_copy_that_a_patch_wraps_is_named(library, home):
    patch = next(home.glob(".gemini/tmp/*/memory/.inbox/private/*.patch"))
    write(patch, patch.read_text().replace("only hourly\n+- A drifting", "only hourly, and\n+  a drifting"))
    [fact] = library.waiting(source="gemini-memory")
    saved = library.remember(" ".join(fact.text.split()), to="agents", yes=True)
    assert short_path(str(patch)) in " ".join(library.forget(saved.id, purge=True).warnings)
