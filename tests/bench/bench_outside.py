"""Outside changes: asking when nothing changed, accepting many at once, and a machine with many projects."""

import json
import shutil
import statistics
import sys
import time
from contextlib import ExitStack, chdir

from memo_tui import Library
from memo_tui.loading.places import claude_key
from memo_tui.model import PERSON
from tests.bench.bench_app import BARE_APP
from tests.bench.harness import MEMO, Row, as_installed, ratio_row, scratch_home, sentences
from tests.bench.terminal import terminal
from tests.support import git, workspace_of, write

NOTES, CHANGES, PROJECTS = 500, 100, 300
RUNS = 7
IDLE_SECONDS = 60  # the app looks again each minute, for what sends no event


def cpu_ms(work, runs=1):
    times = []
    for _ in range(runs):
        start = time.process_time()
        work()
        times.append((time.process_time() - start) * 1000)
    return statistics.median(times)


def bullets(texts):
    return "".join(f"- {text}\n" for text in texts)


def write_notes(folder, texts):
    for number, text in enumerate(texts):
        write(folder / f"{number}.md", f"---\nname: note {number}\ntype: project\n---\n{text}\n")
    write(folder / "MEMORY.md", bullets(f"[Note]({number}.md) — a hook" for number in range(len(texts))))


def run(options):
    with scratch_home() as home:
        yield from _among_many_notes(home)
    _accepting(10)  # the first run pays for the imports
    yield ratio_row("Accepting 1,000 outside changes, to 100", _accepting(1000), _accepting(100), 12)
    with scratch_home() as home:
        yield from _many_projects(home)


def _among_many_notes(home):
    texts = sentences(NOTES + 2 * CHANGES)
    write_notes(home / ".claude/projects" / claude_key(str(home)) / "memory", texts[:NOTES])
    rules = write(home / ".claude/CLAUDE.md", bullets(texts[NOTES:-CHANGES]))
    time.sleep(0.1)  # younger stamps are not relied on
    with Library.open(actor=PERSON, live=True) as library:
        workspace = workspace_of(library)
        library.waiting()
        idle = cpu_ms(library.waiting, 15), cpu_ms(workspace.catalog.refresh, 15)
        yield ratio_row("What waits among 500 unchanged files, to a refresh", *idle, 1.5)

        stored = library.entries(file=str(rules))
        accepting = _append_and_accept(library, rules, texts[-CHANGES:])
        citing = cpu_ms(lambda: workspace.memories.batch("cite", stored, workspace.memories.cite))
        yield ratio_row("Accepting 100 outside changes, to 100 citations", accepting, citing, 3)


def _accepting(count):
    texts = sentences(1000 + count)
    with scratch_home() as home, Library.open(actor=PERSON, live=True) as library:
        rules = write(home / ".claude/CLAUDE.md", bullets(texts[:1000]))
        library.waiting()
        return _append_and_accept(library, rules, texts[1000:])


def _append_and_accept(library, rules, texts):
    write(rules, rules.read_text() + bullets(texts))
    workspace_of(library).catalog.refresh()
    waiting = library.waiting()
    taken = cpu_ms(lambda: workspace_of(library).review.decide([("accept", item) for item in waiting]))
    assert len(waiting) == len(texts) and library.waiting() == []
    return taken


def _many_projects(home):
    texts, model = sentences(20), home / "model"
    write(model / "AGENTS.md", bullets(texts[3:]))
    git(model, "init", "-q")
    projects = [shutil.copytree(model, home / f"code/project-{number}") for number in range(PROJECTS)]
    for project in projects:
        records = home / ".claude/projects" / claude_key(str(project))
        write(records / "1.jsonl", json.dumps({"cwd": str(project)}) + "\n")
        write_notes(records / "memory", texts[:3])
    with chdir(projects[0]):
        with Library.open(actor=PERSON) as library:
            count = workspace_of(library).elsewhere
            yield Row("The first sight of 300 known projects, CPU", f"{cpu_ms(count):,.0f} ms")
            for project in projects[:2]:
                write(project / "AGENTS.md", bullets([*texts[3:], "Waiting for the first frame"]))
            time.sleep(1)
            yield Row("Counting their items after one has changed, CPU", f"{cpu_ms(count):,.0f} ms")
            assert count() == {"project-1": 1}
        if sys.platform != "win32":
            as_installed()
            yield from _the_app()


def _the_app():
    bare_app, ours, bare = (sys.executable, "-c", BARE_APP), [], []
    for _ in range(RUNS + 1):
        with terminal(MEMO) as app:
            ours.append(app.wait_for("Waiting for the first", app.started))
        with terminal(*bare_app) as other:
            bare.append(other.wait_for("Row 0 of", other.started))
    medians = (statistics.median(times[1:]) for times in (ours, bare))
    yield ratio_row("The first frame with 300 known projects", *medians, 1.5)
    if sys.platform == "linux":
        yield _idle()


def _idle():
    """Textual itself wakes several times a second, so an idle bare app is the nearest thing to no CPU."""
    with ExitStack() as stack:
        apps = [stack.enter_context(terminal(*one)) for one in ([MEMO], [sys.executable, "-c", BARE_APP])]
        for app in apps:
            app.idle(10)
        while any(app.children_megabytes() for app in apps):  # until their workers have ended
            for app in apps:
                app.idle(1)
        before = [app.cpu_seconds() for app in apps]
        for app in apps * (IDLE_SECONDS // 2):
            app.idle(1)
        assert not any(app.children_megabytes() for app in apps), "an idle app has started its worker"
        used = (1000 * (app.cpu_seconds() - start) for app, start in zip(apps, before, strict=True))
        return ratio_row("CPU in an idle minute with them, to a bare app's", *used, 2)
