"""This module cuts a parsed document into entries: what a person would call one memory each.

Lead-ins, bold lines used as headings and lone tags become the context of the blocks that they label. Imports
and boilerplate are left out, and a short record of fields becomes one block.
"""

import re
from collections.abc import Sequence

from memo_tui.markdown import records
from memo_tui.markdown.document import HEADING, ITEM, PARAGRAPH, ROW, Block, Document
from memo_tui.markdown.lines import is_lead_in, is_sentence
from memo_tui.markdown.parser import MAX_LABEL, parse
from memo_tui.text.headings import forbids

_MOST_LABEL_WORDS = 12  # a longer lead-in says something of its own
_DEEPEST = 4
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\s\u3040-\u9fff]*[^\W_\u3040-\u9fff][^\s\u3040-\u9fff]*")
_SENTENCE_BREAK = re.compile(r"[^\W\d][.!?][*_)]*\s+[*_]*[A-Z]|[。！？].")
_BOLD_LINE = re.compile(r"[^\w*]{0,4}\*\*[^*]+\*\*(?: ?[(（][^()（）]*[)）])?")
_TAG = re.compile(r"""<(/?)([A-Za-z][\w:-]*)((?: +[\w:-]+=(?:"[^"]*"|'[^']*'|[^\s"'<>]+))*) */?>""")
_LAYOUT_TAGS = frozenset({"br", "center", "details", "div", "hr", "p", "section"})
_IMPORT = re.compile(r"@(?:[\w~.-]*[/.])+[\w-]+")
_BOILERPLATE = re.compile(
    r"This (?:file|document) provides (?:guidance|instructions|context) (?:to|for) [\w ./()-]{1,80}?"
    r" (?:when )?working (?:with|on|in) (?:(?:the )?code in )?this (?:repo|repository|project|codebase)\.?"
)
_LIST_END = re.compile(r"^[ \t]*(?:<!-- -->|[-*_][-*_ ]{2,})[ \t]*$", re.MULTILINE)


def read(text: str) -> Document:
    """Return a document whose blocks are the text's entries. `parts` has the blocks as they were parsed."""
    document = parse(text)
    blocks = _Labeller(document).entries(records.joined(document))
    return document._replace(blocks=tuple(blocks), parts=document.blocks)


def read_like(document: Document, text: str) -> Document:
    """Read a text in the way that a document was read."""
    return parse(text) if document.parts is None else read(text)


def may_label(block: Block) -> bool:
    """Tell whether a block is an entry only for as long as nothing stands below it."""
    text = block.text
    if block.kind != PARAGRAPH or "\n" in text or len(text) > MAX_LABEL or "](" in text:
        return False
    if len(_WORD.findall(text)) > _MOST_LABEL_WORDS or _SENTENCE_BREAK.search(text):
        return False
    return _ends_in_colon(text) or bool(_BOLD_LINE.fullmatch(text) and not is_sentence(text))


def _ends_in_colon(text: str) -> bool:
    return text.rstrip("*_").endswith((":", "："))


