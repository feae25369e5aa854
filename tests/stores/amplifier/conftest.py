"""A library that, after every call, checks the store by Amplifier's own reading rules."""

import re

import pytest

from tests.stores.checked import Checked
from tests.support import git

MEMORY_LINE = re.compile(r"\s*-\s*\[(m-\d{3,6})\]\s*(.*)")
ITEM = re.compile(r'- \[(s-\d{3,6})\] .+\n  quote: ".*"  session: \S+  \d{4}-\d\d-\d\d\n')
DECLINED_LINE = re.compile(r'- \d{4}-\d\d-\d\d \S.*?(  quote: ".*"(  reason: "[ -~]*")?)?')


def check_store(store):
    files = {path: path.read_bytes().decode() for path in store.rglob("*.md")}
    assert all(text == "" or text.endswith("\n") for text in files.values())
    lines = files[store / "MEMORY.md"].splitlines()
    assert len(lines) <= 200
    assert all(MEMORY_LINE.fullmatch(line) or line.strip()[:1] in ("", "#") for line in lines)
    for path in store.glob("topics/*.md"):
        purpose, *rest = files[path].splitlines()
        assert purpose.strip() and not MEMORY_LINE.fullmatch(purpose)
        assert len(rest) < 150
        lines += rest
    ids = [found[1] for found in map(MEMORY_LINE.fullmatch, lines) if found]
    assert len(ids) == len(set(ids))
    assert ITEM.sub("", files[store / "inbox.md"]) == ""
    assert all(map(DECLINED_LINE.fullmatch, files[store / "declined.md"].splitlines()))
    assert git(store, "status", "--porcelain") == ""
    log = git(store, "log", "--format=%B")
    assert all(f"[{memory_id}]" in log for memory_id in ids)
    assert log.splitlines() == log.split("\n")[:-1]


@pytest.fixture
def store(home, project):
    return home / ".amplifier-memory"


@pytest.fixture
def checked(library, store):
    heads = [git(store, "rev-parse", "HEAD").strip()]

    def check():
        check_store(store)
        git(store, "merge-base", "--is-ancestor", heads[-1], "HEAD")
        heads.append(git(store, "rev-parse", "HEAD").strip())

    return Checked(library, check)


@pytest.fixture
def messages(store):
    """The last commit messages, oldest first."""
    return lambda count=1: git(store, "log", "-z", "--reverse", f"-{count}", "--format=%B").split("\0")[:-1]


@pytest.fixture
def by_hand(store):
    """Append to a file and commit it, as a person or Amplifier would."""

    def append(name, text, message="by hand"):
        with open(store / name, "a", encoding="utf-8", newline="") as file:
            file.write(text)
        git(store, "add", name)
        git(store, "-c", "user.name=dev", "-c", "user.email=dev@example.org", "commit", "-qm", message)

    return append
