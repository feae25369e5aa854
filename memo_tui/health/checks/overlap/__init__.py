"""This check finds passages that repeat or contradict each other, and asks about those on one subject."""

from collections.abc import Iterator

from memo_tui.health.checks.overlap.comparison import Comparison
from memo_tui.health.checks.overlap.offers import conflict, duplicate, question
from memo_tui.health.scan import Scan
from memo_tui.model import Finding


def find(scan: Scan) -> Iterator[Finding]:
    comparison = Comparison(scan)
    yield from (conflict(*sides) for sides in comparison.conflicts())
    yield from (duplicate(copies) for copies in comparison.duplicates())
    yield from (question(*pair) for pair in comparison.questions())