class _Labeller:
    """This class walks the blocks in order, and keeps the labels that are in force."""

    def __init__(self, document: Document) -> None:
        self._text = document.text
        self._headings = [heading.start for heading in reversed(document.headings)]
        self._last_closing = {
            found[2]: block.start
            for block in document.blocks
            if block.text.startswith("</") and (found := _TAG.fullmatch(block.text))
        }
        self._entries: list[Block] = []
        self._tags: list[tuple[str, str]] = []  # each name with its whole tag
        self._bold: list[str] = []  # holds until the next heading
        self._leads: list[str] = []  # hold for one list, one table or one other block
        self._unused: list[Block] = []  # labels with nothing below them so far
        self._above: Block | None = None  # the last entry under the leads

    def entries(self, blocks: Sequence[Block]) -> list[Block]:
        end = 0
        for block in blocks:
            while self._headings and self._headings[-1] <= block.start:
                self._headings.pop()
                self._end_labels()
            labelled = self._leads or self._bold
            if labelled and _LIST_END.search(self._text[end : block.start].replace("\r", "\n")):
                self._end_labels()
            end = block.end
            if block.kind != PARAGRAPH or not self._takes_as_context(block):
                self._add(block)
        self._end_labels()
        return self._entries

    def _takes_as_context(self, block: Block) -> bool:
        text = block.text
        if text[0] == "<" and all(tags := [_TAG.fullmatch(line.strip()) for line in text.split("\n")]):
            return all([self._takes_tag(tag, block) for tag in filter(None, tags)])  # noqa: C419
        if text[0] == "@" and all(map(_IMPORT.fullmatch, text.split())):
            return True
        if text.startswith("This") and _BOILERPLATE.fullmatch(" ".join(text.split())):
            return True
        if not may_label(block):
            return False
        is_heading = not _ends_in_colon(text)
        if self._above or len(self._leads) >= _DEEPEST or (self._unused and self._is_sibling(text)):
            self._end_leads()
        if is_heading:
            self._bold = []
        # A forbidding label reverses what it reaches, so it reaches no further than its list.
        (self._bold if is_heading and not self._leads and not forbids(text) else self._leads).append(text)
        self._unused.append(block)
        return True

    def _is_sibling(self, text: str) -> bool:
        """Tell whether the label right above labels nothing: it is dressed alike, or it would forbid."""
        above = self._unused[-1].text
        return forbids(above) or (above[0] == "*", _ends_in_colon(above)) == (
            text[0] == "*",
            _ends_in_colon(text),
        )

    def _takes_tag(self, tag: re.Match[str], block: Block) -> bool:
        closes, name, attributes = tag.groups()
        if closes:
            self._end_labels()
            self._tags = [one for one in self._tags if one[0] != name]
        elif name.lower() not in _LAYOUT_TAGS:
            if self._last_closing.get(name, -1) < block.start or len(self._tags) >= _DEEPEST:
                return not attributes  # they could be found nowhere else
            self._tags.append((name, tag[0][:MAX_LABEL]))
        return True

    def _end_labels(self) -> None:
        self._end_leads()
        self._bold = []

    def _end_leads(self) -> None:
        """Drop the lead-ins. A label that found nothing to label is an entry, so that it can be found."""
        for block in self._unused:
            self._entries.append(block)
            if block.text in self._bold:
                self._bold = []
        self._leads, self._unused, self._above = [], [], None

    def _add(self, block: Block) -> None:
        above = self._above
        if above and not _goes_on(above, block):
            self._end_leads()
        leads = (*self._bold, *self._leads)
        if block.kind != HEADING and (leads or self._tags or block.context != block.outer):
            header = block.header and block.header[:MAX_LABEL]
            context = [*(tag for _, tag in self._tags), block.outer, *map(_as_context, leads), header]
            block = block._replace(context=" › ".join(filter(None, context)) or None, leads=leads)
        self._entries.append(block)
        self._unused, self._above = [], block if self._leads else None
        if block.kind == PARAGRAPH and is_lead_in(block.text):  # it says something, and introduces a list too
            self._leads, self._above = [block.text], block


def _goes_on(above: Block, block: Block) -> bool:
    """Tell whether a block goes on with a list or a table, or starts the one that an entry introduces."""
    if above.kind == PARAGRAPH:
        return block.kind in (ITEM, ROW) and is_lead_in(above.text)
    return above.kind == block.kind and (
        block.kind == ITEM or (block.kind == ROW and above.end == block.start)
    )


def _as_context(label: str) -> str:
    """Return a label on one line, ending as `text.headings.lead_in` expects."""
    line = " ".join(label[-MAX_LABEL:].split())
    if len(label) > MAX_LABEL:
        line = "…" + (line.partition(" ")[2] or line)  # not from the middle of a word
    return line if is_lead_in(line) or line.endswith("**") else f"{line}:"
