"""A scan compares the files whose stamps changed, with our writers shut out so that none is half-way."""

import os
import time
from collections.abc import Mapping, Sequence

from memo_tui.core.catalog import Catalog
from memo_tui.files.disk import Disk, stamp_of
from memo_tui.model import Refusal, Store, StoreFile
from memo_tui.review.outside.baseline import RECORD, Baseline, Folder, version_of
from memo_tui.review.outside.cache import ScanResult, ScanTarget, sighted_stores, store_key
from memo_tui.review.outside.items import items_of
from memo_tui.review.outside.known_files import KnownFiles
from memo_tui.review.outside.links import linked
from memo_tui.review.outside.migration import apply_keys
from memo_tui.review.outside.reflog import Reflog, Reflogs
from memo_tui.review.outside.tracked import Content, TrackedFile
from memo_tui.storage import intent
from memo_tui.storage.state import state_lock

GRACE_SECONDS = 2.0  # for which a file may be gone or blank while something replaces it
_GIT_SECONDS = 0.5
_BLANK = b" \t\r\n\xef\xbb\xbf"  # with the bytes of a BOM


def scan(
    catalog: Catalog,
    targets: Sequence[ScanTarget],
    earlier: Mapping[str, ScanResult],
    missed_since: dict[str, float],
    wait: float,
) -> dict[str, ScanResult]:
    data_dir = catalog.environment.data_dir
    with state_lock(data_dir, wait):
        scanner = Scanner(catalog, missed_since)
        # An interrupted change still has to write its baselines, and must find them as it left them.
        saving = not intent.is_pending(data_dir)
        results = {one.path: scanner.result(one, earlier.get(one.path), saving) for one in targets}
        missed = [one for one in targets if one.file is None and results[one.path].due is not None]
        for one in _gone_on_purpose(catalog, missed, {**earlier, **results}):
            missed_since[one.path] = 0  # no grace, or half of a rename would be listed alone
            results[one.path] = scanner.result(one, earlier.get(one.path), saving)
        if saving:
            paths: dict[str, list[str]] = {}
            for target in targets:
                if os.path.exists(next(iter(results[target.path].dependencies))):
                    paths.setdefault(store_key(target.store), []).append(target.path)
            for store in sighted_stores(catalog):
                scanner.known.note(store, paths.get(store_key(store), ()))
            scanner.known.save()
        return results


def _gone_on_purpose(
    catalog: Catalog, missed: Sequence[ScanTarget], results: Mapping[str, ScanResult]
) -> list[ScanTarget]:
    """Return the missed files whose removal would make one item with a change of another file."""
    if not missed:
        return []
    hasty = Scanner(catalog, {one.path: 0 for one in missed})
    supposed = {**results, **{one.path: hasty.result(one, None, saving=False) for one in missed}}
    items = linked([item for result in supposed.values() for item in result.items])
    tied = {path for item in items if len(item.parts) > 1 for path, _ in item.parts}
    return [one for one in missed if one.path in tied]


def resume(tracked: TrackedFile, baseline: Baseline) -> bool:
    """Give a file its saved baseline, in today's format. Say whether the copies that it needs are whole."""
    tracked.baseline = baseline
    needed = (baseline.version, *(dict(baseline.keys.extra).values() if baseline.keys else ()))
    if any(map(tracked.folder.lacks, needed)):
        return False
    try:
        if baseline.keys:
            apply_keys(tracked, baseline.keys)
    except Refusal:  # a copy is not text
        return False
    return True


