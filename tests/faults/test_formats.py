"""What an earlier release left in a home opens whole, and what a later one left is not touched."""

from pathlib import PurePosixPath

import pytest

from memo_tui import Library
from memo_tui.model import PERSON, Flag, agent
from memo_tui.storage.state import FORMAT
from tests.faults import format_fixture
from tests.faults.stage import check_owners, store_files
from tests.support import memo, snapshot, workspace_of


@pytest.fixture(params=range(1, FORMAT + 1))
def used(request, home, monkeypatch):
    monkeypatch.chdir(format_fixture.lay_out(home, format_fixture.read(request.param)))
    with Library.open(actor=PERSON) as library:
        yield library


def test_the_ids_in_saved_state_are_still_derived_as_in_format_1():
    derived = format_fixture.placeholders(PurePosixPath("/home/dev"))
    assert (derived["@CITED@"], derived["@DISMISSED@"]) == ("fxmzrvzj", "f-ccc71d")


def test_it_opens_whole(used):
    assert workspace_of(used).catalog.problems() == workspace_of(used).history.problems() == []
    assert workspace_of(used).catalog.environment.config[:5] == (
        "user",
        (),
        ("openclaw",),
        ("judge", "-p"),
        "dark",
    )
    assert workspace_of(used).preference("theme") == "light"
    assert sorted((item.source, item.text, item.quote) for item in used.waiting()) == [
        ("katana", "Lives by the sea", None),
        ("pending", "Reads diffs before prose", "show me the diff first"),
        ("pending", "Uses a split keyboard", None),
    ]
    assert [path.endswith("USER.md") for path in workspace_of(used).review.trusted()] == [True]
    assert [entry.text for entry in used.entries() if Flag.CITED in entry.flags] == ["Likes tea"]
    assert "duplicate" not in [finding.kind for finding in used.doctor()]
    assert [(event.action, event.undone) for event in reversed(used.history())] == [
        *((action, False) for action in ("dismiss", "edit", "move", "accept", "cite", "remember")),
        *[("forget", True)] * 2,
        *(
            (action, False)
            for action in ("undo", "propose", "decline", "accept", "trust", "propose", "propose")
        ),
    ]
    with Library.open(actor=agent("codex")) as codex:
        assert codex.remember("Always reply in French", to="soul").reason == "only once"
    assert all(used.accept(item).ok for item in used.waiting())


def test_every_change_in_it_can_be_undone(used, home):
    for event in used.history():
        if event.action != "undo" and not event.undone:
            used.undo(event.id)
    theirs = {
        ".katana/memory/user.md": "- Has a dog\n- Lives by the sea\n",
        ".hermes/memories/USER.md": "\n§\nLearns Japanese.",
    }
    files = {name: data.decode() for name, data in store_files(home).items() if ".aios" not in name}
    assert files == {name: text + theirs.get(name, "") for name, text in format_fixture.BEFORE.items()}
    assert used.entries(source="aios") == []
    assert sorted(item.text for item in used.waiting()) == [
        *("Has a dog", "Learns Japanese.", "Lives by the sea", "Use pnpm")
    ]
    assert "duplicate" in [finding.kind for finding in used.doctor()]
    check_owners(home, [".aios", ".hermes"])


def test_a_newer_format_is_refused_politely_and_the_stores_still_read(used, home):
    data = home / ".local/share/memo-tui"
    (data / "format").write_text(f"{FORMAT + 1}\n")
    before = snapshot(data), snapshot(home)
    for command in (["forget", "m-001"], ["undo"], ["history"]):
        done = memo(*command)
        assert (done.returncode, done.stderr.count("\n")) == (1, 1) and "upgrade memo-tui" in done.stderr
    assert "Likes tea" in memo("recall", "tea").stdout
    assert (snapshot(data), snapshot(home)) == before
