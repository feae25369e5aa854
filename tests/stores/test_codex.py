import re

import pytest

from memo_tui import Library, Refusal
from memo_tui.model import PERSON
from tests.support import snapshot, write


@pytest.fixture
def folder(library, home):
    return home / ".codex/memories"


def found(library, words):
    return [entry for entry in library.entries(source="codex-memory") if words in entry.text]


def test_only_facts_are_entries_and_the_two_copies_are_no_duplicate(library):
    assert len(found(library, "")) == 3 and len(found(library, "axes")) == 2
    assert not [f for f in library.doctor() if any(entry.source == "codex-memory" for entry in f.entries)]


def test_a_save_is_an_ad_hoc_note_and_leaves_nothing_else(library, workspace, folder):
    before = snapshot(folder)
    for text in ("Refunds need two approvals: A", "Refunds need two approvals in Kyoto", "保存"):
        library.remember(text, to="codex-memory")
    for entry in library.waiting():
        if entry.source == "pending":
            library.accept(entry)
    after = snapshot(folder)
    new = [str(path) for path in after.keys() - before.keys()]
    assert len(new) == 3 and before.items() <= after.items()
    assert all(
        re.search(r"ad_hoc.notes.\d{4}(-\d\d){2}T(\d\d-){3}[a-z0-9-]{1,80}\.md$", path) for path in new
    )
    for entry in found(library, "Refunds") + found(library, "保存"):
        library.forget(entry)
    assert snapshot(folder) == before


@pytest.mark.parametrize("which", [0, 1])
def test_an_edit_and_a_forget_reach_both_main_files(library, folder, which):
    library.edit(found(library, "axes")[which], "Wants a legend on each chart")
    assert len(found(library, "legend")) == 2 and not found(library, "axes")
    library.forget(found(library, "legend")[which])
    assert [entry.text[:14] for entry in found(library, "")] == ["Harbour charts"]
    assert (folder / "memory_summary.md").read_text().startswith("v1\n")
    library.undo()
    assert len(found(library, "legend")) == 2


def test_a_reworded_copy_is_named(library, folder):
    write(folder / "memory_summary.md", "v1\n\n- Harbour charts are SVG, 720 pixels wide\n")
    receipt = library.forget(found(library, "drawn as SVG")[0])
    assert found(library, "SVG")[0].id in receipt.warnings[0]


def test_rebuilt_files_are_read_and_never_written(library, folder):
    write(folder / "raw_memories.md", "- A raw otter\n")
    write(folder / "rollout_summaries/2026-12-01T10-00-00-x.md", "- A summarised otter\n")
    assert [entry.actions for entry in found(library, "otter")] == [(), ()]
    with pytest.raises(Refusal, match="rebuilds"):
        library.forget(found(library, "otter")[0])


def test_a_summary_of_version_2_stays_valid(library, home):
    headings = ("User Profile", "User preferences", "General Tips", "What's in Memory")
    text = "v1\n" + "".join(f"\n## {one}\n\n- Otter {at}\n" for at, one in enumerate(headings))
    write(home / ".codex/memories_v2/memory_summary.md", text)
    with pytest.raises(Refusal, match="10,000 bytes"):
        library.edit(found(library, "Otter 1")[0], "long " * 2000)


@pytest.mark.parametrize(
    ("mark", "source"), [("memory_summary.md", "codex-memory"), ("x.md", "instructions")]
)
def test_a_folder_called_memories_is_not_hermess(home, mark, source):
    write(home / "copy/memories" / mark, "v1\n")
    path = write(home / "copy/memories/MEMORY.md", "- Keep diffs small\n- Prices are in cents\n")
    with Library.open(actor=PERSON, folder=str(path.parent)) as memo:
        assert {entry.source for entry in memo.entries()} == {source}
        memo.forget(next(entry for entry in memo.entries() if "diffs" in entry.text))
    assert path.read_text() == "- Prices are in cents\n"
