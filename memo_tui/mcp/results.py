"""This module builds what the tools return. An agent pays for every word, so a result holds little."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from mcp.types import CallToolResult, TextContent

from memo_tui import model
from memo_tui.mcp.hints import worded
from memo_tui.model import WAITING, Entry, Flag, Receipt, Refusal
from memo_tui.text.display import one_line, short_path, visible
from memo_tui.text.headings import labels, wording
from memo_tui.text.results import passage_of, under_headings

MAX_TEXT_CHARACTERS = 600
MAX_PASSAGE_CHARACTERS = 450
# An entry asked for by its id is wanted whole.
MAX_WHOLE_CHARACTERS = 8000
MAX_UNDER_CHARACTERS = 120
FINDINGS_PER_PAGE = 15
_MOST_QUOTED = 3  # memories of one finding
_KINDS = (Flag.CHECKPOINT, Flag.HANDOFF, Flag.PINNED, Flag.PREFERENCE, Flag.WORK)


@dataclass
class Answer:
    id: str | None
    status: str | None
    message: str
    target: str | None
    text: str | None
    reason: str | None


def memories(entries: Sequence[Entry], *notes: str | None, advice: str | None = None) -> CallToolResult:
    """Return entries without an output schema, which a client takes longer to check than the search takes."""
    if any(near := [entry.loose for entry in entries]):
        notes += ("No sure match: these are only near" if all(near) else "Those marked loose are only near",)
    note = plain(". ".join(filter(None, notes))) if entries else "Nothing relevant is stored."
    note = " ".join(filter(None, (note, advice)))
    return _result({"memories": [_memory(entry) for entry in entries], "note": note or None})


def page_of(name: str, pages: Sequence[Sequence[Mapping[str, object]]], page: int) -> CallToolResult:
    if page > max(len(pages), 1):
        raise Refusal(f"There is no page {page}; the last is {max(len(pages), 1)}")
    items = [_spelt_out(item) for item in pages[page - 1]] if pages else []
    note = f"Go on with page {page + 1}" if page < len(pages) else None
    return _result({name: items, "page": page, "pages": len(pages), "note": note})


def findings(found: Sequence["model.Finding"], page: int) -> CallToolResult:
    items = [
        {
            "id": finding.id,
            "kind": str(finding.kind),
            "message": worded(finding.message),
            "file": finding.path and short_path(finding.path),
            "line": finding.line,
            "memories": [
                {"id": entry.id, "text": (entry.passage or entry.text)[:MAX_TEXT_CHARACTERS]}
                for entry in finding.entries[:_MOST_QUOTED]
            ],
        }
        for finding in found
    ]
    starts = range(0, len(items), FINDINGS_PER_PAGE)
    return page_of("findings", [items[start : start + FINDINGS_PER_PAGE] for start in starts], page)


def _spelt_out(value: object) -> object:
    if isinstance(value, Mapping):
        return {key: _spelt_out(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_spelt_out(item) for item in value]
    return plain(value) if isinstance(value, str) else value


def _result(found: dict[str, object]) -> CallToolResult:
    text = json.dumps(found, ensure_ascii=False, separators=(",", ":"))
    return CallToolResult(content=[TextContent(type="text", text=text)], structured_content=found)


def _memory(entry: Entry) -> dict[str, object]:
    fields = {
        "id": entry.short_id,
        "text": _shortened(entry),
        "under": _under(entry),
        "applies_to": ", ".join(entry.applies_to or ()),
        "kind": next((flag for flag in _KINDS if flag in entry.flags), None),
        "status": "unreviewed" if entry.status == WAITING else None,
        "warning": entry.warning,
        "source": entry.source,
        "date": entry.date,
        "project": entry.project,
    }
    found: dict[str, object] = (
        {} if entry.loose is None else {"loose": entry.loose, "matched_at": entry.matched_at}
    )
    return {**{key: plain(value) for key, value in fields.items() if value}, **found}


def _under(entry: Entry) -> str | None:
    """Return the headings, lead-in or table header that a text such as `Port: 6379` needs.

    A note or a log's line needs none.
    """
    if entry.summary or Flag.LOG in entry.flags:
        return None
    return one_line(" › ".join(labels(entry.section, entry.context))[-MAX_UNDER_CHARACTERS:])


def plain(text: str) -> str:
    """Return the text as the person sees it, with nothing hidden. Code keeps its tabs."""
    return "\t".join(map(visible, text.split("\t")))


def _shortened(entry: Entry) -> str:
    text = wording(entry)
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
    if (passage := passage_of(entry, MAX_PASSAGE_CHARACTERS)) and passage not in start:
        # The first line says what the entry is. What follows it is on another subject than the passage.
        lead = start.partition("\n")[0][: MAX_TEXT_CHARACTERS - MAX_PASSAGE_CHARACTERS]
        start = f"{lead}…\n{under_headings(entry, passage)}"
    elif entry.matched_line and entry.matched_line not in start:
        start = f"{start[: MAX_TEXT_CHARACTERS // 2]}…\n{entry.matched_line[: MAX_TEXT_CHARACTERS // 2]}"
    return f"{start}… (recall its id for the rest)"


def answer(receipt: Receipt, mask: Callable[[str], str]) -> Answer:
    parts = map(worded, (receipt.message, *receipt.warnings))
    return Answer(
        receipt.id and plain(receipt.id),
        receipt.status and plain(receipt.status),
        plain(mask(". ".join(part.rstrip(".") for part in parts))),
        receipt.target and plain(receipt.target),
        receipt.text and plain(mask(receipt.text)[:MAX_WHOLE_CHARACTERS]),
        receipt.reason and plain(mask(receipt.reason)),
    )
