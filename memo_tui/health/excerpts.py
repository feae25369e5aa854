"""An excerpt is one passage together with its entry. Findings and fixes are about excerpts."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from memo_tui.analysis.secrets.scan import MASK
from memo_tui.markdown.document import FENCE, ITEM
from memo_tui.markdown.lines import ITEM_MARKER
from memo_tui.markdown.parser import parse
from memo_tui.markdown.passages import Passage, passages
from memo_tui.model import MAX_TEXT_BYTES, Entry, EntryAction, PassageEdit
from memo_tui.text.headings import labels


class Excerpt(NamedTuple):
    """An excerpt is one passage of an entry, with the edits that touch nothing else."""

    entry: Entry
    passage: Passage
    is_whole: bool  # the entry has no other passage
    has_children: bool = False  # bullets or a fence stand under it, and would lose their meaning without it
    is_generated: bool = False  # another program writes it, and would undo any fix

    @property
    def text(self) -> str:
        return self.passage.text

    @property
    def line(self) -> int | None:
        return self.entry.line and self.passage.line

    @property
    def headings(self) -> list[str]:
        """These are all that it stands under, outermost first. The context of a note only describes it."""
        entry = self.entry
        return [*labels(entry.section, None if entry.summary else entry.context), *self.passage.headings]

    @property
    def shown(self) -> Entry:
        """This is the entry for a finding, with the passage marked unless it is the whole text."""
        if self.text == self.entry.text:
            return self.entry
        under = " › ".join(self.passage.headings) or None
        return self.entry._replace(passage=self.text, matched_at=self.line, passage_under=under)

    @property
    def identities(self) -> tuple[str, str, str]:
        """These are its own text, that of the outermost block around it, and that of its entry."""
        whole = self.entry.text
        if self.is_whole:
            return whole, whole, whole
        blocks = _blocks(whole)
        around = (text for start, end, text in blocks if start <= self.passage.start < end)
        return self.text, next(around, whole), whole

    def code_lines(self) -> Iterator["Excerpt"]:
        """Yield each command of a fence as an excerpt of its own. A backslash joins a line to the next."""
        passage = self.passage
        lines = self.entry.text[passage.start : passage.end].rstrip("\n").split("\n")
        if len(lines) == 3:
            yield self._replace(passage=passage._replace(text=lines[1].strip()))
            return
        start = end = passage.start + len(lines[0]) + 1
        first = 1
        for at, line in enumerate(lines[1:-1], 1):
            end += len(line) + 1
            if line.endswith("\\") and at < len(lines) - 2:
                continue
            if text := " ".join(part.strip().removesuffix("\\") for part in lines[first : at + 1]).strip():
                top, bottom = (min(passage.line + offset, passage.end_line) for offset in (first, at))
                own = Passage(FENCE, text, passage.headings, start, end, top, bottom)
                yield self._replace(passage=own, is_whole=False, has_children=False)
            start, first = end, at + 1

    def unchanged(self) -> PassageEdit:
        """Return the edit that changes nothing, and is refused unless the passage still stands."""
        text = self.entry.text
        start, end = (0, len(text)) if self.is_whole else (self.passage.start, self.passage.end)
        old = tuple(text[start:end].removesuffix("\n").split("\n"))
        return PassageEdit(self.entry, text.count("\n", 0, start), old, old)

    def removal(self) -> PassageEdit | None:
        """Return the edit that forgets it, or None where it cannot go alone."""
        needed = EntryAction.FORGET if self.is_whole else EntryAction.EDIT
        if self.has_children or not self._allows(needed):
            return None
        return self.unchanged()._replace(new=())

    def rewritten(self, source: str) -> PassageEdit | None:
        """Return the edit that puts other lines in place of `source_lines`, or None where it is read-only."""
        if MASK in source or not self._allows(EntryAction.EDIT):
            return None
        return self.unchanged()._replace(new=tuple(source.split("\n")))

    def reworded(self, text: str) -> PassageEdit | None:
        """Return the edit that gives it another text, under the same bullet and indent."""
        if self.is_whole and self.text == self.entry.text:
            return self.rewritten(text)
        source, passage = self.source_lines, self.passage
        own = self.entry.text[passage.start : passage.end].removesuffix("\n")
        indent = len(own) - len(own.lstrip())
        bullet = ITEM_MARKER.match(own.lstrip()) if passage.kind == ITEM else None
        lead = own[: indent + (bullet.end() if bullet else 0)]
        return self.rewritten(source.replace(own, lead + text.replace("\n", "\n" + " " * len(lead)), 1))

    @property
    def source_lines(self) -> str:
        """These are the lines that an edit replaces, with their bullet and indent."""
        return "\n".join(self.unchanged().old)

    def _allows(self, action: EntryAction) -> bool:
        fits = self.is_whole or len(self.entry.text) <= MAX_TEXT_BYTES
        return action in self.entry.actions and fits and not self.is_generated


def excerpts_of(entry: Entry) -> list[Excerpt]:
    """Return an entry's passages in order."""
    found = passages(entry)
    if len(found) == 1:
        return [Excerpt(entry, found[0], True)]
    leads = [_leads(entry, one, following) for one, following in pairwise(found)]
    return [Excerpt(entry, one, False, lead) for one, lead in zip(found, (*leads, False), strict=True)]


def _leads(entry: Entry, passage: Passage, following: Passage) -> bool:
    """Return whether the next passage belongs to this one. An entry that is a bullet has lost its marker."""
    heads_a_bullet = (
        passage.start == 0 and passage.kind != ITEM and not entry.summary and following.kind == ITEM
    )
    introduces = passage.text.rstrip("*_ ").endswith((":", "：")) and following.headings == passage.headings
    is_parent = passage.kind == ITEM and _indent(entry, following) > _indent(entry, passage)
    return is_parent or introduces or (heads_a_bullet and following.start == passage.end)


def _indent(entry: Entry, passage: Passage) -> int:
    start = entry.text[passage.start : passage.start + 80]
    return len(start) - len(start.lstrip())


@lru_cache(maxsize=8)
def _blocks(text: str) -> list[tuple[int, int, str]]:
    return [(block.start, block.end, block.text) for block in parse(text).blocks]
