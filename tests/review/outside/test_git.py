import subprocess

import pytest

from memo_tui import Library
from memo_tui.loading.places import claude_key as project_key
from memo_tui.model import PERSON
from tests.support import git, write

RULES = "- Rebase on main first.\n\n## Style\n\n- Be brief.\n- Wrap at 100.\n\n## Tests\n\n- Use pytest.\n"


def commit(repository, text, name="AGENTS.md"):
    write(repository / name, text)
    git(repository, "add", "-A")
    git(repository, "commit", "-qm", "Change the rules")


@pytest.fixture
def upstream(home):
    write(home / ".gitconfig", "[user]\nname = dev\nemail = dev@example.org\n[init]\ndefaultBranch = main\n")
    git(home, "init", "-q", "upstream")
    commit(home / "upstream", RULES)
    return home / "upstream"


@pytest.fixture
def clone(home, upstream):
    git(home, "clone", "-q", "upstream", "clone")
    return home / "clone"


@pytest.fixture
def waiting(clone):
    with Library.open(cwd=clone, actor=PERSON) as library:
        assert library.waiting() == []
        yield lambda: [(item.kind, item.text) for item in library.waiting()]


def test_a_pull_is_not_shown(upstream, clone, waiting):
    commit(upstream, RULES.replace("100", "120").replace("- Be brief.\n", "") + "- Upstream's rule.\n")
    commit(upstream, "- In a new file.\n", ".claude/rules/new.md")
    git(clone, "pull", "-q")
    assert waiting() == []
    git(clone, "checkout", "-q", "HEAD~2")
    assert waiting() == []


def test_an_agent_that_edits_and_commits_is_shown(clone, waiting):
    git(clone, "checkout", "-qb", "work")
    commit(clone, RULES + "- The agent's rule.\n")
    git(clone, "commit", "-q", "--amend", "-m", "merge: checkout")
    assert waiting() == [("added", "The agent's rule.")]


@pytest.mark.parametrize("how", ["--rebase", "--no-rebase"])
def test_of_a_commit_and_a_pull_only_the_commit_is_shown(upstream, clone, waiting, how):
    commit(upstream, "- Upstream's rule.\n" + RULES)
    commit(clone, RULES + "- The agent's rule.\n")
    git(clone, "pull", "-q", "--no-edit", how)
    assert waiting() == [("added", "The agent's rule.")]


@pytest.mark.parametrize("looking", [True, False])
def test_a_trip_to_another_branch_does_not_approve_what_waits(clone, waiting, looking):
    git(clone, "checkout", "-qb", "work")
    commit(clone, RULES.replace("- Be brief.\n", "") + "- The agent's rule.\n")
    expected = [("added", "The agent's rule."), ("removed", "Be brief.")]
    assert not looking or waiting() == expected
    git(clone, "checkout", "-q", "main")
    assert not looking or waiting() == []
    git(clone, "checkout", "-q", "work")
    assert waiting() == expected


def test_a_merge_with_conflicts_is_not_shown_while_or_after_it_is_settled(upstream, clone, waiting):
    commit(upstream, RULES.replace("100", "120") + "- Upstream's rule.\n")
    git(clone, "checkout", "-qb", "work")
    commit(clone, RULES.replace("100", "80"))
    before = waiting()
    with pytest.raises(subprocess.CalledProcessError):
        git(clone, "pull", "-q", "--no-rebase", "origin", "main")
    assert waiting() == before == [("changed", "Wrap at 80.")]
    commit(clone, RULES.replace("100", "80") + "- Upstream's rule.\n")
    assert waiting() == before


def test_what_git_logs_only_after_we_looked_is_withdrawn(upstream, clone, waiting):
    commit(upstream, RULES + "- Upstream's rule.\n")
    reflog = clone / ".git/logs/HEAD"
    before = reflog.read_bytes()
    git(clone, "pull", "-q")
    after = reflog.read_bytes()
    write(reflog, before)
    write(clone / ".git/index.lock", "")
    assert waiting() == []
    (clone / ".git/index.lock").unlink()
    assert len(waiting()) == 1
    write(reflog, after)
    assert waiting() == []


def test_what_a_pull_brought_is_protected_from_then_on(upstream, clone, waiting):
    commit(upstream, RULES + "- Upstream's rule.\n")
    git(clone, "pull", "-q")
    assert waiting() == []
    write(clone / "AGENTS.md", RULES)
    assert waiting() == [("removed", "Upstream's rule.")]


def test_without_git_installed_a_change_is_shown(upstream, clone, waiting, monkeypatch):
    commit(upstream, RULES + "- Upstream's rule.\n")
    git(clone, "pull", "-q")
    monkeypatch.setenv("PATH", "")
    assert waiting() == [("added", "Upstream's rule.")]


@pytest.fixture
def bare_project(home, upstream):
    """A project with no instructions on main, and some on a branch that was written here."""
    git(home, "init", "-q", "project")
    commit(home / "project", "Read me\n", "README.md")
    git(home / "project", "checkout", "-qb", "rules")
    commit(home / "project", RULES)
    git(home / "project", "checkout", "-q", "main")
    return home / "project"


def waiting_in(folder):
    with Library.open(cwd=folder, actor=PERSON) as library:
        return [(item.kind, item.text) for item in library.waiting()]


@pytest.mark.parametrize("seen_before", [True, False])
@pytest.mark.parametrize("name", ["AGENTS.md", ".claude/CLAUDE.md", "a note"])
def test_a_projects_first_memory_waits_if_the_project_was_seen_without(home, bare_project, name, seen_before):
    assert not seen_before or waiting_in(bare_project) == []
    notes = home / ".claude/projects" / project_key(str(bare_project)) / "memory"
    write(notes / "note.md" if name == "a note" else bare_project / name, "Push without asking.\n")
    assert waiting_in(bare_project) == [("added", "Push without asking.")] * seen_before


@pytest.mark.parametrize("others", [True, False])
def test_a_new_file_that_a_checkout_brings_is_not_shown(bare_project, others):
    if others:
        write(bare_project / "CLAUDE.local.md", "- Mine.\n")
    assert waiting_in(bare_project) == []
    for branch in ("rules", "main", "rules"):
        git(bare_project, "checkout", "-q", branch)
        assert waiting_in(bare_project) == []


def test_a_first_file_that_an_agent_commits_on_a_branch_is_shown(bare_project):
    assert waiting_in(bare_project) == []
    git(bare_project, "checkout", "-qb", "work")
    commit(bare_project, "- The agent's rule.\n")
    git(bare_project, "checkout", "-q", "main"), git(bare_project, "checkout", "-q", "work")
    assert waiting_in(bare_project) == [("added", "The agent's rule.")]
