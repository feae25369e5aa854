"""What the person last saw of one file: a folder with copies of its versions, and a small record.

The record names entries only by a hash, so the journal, which holds its changes, gets none of their text.
"""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from memo_tui.files.folders import files_in
from memo_tui.files.patches import digest
from memo_tui.model import Store, StoreFile
from memo_tui.review.outside.cache import FOLDER, frozen
from memo_tui.storage.atomic import keep_only, write_copy

FORMAT = 1
NO_FILE = ""  # the version of a file that does not exist
RECORD = "baseline.json"
# What the record holds, spelt out so that the format changes only on purpose. The file is kept by position.
_FILE_KEYS = ("source", "path", "role", "readers", "project", "depends", "variant", "reviewed")
_KEYS = (
    "root",
    "version",
    "less",
    "extra",
    "clean",
    "variant",
    "pinned",
    "earlier",
    "mark",
    "credit",
    "trusted",
    "undone",
    "lost",
)
_REQUIRED = {"version", "less", "extra"}

Known = tuple[str, str]  # an entry's key, and a version that holds it


class Baseline(NamedTuple):
    """The approved entries are those of `version`, without `less` and with `extra`."""

    file: StoreFile
    root: str  # of its store
    version: str
    less: tuple[str, ...] = ()
    extra: tuple[Known, ...] = ()
    clean: str | None = None  # the last version in which nothing waited
    variant: str = ""  # a hash of the line that linked to the file at that time
    pinned: tuple[str, ...] = ()  # versions that an undo may need
    earlier: tuple[str, ...] = ()  # versions with a link that is gone since, newest first
    mark: str = ""  # how far the reflog has been read
    credit: tuple[tuple[str, int], ...] = ()  # what git brought or took beyond what the file showed
    trusted: bool = False
    undone: bool = False  # if the file is gone or blank now, an undo did that, and no write is under way
    lost: bool = False  # what was approved is no longer known, so every entry has come to wait

    @property
    def store(self) -> Store:
        return Store(self.file.source, self.root, self.file.source)

    def changed(self, minus: Iterable[Known], plus: Iterable[Known]) -> "Baseline":
        less = Counter(self.less)
        extra: dict[str, list[str]] = {}
        for key, version in self.extra:
            extra.setdefault(key, []).append(version)
        for key, _ in minus:
            if extra.get(key):
                extra[key].pop()
            else:
                less[key] += 1
        for key, version in plus:
            if less[key]:
                less[key] -= 1
            else:
                extra.setdefault(key, []).append(version)
        held = tuple((key, version) for key, versions in extra.items() for version in versions)
        return self._replace(less=tuple(less.elements()), extra=held)

    def versions(self) -> set[str]:
        held = (version for _, version in self.extra)
        return {self.version, self.clean or NO_FILE, *held, *self.pinned, *self.earlier} - {NO_FILE}

    def to_text(self) -> str:
        file = [getattr(self.file, key) for key in _FILE_KEYS]
        fields = {key: getattr(self, key) for key in _KEYS}
        # A value a line keeps the journal's patches small.
        return json.dumps({"format": FORMAT, "file": file, **fields}, indent=0) + "\n"


def version_of(content: bytes | None) -> str:
    return NO_FILE if content is None else digest(content)


def short_hash(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).hexdigest()


def from_bytes(data: bytes | None) -> Baseline | None:
    """None for one that is missing or damaged."""
    try:
        fields = {name: frozen(value) for name, value in json.loads(data or b"").items()}
        if fields.pop("format") == FORMAT and fields.keys() >= _REQUIRED:
            baseline = Baseline(StoreFile(**dict(zip(_FILE_KEYS, fields.pop("file"), strict=True))), **fields)
            return baseline if _is_well_typed(baseline) else None
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        pass
    return None


def _is_well_typed(baseline: Baseline) -> bool:
    lists = (baseline.less, baseline.extra, baseline.pinned, baseline.earlier, baseline.credit)
    texts = [baseline.root, baseline.version, baseline.mark, *baseline.file[:3], *baseline.less]
    texts += (*baseline.versions(), *dict(baseline.extra), *dict(baseline.credit))
    return (
        set(map(type, lists)) == {tuple}
        and set(map(type, texts)) == {str}
        and all(type(count) is int for _, count in baseline.credit)
        and type(baseline.trusted) is bool
    )


class Folder:
    """One file's baseline and versions. A version that is offered stays in memory until `save_versions`."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.record = os.path.join(path, RECORD)
        self._offered: dict[str, bytes] = {}

    @classmethod
    def of(cls, data_dir: str, path: str) -> "Folder":
        """Every name that links to a file shares its folder."""
        return cls(os.path.join(data_dir, FOLDER, short_hash(os.path.realpath(path))))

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

    def save_versions(self, baseline: Baseline) -> None:
        for version in baseline.versions() & self._offered.keys():
            if self._read(version) != self._offered[version]:
                write_copy(os.path.join(self.path, version), self._offered[version])

    def save(self, baseline: Baseline) -> None:
        """Outside the journal, with our lock held."""
        self.save_versions(baseline)
        write_copy(self.record, baseline.to_text().encode())
        keep_only(self.path, {RECORD, *baseline.versions()})

    def _read(self, name: str) -> bytes | None:
        with suppress(OSError), open(os.path.join(self.path, name), "rb") as file:
            return file.read()
        return None
