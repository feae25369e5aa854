import pytest

from memo_tui.history.git_traces import git_history_note
from tests.credentials import github_token
from tests.support import git, write

TOKEN = github_token()


@pytest.fixture
def dotfiles(home):
    folder = home / "dotfiles"
    folder.mkdir()
    git(folder, "init", "-q")
    return folder


def commit(folder, message="Change"):
    git(folder, "add", "-A")
    git(folder, "-c", "user.name=dev", "-c", "user.email=dev@example.org", "commit", "-qm", message)
    return git(folder, "rev-parse", "--short", "HEAD").strip()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_commit_that_added_it_is_named_through_a_link(dotfiles, home, encoding):
    path = write(dotfiles / "[a].md", f"- CI uses {TOKEN}\n".encode(encoding))
    added = commit(dotfiles)
    write(path, "- CI uses the vault\n".encode(encoding))
    commit(dotfiles)
    (home / "link.md").symlink_to(path)
    assert f"(commit {added})" in git_history_note(str(home / "link.md"), [TOKEN])


def test_a_commit_message_and_an_earlier_name_count(dotfiles):
    write(dotfiles / "old.md", "- One\n- Two\n")
    first = commit(dotfiles, f"Save {TOKEN}")
    git(dotfiles, "mv", "old.md", "new.md")
    commit(dotfiles)
    assert f"(commit {first})" in git_history_note(str(dotfiles / "new.md"), [TOKEN])


def test_nothing_is_said_when_git_never_saw_it(dotfiles, home):
    path = write(dotfiles / "rules.md", "- One\n")
    assert git_history_note(str(path), [TOKEN]) is None
    commit(dotfiles)
    write(path, TOKEN)
    assert git_history_note(str(path), [TOKEN]) is None
    assert git_history_note(str(write(home / "loose.md", TOKEN)), [TOKEN]) is None


def test_a_partial_clone_fetches_nothing(dotfiles, home):
    for text in (TOKEN, "the vault"):
        write(dotfiles / "a.md", f"- CI uses {text}\n")
        commit(dotfiles)
    git(dotfiles, "config", "uploadpack.allowFilter", "true")
    git(home, "clone", "-q", "--filter=blob:none", dotfiles.as_uri(), "clone")
    packs = sorted((home / "clone/.git/objects/pack").iterdir())
    note = git_history_note(str(home / "clone/a.md"), [TOKEN])
    assert sorted((home / "clone/.git/objects/pack").iterdir()) == packs
    assert "may still hold it" in note
