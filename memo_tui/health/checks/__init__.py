"""This package holds the checks. Each is a module with a `find(scan)`, and is listed here once."""

from collections.abc import Callable, Iterable, Iterator

from memo_tui.health.checks import broken, budget, hidden_text, overlap, secrets, stale
from memo_tui.health.scan import Scan
from memo_tui.model import Check, Finding, FindingKind, FixAction, Urgency

Find = Callable[[Scan], Iterable[Finding]]
HIGH, MEDIUM, LOW = Urgency


def _fixes(names: str) -> tuple[str, ...]:
    return tuple(map(FixAction, names.split()))


# The most harmful come first. A module that finds several kinds is run once.
CHECKS: dict[Check, Find] = {
    Check(FindingKind.SECRET, "Secrets", "!", HIGH, _fixes("redact redact-file purge edit")): secrets.find,
    Check(
        FindingKind.HIDDEN_TEXT,
        "Hidden text",
        "¶",
        HIGH,
        _fixes("strip strip-file forget forget-passage decline open"),
    ): hidden_text.find,
    Check(
        FindingKind.CONFLICT, "Conflicts", "≠", HIGH, _fixes("keep edit open"), needs_choice=True
    ): overlap.find,
    Check(FindingKind.OVER_BUDGET, "Over budget", "▲", MEDIUM, _fixes("open move forget edit")): budget.find,
    Check(
        FindingKind.BROKEN, "Broken", "✗", MEDIUM, _fixes("mend migrate clean forget decline open")
    ): broken.find,
    Check(FindingKind.STALE, "Stale", "◷", MEDIUM, _fixes("rename forget forget-passage edit")): stale.find,
    Check(FindingKind.DUPLICATE, "Duplicates", "≈", LOW, _fixes("merge delete-copy edit open")): overlap.find,
    Check(
        FindingKind.OVERLAP,
        "Questions",
        "?",
        LOW,
        _fixes("keep keep-both merge edit"),
        needs_choice=True,
        is_question=True,
    ): overlap.find,
}
_BY_KIND = {check.kind: check for check in CHECKS}
_RANKS = {check: rank for rank, check in enumerate(CHECKS)}


def run(scan: Scan) -> Iterator[Finding]:
    """Yield what every check finds, each finding with its line of the list."""
    for find in dict.fromkeys(CHECKS.values()):
        for finding in find(scan):
            yield finding._replace(check=_BY_KIND[finding.kind])


def harm(finding: Finding) -> tuple[int, int]:
    """Return a key that sorts the most harmful first. Within a kind, a check's own order holds."""
    return finding.check.urgency, _RANKS[finding.check]
