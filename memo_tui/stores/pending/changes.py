"""Read and write proposed changes. Each is one JSON file that names a stored entry and the words to swap."""

import json
import os
import re
from typing import NamedTuple

from memo_tui import clock
from memo_tui.analysis.secrets.scan import mask
from memo_tui.files.disk import Disk
from memo_tui.files.draft import Draft
from memo_tui.model import AGENT_PREFIX, WAITING, Effect, Entry, EntryAction, Refusal, Store
from memo_tui.stores.ids import derive_ids
from memo_tui.text.display import short_path

KIND = "change"
ID_PREFIX = "t-"
_ID = re.compile(r"t-[0-9a-f]{6}(?=\.json$)")


class ProposedChange(NamedTuple):
    """A proposed change puts `new` in place of `old`, which stands once in one stored entry."""

    entry: str  # its id when this was proposed
    old: str
    new: str
    reason: str
    lines: str  # the entry's whole lines around `old`
    result: str  # what becomes of those lines
    file: str  # the path of the entry's StoreFile
    folder: str  # a working directory from which that file is found
    only_folder: str = ""  # the one store that was open, if any
    project: str = ""
    author: str = ""
    date: str = ""
    owner: str = ""  # of a private entry


def is_change(entry: Entry) -> bool:
    return (entry.source, entry.kind) == ("pending", KIND)


def enqueue(change: ProposedChange, inbox: Store, draft: Draft) -> str:
    """Put a change in the inbox, and return its id."""
    change_id = ID_PREFIX + os.urandom(3).hex()
    path = os.path.join(inbox.root, f"{clock.utc_now():%Y%m%dT%H%M%S%f}-{change_id}.json")
    draft.write(path, json.dumps(change._asdict(), ensure_ascii=False) + "\n")
    return change_id


def id_of(path: str) -> str:
    named = _ID.search(path)
    return named.group() if named else ID_PREFIX + derive_ids("pending", [path])[0]


def read(path: str, disk: Disk) -> ProposedChange:
    try:
        fields = json.loads(disk.text(path))
        change = ProposedChange(**{key: fields[key] for key in ProposedChange._fields if key in fields})
        if change.old and all(isinstance(value, str) for value in change):
            return change
    except (ValueError, TypeError, RecursionError):
        pass
    raise Refusal("it is not the JSON of a proposed change")


def as_entry(change: ProposedChange, path: str) -> Entry:
    author = change.author.removeprefix(AGENT_PREFIX)
    signed = (("-", change.lines), ("+", change.result))
    return Entry(
        id=id_of(path),
        source="pending",
        kind=KIND,
        status=WAITING,
        text=change.result or change.lines,
        path=path,
        line=1,
        project=change.project or None,
        date=change.date or None,
        before=change.lines,
        effect=str(Effect.REPLACE if change.result else Effect.REMOVE),
        diff=tuple(sign + line for sign, text in signed if text for line in mask(text).split("\n")),
        actions=(EntryAction.ACCEPT, EntryAction.DECLINE),
        details=(("Reason", change.reason), ("Changes", short_path(change.file)), ("From", author)),
        related=(change.entry,),
        owner=change.owner or None,
    )
