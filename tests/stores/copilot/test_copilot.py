import re
from collections import Counter
from pathlib import Path

import pytest
import yaml

from memo_tui import Library, Refusal, clock, stores
from memo_tui.stores.copilot import wording
from tests.support import git, snapshot, write


@pytest.fixture
def memos(home):
    return home / ".copilot" / "memo"


def ids(library):
    return {entry.id for entry in library.entries(source="copilot")}


def clone(folder, origin):
    folder.mkdir()
    git(folder, "init", "-q")
    git(folder, "remote", "add", "origin", origin)
    return folder


OWN = {"1794474900", "k3v9x2ab", "7qm4d0zt"}


def test_the_sample(library, workspace):
    assert ids(library) == OWN | {"p8w1n5rc"}
    assert ("Name", "docs-sidebar-order") in library.get("p8w1n5rc").details
    assert library.get("k3v9x2ab").summary.endswith('a "stale" answer be served while the provider is down?')
    workspace.catalog.show_all_projects(True)
    assert Counter(entry.status for entry in library.entries(source="copilot")) == {"wip": 3, "done": 2}
    assert ("Name", "example-org-lantern-web-japanese-locale") in library.get("b6t2h9ye").details


def test_a_key_in_another_memo_makes_a_repository_known(library, memos):
    assert "p8w1n5rc" in ids(library)
    text = '---\nrepository: "example-org/tide-api-docs"\nstatus: wip\n---\nx\n'
    write(memos / "2026-12-20-aaaaaaaa-example-org-tide-api-docs-theme.md", text)
    assert ids(library) == OWN


def test_a_clone_next_door_makes_a_repository_known(library, home):
    docs = clone(home / "tide-api-docs", "https://example.com/example-org/tide-api-docs")
    assert ids(library) == OWN
    with Library.open(cwd=docs) as there:
        assert ids(there) == {"p8w1n5rc"}


def test_the_key_decides_over_the_file_name(library, home, memos):
    write(
        memos / "2026-12-20-moved-old-name-x.md",
        "---\nrepository: example-org/tide-api\nstatus: wip\n---\nx\n",
    )
    write(memos / "2026-12-20-free-idea.md", '---\nrepository: ""\nstatus: wip\n---\nx\n')
    assert {"moved", "free"} <= ids(library)
    for folder in (home, clone(home / "shorter", "git@example.com:org/tide-api.git")):
        with Library.open(cwd=folder) as there:
            assert ids(there) == {"free"}


@pytest.mark.parametrize(
    ("query", "reason"), [("K3V9X2AB", "id"), ("redis", "summary"), ("stampede", "content")]
)
def test_recall(library, query, reason):
    best = library.recall(query, source="copilot")[0]
    assert (best.id, best.reason) == ("k3v9x2ab", reason)


def test_recall_never_reaches_another_repository(library):
    assert "b6t2h9ye" not in {entry.id for entry in library.recall("locale", source="copilot")}


@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
def test_done_changes_exactly_two_lines(library, workspace, ending):
    path = Path(library.get("k3v9x2ab").path)
    before = write(path, path.read_bytes().replace(b"\n", ending)).read_bytes().splitlines(True)
    assert workspace.memories.done("k3v9x2ab").status == "done"
    after = path.read_bytes().splitlines(True)
    status, updated = [new for old, new in zip(before, after, strict=True) if old != new]
    assert status == b'status: "done"' + ending
    assert re.fullmatch(rf'updated_at: "{clock.today()}T\d\d:\d\d:\d\d[+-]\d{{4}}"\s+', updated.decode())
    assert workspace.memories.reopen("k3v9x2ab").status == "wip"


def test_done_can_be_undone_after_a_later_edit(library, workspace, monkeypatch):
    closed = workspace.memories.done("k3v9x2ab")
    monkeypatch.setenv("MEMO_TODAY", "2027-01-05")
    library.edit("k3v9x2ab", "Later")
    library.undo(closed.event)
    assert library.get("k3v9x2ab")[3:5] == ("wip", "Later")


@pytest.mark.parametrize(
    "origin",
    ["git@example.com:Org/Re-po.git", "https://example.com/group/Org/Re-po", "ssh://git@h:22/Org/Re-po.git"],
)
def test_a_save_writes_one_file_in_the_tools_form(home, origin):
    with Library.open(cwd=clone(home / "x", origin)) as library:
        receipt = library.remember(
            "Body\n---\nstatus: done", to="copilot", name="cafe-plan", summary='A "b"\n\\c', yes=True
        )
        assert library.get(receipt.id)[3:5] == ("wip", "Body\n---\nstatus: done")
    path = Path(receipt.path)
    assert re.fullmatch(rf"{clock.today()}-[a-z0-9]{{8}}-Org-Re-po-cafe-plan\.md", path.name)
    keys = yaml.safe_load(path.read_text().split("---\n")[1])
    assert list(keys) == ["memo_id", "repository", "name", "summary", "status", "created_at", "updated_at"]
    assert (keys["memo_id"], keys["repository"], keys["summary"]) == (receipt.id, "Org/Re-po", 'A "b" \\c')


