"""This module joins a block's text with what its place in the file says about it."""

import re
from collections.abc import Sequence
from itertools import takewhile, zip_longest

from memo_tui.markdown.dates import leading_date, split_date
from memo_tui.markdown.document import PARAGRAPH, RECORD, Block, Document
from memo_tui.model import Entry
from memo_tui.text.fences import BLOCK_START
from memo_tui.text.headings import forbids, labels, lead_in, narrowing, self_contained

_TICK = re.compile(r"\[[ xX]\]")
_BORDER = re.compile(r"(?<!\\)\|")


def labelled(label: str, text: str) -> str:
    """Return `label: text`. A leading date stays in front, and a list or a fence keeps a line of its own."""
    day, rest = split_date(text)
    date, rest = (text[: len(text) - len(rest)], rest) if day and rest else ("", text)
    label = label.strip().rstrip(":：")
    colon = "" if label.endswith((".", "!", "?", "。")) else ":"
    return date + label + colon + ("\n" if BLOCK_START.match(rest) else " ") + rest


def dated(text: str, day: str | None) -> str:
    if not day or day in text or leading_date(text) == day:
        return text
    return f"{day}:" + ("\n" if BLOCK_START.match(text) else " ") + text


def tick(block: Block) -> str:
    return f"{found[0]} " if (found := _TICK.search(block.marker)) else ""


def introduces(document: Document, block: Block) -> bool:
    """Tell whether the block is the lead-in of the list or table below it."""
    below = next((other for other in document.blocks if other.start > block.start), None)
    return below is not None and block.kind == PARAGRAPH and below.leads[-1:] == (block.text,)


def spelt_out(block: Block, text: str) -> str:
    """Return a text with its lead-ins, a record with its name, and a row with the name of each column."""
    if block.header:
        text = _with_columns(block.header, text)
    if block.kind == RECORD and block.section:
        return f"{block.section}\n{text}"
    return _with_leads(block.leads, text)


def as_copied(entry: Entry, text: str) -> str:
    """Return how a text in this entry's place reads once it is copied to another file."""
    titles = labels(entry.section, entry.context)
    leads = list(takewhile(lead_in, reversed(titles)))[::-1] if lead_in(entry.context) else []
    if leads and leads[-1].endswith("|"):
        text = _with_columns(leads.pop(), text)
    text = _with_leads(leads, text)
    if not any(map(forbids, leads)):
        text = self_contained(text, entry.section, entry.context)
    for title in reversed(narrowing(entry, text)):
        text = labelled(title, text)
    return text


def _with_columns(header: str, row: str) -> str:
    cells = zip_longest(_cells(header), _cells(row), fillvalue="")
    return "; ".join(f"{name}: {cell}" if name else cell for name, cell in cells if cell) or row


def _with_leads(leads: Sequence[str], text: str) -> str:
    for lead in reversed(leads):
        label = " ".join(lead.split())
        label = label.replace("**", "") if label.startswith("**") else label
        text = self_contained(text, label) if forbids(label) else labelled(label, text)
    return text


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in _BORDER.split(row.strip().removeprefix("|"))]
