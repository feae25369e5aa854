import os
import shutil
import threading
import time

import pytest
import watchfiles

from memo_tui import Library
from memo_tui.model import Watch
from memo_tui.storage import watcher
from tests.support import memo, workspace_of, write


@pytest.fixture
def watched(home):
    """A live library, and a list that grows each time it reports a change."""
    stop, calls = threading.Event(), []
    with Library.open(live=True) as library:
        thread = threading.Thread(target=workspace_of(library).watch, args=(lambda: calls.append(1), stop))
        workspace_of(library).catalog.refresh()
        thread.start()
        yield library, calls
        stop.set()
        thread.join()


def shows(library, texts):
    deadline = time.monotonic() + 30
    while [entry.text for entry in library.entries()] != texts and time.monotonic() < deadline:
        time.sleep(0.02)
    return [entry.text for entry in library.entries()] == texts


def test_a_store_that_appears_is_replaced_vanishes_and_returns(watched, home):
    library, _ = watched
    work = home / ".katana/memory/work.md"
    for number in range(4):
        os.replace(write(work.with_name("work.md.tmp"), f"## 2026-12-01 — a\nVersion {number}\n"), work)
        assert shows(library, [f"Version {number}"])
    shutil.rmtree(work.parent)
    assert shows(library, [])
    for text in ("Back", "And watched again"):
        write(work, f"## 2026-12-01 — a\n{text}\n")
        assert shows(library, [text])


def test_a_change_behind_a_link_is_seen(watched, home):
    library, _ = watched
    real = write(home / "dotfiles/soul.md", "- One\n")
    (home / ".katana/memory").mkdir(parents=True)
    (home / ".katana/memory/soul.md").symlink_to(real)
    assert shows(library, ["One"])
    time.sleep(0.5)
    real.write_text("- Two\n")
    assert shows(library, ["Two"])


def test_a_save_queued_by_another_process_arrives(watched):
    library, calls = watched
    memo("remember", "Answer briefly", "--to", "soul")
    deadline = time.monotonic() + 30
    while not (calls and library.waiting()) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert calls and [entry.text for entry in library.waiting()] == ["Answer briefly"]


def test_it_polls_when_the_system_has_no_watches_left(home, monkeypatch, request):
    real = watchfiles.watch

    def out_of_watches(*paths, force_polling, **options):
        if not force_polling:
            raise OSError("OS file watch limit reached")
        yield from real(*paths, force_polling=True, **options)

    monkeypatch.setattr(watchfiles, "watch", out_of_watches)
    library, _ = request.getfixturevalue("watched")
    time.sleep(0.5)
    write(home / ".katana/memory/soul.md", "- Polled\n")
    assert shows(library, ["Polled"])


def test_a_quiet_watcher_rests_and_still_sees_what_changed_meanwhile(home, monkeypatch):
    rests, stop = [], threading.Event()
    monkeypatch.setattr(watcher, "QUIET_SECONDS", 0.5)
    monkeypatch.setattr(stop, "wait", lambda _: rests.append(write(home / "a.md", "- A fact\n")))
    changes = watcher.changes(lambda: [Watch(str(home), ("*.md",))], stop)
    assert next(filter(None, changes)) == {os.path.realpath(home / "a.md")}
    rests.clear()
    next(changes)
    changes.close()
    assert not rests


def test_folders_that_every_program_opens_are_not_watched(home, monkeypatch, request):
    watched, real = set(), watchfiles.watch
    monkeypatch.setattr(watchfiles, "watch", lambda *a, **k: watched.update(a) or real(*a, **k))
    library, _ = request.getfixturevalue("watched")
    write(home / ".claude/CLAUDE.md", "- Seen\n")
    assert shows(library, ["Seen"])
    assert os.path.realpath(home) in watched and watched.isdisjoint({"/", "/etc", "/tmp"})
