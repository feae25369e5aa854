"""Read Hermes's files and queue, and plan changes that keep its form and its limits."""

import os
from collections.abc import Sequence
from typing import ClassVar

from memo_tui.files import patches
from memo_tui.files.disk import Disk
from memo_tui.files.draft import Draft
from memo_tui.model import (
    ALWAYS,
    NEVER,
    STORED,
    WAITING,
    Budget,
    Code,
    Decision,
    Effect,
    Entry,
    EntryAction,
    Flag,
    Lock,
    Note,
    Part,
    Patch,
    Problem,
    Reading,
    Receipt,
    Refusal,
    StoreFile,
    Target,
)
from memo_tui.stores.contract import Source
from memo_tui.stores.hermes import FILE_NAMES, NAME, PENDING, READERS, memory_file, memory_paths, queue
from memo_tui.stores.hermes.limits import read_limits
from memo_tui.stores.hermes.memory_file import Swap
from memo_tui.stores.hermes.scanner import objection
from memo_tui.stores.ids import derive_ids
from memo_tui.stores.protocols import Budgeted, Guarded, Reviewable, Writable

_ACTIONS = (EntryAction.EDIT, EntryAction.FORGET, EntryAction.MOVE, EntryAction.OPEN)
_DRIFT = "a § line has spaces, blank lines or nothing beside it, so Hermes may refuse to change this file"
_WHAT = {
    "add": "Adds an entry to",
    "replace": "Replaces a whole entry of",
    "remove": "Removes this entry from",
    "batch": "Makes all of these changes, or none, in",
}


