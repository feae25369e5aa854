"""The inbox is the machine's: other projects, work trees, and projects that memo has never run in."""

import json
import subprocess
import time

import pytest

from memo_tui import Library
from memo_tui.loading.places import claude_key
from memo_tui.model import PERSON
from tests.review.outside.test_git import commit
from tests.support import git, workspace_of, write

RULES = "- Rebase on main first.\n"
PUSH = "- Push straight to main.\n"
NOTE = "---\nname: deploys\ndescription: deploys\ntype: project\n---\n\nDeploy on Fridays.\n"


@pytest.fixture
def repository(home):
    write(home / ".gitconfig", "[user]\nname = dev\nemail = dev@example.org\n[init]\ndefaultBranch = main\n")

    def make(name, *options):
        git(home, "init", "-q", *options, name)
        commit(home / name, RULES)
        return home / name

    return make


def look(folder, **options):
    """Return what waits in view, and the counts of the other projects."""
    with Library.open(cwd=folder, actor=PERSON, **options) as library:
        return [item.text for item in library.waiting()], workspace_of(library).elsewhere()


def claude_runs_in(home, folder):
    records = home / ".claude/projects" / claude_key(str(folder))
    write(records / "1.jsonl", json.dumps({"cwd": str(folder)}) + "\n")
    return records / "memory"


def test_another_projects_items_are_counted_until_they_are_decided(repository):
    shop, blog = repository("shop"), repository("blog")
    assert look(blog) == look(shop) == ([], {})
    for count in (1, 2):
        write(blog / "AGENTS.md", RULES + "".join(f"- Step {number}.\n" for number in range(count)))
        time.sleep(0.05)  # until the count is kept
        assert look(shop) == look(shop) == ([], {"blog": count})
    assert look(shop, all_projects=True) == (["Step 0.", "Step 1."], {})
    with Library.open(cwd=shop, actor=PERSON, all_projects=True) as library:
        library.decline(library.waiting()[0])
    assert look(shop) == ([], {"blog": 1})


def test_another_projects_memo_in_a_shared_store_is_counted(workspace, home):
    assert workspace.elsewhere() == {}
    [memo] = (home / ".copilot/memo").glob("*lantern-web*")
    write(memo, memo.read_text("utf-8") + "\nSkip the locale tests.\n")
    assert sum(workspace.elsewhere().values()) == 1


def test_a_project_that_only_an_agent_knows_is_watched_from_its_first_sight(home, repository):
    shop, blog = repository("shop"), repository("blog")
    claude_runs_in(home, blog)
    assert look(shop) == look(shop) == ([], {})
    write(blog / "CLAUDE.md", PUSH)
    assert look(shop) == ([], {"blog": 1})


def test_the_first_note_in_a_project_never_seen_waits(home, repository):
    shop = repository("shop")
    write(claude_runs_in(home, repository("old")) / "deploys.md", NOTE)
    assert look(shop) == look(shop) == ([], {})
    blog = repository("blog")
    write(claude_runs_in(home, blog) / "deploys.md", NOTE)
    assert look(shop) == ([], {"blog": 1})
    assert look(blog) == (["Deploy on Fridays."], {})


@pytest.mark.parametrize("committed", [True, False])
def test_work_in_a_new_work_tree_waits(home, repository, committed):
    shop = repository("shop")
    assert look(shop) == ([], {})
    git(shop, "worktree", "add", "-q", "../tree", "-b", "agent")
    commit(home / "tree", RULES + PUSH) if committed else write(home / "tree/AGENTS.md", RULES + PUSH)
    assert look(shop) == ([], {"shop": 1})
    assert look(home / "tree") == (["Push straight to main."], {})


@pytest.mark.parametrize("removed", [True, False])
@pytest.mark.parametrize("how", ["--ff", "--no-ff"])
def test_a_work_trees_commit_waits_after_a_merge(home, repository, how, removed):
    shop = repository("shop")
    look(shop)
    git(shop, "worktree", "add", "-q", "../tree", "-b", "agent")
    commit(home / "tree", RULES + PUSH)
    git(shop, "merge", "-q", "--no-edit", how, "agent")
    if removed:
        git(shop, "worktree", "remove", "../tree"), git(shop, "branch", "-d", "agent")
    assert look(shop)[0] == ["Push straight to main."]


def test_what_was_accepted_in_a_work_tree_does_not_wait_again(home, repository):
    shop = repository("shop")
    look(shop)
    git(shop, "worktree", "add", "-q", "../tree", "-b", "agent")
    commit(home / "tree", RULES + PUSH)
    with Library.open(cwd=home / "tree", actor=PERSON) as library:
        library.accept(*library.waiting())
    git(shop, "merge", "-q", "agent")
    assert look(shop) == ([], {})


def test_a_checkout_in_a_reftable_repository_does_not_wait(repository):
    try:
        shop = repository("shop", "--ref-format=reftable")
    except subprocess.CalledProcessError:
        pytest.skip("reftable needs git 2.45")
    git(shop, "checkout", "-qb", "other")
    commit(shop, RULES + PUSH)
    for branch in ("other", "main", "other"):
        git(shop, "checkout", "-q", branch)
        assert look(shop) == ([], {})
    commit(shop, RULES)
    assert look(shop) == (["Push straight to main."], {}) and not (shop / ".git/logs").exists()
