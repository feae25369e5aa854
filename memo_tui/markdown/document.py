"""These types hold what parsing finds.

Offsets count characters, spans are whole lines, and line numbers start at 1.
"""

from typing import NamedTuple

ITEM = "item"
PARAGRAPH = "paragraph"
QUOTE = "quote"
FENCE = "fence"
ROW = "row"
HEADING = "heading"
RECORD = "record"  # several fields under one heading

PARAGRAPH_INDENT = 4  # a line this much deeper than a paragraph's first belongs to it, whatever it holds


class Block(NamedTuple):
    """A block is an item with its children, a paragraph, a quotation, a fence, a row or a record."""

    kind: str
    text: str  # without its marker, dedented, with LF line ends
    start: int
    end: int
    line: int
    end_line: int
    marker: str  # all that stands before the text on the first line, indent and checkbox included
    section: str | None  # the nearest heading
    context: str | None  # outer headings, then a lead-in or a table's header
    date: str | None
    outer: str | None = None  # the outer headings alone
    header: str | None = None  # of a row's table
    leads: tuple[str, ...] = ()  # the bold line and the lead-ins above an entry, whole and outermost first


class Heading(NamedTuple):
    level: int
    title: str
    start: int
    end: int
    line: int


class Fault(NamedTuple):
    line: int
    message: str
    blocks_writing: bool = False


class Unclosed(NamedTuple):
    """This is a fence or comment that runs to the end of the text."""

    start: int
    line: int
    closer: str


class Document(NamedTuple):
    text: str
    blocks: tuple[Block, ...]
    headings: tuple[Heading, ...]
    comments: tuple[tuple[int, int], ...]  # those on lines of their own, outside any block
    frontmatter: tuple[int, int] | None
    faults: tuple[Fault, ...]
    unclosed: Unclosed | None = None
    parts: tuple[Block, ...] | None = None  # the parsed blocks, once `blocks` are cut into entries

    def heading(self, title: str) -> Heading | None:
        """Return the heading of that name, however it is cased or dressed. A section wins over the title."""
        key = section_key(title)
        found = [heading for heading in self.headings if section_key(heading.title) == key]
        return next((heading for heading in found if heading.level > 1), found[0] if found else None)

    def sections(self) -> tuple[str, ...]:
        """Return the headings that an entry can be filed under: all but a lone title on top."""
        levels = [heading.level for heading in self.headings]
        titled = levels[:1] == [1] and levels.count(1) == 1
        return tuple(dict.fromkeys(heading.title for heading in self.headings[titled:] if heading.title))

    def block_from(self, offset: int) -> Block:
        """Return the first block that starts at or after an offset, such as the one that a splice wrote."""
        return next(block for block in self.blocks if block.start >= offset)


def section_key(title: str) -> str:
    """Return a key that is the same for `Learned Behaviors`, `**learned behaviors:**` and `🧠
    Learned-Behaviors`.
    """
    folded = title.casefold()
    words = "".join(letter if letter.isalnum() or letter in "+#" else " " for letter in folded.lstrip("# "))
    return " ".join(words.split()) or folded.strip()
