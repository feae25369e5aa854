"""This module packs values for the index, and unpacks them."""

import marshal
from functools import lru_cache
from typing import Any
from zlib import crc32

from memo_tui.index.database import Spoilt
from memo_tui.model import Entry

# Marks are indexed like words, so that a filter costs a search no more than another word does.
HIDDEN = "§hidden"  # recalled only when its status is asked for
OWNED = "§owned"
_NO_SIGNS = frozenset(one for one in map(chr, range(128)) if one.isalnum() or one.isspace())
_CHECKED = 0x2144DF1C  # the CRC of any bytes followed by their own CRC
_ACTIONS, _FLAGS = map(Entry._fields.index, ("actions", "flags"))


def mark(kind: str, value: str) -> str:
    return f"§{kind}§{raw(value).hex()}"


def date_mark(date: str) -> str:
    """For `2026`, `2026-11` or `2026-11-05`; `-11` is a month of any year."""
    return "§" + date.replace("-", "x")


def sign_marks(text: str) -> str:
    """A mark for each kind of punctuation in a text, for queries that hold nothing else."""
    return _sign_marks(frozenset(text) - _NO_SIGNS)


@lru_cache(maxsize=1024)
def _sign_marks(characters: frozenset[str]) -> str:
    return " ".join(mark("c", one) for one in sorted(characters) if not one.isalnum())


def key_of(text: str) -> int:
    """A hash of a text that SQLite takes as a row number."""
    from hashlib import blake2b

    return int.from_bytes(blake2b(raw(text), digest_size=8).digest(), signed=True)


def raw(text: str) -> bytes:
    """SQLite refuses text with a lone surrogate, which paths and JSON can hold."""
    return text.encode("utf-8", "surrogatepass")


def pack(value: Any) -> bytes:
    data = marshal.dumps(value, 2)  # the last version that gives equal bytes for equal values
    return data + crc32(data).to_bytes(4, "little")


def unpack(data: bytes) -> Any:
    """SQLite does not notice damage inside a value, and marshal must never be given it."""
    if not isinstance(data, bytes) or crc32(data) != _CHECKED:
        raise Spoilt("damaged record")
    return marshal.loads(data)


def pack_entry(entry: Entry) -> bytes:
    """Pack an entry with plain strings for its actions and flags, because marshal refuses enums."""
    fields: list[Any] = list(entry)
    fields[_ACTIONS], fields[_FLAGS] = _plain(entry.actions), _plain(entry.flags)
    return pack(tuple(fields))


@lru_cache(maxsize=256)
def _plain(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(map(str, names))


def unpack_entry(data: bytes) -> Entry:
    return tuple.__new__(Entry, unpack(data))
