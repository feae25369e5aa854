"""An entry is known by its file and its id, since two files may use the same id."""

from memo_tui.model import Entry

EntryKey = tuple[str, str]


def key_of(entry: Entry) -> EntryKey:
    return entry.file, entry.id
