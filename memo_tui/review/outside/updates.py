"""This module plans what one change does to the baselines: the person's decisions, and our own writes."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any

from memo_tui.core.catalog import Catalog
from memo_tui.core.transaction import Transaction
from memo_tui.files.disk import Disk
from memo_tui.files.encoding import split_lines
from memo_tui.model import Code, Hunk, Part, Refusal, Store, StoreFile, Write
from memo_tui.review.outside import OWN_STORE
from memo_tui.review.outside.baseline import NO_FILE, EntryKeys, Folder
from memo_tui.review.outside.diff import Comparison
from memo_tui.review.outside.migration import apply_keys
from memo_tui.review.outside.scan import Scanner
from memo_tui.review.outside.tracked import Content, Past, TrackedFile
from memo_tui.storage.state import refuse_os_errors
from memo_tui.stores import PACKAGES
from memo_tui.stores.protocols import Logged
from memo_tui.text.display import short_path

_MOST_PINNED = 400  # copies of one file that are kept for undo


class BaselineUpdate:
    """An update is one file's share of a change.

    A plain write of ours is approved as it is made, and so is its undo. Anything else is a decision, and
    its undo goes back from the approved text after it to the one before.
    """

    def __init__(self, tracked: TrackedFile, comparison: Comparison | None) -> None:
        self.tracked = tracked
        self.comparison = comparison  # what waits
        self.start = tracked.baseline
        self.is_decision = False

    def compare_again(self, content: Content) -> None:
        self.comparison = self.tracked.compare(content)

    def follow(self, content: Content) -> None:
        """Approve what we wrote and no more. Writing over a waiting change settles that one change."""
        tracked, before = self.tracked, self.tracked.content
        if content == before:
            return
        if self.comparison:
            single = tracked.comparison(combine=False)
            was, now = Counter(single.new.keys), Counter(tracked.cut(content).keys)
            gone, came = was - now, now - was
            texts = {entry.text for entry in tracked.entries(content)}
            settled = [
                change
                for change in single.changes
                for old, new in [single.sides(change.steps)]
                if _take(gone, (piece.key for piece in new))
                or _take(came, (piece.key for piece in old))
                or any(entry.text not in texts for entry in change.new)
            ]
            tracked.accept(single, settled)
            self.is_decision |= bool(settled)
        tracked.carry(before, content)
        self.compare_again(content)

    def settle_undone(self, hunks: Sequence[Hunk]) -> None:
        """Approve what someone else has taken back already of a write that we now undo."""
        if not self.comparison:
            return
        was, wrote = (
            _lines(line for h in hunks for line in h.old),
            _lines(line for h in hunks for line in h.new),
        )
        single = self.tracked.comparison(combine=False)
        settled = []
        for change in single.changes:
            old, new = (_lines(piece.raw for piece in side) for side in single.sides(change.steps))
            if old != new and old - new <= wrote and new - old <= was:
                settled.append(change)
        if settled:
            self.tracked.accept(single, settled)
            self.is_decision = True
            self.compare_again(self.tracked.content)

    def left_for_undo(self) -> dict[str, Any]:
        """Pin the versions that an undo needs, and return what the journal keeps of this update."""
        tracked, start, end = self.tracked, self.start, self.tracked.baseline
        left: dict[str, Any] = {"path": tracked.file.path, "before": start.version, "after": end.version}
        if start.version != end.version:
            pinned = dict(end.pinned)
            for version in {start.version, end.version} - {NO_FILE}:
                pinned.pop(version, None)
                pinned[version] = version
            tracked.baseline = end._replace(pinned=tuple(pinned.items())[-_MOST_PINNED:])
        if start.trusted != end.trusted:
            left["trusted"] = end.trusted
        if start.blocks != end.blocks:
            left["blocks"] = sorted({*start.blocks} ^ {*end.blocks})
        if os.path.islink(tracked.file.path):  # it may be gone when this is undone
            left["target"] = os.path.realpath(tracked.file.path)
        return left

    def take_back(self, left: Mapping[str, Any], content: Content) -> None:
        tracked = self.tracked
        if left["before"] != left["after"]:
            pinned = {NO_FILE: NO_FILE, **dict(tracked.baseline.pinned)}
            versions = [pinned.get(left[name]) for name in ("after", "before")]
            if any(version is None or tracked.folder.lacks(version) for version in versions):
                name = short_path(tracked.file.path)
                raise Refusal(f"The copy of {name} from that time is no longer kept", code=Code.FINAL)
            after, before = (tracked.folder.content(version or NO_FILE) for version in versions)
            tracked.carry(after, before)
        self._take_back_trust(left, content)

    def take_back_keys(self, left: Mapping[str, Any], content: Content, action: str) -> None:
        """Take back a part in format 1, which names the entries that were approved and no longer are."""
        if content == self.tracked.content:
            pinned = dict(self.tracked.baseline.pinned)
            extra = tuple((key, pinned.get(version, version)) for key, version in left["minus"])
            apply_keys(self.tracked, EntryKeys(tuple(key for key, _ in left["plus"]), extra))
        elif action != "decline":
            self.follow(content)
        self._take_back_trust(left, content)

    def _take_back_trust(self, left: Mapping[str, Any], content: Content) -> None:
        baseline = self.tracked.baseline
        trusted = baseline.trusted if left.get("trusted") is None else not left["trusted"]
        blocks = tuple(sorted({*baseline.blocks} ^ {*left.get("blocks", ())}))
        self.tracked.baseline = baseline._replace(trusted=trusted, blocks=blocks)
        self.is_decision = True
        self.compare_again(content)


def _take(counts: Counter[str], keys: Iterable[str]) -> bool:
    found = [key for key in keys if counts[key] > 0]
    counts.subtract(found)
    return bool(found)


def _lines(texts: Iterable[str]) -> set[str]:
    return {line.strip() for text in texts for line in split_lines(text)} - {""}


class BaselineUpdates:
    """The updates of one transaction are collected here, and written with it."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._updates: dict[str, BaselineUpdate] = {}

    @cached_property
    def _scanner(self) -> Scanner:
        return Scanner(self._catalog, {})

    def of(self, store: Store, file: StoreFile, disk: Disk, folder: Folder | None = None) -> BaselineUpdate:
        """Return a file's update. The first call compares the file as it is on that disk."""
        real = folder.path if folder else Folder.of(self._catalog.environment.data_dir, file.path).path
        if real not in self._updates:
            tracked = self._scanner.track(store, file, disk, folder)
            comparison = tracked.compare(tracked.content, self._scanner.reflogs.of(file.path))
            self._updates[real] = BaselineUpdate(tracked, comparison)
        return self._updates[real]

    def close(self, transaction: Transaction) -> None:
        """Approve what the transaction writes, and add the baselines to it."""
        change = transaction.draft.change()
        before = {step.path: step.before for step in reversed(change.steps) if isinstance(step, Write)}
        for store, file in self._written(change.parts):
            with suppress(Refusal):  # what is not text has nothing to approve
                disk = Past(file.path, before[file.path]) if file.path in before else Disk()
                update = self.of(store, file, disk)
                if not self._leaves_target(update, transaction.draft):
                    update.follow(update.tracked.read(transaction.draft))
        self._write(transaction)

    @contextmanager
    def reversing(self, parts: Sequence[Part], action: str, transaction: Transaction) -> Iterator[None]:
        """Take back the baselines' share of an action, around the undo of the stores' parts."""
        draft, data_dir = transaction.draft, self._catalog.environment.data_dir
        updates: dict[BaselineUpdate, Mapping[str, Any]] = {}
        for left in (part.undo for part in parts if part.store.source == OWN_STORE and part.undo):
            folder = Folder.of(data_dir, left.get("target", left["path"]))
            if baseline := folder.baseline():
                known = self._catalog.files.get(left["path"]) or (baseline.store, baseline.file)
                with suppress(Refusal):
                    updates[self.of(*known, draft, folder)] = left
        for store, file in self._written(parts):
            with suppress(Refusal):
                updates.setdefault(self.of(store, file, draft), {})
        yield
        for update, left in updates.items():
            update.start, update.is_decision = update.tracked.baseline, False
            content, path = update.tracked.read(draft), update.tracked.file.path
            is_unlinked = self._leaves_target(update, draft)
            if "before" in left:
                update.take_back(left, content)
            elif left:
                update.take_back_keys(left, content, action)
            elif not is_unlinked:
                update.follow(content)
                patches = (patch for part in parts for patch in part.patches if patch.path == path)
                update.settle_undone([hunk for patch in patches for hunk in patch.hunks])
        self._write(transaction)

    def _leaves_target(self, update: BaselineUpdate, draft: Disk) -> bool:
        """Say whether only a link to the file is deleted, and if so approve that its name is gone."""
        store, file = update.tracked.store, update.tracked.file
        if draft.exists(file.path) or not os.path.islink(file.path):
            return False
        folder = Folder.of_link(self._catalog.environment.data_dir, file.path)
        self._updates[folder.path] = BaselineUpdate(TrackedFile(self._catalog, store, file, folder), None)
        return True

    def _written(self, parts: Iterable[Part]) -> Iterable[tuple[Store, StoreFile]]:
        """Return the reviewed files that these parts write."""
        found: dict[str, tuple[Store, StoreFile]] = {}
        stores = {(store.source, store.root): store for store in self._catalog.stores}
        for part in (part for part in parts if part.patches and part.store.source in PACKAGES):
            store = stores.get((part.store.source, part.store.root), part.store)
            source = self._catalog.source(store)
            logs = [source.log_file().path] if isinstance(source, Logged) else []
            for path in {*(patch.path for patch in part.patches), *logs} - found.keys():
                found[path] = self._catalog.files.get(path) or (store, source.file_at(path))
        return [(store, file) for store, file in found.values() if file.reviewed]

    def _write(self, transaction: Transaction) -> None:
        for update in self._updates.values():
            tracked = update.tracked
            left = update.left_for_undo() if update.is_decision else {}
            with refuse_os_errors(tracked.folder.path):
                if not os.path.exists(tracked.folder.record):  # a known file must have one if this fails
                    tracked.folder.save(update.start)
                tracked.folder.save_versions(tracked.baseline)
            self._scanner.known.note_files(tracked.store, [tracked.file.path])
            transaction.enter_own(OWN_STORE)
            transaction.draft.write(tracked.folder.record, tracked.baseline.to_text())
            transaction.draft.leave_for_undo(left)
        if self._updates:
            with refuse_os_errors(self._catalog.environment.data_dir):
                self._scanner.known.save()
