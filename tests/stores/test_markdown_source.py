import pytest
from hypothesis import given
from hypothesis import strategies as st

from memo_tui import Library, Refusal, stores
from memo_tui.config import load_environment
from memo_tui.files.disk import Disk
from memo_tui.files.draft import Draft
from tests.markdown.strategies import files, texts
from tests.support import workspace_of, write


@pytest.fixture
def opened(home):
    def open_with(text):
        path = write(home / "notes" / "[a].md", text)
        libraries.append(Library.open(path.parent))
        return libraries[-1], path

    libraries = []
    yield open_with
    for library in libraries:
        library.close()


@given(files(), texts, st.sampled_from(["utf-8", "utf-8-sig"]))
def test_undo_gives_back_the_bytes_and_the_others_keep_their_ids(home, text, new, encoding):
    path = write(home / "notes" / "a.md", text.encode(encoding))
    environment = load_environment(only_folder=str(path.parent))
    store = stores.discover(environment)[-1]
    source, (file,) = stores.open_source(store, environment), store.files
    before = source.read(file, Disk()).entries
    headings = {heading.line for heading in source.document(file.path, Disk()).headings}
    for entry in before:
        for replacement in (None, new):
            draft = Draft()
            draft.begin(store)
            receipt = source.edit(entry, replacement, draft) if replacement else source.forget(entry, draft)
            after = {other.id: other.text for other in source.read(file, draft).entries}
            if replacement:
                assert after[receipt.id] == receipt.text
            else:
                assert entry.id not in after
            for other in before:
                if other.text not in (entry.text, receipt.text) and other.line not in headings:
                    assert after[other.id] == other.text
            for part in draft.change().parts:
                source.undo(part, draft)
            assert draft.bytes(file.path) == path.read_bytes()


@pytest.mark.parametrize(
    ("moved", "section", "after"),
    [
        ("a", "b", "## A\n- twin\n\n## B\n* b\n* twin\n* a\n"),
        ("b", "A", "## A\n- a\n- twin\n- b\n\n## B\n* twin\n"),
        ("a", "New", "## A\n- twin\n\n## B\n* b\n* twin\n\n## New\n* a\n"),
    ],
)
def test_a_move_within_a_file_keeps_the_id(opened, moved, section, after):
    library, path = opened("## A\n- a\n- twin\n\n## B\n* b\n* twin\n")
    entry = next(entry for entry in library.entries() if entry.text == moved)
    receipt = library.move(entry, str(path), section=section)
    assert (path.read_text(), receipt.id) == (after, entry.id)
    with pytest.raises(Refusal, match="already in"):
        library.move(entry.id, str(path), section=section)


def test_a_file_with_conflict_markers_is_written_only_to_resolve_them(opened):
    text = "- a\n<<<<<<< HEAD\n- b\n=======\n- c\n>>>>>>> other\n"
    library, path = opened(text)
    entry = library.entries()[0]
    for action in (
        lambda: library.edit(entry, "x"),
        lambda: library.forget(entry),
        lambda: library.move(entry, str(path), section="S"),
        lambda: library.remember("x", to=str(path), yes=True),
        lambda: workspace_of(library).memories.rewrite(entry, text, text + "- d\n"),
    ):
        with pytest.raises(Refusal, match=r"\[a\]\.md:2 .*conflict markers"):
            action()
    assert path.read_text() == text
    workspace_of(library).memories.rewrite(entry, text, "- a\n- c\n")
    assert [entry.text for entry in library.entries()] == ["a", "c"]


def test_an_open_fence_is_named_with_its_file(opened):
    library, path = opened("- a\n\n```\n")
    with pytest.raises(Refusal, match=r"\[a\]\.md is not changed: the code fence on line 3"):
        library.remember("x", to=str(path), yes=True)


def test_forgetting_a_twin_twice_never_takes_the_other(opened):
    library, path = opened("- same\n- same\n")
    first = library.entries()[0].id
    library.forget(first)
    with pytest.raises(Refusal):
        library.forget(first)
    assert path.read_text() == "- same\n"
