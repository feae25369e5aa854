import pytest
from hypothesis import given
from hypothesis import strategies as st

from memo_tui.stores.mem_auto.log import Log
from memo_tui.stores.mem_auto.merge import merge_entries

TITLE = "# 2026-12-01\n\n"
A, B, C = (f"- [Candidate] [1{n}:00] note {n}\n" for n in range(3))
PROMOTED, REJECTED = (A.replace("Candidate", word) for word in ("Promoted", "Rejected"))
BLOCK = "### [Handoff 09:00] Task\n- **Goal**: x\n"


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "merged"),
    [
        (A, A + B, A + C, A + B + C),
        ("", B, C, B + C),
        ("", A, PROMOTED, PROMOTED),
        ("", PROMOTED, A, PROMOTED),
        (A, A + B, PROMOTED, PROMOTED + B),
        (PROMOTED, A, PROMOTED + B, A + B),  # an undone promotion is a change too
        (A + B, B, A + B + C, B + C),
        (A + B, A + B + C, B, B + C),
        (A + B, B, PROMOTED + B, PROMOTED + B),
        (A, A + A, A + B, A + A + B),
        ("", A.replace("- ", "* "), A, A.replace("- ", "* ")),
        (BLOCK + A, BLOCK + A + B, A, A + B),
        (A, A + BLOCK, A + "\nA plain note.\n", A + "\nA plain note.\n\n" + BLOCK),
        (A, A + B.rstrip(), A + "\n<!-- why -->\n", A + B + "\n<!-- why -->\n"),
    ],
)
def test_logs_merge_by_entry(base, ours, theirs, merged):
    assert merge_entries(TITLE + base, TITLE + ours, TITLE + theirs) == (TITLE + merged, ())


def test_two_decisions_on_one_candidate_both_stay_and_are_told():
    merged = merge_entries(A, PROMOTED, REJECTED)
    assert merged == (PROMOTED + REJECTED, ("note 0",))
    assert merge_entries(REJECTED, merged.text, REJECTED + B).text == PROMOTED + REJECTED + B


def test_two_rewordings_both_stay_and_are_told():
    one, other = A.replace("note", "first"), A.replace("note", "second")
    assert merge_entries(A, one, other) == (one + other, ("note 0",))


def test_a_rule_joins_its_own_section():
    ours = "## Git\n- a\n\n## Tests\n- b\n"
    theirs = "## git:\n- a\n- c\n\n## Docs\n- d\n"
    assert merge_entries("", ours, theirs).text == "## Git\n- a\n- c\n\n## Docs\n- d\n\n## Tests\n- b\n"


def test_a_merge_that_would_hide_an_entry_is_given_up():
    assert merge_entries(A, A + "\n```\nnever closed\n", A + B) is None


LINES = [A, B, C, BLOCK, "\n", "A paragraph.\n", "## Notes\n", "[Candidate] bare\n", "  - child\n", "---\n"]
LOGS = st.lists(st.sampled_from(LINES), max_size=7).map("".join)


@given(LOGS, LOGS)
def test_without_a_base_no_candidate_or_word_is_lost(ours, theirs):
    if merged := merge_entries("", ours, theirs):
        for side in (ours, theirs):
            assert set(side.split()) - {"---", "-"} <= set(merged.text.split())
            assert {r.text for r in Log(side).open_candidates()} <= {
                r.text for r in Log(merged.text).open_candidates()
            }
    assert merge_entries("", ours, ours).text == ours
