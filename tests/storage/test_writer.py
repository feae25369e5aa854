import os
import stat
import time

import pytest

from memo_tui import Library, Refusal
from memo_tui.model import PERSON
from memo_tui.storage import locks
from tests.support import git, snapshot, workspace_of, write

BODY = "# User\n\n## Notes\n- A\n- B\n"


@pytest.fixture
def user(home):
    return write(home / ".katana/memory/user.md", BODY)


@pytest.fixture
def opened(user):
    with Library.open(actor=PERSON) as library:
        yield library


def entry(library, text):
    return next(entry for entry in library.entries() if entry.text == text)


def test_an_edit_and_its_undo_keep_a_line_appended_meanwhile(opened, user):
    shown = entry(opened, "A")
    with user.open("a") as file:
        file.write("- C\n")
    opened.edit(shown, "New A")
    assert user.read_text() == BODY.replace("- A", "- New A") + "- C\n"
    opened.undo()
    assert user.read_text() == BODY + "- C\n"


def test_an_edit_of_a_changed_entry_is_refused_with_the_new_text(opened, user):
    shown = entry(opened, "A")
    user.write_text(BODY.replace("- A", "- Their A"))
    with pytest.raises(Refusal) as refused:
        opened.edit(shown, "My A")
    assert (refused.value.code, refused.value.entry.text) == ("changed", "Their A")
    assert "My A" not in user.read_text()


def test_lines_that_reach_the_replaced_file_are_carried_over(user):
    with Library.open() as library, user.open("a") as late:
        library.edit(entry(library, "A"), "New A")
        for line in ("- C\n", "- D\n"):
            time.sleep(0.05)
            late.write(line)
            late.flush()
    assert user.read_text() == BODY.replace("- A", "- New A") + "- C\n- D\n"


def test_a_whole_rewrite_of_the_replaced_file_is_kept_and_reported(user):
    with Library.open() as library, user.open("r+") as late:
        library.edit(entry(library, "A"), "New A")
        late.write("# Their whole new version of the file\n")
    with Library.open() as library:
        (problem,) = workspace_of(library).catalog.problems()
    with open(problem.path) as rescued:
        assert rescued.read() == "# Their whole new version of the file\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_an_edit_keeps_encoding_line_ends_mode_and_link(opened, user, home, encoding):
    text = BODY.replace("- B", "- Café").replace("\n", "\r\n")
    real = write(home / "dotfiles/user.md", text.encode(encoding))
    real.chmod(0o640)
    user.unlink()
    user.symlink_to(real)
    opened.edit(entry(opened, "A"), "Née")
    assert real.read_bytes() == text.replace("- A", "- Née").encode(encoding)
    assert user.is_symlink() and stat.S_IMODE(real.stat().st_mode) == 0o640
    assert os.listdir(real.parent) == ["user.md"]


@pytest.mark.parametrize("folder", [False, True])
def test_a_read_only_file_or_folder_is_refused(opened, user, folder):
    path = user.parent if folder else user
    path.chmod(0o555)
    with pytest.raises(Refusal, match="read-only"):
        opened.forget(entry(opened, "A"))
    path.chmod(0o755)
    assert user.read_text() == BODY


def test_a_busy_lock_is_named(library, home, monkeypatch):
    monkeypatch.setattr(locks, "WAIT_SECONDS", 0.1)
    before = snapshot(home)
    with locks.file_lock(str(home / ".amplifier-memory/.git/amplifier-memory.lock")):
        with pytest.raises(Refusal, match=r"amplifier-memory\.lock is held"):
            library.accept("s-041")
        assert snapshot(home) == before
        assert library.remember("Other stores go on", to="soul", yes=True).ok


def test_a_refused_commit_leaves_files_and_index_as_they_were(library, home):
    store = home / ".amplifier-memory"
    write(store / ".git/hooks/pre-commit", "#!/bin/sh\necho not today >&2\nexit 1\n").chmod(0o755)
    before = snapshot(home)
    with pytest.raises(Refusal, match="not today"):
        library.accept("s-041")
    assert snapshot(home) == before
    assert git(store, "status", "--porcelain") == "" and library.history() == []


