"""Work out which lines of MEMORY.md point to notes, and how much of it Claude Code loads."""

import os
import re
from typing import NamedTuple
from urllib.parse import quote

from memo_tui.files.encoding import bare, split_lines
from memo_tui.markdown import splices
from memo_tui.markdown.document import FENCE, Block, Document
from memo_tui.model import Budget, Splice
from memo_tui.stores.claude import READERS
from memo_tui.stores.claude.links import linked_note

MAX_LINES = 200
MAX_CHARACTERS = 25_000  # in UTF-16 units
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


def budget(path: str, document: Document) -> Budget:
    """Measure by lines or by characters, whichever ends first. Frontmatter and block comments are free."""
    free = iter([*filter(None, [document.frontmatter]), *document.comments])
    span = next(free, None)
    counted: list[tuple[int, int]] = []  # each line's number, and the characters up to its end
    offset = characters = 0
    for number, line in enumerate(split_lines(document.text.rstrip()), 1):
        while span and span[1] <= offset:
            span = next(free, None)
        if not (span and span[0] <= offset) and (counted or line.strip()):
            characters += len(bare(line).encode("utf-16-le", "surrogatepass")) // 2 + bool(counted)
            counted.append((number, characters))
        offset += len(line)
    fitting = sum(total <= MAX_CHARACTERS for _, total in counted)
    loaded = min(fitting, MAX_LINES)
    unloaded = (counted[loaded][0], counted[-1][0]) if loaded < len(counted) else None
    if fitting < MAX_LINES if unloaded else characters / MAX_CHARACTERS > len(counted) / MAX_LINES:
        return Budget(path, characters, MAX_CHARACTERS, "characters", READERS[0], unloaded)
    return Budget(path, len(counted), MAX_LINES, "lines", READERS[0], unloaded)
