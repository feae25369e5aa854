"""This check finds passages that repeat or contradict each other, and asks about those on one subject."""

from collections.abc import Iterator

from memo_tui.health.checks.overlap.comparison import Comparison
from memo_tui.health.checks.overlap.copied_files import copied_file, copied_files
from memo_tui.health.checks.overlap.offers import conflict, duplicate, question
from memo_tui.health.scan import Scan
from memo_tui.model import Finding


def find(scan: Scan) -> Iterator[Finding]:
    files = list(copied_files(scan))
    yield from (copied_file(copies, scan) for copies in files)
    comparison = Comparison(scan, {id(copy) for copies in files for _, copy in copies})
    yield from (conflict(*sides) for sides in comparison.conflicts())
    yield from (duplicate(copies) for copies in comparison.duplicates())
    yield from (question(*pair) for pair in comparison.questions())
