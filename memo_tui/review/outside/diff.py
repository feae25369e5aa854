"""This module divides the difference between two versions of a file into changes that can be decided.

Every step that is not kept belongs to one change. Entries only say which steps belong together, so the way
in which a store cuts its entries can regroup what waits, and can never add to it or hide it.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field

from memo_tui.model import Entry
from memo_tui.review.outside.baseline import short_hash
from memo_tui.review.outside.links import MOVED, Groups
from memo_tui.review.outside.pieces import BLOCK, COMMENT, FRONTMATTER, HEADING, Cut, Piece, join
from memo_tui.review.outside.steps import Step, sharing_lines, steps_between
from memo_tui.review.risk import loosened
from memo_tui.text.headings import self_contained

REORDERED, REFORMATTED = "reordered", "reformatted"
REWRITTEN, REGENERATED = "rewritten", "regenerated"
_MANY = 8  # fewer changes are read one by one, however little of the file is left


@dataclass(eq=False)
class Change:
    """A change is what one item of Review decides in one file. Its lists hold the places of steps."""

    steps: list[int]
    old: list[Entry] = field(default_factory=list)
    new: list[Entry] = field(default_factory=list)
    form: str | None = None
    risk: str | None = None
    frames: list[int] = field(default_factory=list)  # headings and the like, which it may share with others
    numbers: list[int] = field(default_factory=list)  # the lines that it has renumbered


class Comparison:
    """A comparison holds the changes between two versions, and makes the texts that decisions lead to."""

    def __init__(
        self,
        old: Cut,
        new: Cut,
        old_entries: Sequence[Entry] = (),
        new_entries: Sequence[Entry] = (),
        *,
        combine: bool = True,
    ) -> None:
        self.old, self.new = old, new
        self.steps = steps_between(old, new)
        self._owners = _owners(old, old_entries), _owners(new, new_entries)
        self._changes_of: dict[int, list[Change]] = {}
        open_steps = [at for at, step in enumerate(self.steps) if not step.is_kept]
        remarked = [at for at in open_steps if self.steps[at].is_remarked and not self.generator([at])]
        ties = sharing_lines(self.steps)
        tied = {at for tie in ties for at in tie}
        frames = [at for at in open_steps if at not in tied and self._is_frame(self.steps[at])]
        apart = {*remarked, *frames}
        changes = self._by_entry([at for at in open_steps if at not in apart], ties)
        changes += self._place_frames(frames)
        changes += self._place_numbers(remarked)
        for change in changes:
            change.risk = self._risk(change)
        self.changes = self._as_rewrite(self._combined(changes)) if combine else changes
        self.changes.sort(key=lambda change: (not self.sides(change.steps)[1], min(change.steps)))
        self._changes_of = defaultdict(list)
        for change in self.changes:
            for at in (*change.steps, *change.frames, *change.numbers):
                self._changes_of[at].append(change)

    def key(self, change: Change) -> str:
        """Name a change by its real words, which stay the same while others are decided."""
        # Without markers, since deciding another change can renumber this one.
        sides = ("\0".join(piece.words for piece in side) for side in self.sides(change.steps))
        return short_hash("\1".join((change.form or "", *sides)))

    def sides(self, places: Iterable[int]) -> tuple[list[Piece], list[Piece]]:
        steps = [self.steps[at] for at in sorted(places)]
        return [step.old for step in steps if step.old], [step.new for step in steps if step.new]

    def with_accepted(self, accepted: Collection[Change]) -> str:
        """Return the old version with these changes made."""
        return join(self._pieces(set(accepted), exempt_as_new=False), self.old, self.new)

    def without_declined(self, declined: Collection[Change]) -> str:
        """Return the new version with these changes taken back."""
        return join(self._pieces(set(self.changes) - set(declined), exempt_as_new=True), self.new, self.old)

    def _pieces(self, made: set[Change], *, exempt_as_new: bool) -> list[Piece]:
        pieces = []
        for at, step in enumerate(self.steps):
            own = [change in made for change in self._changes_of.get(at, ())]
            # A shared heading comes with the first entry below it, and goes with the last.
            is_new = exempt_as_new if not own else any(own) if step.new else all(own)
            if piece := step.new if is_new else step.old:
                pieces.append(piece)
        return pieces

    def _entries(self, step: Step) -> list[tuple[int, Entry]]:
        found = (self._owners[side].get(piece.line) if piece else None for side, piece in _sided(step))
        return [(side, entry) for side, entry in enumerate(found) if entry]

    def _is_frame(self, step: Step) -> bool:
        is_alone = step.link is None and not (step.old and step.new)
        return is_alone and step.piece.kind != BLOCK and not (step.piece.generator or self._entries(step))

    def _by_entry(self, places: list[int], ties: list[tuple[int, int]]) -> list[Change]:
        groups = Groups()
        for tie in ties:
            groups.unite(*tie)
        entries: dict[tuple[int, str], Entry] = {}
        for at, step in enumerate(self.steps):
            for side, entry in self._entries(step):
                entries[side, entry.id] = entry
                groups.unite(at, entry.id)
            if step.link is not None:
                groups.unite(at, ("link", step.link))
        changes: dict[Hashable, Change] = {}
        for at in places:
            change = changes.setdefault(groups.find(at), Change([]))
            change.steps.append(at)
            self._changes_of[at] = [change]
        for (side, _), entry in entries.items():
            if found := changes.get(groups.find(entry.id)):
                (found.new if side else found.old).append(entry)
        return list(changes.values())

    def _place_frames(self, frames: list[int]) -> list[Change]:
        """Give each frame to the changes that it came or went with. Those left over make changes."""
        loose: list[Change] = []
        for at in frames:
            users = self._users(at)
            if len(users) == 1 and self.steps[at].piece.kind == COMMENT:
                users[0].steps.append(at)
            elif users:
                for change in users:
                    change.frames.append(at)
            elif loose and loose[-1].steps[-1] == at - 1:
                loose[-1].steps.append(at)
            else:
                loose.append(Change([at]))
        return loose

    def _users(self, at: int) -> list[Change]:
        frame, is_new = self.steps[at].piece, bool(self.steps[at].new)
        for places in (range(at + 1, len(self.steps)), range(at - 1, -1, -1)):
            users: list[Change] = []
            for other in places:
                step = self.steps[other]
                if not (piece := step.new if is_new else step.old):
                    continue
                if frame.kind == HEADING and piece.kind == HEADING and piece.level <= frame.level:
                    break
                if step.exempt or (step.old and step.new):
                    if frame.kind in (HEADING, FRONTMATTER):
                        return []  # it also changes what was there already
                    break
                is_whole = frame.kind in (HEADING, FRONTMATTER)
                if users and not is_whole and (frame.kind == COMMENT or piece.kind != BLOCK):
                    break
                users += self._changes_of.get(other, ())
            if users or frame.kind in (HEADING, FRONTMATTER):
                break
        return list(dict.fromkeys(users))

    def _place_numbers(self, remarked: list[int]) -> list[Change]:
        """Give a new number to the nearest change in its list. All other new markers make one change."""
        left = set(remarked)
        for places in (range(len(self.steps)), range(len(self.steps) - 1, -1, -1)) if left else ():
            cause = None
            for at in places:
                step = self.steps[at]
                if not all(piece.marker[:1].isdigit() for _, piece in _sided(step) if piece):
                    cause = None
                elif at in self._changes_of and not (step.old and step.new):
                    cause = self._changes_of[at][0]
                elif at in left and cause:
                    cause.numbers.append(at)
                    left.remove(at)
        return [Change(sorted(left), form=REFORMATTED)] if left else []

    def generator(self, places: Iterable[int]) -> str | None:
        names = {piece.generator for side in self.sides(places) for piece in side}
        return names.pop() if len(names) == 1 else None

    def _risk(self, change: Change) -> str | None:
        old, new = self.sides(change.steps)
        if old and new and old[0].under == new[0].under:
            return loosened(*("\n".join(piece.key for piece in side) for side in (old, new)))
        return loosened(*("\n".join(map(_with_heading, side)) for side in (old, new)))

    def _combined(self, changes: list[Change]) -> list[Change]:
        """Make one change of each generated block, of the moves between two sections, and of a new order."""
        groups: defaultdict[tuple[str | None, Hashable], list[Change]] = defaultdict(list)
        for change in changes:
            old, new = self.sides(change.steps)
            if name := self.generator(change.steps):
                groups[REGENERATED, name].append(change)
            elif not change.form and _is_move(old, new, change):
                same = old[0].under == new[0].under
                groups[(REORDERED, None) if same else (MOVED, (old[0].under, new[0].under))].append(change)
            else:
                groups[None, change].append(change)
        return [_as_one(found, form) if form else found[0] for (form, _), found in groups.items()]

    def _as_rewrite(self, changes: list[Change]) -> list[Change]:
        """Make one change of a rewrite. What loosens a safeguard stays apart, to be seen and declined."""
        plain = [change for change in changes if not change.risk and change.form != REGENERATED]
        lost = {
            step.old.line
            for step in self.steps
            if step.old and step.old.kind == BLOCK and not (step.is_kept or step.is_remarked)
        }
        blocks = sum(piece.kind == BLOCK for piece in self.old.pieces)
        came = sum(bool(self.sides(change.steps)[1]) for change in plain)
        went = sum(bool(self.sides(change.steps)[0]) for change in plain)
        if len(plain) < _MANY or min(came, went) < _MANY // 2 - 1 or 2 * len(lost) < blocks:
            return changes
        return [_as_one(plain, REWRITTEN), *(one for one in changes if one.risk or one.form == REGENERATED)]


def _sided(step: Step) -> tuple[tuple[int, Piece | None], tuple[int, Piece | None]]:
    return (0, step.old), (1, step.new)


def _owners(side: Cut, entries: Sequence[Entry]) -> dict[int, Entry]:
    """Map each piece's first line to its entry. A file's only entry owns all of it if it has a summary."""
    if len(entries) == 1 and entries[0].summary:
        return {piece.line: entries[0] for piece in side.pieces}
    by_line = {n: e for e in entries if e.line for n in range(e.line, (e.end_line or e.line) + 1)}
    found = (
        (piece.line, next(filter(None, map(by_line.get, range(piece.line, piece.end_line + 1))), None))
        for piece in side.pieces
    )
    return {line: entry for line, entry in found if entry}


def _with_heading(piece: Piece) -> str:
    if not piece.under:
        return piece.words if piece.kind == BLOCK else piece.key
    spelt_out = self_contained(piece.words, piece.under[-1], " › ".join(piece.under[:-1]))
    return spelt_out if spelt_out != piece.words else f"{piece.under[-1]}: {piece.words}"


def _is_move(old: list[Piece], new: list[Piece], change: Change) -> bool:
    same_entries = [entry.text for entry in change.old] == [entry.text for entry in change.new]
    return same_entries and [piece.words for piece in old] == [piece.words for piece in new]


def _as_one(changes: list[Change], form: str) -> Change:
    whole = Change([], form=form, risk=next(filter(None, (change.risk for change in changes)), None))
    for change in changes:
        whole.steps += change.steps
        whole.old += change.old
        whole.new += change.new
        whole.frames += change.frames
        whole.numbers += change.numbers
    whole.frames = list(dict.fromkeys(whole.frames))
    return whole
