"""This module merges two sides' files three ways, so that no note is lost. It never touches the disk."""

import unicodedata
from collections.abc import Mapping
from posixpath import splitext
from typing import NamedTuple

from memo_tui import clock
from memo_tui.analysis.secrets.scan import find_secrets, mask
from memo_tui.daily_logs.sync.contents import Content, Contents, bytes_of, parents_of
from memo_tui.files.encoding import split_lines
from memo_tui.files.patches import digest, hunks_between
from memo_tui.model import WAITING, Hint, Hinted
from memo_tui.stores.mem_auto import log_edits
from memo_tui.stores.mem_auto.log import CANDIDATE, HEADING, Log, Record
from memo_tui.stores.mem_auto.merge import merge_entries
from memo_tui.stores.mem_auto.names import RETENTION_DAYS, log_date
from memo_tui.text.display import one_line

Files = Mapping[str, Content]
_NEVER_DELETED = ".gitignore"  # it may be all that keeps the folder out of the project's commits


class Outcome(NamedTuple):
    files: Files  # what both sides should hold, leaving aside what is skipped
    skipped: Mapping[str, str]  # names that neither side's version may touch, and why
    notices: tuple[str, ...]
    clashes: tuple[str, ...] = ()  # files whose remote version goes to a conflicted copy

    def changes_to(self, side: Contents) -> dict[str, Content | None]:
        """List what that side must change, where None is a deletion.

        Deletions come last, so that an interrupted sync has added before it removes.
        """
        written = {name: content for name, content in self.files.items() if side.files.get(name) != content}
        gone = [name for name in side.files if name not in self.files and name not in self.skipped]
        return {**written, **dict.fromkeys(gone)}


def reconcile(base: Files, local: Contents, remote: Contents) -> Outcome:
    skipped = _skipped(base, local, remote)
    notices, clashes = [], []
    for side, where in ((local, "here"), (remote, "on the remote")):
        if _looks_wiped(base, side):
            notices.append(
                f"Every note that was synced before is gone {where}, which is taken for an accident"
            )
            base = {}
    files: dict[str, Content] = {}
    for name in sorted((local.files.keys() | remote.files.keys()) - skipped.keys()):
        old, ours, theirs = base.get(name), local.files.get(name), remote.files.get(name)
        if ours is None or theirs is None:
            left = theirs if ours is None else ours
            if left is not None and (left != old or name == _NEVER_DELETED):
                files[name] = left
                if old not in (None, left):
                    notices.append(f"{name} was deleted on one device and changed on another, so it stays")
        elif ours == theirs or old in (ours, theirs):
            files[name] = theirs if ours == old else ours
        elif merged := _merge(name, old, ours, theirs):
            files[name] = merged[0]
            notices += [f"{name} now has both devices' versions of {quoted(clash)}" for clash in merged[1]]
        else:
            stem, suffix = splitext(name)
            copy = f"{stem} (conflicted copy {digest(bytes_of(theirs))[:8]}){suffix}"
            files |= {copy: theirs, name: ours}
            clashes.append(name)
            notices.append(
                Hinted(f"{name} changed on both devices; the other version is in {copy}", Hint.CLEAN)
            )
    return Outcome(files, skipped, tuple(notices), tuple(clashes))


def without_overwritten(base: Files, remote: Contents) -> Files:
    """Return the base less the candidates that a stale copy of the folder has dropped or opened again.

    mem-auto never takes a candidate out of a log, nor cleans a recent log with open ones, but its script
    does overwrite newer files with older ones. Out of the base, such a candidate counts as this side's
    addition, and so it stays.
    """
    if _looks_wiped(base, remote):  # `reconcile` needs the whole base to see that too
        return base
    trusted = dict(base)
    for name, old in base.items():
        new = remote.files.get(name)
        if new is None and _outlasts_cleaning(name, old):
            del trusted[name]
        elif old != new and _is_log(name) and isinstance(old, str) and isinstance(new, str):
            log = Log(old)
            trusted[name] = log_edits.applied(old, log_edits.remove(log, _overwritten(log, Log(new))))
    return trusted


