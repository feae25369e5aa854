"""Which Katana file a text is routed to, by wording alone and with embeddings."""

from memo_tui import Library, Refusal
from memo_tui.model import Note
from tests.bench.harness import Row
from tests.support import labelled, workspace_of


def _rows(library, method, target):
    for name in ("routing", "routing-hard"):
        items = labelled(name)
        notes = [
            workspace_of(library).memories.plan_save(Note(item["text"], to="katana")).notes[0]
            for item in items
        ]
        wrong = [note for note, item in zip(notes, items, strict=True) if note.to != item["label"]]
        share = 1 - len(wrong) / len(items)
        doubted = f"{sum(note.doubtful for note in wrong)} of {len(wrong)} misses marked doubtful"
        yield Row(f"{name}.jsonl, {method}", f"{share:.0%}; {doubted}", f"≥ {target:.0%}", share >= target)


def run(options):
    with Library.open() as library:
        yield from _rows(library, "lexical", 0.80)
        try:
            workspace_of(library).catalog.rebuild_index(semantic=True)
        except Refusal as refusal:
            yield Row("semantic", f"not measured: {refusal.message}")
        else:
            yield from _rows(library, "semantic", 0.93)
