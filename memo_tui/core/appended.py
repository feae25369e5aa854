"""Read only the end of a long list that has grown, when that is sure to give what a whole reading would."""

import re
from collections.abc import Callable

from memo_tui.files.disk import Disk
from memo_tui.index.builder import Held
from memo_tui.model import Flag, Reading

OVERLAP = 20  # entries that are read again, to prove that the end reads as it did
_BULLETS = re.compile(rb"^[-*+] [^\r\n]*", re.MULTILINE)
# A tag or a fence could close something that was opened far above.
_PLAIN_BULLETS = re.compile(rb"(?:[-*+] (?:(?!```|~~~|-->)[^\n<])*+\n?|\r?\n)++")


class _Shortened(Disk):
    def __init__(self, path: str, data: bytes) -> None:
        self._path, self._data = path, data

    def bytes(self, path: str) -> bytes | None:
        return self._data if path == self._path else super().bytes(path)


def extended(path: str, held: Held, read: Callable[[Disk], Reading]) -> Reading | None:
    """Return the held entries with the appended ones, or None when the whole file must be read."""
    old, overlap = held.entries, held.entries[-OVERLAP:]
    if not (overlap and (first := overlap[0].line) and _PLAIN_BULLETS.fullmatch(held.content, held.size)):
        return None
    # The earlier bullets become blank lines, so that line numbers, headings and lead-ins stay.
    *above, end = held.content.split(b"\n", first - 1)
    head = _BULLETS.sub(b"", b"\n".join([*above, b""]))
    entries, problems = read(_Shortened(path, head + end))
    again = tuple(entry for entry in entries if (entry.line or 0) >= first)
    new = again[len(overlap) :]
    if problems or again[: len(overlap)] != overlap:
        return None
    # A secret is masked wherever else it stands in the file, and twins' ids depend on their number.
    texts = {entry.text for entry in new}
    if any(Flag.SECRET in entry.flags for entry in (*old, *new)) or any(e.text in texts for e in old):
        return None
    return Reading((*old, *new))