def _overwritten(old: Log, new: Log) -> list[Record]:
    before = {(record.time, record.text) for record in old.of_kind(CANDIDATE)}
    after = {(record.time, record.text): record.status for record in new.of_kind(CANDIDATE)}
    gained: dict[str | None, list[str]] = {}
    for time, text in after.keys() - before:
        gained.setdefault(time, []).append(text)
    return [
        record
        for record in old.of_kind(CANDIDATE)
        if (status := after.get((record.time, record.text))) == WAITING != record.status
        or (status is None and not _is_reworded(record.text, gained.get(record.time, [])))
    ]


def _is_reworded(text: str, of_its_time: list[str]) -> bool:
    """Tell whether a new candidate of the same time is this one, reworded or redacted.

    Two candidates can share a minute, or have no time at all. A redacted secret must not come back.
    """
    words = set(text.casefold().split())
    if any(2 * len(words.intersection(other.casefold().split())) >= len(words) for other in of_its_time):
        return True
    return bool(of_its_time and find_secrets(text))


def _outlasts_cleaning(name: str, content: Content) -> bool:
    day = log_date(name)
    return bool(day and (clock.today() - day).days <= RETENTION_DAYS and open_candidates(name, content))


def quoted(words: str) -> str:
    """Mask the words and then shorten them, since half a secret would not be recognised."""
    return repr(one_line(mask(words), 60))


def open_candidates(name: str, content: Content | None) -> set[str]:
    if not (_is_log(name) and isinstance(content, str)):
        return set()
    return {record.text for record in Log(content).open_candidates()}


def _is_log(name: str) -> bool:
    return log_date(name) is not None


def _merge(
    name: str, old: Content | None, ours: Content, theirs: Content
) -> tuple[str, tuple[str, ...]] | None:
    if not (isinstance(ours, str) and isinstance(theirs, str)):
        return None
    base = old if isinstance(old, str) else ""
    return merge_entries(base, ours, theirs) if _is_log(name) else _merge_lines(base, ours, theirs)


def _merge_lines(base: str, ours: str, theirs: str) -> tuple[str, tuple[str, ...]] | None:
    """Apply both sides' changes, if an unchanged line lies between any two."""
    if ours.startswith(theirs) != theirs.startswith(ours) and not base:
        return max(ours, theirs, key=len), ()
    edits = set()
    for side in (ours, theirs):
        shift = 0
        for hunk in hunks_between(base, side):
            edits.add((hunk.line - shift, hunk.line - shift + len(hunk.old), hunk.new))
            shift += len(hunk.new) - len(hunk.old)
    lines = split_lines(base)
    limit = len(lines) + 1
    for start, end, new in sorted(edits, reverse=True):
        if end >= limit:
            return None
        lines[start:end] = new
        limit = start
    return "".join(lines), ()


def _looks_wiped(base: Files, side: Contents) -> bool:
    """Tell whether nothing of the base is left, not even recent open candidates, which no cleaning deletes.

    That is what the script's first push from another device does, and what a recreated folder looks like.
    """
    if len(base) < 2 or any(_survives(name, content, side) for name, content in base.items()):
        return False
    return any(_outlasts_cleaning(name, content) for name, content in base.items())


def _survives(name: str, old: Content, side: Contents) -> bool:
    now = side.files.get(name)
    if _is_log(name) and isinstance(old, str) and isinstance(now, str) and old != now:
        before, after = ({r.text for r in Log(text).records if r.kind != HEADING} for text in (old, now))
        return bool(before & after)
    return (now is not None and name != _NEVER_DELETED) or name in side.skipped


def _skipped(base: Files, local: Contents, remote: Contents) -> dict[str, str]:
    skipped = {**remote.skipped, **local.skipped}
    unsafe = {_folded(name) for name in skipped}
    names = [*sorted(local.files), *sorted(remote.files.keys() - local.files.keys())]
    folders = {_folded(parent) for name in names for parent in parents_of(name)}
    folders |= {_folded(name) for empty in local.empty_folders for name in (empty, *parents_of(empty))}
    unsafe |= folders & {_folded(name) for name in names}
    spelling: dict[str, str] = {}
    for name in names:
        if not unsafe.isdisjoint(map(_folded, (name, *parents_of(name)))):
            skipped.setdefault(name, "a link, or a file or folder of the same name, is in its way")
        elif (first := spelling.setdefault(_folded(name), name)) != name:
            # Many systems would write both to one file.
            skipped[name] = f"its name differs from {first} only in case or accents"
            if first in base or name in base:  # a rename: carrying out half of it would delete the file
                skipped[first] = f"its name differs from {name} only in case or accents"
    return skipped


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
