"""This check finds memories that repeat or contradict each other."""

from collections.abc import Iterator, Sequence

from memo_tui.analysis.overlap.overlaps import Conflict, TopicCache, find_overlaps
from memo_tui.health.findings import about_entries, allowed_fixes, file_name, listed, place, quoted
from memo_tui.health.scan import Scan
from memo_tui.model import Entry, EntryAction, Finding, FindingKind, Fix, FixAction
from memo_tui.text.headings import is_reversed, wording

_SURVIVORS_OFFERED = 3


def find(scan: Scan) -> Iterator[Finding]:
    overlaps = find_overlaps(scan.stored, scan.catalog.index.embedder(), scan.kept(TopicCache))
    yield from map(_conflict, overlaps.conflicts)
    yield from map(_duplicate, overlaps.duplicates)


def _duplicate(entries: Sequence[Entry]) -> Finding:
    first = entries[0]
    agents = [agent for agent in first.readers if any(agent in other.readers for other in entries[1:])]
    times = "twice" if len(entries) == 2 else f"{len(entries):,} times"
    verb = f"{listed(agents)} load{'s' * (len(agents) == 1)}" if agents else f"{file_name(first.path)} holds"
    # Between equal lines of one file there is nothing to choose.
    choices = {(entry.file, entry.section, entry.text): entry for entry in reversed(entries)}
    survivors = [entry for entry in entries if choices[entry.file, entry.section, entry.text] is entry]
    fixes = [fix for entry in survivors[:_SURVIVORS_OFFERED] if (fix := _merge_into(entry, entries))]
    message = f"{verb} this {times}: {quoted(first)}"
    return about_entries(
        FindingKind.DUPLICATE, entries, message, fixes or allowed_fixes(first, "edit", "open")
    )


def _merge_into(survivor: Entry, entries: Sequence[Entry]) -> Fix | None:
    others = [entry for entry in entries if entry is not survivor]
    if not _removable(others):
        return None
    losing = sorted({agent for other in others for agent in other.readers} - set(survivor.readers))
    costs = [f"{listed(losing)} would lose it"] if losing else []
    fullest = max(map(wording, others), key=len)
    longer = len(fullest) > 1.5 * len(wording(survivor)) + 10
    if longer:
        if EntryAction.EDIT not in survivor.actions or is_reversed(survivor):
            return None
        costs.append("in the fuller wording")
    cost = f" ({'; '.join(costs)})" if costs else ""
    label = f"Merge into {file_name(survivor.path)}:{survivor.line or 1}{cost}"
    return Fix(
        FixAction.MERGE,
        label,
        tuple(entry.id for entry in (survivor, *others)),
        text=fullest if longer else None,
    )


def _conflict(conflict: Conflict) -> Finding:
    # The later word usually holds. Without dates, that is the lower line of a file.
    older, newer = conflict.sides
    if (older[0].date or "") > (newer[0].date or "9"):
        older, newer = newer, older
    fixes = [
        Fix(FixAction.KEEP, f"Keep {quoted(kept[0], 44)}", tuple(entry.id for entry in kept))
        for kept, dropped in ((newer, older), (older, newer))
        if _removable(dropped)
    ]
    one, other = newer[0], older[0]
    message = (
        f"{quoted(one)} ({place(one.path, one.line)}) contradicts "
        f"{quoted(other)} ({place(other.path, other.line)})"
    )
    entries = (one, other, *newer[1:], *older[1:])
    return about_entries(FindingKind.CONFLICT, entries, message, fixes or allowed_fixes(one, "edit", "open"))


def _removable(entries: Sequence[Entry]) -> bool:
    return all(EntryAction.FORGET in entry.actions for entry in entries)