def test_a_commit_takes_nothing_else_that_is_staged(library, home):
    store = home / ".amplifier-memory"
    write(store / "notes.txt", "mine")
    git(store, "add", "notes.txt")
    library.forget("m-013")
    assert git(store, "status", "--porcelain") == "A  notes.txt\n"


def test_a_link_that_leaves_the_project_is_not_written_through(library, home, project):
    outside = write(home / "elsewhere.md", "- Far away\n")
    (project / "AGENTS.md").unlink()
    (project / "AGENTS.md").symlink_to(outside)
    with pytest.raises(Refusal, match="leaves the project"):
        library.remember("Near", to="agents", yes=True)
    assert outside.read_text() == "- Far away\n"


def test_our_state_is_private(library, home):
    library.remember("Keep answers very short", to="soul")
    data = home / ".local/share/memo-tui"
    assert stat.S_IMODE(data.stat().st_mode) == 0o700
    assert {stat.S_IMODE(path.stat().st_mode) for path in data.rglob("*") if path.is_file()} == {0o600}


def test_state_of_a_newer_format_is_refused_and_left_alone(opened, user, home):
    opened.forget(entry(opened, "A"))
    opened.close()
    data = home / ".local/share/memo-tui"
    (data / "format").write_text("99\n")
    before = snapshot(data)
    for action in (opened.undo, opened.history, lambda: opened.remember("More", to="user")):
        with pytest.raises(Refusal, match="newer memo-tui"):
            action()
    assert snapshot(data) == before


def test_a_torn_journal_line_spoils_no_other(opened, user, home):
    first = opened.forget(entry(opened, "A"))
    with (home / ".local/share/memo-tui/journal.jsonl").open("a") as journal:
        journal.write('{"id":"e-torn","ti')
    opened.forget(entry(opened, "B"))
    assert [problem.line for problem in workspace_of(opened).history.problems()] == [2]
    opened.undo(), opened.undo(first.event)  # undo passes a damaged line only by an id
    assert user.read_text() == BODY


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_hard_linked_file_stays_one_file(opened, user, home, encoding):
    write(user, BODY.encode(encoding))
    os.link(user, other := home / "other.txt")
    for old, new in (("A", "A much longer one"), ("A much longer one", "Short")):
        opened.edit(entry(opened, old), new)
        assert other.read_bytes() == BODY.replace("- A", f"- {new}").encode(encoding)
    opened.undo(), opened.undo()
    assert other.read_bytes() == BODY.encode(encoding) and other.samefile(user)


def test_an_edit_keeps_extended_attributes(opened, user):
    try:
        os.setxattr(user, "user.label", b"blue")
    except (AttributeError, OSError):
        pytest.skip("this system has none")
    opened.edit(entry(opened, "A"), "New A")
    assert os.getxattr(user, "user.label") == b"blue"


def test_undo_never_takes_an_equal_line_in_place_of_its_own(opened, user):
    user.write_text(BODY + "- C\n- D\n")
    opened.edit(entry(opened, "D"), "A")
    user.write_text(BODY + "- C\n")
    with pytest.raises(Refusal, match="changed since"):
        opened.undo()
    user.write_text(BODY.replace("- A\n", "") + "- C\n- A\n")
    opened.undo()
    assert user.read_text() == BODY.replace("- A\n", "") + "- C\n- D\n"


def test_a_move_is_not_taken_back_when_its_old_place_is_gone(library, home):
    soul, store = home / ".katana/memory/soul.md", home / ".amplifier-memory"
    hook = f"#!/bin/sh\nrm '{store}/MEMORY.md'\nexit 1\n"
    write(store / ".git/hooks/pre-commit", hook).chmod(0o755)
    text = library.get("m-013").text
    with pytest.raises(Refusal, match="Part of it stays"):
        library.move("m-013", "soul")
    assert text in soul.read_text()


def test_an_undo_with_nothing_left_to_do_still_moves_on_to_the_change_before(library, workspace):
    library.forget("m-013")
    workspace.memories.cite("m-004")
    assert [library.undo().id, library.undo().id] == ["m-004", "m-013"]
