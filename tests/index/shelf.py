"""A plain store for the index's tests: each line of a file is an entry, as JSON."""

import json
from pathlib import Path

from memo_tui.index.index import Index
from memo_tui.model import Entry, Problem, Reading, StoreFile


class Shelved:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.cache = self.folder / "cache"
        self.index = Index(self.cache)
        self.files = []
        self.reads = []

    def write(self, name, *items, **about):
        """Each item is a text, or the fields of an entry."""
        path = self.folder / name
        fields = ({"text": item} if isinstance(item, str) else item for item in items)
        path.write_text("".join(json.dumps(one) + "\n" for one in fields))
        file = StoreFile("katana", str(path), "notes", **about)
        self.files = [*(known for known in self.files if known.path != file.path), file]
        return file

    def read(self, file):
        name = Path(file.path).name
        self.reads.append(name)
        if not Path(file.path).exists():
            return Reading(problems=(Problem(file.path, None, "gone"),))
        entries = []
        for number, line in enumerate(Path(file.path).read_text().splitlines(), 1):
            given = {key: tuple(v) if isinstance(v, list) else v for key, v in json.loads(line).items()}
            entry = Entry(f"{name}-{number}", "katana", "memory", "stored", "", file.path, number)
            entries.append(entry._replace(**{"file": file.path, "project": file.project, **given}))
        return Reading(tuple(entries))

    def refresh(self, **options):
        self.reads.clear()
        return self.index.refresh(self.files, self.read, **options)

    def hold(self, *items):
        self.write("a", *items)
        self.refresh()

    def texts(self, **filters):
        return [entry.text for entry in self.index.entries(**filters)]

    def found(self, query, **options):
        return [entry.text for entry in self.index.search(query, **options).entries]

    def cached_bytes(self):
        return b"".join(path.read_bytes() for path in self.cache.iterdir())
