"""One file against its baseline: the entries that were added, changed and removed."""

import os
from collections import Counter
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from memo_tui import clock
from memo_tui.core.catalog import Catalog
from memo_tui.core.reader import masked, read_file
from memo_tui.files.disk import Disk
from memo_tui.files.encoding import bare, split_lines
from memo_tui.model import OUTSIDE, WAITING, Effect, Entry, EntryAction, Refusal, Store, StoreFile
from memo_tui.review.outside import ADDED, CHANGED, REMOVED
from memo_tui.review.outside.baseline import NO_FILE, Baseline, Folder, Known, short_hash
from memo_tui.review.outside.pairs import pair
from memo_tui.review.outside.reflog import Reflog
from memo_tui.stores import open_source
from memo_tui.stores.ids import derive_ids
from memo_tui.text.headings import is_reversed

_LOST = "The record of what you had seen of this file was damaged, so all of it waits, old entries too"
_EARLIER_KEPT = 10
_READINGS_KEPT = 16
_readings: dict[tuple[StoreFile, str], list["Seen"]] = {}


class Seen(NamedTuple):
    key: str
    version: str
    entry: Entry | None  # None when the version is no longer kept

    @property
    def known(self) -> Known:
        return self.key, self.version


class Item(NamedTuple):
    old: Seen | None
    new: Seen | None

    @property
    def entries(self) -> tuple[Entry | None, Entry | None]:
        return self.old and self.old.entry, self.new and self.new.entry


class Past(Disk):
    """The disk, with one file as it was."""

    def __init__(self, path: str, content: bytes | None) -> None:
        self._path, self._content = path, content

    def bytes(self, path: str) -> bytes | None:
        return self._content if path == self._path else super().bytes(path)

    def exists(self, path: str) -> bool:
        return self._content is not None if path == self._path else super().exists(path)


def key_of(entry: Entry) -> str:
    """Neither its wrapping nor its place makes an entry another one, unless its heading reverses it."""
    parts = (entry.text, entry.summary or "", entry.status, *(["reversed"] if is_reversed(entry) else []))
    return short_hash("\0".join(" ".join(part.split()) for part in parts))


