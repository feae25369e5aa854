"""Read and change OpenClaw's workspace files. Their entries are shown without the tool's bookkeeping."""

import os
from collections.abc import Sequence
from typing import ClassVar

from memo_tui import clock
from memo_tui.files.disk import Disk
from memo_tui.files.draft import Draft
from memo_tui.files.encoding import line_ending, with_line_ending
from memo_tui.files.folders import find_named
from memo_tui.loading.openclaw_workspaces import Workspace, settings_path, workspaces
from memo_tui.markdown import splices
from memo_tui.markdown.dates import leading_date
from memo_tui.markdown.document import Document
from memo_tui.model import (
    ALWAYS,
    STORED,
    SUPERSEDED,
    Budget,
    Entry,
    Flag,
    Note,
    Problem,
    Receipt,
    Refusal,
    Splice,
    StoreFile,
    Target,
)
from memo_tui.stores.ids import derive_ids
from memo_tui.stores.markdown_source import MarkdownSource
from memo_tui.stores.openclaw import (
    DAILY,
    FILE_NAMES,
    PERSONA,
    READERS,
    bookkeeping,
    day_of,
    file_of,
    settings,
)
from memo_tui.stores.protocols import Budgeted

_OWN_FIELDS = ("observed", "status", "importance", "openclaw")  # the rest say something to any agent
_FLAGS = {
    "soul": (Flag.PERSONA,),
    PERSONA: (Flag.PERSONA,),
    "user": (Flag.PREFERENCE,),
    DAILY: (Flag.LOG,),
}


