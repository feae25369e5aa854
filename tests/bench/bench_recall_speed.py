"""How fast a look-up and an index build are, each beside a baseline from the same run."""

import os
import random
import shutil
import sqlite3
import statistics
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

from memo_tui import Library
from memo_tui.analysis import word_lists
from tests.bench.harness import MEMO, Row, as_installed, fill_vault, median_times, ratio_row, scratch_home
from tests.support import workspace_of, write

SIZES = {10_000: 200, 100_000: 1000}
FORMS = (
    "What did we decide about {} and the {}?",
    "Why does the {} need a {} after {}?",
    "How do I {} my {} {} {}?",
)
BARE_QUERY = """
import sqlite3, argparse, json, pathlib, sys
words = " OR ".join(f'"{word}"' for word in sys.argv[2].rstrip("?").split())
search = "SELECT text FROM t WHERE t MATCH ? ORDER BY rank LIMIT 10"
print(sqlite3.connect(sys.argv[1]).execute(search, (words,)).fetchall())
"""
RUNTIME = [sys.executable, "-c", "import numpy, onnxruntime, tokenizers"]
PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""


class Vault:
    """A generated vault in a home of its own."""

    def __init__(self, size):
        self.home = Path(f"home-{size}").resolve()
        self.texts = fill_vault(self.home, size, SIZES[size])
        self.lines = write(self.home / "lines.txt", "\n".join(self.texts) + "\n")

    def enter(self):
        os.environ.update(HOME=str(self.home), USERPROFILE=str(self.home))
        for kind in ("cache", "data", "config"):
            os.environ[f"XDG_{kind.upper()}_HOME"] = str(self.home / kind)
        os.chdir(self.home)

    def build(self):
        """The cost of the first look-up, which indexes the words and embeds nothing."""
        self.enter()
        return cost_of(MEMO, "recall", self.texts[0])


def cost_of(*command):
    """CPU seconds and peak megabytes."""
    done = subprocess.run([sys.executable, "-c", PEAK_MEMORY, *command], capture_output=True, check=True)
    return tuple(map(float, done.stdout.split()))


def run(options):
    small, large = map(Vault, SIZES)
    (small_time, small_memory), (large_time, large_memory) = small.build(), large.build()
    yield ratio_row("first index, CPU time, 100,000 / 10,000", large_time, small_time, 12, "s")
    yield ratio_row("first index, peak memory, 100,000 / 10,000", large_memory, small_memory, 10, "MB")
    large.enter()
    as_installed(embedded=False)
    small.enter()
    as_installed()
    answered, unanswered = by_need(questions(small.texts, 120))
    yield with_meaning(unanswered[:9])
    large.enter()
    yield from look_ups(small, large, by_need(answered)[0][:9])
    yield from in_process(large, questions(small.texts, 9), large_time)
    yield appended(large.texts)


def by_need(asked):
    """The questions that words answer here, and those that need meaning."""
    with Library.open(live=True) as library:
        search = workspace_of(library).catalog.search
        needs = {question: search(question, words_only=True).tentative for question in asked}
    return [one for one in asked if not needs[one]], [one for one in asked if needs[one]]


def with_meaning(asked):
    times = (median_times([MEMO, "recall", question], RUNTIME, runs=3) for question in asked)
    medians = map(statistics.median, zip(*times, strict=True))
    return ratio_row("memo recall by meaning at 10,000 / importing the runtime", *medians, 2)


def appended(texts):
    """The first index is that of the words alone, since embedding would make any ratio small."""
    with scratch_home() as home:
        as_installed(embedded=False)
        path = write(home / ".claude/CLAUDE.md", "".join(f"- {text}\n" for text in texts))
        first, _ = cost_of(MEMO, "recall", texts[0])
        with path.open("a") as file:
            file.write("- Tried a zeppelin\n")
        again, _ = cost_of(MEMO, "recall", "zeppelin")
    return ratio_row(
        "a line appended to 100,000 in one file / the first index", again, first, 0.2, "s of CPU"
    )


