"""Bytes to text and back, so that what we did not touch keeps its bytes."""

import codecs
import re
from typing import NamedTuple

from memo_tui.model import Refusal
from memo_tui.text.display import STRAY_BYTES

MIXED = "utf-8 with stray bytes"
_BOMS = {"utf-8-sig": codecs.BOM_UTF8, "utf-16-le": codecs.BOM_UTF16_LE, "utf-16-be": codecs.BOM_UTF16_BE}
# Windows maps the five bytes that Python's cp1252 leaves undefined to themselves.
_WINDOWS_1252 = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))
_FROM_ESCAPES = dict(zip(range(0xDC80, 0xDD00), STRAY_BYTES, strict=True))
_TO_ESCAPES = dict(zip(STRAY_BYTES, _FROM_ESCAPES, strict=True))
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_LINE_END = re.compile(r"\r\n|\r|\n")


class Decoded(NamedTuple):
    text: str  # without the BOM, with its line ends as they are
    encoding: str = "utf-8"


def decode(data: bytes, name: str) -> Decoded:
    for encoding, bom in _BOMS.items():
        if data.startswith(bom):
            try:
                text = data[len(bom) :].decode(encoding.removesuffix("-sig"))
            except UnicodeDecodeError as error:
                raise Refusal(f"{name} has a damaged character at byte {error.start}; save it anew") from None
            if "\0" in text:
                break
            return Decoded(text, encoding)
    if b"\0" in data:
        raise Refusal(f"{name} is not text (it has NUL bytes); save it as UTF-8")
    try:
        return Decoded(data.decode())
    except UnicodeDecodeError:
        return decode_as(data, MIXED if _is_mostly_utf8(data) else "cp1252")


def decode_as(data: bytes, encoding: str) -> Decoded:
    """Bytes that `encode` made. On their own they may suggest another encoding, as plain ASCII does."""
    if encoding == "cp1252":
        return Decoded(codecs.charmap_decode(data, "strict", _WINDOWS_1252)[0], encoding)
    if encoding == MIXED:
        return Decoded(data.decode(errors="surrogateescape").translate(_FROM_ESCAPES), encoding)
    return Decoded(data[len(_BOMS.get(encoding, b"")) :].decode(encoding.removesuffix("-sig")), encoding)


def _is_mostly_utf8(data: bytes) -> bool:
    """One pasted byte or torn character must not garble every other accent in a file."""
    sound = data.decode(errors="ignore")
    strays = len(data) - len(sound.encode())
    return len(sound) - len(sound.encode("ascii", "ignore")) >= strays and first_stray(sound) is None


def first_stray(text: str) -> int | None:
    """Where a character stands for a byte that is not UTF-8."""
    found = None if text.isascii() else re.search(f"[{chr(STRAY_BYTES[0])}-{chr(STRAY_BYTES[-1])}]", text)
    return found.start() if found else None


def encode(text: str, encoding: str, name: str) -> bytes:
    try:
        if encoding == "cp1252":
            return codecs.charmap_encode(text, "strict", codecs.charmap_build(_WINDOWS_1252))[0]
        if encoding == MIXED:
            return text.translate(_TO_ESCAPES).encode(errors="surrogateescape")
        return _BOMS.get(encoding, b"") + text.encode(encoding.removesuffix("-sig"))
    except UnicodeEncodeError as error:
        character = f"U+{ord(text[error.start]):04X}"
        raise Refusal(
            f"{name} is saved as {encoding}, which cannot hold {character}; save it as UTF-8 or reword"
        ) from None


def ensure_reads_back(data: bytes, written: Decoded, name: str) -> None:
    """In a file that is not plain UTF-8, a change can tip which encoding the rest is taken for."""
    if written.encoding in ("cp1252", MIXED) and len(decode(data, name).text) != len(written.text):
        raise Refusal(f"{name} mixes encodings, and its other lines would read differently; save it as UTF-8")


def split_lines(text: str) -> list[str]:
    """Lines with their ends. Unlike `str.splitlines`, only LF, CRLF and CR end a line."""
    return _LINE.findall(text)


def bare(line: str) -> str:
    return line.rstrip("\r\n")


def line_ending(text: str) -> str:
    """The first line end in the text, or LF."""
    found = _LINE_END.search(text)
    return found.group() if found else "\n"


def with_line_ending(text: str, ending: str = "\n") -> str:
    return _LINE_END.sub(ending, text)
