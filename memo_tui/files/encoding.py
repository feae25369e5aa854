"""Text is UTF-8, as the agents read it. A bad byte becomes a lone surrogate, and is written back as is."""

import codecs
import re
from typing import NamedTuple

from memo_tui.model import Refusal

ENCODINGS = ("utf-8", "utf-8-sig")  # without a BOM, and with one
# The patterns are compiled on first use, since a look-up needs none.
_BAD_BYTE = "[\udc80-\udcff]"
_LINE = r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+"
_LINE_END = r"\r\n|\r|\n"


class Decoded(NamedTuple):
    text: str  # without the BOM, with its line ends as they are
    encoding: str = "utf-8"


def decode(data: bytes, name: str) -> Decoded:
    if b"\0" in data:
        raise Refusal(
            f"{name} is not UTF-8 (it has NUL bytes, as UTF-16 does); "
            "save it as UTF-8 in an editor, or convert it with `iconv -f UTF-16 -t UTF-8`"
        )
    encoding = "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"
    return Decoded(data.decode(encoding, "surrogateescape"), encoding)


def encode(text: str, encoding: str, name: str) -> bytes:
    try:
        return text.encode(encoding, "surrogateescape")
    except UnicodeEncodeError as error:
        raise Refusal(
            f"{name} cannot hold U+{ord(text[error.start]):04X}, which is half a character"
        ) from None


def has_bad_byte(text: str) -> bool:
    return not text.isascii() and re.search(_BAD_BYTE, text) is not None


def lines_with_bad_bytes(text: str) -> list[int]:
    lines = split_lines(text) if has_bad_byte(text) else ()
    return [number for number, line in enumerate(lines, 1) if has_bad_byte(line)]


def readable(text: str) -> str:
    """Return the text with the replacement character for each bad byte.

    It is for showing, never for writing.
    """
    return text if text.isascii() else re.sub(_BAD_BYTE, "\ufffd", text)


def split_lines(text: str) -> list[str]:
    """Split a text into lines with their ends.

    Unlike in `str.splitlines`, only LF, CRLF and CR end a line.
    """
    return re.findall(_LINE, text)


def bare(line: str) -> str:
    return line.rstrip("\r\n")


def line_ending(text: str) -> str:
    """Return the first line end in the text, or LF."""
    found = re.search(_LINE_END, text)
    return found.group() if found else "\n"


def with_line_ending(text: str, ending: str = "\n") -> str:
    return re.sub(_LINE_END, ending, text)
