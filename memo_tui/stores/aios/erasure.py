"""Wipe a text from the rows that no longer hold a live fact. Nothing else rewrites AIOS's logs."""

import os
from collections.abc import Callable
from typing import Any

from memo_tui.files.draft import Draft
from memo_tui.files.folders import files_in, folders_in
from memo_tui.model import STORED, UPCOMING
from memo_tui.stores.aios import Layout, copies, pinned
from memo_tui.stores.aios.copies import mark_of
from memo_tui.stores.aios.ledger import Ledger
from memo_tui.stores.aios.rows import Row, dumped, read_rows

# A fact of one word must not be taken for a value such as the role "user".
_PROSE = frozenset({"text", "summary", "reason", "query"})
_DRAWN_FROM_TEXT = ("refs", "entities")


def record_files(layout: Layout) -> list[str]:
    own = [*_event_files(layout), *layout.session_files(), layout.receipts, layout.feedback]
    return [*own, *_fact_copies(layout), *_pin_copies(layout)]


def _event_files(layout: Layout) -> list[str]:
    if layout.storage == "file":
        return [layout.events]
    return [path for space in folders_in(layout.events) for path in files_in(space, ".json")]


def _unused(layout: Layout) -> Layout:
    """Return the other layout, whose files stay behind when AIOS is switched."""
    return layout._replace(storage="split" if layout.storage == "file" else "file")


def _fact_copies(layout: Layout) -> list[str]:
    built = folders_in(os.path.join(layout.root, "memo", "derived"))
    derived = [os.path.join(folder, "docs.jsonl") for folder in built]
    return [*copies.fact_files(layout), *_event_files(_unused(layout)), *derived]


def _pin_copies(layout: Layout) -> list[str]:
    return [*copies.pin_files(layout), *files_in(_unused(layout).pinned)]


def erase(ledger: Ledger, wipe: Callable[[str], str], draft: Draft) -> None:
    """Wipe the texts and keep ids, order and links, so that AIOS folds the log as before."""
    rows = [fact.row for fact in ledger.facts.values() if ledger.status(fact) not in (STORED, UPCOMING)]
    layout = ledger.layout
    for path in (layout.receipts, layout.feedback):
        rows += read_rows(path, draft).rows
    live = {mark_of(fact.row) for fact in ledger.facts.values() if ledger.status(fact) in (STORED, UPCOMING)}
    rows += [
        row
        for path in _fact_copies(layout)
        for row in read_rows(path, draft).rows
        if mark_of(row) not in live
    ]
    kept = {text for path in files_in(layout.pinned) for text in pinned.texts(path, draft)}
    copies.wipe_pins(_pin_copies(layout), kept, wipe, draft)
    copies.outdate_caches(layout, draft)
    changed: dict[str, list[Row]] = {}
    for row in rows:
        if (values := _wiped(row.values, "", wipe)) != row.values:
            if values.get("text") != row.values.get("text"):
                values |= {
                    key: [name for name in values[key] if str(name) in str(values["text"])]
                    for key in _DRAWN_FROM_TEXT
                    if isinstance(values.get(key), list)
                }
            changed.setdefault(row.path, []).append(row._replace(values=values))
    for path, clean in changed.items():
        if not path.endswith(".jsonl"):
            draft.write(path, dumped(clean[0].values, indent=2) + "\n")
            continue
        lines = draft.text(path).split("\n")
        for row in clean:
            lines[row.line - 1] = dumped(row.values) + "\r" * lines[row.line - 1].endswith("\r")
        draft.write(path, "\n".join(lines))


def _wiped(value: Any, key: str, wipe: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {name: _wiped(item, name, wipe) for name, item in value.items()}
    if isinstance(value, list):
        return [_wiped(item, key, wipe) for item in value]
    return wipe(value) if isinstance(value, str) and (key in _PROSE or not value.isalpha()) else value
