"""Split the change to one file into facts, each of which can be accepted or declined alone."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from rapidfuzz.fuzz import ratio

from memo_tui.markdown.document import Block
from memo_tui.markdown.parser import parse

_ALIKE = 60  # of 100, for a line that is reworded and not swapped for another
_LOOK_AHEAD = 20


class Row(NamedTuple):
    sign: str  # a space, `-` or `+`
    text: str
    old: int  # its line before, from 1, or 0
    new: int
    rewords: bool = False  # it takes the place of the row above


class Fact(NamedTuple):
    rows: frozenset[int]  # with the new headings and blank lines that it needs, which others may need too
    text: str  # what the file will say; empty for a removal
    before: str
    block: Block | None  # in the new text, when the fact is exactly one
    headings: tuple[str, ...]  # the new ones that come with it


class Proposal:
    """A proposal is one file's lines as they are, and as a patch would have them."""

    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        self.old, self.new = list(old), list(new)
        self._rows = list(_aligned(old, new))
        self.facts = _facts(self._rows, _blocks(old), _blocks(new))

    def accepted(self, fact: Fact) -> list[str]:
        """Return the file's lines with this fact alone applied."""
        rows = enumerate(self._rows)
        return [row.text for at, row in rows if row.sign != ("-" if at in fact.rows else "+")]

    def declined(self, fact: Fact) -> list[str]:
        """Return what the patch would make of the file without this fact."""
        own = fact.rows.difference(*(other.rows for other in self.facts if other is not fact))
        return [row.text for at, row in enumerate(self._rows) if row.sign != ("+" if at in own else "-")]


def _aligned(old: Sequence[str], new: Sequence[str]) -> Iterator[Row]:
    for tag, i, old_end, j, new_end in SequenceMatcher(None, old, new).get_opcodes():
        for at in range(i, old_end):
            if tag == "equal":
                yield Row(" ", old[at], at + 1, (j := j + 1))
                continue
            near = [k for k in range(j, min(new_end, j + _LOOK_AHEAD)) if old[at].strip() and new[k].strip()]
            best = max(near, key=lambda k: ratio(old[at], new[k]), default=None)
            if best is None or ratio(old[at], new[best]) < _ALIKE:
                yield Row("-", old[at], at + 1, 0)
                continue
            yield from (Row("+", new[k], 0, k + 1) for k in range(j, best))
            yield from (Row("-", old[at], at + 1, 0), Row("+", new[best], 0, (j := best + 1), True))
        yield from (Row("+", new[k], 0, k + 1) for k in range(j, new_end))


def _blocks(lines: Sequence[str]) -> dict[int, Block]:
    text = "".join(line.replace("\r", " ") + "\n" for line in lines)
    return {line: block for block in parse(text).blocks for line in range(block.line, block.end_line + 1)}


def _groups(rows: Sequence[Row], old: dict[int, Block], new: dict[int, Block]) -> list[list[int]]:
    """Return the rows of each thing that changes: an entry with what it replaces, or loose lines."""
    leader = list(range(len(rows)))

    def top(at: int) -> int:
        while leader[at] != at:
            leader[at] = leader[leader[at]]
            at = leader[at]
        return at

    firsts: dict[tuple[str, int], int] = {}
    was_loose = False
    for at, row in enumerate(rows):
        keys = [
            (side, block.line) for side, block in (("-", old.get(row.old)), ("+", new.get(row.new))) if block
        ]
        is_loose = not keys and row.sign != " " and bool(row.text.strip()) and not _level(row.text)
        partners = [firsts.setdefault(key, at) for key in keys]
        for other in (*partners, at - 1) if row.rewords or (is_loose and was_loose) else partners:
            leader[top(at)] = top(other)
        was_loose = is_loose
    groups: dict[int, list[int]] = {}
    for at in range(len(rows)):
        groups.setdefault(top(at), []).append(at)
    return [one for one in groups.values() if any(rows[at].sign != " " for at in one)]


def _facts(rows: Sequence[Row], old: dict[int, Block], new: dict[int, Block]) -> list[Fact]:
    groups = [one for one in _groups(rows, old, new) if any(rows[at].text.strip() for at in one)]
    if not groups:
        changed = frozenset(at for at, row in enumerate(rows) if row.sign != " ")
        return [Fact(changed, "(blank lines only)", "", None, ())] if changed else []
    alone = {one[0] for one in groups if len(one) == 1 and rows[one[0]].sign == "+"}
    above: list[tuple[int, ...]] = []  # for each row, the new headings that it stands under
    path: list[int] = []
    for at, row in enumerate(rows):
        if row.new and row.new not in new and (level := _level(row.text)):
            path = [*(one for one in path if _level(rows[one].text) < level), at]
        above.append(tuple(one for one in path if one in alone and one != at) if row.sign == "+" else ())
    needed = {heading for one in groups for at in one for heading in above[at]}
    facts = []
    for group in (one for one in groups if one[0] not in needed):
        headings = sorted({heading for at in group for heading in above[at]})
        own = {at for at in (*group, *headings) if rows[at].sign != " "}
        block, text = _said([(rows[at].text, new.get(rows[at].new)) for at in group if rows[at].new])
        before = _said([(rows[at].text, old.get(rows[at].old)) for at in group if rows[at].old])[1]
        titles = tuple(rows[at].text for at in headings)
        facts.append(
            Fact(frozenset(own.union(*(_blanks(rows, at) for at in own))), text, before, block, titles)
        )
    taken = frozenset().union(*(fact.rows for fact in facts))
    rest = {at for at, row in enumerate(rows) if row.sign != " "} - taken
    return [*facts[:-1], facts[-1]._replace(rows=facts[-1].rows | rest)]


def _blanks(rows: Sequence[Row], at: int) -> Iterator[int]:
    """Yield the blank lines that come or go beside a row. A blank that goes belongs to the row above it."""
    for step in (1, -1) if rows[at].sign == "+" else (1,):
        near = at + step
        while 0 <= near < len(rows) and rows[near].sign == rows[at].sign and not rows[near].text.strip():
            yield near
            near += step


def _said(lines: Sequence[tuple[str, Block | None]]) -> tuple[Block | None, str]:
    block = lines[0][1] if lines and all(one is lines[0][1] for _, one in lines) else None
    return block, block.text if block else "\n".join(text for text, _ in lines).strip()


def _level(line: str) -> int:
    marks = line.partition(" ")[0]
    return len(marks) if marks and not marks.strip("#") else 0
