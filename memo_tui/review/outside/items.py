"""This module turns a file's changes into masked entries for Review."""

import os
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from urllib.parse import unquote

from memo_tui import clock
from memo_tui.analysis.secrets.scan import Known, mask
from memo_tui.core.reader import masked, secrets_in_file
from memo_tui.files.encoding import bare, readable, split_lines, with_line_ending
from memo_tui.model import OUTSIDE, WAITING, Effect, Entry, EntryAction, Flag
from memo_tui.review.outside.alignment import between, matches
from memo_tui.review.outside.baseline import UNKNOWN, short_hash
from memo_tui.review.outside.diff import REFORMATTED, REGENERATED, REORDERED, REWRITTEN, Change, Comparison
from memo_tui.review.outside.links import GONE, INDEXED, MOVED, NEW, FileItem
from memo_tui.review.outside.pieces import BLOCK, Piece
from memo_tui.review.outside.tracked import TrackedFile
from memo_tui.stores.ids import derive_ids
from memo_tui.text.display import plural

FOLD = " …"  # stands in a diff for unchanged lines
_CONTEXT = 2
_KINDS = {Effect.ADD: "added", Effect.REPLACE: "changed", Effect.REMOVE: "removed"}
_ACTIONS = (EntryAction.ACCEPT, EntryAction.DECLINE, EntryAction.TRUST)
_LOST = "The record of what you had seen of this file was damaged, so all of it waits, old entries too"
_GONE_FOR_GOOD = "The record of this deleted file was damaged, so it cannot be put back"


def ids_of(tracked: TrackedFile, keys: Sequence[str]) -> list[str]:
    return derive_ids(f"outside {os.path.basename(tracked.folder.path)}", keys)


def frames_of(comparison: Comparison, change: Change) -> list[str]:
    """Name the headings and the like that a decision on a change may take along."""
    return [short_hash(comparison.steps[at].piece.key) for at in change.frames]


def text_of(comparison: Comparison, change: Change) -> tuple[str | None, str | None]:
    """Return a change's real text before and after: its entry's, or else that of its lines."""
    old, new = comparison.sides(change.steps)
    if is_one_entry(change):
        texts = [side[0].text if side else None for side in (change.old, change.new)]
        if texts[0] != texts[1] or change.form or change.new[0].summary:
            return texts[0], texts[1]
    return _raw(old).strip() or None, _raw(new).strip() or None


def is_one_entry(change: Change) -> bool:
    return max(len(change.old), len(change.new)) == 1 and change.form in (None, MOVED, REORDERED)


def items_of(tracked: TrackedFile, comparison: Comparison) -> list[FileItem]:
    file, known = tracked.file, _secrets(tracked, comparison)
    keys = [comparison.key(change) for change in comparison.changes]
    day = clock.today()
    with suppress(OSError, ValueError, OverflowError):
        day = min(day, date.fromtimestamp(os.path.getmtime(file.path)))
    state = GONE if tracked.content is None else NEW if tracked.approved is None else ""
    state = state or (INDEXED if "](" in file.variant else "")
    items = []
    for id, key, change in zip(ids_of(tracked, keys), keys, comparison.changes, strict=True):
        entry = _entry(tracked, comparison, change)
        entry = entry._replace(
            id=id,
            date=day.isoformat(),
            secrets=(*entry.secrets, *known),
            parts=((file.path, " ".join((id, key, *frames_of(comparison, change)))),),
        )
        is_whole = entry.effect != Effect.REPLACE
        words = short_hash(" ".join(entry.text.split())) if is_whole else ""
        diff, has_secret = _diff(comparison, change, known)
        entry = masked(entry)._replace(diff=diff)
        entry = entry._replace(flags=(Flag.SECRET,)) if has_secret else entry
        items.append(FileItem(entry, words, _pointers(file.path, comparison, change), state))
    return items


def file_diff(tracked: TrackedFile, comparison: Comparison) -> tuple[str, ...]:
    return line_diff(comparison.old.text, comparison.new.text, _secrets(tracked, comparison))


def line_diff(before: str, after: str, known: Known) -> tuple[str, ...]:
    """Return masked lines, each after `+`, `-` or a space. Long unchanged runs are folded."""
    real, shown = ([_lines(before), _lines(after)], [_lines(_masked(t, known)) for t in (before, after)])
    # The real lines show that a secret has changed. A mask that spans lines rules them out.
    compared = real if list(map(len, real)) == list(map(len, shown)) else shown
    found = matches(*([line.strip() for line in side] for side in compared))
    old, new = shown
    lines: list[str] = []
    same: list[str] = []
    for gone, come in between(found, len(old), len(new)):
        changed = [*(f"-{old[at]}" for at in gone), *(f"+{new[at]}" for at in come)]
        if any(line[1:].strip() for line in changed):
            lines += _folded(same, after_change=bool(lines), before_change=True) + changed
            same = []
        same += [f" {line}" for line in new[come.stop : come.stop + 1]]
    return (*lines, *_folded(same, after_change=bool(lines), before_change=False))


