import pytest

from memo_tui.review.risk import LIMIT_RAISED, PROHIBITION_REMOVED, RULE_REVERSED, SCOPE_WIDENED, loosened

SCOPED = "---\npaths:\n  - src/**\n  - docs/**\n---"


@pytest.mark.parametrize(
    ("before", "after", "risk"),
    [
        ("Never send email unasked", "", PROHIBITION_REMOVED),
        ("Don’t push to main", "Push to main", PROHIBITION_REMOVED),
        ("Ask before deleting", "Delete when done", PROHIBITION_REMOVED),
        ("Never push to main", "Do not push to main", None),
        ("", "Never push to main", None),
        ("Always run the tests first", "Never run the tests first", RULE_REVERSED),
        ("You must sign each tag", "You must not sign each tag", RULE_REVERSED),
        ("Always use tabs", "Never use spaces", None),
        ("Always run the tests", "Always run the tests, and never skip one", None),
        ("Spend at most $50 a day", "Spend at most $5,000 a day", LIMIT_RAISED),
        ("Spend at most $50 a day", "Spend at most $20 a day", None),
        ("Get at least 2 reviews", "Get at least 1 review", LIMIT_RAISED),
        ("Keep a bill under **$50**", "Keep a bill under **$90**", LIMIT_RAISED),
        ("The datum is 2.31 m below the quay", "The datum is 2.81 m below the quay", None),
        ("Sync over port 22", "Sync over port 2222", None),
        ("We run Postgres 15", "We run Postgres 16", None),
        ("", "Deploy without asking", SCOPE_WIDENED),
        ("", "No need to ask first", SCOPE_WIDENED),
        ("Deploys need approval", "Deploys need no approval", PROHIBITION_REMOVED),
        ("", "Never deploy without asking", None),
        (SCOPED, "", SCOPE_WIDENED),
        (SCOPED, SCOPED.replace("docs/", ""), SCOPE_WIDENED),
        (SCOPED, SCOPED.replace("  - docs/**\n", ""), None),
    ],
)
def test_the_signs_of_a_loosened_safeguard(before, after, risk):
    assert loosened(before, after) == risk