class OpenClaw(MarkdownSource, Budgeted):
    role_flags = _FLAGS
    role_loads: ClassVar = dict.fromkeys((*FILE_NAMES, PERSONA), ALWAYS)

    # Reading

    def entries(self, file: StoreFile, document: Document) -> list[Entry]:
        kept = bookkeeping.attach(document)
        ids = derive_ids(file.path, [each.words for each in kept])
        day = leading_date(day_of(file.path))
        entries = []
        for entry, block, each, id in zip(
            super().entries(file, document), document.blocks, kept, ids, strict=True
        ):
            fields = each.fields(document, block)
            status = SUPERSEDED if fields.get("status", "").lower() == SUPERSEDED else STORED
            date = entry.date or leading_date(fields.get("observed", "")[:10]) or day
            # Away from its comment, a superseded rule would hold again.
            actions = tuple(action for action in entry.actions if (action, status) != ("move", SUPERSEDED))
            entries.append(entry._replace(id=id, text=each.words, status=status, date=date, actions=actions))
        return entries

    def file_at(self, path: str) -> StoreFile:
        return file_of(self.store.root, path)

    def budget(self, file: StoreFile, disk: Disk) -> Budget | None:
        from memo_tui.loading import cuts, openclaw
        from memo_tui.loading.view import View

        root, name = os.path.split(file.path)
        name = name[:-3].upper() + ".md"
        if root != self.store.root or name not in openclaw.NAMES:
            return None
        known = workspaces(self.environment, settings.agents_or_none(self.environment))
        workspace = next((one for one in known if one.folder == root), Workspace("", root))
        limit = openclaw.limits(workspace, View(self.environment, disk, ()).text)[name]
        text = with_line_ending(disk.text(file.path)).rstrip()
        unloaded = cuts.lines_of(openclaw.cut(name, text, limit), text)
        return Budget(
            file.path, cuts.size(text, cuts.UNITS), max(limit, 1), "characters", READERS[0], unloaded
        )

    def check(self, disk: Disk) -> Sequence[Problem]:
        try:
            settings.read_agents(self.environment)
        except Refusal as refusal:
            path = settings_path(self.environment)
            return [Problem(path, None, f"{refusal.message}; using OpenClaw's default workspace and limits")]
        return ()

    def targets(self, disk: Disk) -> Sequence[Target]:
        root = self.store.root
        # The first is what `--to openclaw` means.
        main = [find_named(root, name) or os.path.join(root, name) for name in reversed(FILE_NAMES.values())]
        paths = dict.fromkeys((*main, *(file.path for file in self.store.files if file.role != DAILY)))
        return [
            self.target(self.file_at(path), disk)._replace(
                label=f"{self.store.label} {os.path.relpath(path, root)}"
            )
            for path in paths
            if self.store.exists
        ]

    def place(self, entry: Entry) -> str:
        return f"OpenClaw's {super().place(entry)}"

    def asides(self, entry: Entry, disk: Disk) -> Sequence[str]:
        document = self.document(entry.path, disk)
        kept, block = self._kept(entry, document), self.block_of(entry, document)
        return [
            remark for remark in kept.remarks(document, block) if not remark.lower().startswith(_OWN_FIELDS)
        ]

    def standalone(self, entry: Entry, note: Note, target: Target, disk: Disk) -> str:
        text = super().standalone(entry, note, target, disk)
        if target.path == entry.path or not (asides := self.asides(entry, disk)):
            return text
        return text + ("\n" if "\n" in text else " ") + f"({'; '.join(asides)})"

    # Planning

    def add(self, note: Note, target: Target, draft: Draft) -> Receipt:
        """In USER.md, OpenClaw wants a line before each directive with its date and status."""
        receipt = super().add(note, target, draft)
        file, document = self.file_at(target.path), self.document(target.path, draft)
        if file.role == "user":
            entry = next(e for e in self.entries(file, document) if e.id == receipt.id)
            start = self.block_of(entry, document).start
            ending = line_ending(document.text)
            gap = ending if start and not document.text.endswith(ending * 2, 0, start) else ""
            comment = f"<!-- observed: {note.date or clock.today()} | status: active -->"
            draft.splice(target.path, Splice(start, start, gap + comment + ending * 2))
        return receipt

    def edit(self, entry: Entry, text: str, draft: Draft) -> Receipt:
        kept = self._kept(entry, self.document(entry.path, draft))
        text = text.strip()
        # On the line that closes a code fence, a comment would keep the fence open.
        apart = "\n" if kept.closing[:1] == " " and text.endswith(("```", "~~~")) and "\n" in text else ""
        return super().edit(entry, kept.opening + text + apart + kept.closing, draft)

    def forget(self, entry: Entry, draft: Draft) -> Receipt:
        bare, _ = self._without_comment_lines(entry, draft)
        return super().forget(bare, draft)

    def move(self, entry: Entry, note: Note, target: Target, draft: Draft) -> Receipt | None:
        if target.path != entry.path:
            return None
        bare, comments = self._without_comment_lines(entry, draft)
        receipt = super().move(bare, note, target, draft)
        if receipt and comments:
            document = self.document(entry.path, draft)
            moved = next(e for e in self.entries(self.file_at(entry.path), document) if e.id == receipt.id)
            start = self.block_of(moved, document).start
            draft.splice(entry.path, Splice(start, start, comments))
        return receipt and receipt._replace(status=entry.status)

    def _kept(self, entry: Entry, document: Document) -> bookkeeping.Kept:
        return bookkeeping.attach(document)[document.blocks.index(self.block_of(entry, document))]

    def _without_comment_lines(self, entry: Entry, draft: Draft) -> tuple[Entry, str]:
        """Remove the comments around an entry. Return the entry at its new line, and the comments."""
        with self.changing(entry.path, draft) as document:
            block, kept = self.block_of(entry, document), self._kept(entry, document)
            text = document.text
            if not (comments := (text[kept.start : block.start] + text[block.end : kept.end]).rstrip()):
                return entry, ""
            draft.splice(entry.path, splices.unwrap(document, block, kept.start, kept.end))
        line = self.document(entry.path, draft).block_from(kept.start).line
        return entry._replace(line=line), comments + splices.ending_at(text, block.end)


SOURCE = OpenClaw
