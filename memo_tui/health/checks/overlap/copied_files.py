"""This module finds a file that repeats much of another. That is one finding, not one for each line."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from memo_tui.analysis.overlap.statements import is_compared, is_log
from memo_tui.files.disk import Disk
from memo_tui.health.checks.overlap.comparison import widest_first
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
from memo_tui.model import ALWAYS, Entry, Finding, FindingKind, Fix, FixAction, Flag, Refusal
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
    (kept, copy), (originals, repeats) = copies[0], zip(*copies, strict=True)
    own = sum(entry.is_stored for entry in scan.by_file[copy.file]) - len(copies)
    message = (
        f"{place(copy.path, None)} repeats {len(copies):,} memories of {place(kept.path, None)}, "
        f"which {listed(copy.readers)} load{'s' * (len(copy.readers) == 1)} too"
    ) + (f"; it has {own:,} more" if own else "")
    entries = (kept, *repeats, *originals[1:])
    ids = tuple(dict.fromkeys(entry.id for entry in entries))
    edits = [edit for a, b in copies for edit in (scan.whole(a).unchanged(), scan.whole(b).removal())]
    if None in edits:
        fixes = allowed_fixes(copy, "open")
    elif not own and _is_needless(copy, kept):
        fixes = [Fix(FixAction.DELETE_COPY, f"Delete {file_name(copy.path)}", (copy.id, kept.id))]
    else:
        label = f"Keep them only in {file_name(kept.path)}"
        fixes = [Fix(FixAction.MERGE, label, ids, edits=tuple(filter(None, edits)), keeps=kept)]
    id = finding_id(FindingKind.DUPLICATE, "file", kept.file, copy.file)  # so a dismissal outlasts changes
    return Finding(id, FindingKind.DUPLICATE, ids, message, entries, copy.path, copy.line, tuple(fixes))


def _is_needless(copy: Entry, kept: Entry) -> bool:
    with suppress(Refusal):
        return says_nothing_more(Disk().text(copy.file), Disk().text(kept.file))
    return False


def says_nothing_more(copy: str, original: str) -> bool:
    """Tell whether every line of one file stands in another. Its title may differ."""
    lines = copy.strip().splitlines()
    body = lines[1:] if copy.lstrip().startswith("# ") else lines
    return {line.rstrip() for line in body} <= {"", *(line.rstrip() for line in original.splitlines())}
