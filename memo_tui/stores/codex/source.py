"""Read Codex's memories, and change them in the ways that its next consolidation understands."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import count
from typing import ClassVar

from memo_tui import clock
from memo_tui.files.disk import Disk
from memo_tui.files.draft import Draft
from memo_tui.markdown.dates import leading_date
from memo_tui.markdown.document import Document
from memo_tui.model import Budget, Entry, Flag, Note, Reading, Receipt, Refusal, StoreFile, Target
from memo_tui.stores.codex import (
    FOLDERS,
    HANDBOOK,
    HANDBOOK_FILE,
    NAME,
    NOTE,
    NOTES,
    READERS,
    REBUILT,
    SUMMARY,
)
from memo_tui.stores.markdown_source import MarkdownSource
from memo_tui.stores.protocols import Budgeted
from memo_tui.text.sameness import plain

_TAGS = re.compile(r"\[(?:Task \d+(?:, ?(?:Task )?\d+)*|ad-hoc note)\]", re.IGNORECASE)
_LOOK_UP_SECTIONS = ("keywords", "rollout_summary_files")
_V2_HEADINGS = ("## User Profile", "## User preferences", "## General Tips", "## What's in Memory")
_V2_BYTES = 10_000
_ALIKE = 75  # of 100, for a copy that the model has reworded


class Codex(MarkdownSource, Budgeted):
    role_flags: ClassVar[Mapping[str, tuple[str, ...]]] = {REBUILT: (Flag.LOG,)}
    read_only = (REBUILT,)

    # Reading

    def entries(self, file: StoreFile, document: Document) -> list[Entry]:
        entries = super().entries(file, document)
        if file.role in (NOTE, REBUILT):
            day = leading_date(os.path.basename(file.path)[:10])
            warning = "Codex rebuilds this file from its database" if file.role == REBUILT else None
            return [entry._replace(date=entry.date or day, warning=warning) for entry in entries]
        return [entry for entry in entries if not _is_frame(entry, file.role)]

    def read(self, file: StoreFile, disk: Disk) -> Reading:
        entries, problems = super().read(file, disk)
        if file.role in (SUMMARY, HANDBOOK):
            copies: dict[str, tuple[str, ...]] = {}
            for other in self._elsewhere(file.path, disk):
                copies[_fact(other.text)] = (*copies.get(_fact(other.text), ()), other.id)
            entries = tuple(entry._replace(related=copies.get(_fact(entry.text), ())) for entry in entries)
        return Reading(entries, problems)

    def _stored(self, path: str, disk: Disk) -> list[Entry]:
        return self.entries(self.file_at(path), self.document(path, disk))

    def _elsewhere(self, path: str, disk: Disk) -> Iterator[Entry]:
        """Yield the entries of the other files that can hold the same fact."""
        for file in self.store.files:
            if file.role in (SUMMARY, HANDBOOK, NOTE) and file.path != path:
                with suppress(Refusal):  # reported when that file is read
                    yield from self._stored(file.path, disk)

    def file_at(self, path: str) -> StoreFile:
        file, is_note = super().file_at(path), os.path.dirname(path) == os.path.join(self.store.root, NOTES)
        return file._replace(role=NOTE, reviewed=True) if is_note else file

    def budget(self, file: StoreFile, disk: Disk) -> Budget | None:
        from memo_tui.loading import codex, cuts

        if file.role != SUMMARY:
            return None
        text, limit = disk.text(file.path), codex.MAX_SUMMARY_BYTES
        unloaded = cuts.lines_of(cuts.middle_cut(text, limit // 2, limit // 2, cuts.BYTES, ""), text)
        return Budget(file.path, cuts.size(text.rstrip(), cuts.BYTES), limit, "bytes", READERS[0], unloaded)

    def targets(self, disk: Disk) -> Sequence[Target]:
        """Return the file that a note ends up in. The store's name means the version that Codex uses."""
        path = os.path.join(self.store.root, HANDBOOK_FILE)
        used = FOLDERS.get(str(self._setting(disk, "memories", "version")), FOLDERS["v1"])
        name = NAME if os.path.basename(self.store.root) == used else path
        return [Target(name, self.store.label, NAME, self.store.root, path, readers=READERS)]

    def _setting(self, disk: Disk, *keys: str) -> object:
        from memo_tui.loading.view import View, dig

        path = os.path.join(os.path.dirname(self.store.root), "config.toml")
        return dig(View(self.environment, disk, ()).toml(path), *keys)

    def place(self, entry: Entry) -> str:
        is_note = self.file_at(entry.path).role == NOTE
        return "a note for Codex's next consolidation" if is_note else f"Codex's {super().place(entry)}"

    # Planning

    def add(self, note: Note, target: Target, draft: Draft) -> Receipt:
        """Save as Codex's own agent does, since the main files are a model's to rewrite."""
        slug = "-".join(re.findall("[a-z0-9]+", note.text[:200].lower())[:4])[:60] or "note"
        stem = os.path.join(self.store.root, NOTES, f"{clock.utc_now():%Y-%m-%dT%H-%M-%S}-{slug}")
        paths = (f"{stem}-{number}.md" if number > 1 else f"{stem}.md" for number in count(1))
        path = next(path for path in paths if not draft.exists(path))
        return super().add(note._replace(section=None, project=None), target._replace(path=path), draft)

    def move(self, entry: Entry, note: Note, target: Target, draft: Draft) -> Receipt | None:
        raise Refusal(f"{entry.short_id} is in Codex's memories already, and Codex arranges those itself")

    def edit(self, entry: Entry, text: str, draft: Draft) -> Receipt:
        copies, before = self._copies(entry, draft), self._summaries(draft)
        receipt = super().edit(entry, text, draft)
        for copy in copies:
            super().edit(copy, " ".join((_TAGS.sub("", text).strip(), *_TAGS.findall(copy.text))), draft)
        self._keep_valid(before, draft)
        return self._told(receipt, entry, copies, draft)

    def forget(self, entry: Entry, draft: Draft) -> Receipt:
        copies, before = self._copies(entry, draft), self._summaries(draft)
        receipt = super().forget(entry, draft)
        for copy in copies:
            super().forget(copy, draft)
        for path in dict.fromkeys(one.path for one in (entry, *copies)):
            if self.file_at(path).role == NOTE and not draft.text(path).strip():
                draft.delete(path)
        self._keep_valid(before, draft)
        return self._told(receipt, entry, copies, draft)

    def rewrite(self, file: StoreFile, text: str, draft: Draft) -> Receipt:
        if file.role == REBUILT:
            raise Refusal(
                f"Codex rebuilds {os.path.basename(file.path)} from its database, so it is not written"
            )
        before = self._summaries(draft)
        receipt = super().rewrite(file, text, draft)
        self._keep_valid(before, draft)
        return receipt

    def _copies(self, entry: Entry, disk: Disk) -> list[Entry]:
        """Return the same fact in the other files, last first; none while its own file repeats it."""
        fact = _fact(entry.text)
        if sum(_fact(one.text) == fact for one in self._stored(entry.path, disk)) > 1:
            return []
        return [other for other in self._elsewhere(entry.path, disk) if _fact(other.text) == fact][::-1]

    def _told(self, receipt: Receipt, entry: Entry, copies: Sequence[Entry], disk: Disk) -> Receipt:
        """Name the other files that changed, and a reworded copy that is left for the person to judge."""
        from rapidfuzz.fuzz import token_sort_ratio

        if names := dict.fromkeys(os.path.basename(copy.path) for copy in copies):
            receipt = receipt._replace(message=f"{receipt.message}, and in {', '.join(names)}")
        old, new = _fact(entry.text), _fact(receipt.text or "")
        for other in self._elsewhere(entry.path, disk):
            if (fact := _fact(other.text)) != new and token_sort_ratio(old, fact) >= _ALIKE:
                name = os.path.basename(other.path)
                return receipt.warned(f"Codex's {name} says much the same in {other.id}")
        return receipt

    def _summaries(self, disk: Disk) -> dict[str, str | None]:
        return {
            file.path: self._flaw(disk.text(file.path)) for file in self.store.files if file.role == SUMMARY
        }

    def _flaw(self, text: str) -> str | None:
        lines = [line.rstrip() for line in text.split("\n")]
        if lines[0] != "v1":
            return "its first line must be v1"
        if os.path.basename(self.store.root) != FOLDERS["v2"]:
            return None
        if len(text.encode(errors="replace")) >= _V2_BYTES:
            return f"it must stay under {_V2_BYTES:,} bytes"
        return next((f"it must keep the heading {one}" for one in _V2_HEADINGS if one not in lines), None)

    def _keep_valid(self, before: Mapping[str, str | None], disk: Disk) -> None:
        for path, flaw in self._summaries(disk).items():
            if flaw and not before[path]:
                raise Refusal(f"Codex would throw {os.path.basename(path)} away and write a new one: {flaw}")


def _fact(text: str) -> str:
    return plain(_TAGS.sub("", text))


def _is_frame(entry: Entry, role: str) -> bool:
    """Tell whether a block is one by which Codex finds its way, and no memory."""
    if role == SUMMARY:
        return entry.section is None and entry.text.strip() == "v1"
    is_header = entry.text.lower().startswith(("scope:", "applies_to:"))
    return role == HANDBOOK and (is_header or (entry.section or "").lower() in _LOOK_UP_SECTIONS)


SOURCE = Codex
