"""Files as people save them read like clean ones, and one bad file spoils nothing else."""

import json

import pytest

from memo_tui import Library, stores
from memo_tui.config import load_environment
from memo_tui.markdown import frontmatter, splices
from memo_tui.stores.amplifier.source import AmplifierSource
from memo_tui.stores.katana.settings import read_settings
from memo_tui.stores.katana.source import KatanaSource
from tests.fuzz.catalogue import JOURNAL, STORE_FILES, prepare
from tests.fuzz.store_targets import sample
from tests.support import workspace_of, write

FORMS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "no final newline": lambda text: text.rstrip("\n").encode(),
    "blank lines at the end": lambda text: text.encode() + b"\n\n\n",
}
CONFIG = '# It’s “mine”\ndefault_target = "soul"\ndisabled = ["aios"]\n'
KATANA = '[memory]\nmode = "auto"\nmax_entries = 7\n'
TYPED_FORMS = {
    "capitals and hyphens": lambda text: text.replace("_", "-").replace("mode", "Mode").encode(),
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
        source, off, folder = (problem.message for problem in workspace_of(library).catalog.problems())
    assert off.endswith("mended: openclaw")
    assert "'opencaw', which is no source" in source and "gone, which is not a folder" in folder


def test_events_that_end_in_cr_alone_are_named_since_aios_refuses_them(workspace):
    write(path := sample(STORE_FILES["aios_events"][1]), FORMS["cr"](path.read_text("utf-8")))
    (problem,) = (problem for problem in workspace.catalog.problems() if problem.path == str(path))
    assert "CR alone" in problem.message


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
        (problem,) = (
            problem
            for problem in workspace_of(library).catalog.problems()
            if problem.path.endswith("soul.md")
        )
        assert "cannot be read" in problem.message and "a secret" not in problem.message
        assert library.entries(source="katana") and library.doctor()


def test_a_fault_in_finding_one_store_leaves_the_others(library, workspace, monkeypatch):
    found = {entry.source for entry in library.entries()}
    with monkeypatch.context() as patch:
        patch.setattr(stores._package("copilot"), "discover", lambda environment: 1 / 0)
        assert {entry.source for entry in library.entries()} == found - {"copilot"}
        assert any(
            "copilot source cannot be read" in problem.message for problem in workspace.catalog.problems()
        )
        assert library.remember("Ask first", to="soul", yes=True).ok
    assert library.entries(source="copilot") and not library.waiting(source="copilot")


@pytest.mark.parametrize("method", ["check", "targets", "budget", "activity"])
def test_a_fault_in_describing_one_store_leaves_the_others(library, workspace, monkeypatch, method):
    monkeypatch.setattr(AmplifierSource, method, lambda *_: 1 / 0)
    assert (
        workspace.reports.sources()
        and library.doctor()
        and workspace.history.overview()
        and workspace.memories.targets()
    )


@pytest.mark.parametrize("damage", [{"result": []}, {"ids": [{}]}, {"text": 1}, {"time": "2026-12-25"}])
def test_a_journal_line_with_a_value_of_the_wrong_kind_is_only_a_damaged_line(library, workspace, damage):
    workspace.memories.cite("m-004")
    path = sample(JOURNAL)
    write(path, path.read_text("utf-8") + json.dumps(json.loads(path.read_bytes()) | damage) + "\n")
    assert [problem.line for problem in workspace.history.problems()] == [2]
    assert library.why("m-004") and workspace.history.overview().cited
