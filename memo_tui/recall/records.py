"""How values lie in the index."""

import marshal
from typing import Any

from memo_tui.model import Entry
from memo_tui.recall.database import Spoilt

# Marks are indexed like words, so that a filter costs a search no more than another word does.
HIDDEN = "§hidden"  # recalled only when its status is asked for
OWNED = "§owned"


def mark(kind: str, value: str) -> str:
    return f"§{kind}§{raw(value).hex()}"


def date_mark(date: str) -> str:
    """For `2026`, `2026-11` or `2026-11-05`; `-11` is a month of any year."""
    return "§" + date.replace("-", "x")


def raw(text: str) -> bytes:
    """SQLite refuses text with a lone surrogate, which paths and JSON can hold."""
    return text.encode("utf-8", "surrogatepass")


def pack(value: Any) -> bytes:
    return marshal.dumps(value, 2)  # the last version that gives equal bytes for equal values


def unpack(data: bytes) -> Any:
    try:
        return marshal.loads(data)
    except (ValueError, EOFError, TypeError, MemoryError) as error:
        raise Spoilt("unreadable record") from error


def unpack_entry(data: bytes) -> Entry:
    try:
        return Entry._make(marshal.loads(data))
    except (ValueError, EOFError, TypeError, MemoryError) as error:
        raise Spoilt("unreadable entry") from error
