"""Read mem-auto's files as entries."""

import os
from collections.abc import Iterable
from contextlib import suppress

from memo_tui import clock
from memo_tui.files.disk import Disk
from memo_tui.files.encoding import split_lines, with_line_ending
from memo_tui.markdown.parser import parse
from memo_tui.model import STORED, SUPERSEDED, WAITING, Entry, EntryAction, Flag, Problem, Reading, Refusal
from memo_tui.stores.ids import derive_ids
from memo_tui.stores.mem_auto import NAME
from memo_tui.stores.mem_auto.branches import Branches, branch_named_in
from memo_tui.stores.mem_auto.legacy import may_hold_handoffs, tasks_in
from memo_tui.stores.mem_auto.log import CANDIDATE, NOTE, Log, Record
from memo_tui.stores.mem_auto.names import handoff_slug, name_date

HANDOFF_KIND, LEGACY_KIND, FILE_KIND = "handoff", "legacy-handoff", "note-file"
STALE_AFTER_DAYS = 14
_REVIEW_ACTIONS = (
    EntryAction.ACCEPT,
    EntryAction.DECLINE,
    EntryAction.EXPIRE,
    EntryAction.RETARGET,
    EntryAction.EDIT,
    EntryAction.OPEN,
)


def log_entries(path: str, log: Log, target: str | None) -> Reading:
    records = [record for record in log.of_kind(CANDIDATE, NOTE) if record.text]
    # Without the status, so that an id still names its candidate once that is resolved.
    ids = derive_ids(path, [f"{record.time} {record.text}" for record in records])
    entries = []
    for id, record in zip(ids, records, strict=True):
        waiting = record.status == WAITING
        searched = record.status in (WAITING, "promoted")
        entries.append(
            _entry(id, record.kind, path, record)._replace(
                target=target if waiting else None,
                actions=_REVIEW_ACTIONS
                if waiting
                else (EntryAction.EDIT, EntryAction.FORGET, EntryAction.OPEN),
                flags=(Flag.LOG, Flag.SEARCHED) if searched else (Flag.LOG,),
            )
        )
    problems = tuple(Problem(path, fault.line, fault.message) for fault in log.document.faults)
    return Reading(tuple(entries), problems)


def logs_with_handoffs(paths: Iterable[str], disk: Disk) -> dict[str, Log]:
    logs = {}
    for path in paths:
        with suppress(Refusal):  # reported when that log itself is read
            if may_hold_handoffs(text := disk.text(path)):
                logs[path] = Log(text)
    return logs


def legacy_entries(root: str, logs: dict[str, Log]) -> Reading:
    blocks = [(task, placed) for task in tasks_in(logs) for placed in task.blocks]
    ids = derive_ids(root, [f"{path} {record.time} {record.text}" for _, (path, record) in blocks])
    entries = []
    for id, (task, placed) in zip(ids, blocks, strict=True):
        entry = _entry(id, LEGACY_KIND, *placed)._replace(summary=placed.record.task or None)
        if task.is_open and placed is task.current:
            warning = "Still in a daily log; migrating the handoffs settles it"
            entry = entry._replace(
                actions=(EntryAction.DONE, EntryAction.EDIT), flags=(Flag.HANDOFF, Flag.LOG), warning=warning
            )
        else:
            entry = entry._replace(status=SUPERSEDED, actions=(EntryAction.EDIT,), flags=(Flag.LOG,))
        entries.append(entry)
    return Reading(tuple(entries))


def whole_file_id(path: str) -> str:
    return derive_ids(path, [""])[0]


def note_entry(path: str, content: str) -> Entry:
    """Read a whole file as one entry."""
    headings = parse(content).headings
    day = name_date(path)
    return Entry(
        whole_file_id(path),
        NAME,
        FILE_KIND,
        STORED,
        with_line_ending(content).strip() or os.path.basename(path),
        path,
        line=1,
        end_line=max(1, len(split_lines(content))),
        date=day.isoformat() if day else None,
        summary=headings[0].title if headings and headings[0].level == 1 else handoff_slug(path),
        actions=(EntryAction.EDIT, EntryAction.FORGET, EntryAction.OPEN),
        flags=(Flag.LOG,),
        text_line=1 + with_line_ending(content.removesuffix(content.lstrip())).count("\n"),
    )


def handoff_entry(path: str, content: str, branches: Branches | None) -> Entry:
    details = [("Task", handoff_slug(path))]
    hints = []
    if (day := name_date(path)) and (age := (clock.today() - day).days) > STALE_AFTER_DAYS:
        hints.append(f"may be stale: it was started {age} days ago")
    if branch := branch_named_in(content):
        details.append(("Branch", branch))
        if branches and (fate := branches.fate(branch)):
            hints.append(f"its branch {branch} {fate}")
    warning = ", and ".join(hints)
    return note_entry(path, content)._replace(
        kind=HANDOFF_KIND,
        actions=(EntryAction.DONE, EntryAction.EDIT, EntryAction.FORGET, EntryAction.OPEN),
        flags=(Flag.HANDOFF, Flag.LOG),
        details=tuple(details),
        warning=f"{warning[0].upper()}{warning[1:]}; check before resuming" if hints else None,
    )


def _entry(id: str, kind: str, path: str, record: Record) -> Entry:
    day = os.path.basename(path)[:10]
    return Entry(
        id,
        NAME,
        kind,
        record.status,
        record.text,
        path,
        line=record.line,
        end_line=record.end_line,
        section=None if record.section == day else record.section,
        date=day,
        details=(("Noted", f"{day} {record.time}"),) if record.time else (),
    )
