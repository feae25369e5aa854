"""Building a finding: its lasting id, and the wording and fixes that several kinds share."""

import hashlib
import os
from collections.abc import Iterable, Sequence

from memo_tui.model import Entry, Finding, Fix
from memo_tui.text.display import one_line, short_path
from memo_tui.text.headings import wording

_GENERAL_FIXES = {
    "edit": "Edit",
    "forget": "Forget",
    "decline": "Decline",
    "move": "Move to another file",
    "open": "Open the file",
}


def finding_id(*parts: str) -> str:
    key = "\0".join(parts).encode(errors="surrogatepass")
    return "f-" + hashlib.blake2b(key, digest_size=3).hexdigest()


def about_entries(
    kind: str, entries: Sequence[Entry], message: str, fixes: Iterable[Fix], cause: str = ""
) -> Finding:
    """Its id comes from masked texts and their files, so it outlasts moved lines and tells no secret."""
    identity = sorted(f"{entry.file}\0{entry.text}" for entry in entries)
    ids, first = tuple(entry.id for entry in entries), entries[0]
    return Finding(
        finding_id(kind, cause, *identity),
        kind,
        ids,
        message,
        tuple(entries),
        first.path,
        first.line,
        tuple(fixes),
    )


def allowed_fixes(entry: Entry, *actions: str) -> list[Fix]:
    return [Fix(action, _GENERAL_FIXES[action], (entry.id,)) for action in actions if action in entry.actions]


def place(path: str, line: int | None) -> str:
    return one_line(short_path(path)) + (f":{line}" if line else "")


def file_name(path: str) -> str:
    return one_line(os.path.basename(path))


def quoted(entry: Entry, limit: int = 60) -> str:
    return f"“{one_line(wording(entry), limit)}”"


def listed(names: Sequence[str], most: int = 3) -> str:
    if len(names) > most + 1:
        names = [*names[:most], f"{len(names) - most:,} more"]
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))
