"""Read and write pending saves. Each is frontmatter that says where its text goes, and then the text."""

import os
import re
from typing import Any

from memo_tui import clock
from memo_tui.files.disk import Disk
from memo_tui.files.draft import Draft
from memo_tui.files.encoding import with_line_ending
from memo_tui.files.settings import load_yaml
from memo_tui.model import (
    AGENT_PREFIX,
    WAITING,
    Entry,
    EntryAction,
    Note,
    Problem,
    Reading,
    Receipt,
    Refusal,
    Store,
    StoreFile,
    Target,
)
from memo_tui.stores.contract import Source
from memo_tui.stores.ids import derive_ids
from memo_tui.stores.pending import changes
from memo_tui.stores.protocols import Reviewable
from memo_tui.text.display import one_line, short_path

_FILE = re.compile(r"---[ \t]*\n(.*?\n)---[ \t]*\n(.*)", re.DOTALL)
_ID = re.compile(r"p-[0-9a-f]{6}(?=\.md$)")
WARNING = "warning"  # the option with what the person should know before accepting
_UNLISTED = ("kind", "dir", "basis", WARNING)
_NOTE_KEYS = ("to", "section", "project", "quote", "folder", "author")


def enqueue(note: Note, target: Target, inbox: Store, draft: Draft) -> Receipt:
    import yaml

    save_id = f"p-{os.urandom(3).hex()}"
    header = {
        "created": clock.now().isoformat(timespec="seconds"),
        **{key: getattr(note, key) for key in _NOTE_KEYS},
        "date": note.date,
        "label": target.label,
        "readers": list(target.readers),
        "doubtful": "yes" if note.doubtful else None,
        "options": dict(note.options),
    }
    # Double quotes keep every value on one line, so that none can close the frontmatter.
    values = {key: value for key, value in header.items() if value}
    front = yaml.safe_dump(values, default_style='"', allow_unicode=True, sort_keys=False, width=10**6)
    front = re.sub(r'(?m)^"(\w+)":', r"\1:", front)
    path = os.path.join(inbox.root, f"{clock.utc_now():%Y%m%dT%H%M%S%f}-{save_id}.md")  # sorts oldest first
    draft.write(path, f"---\n{front}---\n{note.text}\n")
    message = f"Waiting for review: {target.label}"
    return Receipt("remember", message, save_id, WAITING, target.name, note.text, project=note.project)


class PendingSource(Source, Reviewable):
    def read(self, file: StoreFile, disk: Disk) -> Reading:
        if not disk.exists(file.path):
            return Reading()
        named = _ID.search(file.path)
        save_id = named.group() if named else f"p-{derive_ids('pending', [file.path])[0]}"
        try:
            if file.role == changes.KIND:
                change = changes.read(file.path, disk)
                in_view = file.variant in ("", change.only_folder)
                return Reading((changes.as_entry(change, file.path),) * in_view)
            note, header = _parsed(disk.text(file.path))
        except Refusal as refusal:
            cause = f"This pending save cannot be read: {refusal.message}"
            text = (disk.bytes(file.path) or b"")[:2000].decode(errors="replace").strip()
            entry = Entry(save_id, "pending", "unreadable", WAITING, text, file.path, 1, warning=cause)
            return Reading((entry._replace(actions=(EntryAction.DECLINE,)),), (Problem(file.path, 1, cause),))
        if file.variant and note.options.get("dir") != file.variant:
            return Reading()
        readers = header.get("readers")
        entry = Entry(
            id=save_id,
            source="pending",
            kind=note.options.get("kind", "save"),
            status=WAITING,
            text=note.text,
            path=file.path,
            line=1,
            section=note.section,
            project=note.project,
            date=note.date,
            quote=note.quote,
            target=note.to,
            actions=(EntryAction.ACCEPT, EntryAction.DECLINE, EntryAction.RETARGET),
            readers=tuple(map(str, readers)) if isinstance(readers, list) else (),
            details=_details(note),
            warning=note.options.get(WARNING) or ("The target is only a guess" if note.doubtful else None),
        )
        return Reading((entry,))

    def as_note(self, entry: Entry, disk: Disk) -> Note:
        return _parsed(disk.text(entry.path))[0]

    def mark_moved(self, entry: Entry, saved: Receipt, draft: Draft) -> None:
        draft.delete(entry.path)

    def decline(self, entry: Entry, reason: str | None, draft: Draft) -> Receipt:
        draft.delete(entry.path)
        message = f"Declined “{one_line(entry.text, 50)}”"
        return Receipt("decline", message, entry.id, "declined", entry.target, entry.text)


def _parsed(text: str) -> tuple[Note, dict[str, Any]]:
    found = _FILE.fullmatch(with_line_ending(text))
    header = load_yaml(found[1]) if found else None
    if not (found and isinstance(header, dict) and isinstance(header.get("to"), str) and found[2].strip()):
        raise Refusal("it needs frontmatter with a `to` key, and a text below it")
    options = header.get("options")
    fields = {key: value for key in _NOTE_KEYS if isinstance(value := header.get(key), str)}
    day = re.match(r"\d{4}-\d\d-\d\d", str(header.get("date") or header.get("created")))
    note = Note(
        found[2].strip(),
        date=day.group() if day else None,
        options={key: str(value) for key, value in options.items()} if isinstance(options, dict) else {},
        doubtful=bool(header.get("doubtful")),
    )
    return note._replace(**fields), header  # type: ignore[arg-type]


def _details(note: Note) -> tuple[tuple[str, str], ...]:
    author = (note.author or "").removeprefix(AGENT_PREFIX)
    who = {"person": "you", "script": "a script"}.get(author, author)
    origin = " in ".join(filter(None, (who, note.folder and short_path(note.folder))))
    options = [(key.capitalize(), value) for key, value in note.options.items() if key not in _UNLISTED]
    return (*([("From", origin)] if origin else []), *options)


SOURCE = PendingSource
