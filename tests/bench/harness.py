"""Scratch homes, generated stores and paired timing for the benchmarks."""

import itertools
import os
import random
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import chdir, closing, contextmanager
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

from memo_tui import demo
from memo_tui.config import own_folder
from memo_tui.index.database import FILE_NAME
from memo_tui.workspace import Workspace
from tests.support import TESTS, labelled, write

MEMO = str(Path(sys.executable).with_name("memo"))
FLOOR = [sys.executable, "-c", "import sqlite3, argparse, json, pathlib"]
VECTORS = TESTS.parent / ".venv" / "bench-vectors.sqlite"  # kept, since 10,000 take a minute to make
_MANY = "SELECT count(*) >= 10000 FROM vectors"
_SAME_FORMAT = "SELECT its.model FROM kept.state its JOIN main.state USING (format)"


class Row(NamedTuple):
    name: str
    measured: str
    target: str = ""
    met: bool | None = None  # None: no target, or not measured


def ratio_row(name, ours, baseline, limit, unit="ms"):
    measured = f"{ours / baseline:.2f}× ({ours:,.1f} / {baseline:,.1f} {unit})"
    return Row(name, measured, f"≤ {limit}×", ours / baseline <= limit)


@contextmanager
def scratch_home():
    """An empty home, which is also the working directory, for this process and its children."""
    saved = dict(os.environ)
    os.environ.setdefault("HF_HOME", str(TESTS.parent / ".venv" / "models"))
    with tempfile.TemporaryDirectory(prefix="memo-bench-") as folder, chdir(folder):
        for name in [name for name in saved if name.startswith(demo.OUTSIDE_VARIABLES)]:
            del os.environ[name]
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
        os.environ.update(demo.home_variables(Path(folder).resolve()))
        try:
            yield Path(folder).resolve()
        finally:
            os.environ.clear()
            os.environ.update(saved)


def sentences(count, seed=1):
    """Texts of 15 words whose frequencies follow Zipf's law: real words first, then made-up ones."""
    chance = random.Random(seed)
    real = [
        word
        for name in ("memories", "routing", "turns")
        for item in labelled(name)
        for word in item["text"].split()
    ]
    real = [word.lower() for word in real if word.isalpha() and word.isascii()]
    syllables = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
    made_up = ["".join(chance.choices(syllables, k=chance.randint(2, 4))) for _ in range(20_000)]
    words = sorted(dict.fromkeys(real), key=real.count, reverse=True) + made_up
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
    return [" ".join(chance.choices(words, cum_weights=weights, k=15)).capitalize() for _ in range(count)]


def fill_vault(home, entries, files):
    """A Katana vault of that size, with the entries spread evenly over project logs. Returns the texts."""
    texts = sentences(entries)
    for number in range(files):
        blocks = [
            f"## {date(2026, 12, 1) - timedelta(days=age)} — note\n{text}\n"
            for age, text in enumerate(texts[number::files])
        ]
        write(home / f".katana/memory/projects/project-{number}/sessions.md", "\n".join(blocks))
    return texts


def as_installed(*, embedded=True):
    """Index this home and fetch the model, as `memo setup` does. Without the model no figure would count."""
    with Workspace.open() as workspace:
        catalog = workspace.catalog
        catalog.refresh()
        if (notice := catalog.index.fetch_model()) or not catalog.index.has_model():
            raise RuntimeError(notice or "the model is turned off")
        if embedded:
            index = Path(own_folder("cache"), FILE_NAME)
            if VECTORS.exists():
                _copy_vectors(VECTORS, index)
            if catalog.index.has_backlog():
                catalog.prepare_meaning()
                with closing(sqlite3.connect(index)) as source, closing(sqlite3.connect(VECTORS)) as kept:
                    if source.execute(_MANY).fetchone()[0]:
                        source.backup(kept)


def _copy_vectors(source, index):
    """Those of this index's passages, if the same version made them. The index drops another model's."""
    with closing(sqlite3.connect(index)) as database, database:
        database.execute("ATTACH ? AS kept", (str(source),))
        for (model,) in database.execute(_SAME_FORMAT).fetchall():
            database.execute("UPDATE state SET model = ?", (model,))
            for table in ("vectors", "tokens"):
                ours = "key IN (SELECT gist_key FROM main.passages)"
                database.execute(f"REPLACE INTO main.{table} SELECT * FROM kept.{table} WHERE {ours}")


def median_times(*commands, runs=15, stdin=b""):
    """Median milliseconds of whole processes, taken in turns so that noise hits all alike."""
    times = [[] for _ in commands]
    for _ in range(runs + 1):
        for command, taken in zip(commands, times, strict=True):
            start = time.perf_counter()
            done = subprocess.run(command, input=stdin, capture_output=True)
            taken.append((time.perf_counter() - start) * 1000)
            if done.returncode:
                raise RuntimeError(f"{command} failed: {done.stderr.decode()}")
    return [statistics.median(taken[1:]) for taken in times]
