"""How often recall finds the right memory, by words alone and with the semantic extra."""

import json
import re
import sqlite3
import tempfile
from collections import Counter
from pathlib import Path

from memo_tui import Library, Refusal
from tests.bench.harness import Row
from tests.support import labelled, workspace_of, write

TARGETS = {"lexical": (47, 0.71), "semantic": (55, 0.79)}


def run(options):
    memories, queries = labelled("memories"), labelled("queries")
    place = {memory["key"]: number for number, memory in enumerate(memories)}
    asked = [{**query, "right": [place[key] for key in query["keys"]]} for query in queries]
    small = {"memories": memories, "queries": asked}
    locomo = []
    if options.locomo:
        locomo = [json.loads(line) for line in Path(options.locomo).read_text("utf-8").splitlines()]
    else:
        yield Row("LoCoMo", "not measured: give --locomo PATH")

    for mode in ("plain BM25", *TARGETS):
        least_right, least_hits = TARGETS.get(mode, (None, None))
        try:
            yield top_three_row(mode, asked, answers(small, mode), least_right)
        except Refusal as refusal:
            yield Row(mode, f"not measured: {refusal.message}")
            continue
        if locomo:
            yield from locomo_rows(mode, locomo, least_hits)


def top_three_row(mode, queries, found, least):
    misses = Counter(
        query["kind"]
        for query, places in zip(queries, found, strict=True)
        if not (set(places[:3]) & set(query["right"]) if query["right"] else not places)
    )
    right = len(queries) - misses.total()
    missed = ", ".join(f"{count} {kind}" for kind, count in misses.most_common()) or "none"
    name = f"queries.jsonl, right in the top 3, {mode}"
    measured = f"{right} of {len(queries)} (missed: {missed})"
    return Row(name, measured, f"≥ {least}", right >= least) if least else Row(name, measured)


def locomo_rows(mode, stores, least):
    ranks = [
        [
            next((rank for rank, place in enumerate(places, 1) if place in query["right"]), None)
            for query, places in zip(store["queries"], answers(store, mode), strict=True)
        ]
        for store in stores
    ]
    every = [rank for store in ranks for rank in store]
    name = f"LoCoMo hit@1 / @5 / @10, {mode}"
    measured = " / ".join(f"{hits(every, top):.3f}" for top in (1, 5, 10))
    yield Row(name, measured, f"@5 ≥ {least}", hits(every, 5) >= least) if least else Row(name, measured)
    yield Row("  hit@5 of each store", " ".join(f"{hits(store, 5):.3f}" for store in ranks))


def hits(ranks, top):
    return sum(rank is not None and rank <= top for rank in ranks) / len(ranks)


def answers(store, mode):
    """For each query, the positions of the first ten memories found."""
    memories, queries = store["memories"], [query["query"] for query in store["queries"]]
    if mode == "plain BM25":
        return plain_bm25([memory["text"] for memory in memories], queries)
    lines = [" ".join(f"- {m['date'] + ':' if 'date' in m else ''} {m['text']}".split()) for m in memories]
    with tempfile.TemporaryDirectory(dir=".") as folder:
        write(Path(folder, "user.md"), "\n".join(lines) + "\n")
        with Library.open(folder) as library:
            workspace_of(library).catalog.rebuild_index(semantic=mode == "semantic")
            assert len(library.entries()) == len(memories)
            return [[entry.line - 1 for entry in library.recall(query)] for query in queries]


def plain_bm25(texts, queries):
    database = sqlite3.connect(":memory:")
    database.execute("CREATE VIRTUAL TABLE t USING fts5(text, tokenize='porter unicode61')")
    database.executemany("INSERT INTO t(rowid, text) VALUES (?, ?)", enumerate(texts))
    search = "SELECT rowid FROM t WHERE t MATCH ? ORDER BY rank LIMIT 10"
    expressions = (" OR ".join(f'"{word}"' for word in re.findall(r"\w+", query)) for query in queries)
    return [[row for (row,) in database.execute(search, (expression,))] for expression in expressions]