class Scanner:
    """A scanner makes one pass over any number of files."""

    def __init__(self, catalog: Catalog, missed_since: dict[str, float]) -> None:
        self._catalog = catalog
        self._missed_since = missed_since
        self.reflogs = Reflogs()
        self.known = KnownFiles(catalog.environment.data_dir, self.reflogs)

    def track(self, store: Store, file: StoreFile, disk: Disk, folder: Folder | None = None) -> TrackedFile:
        """Read a file and find its baseline. Without one, all of it waits, unless this is a first sight."""
        folder = folder or Folder.of(self._catalog.environment.data_dir, file.path)
        tracked, reflog = TrackedFile(self._catalog, store, file, folder), self.reflogs.of(file.path)
        content = tracked.content = tracked.read(disk)
        if baseline := folder.baseline():
            if not resume(tracked, baseline):
                self._start_over(tracked, content, reflog)
        elif RECORD in folder.names() or self.known.may_have_seen(store, file.path):
            self._start_over(tracked, content, reflog)
        elif content is None or (mark := self.known.new_since(store, file.path)) is None:
            tracked.approve(content)
            tracked.baseline = tracked.baseline._replace(mark=reflog.mark if reflog else "")
        else:
            tracked.approve(reflog.content_at(file.path, mark) if reflog and not tracked.is_log else None)
            tracked.baseline = tracked.baseline._replace(mark=mark)
        return tracked

    def _start_over(self, tracked: TrackedFile, content: Content, reflog: Reflog | None) -> None:
        tracked.start_over(content)
        tracked.baseline = tracked.baseline._replace(mark=reflog.mark if reflog else "")

    def result(self, target: ScanTarget, earlier: ScanResult | None, saving: bool) -> ScanResult:
        folder = Folder.of(self._catalog.environment.data_dir, target.path)
        stamp, saved = target.stamp(), folder.baseline()
        held = ScanResult(stamp, {folder.record: stamp_of(folder.record)}, earlier.items if earlier else ())
        file = target.file or (saved and saved.file._replace(path=target.path))
        file = file or self._catalog.source(target.store).file_at(target.path)
        if saved and saved.trusted:
            return held._replace(items=(), trusted=True)
        reflog = self.reflogs.of(target.path)
        logged = {path: stamp_of(path) for path in reflog.paths} if reflog else {}
        try:
            tracked = self.track(target.store, file, Disk(), folder)
            is_as_known = version_of(tracked.content) in (tracked.baseline.version, tracked.baseline.seen)
            if not is_as_known and (pause := self._pause(tracked, reflog, held)):
                return pause
            comparison = tracked.compare(tracked.content, reflog)
            items = tuple(items_of(tracked, comparison)) if comparison and tracked.is_in_view() else ()
        except Refusal:  # the index reports it, and it may be readable again in a moment
            return held
        self._missed_since.pop(target.path, None)
        if not saving:
            return held._replace(stamp="", items=items)
        if tracked.baseline != saved:
            folder.save(tracked.baseline)
        age = _age(target.path)
        # Git may be about to log that it brought this. Nothing watches the reflog, so look once more.
        due = time.time() + _GIT_SECONDS if reflog and comparison and age < _GIT_SECONDS else None
        dependencies = {folder.record: stamp_of(folder.record), **(logged if comparison else {})}
        sure = age > _clock_tick(target.path)  # or a second write could leave the stamp as it is
        return ScanResult(stamp if sure else "", dependencies, items, bool(tracked.baseline.blocks), due)

    def _pause(self, tracked: TrackedFile, reflog: Reflog | None, held: ScanResult) -> ScanResult | None:
        """Reuse the last result while git or an editor is still writing the file."""
        now, path = time.time(), tracked.file.path
        if reflog and reflog.is_unfinished():
            marks = {mark: stamp_of(mark) for mark in reflog.unfinished_marks}
            return held._replace(dependencies=held.dependencies | marks)
        if reflog and reflog.is_writing():
            return held._replace(stamp="", due=now + _GIT_SECONDS)
        if not (tracked.content or b"").strip(_BLANK):
            since = min(now - _age(path), self._missed_since.get(path, now))
            self._missed_since[path] = since
            if now < since + GRACE_SECONDS:
                return held._replace(stamp="", due=since + GRACE_SECONDS)
        return None


def _age(path: str) -> float:
    """Return the seconds since the file changed. When it is gone, its folder tells."""
    try:
        return abs(time.time() - os.path.getmtime(path))
    except OSError:
        return _age(folder) if (folder := os.path.dirname(path)) != path else GRACE_SECONDS


def _clock_tick(path: str) -> float:
    try:
        return 0.02 if os.stat(path).st_mtime_ns % 10**9 else 2
    except OSError:
        return -1
