"""The app beside a bare Textual app, each a real process in a pseudo-terminal of 120×36."""

import asyncio
import shutil
import statistics
import sys
import time
from pathlib import Path

from memo_tui import Library
from memo_tui.core.worker import IDLE_SECONDS
from memo_tui.tui import tune_for_keys
from tests.bench.harness import MEMO, Row, as_installed, fill_vault, median_times, ratio_row, scratch_home
from tests.bench.terminal import COLUMNS, LINES, terminal
from tests.support import write

RUNS = 9
KEYS = 40
# The least that answers an arrow key: one stock list.
BARE_APP = """
from textual.app import App
from textual.widgets import OptionList

class Bare(App):
    def compose(self):
        yield OptionList(*(f"Row {number} of a list" for number in range(100)))

Bare().run()
"""
BARE_WATCHER = """
import sys, watchfiles
print("ready", flush=True)
for _ in watchfiles.watch(sys.argv[1]):
    print("changed", flush=True)
"""
DOWN = "\x1b[B"
UNSAID = "shipping software"  # no entry has both words
QUESTIONS = (
    "how do we run the database migration on staging",
    "what did I decide about the release notes",
    "which tests should never use the network",
)


def run(options):
    if sys.platform == "win32":
        yield Row("the app", "not measured: it needs a pseudo-terminal")
        return
    yield from _beside_a_bare_app(Path.home())
    with scratch_home() as home:
        yield _typing(home)


def _beside_a_bare_app(home):
    texts = fill_vault(home, 10_000, 200)
    with Library.open() as library:
        library.remember("Waiting for the first frame", to="soul")
        library.waiting()
    as_installed()
    bare_app = (sys.executable, "-c", BARE_APP)
    ours, bare = [], []
    for _ in range(RUNS + 1):  # the first compiles what an installer would have
        with terminal(MEMO) as app:
            ours.append(app.wait_for("Waiting for the first", app.started))
        with terminal(*bare_app) as other:
            bare.append(other.wait_for("Row 0 of", other.started))
    yield ratio_row("first frame with content, 10,000 entries", *_medians(ours[1:], bare[1:]), 1.5)

    log = home / ".katana/memory/projects/project-0/sessions.md"
    with terminal(MEMO) as app, terminal(*bare_app) as other:
        app.wait_for("Waiting for the first", app.started)
        other.wait_for("Row 0 of", other.started)
        app.wait_for("All memories", app.send("2"))
        app.rest(1.5)
        other.rest(0.1)
        ours, bare = [], []
        for row in range(2, KEYS + 2):
            ours.append(app.wait_for(f" {row} of 10,000", app.send(DOWN)))
            app.rest(0.12)
            bare.append(other.wait_for(" of a list", other.send(DOWN)))
            other.rest(0.12)
        yield ratio_row("a key press, to the repaint", *_medians(ours, bare), 2)

        app.send("g")
        app.rest(0.5)
        ours, bare = [], []
        watched = write(home / "watched/file.md", "")
        with terminal(sys.executable, "-c", BARE_WATCHER, str(watched.parent)) as watcher:
            watcher.wait_for("ready", watcher.started)
            watcher.rest(0.5)
            for number in range(RUNS):
                text = f"## 2026-12-02 — note\nArrival number {number} came\n\n{log.read_text('utf-8')}"
                ours.append(app.wait_for(f"{10_001 + number:,}", _written(log, text)))
                app.rest(0.4)
                bare.append(watcher.wait_for("changed", _written(watched, text)))
                watcher.rest(0.2)
        yield ratio_row("a change on disk, to the screen", *_medians(ours, bare), 2)

        app.wait_for("match", app.send("/" + texts[0][:20]))
        app.rest(0.5)
        app.wait_for(" near", app.send(f"\x15{UNSAID}"))
        app.rest(0.5)
        yield Row(
            "memory of the worker, just after a search by meaning", f"{app.children_megabytes():.0f} MB"
        )
        app.idle(IDLE_SECONDS + 2)
        ours = app.megabytes() + app.children_megabytes()
        yield ratio_row("memory after browsing and searching, at rest", ours, other.megabytes(), 2, "MB")


def _written(path, text):
    moment = time.perf_counter()
    write(path, text)
    return moment


def _medians(*series):
    return map(statistics.median, series)


def _typing(home):
    name = "a keystroke in the search, p95 at 100,000 entries"
    if not shutil.which("fzf"):
        return Row(name, "not measured: fzf is not installed")
    texts = fill_vault(home, 100_000, 1_000)
    as_installed(embedded=False)  # so the worker is embedding all the while
    times = asyncio.run(_keystrokes())
    (fzf,) = median_times(["fzf", "--filter", "database migration"], stdin="\n".join(texts).encode())
    return ratio_row(name, statistics.quantiles(times, n=20)[-1], fzf, 0.5)


async def _keystrokes():
    """Timed inside the app, since only it knows which query a frame belongs to. Frames are drawn in full."""
    tune_for_keys()
    from memo_tui.tui.app import MemoApp
    from tests.tui.driving import running

    painted = asyncio.Event()
    wanted = prepare = None

    class Timed(MemoApp):
        def __init__(self, workspace, **options):
            workspace.catalog.use_worker()
            super().__init__(workspace, **options)
            nonlocal prepare  # `running` waits for every job, so this one starts afterwards
            prepare, self.session.snapshots.on_live = self.session.snapshots.on_live, lambda: None

        def _display(self, screen, renderable):
            if renderable is None:
                return
            renderable.render_segments(self.console)
            tab = screen.tab
            if wanted and tab.listing.request.query == wanted.strip() and tab.typed == wanted:
                painted.set()

    times = []
    async with running((COLUMNS, LINES), app_class=Timed) as person:
        prepare()
        for question in QUESTIONS:
            person.burst("/")
            await asyncio.sleep(1)
            for length in range(1, len(question) + 1):
                wanted = question[:length]
                painted.clear()
                start = time.perf_counter()
                person.burst(wanted[-1])
                await painted.wait()
                times.append((time.perf_counter() - start) * 1000)
                await asyncio.sleep(0.05)
            wanted = None
            person.burst("escape")
            await asyncio.sleep(0.5)  # Pilot would take the screen down under a key that is still on its way
    return times
