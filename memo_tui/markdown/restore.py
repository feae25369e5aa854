"""This module puts lines back from an earlier version of a file, as they stood and where they stood."""

from bisect import bisect_right
from collections import Counter
from itertools import accumulate

from memo_tui.files.disk import Disk
from memo_tui.files.draft import Draft
from memo_tui.files.encoding import bare, line_ending, split_lines, with_line_ending
from memo_tui.markdown import splices
from memo_tui.markdown.document import HEADING, Block, Document
from memo_tui.markdown.parser import parse
from memo_tui.model import Splice

Span = tuple[int, int]


def write_as_it_was(path: str, past: Disk, draft: Draft) -> None:
    write(path, past.text(path), past, draft)


def write(path: str, text: str, past: Disk, draft: Draft) -> None:
    """Plan the restored text. A file that is gone or blank comes back with its BOM, if it had one."""
    draft.write(path, text, None if draft.text(path).strip() else past.decoded(path).encoding)


def tidy(path: str, past: Disk, draft: Draft) -> None:
    """Take out what came only with an entry that is gone again: its heading, or its whole file."""
    if not draft.exists(path):
        return
    if past.exists(path):
        write(path, settled(draft.text(path), parse(past.text(path))), past, draft)
    elif all(block.kind == HEADING for block in parse(draft.text(path)).blocks) and "](" not in draft.text(
        path
    ):
        draft.delete(path)


def is_sound(text: str, document: Document, block: Block, replacing: bool) -> bool:
    """Tell whether the text has that block once more, and the document's others as they were."""
    before, after = (
        Counter(b.text for b in side.blocks if b.kind != HEADING) for side in (document, parse(text))
    )
    return (
        set(after - before) <= {block.text}
        and (before - after).total() <= replacing
        and (block.kind == HEADING or after.total() == before.total() + (not replacing))
    )


def first_in_section(document: Document, text: str, section: str | None) -> Splice:
    inside = next((at for at, block in enumerate(document.blocks) if block.section == section), None)
    if inside is None:
        return splices.add(document, text, section)
    return splices.insert_after(document, None, text, first=document.blocks[inside])


def replaced(document: Document, earlier: Document, span: Span, was: Span) -> str:
    text = document.text
    lines = with_line_ending(bare(earlier.text[slice(*was)]), splices.ending_at(text, span[1]))
    return text[: span[0]] + lines + text[span[0] + len(bare(text[slice(*span)])) :]


def inserted(document: Document, earlier: Document, start: int, end: int, not_before: int = 0) -> str:
    """Return the text with a span of the earlier one back in it, under the headings that it had."""
    ending = line_ending(document.text or earlier.text)
    old, new = _Lines(earlier), _Lines(document)
    kept = _survivors(old.lines, new.lines)
    first, last = old.at(start), old.at(end - 1)
    headings = [old.at(heading.start) for heading in earlier.headings]
    top = max((line for line in headings if line < first), default=-1)
    bottom = min((line for line in headings if line > last), default=len(old.lines))
    above = max((line for line in kept if line < first), default=-1)
    below = min((line for line in kept if line > last), default=len(old.lines))
    lines = old.lines[first : last + 1]
    if above >= top or not_before:
        inside = any(block.start < start < block.end for block in earlier.blocks)
        at = 0 if above < 0 else kept[above] + 1 if inside else new.block_around(kept[above])[1]
        at = max(at, new.at(not_before - 1) + 1 if not_before else 0)
    elif below < bottom:  # its heading was reworded
        at = new.block_around(kept[below])[0]
    else:
        following = (new.at(heading.start) for heading in document.headings)
        at = next((line for line in following if line > kept.get(above, -1)), len(new.lines))
        lost = _lost_headings(earlier, old, above, first)
        lines, first = (
            [line for number in lost for line in old.paragraph(number)] + lines,
            min(lost, default=first),
        )
    if document.frontmatter:
        at = max(at, new.at(document.frontmatter[1] - 1) + 1)
    elif earlier.frontmatter and not document.text.strip():
        lines = old.lines[: old.at(earlier.frontmatter[1] - 1) + 1] + lines
    head, tail = new.lines[:at], new.lines[at:]
    gap = 0
    while head and not head[-1].strip():
        head.pop()
        gap += 1
    while tail and not tail[0].strip():
        tail.pop(0)
        gap += 1
    blank_above = old.is_blank(first - 1) or (above >= 0 and old.is_blank(above + 1) and not not_before)
    blank_below = old.is_blank(last + 1) or old.is_blank(below - 1) or (gap and not blank_above)
    before = [""] * bool(head and blank_above)
    after = [""] * bool(tail and blank_below)
    opening = "".join(head) + ending * bool(head and head[-1] == bare(head[-1]))
    return opening + "".join(bare(line) + ending for line in before + lines + after) + "".join(tail)


def settled(text: str, earlier: Document) -> str:
    """Return the earlier text itself once all that differs is blank lines and headings left empty or lost."""
    document = parse(text)
    if [block.text for block in document.blocks] != [block.text for block in earlier.blocks]:
        return text
    had = {line.strip() for line in split_lines(earlier.text)}
    empty = {heading.title for heading in document.headings} - {block.section for block in document.blocks}
    extra = {line.strip() for line in split_lines(text)} - had - {""}
    same_sections = [block.section for block in document.blocks] == [
        block.section for block in earlier.blocks
    ]
    return earlier.text if same_sections and all(line.strip("# ") in empty for line in extra) else text


class _Lines:
    def __init__(self, document: Document) -> None:
        self.lines = split_lines(document.text)
        self._blocks = document.blocks
        self._ends = list(accumulate(map(len, self.lines)))

    def at(self, offset: int) -> int:
        return bisect_right(self._ends, offset)

    def is_blank(self, number: int) -> bool:
        return 0 <= number < len(self.lines) and not self.lines[number].strip()

    def block_around(self, number: int) -> Span:
        spans = ((block.line - 1, block.end_line) for block in self._blocks)
        return next((span for span in spans if span[0] <= number < span[1]), (number, number + 1))

    def paragraph(self, number: int) -> list[str]:
        """Return a heading's line, with its underline and the blank line below."""
        end = number + 1 + (not self.lines[number].lstrip().startswith("#"))
        return self.lines[number : end + self.is_blank(end)]


def _survivors(old: list[str], new: list[str]) -> dict[int, int]:
    """Return where each earlier line that is not blank stands now."""
    from rapidfuzz.distance import Indel

    sides = [[number for number, line in enumerate(lines) if line.strip()] for lines in (old, new)]
    words = [
        [lines[number].strip() for number in side] for lines, side in zip((old, new), sides, strict=True)
    ]
    return {
        sides[0][run.src_start + step]: sides[1][run.dest_start + step]
        for run in Indel.opcodes(*words)
        if run.tag == "equal"
        for step in range(run.src_end - run.src_start)
    }


def _lost_headings(earlier: Document, old: _Lines, above: int, first: int) -> list[int]:
    lost: list[int] = []
    level = 7
    for heading in reversed(earlier.headings):
        if above < old.at(heading.start) < first and heading.level < level:
            lost.insert(0, old.at(heading.start))
            level = heading.level
    return lost
