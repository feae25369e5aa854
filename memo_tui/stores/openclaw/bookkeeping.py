"""Read the HTML comments in which OpenClaw keeps its own notes about an entry."""

import re
from typing import NamedTuple

from memo_tui.markdown.document import Block, Document

_LABELLED = re.compile(r"\s*<!--\s*[\w-]{1,60}\s*:")  # other comments are the person's, and stay
_FIELD = re.compile(r"(?<![\w-])([\w-]{1,40})\s?:\s?([^|]*)")


class Kept(NamedTuple):
    """This record holds a block's words and the comments that belong to it."""

    start: int  # with the comments on lines of their own
    end: int
    opening: str  # comments inside the block, before and after its words
    words: str
    closing: str

    def remarks(self, document: Document, block: Block) -> list[str]:
        """Return what the comments say, one field at a time."""
        text = document.text
        comments = text[self.start : block.start] + self.opening + self.closing + text[block.end : self.end]
        bare = comments.replace("<!--", "|").replace("-->", "|")
        return [" ".join(remark.split()) for remark in bare.split("|") if remark.strip()]

    def fields(self, document: Document, block: Block) -> dict[str, str]:
        found = _FIELD.findall("|".join(self.remarks(document, block)))
        return {name.lower(): value.strip() for name, value in found}


def attach(document: Document) -> list[Kept]:
    """Give each block its comments.

    One belongs to the entry below it, unless it touches only the one above.
    """
    text = document.text
    labelled = [span for span in document.comments if _LABELLED.match(text, span[0])]
    by_start, by_end = dict(labelled), {end: start for start, end in labelled}
    starts = {block.start for block in document.blocks}
    found = []
    floor = 0
    for block in document.blocks:
        start = at = block.start
        while at > floor:
            if at in by_end:
                start = at = by_end[at]
            elif text[at - 1].isspace():
                at -= 1
            else:
                break
        end = block.end
        while end in by_start:
            end = by_start[end]
        floor = end = block.end if end in starts else end
        found.append(Kept(start, end, *_split(block.text)))
    return found


def _split(text: str) -> tuple[str, str, str]:
    start, end = 0, len(text)
    while text.endswith("-->", 0, end) and (at := text.rfind("<!--", 0, end)) > 0:
        if text.find("-->", at, end) != end - 3:  # an arrow in the words
            break
        end = at
        while text[end - 1].isspace():
            end -= 1
    while text.startswith("<!--", start) and 0 <= (at := text.find("-->", start, end)) < end - 3:
        start = at + 3
        while text[start].isspace():
            start += 1
    return text[:start], text[start:end], text[end:]
