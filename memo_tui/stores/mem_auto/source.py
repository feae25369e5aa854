"""Read mem-auto's logs and handoffs, and plan changes to them."""

import hashlib
import os
from collections.abc import Sequence
from functools import cached_property

from memo_tui import clock
from memo_tui.files.disk import Disk
from memo_tui.files.draft import Draft
from memo_tui.files.encoding import line_ending, with_line_ending
from memo_tui.files.folders import files_in, find_named
from memo_tui.model import (
    AGENT_PREFIX,
    STORED,
    WAITING,
    Decision,
    Entry,
    Hint,
    Note,
    Problem,
    Reading,
    Receipt,
    Refusal,
    StoreFile,
    Target,
)
from memo_tui.stores.contract import Source
from memo_tui.stores.mem_auto import (
    HANDOFF,
    LEGACY,
    LOG,
    NAME,
    global_folder,
    log_edits,
    project_folders,
    reader,
)
from memo_tui.stores.mem_auto.branches import Branches
from memo_tui.stores.mem_auto.conflicts import conflict_copies
from memo_tui.stores.mem_auto.log import BLOCK, DONE, Log, Record
from memo_tui.stores.mem_auto.names import HANDOFFS, handoff_slug, is_conflict_copy, original_of, task_slug
from memo_tui.stores.mem_auto.tags import defused
from memo_tui.stores.protocols import Closable, Expirable, Reviewable, Writable
from memo_tui.text.display import one_line, plural, short_path
from memo_tui.text.sameness import says_the_same

# The options of a proposed handoff: its task, and a digest of the text that it would replace.
TASK, BASIS = "task", "basis"
_WHOLE_FILES = (reader.HANDOFF_KIND, reader.FILE_KIND)
_DEFUSED = "A tag in the text was set off, since it would have been read as the entry's own"


