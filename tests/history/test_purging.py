import pytest

from memo_tui import Library, Refusal
from memo_tui.model import PERSON, Note, agent
from tests.support import workspace_of, write


@pytest.fixture
def rules(home):
    return write(home / ".claude/CLAUDE.md", "- First rule of all\n")


@pytest.fixture
def memo(rules):
    with Library.open(actor=PERSON) as library:
        library.waiting()
        yield library


def holders(home, words):
    """Our files that hold the words."""
    ours = [path for name in (".local", ".cache") for path in (home / name).rglob("*") if path.is_file()]
    return [path.name for path in ours if words.encode() in path.read_bytes()]


def save(library, file, text):
    return library.remember(text, to=str(file), yes=True)


def test_a_short_text_is_not_cut_out_of_other_memories(memo, rules, home):
    short = save(memo, rules, "pytest")
    other = save(memo, rules, "Run pytest before a push")
    waiting = memo.remember("Keep pytest quiet", to=str(rules))
    memo.forget(short.id, purge=True)
    assert memo.get(waiting.id).text == "Keep pytest quiet"
    assert holders(home, "- pytest") == []
    memo.undo(other.event)
    assert rules.read_text() == "- First rule of all\n"


def test_a_heading_that_others_share_costs_them_no_undo(library, workspace, home):
    one, other = (
        workspace.daily_logs.write_handoff(name, f"# {name}\n\n## Next Actions\n\nWrite to the {name} office")
        for name in ("harbour", "lantern")
    )
    closed = library.forget(other.id)
    library.forget(one.id, purge=True)
    assert holders(home, "the harbour office") == []
    library.undo(closed.event)
    assert "## Next Actions" in library.get(other.id).text


def test_the_short_lines_of_a_long_text_go_too(memo, rules, home):
    door = save(memo, rules, "The back door of the office:\nKnock 4711")
    save(memo, rules, "A neighbour")
    removal = rules.read_text().replace("- First rule of all\n", "")
    write(rules, removal)
    memo.accept(memo.waiting()[0])  # which keeps a copy of the file for undo
    memo.forget(door.id, purge=True)
    assert holders(home, "Knock 4711") == []


def test_the_wording_before_an_edit_goes_too(home, rules):
    write(rules, "- Robin is leaving in March\n- First rule of all\n")
    with Library.open(actor=PERSON) as memo:
        first, neighbour = memo.entries()
        memo.edit(neighbour, "Next door")
        memo.forget(memo.edit(first, "Somebody is leaving").id, purge=True)
    assert holders(home, "Robin") == []


def test_a_notes_index_line_goes_too(library, home):
    [index] = home.glob(".claude/projects/*/memory/MEMORY.md")
    write(index.with_name("robin.md"), "---\nname: robin\ntype: user\n---\n\nSomebody is leaving.\n")
    write(index, index.read_text() + "- [Robin](robin.md) — resigns in March\n")
    library.forget(library.recall("somebody is leaving")[0], purge=True)
    assert holders(home, "resigns in March") == []


def test_what_was_saved_in_the_same_change_keeps_its_later_undo(memo, rules):
    kept, gone = workspace_of(memo).memories.save(
        [Note("Rebase before a merge", str(rules)), Note("Robin is leaving", str(rules))]
    )
    edited = memo.edit(kept.id, "Merge, never rebase")
    memo.forget(gone.id, purge=True)
    memo.undo(edited.event)
    assert rules.read_text() == "- First rule of all\n- Rebase before a merge\n"


def test_the_rest_of_a_batch_keeps_its_undo(memo, rules):
    gone, kept = (save(memo, rules, text).id for text in ("Robin is leaving", "Rebase before a merge"))
    _, forgotten = workspace_of(memo).memories.batch("forget", [gone, kept], memo.forget)
    memo.undo(), memo.redo()
    memo.forget(gone, purge=True)
    memo.undo(forgotten.event)
    assert rules.read_text() == "- First rule of all\n- Rebase before a merge\n"


def test_a_copy_that_is_not_utf8_is_wiped_and_stays_as_it_was_encoded(memo, rules, home):
    saved = save(memo, rules, "Robin is leaving")
    damaged = write(home / ".local/share/memo-tui/inbox/damaged.md", b"\0\xff Robin is leaving")
    wide = write(damaged.with_name("wide.md"), "Robin is leaving\r\nCafé".encode("utf-16"))
    memo.forget(saved.id, purge=True)
    assert holders(home, "Robin") == []
    assert wide.read_bytes().decode("utf-16") == "[purged]\r\nCafé" and damaged.read_bytes()[:2] == b"\0\xff"


@pytest.mark.parametrize("actor", [agent("codex"), "worker"])
def test_who_may_not_write_cannot_wipe_the_journal_either(memo, rules, monkeypatch, actor):
    forgotten = memo.forget(memo.entries()[0])
    if actor == "worker":
        monkeypatch.setenv("AMPLIFIER_SESSION_ORIGIN", "worker")
    with Library.open(actor=actor) as other, pytest.raises(Refusal):
        other.forget(forgotten.id, purge=True)
    monkeypatch.delenv("AMPLIFIER_SESSION_ORIGIN", raising=False)
    memo.undo()
    assert rules.read_text() == "- First rule of all\n"


def test_a_cache_that_cannot_be_wiped_is_named_and_stops_nothing_else(memo, rules, home, monkeypatch):
    def read_only(_):
        raise PermissionError(13, "Permission denied")

    saved = save(memo, rules, "The zeppelin is moored at Cardington")
    monkeypatch.setattr("memo_tui.index.database.Database.wipe", read_only)
    monkeypatch.setattr("memo_tui.review.outside.cache.ScanCache.clear", read_only)
    receipt = memo.forget(saved.id, purge=True)
    assert any("delete ~/.cache" in warning for warning in receipt.warnings)
    assert all(name.startswith("index.sqlite") for name in holders(home, "Cardington"))
    assert save(memo, rules, "Writing goes on").ok
