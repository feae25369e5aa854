"""Text is UTF-8. What is not is named, shown with the replacement character, and never altered."""

import json
import sys
from pathlib import Path

import pytest

from memo_tui import Library, Refusal
from memo_tui.config import load_environment
from memo_tui.editor import edit_text
from memo_tui.files.settings import read_toml
from tests.fuzz.catalogue import JOURNAL, STORE_FILES, prepare
from tests.fuzz.store_targets import sample
from tests.support import memo_json, workspace_of, write

MIXED = "- Le café — 潮位\n".encode() + b"- Don\x92t push on Fridays\n"


@pytest.fixture
def path(project):
    return write(project / "AGENTS.md", MIXED)


def entries(library, path):
    return library.entries(file=str(path))


def problems(library, path):
    return [problem for problem in workspace_of(library).catalog.problems() if problem.path == str(path)]


@pytest.mark.parametrize("saved", [MIXED, b"\xef\xbb\xbf" + MIXED, b"- Plain\n- Don\x92t push on Fridays\n"])
def test_a_bad_byte_is_shown_named_and_kept_and_new_text_is_utf8(library, path, saved):
    write(path, saved)
    assert entries(library, path)[1].text == "Don\ufffdt push on Fridays"
    assert [problem.line for problem in problems(library, path)] == [2]
    library.remember("Call the café team first", to="agents", yes=True)
    assert path.read_bytes() == saved + "- Call the café team first\n".encode()


@pytest.mark.parametrize("copy", [False, True])
@pytest.mark.parametrize("encoding", ["cp1251", "shift_jis", "gbk"])
def test_an_entry_in_another_encoding_is_reported_and_stays_where_it_is(library, path, encoding, copy):
    write(path, saved := "- Всегда запускай тесты\n- И линтер\n".encode(encoding))
    assert any("not UTF-8 (also on line 2)" in repr(finding) for finding in library.doctor())
    with pytest.raises(Refusal, match="cannot be moved or copied"):
        library.move(entries(library, path)[0], "soul", copy=copy)
    assert path.read_bytes() == saved


@pytest.mark.parametrize("store", STORE_FILES)
def test_every_store_names_a_bad_byte(library, store):
    prepare()
    path = sample(STORE_FILES[store][1])
    data = path.read_bytes()
    write(path, data.replace(b"e ", b"\xe9 ", 1) if b"e " in data else data.replace(b"e", b"\xe9", 1))
    assert "".join(entry.text for entry in library.entries(status="all")).encode()
    if entries(library, path):
        assert sum("UTF-8" in problem.message for problem in problems(library, path)) == 1


def test_json_shows_a_bad_byte_as_the_replacement_character(library, path):
    (receipt,) = memo_json("forget", entries(library, path)[1].id)
    assert receipt["text"] == "Don\ufffdt push on Fridays"
    assert "-- Don\ufffdt push on Fridays" in receipt["diffs"][0]["lines"]


def test_an_edit_must_retype_the_character(library, path):
    entry = entries(library, path)[1]
    with pytest.raises(Refusal, match="retype"):
        library.edit(entry, entry.text + " or Mondays")
    library.edit(entry, "Don’t push on Fridays")
    assert path.read_bytes() == MIXED.replace(b"\x92", "’".encode())
    library.undo()
    assert path.read_bytes() == MIXED


def test_a_whole_file_goes_through_an_editor_with_its_bad_bytes(library, workspace, path, monkeypatch):
    monkeypatch.setenv("VISUAL", f"{Path(sys.executable).as_posix()} -c pass")
    entry = entries(library, path)[0]
    before = workspace.memories.file_text(entry)
    assert edit_text(before) == before
    for spoilt in (before.replace("\udc92", "\ufffd"), before + "- Caf\udce9\n"):
        with pytest.raises(Refusal, match="UTF-8"):
            workspace.memories.rewrite(entry, before, spoilt)
    workspace.memories.rewrite(entry, before, before.replace("Le ", "Un "))
    assert path.read_bytes() == MIXED.replace(b"Le ", b"Un ")


def test_undo_brings_back_a_bad_byte_and_purge_wipes_its_entry(library, path):
    library.forget(entries(library, path)[1])
    assert b"\x92" not in path.read_bytes()
    library.undo()
    assert path.read_bytes() == MIXED
    library.forget(entries(library, path)[1], purge=True)
    ours = Path(load_environment().data_dir).rglob("*")
    assert [file for file in ours if file.is_file() and b"push on Fridays" in file.read_bytes()] == []


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-32"])
def test_a_file_with_nul_bytes_is_named_and_never_written(library, path, encoding):
    write(path, saved := "- Be brief\n".encode(encoding))
    (problem,) = problems(library, path)
    assert "not UTF-8" in problem.message and "iconv" in problem.message
    with pytest.raises(Refusal, match="not UTF-8"):
        library.remember("Ask first", to="agents", yes=True)
    assert path.read_bytes() == saved


def test_a_file_that_was_seen_in_utf16_reads_once_it_is_converted(path):
    write(path, "- Be brief\n".encode("utf-16"))
    with Library.open() as library:
        library.waiting()
        write(path, "- Be brief\n")
        library.waiting()
        assert [entry.text for entry in entries(library, path) if entry.is_stored] == ["Be brief"]
        assert not problems(library, path)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le", "utf-16-be", "utf-8 with stray bytes"])
def test_a_record_in_another_encoding_loads_and_its_undo_is_refused(library, path, encoding):
    library.forget(entries(library, path)[0])
    record = json.loads(sample(JOURNAL).read_bytes())
    record["parts"][0]["patches"][0]["encoding"] = encoding
    write(sample(JOURNAL), json.dumps(record) + "\n")
    saved = path.read_bytes()
    with Library.open(actor=record["actor"]) as later:
        assert later.history()[0].action == "forget"
        with pytest.raises(Refusal, match="was not UTF-8"):
            later.undo()
    assert path.read_bytes() == saved


@pytest.mark.parametrize("line", ["b = “x”".encode(), b"b\xc2\xa0= 1", b"```", b'b = "caf\xe9"'])
def test_toml_is_not_repaired(home, line):
    with pytest.raises(Refusal, match=r"invalid TOML.*line 2"):
        read_toml(str(write(home / "a.toml", b"a = 1\n" + line + b"\n")))
