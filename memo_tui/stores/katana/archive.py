"""Move the work log's oldest entries to an archive beside it. None is deleted."""

from itertools import groupby, pairwise

from memo_tui.files.draft import Draft
from memo_tui.files.encoding import line_ending, with_line_ending
from memo_tui.markdown.document import Document
from memo_tui.stores.katana import log

_TITLE = "# Work Log Archive\n"


def overflow(records: list[log.Record], limit: int) -> list[int]:
    """Return the positions of the oldest records past the limit. The first was just saved, and stays."""
    days = [record.date_and_label()[0] or "" for record in records[1:]]
    # A log may be written in either order, which decides between entries of one day.
    rising = sum((a < b) - (a > b) for a, b in pairwise(filter(None, days))) > 0
    # An undated entry goes with the one above it. Those at the very top go last.
    above = "9999"
    days = [above := day or above for day in days]
    by_age = sorted(range(len(days)), key=lambda at: (days[at], at if rising else -at))
    return sorted(at + 1 for at in by_age[: max(0, len(records) - limit)])


def move(document: Document, positions: list[int], path: str, archive: str, draft: Draft) -> None:
    """Move records as they are written. The archive comes first, so a crash in between loses none."""
    records, before = log.records(document), draft.text(archive)
    written = (document.text[records[at].start : records[at].end].rstrip("\r\n") for at in positions)
    lead = _TITLE if not before else "" if before[-1] in "\r\n" else "\n"
    addition = lead + "".join(f"\n{text}\n" for text in written)
    draft.append(archive, with_line_ending(addition, line_ending(before or document.text)))
    runs = groupby(enumerate(positions), key=lambda pair: pair[1] - pair[0])
    for run in reversed([[records[at] for _, at in run] for _, run in runs]):
        draft.splice(path, log.remove(document, run))
