"""This module joins a block's text with what its place in the file says about it."""

import re
from itertools import zip_longest

from memo_tui.files.encoding import split_lines
from memo_tui.markdown.dates import leading_date, split_date
from memo_tui.markdown.document import ITEM, PARAGRAPH, ROW, Block, Document
from memo_tui.markdown.lines import is_lead_in
from memo_tui.text.fences import BLOCK_START
from memo_tui.text.headings import forbids, lead_in, self_contained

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
    return below is not None and _lead_in(document, below) == block


def spelt_out(document: Document, block: Block, text: str) -> str:
    """Return a text with its lead-in, and a table's row with the name of each column."""
    if block.kind == ROW:
        cells = zip_longest(_cells(_header(document, block)), _cells(text), fillvalue="")
        text = "; ".join(f"{name}: {cell}" if name else cell for name, cell in cells if cell) or text
    if lead := _lead_in(document, block):
        label = " ".join(lead.text.split())
        label = label.replace("**", "") if label.startswith("**") else label
        if forbids(label):
            return self_contained(text, label)
        return labelled(label, text)
    return text


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in _BORDER.split(row.strip().removeprefix("|"))]


def _first_of_run(document: Document, block: Block) -> int:
    """Return the index of the first item of the block's list, or of the first row of its table."""
    blocks = document.blocks
    at = blocks.index(block)
    while at and (blocks[at - 1].kind, blocks[at - 1].context) == (block.kind, block.context):
        if block.kind == ROW and blocks[at - 1].end != blocks[at].start:
            break
        at -= 1
    return at


def _header(document: Document, row: Block) -> str:
    return split_lines(document.text)[document.blocks[_first_of_run(document, row)].line - 3]


def _lead_in(document: Document, block: Block) -> Block | None:
    if not (block.kind == ROW or (block.kind == ITEM and lead_in(block.context))):
        return None
    at = _first_of_run(document, block)
    above = document.blocks[at - 1] if at else None
    if above and above.kind == PARAGRAPH and above.section == block.section and is_lead_in(above.text):
        return above
    return None
