"""This module reads Markdown as Claude Code does: what it leaves out, and which `@path` is an import."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memo_tui.files.encoding import split_lines
from memo_tui.loading.context import Gap

_FRONTMATTER = re.compile(r"---[ \t]*\r?\n(?:.*?\n)??---[ \t]*(?:\r?\n|\Z)\s*", re.S)
_MARKER = re.compile(r"(?:[-*+]|\d{1,9}[.)])(?:[ \t]{1,4}(?![ \t])|[ \t]|$)")
_QUOTE = re.compile(r"(?: {0,3}> ?)+")
_FENCE = re.compile(r"`{3,}+(?!.*`)|~{3,}")
_HEADING = re.compile(r"#{1,6}(?:\s|$)")
_BLOCK_TAG = re.compile(
    r"</?(?:address|article|aside|blockquote|center|details|div|dl|figure|footer|form|h[1-6]|header|hr|li|main"
    r"|nav|ol|p|pre|script|section|style|summary|table|td|th|tr|ul)(?:[\s>]|/>|$)",
    re.I,
)
_LONE_TAG = re.compile(r"</?[A-Za-z][\w-]*(?:\s[^<>]*)?/?>$")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_NOT_TEXT = re.compile(r"(?<!`)(`+)(?!`).{1,2000}?(?<!`)\1(?!`)|<!--.{0,2000}?-->|</?[A-Za-z][^<>@]*>", re.S)
_WRAPPED = re.compile(
    r"(\*{1,3})(?=[^\s*])([^*]{1,500})(?<=\S)\1|(?<!\w)(_{1,3})(?=[^\s_])(.{1,500}?)(?<=\S)\3(?!\w)"
    r"|\[([^\[\]]{0,500})\]\([^()]{0,500}\)"
)
_IMPORT = re.compile(r"(?<!\S)@((?:[A-Za-z0-9._/-]|~/)(?:[^\s\\]|\\ )*)")


class Block(NamedTuple):
    kind: str  # "text", "item" for the text of a list item, or "comment"
    start: int
    text: str
    in_list: bool = False


def gaps_in(text: str) -> list[Gap]:
    """The frontmatter, and the comments that stand as blocks of their own."""
    body = _body_start(text)
    gaps = [Gap(0, body, "frontmatter is not sent", False)] if body else []
    for block in _blocks(text, body) if "<!--" in text else ():
        if block.kind == "comment" and not block.in_list and "-->" in block.text:
            spans = [found.span() for found in _COMMENT.finditer(block.text)]
            if not _COMMENT.sub("", block.text).strip():
                spans = [(0, len(block.text))]
            gaps += [Gap(block.start + a, block.start + b, "comments are not sent", False) for a, b in spans]
    return gaps


def imports_in(text: str) -> Iterator[tuple[str, ...]]:
    """For each import, the path as written and then without the punctuation that follows it."""
    for block in _blocks(text, _body_start(text)) if "@" in text else ():
        if "@" not in block.text:
            continue
        if block.kind == "comment":
            readings = [_COMMENT.sub("", block.text)]
        else:
            plain = _NOT_TEXT.sub(" ", block.text)
            plain = _WRAPPED.sub(lambda found: f" {found[2] or found[4] or found[5]} ", plain)
            # An item's text is also searched as it was typed, with its code spans.
            readings = [block.text, plain] if block.kind == "item" else [plain]
        for written in (path for reading in readings for path in _IMPORT.findall(reading)):
            path = written.partition("#")[0].replace("\\ ", " ")
            yield path, path.rstrip(".,;:!?)]")


def _body_start(text: str) -> int:
    return found.end() if (found := _FRONTMATTER.match(text)) else 0


def _blocks(text: str, offset: int) -> Iterator[Block]:
    """Paragraphs, headings and comments. Code and other HTML are passed over."""
    items: list[int] = []  # the indent of each open list item's content
    lines: list[str] = []
    kind, start, fence, closed = "", 0, "", False
    for whole in split_lines(text[offset:]):
        at, offset = offset, offset + len(whole)
        if kind == "comment":
            if not closed or not whole.strip("\r\n"):
                lines.append(whole)
                closed = closed or "-->" in whole
                continue
            yield Block(kind, start, "".join(lines), bool(items))
            kind, lines = "", []
        quote = _QUOTE.match(whole)
        line = whole[quote.end() if quote else 0 :].expandtabs(4).rstrip()
        words = line.lstrip(" ")
        indent = len(line) - len(words)
        if fence:
            if not words or not items or indent >= items[-1]:
                fence = "" if words.startswith(fence) and not words.strip(fence[0]) else fence
                continue
            fence = ""
        if kind == "html" and words:
            continue
        base = max((one for one in items if one <= indent), default=0)
        opens = indent - base < 4 and (
            _MARKER.match(words) or _FENCE.match(words) or _HEADING.match(words) or _BLOCK_TAG.match(words)
        )
        if lines and words and not opens and not (words.startswith("<!--") and indent - base < 4):
            lines.append(words)
            continue
        if lines:
            yield Block(kind, start, "\n".join(lines))
        kind, lines, start = "", [], at
        if not words:
            continue
        items = [one for one in items if one <= indent]
        if indent - base >= 4:
            continue
        while marker := _MARKER.match(words):
            indent, words = indent + marker.end(), words[marker.end() :]
            items.append(indent)
        if opening := _FENCE.match(words):
            fence = opening[0]
        elif words.startswith("<!--") and not quote:
            kind, lines, closed = "comment", [words if items else whole], "-->" in words
        elif _BLOCK_TAG.match(words) or _LONE_TAG.match(words):
            kind = "html"
        elif _HEADING.match(words):
            yield Block("text", at, words)
        else:
            kind, lines = "item" if items else "text", [words]
    if lines:
        yield Block(kind, start, ("" if kind == "comment" else "\n").join(lines), bool(items))
