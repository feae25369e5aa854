"""People whose addresses give the same branch name."""

import pytest

from memo_tui.model import Refusal
from tests.daily_logs.devices import BRANCH, devices
from tests.support import git


@pytest.fixture
def clones(home):
    first, second, third = devices(home, "a", "b", "c")
    first.note("Note of the first")
    first.push()
    return first, second, third


@pytest.mark.parametrize("address", ["Dev.One+x@other.example", "dev-one-x@example.org"])
def test_two_people_keep_their_own_notes(clones, address):
    first, second, third = clones
    for device in (second, third):
        git(device.top, "config", "user.email", address)
    assert "memo.syncBranch" in second.pull().warnings[0]
    second.note("Note of the second")
    second.push()
    second.compact()
    third.pull()
    first.pull()
    assert "second" in third.text() and "first" not in third.text() + second.text()
    assert "second" not in first.text() and first.status().branch == BRANCH


def test_one_person_with_two_addresses_names_the_branch(clones):
    _, second, _ = clones
    git(second.top, "config", "user.email", "dev.one.x@home.example")
    git(second.top, "config", "memo.syncBranch", "main")
    with pytest.raises(Refusal, match="memories/NAME"):
        second.pull()
    git(second.top, "config", "memo.syncBranch", BRANCH)
    second.note("From home")
    second.push()
    git(second.top, "config", "--unset", "memo.syncBranch")
    assert "first" in second.text() and second.status().branch == BRANCH


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.md", "## Passwords\n\n- grafana: Gq7bN3xZt8Vd\n"), ("password Gq7bN3xZt8Vd (old).md", "x")],
)
def test_a_secret_under_a_heading_or_in_a_name_is_not_pushed(clones, name, text):
    clones[0].write(name, text)
    with pytest.raises(Refusal, match="secret") as refused:
        clones[0].push()
    assert "Gq7b" not in refused.value.message