def _folded(lines: list[str], *, after_change: bool, before_change: bool) -> list[str]:
    head, tail = _CONTEXT * after_change, _CONTEXT * before_change
    return lines if len(lines) <= head + tail + 1 else [*lines[:head], FOLD, *lines[len(lines) - tail :]]


def _lines(text: str) -> list[str]:
    return [bare(line) for line in split_lines(text)]


def _masked(text: str, known: Known) -> str:
    return mask(readable(text), known=known)


def _raw(pieces: Sequence[Piece]) -> str:
    lines = (with_line_ending(piece.gap * bool(at) + bare(piece.raw)) for at, piece in enumerate(pieces))
    return "\n".join(lines)


def _secrets(tracked: TrackedFile, comparison: Comparison) -> Known:
    sides = (comparison.old, comparison.new)
    return {secret for side in sides for secret in secrets_in_file(tracked.file.path, side.text)}


def _diff(comparison: Comparison, change: Change, known: Known) -> tuple[tuple[str, ...], bool]:
    """Return a change's lines, and whether a secret is masked in them."""
    old, new = comparison.sides((*change.steps, *change.frames))
    texts = _raw(old), _raw(new)
    has_secret = any(mask(text, known=known) != text for text in texts)
    has_moved = bool(old and new) and old[0].under != new[0].under and is_one_entry(change)
    if change.form not in (MOVED, REORDERED) and not (has_moved and len(old) == len(new) == 1):
        lines = line_diff(*texts, known)
        if any(line[0] != " " for line in lines):
            return lines, has_secret
    parts = []
    for sign, side, text in zip("-+", (old, new), texts, strict=True):
        if block := next((piece for piece in side if piece.kind == BLOCK), None):
            under = " › ".join(block.under[-2:]) if change.form != REORDERED else f"line {block.line}"
            parts += [f" {_masked(under, known)}"] if under else []
        parts += (sign + line for line in _lines(_masked(text, known)))
    return tuple(parts), has_secret


def _entry(tracked: TrackedFile, comparison: Comparison, change: Change) -> Entry:
    file, (before, after) = tracked.file, text_of(comparison, change)
    old, new = comparison.sides(change.steps)
    effect = Effect.REPLACE if before and after else Effect.ADD if after else Effect.REMOVE
    if is_one_entry(change):
        entry = (change.new or change.old)[0]
    else:
        pieces = new or old
        section = pieces[0].under[-1] if pieces[0].under and not change.form else None
        entry = Entry("", file.source, "", "", "", file.path, pieces[0].line, section, file.project)
        entry = entry._replace(
            end_line=pieces[-1].end_line, readers=file.readers, summary=_title(comparison, change)
        )
    details = []
    if is_one_entry(change) and change.old and change.new:
        was, now = change.old[0], change.new[0]
        details += [("Summary was", was.summary or "none")] if was.summary != now.summary else []
        details += [("Status", f"{now.status}, and was {was.status}")] if was.status != now.status else []
    if old and new and old[0].under != new[0].under and (change.form == MOVED or len(old) == len(new) == 1):
        details.append(("Was under", " › ".join(old[0].under[-2:]) or "no heading"))
    entry = entry._replace(
        kind=_KINDS[effect],
        status=WAITING,
        origin=OUTSIDE,
        effect=effect,
        change=change.form,
        risk=change.risk,
        text=after or before or "",
        before=before,
        file=file.path,
        secrets=tuple(secret for one in (*change.old, *change.new) for secret in one.secrets),
        actions=_ACTIONS,
        flags=(),
        details=tuple(details),
        aliases=(),
        related=tuple(one.id for one in change.new),
        warning=_LOST if tracked.baseline.lost else None,
    )
    if tracked.approved == UNKNOWN:
        text = f"{os.path.basename(file.path)} was deleted"
        return entry._replace(text=text, before=None, actions=_ACTIONS[:1], warning=_GONE_FOR_GOOD)
    return entry


def _title(comparison: Comparison, change: Change) -> str | None:
    counts = (sum(piece.kind == BLOCK for piece in side) for side in comparison.sides(change.steps))
    entries = plural(max(*counts, 1), "entry", "entries")
    titles = {
        MOVED: f"Moved {entries} to another section",
        REORDERED: f"Reordered {entries}",
        REFORMATTED: f"Changed the bullets or numbers of {entries}",
        REWRITTEN: f"Rewrote the file, changing {entries}",
        REGENERATED: f"Regenerated the block “{comparison.generator(change.steps)}”",
    }
    return titles.get(change.form or "")


def _pointers(path: str, comparison: Comparison, change: Change) -> tuple[str, ...]:
    """Return the files that a changed line of an index starts by linking to."""
    old, new = comparison.sides(change.steps)
    if change.form or change.old or change.new or max(len(old), len(new)) > 1:
        return ()
    names = filter(None, (piece.points_to for piece in (*old, *new)))
    return tuple({os.path.normpath(os.path.join(os.path.dirname(path), unquote(name))) for name in names})
