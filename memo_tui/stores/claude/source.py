"""Read and change Claude Code's notes. A note and its index line are one memory, and change together."""

import os
import re
from collections.abc import Sequence
from typing import ClassVar

from memo_tui.files.disk import Disk
from memo_tui.files.draft import Draft
from memo_tui.files.folders import find_named, is_inside
from memo_tui.git import run_git
from memo_tui.loading.claude_settings import settings_that_choose
from memo_tui.loading.places import claude_managed, home_of
from memo_tui.markdown import frontmatter, splices
from memo_tui.markdown.document import Document
from memo_tui.markdown.standalone import labelled
from memo_tui.model import (
    ALWAYS,
    Budget,
    Code,
    Entry,
    Note,
    Problem,
    Reading,
    Receipt,
    Refusal,
    Splice,
    StoreFile,
    Target,
)
from memo_tui.stores.claude import (
    INDEX,
    INDEX_NAME,
    NAME,
    NOTE,
    READERS,
    chains,
    index,
    links,
    notes,
    owners,
)
from memo_tui.stores.markdown_source import MarkdownSource
from memo_tui.stores.protocols import Budgeted, Guarded, Repairable
from memo_tui.text.display import one_line, short_path
from memo_tui.text.headings import unsaid


def _may_outdate(description: str, old: str, new: str) -> bool:
    """Tell whether an edit takes away a word that the description has, or much of the note."""
    said, had, has = (set(re.findall(r"\w+", text.casefold())) for text in (description, old, new))
    lost = had - has
    return bool(lost & said) or len(lost) * 4 > len(had)


