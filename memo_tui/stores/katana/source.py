"""Read a Katana vault and plan changes to it."""

import os
import re
from collections.abc import Sequence
from itertools import takewhile
from typing import ClassVar

from memo_tui import clock
from memo_tui.files.disk import Disk
from memo_tui.files.draft import Draft
from memo_tui.files.folders import find_named
from memo_tui.markdown.dates import leading_date
from memo_tui.markdown.document import Document
from memo_tui.model import (
    ALWAYS,
    STORED,
    Entry,
    Flag,
    Note,
    Problem,
    Rank,
    Receipt,
    Refusal,
    Splice,
    StoreFile,
    Takes,
    Target,
)
from memo_tui.stores.ids import derive_ids
from memo_tui.stores.katana import (
    ARCHIVE,
    NAME,
    PERSONAL,
    PROJECT,
    READERS,
    SESSION,
    WORK,
    archive,
    log,
    wording,
)
from memo_tui.stores.katana.settings import Settings, read_settings
from memo_tui.stores.markdown_source import MarkdownSource
from memo_tui.text.display import one_line, plural, short_path

_CLASSIFIED = ("soul", "user", WORK)
_NAMED = (*_CLASSIFIED, "routines")
_LOGS = (WORK, ARCHIVE, PROJECT)
_LOG_FLAGS = (Flag.WORK, Flag.LOG)
_FLAGS = dict.fromkeys((*_LOGS, SESSION), _LOG_FLAGS)
_PLACEHOLDER = re.compile(r"(?:[^:\n]{1,40}: )?\([^()\n]*\)")


