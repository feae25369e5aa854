"""This module is a complete source over plain Markdown files, in which every block is an entry."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import ClassVar, NamedTuple

from memo_tui.files.disk import Disk
from memo_tui.files.draft import Draft
from memo_tui.files.patches import digest
from memo_tui.markdown import cutting, placement, splices, standalone
from memo_tui.markdown.dates import leading_date
from memo_tui.markdown.document import Block, Document, Fault, section_key
from memo_tui.markdown.parser import parse
from memo_tui.model import (
    STORED,
    Code,
    Entry,
    EntryAction,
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
from memo_tui.stores.contract import Source
from memo_tui.stores.ids import derive_ids
from memo_tui.stores.protocols import Writable
from memo_tui.text.display import one_line, short_path
from memo_tui.text.headings import forbids, labels, lead_in


class NewFile(NamedTuple):
    """A file that is a target before it exists."""

    role: str
    template: str = ""


class MarkdownSource(Source, Writable):
    """A store whose files are plain Markdown sets only the attributes that it needs."""

    kind = "memory"
    actions: tuple[str, ...] = (EntryAction.EDIT, EntryAction.FORGET, EntryAction.MOVE, EntryAction.OPEN)
    role_flags: ClassVar[Mapping[str, tuple[str, ...]]] = {}  # the flags of a file's entries, by its role
    read_only: tuple[str, ...] = ()  # the roles of files that their tool rebuilds
    new_files: ClassVar[Mapping[str, NewFile]] = {}  # what a save may create, by its path below the root

    # Reading

    def document(self, path: str, disk: Disk) -> Document:
        return cutting.read(disk.text(path))

    def read(self, file: StoreFile, disk: Disk) -> Reading:
        document = self.document(file.path, disk)
        problems = tuple(Problem(file.path, fault.line, fault.message) for fault in document.faults)
        return Reading(tuple(self.entries(file, document)), problems)

    def entries(self, file: StoreFile, document: Document) -> list[Entry]:
        """Return an entry for each block.

        An override may change or drop some, but keeps `line` in the block.
        """
        ids = derive_ids(file.path, [block.text for block in document.blocks])
        source, flags = self.store.source, self.flags(file)
        return [
            Entry(
                id,
                source,
                self.kind,
                STORED,
                block.text,
                file.path,
                block.line,
                block.section,
                date=block.date,
                end_line=block.end_line,
                context=block.context,
                actions=() if file.role in self.read_only else self.actions,
                flags=flags,
            )
            for id, block in zip(ids, document.blocks, strict=True)
        ]

    def flags(self, file: StoreFile) -> tuple[str, ...]:
        """Return the flags that every entry of a file has."""
        return self.role_flags.get(file.role, ())

    def file_at(self, path: str) -> StoreFile:
        file, new = super().file_at(path), self._new_files().get(path)
        return file._replace(role=new.role, reviewed=True) if new and not file.role else file

    def _new_files(self) -> dict[str, NewFile]:
        return {os.path.join(self.store.root, *name.split("/")): new for name, new in self.new_files.items()}

    def block_of(self, entry: Entry, document: Document) -> Block:
        for block in document.blocks:
            if block.line <= (entry.line or 0) <= block.end_line:
                return block
        raise Refusal(
            f"{entry.short_id} is no longer in {short_path(entry.path)}; look again", code=Code.CHANGED
        )

    def targets(self, disk: Disk) -> Sequence[Target]:
        """Return a target for each file that may be written. The store's name means the first."""
        new = map(self.file_at, self._new_files() if self.store.exists else ())
        files = dict.fromkeys((*new, *self.store.files))
        return [self.target(file, disk) for file in files if file.role not in self.read_only]

    def target(self, file: StoreFile, disk: Disk, name: str | None = None) -> Target:
        try:
            sections = self.document(file.path, disk).sections()
        except Refusal:  # `read` reports it, and a save to it is refused with the cause
            sections = ()
        label = short_path(file.path)
        target = Target(name or file.path, label, file.source, self.store.root, file.path, sections)
        return target._replace(readers=file.readers, has_sections=True)

    def target_name(self, path: str) -> str:
        """Return what receipts call the file as a target."""
        return path

    def standalone(self, entry: Entry, note: Note, target: Target, disk: Disk) -> str:
        document = self.document(entry.path, disk)
        block = next((b for b in document.blocks if b.line == entry.line and entry.text in b.text), None)
        if entry.summary or block is None:
            return super().standalone(entry, note, target, disk)
        if standalone.introduces(document, block):
            raise Refusal(
                f"{entry.short_id} introduces the lines below it; move those, and each takes it along"
            )
        titles = labels(entry.section, entry.context)
        led = lead_in(entry.context) and forbids(titles[-1])
        text = note.text if led and forbids(note.section) else standalone.spelt_out(block, note.text)
        plain = entry
        if led:  # that is in the text by now, and must not be put there twice
            plain = entry._replace(section=None, context=" › ".join(t for t in titles if not forbids(t)))
        text = super().standalone(plain, note._replace(text=text), target, disk)
        if target.path != entry.path:
            days = (entry.date, *map(leading_date, [*reversed(titles), os.path.basename(entry.path)[:10]]))
            text = standalone.dated(text, next(filter(None, days), None))
        return standalone.tick(block) + text

    # Planning

    def add(self, note: Note, target: Target, draft: Draft) -> Receipt:
        if (new := self._new_files().get(target.path)) and new.template:
            self.start_file(target.path, new.template, draft)
        with self.changing(target.path, draft) as document:
            splice = placement.addition(document, note.text, note.section, note.project)
        entry = self.write(target.path, splice, draft)
        return self.receipt("remember", f"Saved to {self.place(entry)}", entry)._replace(target=target.name)

    def edit(self, entry: Entry, text: str, draft: Draft) -> Receipt:
        with self.changing(entry.path, draft) as document:
            splice = splices.replace(document, self.block_of(entry, document), text)
        edited = self.write(entry.path, splice, draft)
        return self.receipt("edit", f"Edited in {self.place(edited)}", edited)

    def forget(self, entry: Entry, draft: Draft) -> Receipt:
        with self.changing(entry.path, draft) as document:
            splice = self.removal(entry, document)
        draft.splice(entry.path, splice)
        receipt = self.receipt("forget", f"Forgot {entry.short_id} from {self.place(entry)}", entry)
        return receipt._replace(status="forgotten")

    def move(self, entry: Entry, note: Note, target: Target, draft: Draft) -> Receipt | None:
        """Move an entry to another section of the same file. A text that stands alone keeps its id."""
        if target.path != entry.path:
            return None
        if not note.section or section_key(note.section) == section_key(entry.section or ""):
            raise Refusal(f"{entry.short_id} is already in {self.place(entry)}; name another section or file")
        # Two writes to one file would lose the entry if only the first happened, so add first.
        with self.changing(entry.path, draft) as document:
            block = self.block_of(entry, document)
            addition = placement.addition(
                document, _replaced(block.text, entry.text, note.text), note.section
            )
            draft.splice(entry.path, addition)
            document = self.document(entry.path, draft)
            shift = len(addition.text) if addition.start <= block.start else 0
            removal = splices.remove(document, document.block_from(block.start + shift))
            draft.splice(entry.path, removal)
        shrunk = 0 if shift else removal.end - removal.start - len(removal.text)
        moved = self.entry_from(entry.path, addition.start - shrunk, draft)
        return self.receipt("move", f"Moved to {self.place(moved)}", moved)._replace(target=target.name)

    def rewrite(self, file: StoreFile, text: str, draft: Draft) -> Receipt:
        """Replace the file.

        This also resolves a conflict: only a text that still has its markers is refused.
        """
        faults = parse(text).faults
        _refuse_blocking(file.path, faults)
        draft.write(file.path, text)
        return Receipt(
            "edit",
            f"Saved {os.path.basename(file.path)}",
            status=STORED,
            target=self.target_name(file.path),
            path=file.path,
            readers=file.readers,
            warnings=tuple(f"Line {fault.line}: {fault.message}" for fault in faults),
        )

    def undo(self, part: Part, draft: Draft) -> None:
        for patch in reversed(part.patches):
            started = patch.created and patch.path == part.undo.get("started")
            if not started or digest(draft.bytes(patch.path) or b"") == patch.after_hash:
                draft.revert(patch)  # a template stays once other entries stand under its headings

    # For subclasses

    def start_file(self, path: str, template: str, draft: Draft) -> None:
        """Create a missing file from a template."""
        if not draft.exists(path):
            draft.append(path, template)
            draft.leave_for_undo({"started": path})

    def removal(self, entry: Entry, document: Document) -> Splice:
        return splices.remove(document, self.block_of(entry, document))

    @contextmanager
    def changing(self, path: str, disk: Disk) -> Iterator[Document]:
        """Yield the document of a file that may be written.

        A refusal raised meanwhile gets the file's name.
        """
        document = self.document(path, disk)
        _refuse_blocking(path, document.faults)
        try:
            yield document
        except Refusal as refusal:
            if short_path(path) in refusal.message:
                raise
            raise Refusal(
                f"{short_path(path)} is not changed: {refusal.message}", code=refusal.code
            ) from None

    def write(self, path: str, splice: Splice, draft: Draft) -> Entry:
        """Plan a splice that writes one entry, and return that entry as it will be read."""
        draft.splice(path, splice)
        return self.entry_from(path, splice.start, draft)

    def entry_from(self, path: str, offset: int, disk: Disk) -> Entry:
        """Return the first entry that starts at or after an offset."""
        document = self.document(path, disk)
        block = document.block_from(offset)
        for entry in self.entries(self.file_at(path), document):
            if (entry.line or 0) <= block.end_line and block.line <= (entry.end_line or entry.line or 0):
                return entry
        raise Refusal(f"That text would not read as an entry of {short_path(path)}; reword it")

    def place(self, entry: Entry) -> str:
        name = os.path.basename(entry.path)
        return f"{name} ({one_line(entry.section, 40)})" if entry.section else name

    def receipt(self, action: str, message: str, entry: Entry) -> Receipt:
        file = self.file_at(entry.path)
        return Receipt(
            action,
            message,
            entry.id,
            entry.status,
            self.target_name(entry.path),
            entry.text,
            path=entry.path,
            section=entry.section,
            project=entry.project or file.project,
            date=entry.date,
            readers=file.readers,
        )


def _replaced(whole: str, words: str, new: str) -> str:
    """Return a block's text with other words. Comments before them go after, so a tick stays in front."""
    before, _, after = whole.partition(words)
    return before + new + after if new == words else f"{new} {before}".rstrip() + after


def _refuse_blocking(path: str, faults: Sequence[Fault]) -> None:
    for fault in faults:
        if fault.blocks_writing:
            raise Refusal(f"{short_path(path)}:{fault.line} is not changed: {fault.message} first")
