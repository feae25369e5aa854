import os
from collections import Counter

import pytest

from memo_tui import workspace
from memo_tui.storage import commits, drain

pytest.register_assert_rewrite("tests.faults.stage")


@pytest.fixture
def quick_disk(monkeypatch):
    """A killed process loses nothing that it has written, so these tests need not wait for the drive."""
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    monkeypatch.setattr(commits, "SETTLE_SECONDS", 0.01)
    monkeypatch.setattr(workspace, "_START_WAIT_SECONDS", 60)  # for a git that outlives us on a busy machine
    monkeypatch.setattr(drain, "_EXIT_GRACE_SECONDS", 0)


@pytest.fixture
def tally(record_property):
    """Counts that are added up and printed after the run."""
    counts = Counter()
    yield counts
    for name, count in counts.items():
        record_property(name, count)


def pytest_terminal_summary(terminalreporter):
    counts = Counter()
    for reports in terminalreporter.stats.values():
        for report in reports:
            if getattr(report, "when", None) == "teardown":
                counts.update({name: n for name, n in report.user_properties if isinstance(n, int)})
    for name, count in sorted(counts.items()):
        terminalreporter.write_line(f"{count:>9,}  {name}")
