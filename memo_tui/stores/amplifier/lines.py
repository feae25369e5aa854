"""Read the lines of MEMORY.md and of topic files, and find where a new one goes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memo_tui.files.encoding import line_ending
from memo_tui.model import Splice
from memo_tui.text.headings import fitting, is_general

# Other bullets and capitals are read too, although Amplifier calls them malformed.
_MEMORY = re.compile(r"(?:([-*+•]|\d{1,9}[.)])\s*)?\[([mM]-[0-9]{3,6})\](.*)")
_POINTER = re.compile(r"→\s*(topics/[a-z0-9][a-z0-9._-]*\.md)$")


class Line(NamedTuple):
    number: int
    start: int
    end: int  # after its line end
    content: str  # trimmed


class Memory(NamedTuple):
    id: str
    text: str
    section: str | None
    line: Line
    well_formed: bool

    @property
    def topic(self) -> str | None:
        """Return the file that a pointer leads to, relative to the store."""
        found = _POINTER.match(self.text, max(self.text.rfind("→"), 0))
        return found[1] if found else None


def lines_of(text: str) -> Iterator[Line]:
    """Split wherever Amplifier does, which includes U+2028, but numbered as an editor does."""
    start, number = 0, 1
    for line in text.splitlines(keepends=True):
        yield Line(number, start, start + len(line), line.strip())
        start += len(line)
        number += line.endswith(("\n", "\r"))


def heading(line: Line) -> str | None:
    return line.content.lstrip("#").strip() if line.content.startswith("#") else None


def memories(text: str) -> list[Memory]:
    found, section = [], None
    for line in lines_of(text):
        if match := _MEMORY.match(line.content):
            strict = match[1] == "-" and match[2].islower()
            found.append(Memory(match[2].lower(), match[3].strip(), section, line, strict))
        else:
            section = heading(line) or section
    return found


def malformed(text: str) -> list[Line]:
    """Return the lines that MEMORY.md must not have."""
    legal = {memory.line for memory in memories(text) if memory.well_formed}
    return [line for line in lines_of(text) if line.content and heading(line) is None and line not in legal]


def sections(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(heading, lines_of(text)))))


def purpose(topic_text: str) -> str | None:
    first = next(lines_of(topic_text), None)
    return None if not first or _MEMORY.match(first.content) else heading(first) or first.content or None


def render(memory_id: str, text: str) -> str:
    return f"- [{memory_id}] {text}"


def insertion(text: str, at: int, *new_lines: str) -> Splice:
    """Insert whole lines at the start of a line, or at the end of a file that lacks its last line end."""
    ending = line_ending(text)
    lead = ending if at and text[at - 1] not in "\r\n" else ""
    return Splice(at, at, lead + "".join(line + ending for line in new_lines))


def addition(text: str, line: str, section: str | None, *, first: bool = False) -> Splice:
    """Add a line at the end (or start) of a section, which is created if need be, or else of the file."""
    if section is None:
        return insertion(text, _top(text) if first else len(text), line)
    end = None
    for existing in lines_of(text):
        title = heading(existing)
        if end is None:
            end = existing.end if title and title.casefold() == section.casefold() else None
        elif title or first:
            break
        elif existing.content:
            end = existing.end
    if end is not None:
        return insertion(text, end, line)
    gap = [""] if text.strip() and text.splitlines()[-1].strip() else []
    return insertion(text, len(text), *gap, f"## {section}", line)


def placed(text: str, memory_id: str, words: str, section: str | None, project: str | None = None) -> Splice:
    """Add a memory under the heading that fits it. One about no project goes under no project's heading."""
    line = render(memory_id, words)
    headed = [one for one in lines_of(text) if heading(one)]
    if headed and not headed[0].start and sum(one.content.startswith("# ") for one in headed) == 1:
        headed = headed[headed[0].content.startswith("# ") :]  # the file's title
    titles = [heading(one) or "" for one in headed]
    section = section or fitting(titles, words, project) or project or next(filter(is_general, titles), None)
    if section or not headed:
        return addition(text, line, section)
    return insertion(
        text, max((one.end for one in lines_of(text[: headed[0].start]) if one.content), default=0), line
    )


def _top(text: str) -> int:
    """Return the offset above the first memory or heading, and so below a topic's purpose."""
    starts = (line.start for line in lines_of(text) if heading(line) or _MEMORY.match(line.content))
    return next(starts, len(text))


def replacement(text: str, line: Line, content: str) -> Splice:
    start = text.index(line.content, line.start)
    return Splice(start, start + len(line.content), content)
