import pytest

from memo_tui.analysis.summary import condense


def fence(lines):
    return "```py\n" + "x = 1\n" * lines + "```"


def test_drops_a_long_code_block_and_says_so():
    assert condense(f"Before\n\n{fence(6)}\n\nAfter") == (
        "Before\n\nAfter",
        ("Dropped a code block of 6 lines",),
    )


def test_drops_a_traceback():
    log = 'Traceback (most recent call last):\n  File "a.py", line 1, in f\n    g()\nKeyError: 1'
    assert condense(f"It crashed:\n{log}\nFixed.") == (
        "It crashed:\nFixed.",
        ("Dropped 4 lines of log output",),
    )


@pytest.mark.parametrize(
    "text",
    [
        f"Short code\n{fence(5)}",
        fence(9),
        "Unclosed\n```\n" + "prose\n" * 9,
        "ERROR handling was rewritten.\nIt is better.",
        "Long prose. " * 5000,
        "`" * 60_000 + "x`",
    ],
    ids=["short", "only code", "unclosed", "one log-like line", "prose", "backticks"],
)
def test_keeps_everything_else(text):
    assert condense(text) == (text, ())
