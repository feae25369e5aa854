import json
import os
import time
from contextlib import suppress

import pytest

from memo_tui import Refusal
from memo_tui.cli.shapes import shaped
from tests.support import git, snapshot, write

TOKEN = "ghp_" + "aB3dE5gH7jK9mN1pQ2sT4vW6yZ8cF0iL2oR4"


def find(library, words):
    return next(entry for entry in library.entries() if words in entry.text)


@pytest.fixture
def leaked(library, home):
    library.waiting()
    with (home / ".katana/memory/user.md").open("a") as file:
        file.write(f"- The deploy token is {TOKEN}\n- A neighbour\n")
    return find(library, "deploy token")


def test_a_secret_on_disk_is_masked_everywhere_but_in_the_editor(library, workspace, leaked):
    receipts = [
        library.edit(find(library, "A neighbour"), "Next door"),
        library.undo(),
    ]
    assert TOKEN in workspace.memories.editable_text(leaked.id)
    receipts.append(library.forget(leaked))
    shown = [receipts, library.entries(), library.waiting(), library.history(), library.why(leaked.id)]
    assert TOKEN not in json.dumps(shaped(shown))


def test_masked_text_is_never_written_back(library, leaked):
    with pytest.raises(Refusal, match="masked"):
        library.edit(leaked.id, leaked.text + " now")


@pytest.mark.parametrize("forgotten_first", [False, True])
def test_a_purge_wipes_every_copy_of_ours(library, workspace, home, leaked, forgotten_first):
    neighbour = library.edit(find(library, "A neighbour"), "Next door")
    workspace.memories.batch("accept", [e for e in library.waiting() if e.kind == "added"], library.accept)
    if forgotten_first:
        library.forget(leaked)
    (receipt,) = workspace.history.purge_all([leaked.id])
    assert receipt.ok and library.entries()
    for path in filter(lambda path: path.is_file(), home.rglob("*")):
        assert TOKEN.encode() not in path.read_bytes(), path
    with pytest.raises(Refusal, match="final"):
        library.undo()
    library.undo(neighbour.event)
    assert find(library, "A neighbour")


def test_a_purge_says_when_git_still_has_it(library, home):
    store = home / ".amplifier-memory"
    with (store / "MEMORY.md").open("a") as file:
        file.write(f"- [m-030] Deploy with {TOKEN}\n")
    git(store, "-c", "user.name=a", "-c", "user.email=a@localhost", "commit", "-qam", "By hand")
    receipt = library.forget("m-030", purge=True)
    assert "git" in receipt.warnings[0].lower() and TOKEN not in git(store, "log", "--format=%B")


def test_a_secret_never_enters_a_commit_message(library, home):
    store = home / ".amplifier-memory"
    with (store / "MEMORY.md").open("a") as file:
        file.write(f"- [m-030] Deploy with {TOKEN}\n")
        file.write(f"- [m-031] Release with {TOKEN}\n")
    library.edit("m-031", "Release with the vault's token"), library.forget("m-030")
    log = git(store, "log", "--format=%B")
    assert "forgot [m-030] Deploy with" in log and TOKEN not in log


def test_a_resolved_candidate_is_purged_in_one_step(library, workspace, project):
    log = project / ".memories/2026-12-22.md"
    log.write_text(log.read_text() + f"- [Rejected] The key is {TOKEN}\n")
    (entry,) = [e for e in library.entries(status="rejected") if "key is" in e.text]
    kept = workspace.memories.keep_unsaved(f"Typed {TOKEN}")
    assert library.forget(entry, purge=True).ok
    with open(kept) as unsaved:
        assert TOKEN not in log.read_text() + unsaved.read()


def test_a_wrapped_sentence_is_joined_for_a_store_of_single_lines(library):
    moved = library.move(find(library, "Never run a database"), "amplifier")
    assert "even when the same migration" in moved.text


