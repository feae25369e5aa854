"""A baseline is the text of a file that the person has approved: a folder of copies, and a small record.

The record names texts only by a hash, so the journal, which holds its changes, gets none of their words.
"""

import hashlib
import json
import os
from contextlib import suppress
from typing import NamedTuple

from memo_tui.files.folders import files_in
from memo_tui.files.patches import digest
from memo_tui.model import Store, StoreFile
from memo_tui.review.outside.cache import FOLDER, frozen
from memo_tui.storage.atomic import keep_only, write_copy

FORMAT = 2
NO_FILE = ""  # the version of a file that does not exist
RECORD = "baseline.json"
UNKNOWN = b"(what the file held is no longer known)\n"  # is approved when a file and its copies are gone
# What the record holds, spelt out so that the format changes only on purpose. The file is kept by position.
_FILE_KEYS = ("source", "path", "role", "readers", "project", "depends", "variant", "reviewed")
_KEYS = ("root", "version", "seen", "pinned", "mark", "unseen", "trusted", "blocks", "lost")


class EntryKeys(NamedTuple):
    """Format 1 approved the entries of a version, without those in `less` and with those in `extra`."""

    less: tuple[str, ...]
    extra: tuple[tuple[str, str], ...]  # each key with a version that holds its entry
    clean: str | None = None  # the last version in which nothing waited


class Baseline(NamedTuple):
    file: StoreFile
    root: str  # of its store
    version: str  # of the approved text
    seen: str | None = None  # the version that the file had when it was last compared or written
    pinned: tuple[tuple[str, str], ...] = ()  # the journal's names for versions that an undo needs
    mark: str = ""  # how far the reflog has been read
    unseen: tuple[str, ...] = ()  # edits that were committed here and not approved, should git bring them
    trusted: bool = False
    blocks: tuple[str, ...] = ()  # hashes of the names of trusted generated blocks
    lost: bool = False  # what was approved is no longer known, so everything has come to wait
    keys: EntryKeys | None = None  # of a record in format 1, until it is migrated

    @property
    def store(self) -> Store:
        return Store(self.file.source, self.root, self.file.source)

    def versions(self) -> set[str]:
        earlier = (self.keys.clean or NO_FILE, *dict(self.keys.extra).values()) if self.keys else ()
        return {self.version, *dict(self.pinned).values(), *earlier} - {NO_FILE}

    def to_text(self) -> str:
        assert self.keys is None
        file = [getattr(self.file, key) for key in _FILE_KEYS]
        fields = {key: getattr(self, key) for key in _KEYS}
        # A value a line keeps the journal's patches small.
        return json.dumps({"format": FORMAT, "file": file, **fields}, indent=0) + "\n"


def version_of(content: bytes | None) -> str:
    return NO_FILE if content is None else digest(content)


def short_hash(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).hexdigest()


def from_bytes(data: bytes | None) -> Baseline | None:
    """Read a record in either format. One that is missing or damaged gives None."""
    try:
        fields = {name: frozen(value) for name, value in json.loads(data or b"").items()}
        file = StoreFile(**dict(zip(_FILE_KEYS, fields.pop("file"), strict=True)))
        if (number := fields.pop("format")) == 1:
            keys = EntryKeys(fields["less"], fields["extra"], fields.get("clean"))
            same = ("root", "version", "mark", "trusted", "lost")
            pinned = tuple((version, version) for version in fields.get("pinned", ()))
            fields = {name: fields[name] for name in same if name in fields}
            fields |= {"keys": keys, "pinned": pinned}
        baseline = Baseline(file, **fields)
        return baseline if number in (1, FORMAT) and _is_well_typed(baseline) else None
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return None


def _is_well_typed(baseline: Baseline) -> bool:
    keys = baseline.keys or EntryKeys((), ())
    lists = (baseline.pinned, baseline.unseen, baseline.blocks, keys.less, keys.extra)
    texts = [baseline.root, baseline.version, baseline.mark, *baseline.file[:3], *baseline.versions()]
    texts += (*baseline.unseen, *baseline.blocks, *keys.less, *dict(keys.extra), *dict(baseline.pinned))
    return (
        set(map(type, lists)) == {tuple} and set(map(type, texts)) == {str} and type(baseline.trusted) is bool
    )


class Folder:
    """A folder holds one file's record and copies. An offered copy stays in memory until it is saved."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.record = os.path.join(path, RECORD)
        self._offered: dict[str, bytes] = {}

    @classmethod
    def of(cls, data_dir: str, path: str) -> "Folder":
        """Return a file's folder, which every name that links to the file shares."""
        return cls(os.path.join(data_dir, FOLDER, short_hash(os.path.realpath(path))))

    @classmethod
    def of_link(cls, data_dir: str, path: str) -> "Folder":
        """Return the folder that a link's name will have once the link is gone."""
        folder, name = os.path.split(path)
        return cls(os.path.join(data_dir, FOLDER, short_hash(os.path.join(os.path.realpath(folder), name))))

    def baseline(self) -> Baseline | None:
        return from_bytes(self._read(RECORD))

    def names(self) -> list[str]:
        return [os.path.basename(path) for path in files_in(self.path, "")]

    def offer(self, content: bytes | None) -> str:
        version = version_of(content)
        if content is not None:
            self._offered[version] = content
        return version

    def content(self, version: str) -> bytes | None:
        if version == NO_FILE or version in self._offered:
            return self._offered.get(version)
        data = self._read(version)
        return data if version_of(data) == version else None  # a power cut can leave a part of it

    def lacks(self, version: str) -> bool:
        return version != NO_FILE and self.content(version) is None

    def save_versions(self, baseline: Baseline) -> None:
        for version in baseline.versions() & self._offered.keys():
            if self._read(version) != self._offered[version]:
                write_copy(os.path.join(self.path, version), self._offered[version])

    def save(self, baseline: Baseline) -> None:
        """Write the record and its copies outside the journal. The caller holds our lock."""
        self.save_versions(baseline)
        write_copy(self.record, baseline.to_text().encode())
        keep_only(self.path, {RECORD, *baseline.versions()})

    def _read(self, name: str) -> bytes | None:
        with suppress(OSError), open(os.path.join(self.path, name), "rb") as file:
            return file.read()
        return None
