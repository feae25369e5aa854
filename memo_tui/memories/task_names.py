"""This module finds the memos and handoffs that `done` and `reopen` are given by name or by words."""

import re
from collections.abc import Sequence

from memo_tui.core.catalog import Catalog, Ref
from memo_tui.files.folders import folded
from memo_tui.model import Code, Entry, Flag, Refusal
from memo_tui.stores.protocols import Closable, Reopenable
from memo_tui.text.display import one_line


def find(catalog: Catalog, action: str, names: Sequence[str]) -> list[Ref]:
    """Return a reference for each id or name. If the first is neither, all are words that describe one memo.

    Words never find a handoff, since closing one deletes it.
    """
    is_id = [bool(catalog.current().find(name.strip())) for name in names]
    if all(is_id):
        return list(names)
    memos = [
        entry
        for source in {
            s.source for s in catalog.stores if s.exists and isinstance(catalog.source(s), Reopenable)
        }
        for entry in catalog.entries(source=source)
    ]
    tasks = [*memos, *catalog.entries(flag=Flag.HANDOFF)]
    called = [
        [] if known else _called(catalog, tasks, name) for name, known in zip(names, is_id, strict=True)
    ]
    if is_id[0] or called[0]:
        return [_the_one(found, action, name) for found, name in zip(called, names, strict=True)]
    words = " ".join(names)
    about = [memo for memo in memos if _holds(f"{memo.summary or ''} {memo.context or ''}", words)]
    found = about or [memo for memo in memos if _holds(f"{memo.summary or ''} {memo.text}", words)]
    return [_the_one(found, action, words)] if found else list(names)


def _called(catalog: Catalog, tasks: Sequence[Entry], name: str) -> list[Entry]:
    return [
        task
        for task in tasks
        if isinstance(source := catalog.source(catalog.locate(task)[0]), Closable)
        and source.is_called(task, name)
    ]


def _holds(text: str, words: str) -> bool:
    wanted, text = folded(words).split(), folded(text)
    return bool(wanted) and all(
        re.search(rf"(?<![a-z0-9]){re.escape(word)}(?![a-z0-9])", text) for word in wanted
    )


def _the_one(found: Sequence[Entry], action: str, name: str) -> Ref:
    found = [entry for entry in found if action in entry.actions] or found
    if len(found) > 1:
        choices = "; ".join(f"{e.short_id} ({one_line(e.summary or e.text, 40)})" for e in found[:5])
        raise Refusal(
            f"{one_line(name, 40)!r} fits {len(found)}: {choices}. Give one of the ids",
            code=Code.NEEDS_CHOICE,
        )
    return found[0] if found else name
