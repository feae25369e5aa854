"""Read Gemini's notes, and decide on its inbox one fact at a time."""

import os
from collections.abc import Sequence
from contextlib import suppress

from memo_tui.files.disk import Disk
from memo_tui.files.draft import Draft
from memo_tui.files.patches import digest
from memo_tui.markdown import splices
from memo_tui.markdown.parser import parse
from memo_tui.model import (
    STORED,
    WAITING,
    Code,
    Decision,
    Effect,
    Entry,
    EntryAction,
    Flag,
    Lock,
    Note,
    Part,
    Problem,
    Reading,
    Receipt,
    Refusal,
    Splice,
    StoreFile,
    Target,
)
from memo_tui.stores.gemini import GLOBAL, INDEX, NAME, NOTE, PRIVATE, READERS, home_file, lock, patch
from memo_tui.stores.gemini.facts import Fact, Proposal
from memo_tui.stores.gemini.inbox import Waiting
from memo_tui.stores.ids import derive_ids
from memo_tui.stores.markdown_source import MarkdownSource
from memo_tui.stores.protocols import Guarded, Reviewable
from memo_tui.text.display import short_path

_DECLINE = (EntryAction.DECLINE,)


class Gemini(MarkdownSource, Reviewable, Guarded):
    # Reading

    def read(self, file: StoreFile, disk: Disk) -> Reading:
        if file.role == NOTE:
            return super().read(file, disk)
        if not disk.exists(file.path):
            return Reading()
        try:
            return Reading(tuple(item for item, _, _ in self._items(self._waiting(file.path, disk), disk)))
        except ValueError as error:
            cause, text = (
                f"this patch is not valid: {error}",
                disk.text(file.path).strip()[:2000] or "(empty)",
            )
            item = Entry(derive_ids(file.path, [text])[0], NAME, "unreadable", WAITING, text, file.path)
            problem = Problem(file.path, None, f"{cause}; decline it")
            return Reading((item._replace(actions=_DECLINE, warning=cause),), (problem,))

    def file_at(self, path: str) -> StoreFile:
        file = super().file_at(path)
        if not path.lower().endswith(".patch"):
            project = file.project if os.path.dirname(path) == self.store.root else None
            return file._replace(role=NOTE, reviewed=True, project=project)
        is_global = path.startswith(os.path.join(self.store.root, ".inbox", GLOBAL, ""))
        return file._replace(role=GLOBAL if is_global else PRIVATE)

    def _waiting(self, path: str, disk: Disk) -> Waiting:
        is_private = self.file_at(path).role == PRIVATE
        return Waiting(path, self.store.root if is_private else home_file(self.environment), is_private, disk)

    def _items(self, waiting: Waiting, disk: Disk) -> list[tuple[Entry, str, Fact | patch.FilePatch]]:
        """Return each item with the file that it would change, and its share of the patch."""
        found: list[tuple[Entry, str, Fact | patch.FilePatch]] = []
        blank = Entry("", NAME, "fact", WAITING, "", waiting.path, actions=_DECLINE)
        for target, proposal in waiting.proposals.items():
            stored = self.entries(self.file_at(target), self.document(target, disk))
            line = self._index_line(waiting, target, disk)[1]
            for fact in proposal.facts:
                effect = Effect.ADD if not fact.before else Effect.REPLACE if fact.text else Effect.REMOVE
                where = [("File", short_path(target)), *(("New heading", one) for one in fact.headings)]
                item = blank._replace(
                    text=fact.text or fact.before or "(empty)",
                    before=fact.before or None,
                    effect=effect,
                    section=fact.block.section if fact.block else None,
                    details=(*where, ("New index line", line)) if line else tuple(where),
                    actions=(EntryAction.ACCEPT, *_DECLINE, *([] if fact.before else [EntryAction.RETARGET])),
                    related=tuple(entry.id for entry in stored if entry.text == fact.before),
                )
                found.append((item, target, fact))
        for part in waiting.outdated:
            text = "\n".join(row for hunk in part.hunks for row in hunk.rows if row[0] != " ") or "(empty)"
            warning = f"the lines that it changes are no longer in {short_path(part.path)}"
            found.append(
                (blank._replace(text=text, flags=(Flag.OUTDATED,), warning=warning), part.path, part)
            )
        ids = derive_ids(waiting.path, [f"{target}\0{item.before}\0{item.text}" for item, target, _ in found])
        return [(one[0]._replace(id=id), one[1], one[2]) for id, one in zip(ids, found, strict=True)]

    def _index(self, disk: Disk) -> str:
        """Return the file that Gemini loads. A new MEMORY.md would hide an older GEMINI.md."""
        paths = [os.path.join(self.store.root, name) for name in (INDEX, "GEMINI.md")]
        return next(filter(disk.exists, paths), paths[0])

    def _index_line(self, waiting: Waiting, target: str, disk: Disk) -> tuple[Fact | None, str]:
        """Return the line by which Gemini will find a new note, and the patch's own fact if it has one."""
        index, (folder, name) = self._index(disk), os.path.split(target)
        if folder != self.store.root or name == INDEX or disk.exists(target) or name in disk.text(index):
            return None, ""
        for fact in waiting.proposals[index].facts if index in waiting.proposals else ():
            if name in fact.text and not fact.before:
                return fact, fact.text
        return None, f"See {target} for {name[:-3].replace('-', ' ').replace('_', ' ')} notes."

    def targets(self, disk: Disk) -> Sequence[Target]:
        notes = (file.path for file in self.store.files if file.role == NOTE)
        paths = dict.fromkeys((self._index(disk), *notes)) if self.store.exists else {}
        return [self.target(self.file_at(path), disk) for path in paths]

    def place(self, entry: Entry) -> str:
        return f"Gemini's {super().place(entry)}"

    # Planning

    def locks(self) -> Sequence[Lock]:
        """Take no lock over one that is there: it is stale, or `ensure_writable` refuses."""
        path = os.path.join(self.store.root, lock.FILE_NAME)
        return () if os.path.lexists(path) else (lock.ours(path),)

    def ensure_writable(self, disk: Disk, action: str) -> None:
        if lock.is_held_by_another(os.path.join(self.store.root, lock.FILE_NAME)):
            raise Refusal(
                "Gemini is looking for new memories, and may rewrite its inbox; try again in a moment"
            )

    def accept(self, entry: Entry, decision: Decision, draft: Draft) -> Receipt:
        waiting, target, fact = self._find(entry, draft)
        assert isinstance(fact, Fact)
        if (decision.to or target) != target or (decision.section or entry.section) != entry.section:
            if fact.before:
                raise Refusal(
                    f"{entry.short_id} changes what {short_path(target)} says, so it cannot go elsewhere"
                )
            self._drop(entry, draft)
            place = self.target(self.file_at(decision.to or target), draft)
            line = self._index_line(waiting, place.path, draft)[1]
            receipt = self.add(Note(decision.text or entry.text, section=decision.section), place, draft)
            if line:
                self.add(Note(line), self.target(self.file_at(self._index(draft)), draft), draft)
            return receipt._replace(action="accept")
        proposal = waiting.proposals[target]
        if decision.text is not None:
            proposal, fact = _reworded(proposal, fact, decision.text)
        index, (pointer, line) = self._index(draft), self._index_line(waiting, target, draft)
        waiting.proposals[target] = Proposal(proposal.accepted(fact), proposal.new)
        if pointer:
            listed = waiting.proposals[index]
            waiting.proposals[index] = Proposal(listed.accepted(pointer), listed.new)
        with self.changing(target, draft):
            waiting.save(draft)
        if line and not pointer:
            self.add(Note(line), self.target(self.file_at(index), draft), draft)
        self._mend_patches(draft)
        stored = self.entries(self.file_at(target), self.document(target, draft))
        if saved := next((one for one in stored if one.text == fact.text), None):
            return self.receipt("accept", f"Saved to {self.place(saved)}", saved)
        status, message = STORED if fact.text else "forgotten", f"Changed Gemini's {os.path.basename(target)}"
        return Receipt("accept", message, entry.id, status, target, entry.text, path=target, readers=READERS)

    def decline(self, entry: Entry, reason: str | None, draft: Draft) -> Receipt:
        self._drop(entry, draft)
        message = f"Declined {entry.short_id}; Gemini's memory stays as it is"
        return Receipt("decline", message, entry.id, "declined", text=entry.text, path=entry.path)

    def mark_moved(self, entry: Entry, saved: Receipt, draft: Draft) -> None:
        self._drop(entry, draft)

    def write(self, path: str, splice: Splice, draft: Draft) -> Entry:
        entry = super().write(path, splice, draft)
        self._mend_patches(draft)
        return entry

    def forget(self, entry: Entry, draft: Draft) -> Receipt:
        receipt = super().forget(entry, draft)
        self._mend_patches(draft)
        return receipt

    def rewrite(self, file: StoreFile, text: str, draft: Draft) -> Receipt:
        receipt = super().rewrite(file, text, draft)
        self._mend_patches(draft)
        return receipt

    def undo(self, part: Part, draft: Draft) -> None:
        """Take a patch back only whole, since some of its earlier lines would not make a valid one."""
        last = {one.path: one.after_hash for one in part.patches if one.path.lower().endswith(".patch")}
        for path, left in last.items():
            if left != (None if (data := draft.bytes(path)) is None else digest(data)):
                raise Refusal(
                    "Gemini's inbox has changed since; undo the later decisions first", code=Code.CHANGED
                )
        super().undo(part, draft)

    def _find(self, entry: Entry, disk: Disk) -> tuple[Waiting, str, Fact | patch.FilePatch]:
        waiting = self._waiting(entry.path, disk)
        for item, target, share in self._items(waiting, disk):
            if item.id == entry.id:
                return waiting, target, share
        raise Refusal(f"{entry.short_id} is already in the file that Gemini meant it for", code=Code.CHANGED)

    def _drop(self, entry: Entry, draft: Draft) -> None:
        if entry.kind == "unreadable":
            return draft.delete(entry.path)
        waiting, target, share = self._find(entry, draft)
        if isinstance(share, Fact):
            proposal = waiting.proposals[target]
            waiting.proposals[target] = Proposal(proposal.old, proposal.declined(share))
        else:
            waiting.outdated.remove(share)
        return waiting.save(draft)

    def _mend_patches(self, draft: Draft) -> None:
        """Rewrite each waiting patch whose context has changed, so that Gemini can still apply it."""
        for file in self.store.files:
            with suppress(ValueError, Refusal):
                if file.role != NOTE and (waiting := self._waiting(file.path, draft)).has_slipped:
                    waiting.save(draft)


def _reworded(proposal: Proposal, fact: Fact, text: str) -> tuple[Proposal, Fact]:
    """Return the proposal with other words for one fact, and that fact."""
    document = parse("".join(line + "\n" for line in proposal.new))
    if fact.block in document.blocks and fact.block:
        lines = patch.lines_of(splices.applied(document.text, splices.replace(document, fact.block, text)))
        reworded = Proposal(proposal.old, lines)
        for one in reworded.facts:
            if one.block and one.block.line == fact.block.line:
                # Words that are unlike the old ones read as a removal and an addition, and both are meant.
                gone = [
                    other.rows for other in reworded.facts if not other.text and other.before == fact.before
                ]
                return reworded, one._replace(rows=one.rows.union(*gone[:1]))
    raise Refusal("That change cannot be reworded here; accept it and edit the entry, or decline it")


SOURCE = Gemini
