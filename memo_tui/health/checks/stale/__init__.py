"""This check finds passages that time or the project has overtaken."""

import os
import re
from collections.abc import Iterator
from itertools import groupby

from memo_tui.analysis.stale.cues import is_record
from memo_tui.health.checks.stale import constants, references, times
from memo_tui.health.excerpts import Excerpt
from memo_tui.health.project.owners import Projects
from memo_tui.health.scan import Scan
from memo_tui.markdown.dates import leading_date
from memo_tui.model import MAX_TEXT_BYTES, Entry, Finding, Flag

_DAY = re.compile(r"20\d\d[-_]?[01]\d[-_]?[0-3]\d")
_NEVER_STALE = frozenset({Flag.LOG, Flag.WORK, Flag.HANDOFF, Flag.CHECKPOINT, Flag.POINTER})


def find(scan: Scan) -> Iterator[Finding]:
    """Yield at most one finding for a passage. What misleads an agent at every start comes first."""
    projects = Projects(scan)
    living = [excerpt for excerpt in scan.excerpts if _is_living(excerpt.entry)]
    sections = [list(group) for _, group in groupby(living, lambda one: (one.entry.file, one.headings))]
    present = [section for section in sections if not _is_log(section)]
    found = (
        *references.find(present, projects),
        *constants.find(present, projects),
        *times.find(present, projects),
        *times.aged(sections, projects),
    )
    once: dict[object, Finding] = {}
    for finding in found:
        first = finding.entries[0]
        once.setdefault((first.file, first.id, finding.line, first.passage), finding)
    yield from sorted(once.values(), key=lambda one: bool(one.entries[0].summary))


def _is_living(entry: Entry) -> bool:
    if entry.summary and _DAY.search(os.path.basename(entry.path)):
        return False  # a note that is named after a day is that day's record
    return (
        _NEVER_STALE.isdisjoint(entry.flags) and entry.status != "done" and len(entry.text) <= MAX_TEXT_BYTES
    )


def _is_log(section: list[Excerpt]) -> bool:
    """Return whether passages under one heading are a record of their day, which later days leave true."""
    headings = section[0].headings
    return is_record(headings) or any(map(leading_date, headings))