class Claude(MarkdownSource, Guarded, Budgeted, Repairable):
    role_loads: ClassVar = {INDEX: ALWAYS}

    @property
    def index_path(self) -> str:
        return find_named(self.store.root, INDEX_NAME) or os.path.join(self.store.root, INDEX_NAME)

    # Reading

    def read(self, file: StoreFile, disk: Disk) -> Reading:
        return notes.read(file, disk.text(file.path)) if file.role == NOTE else super().read(file, disk)

    def entries(self, file: StoreFile, document: Document) -> list[Entry]:
        """Return the index's plain facts. A block of nothing but index lines is shown as its notes."""
        pointers = index.pointers(document, self.store.root)
        taken = {pointer.line for pointer in pointers}
        alone = {pointer.line for pointer in pointers if pointer.alone}
        return [
            entry
            for entry, block in zip(super().entries(file, document), document.blocks, strict=True)
            if block.line not in alone and not taken.issuperset(range(block.line, block.end_line + 1))
        ]

    def file_at(self, path: str) -> StoreFile:
        file = super().file_at(path)
        return file._replace(role=file.role or (INDEX if path == self.index_path else NOTE), reviewed=True)

    def budget(self, file: StoreFile, disk: Disk) -> Budget | None:
        return index.budget(file.path, disk.text(file.path)) if file.role == INDEX else None

    def check(self, disk: Disk) -> Sequence[Problem]:
        stray = owners.problems(self.store, self.environment)
        try:
            self.document(self.index_path, disk)
        except Refusal:  # `read` reports it
            return stray
        dead, unreached = self._broken_links(disk)
        return [*stray, *dead, *unreached]

    def _broken_links(self, disk: Disk) -> tuple[dict[Problem, index.Pointer], list[Problem]]:
        """Return the dead lines of MEMORY.md and of further indexes, and the notes that no chain reaches."""
        paths = [file.path for file in self.store.files if file.role == NOTE and disk.exists(file.path)]
        present, reached = set(map(str.lower, paths)), chains.reached(self.index_path, paths, disk)
        dead = {}
        for path, text in reached.items():
            folder = os.path.dirname(path)
            pointers = index.pointers(self.document(path, disk), folder) if "](" in text else []
            # A note that links to no other note is no index, and its links may mean a project's files.
            if path != self.index_path and present.isdisjoint(one.note.lower() for one in pointers):
                continue
            for pointer in pointers:
                if pointer.note.lower() not in present and not self._is_elsewhere(pointer.note, folder, disk):
                    name = INDEX_NAME if path == self.index_path else self._name(path)
                    message = f"{name} links to {self._name(pointer.note)}, which does not exist"
                    dead[Problem(path, pointer.line, message, remedy="Remove the index line")] = pointer
        lost = "No line of {} points to {}, so Claude Code will not find it"
        return dead, [
            Problem(path, None, lost.format(INDEX_NAME, self._name(path)), remedy="Add it to the index")
            for path in paths
            if path not in reached
        ]

    def _is_elsewhere(self, note: str, folder: str, disk: Disk) -> bool:
        """Tell whether a link names a file from the top of the store or of the project, such as README.md."""
        repository = self.environment.repository
        tops = (folder, self.store.root, *([repository.top] if repository else []))
        return any(disk.exists(os.path.join(top, os.path.relpath(note, folder))) for top in tops)

    def _name(self, path: str) -> str:
        return os.path.relpath(path, self.store.root).replace(os.sep, "/")

    def targets(self, disk: Disk) -> Sequence[Target]:
        root, label = self.store.root, self.store.label
        # Before Claude Code has run in a project, the name of its folder may not be certain.
        if not (self.store.exists or os.path.isdir(os.path.dirname(root))):
            return ()
        as_fact = self.target(self.file_at(self.index_path), disk)._replace(label=f"{label}: {INDEX_NAME}")
        as_note = Target(root, f"{label}: a new note", NAME, root, root, readers=READERS)
        return [as_note._replace(options=("name", "summary"), has_sections=True), as_fact]

    def place(self, entry: Entry) -> str:
        return f"Claude Code's {super().place(entry)}"

    def asides(self, entry: Entry, disk: Disk) -> Sequence[str]:
        if entry.kind != NOTE:
            return ()
        text, details = self.document(self.index_path, disk).text, dict(entry.details)
        lines = [" ".join(text[one.start : one.end].split()) for one in self._pointers(entry.path, disk)]
        titles = [links.title_and_hook(index.own_part(line)) for line in lines]
        remarks = [entry.summary, *(hook for _, hook in titles), *(title for title, _ in titles)]
        return unsaid([*remarks, details.get("Name")], f"{entry.text} {details.get('Type', '')}")

    def standalone(self, entry: Entry, note: Note, target: Target, disk: Disk) -> str:
        if entry.kind != NOTE:
            return super().standalone(entry, note, target, disk)
        if not (label := " — ".join(reversed(self.asides(entry, disk)))):
            return note.text
        return f"{label}\n\n{note.text}" if "\n\n" in note.text else labelled(label, note.text)

    def as_note(self, entry: Entry, disk: Disk) -> Note:
        kind = dict(entry.details).get("Type")
        return super().as_note(entry, disk)._replace(options={"type": kind} if kind in notes.TYPES else {})

    # Planning

    def ensure_writable(self, disk: Disk, action: str) -> None:
        """Refuse a folder outside the project that a cloned project's own settings point to."""
        folder, settings = self.store.root, settings_that_choose(self.store.root, self.environment)
        if not settings or os.path.dirname(settings) in (home_of(NAME, self.environment), claude_managed()):
            return
        top = os.path.dirname(os.path.dirname(settings))
        private = settings.endswith(".local.json") and not (
            self.environment.repository and run_git(top, "ls-files", "--", settings)
        )
        if not private and not is_inside(folder, top):
            raise Refusal(
                f"{short_path(settings)} points outside the project, so that folder is not written; "
                "set autoMemoryDirectory in settings of your own"
            )

    def add(self, note: Note, target: Target, draft: Draft) -> Receipt:
        if target.path != self.store.root:
            return super().add(note, target, draft)
        kind = (note.section or note.options.get("type", "project")).lower()
        if kind not in notes.TYPES:
            raise Refusal(f"A note's section is its type; choose one of {', '.join(notes.TYPES)}")
        title = " ".join(note.options.get("name", "").split()) or notes.title_of(note.text)
        description = " ".join(note.options.get("summary", "").split()) or notes.describe(note.text)
        path = notes.free_path(self.store.root, kind, title, draft)
        draft.write(path, notes.render(title, description, kind, note.text))
        saved = self._note(path, draft)
        self._link(saved, draft)
        return self.receipt("remember", f"Saved to {self.place(saved)}", saved)._replace(target=target.name)

    def edit(self, entry: Entry, text: str, draft: Draft) -> Receipt:
        if entry.kind != NOTE:
            return super().edit(entry, text, draft)
        warnings: tuple[str, ...] = ()
        if text.strip() != entry.text:
            with self.changing(entry.path, draft) as document:
                draft.splice(entry.path, notes.body_replacement(document.text, text.strip()))
            if entry.summary == notes.describe(entry.text):
                self._redescribe(entry, notes.describe(text), draft)
            elif entry.summary and _may_outdate(entry.summary, entry.text, text):
                warnings = (f"Its description still reads {one_line(entry.summary, 80)!r}",)
        edited = self._note(entry.path, draft)
        return self.receipt("edit", f"Edited {self.place(edited)}", edited)._replace(warnings=warnings)

    def _redescribe(self, entry: Entry, description: str, draft: Draft) -> None:
        """Update the description and the index line, where they only repeated the old text."""
        old_title, title = notes.title_of(entry.text), notes.title_of(description)
        draft.splice(entry.path, frontmatter.set_value(draft.text(entry.path), "description", description))
        if dict(entry.details).get("Name") == old_title:
            draft.splice(entry.path, frontmatter.set_value(draft.text(entry.path), "name", title))
        for pointer in self._pointers(entry.path, draft)[:1]:
            with self.changing(self.index_path, draft) as document:
                line = document.text[pointer.start : pointer.end].replace(
                    index.label(old_title), index.label(title)
                )
                link, found, hook = line.rpartition(entry.summary or "")
                if found and "](" in link:
                    draft.splice(
                        self.index_path, Splice(pointer.start, pointer.end, link + description + hook)
                    )

    def forget(self, entry: Entry, draft: Draft) -> Receipt:
        if entry.kind != NOTE:
            return super().forget(entry, draft)
        while pointers := self._pointers(entry.path, draft):
            with self.changing(self.index_path, draft) as document:
                draft.splice(self.index_path, index.removal(document, pointers[-1]))
        draft.delete(entry.path)
        return self.receipt("forget", f"Forgot {self.place(entry)}", entry)._replace(status="forgotten")

    def repair(self, problem: Problem, draft: Draft) -> Receipt:
        dead, unreached = self._broken_links(draft)
        if problem in unreached:
            self._link(self._note(problem.path, draft), draft)
            message = f"Added {self._name(problem.path)} to {INDEX_NAME}"
        elif pointer := {found.message: pointer for found, pointer in dead.items()}.get(problem.message):
            with self.changing(problem.path, draft) as document:
                draft.splice(problem.path, index.removal(document, pointer))
            message = f"Removed the line for {self._name(pointer.note)} from {self._name(problem.path)}"
        else:
            raise Refusal(f"{INDEX_NAME} no longer has that fault; look again", code=Code.CHANGED)
        return Receipt("mend", message, path=self.index_path, readers=READERS)

    def _note(self, path: str, disk: Disk) -> Entry:
        for entry in notes.read(self.file_at(path), disk.text(path)).entries:
            return entry
        raise Refusal(f"{short_path(path)} is empty; write something in it, or delete it")

    def _pointers(self, path: str, disk: Disk) -> list[index.Pointer]:
        return index.pointers_to(path, self.document(self.index_path, disk), self.store.root)

    def _link(self, note: Entry, draft: Draft) -> None:
        title = dict(note.details).get("Name") or notes.title_of(note.text)
        line = index.pointer_text(
            title, note.path, notes.describe(note.summary or note.text), self.store.root
        )
        with self.changing(self.index_path, draft) as document:
            last = [pointer.block for pointer in index.pointers(document, self.store.root)][-1:]
            splice = splices.insert_after(document, last[0], line) if last else splices.add(document, line)
        draft.splice(self.index_path, splice)


SOURCE = Claude
