"""This module makes one item of a change that spans files: a move, a rename, or a note and its index line."""

import os
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from memo_tui.model import Effect, Entry, Flag
from memo_tui.review.risk import RISKS, SCOPE_WIDENED, loosened
from memo_tui.text.display import short_path

MOVED, RENAMED = "moved", "renamed"
NEW, GONE, INDEXED = "new", "gone", "indexed"


class FileItem(NamedTuple):
    """A file's item is an entry for Review, with what may tie it to another file's."""

    entry: Entry
    words: str = ""  # a hash of the real text that it only adds or only removes
    points_to: tuple[str, ...] = ()  # the files that it is the index line of
    state: str = ""  # of its file: NEW, GONE, or INDEXED when an index has a line for it


class Groups:
    """Groups are disjoint sets of any values."""

    def __init__(self) -> None:
        self._parents: dict[Hashable, Hashable] = {}

    def find(self, value: Hashable) -> Hashable:
        parents = self._parents
        while (parent := parents.get(value, value)) != value:
            parents[value] = parents.get(parent, parent)
            value = parents[value]
        return value

    def unite(self, one: Hashable, other: Hashable) -> None:
        self._parents[self.find(one)] = self.find(other)


def linked(items: Sequence[FileItem]) -> list[Entry]:
    """Return the items of all files, with those that belong together as one."""
    groups = Groups()
    by_file: defaultdict[str, list[int]] = defaultdict(list)
    removed: defaultdict[str, deque[int]] = defaultdict(deque)
    for at, item in enumerate(items):
        by_file[item.entry.file].append(at)
        if item.words and item.entry.effect == Effect.REMOVE:
            removed[item.words].append(at)
    moves: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for at, item in enumerate(items):
        if item.entry.effect == Effect.ADD and removed.get(item.words):
            source = removed[item.words].popleft()
            moves[items[source].entry.file, item.entry.file] += [source, at]
        for path in item.points_to:
            if len(found := by_file.get(path, [])) == 1 and items[found[0]].state:
                groups.unite(at, found[0])
    moved = set()
    for (old, new), places in moves.items():
        everything = by_file[old] + by_file[new]
        states = items[places[0]].state, items[places[1]].state
        is_rename = states == (GONE, NEW) and 2 * len(places) >= len(everything)
        for at in everything if is_rename else places if old != new else ():
            groups.unite(at, places[0])
            moved.add(at)
    together: defaultdict[Hashable, list[int]] = defaultdict(list)
    for at in range(len(items)):
        together[groups.find(at)].append(at)
    return [
        _as_one([items[at] for at in places], not moved.isdisjoint(places))
        if len(places) > 1
        else items[places[0]].entry
        for places in together.values()
    ]


def _as_one(items: list[FileItem], is_move: bool) -> Entry:
    from memo_tui.stores.ids import derive_ids

    entries = [item.entry for item in items]
    own = [item for item in items if not item.points_to] or items
    going, coming = ([i.entry for i in own if i.entry.effect == one] for one in (Effect.REMOVE, Effect.ADD))
    whole = (coming or [own[0].entry])[0]._replace(
        id=derive_ids("outside", [" ".join(sorted(entry.id for entry in entries))])[0],
        parts=tuple(part for entry in entries for part in entry.parts),
        flags=(Flag.SECRET,) if any(Flag.SECRET in entry.flags for entry in entries) else (),
        risk=min(filter(None, (entry.risk for entry in entries)), key=RISKS.index, default=None),
        diff=_by_file([i.entry for i in sorted(items, key=lambda i: (not i.entry.risk, bool(i.points_to)))]),
    )
    is_rename = {GONE, NEW} <= {item.state for item in own}
    if not (going and coming and (is_move or is_rename)):
        return whole
    old, new = (_lines(going, "-"), _lines(coming, "+"))
    where = f"{_name(going[0].path, coming[0].path)} → {os.path.basename(coming[0].path)}"
    texts = ("\n".join(old), "\n".join(new)) if is_rename else map(_with_headings, (going, coming))
    was, now = going[0], coming[0]
    is_wider = (was.project and not now.project) or (was.applies_to and not (now.applies_to or is_rename))
    whole = whole._replace(
        kind="changed",
        effect=Effect.REPLACE,
        change=RENAMED if is_rename else MOVED,
        before="\n".join(entry.text for entry in going),
        text="\n".join(entry.text for entry in coming),
        risk=loosened(*texts) or (SCOPE_WIDENED if is_wider else None),
        details=(*whole.details, ("Was in", short_path(going[0].path))),
    )
    if not is_rename:
        return whole
    same = Counter(old) & Counter(new)
    rest = [
        *(f"-{line}" for line in (Counter(old) - same).elements()),
        *(f"+{line}" for line in (Counter(new) - same).elements()),
    ]
    indexed = _by_file([item.entry for item in items if item not in own])
    return whole._replace(summary=f"Renamed {where}", diff=(f" {where}", *rest, *indexed))


def _with_headings(entries: Sequence[Entry]) -> str:
    from memo_tui.text.headings import labels

    return "\n".join(": ".join((*labels(one.section, one.context)[-1:], one.text)) for one in entries)


def _name(path: str, other: str) -> str:
    return os.path.basename(path) if os.path.dirname(path) == os.path.dirname(other) else short_path(path)


def _lines(entries: Sequence[Entry], sign: str) -> list[str]:
    return list(dict.fromkeys(line[1:] for entry in entries for line in entry.diff if line[:1] == sign))


def _by_file(entries: Sequence[Entry]) -> tuple[str, ...]:
    lines: list[str] = []
    for at, entry in enumerate(entries):
        if not at or entries[at - 1].path != entry.path:
            lines.append(f" {os.path.basename(entry.path)}:")
        lines += entry.diff
    return tuple(lines)
