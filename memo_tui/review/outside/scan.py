"""Looking at the files whose stamps changed, with our writers shut out so that none is caught half-way."""

import os
import time
from collections.abc import Mapping, Sequence

from memo_tui.core.catalog import Catalog
from memo_tui.files.disk import read_bytes, stamp_of
from memo_tui.model import Refusal, Store, StoreFile
from memo_tui.review.outside.baseline import RECORD, Folder, version_of
from memo_tui.review.outside.cache import Subject, Verdict, sighted_stores, store_key
from memo_tui.review.outside.diff import Tracked
from memo_tui.review.outside.known_files import Sightings
from memo_tui.review.outside.reflog import Reflog, Reflogs
from memo_tui.storage import intent
from memo_tui.storage.state import state_lock

GRACE_SECONDS = 2.0  # for which a file may be gone or blank while something replaces it
_GIT_SECONDS = 0.5
_BLANK = b" \t\r\n\xef\xbb\xbf"  # with the bytes of a BOM


def look(
    catalog: Catalog,
    subjects: Sequence[Subject],
    earlier: Mapping[str, Verdict],
    missed_since: dict[str, float],
    wait: float,
) -> dict[str, Verdict]:
    data_dir = catalog.environment.data_dir
    with state_lock(data_dir, wait):
        looking = Looking(catalog, missed_since)
        # An interrupted change still has to write its baselines, and must find them as it left them.
        saving = not intent.is_pending(data_dir)
        verdicts = {s.path: looking.verdict(s, earlier.get(s.path), saving) for s in subjects}
        if saving:
            paths: dict[str, list[str]] = {}
            for subject in subjects:
                if os.path.exists(next(iter(verdicts[subject.path].witnesses))):
                    paths.setdefault(store_key(subject.store), []).append(subject.path)
            for store in sighted_stores(catalog):
                looking.sightings.note(store, paths.get(store_key(store), ()))
            looking.sightings.save()
        return verdicts


class Looking:
    """One pass over any number of files."""

    def __init__(self, catalog: Catalog, missed_since: dict[str, float]) -> None:
        self._catalog = catalog
        self._missed_since = missed_since
        self.reflogs = Reflogs()
        self.sightings = Sightings(catalog.environment.data_dir, self.reflogs)

    def track(self, store: Store, file: StoreFile, content: bytes | None) -> Tracked:
        """The file with its baseline. Without one, all of it waits, unless this is its first sight."""
        tracked = Tracked(
            self._catalog, store, file, Folder.of(self._catalog.environment.data_dir, file.path)
        )
        if baseline := tracked.folder.baseline():
            tracked.baseline = baseline
        elif RECORD in tracked.folder.names() or self.sightings.may_have_seen(store, file.path):
            tracked.start_over(content)
        elif content is None or (mark := self.sightings.new_since(store, file.path)) is None:
            tracked.take_as_seen(content, self.reflogs.of(file.path))
        else:
            tracked.baseline = tracked.baseline._replace(mark=mark)
        return tracked

    def verdict(self, subject: Subject, earlier: Verdict | None, saving: bool) -> Verdict:
        folder = Folder.of(self._catalog.environment.data_dir, subject.path)
        stamp, saved = subject.stamp(), folder.baseline()
        held = Verdict(stamp, {folder.record: stamp_of(folder.record)}, earlier.items if earlier else ())
        file = subject.file or (saved and saved.file._replace(path=subject.path))
        if not file and folder.names():
            file = self._catalog.source(subject.store).file_at(subject.path)
        if not file or (saved and saved.trusted):
            return held._replace(items=(), trusted=bool(file))
        reflog = self.reflogs.of(subject.path)
        logged = {reflog.path: stamp_of(reflog.path)} if reflog else {}
        try:
            content = read_bytes(subject.path)
            tracked = self.track(subject.store, file, content)
            if version_of(content) != tracked.baseline.version and (
                pause := self._pause(tracked, content, reflog, held)
            ):
                return pause
            items = tracked.compare(content, reflog)
            shown = tuple(tracked.shown(items)) if tracked.is_in_view(items) else ()
        except Refusal:  # the index reports it, and it may be readable again in a moment
            return held
        self._missed_since.pop(subject.path, None)
        if not saving:
            return held._replace(stamp="", items=shown)
        if tracked.baseline != saved or folder.content(tracked.baseline.version) != content:
            tracked.folder.save(tracked.baseline)
        age = _age(subject.path)
        # Git may be about to log that it brought this. Nothing watches the reflog, so look once more.
        due = time.time() + _GIT_SECONDS if reflog and items and age < _GIT_SECONDS else None
        witnesses = {folder.record: stamp_of(folder.record), **(logged if items else {})}
        sure = age > _clock_tick(subject.path)  # or a second write could leave the stamp as it is
        return Verdict(stamp if sure else "", witnesses, shown, due=due)

    def _pause(
        self, tracked: Tracked, content: bytes | None, reflog: Reflog | None, held: Verdict
    ) -> Verdict | None:
        """The earlier verdict again, when it is too soon to judge what the file holds now."""
        now, path = time.time(), tracked.file.path
        if reflog and reflog.is_unfinished():
            return held._replace(
                witnesses=held.witnesses | {mark: stamp_of(mark) for mark in reflog.unfinished_marks}
            )
        if reflog and reflog.is_writing():
            return held._replace(stamp="", due=now + _GIT_SECONDS)
        if not (content or b"").strip(_BLANK) and not tracked.baseline.undone:
            since = min(now - _age(path), self._missed_since.get(path, now))
            self._missed_since[path] = since
            if now < since + GRACE_SECONDS:
                return held._replace(stamp="", due=since + GRACE_SECONDS)
        return None


def _age(path: str) -> float:
    """Seconds since the file changed. When it is gone, its folder tells."""
    try:
        return abs(time.time() - os.path.getmtime(path))
    except OSError:
        return _age(folder) if (folder := os.path.dirname(path)) != path else GRACE_SECONDS


def _clock_tick(path: str) -> float:
    try:
        return 0.02 if os.stat(path).st_mtime_ns % 10**9 else 2
    except OSError:
        return -1
