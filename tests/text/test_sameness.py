import pytest

from memo_tui.text.sameness import says_the_same


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Use git branch -d", "Use git branch -D"),
        ("Set `Debug` there", "Set `debug` there"),
        ("The class is User", "The class is user"),
        ("PATH comes first", "path comes first"),
        ("The limit is 5 Mb", "The limit is 5 MB"),
        ("The offset is -5", "The offset is 5"),
        ("We write c++", "We write c#"),
        ("Run git add .", "Run git add"),
        ("Call save!", "Call save"),
        ('Indent with "  "', 'Indent with " "'),
        ("a:\n  b: 1", "a:\nb: 1"),
        ("2026-03-01: code freeze", "2026-04-01: code freeze"),
    ],
)
def test_case_signs_and_dates_make_a_difference(one, other):
    assert not says_the_same(one, other) and not says_the_same(other, one)


@pytest.mark.parametrize(
    "known", ["keep it  short.", "Keep it\nshort", "NEW: Keep it short", "2026-03-01: Keep it short"]
)
def test_wrapping_and_a_stores_prefix_make_none(known):
    assert says_the_same(known, "Keep it short")
