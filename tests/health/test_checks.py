"""The list of checks is the one place that says what each kind of finding is."""

import re

from memo_tui.health.checks import CHECKS
from memo_tui.model import FindingKind
from tests.support import TESTS


def test_every_kind_is_listed_once():
    assert sorted(check.kind for check in CHECKS) == sorted(FindingKind)


def test_the_manual_lists_the_checks_in_order_with_their_fixes():
    manual = (TESTS.parent / "docs/health.md").read_text("utf-8")
    rows = re.findall(r"^\| `([a-z-]+)` \|.*\|(.*)\|$", manual, re.M)
    listed = [(kind, tuple(re.findall("`(.*?)`", fixes))) for kind, fixes in rows]
    assert listed == [(check.kind, check.fixes) for check in CHECKS]


def test_a_finding_carries_its_check_and_offers_only_its_fixes(library):
    findings = library.doctor()
    assert {finding.check.title for finding in findings} == {"Broken", "Stale"}
    assert all(fix.action in finding.check.fixes for finding in findings for fix in finding.fixes)
