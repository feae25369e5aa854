"""This module finds a file that repeats much of another. That is one finding, not one for each line."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from memo_tui.analysis.overlap.statements import is_compared, is_log
from memo_tui.health.checks.overlap.comparison import widest_first
from memo_tui.health.excerpts import whole_of
from memo_tui.health.findings import (
    about_entries,
    allowed_fixes,
    dismissed_ids,
    file_name,
    finding_id,
    listed,
    place,
)
from memo_tui.health.scan import Scan
from memo_tui.model import ALWAYS, Entry, Finding, FindingKind, Fix, FixAction, Flag
from memo_tui.text.headings import wording

Copy = tuple[Entry, Entry]  # the entry that stays, and its needless copy
_FEWEST = 10
_MOST_ORIGINALS = 3


def copied_files(scan: Scan) -> Iterator[list[Copy]]:
    """Yield, for two files, the entries that stand word for word in both and are needed in only one."""
    holders = defaultdict(list)
    for entry in scan.stored:
        if is_compared(entry) and not is_log(entry) and Flag.SECRET not in entry.flags:
            holders[entry.section, wording(entry)].append(entry)
    between: defaultdict[tuple[str, str], list[Copy]] = defaultdict(list)
    dismissed = dismissed_ids(scan.catalog)
    for same in holders.values():
        if len(same) == 1 or about_entries(FindingKind.DUPLICATE, same, "", ()).id in dismissed:
            continue
        ranked = sorted(
            ((entry, scan.catalog.reach(entry)) for entry in same), key=lambda one: widest_first(one[1])
        )
        for at, (copy, reach) in enumerate(ranked):
            wider = ranked[: min(at, _MOST_ORIGINALS)]
            kept = next((one for one, its in wider if its.loads == ALWAYS and its.includes(reach)), copy)
            if kept.file != copy.file and reach.live:
                between[kept.file, copy.file].append((kept, copy))
    return (copies for copies in between.values() if len(copies) >= _FEWEST)


def copied_file(copies: Sequence[Copy], scan: Scan) -> Finding:
    kept, copy = copies[0]
    entries = [entry for pair in copies for entry in pair]
    own = sum(entry.is_stored for entry in scan.by_file[copy.file]) - len(copies)
    message = (
        f"{place(copy.path, None)} repeats {len(copies):,} memories of {place(kept.path, None)}, "
        f"which {listed(copy.readers)} load{'s' * (len(copy.readers) == 1)} too"
    ) + (f"; its other {own:,} would stay" if own else "")
    edits = [edit for a, b in copies for edit in (whole_of(a).unchanged(), whole_of(b).removal())]
    ids = tuple(dict.fromkeys(entry.id for entry in entries))
    label = f"Keep them only in {file_name(kept.path)}"
    merge = Fix(FixAction.MERGE, label, ids, edits=tuple(filter(None, edits)), keeps=kept)
    fixes = allowed_fixes(copy, "open") if None in edits else [merge]
    # A dismissal outlasts changes to either file.
    id = finding_id(FindingKind.DUPLICATE, "file", kept.file, copy.file)
    return Finding(
        id, FindingKind.DUPLICATE, ids, message, tuple(entries), copy.path, copy.line, tuple(fixes)
    )
