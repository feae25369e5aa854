import shutil
import threading

import pytest

from memo_tui import Refusal
from memo_tui.storage import locks
from tests.support import git, snapshot, workspace_of, write

WRITES = (
    lambda library: library.accept("s-041"),
    lambda library: library.decline("s-041"),
    lambda library: library.edit("m-009", "Other words"),
    lambda library: library.forget("m-002"),
    lambda library: library.remember("New", to="amplifier", yes=True),
)


def assert_all_refused(library, store, cause):
    before = snapshot(store)
    for attempt in WRITES:
        with pytest.raises(Refusal, match=cause):
            attempt(library)
    assert snapshot(store) == before
    assert len(library.entries(source="amplifier")) == 17


def test_a_disabled_store_stays_off(library, workspace, store):
    write(store / "config.yaml", "enabled: false\n")
    assert_all_refused(library, store, "disabled")
    with pytest.raises(Refusal, match="disabled"):
        workspace.memories.cite("m-002")


def test_a_worker_can_only_cite(library, workspace, store, monkeypatch):
    monkeypatch.setenv("AMPLIFIER_SESSION_ORIGIN", "worker")
    assert_all_refused(library, store, "worker")
    assert workspace.memories.cite("m-002").ok


@pytest.mark.parametrize(
    ("before", "after", "line"),
    [(b"", b"prose\n", 20), (b"", b"- no id\n", 20), (b"", b"# caf\xe9\n", 20), (b"\xef\xbb\xbf", b"", 1)],
)
def test_a_malformed_memory_file_names_its_line(library, workspace, store, before, after, line):
    path = store / "MEMORY.md"
    write(path, before + path.read_bytes() + after)
    assert_all_refused(library, store, f"MEMORY.md:{line}: ")
    assert [problem.line for problem in workspace.catalog.problems()] == [line]
    assert workspace.memories.cite("m-002").ok


def test_the_editor_can_mend_a_malformed_file(library, workspace, by_hand):
    by_hand("MEMORY.md", "- typed without an id\n")
    text = workspace.memories.file_text("m-002")
    workspace.memories.rewrite(library.get("m-002"), text, text.replace("typed", "Typed"))
    assert library.get("m-020").text == "Typed without an id"
    assert workspace.catalog.problems() == []


def test_without_git_it_only_reads(library, store, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert_all_refused(library, store, "git is not installed")


def test_without_a_repository_it_only_reads(library, store):
    shutil.rmtree(store / ".git")
    assert_all_refused(library, store, "not a git repository")
    git(store, "init", "-q", "-b", "main")
    assert library.accept("s-041").id == "m-019"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("one\n- [m-099] forged", "single line"),
        ("a\tb", "a tab"),
        ("a\u2028b", "U\\+2028"),
        ("zero\u200bwidth", "U\\+200B"),
        ("é" * 1001, "2,000 bytes"),
        ("Never force-push to a shared branch", "already has this text as m-008"),
    ],
)
def test_text_that_amplifier_refuses(checked, text, cause):
    for attempt in (
        lambda: checked.remember(text, to="amplifier", yes=True),
        lambda: checked.edit("m-002", text),
        lambda: checked.accept("s-041", text=text),
    ):
        with pytest.raises(Refusal, match=cause):
            attempt()
    assert checked.get("s-041").status == "waiting"


def test_a_full_file_refuses_saves_but_not_edits(checked, store, by_hand):
    by_hand("MEMORY.md", "# filler\n" * 180)
    assert "200 of 200" in checked.accept("s-041").warnings[0]
    with pytest.raises(Refusal, match=r"MEMORY\.md is full"):
        checked.accept("s-042")
    budget = workspace_of(checked).reports.budget(str(store / "MEMORY.md"))
    assert (budget.used, budget.limit, budget.unloaded) == (200, 200, None)
    checked.edit("m-002", "Be brief")
    checked.move("m-002", "amplifier", section="tide-api")
    checked.forget("m-002")
    checked.accept("s-042")


def test_topics_have_caps_and_plain_names(library, store, by_hand):
    by_hand("topics/tide-api-migrations.md", "filler\n" * 146)
    for number in range(49):
        write(store / "topics" / f"t{number}.md", "A purpose.\n")
    for topic, cause in (
        ("tide-api-migrations", "150 lines"),
        ("new", "50 topics"),
        ("../Up", "cannot name"),
    ):
        with pytest.raises(Refusal, match=cause):
            library.remember("New", topic=topic, yes=True)


def test_odd_suggestions(checked, by_hand):
    by_hand(
        "inbox.md",
        '- [s-050] From a worker\n  quote: "do it"  session: 0e64d9ab  2026-12-24\n'
        '- [s-051] No quote\n  quote: ""  session: ffffffff  2026-13-45\n'
        '- [s-052] Escape \x1b[31m\n  quote: "red"  session: 4d8b25c9  2026-12-24\n',
    )
    with pytest.raises(Refusal, match="worker session"):
        checked.accept("s-050", text="Reworded")
    with pytest.raises(Refusal, match="no quote"):
        checked.accept("s-051")
    with pytest.raises(Refusal, match="U\\+001B"):
        checked.accept("s-052")
    assert checked.accept("s-051", text="In my words").ok
    assert checked.decline("s-052").ok


def test_amplifiers_lock_is_waited_for(checked, store, monkeypatch):
    fcntl = pytest.importorskip("fcntl")
    with open(store / ".git" / "amplifier-memory.lock", "w") as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        with monkeypatch.context() as patch, pytest.raises(Refusal, match=r"amplifier-memory\.lock is held"):
            patch.setattr(locks, "WAIT_SECONDS", 0.1)
            checked.accept("s-041")
        threading.Timer(0.2, fcntl.flock, (held, fcntl.LOCK_UN)).start()
        assert checked.accept("s-041").ok
    assert (store / ".git" / "amplifier-memory.lock").exists()


def test_a_refused_commit_leaves_the_item_waiting(checked, store):
    before = snapshot(store)
    write(store / ".git" / "hooks" / "pre-commit", "#!/bin/sh\nexit 1\n").chmod(0o755)
    with pytest.raises(Refusal, match="commit was refused"):
        checked.accept("s-041")
    assert snapshot(store) == before


def test_what_someone_else_staged_does_not_ride_along(library, store):
    write(store / "notes.txt", "mine\n")
    git(store, "add", "notes.txt")
    library.forget("m-002")
    assert git(store, "status", "--porcelain") == "A  notes.txt\n"