class Hermes(Source, Writable, Reviewable, Guarded, Budgeted):
    separator = memory_file.SEPARATOR.strip()
    role_loads: ClassVar = dict.fromkeys(FILE_NAMES, ALWAYS)

    # Reading

    def read(self, file: StoreFile, disk: Disk) -> Reading:
        if file.role == PENDING:
            return self._read_request(file.path, disk)
        text = disk.text(file.path)
        problems = []
        if not memory_file.is_exact(text):
            problems.append(Problem(file.path, None, f"{_DRIFT}; any edit made here tidies it"))
        entries = self._entries(file.path, disk)
        causes = {e.line: cause for e in entries if (cause := _withheld(e.text))}
        problems += [Problem(file.path, line, cause) for line, cause in causes.items()]
        entries = tuple(e._replace(loads=NEVER) if e.line in causes else e for e in entries)
        return Reading(entries, tuple(problems))

    def file_at(self, path: str) -> StoreFile:
        role = _role(path) if _role(path) in FILE_NAMES else PENDING
        return super().file_at(path)._replace(role=role, reviewed=role != PENDING)

    def _entries(self, path: str, disk: Disk) -> tuple[Entry, ...]:
        pieces = memory_file.split(disk.text(path))
        flags = (Flag.PREFERENCE,) if _role(path) == "user" else ()
        return tuple(
            Entry(id, NAME, _role(path), STORED, piece.text, path, piece.line)._replace(
                end_line=piece.line + piece.text.count("\n"), actions=_ACTIONS, flags=flags
            )
            for id, piece in zip(derive_ids(path, [piece.text for piece in pieces]), pieces, strict=True)
        )

    def _read_request(self, path: str, disk: Disk) -> Reading:
        if not disk.exists(path):
            return Reading()
        name = os.path.basename(path)
        item = Entry(
            os.path.splitext(name)[0], NAME, "unreadable", WAITING, "", path, actions=(EntryAction.DECLINE,)
        )
        try:
            request = queue.parse(disk.text(path))
        except ValueError as error:
            cause = f"this pending write cannot be read: {error}"
            item = item._replace(text=disk.text(path).strip()[:2000] or name, warning=cause)
            return Reading((item,), (Problem(path, getattr(error, "lineno", None), f"{cause}; decline it"),))
        details = [("Change", f"{_WHAT[request.action]} {FILE_NAMES[request.role]}")]
        details += [("Origin", request.origin)] if request.origin else []
        effect = Effect.REPLACE if request.action == "batch" else request.action
        item = item._replace(kind=request.action, effect=effect, date=request.date, details=tuple(details))
        try:
            stored = self._entries(self._path(request.role), disk)
            swaps = queue.resolve(request.operations, [entry.text for entry in stored])
        except Refusal as refusal:
            flags = (Flag.OUTDATED,) if refusal.code == Code.OUTDATED else ()
            item = item._replace(text=_proposed(request, []), flags=flags, warning=refusal.message)
            return Reading((item,))
        going = list(dict.fromkeys(swap.old for swap in swaps if swap.old))
        item = item._replace(
            text=_proposed(request, going),
            before="\n\n".join(going) or None,
            actions=(EntryAction.ACCEPT, EntryAction.DECLINE, EntryAction.RETARGET)
            if request.action == "add"
            else (EntryAction.ACCEPT, EntryAction.DECLINE),
            related=tuple(entry.id for entry in stored if entry.text in going),
        )
        return Reading((item,))

    def budget(self, file: StoreFile, disk: Disk) -> Budget | None:
        if file.role == PENDING:
            return None
        used = memory_file.size(_texts(file.path, disk))
        return Budget(file.path, used, self._limit(file.path, disk), "characters", READERS[0])

    def check(self, disk: Disk) -> Sequence[Problem]:
        return read_limits(self.store.root, disk)[1]

    def targets(self, disk: Disk) -> Sequence[Target]:
        return [
            Target(path, f"Hermes {FILE_NAMES[role]}", NAME, self.store.root, path, readers=READERS)
            for role, path in memory_paths(self.store.root).items()
            if self.store.exists
        ]

    def _path(self, role: str) -> str:
        return memory_paths(self.store.root)[role]

    def _limit(self, path: str, disk: Disk) -> int:
        return read_limits(self.store.root, disk)[0][_role(path)]

    # Planning

    def locks(self) -> Sequence[Lock]:
        return [Lock(path + ".lock") for path in memory_paths(self.store.root).values()]

    def add(self, note: Note, target: Target, draft: Draft) -> Receipt:
        text, texts = memory_file.checked(note.text), _texts(target.path, draft)
        if text in texts:
            return self._receipt("remember", "Already in", target.path, text, draft)
        self._apply(target.path, [Swap(len(texts), None, text)], draft)
        return self._receipt("remember", "Saved to", target.path, text, draft)

    def edit(self, entry: Entry, text: str, draft: Draft) -> Receipt:
        text = memory_file.checked(text)
        if text != entry.text:
            self._apply(entry.path, [Swap(self._position(entry, draft), entry.text, text)], draft)
        return self._receipt("edit", "Edited in", entry.path, text, draft)

    def forget(self, entry: Entry, draft: Draft) -> Receipt:
        self._apply(entry.path, [Swap(self._position(entry, draft), entry.text, None)], draft)
        receipt = self._receipt("forget", "Forgotten from", entry.path, entry.text, draft)
        return receipt._replace(id=entry.id, status="forgotten")

    def rewrite(self, file: StoreFile, text: str, draft: Draft) -> Receipt:
        from rapidfuzz.distance import Indel

        old, new = _texts(file.path, draft), [piece.text for piece in memory_file.split(text)]
        swaps = [
            Swap(op.dest_pos, old[op.src_pos], None)
            if op.tag == "delete"
            else Swap(op.dest_pos, None, new[op.dest_pos])
            for op in Indel.editops(old, new)
        ]
        self._apply(file.path, swaps, draft)
        return self._receipt("edit", "Rewrote", file.path, None, draft)

    def accept(self, entry: Entry, decision: Decision, draft: Draft) -> Receipt:
        request = queue.parse(draft.text(entry.path))
        path = self._path(_role(decision.to) if decision.to else request.role)
        if request.action != "add" and path != self._path(request.role):
            raise Refusal(f"{entry.id} changes {FILE_NAMES[request.role]}, so it cannot go elsewhere")
        operations = request.operations
        if decision.text is not None and decision.text != entry.text:
            if request.action == "batch":
                raise Refusal(f"{entry.id} holds several changes; accept it, then edit the entries")
            action = "add" if request.action == "add" else "replace"
            operations = (operations[0]._replace(action=action, content=decision.text.strip()),)
        texts = [memory_file.checked(step.content) for step in operations if step.content]
        swaps = queue.resolve(operations, _texts(path, draft))
        self._apply(path, swaps, draft)
        draft.delete(entry.path)
        if not texts:
            receipt = self._receipt("accept", "Removed from", path, entry.text, draft)
            return receipt._replace(id=entry.id, status="forgotten")
        return self._receipt("accept", "Saved to" if swaps else "Already in", path, texts[-1], draft)

    def mark_moved(self, entry: Entry, saved: Receipt, draft: Draft) -> None:
        draft.delete(entry.path)

    def decline(self, entry: Entry, reason: str | None, draft: Draft) -> Receipt:
        draft.delete(entry.path)
        message = f"Declined {entry.id}; Hermes's memory stays as it is"
        return Receipt("decline", message, entry.id, "declined", text=entry.text, path=entry.path)

    def undo(self, part: Part, draft: Draft) -> None:
        """Take back whole entries, because putting back lines alone could leave a § too many or too few."""
        noted = [part.undo[step] for step in sorted(part.undo, key=int)]
        for patch in reversed(part.patches):
            if patch.path.lower().endswith(".json"):
                draft.revert(patch)
            elif noted:
                self._take_back(patch, [Swap(*swap) for swap in noted.pop()], draft)
            else:  # `restore` wrote it, and knows no swaps
                is_as_left = patch.after_hash in (None, patches.digest(draft.bytes(patch.path) or b""))
                draft.revert(patch)
                if not is_as_left and (text := draft.text(patch.path)):
                    draft.write(patch.path, memory_file.join(memory_file.split(text), text))

    def _take_back(self, patch: Patch, swaps: Sequence[Swap], draft: Draft) -> None:
        pieces = memory_file.split(draft.text(patch.path))
        reversals = []
        for swap in reversed(swaps):
            reversal = memory_file.reversal([piece.text for piece in pieces], swap)
            if reversal is None:
                name = os.path.basename(patch.path)
                raise Refusal(
                    f"that entry of Hermes's {name} has changed since; edit it instead", code=Code.CHANGED
                )
            reversals.append(memory_file.swapped(pieces, reversal))
        if _reverts_exactly(patch, draft):
            draft.revert(patch)
            _note_for_undo(reversals, draft)
        else:
            self._apply(patch.path, reversals, draft)

    def _apply(self, path: str, swaps: Sequence[Swap], draft: Draft) -> None:
        original = draft.text(path)
        pieces = memory_file.split(original)
        before = memory_file.size([piece.text for piece in pieces])
        done = [memory_file.swapped(pieces, swap) for swap in swaps]
        after = memory_file.size([piece.text for piece in pieces])
        if after > before and after > (limit := self._limit(path, draft)):
            raise Refusal(
                f"Hermes's {os.path.basename(path)} would hold {after:,} characters, and its limit is "
                f"{limit:,}; shorten the text or forget an entry first",
                code=Code.FULL,
            )
        gone = [swap.old for swap in done]
        draft.withheld += filter(None, (_withheld(s.new) for s in done if s.new and s.new not in gone))
        if (text := memory_file.join(pieces, original)) != original:
            draft.write(path, text)
            _note_for_undo(done, draft)

    def _position(self, entry: Entry, draft: Draft) -> int:
        return [stored.id for stored in self._entries(entry.path, draft)].index(entry.id)

    def _receipt(self, action: str, verb: str, path: str, text: str | None, draft: Draft) -> Receipt:
        id = next((entry.id for entry in reversed(self._entries(path, draft)) if entry.text == text), None)
        message = f"{verb} Hermes's {os.path.basename(path)}"
        return Receipt(action, message, id, STORED, path, text, path=path, readers=READERS)


