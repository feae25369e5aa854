"""Wipe a text from the rows that no longer hold a live fact. Nothing else rewrites AIOS's logs."""

from collections.abc import Callable
from typing import Any

from memo_tui.files.draft import Draft
from memo_tui.model import STORED, UPCOMING
from memo_tui.stores.aios.ledger import Ledger
from memo_tui.stores.aios.rows import Row, dumped, read_rows

# A fact of one word must not be taken for a value such as the role "user".
_PROSE = frozenset({"text", "summary", "reason", "query"})
_DRAWN_FROM_TEXT = ("refs", "entities")


def erase(ledger: Ledger, wipe: Callable[[str], str], draft: Draft) -> None:
    """Wipe the texts and keep ids, order and links, so that AIOS folds the log as before."""
    rows = [fact.row for fact in ledger.facts.values() if ledger.status(fact) not in (STORED, UPCOMING)]
    for path in (ledger.layout.receipts, ledger.layout.feedback):
        rows += read_rows(path, draft).rows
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
