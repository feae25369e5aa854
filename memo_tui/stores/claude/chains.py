"""Follow the links from MEMORY.md through further indexes and notes, as Claude Code can."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from urllib.parse import unquote

from memo_tui.files.disk import Disk
from memo_tui.model import Refusal

_NAMED = re.compile(r"(?<![\w.-])[\w.-]{1,200}\.md(?!\w)|(?<=\[\[)[^\[\]|#\n]{1,200}|(?<=\]\()[^()\n]{1,300}")


def reached(index: str, notes: Sequence[str], disk: Disk) -> dict[str, str]:
    """Return the text of the index and of every note that a chain from it leads to, by path.

    Claude Code follows a plain name or a `[[wiki link]]` as well as a link.
    """
    unreached: dict[str, list[str]] = {}
    for path in notes:
        unreached.setdefault(os.path.basename(path).lower(), []).append(path)
    odd = [name for name in unreached if not _NAMED.fullmatch(name)]  # with a space or a sign in it
    texts: dict[str, str] = {}
    waiting = [index]
    while waiting:
        path = waiting.pop()
        texts[path] = ""
        with suppress(Refusal):  # reading the note reports it
            texts[path] = disk.text(path)
            words = unquote(texts[path]).lower()
            for name in (*_names(words), *(name for name in odd if name in unreached and name in words)):
                waiting += unreached.pop(name, ())
    return texts


def _names(words: str) -> Iterator[str]:
    for found in _NAMED.findall(words):
        name = found.strip("<> ").partition("#")[0].rpartition("/")[2]
        yield name if name.endswith(".md") else f"{name}.md"
