"""Files as people save them read like clean ones, and one bad file spoils nothing else."""

import codecs
import json

import pytest

from memo_tui import Library, stores
from memo_tui.config import load_environment
from memo_tui.markdown import frontmatter, splices
from memo_tui.stores.katana.settings import read_settings
from memo_tui.stores.katana.source import KatanaSource
from memo_tui.text.display import visible
from tests.fuzz.catalogue import JOURNAL, STORE_FILES, prepare
from tests.fuzz.store_targets import sample
from tests.support import write

FORMS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "no final newline": lambda text: text.rstrip("\n").encode(),
    "blank lines at the end": lambda text: text.encode() + b"\n\n\n",
}
CONFIG = '# It’s “mine”\ndefault_target = "soul"\ndisabled = ["aios"]\n'
KATANA = '[memory]\nmode = "auto"\nmax_entries = 7\n'
TYPED_FORMS = {
    "no-break spaces": lambda text: text.replace(" = ", "\xa0=\xa0").encode(),
    "curly quotes": lambda text: text.replace('= "', "= “").replace('"\n', "”\n").encode(),
    "a fence around it": lambda text: f"```toml\n{text}```\n".encode(),
    "capitals and hyphens": lambda text: text.replace("_", "-").replace("mode", "Mode").encode(),
    "windows-1252": lambda text: text.encode("cp1252"),
}


def reading(library):
    return sorted(
        repr((e.source, e.status, e.text, e.section, e.project, e.date, e.summary, e.quote, e.flags, e.line))
        for e in library.entries(status="all")
    )


@pytest.mark.parametrize("form", FORMS)
def test_every_store_reads_the_same(library, form):
    prepare()
    clean = reading(library)
    for _, pattern in STORE_FILES.values():
        write(path := sample(pattern), FORMS[form](path.read_text("utf-8")))
    assert reading(library) == clean


@pytest.mark.parametrize("form", FORMS | TYPED_FORMS)
def test_settings_read_the_same(home, form):
    save = (FORMS | TYPED_FORMS)[form]
    write(home / ".config/memo-tui/config.toml", save(CONFIG))
    write(home / ".katana/katana.toml", save(KATANA))
    config = load_environment().config
    assert (config.default_target, config.disabled, config.problems) == ("soul", ("aios",), ())
    assert read_settings(str(home / ".katana/memory"), str(home)) == (True, 7, ())


def test_a_setting_that_names_nothing_is_a_warning(home):
    write(home / ".config/memo-tui/config.toml", 'disabled = ["opencaw", "Mem_Auto"]\nfolders = ["~/gone"]\n')
    with Library.open() as library:
        source, folder = (problem.message for problem in library.problems())
    assert "'opencaw', which is no source" in source and "gone, which is not a folder" in folder


def test_events_that_end_in_cr_alone_are_named_since_aios_refuses_them(library):
    write(path := sample(STORE_FILES["aios_events"][1]), FORMS["cr"](path.read_text("utf-8")))
    (problem,) = (problem for problem in library.problems() if problem.path == str(path))
    assert "CR alone" in problem.message


def test_one_stray_byte_garbles_nothing_else_and_keeps_its_place(library, project):
    saved = "- Le café — 潮位\n".encode() + b"- Pasted caf\xe9\n"
    path = write(project / "AGENTS.md", saved)
    sound, stray = library.entries(file=str(path))
    assert (sound.text, visible(stray.text)) == ("Le café — 潮位", "Pasted caf\ufffd")
    assert [problem.line for problem in library.problems() if problem.path == str(path)] == [2]
    library.remember("Naïve 保存", to="agents", yes=True)
    assert path.read_bytes() == saved + "- Naïve 保存\n".encode()


@pytest.mark.parametrize("first", [b"- Plain\n", "- 潮位\n".encode()])
def test_undo_brings_back_the_only_byte_that_was_not_utf8(library, project, first):
    path = write(project / "AGENTS.md", saved := first + b"- Caf\xe9\n")
    library.forget(library.entries(file=str(path))[1])
    assert path.read_bytes() == first
    library.undo()
    assert path.read_bytes() == saved


def test_windows_1252_that_looks_like_utf8_in_one_place_is_still_windows_1252(library, project):
    path = write(project / "AGENTS.md", "- Schöne Grüße, „Gruß“\n".encode("cp1252"))
    assert library.entries(file=str(path))[0].text == "Schöne Grüße, „Gruß“"


def test_setting_a_value_keeps_a_key_of_any_spelling_below_it():
    text = "---\nsummary: old\nmy own key: kept\n---\n"
    changed = splices.applied(text, frontmatter.set_value(text, "summary", "new"))
    assert changed == '---\nsummary: "new"\nmy own key: kept\n---\n'


@pytest.mark.parametrize("error", [KeyError("a secret"), RecursionError(), MemoryError()])
def test_a_fault_in_reading_one_file_is_a_problem_of_that_file(project, monkeypatch, error):
    read = KatanaSource.read

    def failing(source, file, disk):
        if file.role == "soul":
            raise error
        return read(source, file, disk)

    monkeypatch.setattr(KatanaSource, "read", failing)
    with Library.open() as library:
        (problem,) = (problem for problem in library.problems() if problem.path.endswith("soul.md"))
        assert "cannot be read" in problem.message and "a secret" not in problem.message
        assert library.entries(source="katana") and library.doctor()


def test_a_fault_in_finding_one_store_leaves_the_others(library, monkeypatch):
    found = {entry.source for entry in library.entries()}
    with monkeypatch.context() as patch:
        patch.setattr(stores._package("copilot"), "discover", lambda environment: 1 / 0)
        assert {entry.source for entry in library.entries()} == found - {"copilot"}
        assert any("copilot source cannot be read" in problem.message for problem in library.problems())
        assert library.remember("Ask first", to="soul", yes=True).ok
    assert library.entries(source="copilot") and not library.waiting(source="copilot")


@pytest.mark.parametrize("method", ["check", "targets", "budget", "activity"])
def test_a_fault_in_describing_one_store_leaves_the_others(library, monkeypatch, method):
    monkeypatch.setattr(KatanaSource, method, lambda *_: 1 / 0)
    assert library.sources() and library.doctor() and library.overview() and library.targets()


@pytest.mark.parametrize("damage", [{"result": []}, {"ids": [{}]}, {"text": 1}, {"time": "2026-12-25"}])
def test_a_journal_line_with_a_value_of_the_wrong_kind_is_only_a_damaged_line(library, damage):
    library.cite("m-004")
    path = sample(JOURNAL)
    write(path, path.read_text("utf-8") + json.dumps(json.loads(path.read_bytes()) | damage) + "\n")
    assert [problem.line for problem in library.journal_problems()] == [2]
    assert library.why("m-004") and library.overview().cited
