from datetime import date

import pytest

from memo_tui.analysis.stale import mentioned_paths, passed_deadline, placeholder

TODAY = date(2026, 12, 25)


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Merge freeze until 2026-12-01", "2026-12-01"),
        ("The report is due 3 November 2026", "2026-11-03"),
        ("Deadline for the grant: Nov 30, 2026", "2026-11-30"),
        ("Deadline: 2026/10/01", "2026-10-01"),
        ("Finish the migration by Friday, December 4th, 2026", "2026-12-04"),
        ("The audit must be done by the end of Q3 2026", "2026-09-30"),
        ("The certificate expires in October 2026", "2026-10-31"),
        ("The trial ends on 03.11.2026", "2026-11-03"),
        ("Deploys are paused until 2026-11-15", "2026-11-15"),
        ("Ship the v2 importer before 2026-09-01", "2026-09-01"),
        ("The migration deadline is 2026-03-01", "2026-03-01"),
        ("v1 has to be removed by 2026-06-30", "2026-06-30"),
    ],
)
def test_a_passed_deadline(text, day):
    assert passed_deadline(text, TODAY) == date.fromisoformat(day)


@pytest.mark.parametrize(
    "text",
    [
        "Joined the team on 2024-03-01",
        "CI is flaky on the map test (seen 2026-11-12)",
        "Merge freeze until 2027-01-05",
        "The report is due 2026-12-25",
        "The certificate expires in December 2026",
        "Worked at Acme until March 2024",
        "The service was slow until 2026-11-02",
        "Rows created before 2025-01-01 have no tenant",
        "The draft is due 2026-12-01 and the final one is due 2027-02-01",
        "Keep page= working until March",
        "Taxes are due April 15",
        "Due 2026-02-31",
        "[x] Submit the form by 2026-10-01",
    ],
)
def test_any_other_date_is_no_passed_deadline(text):
    assert passed_deadline(text, TODAY) is None


def test_a_deadline_without_a_year_counts_from_the_day_of_writing():
    assert passed_deadline("Freeze until December 10", TODAY, date(2026, 11, 20)) == date(2026, 12, 10)
    assert passed_deadline("Freeze until March", TODAY, date(2026, 11, 20)) is None
    assert passed_deadline("Taxes are due April 15 every year", TODAY, date(2026, 3, 1)) is None


@pytest.mark.parametrize(
    "text",
    [
        "Location: (your city)",
        "**Name:** [Your name]",
        "Owner: TBD",
        "Communication style: (direct, detailed or casual)",
        "<describe the project>",
        "Name: {{name}}",
    ],
)
def test_a_placeholder(text):
    assert placeholder(text)


@pytest.mark.parametrize(
    "text",
    [
        "Never leave a TODO",
        "Allergies: (none)",
        "Mark open work with: TODO",
        "Run `deploy <your branch>`",
        "README example uses api_key=<YOUR_KEY>",
        "Tabs or spaces (your call)",
        "Indentation: (your call)",
        "Routes look like /stations/[id]",
    ],
)
def test_no_placeholder(text):
    assert placeholder(text) is None


def test_paths_that_a_text_expects():
    assert list(mentioned_paths("Handlers are in `src/api/routes.py:40` (see docs/api/).")) == [
        "src/api/routes.py",
        "docs/api/",
    ]
    assert list(mentioned_paths("We removed src/old.py. See https://example.org/a/b.md and ~/x/y.md")) == []
