"""Read a write that waits for approval, and work out what accepting it would do to today's entries."""

import json
from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from memo_tui import clock
from memo_tui.files.encoding import with_line_ending
from memo_tui.model import Code, Refusal
from memo_tui.stores.hermes import FILE_NAMES
from memo_tui.stores.hermes.memory_file import Swap
from memo_tui.text.display import one_line


class Operation(NamedTuple):
    action: str  # add, replace or remove
    content: str
    old_text: str
    matched_entry: str


class Request(NamedTuple):
    action: str  # an operation's, or batch
    role: str
    operations: tuple[Operation, ...]
    origin: str
    date: str | None


def parse(text: str) -> Request:
    """Read a request, or raise ValueError with the cause."""
    try:
        record = json.loads(text)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    payload = record.get("payload") if isinstance(record, dict) else None
    if not isinstance(payload, dict):
        raise ValueError("it has no payload")
    role = _field(payload, "target").lower() or "memory"
    if role not in FILE_NAMES:
        raise ValueError(f"its target {one_line(role, 30)!r} is neither memory nor user")
    action = _field(payload, "action").lower()
    steps = payload.get("operations") if action == "batch" else [payload]
    if not isinstance(steps, list) or not steps:
        raise ValueError("its batch has no operations")
    origin = str(record.get("origin") or "").replace("_", " ")
    return Request(action, role, tuple(map(_operation, steps)), origin, _date(record.get("created_at")))


def _operation(step: object) -> Operation:
    if not isinstance(step, dict):
        raise ValueError("one of its operations is not an object")
    action, content, old_text, matched = (_field(step, name) for name in Operation._fields)
    action = action.lower()
    if action not in ("add", "replace", "remove"):
        raise ValueError(f"its action {one_line(action, 30)!r} is unknown")
    if action != "remove" and not content:
        raise ValueError(f"it has no content to {action}")
    if action != "add" and not (old_text or matched):
        raise ValueError(f"it does not say which entry to {action}")
    return Operation(action, "" if action == "remove" else content, old_text, matched)


def _field(table: dict[str, Any], name: str) -> str:
    value = table.get(name) or ""
    if not isinstance(value, str):
        raise ValueError(f"its {name} is not text")
    value.encode()  # JSON can spell half a surrogate pair, which no file can hold
    if "\0" in value:
        raise ValueError(f"its {name} has a NUL character")
    return with_line_ending(value).strip()


def _date(seconds: Any) -> str | None:
    try:
        return datetime.fromtimestamp(float(seconds), clock.now().tzinfo).date().isoformat()
    except (TypeError, ValueError, OverflowError, OSError):
        return None


def resolve(operations: Sequence[Operation], entries: Sequence[str]) -> list[Swap]:
    """Return the swaps in order. Refuse an operation that matches no entry, or several different ones."""
    texts = list(entries)
    swaps = []
    for operation in operations:
        if operation.action == "add":
            if operation.content not in texts:
                swaps.append(Swap(len(texts), None, operation.content))
                texts.append(operation.content)
            continue
        new = operation.content or None
        # Hermes takes equal entries for one, so they all go and only the first is replaced.
        first, *twins = _matches(operation, texts)
        for at, text in [*((twin, None) for twin in reversed(twins)), (first, new)]:
            swaps.append(Swap(at, texts[at], text))
            texts[at : at + 1] = [text] if text else []
    return swaps


def _matches(operation: Operation, texts: Sequence[str]) -> list[int]:
    whole, part = operation.matched_entry, operation.old_text
    places = [at for at, text in enumerate(texts) if (text == whole if whole else part in text)]
    different = len({texts[at] for at in places})
    if different != 1:
        found = f"{different} different entries hold" if different else "no entry holds"
        raise Refusal(
            f"it is outdated, since {found} {one_line(whole or part, 60)!r} now", code=Code.OUTDATED
        )
    return places
