"""This module cuts a text into pieces that hold every word of it, and joins pieces into a text again."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from memo_tui.files.encoding import bare, line_ending, split_lines, with_line_ending
from memo_tui.markdown import generated
from memo_tui.markdown.document import Document
from memo_tui.markdown.parser import parse
from memo_tui.text.headings import labels

# Every kind but BLOCK is a frame: it says something about the blocks around it.
BLOCK, HEADING, COMMENT, FRONTMATTER, OTHER = "block", "heading", "comment", "frontmatter", "other"
_MARKER = re.compile(r"(?:[-*+•]|\d{1,9}[.)]) ")
_INDEX_LINE = re.compile(r"[\W\d]{0,8}?\[[^\n]*?\]\(<?([^():<>\n]+\.md)[#>) ]", re.IGNORECASE)
_WRAPPED_QUOTE = re.compile(r"[\r\n][ \t]*>")


class Piece(NamedTuple):
    """A piece is whole lines: a bullet, a paragraph, a heading, a comment, or whatever else is left."""

    kind: str
    raw: str
    gap: str  # the blank lines or the separator above it
    key: str  # its words, which neither wrapping nor white space changes
    line: int
    end_line: int
    level: int = 0  # of a heading
    under: tuple[str, ...] = ()  # the headings and the lead-in above a block, outermost first
    generator: str | None = None  # the name of the generated block that it lies in

    @property
    def marker(self) -> str:
        """Return its bullet or number, with the space after it."""
        return found[0] if self.kind == BLOCK and (found := _MARKER.match(self.key)) else ""

    @property
    def words(self) -> str:
        return self.key[len(self.marker) :]

    @property
    def points_to(self) -> str | None:
        """Return the Markdown file that it starts by linking to, as a line of an index does."""
        return found[1] if (found := _INDEX_LINE.match(self.words[:2000])) else None


class Cut(NamedTuple):
    """A cut is a text with its pieces. `separator` is the line between entries, if it is not Markdown."""

    text: str
    pieces: tuple[Piece, ...]
    separator: str

    @property
    def keys(self) -> list[str]:
        return [piece.key for piece in self.pieces]


class _Span(NamedTuple):
    first: int
    last: int
    kind: str
    level: int = 0
    under: tuple[str, ...] = ()


@lru_cache(maxsize=8)  # one decision asks several times
def cut(text: str, separator: str = "") -> Cut:
    lines = split_lines(text)
    offsets = [0, *accumulate(map(len, lines))]
    document = None if separator else parse(text)
    spans = _markdown(document, lines, offsets) if document else _separated(lines, separator)
    blocks = generated.parts(document) if document else []
    pieces, end = [], 0
    for first, last, kind, level, under in spans:
        while last > first and not lines[last].strip():
            last -= 1
        start = offsets[first]
        raw = text[start : offsets[last + 1]]
        name = next((_name(block.notice) for block in blocks if block.start <= start < block.end), None)
        gap, end = text[end:start], start + len(raw)
        pieces.append(Piece(kind, raw, gap, _key(raw, kind), first + 1, last + 1, level, under, name))
    return Cut(text, tuple(pieces), separator)


def _key(raw: str, kind: str) -> str:
    if kind == FRONTMATTER:  # in YAML, line breaks and indents have a meaning
        return "\n".join(line.rstrip() for line in split_lines(raw) if line.strip())
    return " ".join((_WRAPPED_QUOTE.sub(" ", raw) if raw.lstrip().startswith(">") else raw).split())


def _name(notice: str) -> str:
    """Return a notice without its versions, dates and hashes, which change with every run."""
    return " ".join(word for word in notice.split() if not re.search(r"\d", word))[:200] or "generated"


def _markdown(document: Document, lines: list[str], offsets: list[int]) -> Iterator[_Span]:
    """Yield what the parser found, and the lines between, so that no way of parsing can hide a line."""
    found = [
        *((*span, FRONTMATTER, 0, ()) for span in filter(None, [document.frontmatter])),
        *((one.start, one.end, HEADING, one.level, ()) for one in document.headings),
        *((*span, COMMENT, 0, ()) for span in document.comments),
        *((b.start, b.end, BLOCK, 0, tuple(labels(b.section, b.context))) for b in document.blocks),
    ]
    starts: dict[int, _Span] = {}
    for start, end, kind, level, under in found:
        first, last = bisect_right(offsets, start) - 1, bisect_right(offsets, end - 1) - 1
        starts.setdefault(first, _Span(first, max(first, last), kind, level, under))
    at = 0
    while at < len(lines):
        if lines[at].strip():
            span = starts.get(at)
            if span is None:
                last = at
                while last + 1 < len(lines) and lines[last + 1].strip() and last + 1 not in starts:
                    last += 1
                span = _Span(at, last, OTHER)
            yield span
            at = span.last
        at += 1


def _separated(lines: list[str], separator: str) -> Iterator[_Span]:
    """Yield the entries, and each separator that does not lead from one entry to the next."""
    filled = [at for at, line in enumerate(lines) if line.strip()]
    is_text = [lines[at].strip() != separator for at in filled] + [False]
    first = None
    for number, at in enumerate(filled):
        if is_text[number]:
            first = at if first is None else first
            if not is_text[number + 1]:
                yield _Span(first, at, BLOCK)
                first = None
        elif not (is_text[number - 1] and is_text[number + 1]):
            yield _Span(at, at, OTHER)


def join(pieces: Sequence[Piece], *sources: Cut) -> str:
    """Return a text of pieces from these sources, spaced and ended like the first source where possible."""
    pieces = sorted(pieces, key=lambda piece: piece.kind != FRONTMATTER)
    keys = [piece.key for piece in pieces]
    model = next((source for source in sources if source.pieces), None)
    if not (pieces and model):
        return ""
    if model.keys == keys:
        return model.text
    text = _joined(pieces, model, sources, apart=False)
    # A piece can run into its new neighbour, as a paragraph does into the bullet above it.
    return text if cut(text, model.separator).keys == keys else _joined(pieces, model, sources, apart=True)


def _joined(pieces: Sequence[Piece], model: Cut, sources: Sequence[Cut], *, apart: bool) -> str:
    ending, own = line_ending(model.text), set(model.pieces)
    gaps = {(a.key, b.key): b.gap for source in reversed(sources) for a, b in pairwise(source.pieces)}
    below = {a: b for source in sources for a, b in pairwise(source.pieces)}
    top = model.pieces[0].gap
    if apart and pieces[0].key.startswith("---"):  # in the first line, a rule would open frontmatter
        top = top or ending
    parts = [top if pieces[0].kind != FRONTMATTER else ""]
    for above, piece in zip((None, *pieces), pieces, strict=False):
        if above and piece in own and below.get(above) == piece:
            parts.append(piece.gap)
        elif above:
            gap = gaps.get((above.key, piece.key))
            if gap is None or (apart and not gap):
                gap = _new_gap(above, below.get(above), piece, model.separator, apart)
            parts.append(with_line_ending(gap, ending))
        raw = piece.raw if piece in own else with_line_ending(piece.raw, ending)
        parts.append(raw if raw != bare(raw) else raw + ending)
    text, last = "".join(parts), model.pieces[-1]
    if last.raw == bare(last.raw):
        return bare(text)
    return text + "".join(split_lines(model.text)[last.end_line :])


def _new_gap(above: Piece, follower: Piece | None, piece: Piece, separator: str, apart: bool) -> str:
    if separator:
        return f"{separator}\n" if above.kind == piece.kind == BLOCK else ""
    if above.marker and piece.marker:  # a list stays loose or tight
        return follower.gap if follower and follower.marker else ""
    if above.key.startswith("|") and piece.key.startswith("|") and piece.kind == BLOCK:  # a table's row
        return ""
    if above.kind != BLOCK and piece.kind != HEADING and follower and not apart:
        return follower.gap
    return piece.gap or "\n"
