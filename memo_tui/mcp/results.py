"""What the tools return. An agent pays for every word, so these hold little."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from memo_tui.model import Entry, Receipt
from memo_tui.text import visible

MAX_TEXT_CHARACTERS = 600
# An entry asked for by its id is wanted whole.
MAX_WHOLE_CHARACTERS = 8000


@dataclass
class Memories:
    # Untyped, because a client checks every field against the schema, which takes longer than the search.
    memories: list[dict[str, Any]]
    note: str | None = None


@dataclass
class Answer:
    id: str | None
    status: str | None
    message: str
    target: str | None
    text: str | None
    reason: str | None


def memories(entries: Sequence[Entry], note: str | None = None) -> Memories:
    listed = [_memory(entry) for entry in entries]
    return Memories(listed, note and plain(note) if listed else "Nothing relevant is stored.")


def _memory(entry: Entry) -> dict[str, Any]:
    known = {"source": entry.source, "date": entry.date, "project": entry.project}
    fields = {"id": entry.short_id, "text": _shortened(entry), **{k: v for k, v in known.items() if v}}
    return {key: plain(value) for key, value in fields.items()}


def plain(text: str) -> str:
    """An agent reads what the person sees, with nothing hidden. Code keeps its tabs."""
    return "\t".join(map(visible, text.split("\t")))


def _shortened(entry: Entry) -> str:
    text = entry.text
    if entry.summary and entry.summary not in text:
        text = f"{entry.summary}\n{text}"
    if entry.reason == "id":
        return (
            text
            if len(text) <= MAX_WHOLE_CHARACTERS
            else f"{text[:MAX_WHOLE_CHARACTERS]}… (more in {entry.path})"
        )
    if len(text) <= MAX_TEXT_CHARACTERS:
        return text
    start = text[:MAX_TEXT_CHARACTERS]
    if entry.matched_line and entry.matched_line not in start:
        start = f"{start[: MAX_TEXT_CHARACTERS // 2]}…\n{entry.matched_line[: MAX_TEXT_CHARACTERS // 2]}"
    return f"{start}… (recall its id for the rest)"


def answer(receipt: Receipt, mask: Callable[[str], str]) -> Answer:
    return Answer(
        receipt.id and plain(receipt.id),
        receipt.status and plain(receipt.status),
        plain(mask(". ".join(part.rstrip(".") for part in (receipt.message, *receipt.warnings)))),
        receipt.target and plain(receipt.target),
        receipt.text and plain(mask(receipt.text)[:MAX_WHOLE_CHARACTERS]),
        receipt.reason and plain(mask(receipt.reason)),
    )
