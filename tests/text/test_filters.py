import pytest

from memo_tui.text.filters import split


@pytest.mark.parametrize(
    ("query", "words", "pairs"),
    [
        ("deploy IS:Stale freeze agent:codex", "deploy freeze", [("is", "stale"), ("agent", "codex")]),
        ('project:"My App" "two words"', '"two words"', [("project", "my app")]),
        ('project:"my a', "", [("project", "my a")]),
        ('"what is:stale means"', '"what is:stale means"', []),
        ("the cause is: slow  disks", "the cause is: slow  disks", []),
        ("redis:6379 this:x source:/etc/x", "redis:6379 this:x source:/etc/x", []),
    ],
)
def test_filters_are_taken_out_and_everything_else_is_text(query, words, pairs):
    assert split(query) == (words, tuple(pairs))
