"""Time and peak memory at ten times a size, as ratios. Linear growth gives 10, and quadratic 100."""

import gc
import json
import time
import tracemalloc

from memo_tui import Library, demo
from memo_tui.analysis.classify.classifier import split
from memo_tui.analysis.classify.preferences import find_preferences
from memo_tui.analysis.secrets.scan import mask
from memo_tui.analysis.stale.deadlines import passed_deadline
from memo_tui.analysis.summary import condense
from memo_tui.markdown.dates import leading_date
from memo_tui.stores.mem_auto.log import Log
from tests.bench.harness import Row, scratch_home, sentences
from tests.support import workspace_of, write

LIMIT = 20  # twice linear, for caches and timing noise
ENTRIES = 500
CHARACTERS = 50_000
_AIOS = ".aios/memo/file/events.jsonl"


def _lines(form):
    return lambda texts: "".join(form.format(text=text, n=n + 100) for n, text in enumerate(texts))


def _events(texts):
    event = json.loads((demo.SAMPLES / "project" / _AIOS).read_text("utf-8").splitlines()[0])
    rows = (event | {"eventId": f"memo:default:{n}", "seq": n, "text": text} for n, text in enumerate(texts))
    return "".join(json.dumps(row) + "\n" for row in rows)


# A file in a folder that is opened alone, and how it holds many texts.
STORES = {
    "Markdown": ("notes/AGENTS.md", _lines("- {text}\n")),
    "Katana log": ("vault/work.md", _lines("## 2026-12-01 — tag\n{text}\n\n")),
    "Amplifier": (".amplifier-memory/MEMORY.md", _lines("- [m-{n}] {text}\n")),
    "AIOS": (_AIOS, _events),
    "mem-auto": (".memories/2026-12-01.md", _lines("- [Candidate] [10:00] {text}\n")),
    "Hermes": (".hermes/memories/MEMORY.md", _lines("{text}\n§\n")),
}
SHAPES = {
    "deep list": lambda size: "".join(" " * (2 * n) + "- a\n" for n in range(int(size**0.5))),
    "deep quote": lambda size: "> " * (size // 2) + "a\n",
    "bullets in one line": lambda size: "- " * (size // 2) + "a\n",
    "open comments": lambda size: "- a\n" + "<!-- " * (size // 5),
}
# What makes a careless pattern try again from every position.
PATTERNS = {
    "secrets": (
        mask,
        ("password: ", "token=", "a", "1", "12 ", "aB3-", "eyJa.", "x://a:", "-----BEGIN ", " "),
    ),
    "dates": (
        lambda text: (leading_date(text), passed_deadline(text, demo.SAMPLE_DAY)),
        ("1", "until ", "1 May ", " "),
    ),
    "log tags": (Log, ("[Candidate]", "[", "[Handoff ", "[10:00]", "`", "<!--", "- ", " ", "[Candidate]\n")),
    "prose": (
        lambda text: (split(text), condense(text), find_preferences(text)),
        ("a", "a. ", "'", "always ", " ", "\n"),
    ),
}


def _cost(work):
    """Processor seconds at best of two, and peak bytes."""
    times = []
    for _ in range(2):
        gc.collect()
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(times), peak


def _row(name, small, large):
    times, memory = large[0] / small[0], large[1] / small[1]
    measured = (
        f"time {times:.1f}× ({large[0] * 1000:,.0f} ms), memory {memory:.1f}× ({large[1] / 2**20:.1f} MB)"
    )
    return Row(name, measured, f"≤ {LIMIT}×", max(times, memory) <= LIMIT)


def _indexing(name, content, entries=1):
    """Reading and indexing one file from nothing. Embedding is linear, and would hide the rest."""
    with scratch_home() as home:
        write(home / name, content)
        with Library.open(home / name.partition("/")[0]) as library:
            catalog = workspace_of(library).catalog
            cost = _cost(lambda: (catalog.index.clear(), catalog.refresh()))
            assert len(library.entries(status="all")) >= entries
    return cost


def _working(count, texts):
    """Health, a change that is undone after another one, and the review of a wholly rewritten file."""
    render = STORES["Markdown"][1]
    with scratch_home() as home:
        path = write(home / ".claude/CLAUDE.md", render(texts[:count]))
        with Library.open() as library:
            first = library.entries()[0]

            def forget_and_undo():
                library.forget(first)
                write(path, path.read_bytes() + b"\n")
                library.undo()

            def review():
                write(path, render(texts[-count:]) + f"- {time.time_ns()}\n")  # or the last answer is reused
                with Library.open() as fresh:
                    assert sum(len(item.text.splitlines()) for item in fresh.waiting()) >= count

            def doctor():
                with Library.open() as fresh:
                    fresh.doctor()

            costs = {"health": _cost(doctor), "forget and undo": _cost(forget_and_undo)}
            return costs | {"review of a rewritten file": _cost(review)}


def run(options):
    texts = sentences(10 * ENTRIES)
    prose = " ".join(texts * 2)
    for store, (name, render) in STORES.items():
        costs = (_indexing(name, render(texts[:count]), count) for count in (ENTRIES, 10 * ENTRIES))
        yield _row(f"{store}: {ENTRIES:,} to {10 * ENTRIES:,} entries", *costs)
        costs = (_indexing(name, render([prose[:size]])) for size in (CHARACTERS, 10 * CHARACTERS))
        yield _row(f"{store}: one line of 50 to 500 KB", *costs)
    small, large = (_working(count, texts) for count in (ENTRIES // 5, 2 * ENTRIES))
    for work in small:
        yield _row(f"{work}: {ENTRIES // 5:,} to {2 * ENTRIES:,} entries", small[work], large[work])
    for shape, render in SHAPES.items():
        costs = (_indexing("notes/AGENTS.md", render(size)) for size in (CHARACTERS, 10 * CHARACTERS))
        yield _row(f"Markdown: {shape}, 50 to 500 KB", *costs)
    for kind, (function, units) in PATTERNS.items():
        costs = []
        for size in (6_400, 64_000):
            hostile = [f"a key {unit * (size // len(unit))}!" for unit in units]
            costs.append(_cost(lambda f=function, all=hostile: [len(repr(f(text))) for text in all]))
        yield _row(f"{kind}: {len(units)} repeated patterns, 6.4 to 64 KB", *costs)
