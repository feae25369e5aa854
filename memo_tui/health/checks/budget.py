"""This check finds files that are longer than what their agent loads."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from memo_tui.files.disk import Disk
from memo_tui.files.errors import refuse_on_error
from memo_tui.health.findings import allowed_fixes, finding_id, place
from memo_tui.health.scan import Scan
from memo_tui.model import Entry, EntryAction, Finding, FindingKind, Fix, FixAction, Refusal, StoreFile
from memo_tui.stores.contract import Source
from memo_tui.stores.protocols import Budgeted
from memo_tui.text.display import plural


def find(scan: Scan) -> Iterator[Finding]:
    for source, file, entries in scan.files:
        yield from _in_file(source, file, entries)


def _in_file(source: Source, file: StoreFile, entries: Sequence[Entry]) -> Iterator[Finding]:
    budget = None
    with suppress(Refusal), refuse_on_error(file.path):  # a file that cannot be read is a finding of its own
        budget = source.budget(file, Disk()) if isinstance(source, Budgeted) else None
    if not budget or not (budget.unloaded or budget.used > budget.limit):
        return
    stored = [entry for entry in entries if entry.is_stored]
    size = f"{budget.used:,} {budget.unit}, and the limit is {budget.limit:,}"
    name = place(file.path, None)
    if budget.unloaded:
        first, last = budget.unloaded
        lost = [entry for entry in stored if (entry.end_line or entry.line or 0) >= first]
        lines = f"line {first}" if first == last else f"lines {first}–{last}"
        memories = f" ({plural(len(lost), 'memory', 'memories')})" if lost else ""
        message = f"{budget.reader} does not load {lines} of {name}{memories}: it has {size}"
        lost = [entry for entry in lost if (entry.line or 0) <= last]
    else:
        first, lost, message = 1, [], f"{name} is too full for {budget.reader}: it has {size}"
    fixes = [fix for entry in (lost or stored)[:1] for fix in allowed_fixes(entry, "open")]
    ids = tuple(entry.id for entry in lost)
    if lost and all(EntryAction.MOVE in entry.actions for entry in lost):
        fixes.append(Fix(FixAction.MOVE, "Move what is not loaded", ids))
    if lost and all(EntryAction.FORGET in entry.actions for entry in lost):
        fixes.append(Fix(FixAction.FORGET, "Forget what is not loaded", ids))
    if stored and not fixes:
        fixes = allowed_fixes(max(stored, key=lambda entry: len(entry.text)), "edit")
    id = finding_id(FindingKind.OVER_BUDGET, file.path, budget.reader)
    yield Finding(id, FindingKind.OVER_BUDGET, ids, message, tuple(lost), file.path, first, tuple(fixes))
