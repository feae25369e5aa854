"""Work out which lines of MEMORY.md point to notes, and how much of it Claude Code loads."""

import os
import re
from typing import NamedTuple
from urllib.parse import quote

from memo_tui.files.encoding import split_lines
from memo_tui.loading.budgets import measured
from memo_tui.loading.claude_memory import index_gaps, index_limit
from memo_tui.loading.context import Loaded
from memo_tui.markdown import splices
from memo_tui.markdown.document import FENCE, Block, Document
from memo_tui.model import ALWAYS, Budget, Splice
from memo_tui.stores.claude import NAME
from memo_tui.stores.claude.links import linked_note

_NEXT_POINTER = re.compile(r"\s*[;,·|]\s*(?=\[[^\[\]]+\]\([^():]+\.md\))")


class Pointer(NamedTuple):
    note: str  # the path that it points to
    line: int
    start: int
    end: int
    block: Block
    alone: bool  # it is all of its block, with any wrapped lines


def pointers(document: Document, folder: str) -> list[Pointer]:
    found = []
    for block in document.blocks:
        if block.kind == FENCE or "](" not in block.text:
            continue
        inside, offset = [], block.start
        for number, line in enumerate(split_lines(document.text[block.start : block.end]), block.line):
            if note := linked_note(line, folder):
                inside.append(Pointer(note, number, offset, offset + len(line), block, False))
            offset += len(line)
        if len(inside) == 1 and inside[0].line == block.line and not _has_children(block):
            inside = [inside[0]._replace(end=block.end, alone=True)]
        found += inside
    return found


def _has_children(block: Block) -> bool:
    return any(line.lstrip().startswith(("- ", "* ", "+ ")) for line in block.text.split("\n")[1:])


def pointers_to(note: str, document: Document, folder: str) -> list[Pointer]:
    return [pointer for pointer in pointers(document, folder) if pointer.note.lower() == note.lower()]


def own_part(line: str) -> str:
    """Return an index line up to the next pointer, where it lists several."""
    following = _NEXT_POINTER.search(line, line.find("]("))
    return line[: following.start()] if following else line


def removal(document: Document, pointer: Pointer) -> Splice:
    link = document.text.index("](", pointer.start)
    if following := _NEXT_POINTER.search(document.text, link, pointer.end):
        return Splice(document.text.index("[", pointer.start), following.end(), "")
    return (
        splices.remove(document, pointer.block) if pointer.alone else Splice(pointer.start, pointer.end, "")
    )


def pointer_text(title: str, note: str, hook: str, folder: str) -> str:
    name = os.path.relpath(note, folder).replace(os.sep, "/")
    link = "".join(quote(letter) if letter in " ()<>%#\r\n" else letter for letter in name)
    return f"{label(title)}({link}) — {' '.join(hook.split())}"


def label(title: str) -> str:
    return "[" + " ".join(title.replace("[", "(").replace("]", ")").split()) + "]"


def budget(path: str, text: str) -> Budget | None:
    file = Loaded(NAME, path, path, ALWAYS, "", text, gaps=tuple(index_gaps(text)), limit=index_limit(text))
    return measured(file, path)