def questions(texts, count):
    """Whole questions about stored entries, so that their words are as common as the entries' words."""
    chance = random.Random(2)
    asked = []
    for number in range(count):
        form, words = FORMS[number % len(FORMS)], []
        while len(words) < form.count("{}"):
            words = [
                word
                for word in chance.choice(texts).lower().split()
                if word not in word_lists.words("search_stop_words")
            ]
        asked.append(form.format(*chance.sample(words, form.count("{}"))))
    return asked


def look_ups(small, large, asked):
    bare = str(small.home / "bare.sqlite")
    with closing(sqlite3.connect(bare)) as database, database:
        database.execute("CREATE VIRTUAL TABLE t USING fts5(text, tokenize='porter unicode61')")
        database.executemany("INSERT INTO t VALUES (?)", zip(small.texts))
    times = {name: [] for name in ("bare", "small", "large", "fzf", "rg")}
    for question in asked:
        small.enter()
        floor, ours = median_times(
            [sys.executable, "-c", BARE_QUERY, bare, question], [MEMO, "recall", question], runs=3
        )
        large.enter()
        times["bare"].append(floor)
        times["small"].append(ours)
        times["large"] += median_times([MEMO, "recall", question], runs=3)
        times["fzf"] += other_tool("fzf", ["--filter", question], large.lines)
        times["rg"] += other_tool("rg", ["-F", question], large.lines)
    median = {name: statistics.median(taken) for name, taken in times.items() if taken}
    yield ratio_row(
        "memo recall by words at 10,000 / a bare FTS5 process", median["small"], median["bare"], 1.5
    )
    yield ratio_row("memo recall, 100,000 / 10,000", median["large"], median["small"], 1.5)
    if "fzf" in median:
        yield ratio_row("memo recall / fzf --filter, at 100,000", median["large"], median["fzf"], 1)
    else:
        yield Row("memo recall / fzf --filter, at 100,000", "not measured: fzf is not installed")
    unranked = f"{median['rg']:,.1f} ms" if "rg" in median else "not measured: ripgrep is not installed"
    yield Row("rg -F at 100,000, which neither ranks nor stems", unranked)


def other_tool(name, arguments, lines):
    """Its median milliseconds, in a list that is empty when it is missing. It exits with 1 on no match."""
    if not shutil.which(name):
        return []
    taken = []
    for _ in range(3):
        with lines.open("rb") as stream:
            start = time.perf_counter()
            done = subprocess.run([name, *arguments], stdin=stream, capture_output=True)
            taken.append((time.perf_counter() - start) * 1000)
        assert done.returncode in (0, 1), done.stderr
    return [statistics.median(taken)]


def in_process(vault, asked, build_seconds):
    vault.enter()
    read = []
    with Library.open(live=True, progress=lambda done, total: read.append(total)) as library:
        workspace_of(library).catalog.refresh()
        taken = [
            milliseconds(workspace_of(library).catalog.search, question[:length], limit=100, words_only=True)
            for question in asked
            for length in range(1, len(question) + 1)
        ]
        spread = f"{statistics.median(taken):.1f} / {statistics.quantiles(taken, n=20)[-1]:.1f} ms"
        yield Row("the search behind a keystroke at 100,000, median / p95", spread)
        yield Row(
            "a page from the middle of 100,000",
            f"{milliseconds(library.entries, offset=50_000, limit=100):.1f} ms",
        )

        log = next(vault.home.glob(".katana/memory/projects/*/sessions.md"))
        workspace_of(library).catalog.refresh()
        read.clear()
        log.write_text(log.read_text("utf-8") + "\n## 2026-12-02 — note\nTried a zeppelin\n", "utf-8")
        cost = milliseconds(workspace_of(library).catalog.refresh)
        assert library.recall("zeppelin")
        measured = f"{max(read)} read, {cost:,.1f} ms of the build's {build_seconds * 1000:,.0f}"
        yield Row("one changed file of 1,000", measured, "1 read", max(read) == 1)


def milliseconds(function, *arguments, **options):
    start = time.perf_counter()
    function(*arguments, **options)
    return (time.perf_counter() - start) * 1000