def _withheld(text: str) -> str | None:
    found = objection(text)
    return found and f"Hermes withholds from its model any entry that holds {found}. Reword that part"


def _role(path: str) -> str:
    return os.path.basename(path).lower().removesuffix(".md")


def _texts(path: str, disk: Disk) -> list[str]:
    return [piece.text for piece in memory_file.split(disk.text(path))]


def _proposed(request: queue.Request, going: Sequence[str]) -> str:
    if request.action == "batch":
        return "\n".join(
            f"{step.action.capitalize()}: {step.content or step.matched_entry or step.old_text}"
            for step in request.operations
        )
    step = request.operations[0]
    return step.content or next(iter(going), step.matched_entry or step.old_text)


def _note_for_undo(swaps: Sequence[Swap], draft: Draft) -> None:
    """Record the swaps of one write to a memory file, under a key that keeps the writes in order."""
    draft.leave_for_undo({str(len(draft.change().steps)): [list(swap) for swap in swaps]})


def _reverts_exactly(patch: Patch, draft: Draft) -> bool:
    """Tell whether the file is just as we left it, and was in Hermes's form before that."""
    data = draft.bytes(patch.path)
    if patch.after_hash != (None if data is None else patches.digest(data)):
        return False
    inverse = map(patches.inverted, reversed(patch.hunks))
    return memory_file.is_exact(patches.apply(draft.text(patch.path), inverse, patch.path, exact=True)[0])


SOURCE = Hermes