def test_a_replacement_takes_the_old_ones_section(library):
    assert library.get(library.accept("s-044", replaces="m-004").id).section == "tide-api"


def test_the_digest_draws_on_every_store_but_not_on_other_projects(workspace):
    digest = workspace.reports.digest()
    assert {"katana", "amplifier", "aios"} <= {e.source for e in digest if "preference" in e.flags}
    assert not [entry for entry in digest if "lantern-web" in (entry.section, entry.project)]


def test_a_copy_gives_its_original_as_evidence(library):
    copied = library.move("m-008", "aios", copy=True)
    assert dict(library.get(copied.id).details)["Evidence"] == "~/.amplifier-memory/MEMORY.md:5"
    assert library.move("m-007", "aios", evidence="docs/rules.md").ok


def test_a_move_across_stores_adds_and_removes_as_one(library, home):
    before = snapshot(home)
    moved = library.move("m-008", "soul", section="Boundaries")
    assert library.get(moved.id).section == "Boundaries"
    with pytest.raises(Refusal):
        library.get("m-008")
    library.undo()
    assert snapshot(home) == before
    assert library.move("m-008", "soul", copy=True).ok and library.get("m-008")


def test_a_refused_move_keeps_the_original(library, home):
    before = snapshot(home)
    with pytest.raises(Refusal):
        library.move(find(library, "make db-reset"), "amplifier")
    assert snapshot(home) == before


def test_a_merge_edits_the_survivor_and_is_undone_whole(library, workspace, home):
    before = snapshot(home)
    receipts = workspace.memories.merge("m-006", ["m-007", "m-008"], text="One rule")
    assert [(r.action, r.id) for r in receipts] == [
        ("edit", "m-006"),
        ("forget", "m-007"),
        ("forget", "m-008"),
    ]
    library.undo()
    assert snapshot(home) == before
    with pytest.raises(Refusal, match="each named once"):
        workspace.memories.merge("m-006", ["6"])
    with pytest.raises(Refusal, match="s-041: it is waiting"):
        workspace.memories.merge("m-006", ["m-007", "s-041"])
    with pytest.raises(Refusal, match="Katana would lose this"):
        workspace.memories.merge("m-006", [find(library, "Calm, brief")])


def test_accepting_in_place_of_another(library, home, project):
    before = snapshot(home)
    library.accept("s-044", replaces="m-004")
    assert [e.id for e in library.entries(source="amplifier") if "columns" in e.text] == ["m-020"]
    library.undo()
    assert snapshot(home) == before
    old = next(e for e in library.entries() if e.path == str(project / "AGENTS.md"))
    os.utime(old.path, (1772366400, 1772366400))
    saved = library.accept(library.waiting(source="mem-auto")[0], replaces=old, note_replaced=True)
    assert f"Replaces: - [{old.text} from 2026-03-01]" in library.get(saved.id).text


def test_a_rewrite_from_the_editor_keeps_what_arrived_meanwhile(library, workspace, home):
    soul = home / ".katana/memory/soul.md"
    entry = find(library, "Calm, brief")
    copy = workspace.memories.file_text(entry)
    soul.write_text(copy + "- Arrived meanwhile\n")
    workspace.memories.rewrite(entry, copy, copy.replace("Calm, brief", "Warm, brief"))
    assert soul.read_text() == copy.replace("Calm, brief", "Warm, brief") + "- Arrived meanwhile\n"
    with pytest.raises(Refusal, match="changed"):
        workspace.memories.rewrite(entry, copy, copy.replace("Calm, brief", "Cold, brief"))


def test_citing_lifts_a_memory_of_any_store(library, workspace):
    first, second = (library.remember(f"Quokka rule {name}", to="soul", yes=True) for name in ("one", "two"))
    assert library.recall("quokka")[0].id == first.id
    workspace.memories.cite(second.id)
    assert library.recall("quokka")[0].id == second.id


