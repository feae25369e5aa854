"""This module reads what format 1 stored, which named approved entries by keys instead of keeping a text."""

from collections import Counter
from collections.abc import Iterable, Sequence

from memo_tui.model import STORED, Entry
from memo_tui.review.outside.baseline import NO_FILE, EntryKeys, short_hash
from memo_tui.review.outside.diff import Comparison
from memo_tui.review.outside.pieces import Piece
from memo_tui.review.outside.tracked import TrackedFile


def apply_keys(tracked: TrackedFile, keys: EntryKeys) -> None:
    """Take the entries in `less` out of the approved text, and put those in `extra` back in."""
    less, extra = Counter(keys.less), Counter(key for key, _ in keys.extra)
    tracked.baseline = tracked.baseline._replace(keys=None)
    for version in dict.fromkeys((*(held for _, held in keys.extra), keys.clean or NO_FILE, NO_FILE)):
        if not (+less or +extra):
            break
        old, new = tracked.folder.content(version), tracked.approved
        sides = tracked.cut(old), tracked.cut(new), tracked.entries(old), tracked.entries(new)
        comparison, taken_back = Comparison(*sides, combine=False), []
        for change in reversed(comparison.changes):
            gone, came = comparison.sides(change.steps)
            named = _take(extra, _keys(change.old, gone)), _take(less, _keys(change.new, came))
            taken_back += [change] if any(named) else []
        is_all = len(taken_back) == len(comparison.changes)
        tracked.approve(old if is_all else tracked.encoded(comparison.without_declined(taken_back), new, old))


def _take(counts: Counter[str], keys: Iterable[str]) -> bool:
    found = next((key for key in keys if counts[key] > 0), None)
    counts.subtract([found] if found else [])
    return found is not None


def _keys(entries: Sequence[Entry], pieces: Sequence[Piece]) -> Iterable[str]:
    """Yield the keys that format 1 may have had for these, whichever lines it took for entries."""
    readings = [(entry.text, entry.summary or "", entry.status) for entry in entries]
    for parts in (*readings, *((piece.words, "", STORED) for piece in pieces)):
        for more in ((), ("reversed",)):
            yield short_hash("\0".join(" ".join(part.split()) for part in (*parts, *more)))