class KatanaSource(MarkdownSource):
    reads_by_block = True
    role_flags = _FLAGS
    role_loads: ClassVar = {"soul": ALWAYS, "user": ALWAYS}

    # Reading

    def entries(self, file: StoreFile, document: Document) -> list[Entry]:
        if file.role in _LOGS:
            records = log.records(document)
            top = records[0].start if records else len(document.text)
            above = tuple(takewhile(lambda block: block.start < top, document.blocks))
            return super().entries(file, document._replace(blocks=above)) + self._logged(file, records)
        entries = super().entries(file, document)
        if file.role == SESSION:
            day = leading_date(os.path.basename(file.path)[:10])
            return [entry._replace(date=entry.date or day) for entry in entries]
        return [_personal(entry, file.role) for entry in entries] if file.role in PERSONAL else entries

    def _logged(self, file: StoreFile, records: list[log.Record]) -> list[Entry]:
        entries = []
        ids = derive_ids(file.path, [f"## {record.title}\n{record.body}" for record in records])
        for id, record in zip(ids, records, strict=True):
            day, label = record.date_and_label()
            tagged = file.role != PROJECT and day
            entries.append(
                Entry(
                    id,
                    NAME,
                    self.kind,
                    STORED,
                    record.body or record.title or "##",
                    file.path,
                    record.line,
                    project=(label.strip("[]`*") or None) if tagged else file.project,
                    date=day,
                    end_line=record.end_line,
                    summary=None if tagged or not record.body else label or None,
                    actions=self.actions,
                    flags=_LOG_FLAGS,
                    text_line=record.end_line - record.body.count("\n"),
                )
            )
        return entries

    def as_note(self, entry: Entry, disk: Disk) -> Note:
        note = super().as_note(entry, disk)._replace(text=wording.without_new(entry.text))
        if self.file_at(entry.path).role not in _LOGS:
            return note
        title = None if entry.summary == wording.UNTITLED else entry.summary
        text = wording.with_heading(note.text, entry.date, title, entry.project)
        return note._replace(text=text, options={"summary": title} if title else {})

    def check(self, disk: Disk) -> Sequence[Problem]:
        return self._settings().problems

    def targets(self, disk: Disk) -> Sequence[Target]:
        automatic = self._settings().automatic
        named = {self._path_of(role): role for role in _NAMED}
        others = [
            file
            for file in self.store.files
            if file.path not in named and file.role not in (SESSION, ARCHIVE)
        ]
        files = [*map(self.file_at, named), *others]
        return [self._target(file, named.get(file.path, file.path), automatic, disk) for file in files]

    def _target(self, file: StoreFile, name: str, automatic: bool, disk: Disk) -> Target:
        label = file.path[len(self.store.root) + 1 :].replace(os.sep, "/")
        sections: tuple[str, ...] = ()
        if file.role not in _LOGS:
            sections = self.target(file, disk).sections or wording.SECTIONS.get(file.role, ())
        # Katana asks before it changes a core file, whatever the mode.
        automatic = automatic and not label.lower().startswith("core/")
        rank = Rank.IN_USE if self.store.exists else Rank.NEW
        return Target(
            name, label, NAME, self.store.root, file.path, sections, READERS, automatic, file.role == WORK
        )._replace(
            options=("summary",) if file.role == PROJECT else (),
            has_sections=file.role not in _LOGS,
            prefers_short=True,
            default_rank=rank if name in _CLASSIFIED else None,
            takes=(Takes.PREFERENCE,) if name == "soul" else (),
            classified=name in _CLASSIFIED,
        )

    def file_at(self, path: str) -> StoreFile:
        file = super().file_at(path)
        role = os.path.basename(path).lower().removesuffix(".md")
        return file if file.role else file._replace(role=role, reviewed=role in PERSONAL)

    def target_name(self, path: str) -> str:
        role = self.file_at(path).role
        return role if role in _NAMED and self._path_of(role) == path else path

    def _path_of(self, role: str) -> str:
        """Return the file that a role's new entries go to. Discovery lists a core file before a flat one."""
        if known := next((file.path for file in self.store.files if file.role == role), None):
            return known
        core = role in PERSONAL and find_named(self.store.root, "core")
        return os.path.join(core if core and os.path.isdir(core) else self.store.root, f"{role}.md")

    def _settings(self) -> Settings:
        return read_settings(self.store.root, self.environment.home)

    # Planning

    def add(self, note: Note, target: Target, draft: Draft) -> Receipt:
        role, settings = self.file_at(target.path).role, self._settings()
        notices: tuple[str, ...] = ()
        if role in _NAMED:
            self.start_file(target.path, wording.template(role), draft)
        if role in _LOGS:
            receipt = self._add_record(note, target.path, draft)
            notices += wording.length_hints(note.text)
        else:
            receipt = super().add(wording.worded(note, role, target.sections), target, draft)
        if role == WORK and settings.limit:
            notices += self._archive(target.path, settings.limit, draft)
        faults = (f"{short_path(problem.path)}: {problem.message}" for problem in settings.problems)
        return receipt._replace(target=target.name, warnings=(*notices, *faults))

    def _add_record(self, note: Note, path: str, draft: Draft) -> Receipt:
        file = self.file_at(path)
        project: str | None
        if file.role == WORK:
            label = (note.project or "").strip() or wording.UNTAGGED
            title, project = None, label
        else:
            label = note.options.get("summary", "").strip() or wording.UNTITLED
            title, project = label, file.project
        body = wording.without_heading(note.text, note.date, title, project) if note.date else note.text
        with self.changing(path, draft) as document:
            splice = log.prepend(document, f"{note.date or clock.today()} — {label}", body)
        draft.splice(path, splice)
        entry = self._logged(self.file_at(path), log.records(self.document(path, draft)))[0]
        return self.receipt("remember", f"Saved to {self.place(entry)}", entry)

    def _archive(self, path: str, limit: int, draft: Draft) -> tuple[str, ...]:
        document = self.document(path, draft)
        records = log.records(document)
        if not (over := archive.overflow(records, limit)):
            return ()
        archive_path = self._path_of(ARCHIVE)
        for file in (path, archive_path):
            with self.changing(file, draft) as checked:
                if checked.unclosed:  # it hides the entries below it
                    where = f"line {checked.unclosed.line} of {os.path.basename(file)}"
                    return (f"Nothing is archived until the fence or comment on {where} is closed",)
        archive.move(document, over, path, archive_path, draft)
        newest = max(records[at].date_and_label()[0] or "" for at in over)
        return (
            f"The work log keeps {plural(limit, 'entry', 'entries')}. Archived in "
            f"{os.path.basename(archive_path)}, and still searched: the oldest {len(over):,}"
            + (f", up to {newest}" if newest else ""),
        )

    def edit(self, entry: Entry, text: str, draft: Draft) -> Receipt:
        with self.changing(entry.path, draft) as document:
            record = self._record_of(entry, document)
            if record and text != entry.text:
                draft.splice(entry.path, log.replace_body(document, record, text))
        if not record:
            return super().edit(entry, text, draft)
        entries = self.entries(self.file_at(entry.path), self.document(entry.path, draft))
        edited = next(other for other in entries if other.line == entry.line)
        return self.receipt("edit", f"Edited in {self.place(edited)}", edited)

    def removal(self, entry: Entry, document: Document) -> Splice:
        record = self._record_of(entry, document)
        return log.remove(document, [record]) if record else super().removal(entry, document)

    def move(self, entry: Entry, note: Note, target: Target, draft: Draft) -> Receipt | None:
        if target.path == entry.path and self.file_at(entry.path).role in _LOGS:
            raise Refusal(
                f"{entry.short_id} is already in {target.label}, which has no sections; name another file"
            )
        return super().move(entry, note, target, draft)

    def place(self, entry: Entry) -> str:
        if self.file_at(entry.path).role not in _LOGS:
            return super().place(entry)
        about = ", ".join(one_line(part, 40) for part in (entry.project, entry.date) if part)
        return os.path.basename(entry.path) + (f" ({about})" if about else "")

    def _record_of(self, entry: Entry, document: Document) -> log.Record | None:
        if self.file_at(entry.path).role not in _LOGS:
            return None
        return next((record for record in log.records(document) if record.line == entry.line), None)


def _personal(entry: Entry, role: str) -> Entry:
    preference = role != "user" or "preference" in f"{entry.context} {entry.section}".lower()
    flags = (Flag.PREFERENCE,) if preference and not _PLACEHOLDER.fullmatch(entry.text) else ()
    return entry._replace(flags=flags, date=entry.date or leading_date(wording.without_new(entry.text)))


SOURCE = KatanaSource