def test_the_three_refusals_write_nothing(home):
    no_origin = clone(home / "a", "https://example.com/o/r")
    git(no_origin, "remote", "rename", "origin", "upstream")
    slash = clone(home / "b", "https://example.com/o/r/")
    for folder, cause in ((home, "not in one"), (no_origin, "no remote.origin.url"), (slash, "owner/repo")):
        with Library.open(cwd=folder) as library:
            for yes in (True, False):
                with pytest.raises(Refusal, match=cause):
                    library.remember("x", to="copilot", yes=yes)
    assert snapshot(home) == {}


def test_an_origin_from_an_included_config_counts(home):
    folder = clone(home / "a", "x")
    git(folder, "remote", "remove", "origin")
    write(folder / ".git" / "more", '[remote "origin"]\n\turl = "h:o/r.git" ; why\n')
    git(folder, "config", "include.path", "more")
    with Library.open(cwd=folder) as library:
        assert library.remember("x", to="copilot", yes=True).path.endswith("-o-r-x.md")


def test_names_that_reduce_to_one_slug_stay_apart_and_each_updates_its_own(library):
    names = ["c++", "c#", "c", "C", "кэш", "очередь", "x" * 60 + "a", "x" * 60 + "b"]
    saved = [library.remember(f"About {name}", to="copilot", name=name, yes=True).id for name in names]
    assert [library.get(id).text for id in saved] == [f"About {name}" for name in names]
    assert [library.remember("New", to="copilot", name=name, yes=True).id for name in names] == saved


def test_a_memo_that_may_be_another_repositorys_is_never_replaced(library, memos):
    before = snapshot(memos)
    library.remember("Ours", to="copilot", name="docs-sidebar-order", yes=True)
    assert before.items() < snapshot(memos).items()


@pytest.mark.parametrize("clue", ["clone", "text"])
def test_a_longer_repositorys_memo_is_not_served(home, memos, clue):
    body = "See https://example.com/org/api-docs/pull/3" if clue == "text" else "Sort by title"
    write(memos / "2026-12-01-abcd1234-org-api-docs-order.md", f'---\nstatus: "wip"\n---\n{body}\n')
    if clue == "clone":
        clone(home / "handbook", "https://example.com/org/api-docs")
    with Library.open(cwd=clone(home / "api", "https://example.com/org/api")) as library:
        assert ids(library) == set()


def test_a_derived_name_never_overwrites(library):
    assert library.remember("Forecast cache", to="copilot", yes=True).path.endswith("-forecast-cache-2.md")
    with pytest.raises(Refusal, match="summary cannot be empty"):
        library.remember("x", to="copilot", summary=" ", yes=True)


def test_a_derived_summary_follows_the_body(library):
    id = library.remember("# Queue\nWe use SQS. It is cheap. It is fast.", to="copilot", yes=True).id
    assert library.get(id).summary == "Queue. We use SQS. It is cheap."
    library.edit(id, "We use Kafka.")
    assert library.get(id).summary == "We use Kafka."


def test_times_keep_their_style(library, workspace, memos):
    assert wording.timestamp("2026-01-01T00:00:00+01:00")[-3] == ":"
    write(memos / "memo.db", b"")
    path = Path(library.remember("x", to="copilot", yes=True).path)
    workspace.memories.done(path.name.split("-")[3])
    assert path.read_text().count('Z"\n') == 2


@pytest.mark.parametrize(
    ("text", "warning", "shown", "closes"),
    [
        ("Just text\n", "no frontmatter", "Just text", False),
        ('---\nmemo_id: 01234567\nsummary: "a "b" c"\nstatus: wip\n---\n', "invalid YAML", 'a "b" c', True),
        ("---\nmemo_id: 01234567\nstatus: blocked\n---\n\nBody", "'blocked'", "Body", True),
    ],
)
def test_a_damaged_memo_is_listed_with_a_warning(library, workspace, memos, text, warning, shown, closes):
    path = write(memos / "2026-12-20-01234567-example-org-tide-api-odd.md", text)
    entry = library.get("01234567")
    assert (entry.text, warning in entry.warning) == (shown, True)
    assert str(path) in [problem.path for problem in workspace.catalog.problems()]
    if closes:
        assert workspace.memories.done(entry).status == "done"
    else:
        with pytest.raises(Refusal, match="no frontmatter"):
            workspace.memories.done(entry)
    assert library.edit("01234567", "---\nmemo_id: x\n---").id == "01234567"


def test_a_changed_memo_costs_only_that_file(library, workspace):
    def files():
        return {file for store in stores.discover(workspace.catalog.environment) for file in store.files}

    before = files()
    workspace.memories.done("7qm4d0zt")
    library.remember("Unrelated topic", to="copilot", yes=True)
    assert len(files() - before) == 1


def test_dir_opens_a_copy_of_the_folder(project, home, memos):
    with Library.open(memos.rename(home / "copy"), cwd=home) as library:
        assert len(ids(library)) == 5
