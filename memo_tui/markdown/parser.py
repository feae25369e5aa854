"""This module parses any text into a Document, in one pass over its lines."""

from itertools import accumulate

from memo_tui.files.encoding import split_lines
from memo_tui.markdown import frontmatter
from memo_tui.markdown.dates import leading_date
from memo_tui.markdown.document import (
    FENCE,
    HEADING,
    ITEM,
    PARAGRAPH,
    PARAGRAPH_INDENT,
    QUOTE,
    ROW,
    Block,
    Document,
    Fault,
    Heading,
    Unclosed,
)
from memo_tui.markdown.lines import (
    CONFLICT_MARKER,
    HEADING_MARKER,
    ITEM_MARKER,
    LONE_TAG,
    closes_fence,
    dedented,
    fence_of,
    heading_title,
    is_lead_in,
    is_rule,
    is_sentence,
    is_table_divider,
    underline_level,
    width,
)

MAX_LABEL = 300  # a heading or lead-in is repeated in every entry below it
_MARKS = frozenset("-*+•_#><=|`~0123456789")  # a line that starts with anything else is plain text
_CHILD_INDENT = 2


def parse(text: str) -> Document:
    return _Parser(text).run()


class _Parser:
    """This class holds the state of one parse.

    Methods take the index of a line, and those that consume lines return the index of their last.
    """

    def __init__(self, text: str) -> None:
        whole = split_lines(text)
        self.text = text
        self.offsets = [0, *accumulate(map(len, whole))]
        self.lines = [line.rstrip("\r\n") for line in whole]
        self.blocks: list[Block] = []
        self.headings: list[Heading] = []
        self.comments: list[tuple[int, int]] = []
        self.faults: list[Fault] = []
        self.unclosed: Unclosed | None = None
        self.outline: list[Heading] = []
        self.section: str | None = None
        self.outer: str | None = None
        self.list_context: str | None = None
        self.childless: tuple[int, int, str] | None = None  # a heading with nothing below it so far
        self.in_conflict = False

    def run(self) -> Document:
        matter = frontmatter.read(self.text)
        if matter.fault:
            self.faults.append(Fault(1, f"the frontmatter is skipped: {matter.fault}"))
        lines, at = self.lines, matter.body_line - 1
        while at < len(lines):
            if lines[at].strip():
                at = self._top_level(at)
            at += 1
        self._settle_heading()
        return Document(
            self.text,
            tuple(self.blocks),
            tuple(self.headings),
            tuple(self.comments),
            (0, matter.body_start) if matter.body_start else None,
            tuple(self.faults),
            self.unclosed,
        )

    def _top_level(self, at: int) -> int:
        line = self.lines[at]
        content = line.lstrip(" \t")
        indent = line[: len(line) - len(content)]
        if content[0] not in _MARKS:
            return self._prose(at, indent, content)
        if content.startswith("</") and LONE_TAG.match(content):
            return self._add(PARAGRAPH, [content], at, at, indent)
        if (found := HEADING_MARKER.match(content)) and width(indent) < PARAGRAPH_INDENT:
            title = heading_title(content[found.end() :])
            return self._heading(at, at, len(found.group(1)), title, indent + found.group())
        if is_rule(content):
            self.list_context = self.outer
            return at
        if found := ITEM_MARKER.match(content):
            return self._item(at, indent, found.group(1), indent + found.group())
        if self._is_conflict_marker(line):
            return self._conflict(at)
        if content.startswith("<!--"):
            return self._comment(at, indent)
        if content[0] == ">":
            return self._quote(at, indent)
        if fence_of(content):
            last = self._extent(at, self._through(at, content), width(indent) + PARAGRAPH_INDENT)
            return self._add(FENCE, dedented(self.lines[at : last + 1], width(indent)), at, last, indent)
        return self._prose(at, indent, content)

    def _prose(self, at: int, indent: str, content: str) -> int:
        if "|" in content and self._starts_table(at):
            return self._table(at)
        below = self.lines[at + 1] if at + 1 < len(self.lines) else ""
        if below and (level := underline_level(below)) and not self._is_conflict_marker(below):
            return self._heading(at, at + 1, level, content.strip(), indent)
        return self._paragraph(at, at, indent)

    def _paragraph(self, at: int, through: int, indent: str) -> int:
        nest = width(indent) + PARAGRAPH_INDENT
        last = self._extent(at, through, nest)
        self._add(PARAGRAPH, self._own_lines(at, last, indent, nest), at, last, indent)
        if is_lead_in(text := self.blocks[-1].text):
            self.list_context = _joined(self.outer, " ".join(text[-MAX_LABEL:].split()))
        return last

    def _item(self, at: int, indent: str, bullet: str, marker: str) -> int:
        last = self._extent(
            at, self._through(at, self.lines[at][len(marker) :]), width(indent) + _CHILD_INDENT
        )
        own = self._own_lines(at, last, marker, max(width(indent + bullet), width(indent) + _CHILD_INDENT))
        return self._add(ITEM, own, at, last, marker)

    def _quote(self, at: int, indent: str) -> int:
        last = self._extent(at, at, width(indent) + PARAGRAPH_INDENT, quoted=True)
        own = [
            line.lstrip(" \t")[1:].removeprefix(" ") if line.lstrip(" \t").startswith(">") else line
            for line in self.lines[at : last + 1]
        ]
        return self._add(QUOTE, own, at, last, indent + "> ")

    def _table(self, at: int) -> int:
        header = self.lines[at].strip()
        last = at + 1
        while last + 1 < len(self.lines) and "|" in (line := self.lines[last + 1]):
            content = line.lstrip(" \t")
            if self._starts_block(line, content):
                break
            last += 1
            self._add(ROW, [content], last, last, line[: len(line) - len(content)], header)
        return last

    def _heading(self, at: int, last: int, level: int, title: str, marker: str) -> int:
        outline = self.outline
        if self.childless and level <= outline[-1].level:
            self._settle_heading()
        while outline and outline[-1].level >= level:
            outline.pop()
        self.outer = self.list_context = " › ".join([outer.title[:MAX_LABEL] for outer in outline]) or None
        self.section = title[:MAX_LABEL] or None
        outline.append(Heading(level, title, self.offsets[at], self.offsets[last + 1], at + 1))
        self.headings.append(outline[-1])
        self.childless = (at, last, marker)
        return last

    def _settle_heading(self) -> None:
        """Make an entry of a heading that is a whole sentence and turns out to have nothing below it."""
        if self.childless and is_sentence(title := self.outline[-1].title):
            outer = [heading.title[:MAX_LABEL] for heading in self.outline[:-1]]
            self.section, self.outer = (outer[-1] if outer else None), " › ".join(outer[:-1]) or None
            self._add(HEADING, [title], *self.childless)

    def _comment(self, at: int, indent: str) -> int:
        last, rest = self._comment_end(at, self.lines[at][len(indent) :])
        if rest:  # words after the comment must stay findable
            return self._paragraph(at, last, indent)
        self.comments.append((self.offsets[at], self.offsets[last + 1]))
        return last

    def _conflict(self, at: int) -> int:
        line = self.lines[at]
        if not self.in_conflict:
            self.faults.append(Fault(at + 1, "it has git conflict markers; resolve the conflict", True))
        self.in_conflict = line[0] != ">"
        return at

    def _add(
        self, kind: str, own: list[str], at: int, last: int, marker: str, header: str | None = None
    ) -> int:
        if kind != ITEM:
            self.list_context = self.outer
        if text := "\n".join(own).strip():
            start, end = self.offsets[at], self.offsets[last + 1]
            context = _joined(self.outer, header[:MAX_LABEL]) if header else self.list_context
            self.blocks.append(
                Block(
                    kind,
                    text,
                    start,
                    end,
                    at + 1,
                    last + 1,
                    marker,
                    self.section,
                    context,
                    leading_date(text),
                    self.outer,
                    header,
                )
            )
            self.childless = None
        return last

    def _own_lines(self, at: int, last: int, marker: str, indent: int) -> list[str]:
        first = self.lines[at][len(marker) :]
        return [first] if last == at else [first, *dedented(self.lines[at + 1 : last + 1], indent)]

    # How far a block reaches

    def _extent(self, first: int, last: int, nest: int, *, quoted: bool = False) -> int:
        """Take in wrapped lines, whatever is indented by `nest` or more, and fences."""
        lines = self.lines
        wraps, tagged = last == first, lines[first].lstrip().startswith("<")
        at = last + 1
        while at < len(lines):
            line = lines[at]
            if not line.strip():
                wraps = False
                at += 1
                continue
            content = line.lstrip(" \t")
            nested = line[0] in " \t" and width(line[: len(line) - len(content)]) >= nest
            if nested or (content[0] in "`~" and fence_of(content)):
                last = self._through(at, content)
            elif not wraps or ("|" in content and self._starts_table(at)):
                break
            elif content[0] == "<" and LONE_TAG.match(content):
                if not tagged and (content[1] == "/" or ITEM_MARKER.match(lines[first].lstrip())):
                    break  # it wraps several entries, and must not go with one of them
                last, tagged = at, True
            elif not self._starts_block(line, content) or (
                quoted and content[0] == ">" and not self._is_conflict_marker(line)
            ):
                last = at
            else:
                break
            wraps = last == at
            at = last + 1
        return last

    def _through(self, at: int, content: str) -> int:
        """Return the end of the fence or comment that a line opens, also behind a bullet; else the line
        itself.
        """
        if content[:1] not in _MARKS:
            return at
        start = 0
        while found := ITEM_MARKER.match(content, start):
            start = found.end()
        content = content[start:]
        if content.startswith("<!--"):
            return self._comment_end(at, content)[0]
        if not (fence := fence_of(content)):
            return at
        lines = self.lines
        closers = (last for last in range(at + 1, len(lines)) if closes_fence(lines[last], fence))
        return next(closers, None) or self._run_out(at, "code fence", fence)

    def _comment_end(self, at: int, content: str) -> tuple[int, bool]:
        """Return the last line of one or more comments in a row, and whether other text follows on it."""
        last, position = at, 2
        while True:
            while (closed := content.find("-->", position)) < 0:
                last += 1
                if last == len(self.lines):
                    return self._run_out(at, "comment", "-->"), False
                content, position = self.lines[last], 0
            position = closed + 3
            while content[position : position + 1].isspace():
                position += 1
            if not content.startswith("<!--", position):
                return last, position < len(content)
            position += 2

    def _run_out(self, at: int, what: str, closer: str) -> int:
        self.unclosed = Unclosed(self.offsets[at], at + 1, closer)
        message = f"a {what} is never closed, so it takes in the rest of the file; add {closer[:20]}"
        self.faults.append(Fault(at + 1, message))
        return len(self.lines) - 1

    def _starts_block(self, line: str, content: str) -> bool:
        if content[0] not in _MARKS:
            return False
        if found := ITEM_MARKER.match(content):
            return len(found.group(1).rstrip()) < 5  # a wrapped line may start with a year and a full stop
        return bool(
            content.startswith((">", "<!--"))
            or HEADING_MARKER.match(content)
            or is_rule(content)
            or fence_of(content)
            or self._is_conflict_marker(line)
        )

    def _starts_table(self, at: int) -> bool:
        below = self.lines[at + 1] if at + 1 < len(self.lines) else ""
        return is_table_divider(below) and not below.lstrip().startswith("- ")

    def _is_conflict_marker(self, line: str) -> bool:
        inner = self.in_conflict and (line.rstrip() == "=======" or line.startswith("|||||||"))
        return inner or bool(CONFLICT_MARKER.match(line))


def _joined(outer: str | None, inner: str) -> str:
    return f"{outer} › {inner}" if outer else inner
