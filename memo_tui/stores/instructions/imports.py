"""Find `@path` imports. Discovery follows them before every look-up, so this uses no Markdown parser."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memo_tui.text.fences import FENCE

_IMPORT = re.compile(r"(?<![^\s(])@((?:\\ |[^\s`<>\"'()\[\]])+)")
_FILE_LIKE = (".md", ".markdown", ".mdx", ".txt", ".json", ".toml", ".yaml", ".yml")


class Import(NamedTuple):
    line: int
    path: str
    certain: bool  # not just a mention such as @alice or @scope/package


def imports_in(text: str) -> Iterator[Import]:
    """Yield the imports outside code and comments. The agents follow no others."""
    closer = ""
    for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        line = line.strip()
        if closer:
            if closer in line and (closer == "-->" or not line.strip(closer[0])):
                closer = ""
        elif fence := FENCE.match(line):
            closer = fence[1]
        elif line.startswith("<!--") and "-->" not in line:
            closer = "-->"
        elif "@" in line:
            for found in _IMPORT.finditer(_prose(line)):
                path = found.group(1).replace("\\ ", " ").partition("#")[0].rstrip(".,;:!?*")
                pathlike = path.startswith(("./", "../", "~/")) or path.lower().endswith(_FILE_LIKE)
                if path:
                    yield Import(number, path, pathlike or found.group() == line)


def is_import(text: str) -> bool:
    return bool(_IMPORT.fullmatch(text))


def _prose(line: str) -> str:
    first, *commented = " ".join(line.split("`")[::2]).split("<!--")
    return " ".join([first, *(part.partition("-->")[2] for part in commented)])
