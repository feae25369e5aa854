"""Read a daily log as records: candidates, legacy handoffs and their done lines, notes and headings."""

import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from memo_tui.files.encoding import split_lines, with_line_ending
from memo_tui.markdown.parser import parse
from memo_tui.model import STORED, WAITING
from memo_tui.stores.mem_auto.tags import HANDOFF, TAG, TIME, prefix_of, without_code

CANDIDATE, NOTE, BLOCK, DONE, HEADING = "candidate", "note", "block", "done", "heading"
RESOLUTIONS = ("promoted", "rejected", "expired")
_DEEPEST_BLOCK_END = 3  # a heading down to this level ends a legacy handoff
_COMMENT = re.compile(r"<!--.{0,2000}?-->", re.DOTALL)

Span = tuple[int, int]


class Record(NamedTuple):
    kind: str
    start: int  # whole lines
    end: int
    line: int
    end_line: int
    text: str  # without its bullet, tags and time; a handoff's first line is its task
    status: str = STORED
    time: str | None = None
    open_tags: tuple[Span, ...] = ()  # the word in each `[Candidate]`
    section: str | None = None

    @property
    def task(self) -> str:
        return self.text.partition("\n")[0].strip(" *_#")


class Log:
    def __init__(self, text: str) -> None:
        self.text = text
        self.document = parse(text)
        self.records = tuple(self._record(piece) for piece in _joined(self._pieces()))

    def raw(self, record: Record) -> str:
        return self.text[record.start : record.end]

    def of_kind(self, *kinds: str) -> list[Record]:
        return [record for record in self.records if record.kind in kinds]

    def open_candidates(self) -> list[Record]:
        return [record for record in self.records if record.status == WAITING]

    def _pieces(self) -> Iterator["_Piece"]:
        """Yield the Markdown blocks, cut wherever a tagged line starts: agents do not always leave a gap."""
        units = {h.start: (h.end, h.line, h.level) for h in self.document.headings}
        blocks = {b.start: b for b in self.document.blocks}
        starts = sorted(units.keys() | blocks.keys())
        for start in starts:
            block = blocks.get(start)
            if start in units:
                end, number, level = units[start]
            else:
                end, number, level = blocks[start].end, blocks[start].line, 0
            piece = None
            lines = split_lines(self.text[start:end])
            for line, plain in zip(lines, _without_markup(lines), strict=True):
                if piece is None or (not level and piece.ends_before(plain)):
                    if piece:
                        piece.block_text = None
                        yield piece
                    whole = block.text if block and piece is None else None
                    piece = _Piece(start, number, level, block.section if block else None, whole)
                piece.add(line, plain)
                start += len(line)
                number += 1
            if piece:
                yield piece

    def _record(self, piece: "_Piece") -> Record:
        raw = self.text[piece.start : piece.end]
        end_line = piece.line + len(split_lines(raw)) - 1
        record = Record(piece.kind, piece.start, piece.end, piece.line, end_line, "", section=piece.section)
        prefix = prefix_of(raw)
        if piece.kind == CANDIDATE:
            return _candidate(record, raw, "".join(piece.plain), prefix.end())
        if marker := piece.marker:
            return record._replace(text=_words(raw[marker.end() :]), time=marker["time"])
        return record._replace(text=piece.block_text or _words(raw[prefix.end() :]))


class _Piece:
    """A piece is a run of lines that will become a record, or part of one."""

    def __init__(
        self, start: int, line: int, level: int, section: str | None, block_text: str | None
    ) -> None:
        self.start = self.end = start
        self.line = line
        self.level = level  # of a heading, else 0
        self.section = section
        self.block_text = block_text  # while it is exactly one Markdown block
        self.kind = HEADING if level and block_text is None else NOTE
        self.plain: list[str] = []
        self.marker: re.Match[str] | None = None
        self._indent = 0
        self._length = 0

    def add(self, line: str, plain: str) -> None:
        if not self.plain:
            prefix = prefix_of(plain)
            self._indent = len(prefix["indent"])
            if marker := HANDOFF.match(plain, prefix.end()):
                self.kind, self.marker = DONE if marker["done"] else BLOCK, marker
        if not self.marker and TAG.search(plain):
            self.kind = CANDIDATE
        self.plain.append(plain)
        self._length += len(line)
        if line.strip():
            self.end = self.start + self._length

    def ends_before(self, plain: str) -> bool:
        prefix = prefix_of(plain)
        beside = len(prefix["indent"]) <= self._indent
        if HANDOFF.match(plain, prefix.end()) or (beside and prefix["bullet"]):
            return True
        if self.kind == DONE and beside and plain.strip():
            return True
        if not TAG.search(plain):
            return False
        words = TIME.sub("", plain[prefix.end() :]).lstrip()
        if not TAG.sub("", words).strip():
            return False  # a marker on a line of its own belongs to what stands above it
        return bool(prefix["bullet"] or self.marker or (beside and TAG.match(words)))

    def takes(self, following: "_Piece") -> bool:
        if following.kind not in (NOTE, HEADING):
            return False
        if self.kind == BLOCK:
            return not 0 < following.level <= _DEEPEST_BLOCK_END
        return self.kind == CANDIDATE and self.level > 0 and not following.level


def _joined(pieces: Iterator[_Piece]) -> list[_Piece]:
    """Join a handoff, or a tagged heading, with the untagged pieces below it."""
    joined: list[_Piece] = []
    for piece in pieces:
        if joined and joined[-1].takes(piece):
            joined[-1].end = piece.end
        elif piece.end > piece.start:
            joined.append(piece)
    return joined


def _without_markup(lines: list[str]) -> list[str]:
    plain = list(without_code(lines))
    if "-->" not in (whole := "".join(plain)):
        return plain
    whole = _COMMENT.sub(lambda comment: "\0" * len(comment.group()), whole)
    start = 0
    for number, line in enumerate(lines):
        plain[number] = whole[start : start + len(line)]
        start += len(line)
    return plain


def _candidate(record: Record, raw: str, plain: str, start: int) -> Record:
    tags = list(TAG.finditer(plain))
    words = [tag["word"].lower() for tag in tags]
    status = next((word for word in RESOLUTIONS if word in words), WAITING)
    cuts = [tag.span() for tag in tags]
    time = next(filter(None, (tag["time"] for tag in tags)), None)
    if time is None and (found := _own_time(plain, start)):
        time = found["time"]
        cuts = sorted([*cuts, found.span()])
    parts = []
    for cut_start, cut_end in cuts:
        parts.append(raw[start:cut_start])
        start = cut_end + (raw[cut_end : cut_end + 1] in (" ", "\xa0"))
    return record._replace(
        text=_words("".join(parts) + raw[start:]),
        status=status,
        time=time,
        open_tags=tuple(
            (record.start + tag.start("word"), record.start + tag.end("word"))
            for tag, word in zip(tags, words, strict=True)
            if word == CANDIDATE
        ),
    )


def _own_time(plain: str, start: int) -> re.Match[str] | None:
    """Find a time before the entry's words, or at the end of a line. Any other is part of the text."""
    plain = TAG.sub(lambda tag: " " * len(tag.group()), plain)
    if leading := TIME.match(plain, len(plain) - len(plain[start:].lstrip())):
        return leading
    for found in TIME.finditer(plain):
        if plain[found.end() : found.end() + 80].lstrip(" \t.")[:1] in ("", "\r", "\n"):
            return found
    return None


def _words(raw: str) -> str:
    first, _, rest = with_line_ending(raw).partition("\n")
    return f"{first.strip()}\n{textwrap.dedent(rest)}".strip()