def test_the_digest_starts_with_safety_rules_and_ends_with_recent_work(library, workspace):
    workspace.memories.checkpoint("Cursor paging is live")
    kinds = ["safety", "checkpoint", "handoff", "preference", "work"]
    digest = library.recall("", limit=30)
    found = [next(kind for kind in kinds if kind in entry.flags) for entry in digest]
    assert list(dict.fromkeys(found)) == kinds and found == sorted(found, key=kinds.index)
    assert "Cursor paging is live" in digest[found.index("checkpoint")].text


def test_a_move_to_where_it_is_loses_nothing(library):
    movable = {entry.path: entry for entry in library.entries() if "move" in entry.actions}
    for entry in movable.values():
        with suppress(Refusal):
            library.move(entry, entry.path)
        assert any(entry.text in now.text for now in library.entries(source=entry.source)), entry.path
    assert len(movable) > 8


def test_a_text_cannot_take_its_own_place(library):
    old = library.entries(source="hermes")[0]
    proposal = library.remember("Something else", to=old.path)
    with pytest.raises(Refusal, match="exactly this"):
        library.accept(proposal.id, text=old.text, replaces=old)
    assert [entry.text for entry in library.entries(file=old.file)].count(old.text) == 1


def test_a_replaces_line_never_holds_masked_text(library, home, leaked):
    before = snapshot(home)
    with pytest.raises(Refusal, match="secret"):
        library.accept(library.waiting(source="mem-auto")[0], replaces=leaked, note_replaced=True)
    assert snapshot(home) == before


@pytest.mark.parametrize("field", ["section", "evidence"])
@pytest.mark.parametrize(("value", "cause"), [(TOKEN, "secret"), ("a\0b", "NUL"), ("x " * 2500, "limit")])
def test_what_comes_with_a_text_is_checked_like_one(library, field, value, cause):
    to = "aios" if field == "evidence" else "soul"
    with pytest.raises(Refusal, match=cause):
        library.move("m-008", to, **{field: value})
    with pytest.raises(Refusal, match=cause):
        library.accept("s-041", to=to, **{field: value})


def test_a_secret_in_a_heading_is_masked_in_receipts(library, home):
    with (home / ".katana/memory/user.md").open("a") as file:
        file.write(f"\n## Deploy with {TOKEN}\n\n- Below the heading\n")
    assert TOKEN not in json.dumps(shaped(library.edit(find(library, "Below the heading"), "Still below")))


def test_an_id_that_a_batch_itself_brings_about_is_not_acted_on(library, workspace):
    def act(entry):
        return library.forget(entry) if entry.is_stored else library.accept(entry)

    assert [receipt.ok for receipt in workspace.memories.batch("accept", ["s-041", "m-020"], act)] == [
        True,
        False,
    ]


def test_a_citation_has_only_its_own_file_read_again(library, workspace):
    first, second = (library.entries(source=source)[0] for source in ("katana", "hermes"))
    time.sleep(0.06)  # the index distrusts a stamp that is younger
    workspace.memories.cite(first), library.entries(), workspace.memories.cite(second)
    totals = set()
    workspace.catalog.refresh(progress=lambda done, total: totals.add(total))
    assert totals == {1}


def test_moving_a_note_takes_its_hook_along(library, home):
    folder = next((home / ".claude/projects").glob("*/memory"))
    write(folder / "auth.md", "---\ndescription: JWT with refresh\n---\nJWT with refresh.\n")
    write(folder / "MEMORY.md", "- [Auth](auth.md) — never log the tokens\n")
    moved = library.move(library.recall("jwt refresh")[0], "agents")
    assert moved.text == "Auth — never log the tokens: JWT with refresh."


def test_a_tag_around_entries_stays_when_one_is_forgotten(library, project):
    rules = write(project / "AGENTS.md", "<important>\n- Be terse\n- Avoid globals\n</important>\n")
    library.forget(library.recall("avoid globals")[0])
    assert rules.read_text() == "<important>\n- Be terse\n</important>\n"