class Tracked:
    """A reviewed file with its baseline. Methods that parse raise Refusal for content that is not text."""

    def __init__(self, catalog: Catalog, store: Store, file: StoreFile, folder: Folder) -> None:
        self.store, self.file, self.folder = store, file, folder
        self._catalog = catalog
        self.baseline = Baseline(file._replace(variant="", depends=()), store.root, NO_FILE, clean=NO_FILE)

    def take_as_seen(self, content: bytes | None, reflog: Reflog | None) -> None:
        version = self.folder.offer(content)
        self.baseline = self.baseline._replace(
            version=version, less=(), extra=(), credit=(), mark=reflog.mark if reflog else ""
        )
        self._note_clean()

    def start_over(self, content: bytes | None) -> None:
        """For a damaged record: all that the file holds waits, and so does what only its copies hold."""
        now = {seen.key for seen in self.entries(self.folder.offer(content))}
        gone: dict[str, str] = {}
        for version in self.folder.names():
            with suppress(Refusal):
                gone |= {seen.key: version for seen in self.entries(version) if seen.key not in now}
        self.baseline = self.baseline._replace(
            version=NO_FILE, less=(), extra=tuple(gone.items()), clean=None, mark="", credit=(), lost=True
        )

    def _lacks_a_copy(self, version: str) -> bool:
        """Whether a copy is damaged that is needed to tell what has changed by that version."""
        needed = {self.baseline.version}
        if self.baseline.extra:
            now = {seen.key for seen in self.entries(version)}
            needed |= {held for key, held in self.baseline.extra if key not in now}
        return any(self.folder.content(one) is None for one in needed - {NO_FILE})

    def entries(self, version: str) -> list[Seen]:
        """Whichever project is in view, so that a change to another one's memory is not lost."""
        file = self.file._replace(variant="")
        found = _readings.get((file, version))
        if found is None:
            if (content := self.folder.content(version)) is None:
                return []
            source = open_source(self.store, self._catalog.environment._replace(all_projects=True))
            entries = read_file(source, file, Past(file.path, content)).entries
            found = [Seen(key_of(entry), version, entry) for entry in entries if entry.status != WAITING]
            if len(_readings) >= _READINGS_KEPT:
                _readings.clear()
            _readings[file, version] = found
        return found

    def approved(self) -> list[Seen]:
        baseline = self.baseline
        try:
            kept, _ = _without(self.entries(baseline.version), Counter(baseline.less))
        except Refusal:  # it was not text when it was first seen
            kept = []
        held = {
            version: {seen.key: seen for seen in self.entries(version)}
            for version in {v for _, v in baseline.extra}
        }
        return kept + [held[version].get(key, Seen(key, version, None)) for key, version in baseline.extra]

    def compare(self, content: bytes | None, reflog: Reflog | None = None) -> list[Item]:
        """What waits. The baseline then rests on this content, and approves what it did before."""
        version = self.folder.offer(content)
        if self._lacks_a_copy(version):
            self.start_over(content)
        before = self.baseline
        if version == before.version and not (before.less or before.extra):
            self.baseline = before._replace(version=version, less=(), extra=(), undone=False)
            self._note_clean()
            return []
        current, approved = self.entries(version), self.approved()
        now, then = (Counter(seen.key for seen in side) for side in (current, approved))
        credit = Counter(dict(before.credit))
        if reflog and not (before.lost and before.version == NO_FILE):
            credit.update(self._brought(reflog))
        added, removed = _without(current, now - then)[1], _without(approved, then - now)[1]
        added, by_git = _without(added, +credit)
        credit.subtract(seen.key for seen in by_git)
        removed, by_git = _without(removed, -credit)
        credit.update(seen.key for seen in by_git)
        removed = sorted((seen for seen in removed if seen.entry), key=_line)
        self.baseline = before._replace(
            version=version,
            less=tuple(seen.key for seen in added),
            extra=tuple(seen.known for seen in removed),
            earlier=self._earlier(content),
            mark=reflog.mark if reflog else before.mark,
            credit=tuple((key, count) for key, count in credit.items() if count),
            undone=False,
        )
        if not (added or removed):
            self._note_clean()
        return _items(removed, added)

    def shown(self, items: list[Item]) -> list[Entry]:
        """The items as masked entries for Review."""
        names = [" ".join(seen.key if seen else "-" for seen in item) for item in items]
        ids = derive_ids(f"outside {os.path.basename(self.folder.path)}", names)
        day = clock.today()
        with suppress(OSError, ValueError, OverflowError):
            day = min(day, date.fromtimestamp(os.path.getmtime(self.file.path)))
        entries = (_entry(id, item, day.isoformat()) for id, item in zip(ids, items, strict=True))
        return [masked(entry._replace(warning=_LOST if self.baseline.lost else None)) for entry in entries]

    def is_in_view(self, items: list[Item]) -> bool:
        """A source reads nothing from a file that belongs to a project which is not shown."""
        seen = items and (items[0].new or items[0].old)
        if not seen or not (self.file.variant or self.baseline.version == NO_FILE):
            return True
        disk = Past(self.file.path, self.folder.content(seen.version))
        return bool(self._catalog.source(self.store).read(self.file, disk).entries)

    def above(self, item: Item, items: list[Item], current: list[Entry]) -> Entry | None:
        """Of the entries there now, the nearest that stood above a removed one in its section."""
        if not (item.old and item.old.entry):
            return None
        reworded = {old.key: new.key for old, new in items if old and new}
        by_key = {key_of(entry): entry for entry in reversed(current)}
        then = self.entries(item.old.version)
        for seen in reversed(then[: then.index(item.old)]):
            if not seen.entry or seen.entry.section != item.old.entry.section:
                break
            if found := by_key.get(seen.key) or by_key.get(reworded.get(seen.key, "")):
                return found
        return None

    def past(self, version: str) -> Disk:
        return _PastStore(self, self._catalog.environment.data_dir, version)

    def _note_clean(self) -> None:
        variant = short_hash(self.file.variant) if "](" in self.file.variant else self.baseline.variant
        self.baseline = self.baseline._replace(clean=self.baseline.version, variant=variant, lost=False)

    def _brought(self, reflog: Reflog) -> Counter[str]:
        net: Counter[str] = Counter()
        with suppress(Refusal):  # without git's word, a change is shown
            for old, new in reflog.brought(self.file.path, self.baseline.mark):
                before, after = (self.entries(self.folder.offer(content)) for content in (old, new))
                net.subtract(seen.key for seen in before)
                net.update(seen.key for seen in after)
        return net

    def _earlier(self, content: bytes | None) -> tuple[str, ...]:
        """Lines of an index are no entries, but one comes back when its note does."""
        version, earlier = self.baseline.version, self.baseline.earlier
        was, now = map(_linking_lines, (self.folder.content(version), content))
        return tuple(dict.fromkeys((version, *earlier)))[:_EARLIER_KEPT] if was - now else earlier


