"""This module styles Markdown. In a pane every character stays as it was written, so nothing can hide."""

import re
from collections.abc import Iterator
from functools import lru_cache

from textual.content import Content, Span

from memo_tui.text.display import visible
from memo_tui.text.fences import FENCE
from memo_tui.tui.views import styled

_MOST_SPANS = 600  # laying out costs more with each, so the far end of a dense note stays plain
_START = re.compile(
    r" *(?:(?P<heading>#{1,6} .*)|(?P<rule>[-*_=|][-*_=|: ]{2,}$)"
    r"|(?P<marker>>|(?:[-*+•]|\d{1,9}[.)]) (?:\[[ xX]\])?))"
)
_INLINE = re.compile(
    r"(?P<code>`[^`]{1,200}`)"
    r"|(?P<bold>\*\*[^\s*](?:[^*]{0,300}[^\s*])?\*\*)"
    r"|(?P<italic>(?<![\w*/])\*[^\W_](?:[^*`]{0,200}[^\s*`/])?\*(?![\w*]))"
    r"|(?P<link>\[[^\[\]]{1,200}\]\([^()\s]{1,300}\)|\[\[[^\[\]]{1,200}\]\])"
)
_FENCE_MARK = re.compile(r"(?<!\S)```+[\w+-]*(?: |$)")
_STYLES = {
    "heading": f"bold {styled.ACCENT}",
    "rule": styled.MUTED,
    "marker": styled.PRIMARY,
    "code": styled.SECONDARY,
    "bold": "bold",
    "italic": "italic",
    "link": styled.PRIMARY,
}


def markdown(text: str, style: str = "", whole: str | None = None) -> Content:
    """Style a text, or some lines of the text `whole`, which tells whether they are code."""
    shown, code = (
        visible(text[: styled.LONGEST_TEXT]),
        _fenced(text[: styled.LONGEST_TEXT] if whole is None else whole),
    )
    spans = [Span(0, len(shown), style)] if style else []
    at = 0
    for line in shown.split("\n"):
        if len(spans) >= _MOST_SPANS:
            break
        found = [(0, len(line), "code")] if line in code else _marks(line)
        spans += (Span(at + start, at + end, _STYLES[kind]) for start, end, kind in found if start < end)
        at += len(line) + 1
    return Content(shown, spans[:_MOST_SPANS]).append_text(styled.rest(text), styled.MUTED)


def without_marks(line: str) -> Content:
    """Style a line for a narrow row, and leave out its marks. The pane beside it has every character."""
    parts: list[str | tuple[str, str]] = []
    at = 0
    for found in _INLINE.finditer(line := _FENCE_MARK.sub("", visible(line))):
        kind = found.lastgroup or ""
        words = found[0].partition("](")[0].strip("[]") if kind == "link" else found[0].strip(found[0][0])
        parts += line[at : found.start()], (words.replace("`", ""), _STYLES[kind])
        at = found.end()
    return Content.assemble(*parts, line[at:])


def without_stars(line: str) -> str:
    """Leave the marks of bold text out of a row. Those inside code stay."""
    if "**" not in line:
        return line
    return _INLINE.sub(lambda found: found[0][2:-2] if found.lastgroup == "bold" else found[0], line)


def _marks(line: str) -> Iterator[tuple[int, int, str]]:
    start = _START.match(line)
    for found in filter(None, (start, *_INLINE.finditer(line, start.end() if start else 0))):
        kind = found.lastgroup or ""
        yield *found.span(kind), kind


@lru_cache(maxsize=2)  # a folded text asks for each of its lines
def _fenced(text: str) -> frozenset[str]:
    """Return the lines that stand in a fence, as they are shown."""
    lines, fence = [], ""
    for line in visible(text).split("\n") if "```" in text or "~~~" in text else ():
        found = FENCE.match(line)
        if fence or found:
            lines.append(line)
        if found and not fence:
            fence = found[1]
        elif found and found[1].startswith(fence) and not line[found.end() :].strip():
            fence = ""
    return frozenset(lines)
