"""The product on a simulated Mac."""

import threading
import unicodedata

import pytest

from memo_tui import Library
from memo_tui.model import PERSON, Watch
from memo_tui.storage import watcher
from memo_tui.workspace import Workspace
from tests import macos
from tests.daily_logs.devices import devices
from tests.support import git, snapshot, workspace_of, write


@pytest.fixture
def mac(home, monkeypatch):
    macos.fold_names(monkeypatch, home)
    macos.report_resolved_paths(monkeypatch, home)


@pytest.mark.parametrize("named", ["link/Notes", "DOTFILES/café/notes", "link/Notes/later"])
def test_a_change_is_seen_however_its_folder_was_named(mac, home, named):
    (home / "dotfiles/café/Notes").mkdir(parents=True)
    (home / "link").symlink_to(next((home / "dotfiles").iterdir()))
    stop = threading.Event()
    for ticks, paths in enumerate(watcher.changes(lambda: [Watch(str(home / named))], stop)):
        if not ticks:
            write(home / named / "soul.md", "- One\n")
        elif paths != set() or ticks > 40:  # None says that a folder came
            seen = paths
            break
    assert seen != set()


def test_a_synced_name_with_accents_stays_one_file(mac, home):
    a, b = devices(home, "laptop", "desk")
    name = "handoffs/2026-12-20__café.md"
    a.write(name, "# One\n")
    a.push()
    assert f".memories/{name}" in a.remote_names()
    b.pull()
    b.write(name, "# Two\n")
    assert not b.push().warnings and not a.pull().warnings
    assert a.files() == {unicodedata.normalize("NFD", name): b"# Two\n"}


def test_a_handoff_with_accents_is_replaced(mac, project):
    with Library.open(actor=PERSON) as library:
        logs = workspace_of(library).daily_logs
        logs.write_handoff("café", "One")
        receipt = logs.write_handoff("café", "Two")
        assert [e.id for e in logs.handoffs() if e.text in ("One", "Two")] == [receipt.id]


@pytest.mark.parametrize("respell", [str.lower, str.upper, str.title])
def test_the_samples_read_alike_in_another_letter_case(project, home, monkeypatch, respell):
    def read():
        with Library.open(actor=PERSON) as library:
            return sorted((e.source, e.text) for e in library.entries() if e.source != "copilot")

    expected = read()
    for path in list(home.rglob("*.md")):
        path.rename(path.with_name(respell(path.stem) + ".md"))
    macos.fold_names(monkeypatch, home)
    assert read() == expected


def test_one_file_under_two_spellings_is_listed_once_and_keeps_its_name(mac, home):
    top = write(home / "app/Agents.md", "- Use pnpm\n").parent
    (top / "CLAUDE.md").symlink_to("AGENTS.md")
    git(top, "init", "-q")
    git(top, "add", ".")
    before = snapshot(top)
    with Library.open(cwd=top, actor=PERSON) as library:
        (entry,) = library.entries()
        saved = library.remember("Use tabs", to="agents", yes=True)
        assert saved.id in [e.id for e in library.entries()] and len(library.entries()) == 2
        library.undo()
    assert snapshot(top) == before and entry.path.endswith("Agents.md")


@pytest.mark.parametrize("named", ["link/app", "CODE/App"])
def test_a_project_that_an_agent_spells_otherwise_is_one_project(mac, home, named):
    top = write(home / "code/app/AGENTS.md", "- Use pnpm\n").parent
    git(top, "init", "-q")
    (home / "link").symlink_to("code")
    write(home / ".codex/config.toml", f'[projects."{home / named}"]\ntrust_level = "trusted"\n')
    with Workspace.open(cwd=top, actor=PERSON, all_projects=True) as workspace:
        assert [(e.text, e.project) for e in workspace.catalog.entries()] == [("Use pnpm", "app")]
    write(top / "AGENTS.md", "- Use pnpm\n- Use tabs\n")
    with Workspace.open(cwd=top, actor=PERSON) as workspace:
        assert len(workspace.catalog.waiting()) == 1 and workspace.elsewhere() == {}