class _PastStore(Past):
    """Another file is as it was while it still linked to this one: by the same line, if possible."""

    def __init__(self, tracked: Tracked, data_dir: str, version: str) -> None:
        super().__init__(tracked.file.path, tracked.folder.content(version))
        self._variant, self._data_dir = tracked.baseline.variant, data_dir

    def bytes(self, path: str) -> bytes | None:
        content = super().bytes(path)
        folder = Folder.of(self._data_dir, path)
        if path == self._path or not (baseline := folder.baseline()):
            return content
        for data in (content, *map(folder.content, (baseline.version, *baseline.earlier))):
            lines = split_lines(Past(path, data).text(path))
            if any(short_hash(bare(line)) == self._variant for line in lines):
                return data
        return content


def _line(seen: Seen) -> int:
    return (seen.entry and seen.entry.line) or 0


def _linking_lines(content: bytes | None) -> set[bytes]:
    lines = (content or b"").splitlines()
    return {line for line in lines if b"](" in line and b".md" in line.lower()}


def _without(all: list[Seen], counts: Counter[str]) -> tuple[list[Seen], list[Seen]]:
    """Those that stay, and those that `counts` names. Of equal entries, it names the last."""
    left, staying, named = Counter(counts), [], []
    for seen in reversed(all):
        if left[seen.key] > 0:
            left[seen.key] -= 1
            named.append(seen)
        else:
            staying.append(seen)
    return staying[::-1], named[::-1]


def _items(removed: list[Seen], added: list[Seen]) -> list[Item]:
    pairs = pair(*([seen.entry for seen in side if seen.entry] for side in (removed, added)))
    items = [Item(removed[pairs[at]] if at in pairs else None, seen) for at, seen in enumerate(added)]
    taken = set(pairs.values())
    return items + [Item(seen, None) for at, seen in enumerate(removed) if at not in taken]


def _entry(id: str, item: Item, day: str) -> Entry:
    old, new = item.entries
    entry = new or old
    assert entry
    details = []
    if old and new and old.summary != new.summary:
        details.append(("Summary was", old.summary or "none"))
    if old and new and old.status != new.status:
        details.append(("Status", f"{new.status}, and was {old.status}"))
    return entry._replace(
        id=id,
        kind=CHANGED if old and new else ADDED if new else REMOVED,
        status=WAITING,
        origin=OUTSIDE,
        effect=Effect.REPLACE if old and new else Effect.ADD if new else Effect.REMOVE,
        date=day,
        before=old.text if old else None,
        secrets=(*entry.secrets, *(old.secrets if old else ())),
        actions=(EntryAction.ACCEPT, EntryAction.DECLINE, EntryAction.TRUST),
        flags=(),
        details=tuple(details),
        aliases=(),
        related=(new.id,) if new else (),
    )
