"""These functions build a finding: its lasting id, and the wording and fixes that kinds share."""

import hashlib
import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from memo_tui.core.catalog import Catalog
from memo_tui.files.disk import Disk
from memo_tui.health.excerpts import Excerpt, excerpts_of
from memo_tui.model import Entry, Finding, Fix, FixAction, Refusal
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


def dismissals_file(catalog: Catalog) -> str:
    return os.path.join(catalog.environment.data_dir, "dismissed.txt")


def dismissed_ids(catalog: Catalog) -> set[str]:
    with suppress(Refusal):
        return set(Disk().text(dismissals_file(catalog)).split())
    return set()


def about_entries(
    kind: str, entries: Sequence[Entry], message: str, fixes: Iterable[Fix], cause: str = ""
) -> Finding:
    """Build a finding about whole entries.

    Its id comes from masked texts and their files, so it outlasts moved lines and tells no secret.
    """
    identity = sorted(f"{entry.file}\0{entry.text}" for entry in entries)
    ids, first = tuple(entry.id for entry in entries), entries[0]
    return Finding(
        finding_id(kind, cause, *identity),
        kind,
        ids,
        message,
        tuple(entries),
        first.path,
        first.matched_at or first.line,
        tuple(fixes),
    )


def about_excerpts(
    kind: str, excerpts: Sequence[Excerpt], message: str, fixes: Iterable[Fix], cause: str = ""
) -> Finding:
    """Build a finding about passages. Its id outlasts changes to the rest of their entries.

    A dismissal of the same finding about their whole entries, or their outermost bullets, holds for it too.
    """
    shown = tuple(excerpt.shown for excerpt in excerpts)
    own, *wider = dict.fromkeys(
        finding_id(kind, cause, *sorted(f"{e.file}\0{text}" for e, text in zip(shown, texts, strict=True)))
        for texts in zip(*(excerpt.identities for excerpt in excerpts), strict=True)
    )
    ids, first = tuple(dict.fromkeys(entry.id for entry in shown)), excerpts[0]
    return Finding(
        own, kind, ids, message, shown, first.entry.path, first.line, tuple(fixes), aliases=tuple(wider)
    )


def at_passage(entry: Entry, holds: Callable[[str], object]) -> Entry:
    """Return the entry with the first passage marked that holds something, if one does."""
    return next((excerpt.shown for excerpt in excerpts_of(entry) if holds(excerpt.text)), entry)


def forgetting(excerpts: Sequence[Excerpt]) -> list[Fix]:
    """Return the fix that forgets these passages and nothing else, if each can go alone."""
    edits = [edit for excerpt in excerpts if (edit := excerpt.removal())]
    if len(edits) < len(excerpts):
        return []
    ids = tuple(dict.fromkeys(excerpt.entry.id for excerpt in excerpts))
    if all(excerpt.is_whole for excerpt in excerpts):
        return [Fix(FixAction.FORGET, "Forget", ids)]
    label = "Forget this passage" if len(excerpts) == 1 else f"Forget these {len(excerpts):,} passages"
    return [Fix(FixAction.FORGET_PASSAGE, label, ids, edits=tuple(edits))]


def allowed_fixes(entry: Entry, *actions: str) -> list[Fix]:
    return [Fix(action, _GENERAL_FIXES[action], (entry.id,)) for action in actions if action in entry.actions]


def place(path: str, line: int | None) -> str:
    return one_line(short_path(path)) + (f":{line}" if line else "")


def file_name(path: str) -> str:
    return one_line(os.path.basename(path))


def quoted(entry: Entry, limit: int = 60) -> str:
    return f"“{one_line(entry.passage or wording(entry), limit)}”"


def listed(names: Sequence[str], most: int = 3) -> str:
    if len(names) > most + 1:
        names = [*names[:most], f"{len(names) - most:,} more"]
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))
