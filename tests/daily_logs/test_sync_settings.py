"""Sync among the files that systems leave around, and under the person's git settings."""

import shutil
import subprocess

import pytest

from memo_tui import Refusal
from tests.daily_logs.devices import BRANCH, LOG, devices
from tests.support import git

LITTER = (".DS_Store", "handoffs/.DS_Store", f"._{LOG}", "Thumbs.db", "desktop.ini", f".{LOG}.swp", ".a.tmp")


@pytest.fixture
def pair(home):
    return devices(home, "laptop", "desk")


def test_a_file_managers_files_on_the_branch_and_in_the_folder_are_left_alone(pair):
    a, b = pair
    a.note("from the other device")
    a.push()
    for name in LITTER:
        a.write(name, "\0there")
        b.write(name, "\0here")
    a.script("push")
    assert ".memories/.DS_Store" in a.remote_names()
    assert not b.pull().warnings
    assert b.files() == {LOG: a.files()[LOG], **dict.fromkeys(LITTER, b"\0here")}
    assert b.push().message.startswith("Nothing to push")


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="needs ssh-keygen")
def test_commits_are_signed_when_git_is_set_to_sign(pair, home):
    a, b = pair
    if [int(part) for part in git(home, "version").split()[2].split(".")[:2]] < [2, 34]:
        pytest.skip("this git cannot sign with an SSH key")
    for key, value in (("gpg.format", "ssh"), ("user.signingKey", home / "key"), ("commit.gpgSign", "yes")):
        git(a.top, "config", key, str(value))
    a.note("one")
    with pytest.raises(Refusal, match="could not be signed"):
        a.push()
    assert not git(a.bare, "for-each-ref").strip()
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", home / "key"], check=True)
    for send, commits in ((a.push, "1"), (a.push, "2"), (a.compact, "1")):
        a.note(f"before {send.__name__} {commits}")
        send()
        assert "gpgsig" in git(a.bare, "cat-file", "-p", BRANCH)
        assert git(a.bare, "rev-list", "--count", BRANCH).strip() == commits
    b.pull()
    assert b.files() == a.files()
