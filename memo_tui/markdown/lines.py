"""These functions tell what one line of Markdown is. `content` is a line without its indent and its end."""

import re

from memo_tui.text.fences import FENCE

SPACE = "[ \t\xa0\u3000]"  # pasted text and some keyboards put the last two after a marker
ITEM_MARKER = re.compile(rf"((?:[-*+]|[0-9]{{1,9}}[.)])(?:{SPACE}+|$)|•{SPACE}*)(\[[ xX]\]{SPACE}+)?")
HEADING_MARKER = re.compile(rf"(#{{1,6}})(?:{SPACE}+|$)")
CONFLICT_MARKER = re.compile(r"(?:<{7}|>{7})(?: |$)")
LONE_TAG = re.compile(r"</?[A-Za-z][\w:-]*(?: [^<>]*)?>\s*\Z")
_COMMANDS = ("always ", "never ", "do not ", "don't ", "don’t ", "use ", "prefer ", "avoid ")


def width(space: str) -> int:
    return len(space.expandtabs(4))


def fence_of(content: str) -> str | None:
    """Return the backticks or tildes with which the line opens a fence."""
    found = FENCE.match(content)
    return found[1] if found else None


def closes_fence(line: str, fence: str) -> bool:
    return fence in line and not line.strip().strip(fence[0])


def is_rule(content: str) -> bool:
    mark = content[0]
    return mark in "-*_" and not content.strip(mark + " \t") and content.count(mark) >= 3


def underline_level(line: str) -> int:
    """Return 1 or 2 when the line would make a heading of the one above it, else 0."""
    marks = line.strip()
    if len(marks) < 2 or marks[0] not in "=-" or marks.strip(marks[0]) or line.startswith(("    ", "\t")):
        return 0
    return 1 if marks[0] == "=" else 2


def is_table_divider(line: str) -> bool:
    return "|" in line and "-" in line and not line.strip(" \t|:-")


def heading_title(rest: str) -> str:
    """Return a heading's title without the closing hashes of `## Title ##`."""
    title = rest.strip()
    opened = title.rstrip("#")
    return opened.rstrip() if opened[-1:] in ("", " ", "\t") else title


def is_sentence(title: str) -> bool:
    """Tell whether a heading states something, instead of naming a topic."""
    plain = title.strip("*_ ")
    if plain.endswith((":", "：", "?", "？", "..")):
        return False
    if plain.endswith((".", "!", "。", "！")):
        return True
    words = plain.split()
    running = sum(word[0].islower() for word in words) * 2 > len(words)
    return (len(words) >= 5 and running) or (len(words) >= 3 and plain.lower().startswith(_COMMANDS))


def is_lead_in(text: str) -> bool:
    """Tell whether a paragraph introduces the list below it."""
    bold = text.startswith("**") and text.find("**", 2) == len(text) - 2
    return bold or text.rstrip("*_").endswith((":", "："))


def dedented(lines: list[str], most: int) -> list[str]:
    """Return the lines without the indent that they share, up to `most` columns of it."""
    indents = [line[: len(line) - len(line.lstrip(" \t"))] for line in lines]
    shared = min(
        [most, *(width(indent) for indent, line in zip(indents, lines, strict=True) if line.strip())]
    )
    if not shared:
        return lines
    return [
        line[min(shared, len(indent), indent.find("\t") + 1 or shared) :]
        for indent, line in zip(indents, lines, strict=True)
    ]