class MemAuto(Source, Writable, Reviewable, Expirable, Closable):
    # Reading

    def read(self, file: StoreFile, disk: Disk) -> Reading:
        if file.role == LEGACY:
            return reader.legacy_entries(file.path, reader.logs_with_handoffs(file.depends, disk))
        if not disk.exists(file.path):
            return Reading()
        text = disk.text(file.path)
        if file.role == LOG:
            return reader.log_entries(file.path, Log(text), self._durable_target)
        if file.role == HANDOFF:
            return Reading((reader.handoff_entry(file.path, text, self._branches),))
        return Reading((reader.note_entry(file.path, text),) if text.strip() else ())

    def check(self, disk: Disk) -> Sequence[Problem]:
        problems = [
            Problem(
                copy,
                None,
                f"This file is a conflict copy of {os.path.basename(original)}",
                chore="clean",
            )
            for copy in self.conflict_copies()
            if copy.lower().endswith(".md") and (original := original_of(copy))
        ]
        for path, log in reader.logs_with_handoffs(self.logs(), disk).items():
            if old := log.of_kind(BLOCK, DONE):
                held = plural(len(old), "handoff marker")
                problems.append(
                    Problem(
                        path,
                        old[0].line,
                        f"This log holds {held} of the old kind",
                        chore="migrate",
                    )
                )
        return problems

    def targets(self, disk: Disk) -> Sequence[Target]:
        if self.is_global:
            name, label = "global-candidate", "today's global log"
        elif self.environment.only_folder or [self.store.root] == project_folders(self.environment)[:1]:
            name, label = "candidate", "today's project log"
        else:
            return ()
        # Adding a candidate only proposes it: it waits in Review either way.
        return (Target(name, label, NAME, self.store.root, self._todays_log()),)

    def as_note(self, entry: Entry, disk: Disk) -> Note:
        top, repository = self.store.boundary, self.environment.repository
        if self.environment.only_folder:  # the lasting files lie outside the folder that was opened
            return Note(entry.text, entry.target, project=entry.project, folder=top or self.environment.cwd)
        is_current = repository is not None and top in (repository.top, repository.main)
        return Note(entry.text, entry.target, project=entry.project, folder=None if is_current else top)

    def logs(self) -> list[str]:
        """Return the paths of the daily logs, oldest first."""
        return sorted(file.path for file in self.store.files if file.role == LOG)

    def conflict_copies(self) -> list[str]:
        if self.is_global:  # the durable file beside the logs is synced with them
            return conflict_copies(os.path.dirname(self.store.root))
        return [] if self.is_later_layout else conflict_copies(self.store.root)

    @property
    def is_global(self) -> bool:
        return self.store.root == global_folder(self.environment)

    @property
    def is_later_layout(self) -> bool:
        return self.store.project is not None and self.store.boundary is None

    @property
    def _durable_target(self) -> str:
        return "agents" if self.store.project else "global-agents"

    @cached_property
    def _branches(self) -> Branches | None:
        return Branches(self.store.boundary) if self.store.boundary else None

    # Candidates

    def add(self, note: Note, target: Target, draft: Draft) -> Receipt:
        if TASK in note.options:
            return self._accept_handoff(note, draft)
        path = self._todays_log()
        if not draft.text(path):
            draft.append(path, f"# {clock.today()}\n")
        log = writable(path, Log(draft.text(path)))
        text = defused(note.text).strip()
        known = [e for e in self._entries(path, draft) if e.status == WAITING and says_the_same(e.text, text)]
        if not known:
            draft.splice(path, log_edits.append(log, f"[Candidate] [{clock.now():%H:%M}]", note.text))
        entry = (known or self._entries(path, draft))[-1]
        message = f"{'Already waiting' if known else 'Waiting'} for review in {self._name(path)}"
        return self._receipt("remember", message, entry)._replace(
            target=target.name, warnings=() if text == note.text.strip() else (_DEFUSED,)
        )

    def propose(self, note: Note, target: Target, draft: Draft) -> Receipt | None:
        """Add the person's proposal as a candidate. Logs are recalled, so an agent's waits outside them."""
        return None if (note.author or "").startswith(AGENT_PREFIX) else self.add(note, target, draft)

    def accept(self, entry: Entry, decision: Decision, draft: Draft) -> Receipt:
        raise Refusal(
            f"{entry.short_id} is a candidate already; accept it into a lasting file, "
            f"such as {self._durable_target}",
            hint=Hint.NAME_TARGET,
        )

    def mark_moved(self, entry: Entry, saved: Receipt, draft: Draft) -> None:
        self._resolve(entry, "promoted", draft)

    def decline(self, entry: Entry, reason: str | None, draft: Draft) -> Receipt:
        self._resolve(entry, "rejected", draft)
        receipt = self._receipt("decline", f"Marked [Rejected] in {self._name(entry.path)}", entry)
        return receipt._replace(status="declined", reason=reason)

    def expire(self, entry: Entry, draft: Draft) -> Receipt:
        self._resolve(entry, "expired", draft)
        receipt = self._receipt("expire", f"Marked [Expired] in {self._name(entry.path)}", entry)
        return receipt._replace(status="expired")

    def _resolve(self, entry: Entry, status: str, draft: Draft) -> None:
        _, record = _locate(entry, draft)
        for splice in log_edits.resolve(record, status):
            draft.splice(entry.path, splice)

    # Handoffs

    def handoff_path(self, slug: str) -> str:
        """Return the one file of a task, named by its slug or in full. A new task's is dated today."""
        stem = slug.strip().removesuffix(".md")
        name = task_slug(stem)
        if not name:
            raise Refusal(f"{one_line(slug, 40)!r} cannot name a task; use a few words, such as fix-login")
        existing = [path for path in files_in(self.handoff_folder()) if not is_conflict_copy(path)]
        same = [path for path in existing if os.path.basename(path)[:-3] == stem]
        same = same or [path for path in existing if task_slug(handoff_slug(path)) == name]
        return same[-1] if same else os.path.join(self.handoff_folder(), f"{clock.today()}__{name}.md")

    def write_handoff(self, path: str, text: str, draft: Draft) -> Receipt:
        message = f"{'Updated' if draft.exists(path) else 'Started'} the handoff {os.path.basename(path)}"
        _replace_file(path, text, draft)
        entry = reader.note_entry(path, draft.text(path))
        return self._receipt("handoff", message, entry)._replace(target=handoff_slug(path))

    def proposed_handoff(self, path: str, text: str, disk: Disk) -> Note:
        """Return a handoff's new text as a proposal, which replaces the file's when it is accepted."""
        task = os.path.basename(path)[:-3]
        warning = f"Accepting replaces the text of the handoff {handoff_slug(path)}"
        options = {"kind": "handoff", "warning": warning, TASK: task, BASIS: _digest(path, disk)}
        return Note(text, "candidate", options=options)

    def _accept_handoff(self, note: Note, draft: Draft) -> Receipt:
        path = self.handoff_path(note.options[TASK])
        if draft.exists(path) and _digest(path, draft) != note.options.get(BASIS):
            raise Refusal(
                f"{self._name(path)} has changed since this was proposed; decline it, or save it elsewhere"
            )
        return self.write_handoff(path, note.text, draft)

    def handoff_folder(self) -> str:
        return find_named(self.store.root, HANDOFFS) or os.path.join(self.store.root, HANDOFFS)

    def is_called(self, entry: Entry, name: str) -> bool:
        """Tell whether a handoff was written with that slug."""
        return ("Task", task_slug(name)) in entry.details

    def done(self, entry: Entry, draft: Draft) -> Receipt:
        if entry.kind == reader.HANDOFF_KIND:
            draft.delete(entry.path)
        else:
            log, record = _locate(entry, draft)
            if record.task:
                draft.splice(
                    entry.path, log_edits.append(log, f"[Handoff:done {clock.now():%H:%M}]", record.task)
                )
            else:  # no done line could name it
                draft.splice(entry.path, log_edits.forget(log, record))
        message = f"Closed the handoff {one_line(entry.summary or entry.text, 60)}"
        return self._receipt("done", message, entry)._replace(status="done")

    # Any entry

    def edit(self, entry: Entry, text: str, draft: Draft) -> Receipt:
        warnings: tuple[str, ...] = ()
        if text == entry.text:
            edited = entry
        elif entry.kind in _WHOLE_FILES:
            _replace_file(entry.path, text, draft)
            edited = entry._replace(text=text)
        else:
            draft.splice(entry.path, log_edits.reword(*_locate(entry, draft), text))
            now = self._entries(entry.path, draft, legacy=entry.kind == reader.LEGACY_KIND)
            edited = next((e for e in now if (e.path, e.line) == (entry.path, entry.line)), entry)
            warnings = () if defused(text) == text else (_DEFUSED,)
        return self._receipt("edit", f"Edited in {self._name(entry.path)}", edited)._replace(
            warnings=warnings
        )

    def forget(self, entry: Entry, draft: Draft) -> Receipt:
        if entry.kind in _WHOLE_FILES:
            draft.delete(entry.path)
        else:
            log, record = _locate(entry, draft)
            draft.splice(entry.path, log_edits.forget(log, record))
        message = f"Forgot it from {self._name(entry.path)}"
        return self._receipt("forget", message, entry)._replace(status="forgotten")

    def rewrite(self, file: StoreFile, text: str, draft: Draft) -> Receipt:
        draft.write(file.path, with_line_ending(text, line_ending(draft.text(file.path))))
        return Receipt("edit", f"Edited {self._name(file.path)}", status=STORED, path=file.path)

    def _entries(self, path: str, disk: Disk, *, legacy: bool = False) -> tuple[Entry, ...]:
        if legacy:
            return reader.legacy_entries(self.store.root, reader.logs_with_handoffs([path], disk)).entries
        return reader.log_entries(path, Log(disk.text(path)), self._durable_target).entries

    def _todays_log(self) -> str:
        name = f"{clock.today()}.md"
        return find_named(self.store.root, name) or os.path.join(self.store.root, name)

    def _name(self, path: str) -> str:
        return os.path.relpath(path, self.store.boundary) if self.store.boundary else short_path(path)

    def _receipt(self, action: str, message: str, entry: Entry) -> Receipt:
        return Receipt(
            action,
            message,
            entry.id,
            entry.status,
            text=entry.text,
            path=entry.path,
            project=self.store.project,
            date=entry.date,
        )


def writable(path: str, log: Log) -> Log:
    for fault in log.document.faults:
        if fault.blocks_writing:
            raise Refusal(f"{short_path(path)}:{fault.line}: {fault.message}")
    return log


def _locate(entry: Entry, disk: Disk) -> tuple[Log, Record]:
    log = writable(entry.path, Log(disk.text(entry.path)))
    return log, next(record for record in log.records if record.line == entry.line)


def _digest(path: str, disk: Disk) -> str:
    return hashlib.sha256(disk.bytes(path) or b"").hexdigest()[:16]


def _replace_file(path: str, text: str, draft: Draft) -> None:
    draft.write(path, with_line_ending(text + "\n", line_ending(draft.text(path))))


SOURCE = MemAuto
