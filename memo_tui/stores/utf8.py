"""Reading the files of tools that only know UTF-8, where one bad byte must not garble the rest."""

import codecs
from typing import NamedTuple

from memo_tui.files.disk import Disk


class Utf8Text(NamedTuple):
    text: str
    fault: str | None = None  # why its own tool reads other text from it
    line: int = 1


def read_utf8(disk: Disk, path: str) -> Utf8Text:
    """Without a fault, the text is `disk.text(path)` and may be spliced."""
    data = disk.bytes(path) or b""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return Utf8Text(disk.text(path), "is saved as UTF-16")
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        return Utf8Text(data.decode())
    except UnicodeDecodeError as error:
        text = data.decode(errors="replace")
        if text.replace("\ufffd", "").isascii() and b"\0" not in data:  # no UTF-8 in it: a Windows code page
            text = disk.text(path)
        return Utf8Text(text, "has a byte that is not UTF-8", data.count(b"\n", 0, error.start) + 1)
