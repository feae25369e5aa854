from datetime import date

import pytest

from memo_tui.analysis.stale import todos
from memo_tui.analysis.stale.deadlines import passed_deadline
from memo_tui.analysis.stale.expiry import relative_time
from memo_tui.analysis.stale.mentions import in_prose
from memo_tui.analysis.stale.placeholders import placeholder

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
        "Three weeks to object (deadline 2026-03-23). Reopens 2027-09-01.",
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


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("Handlers are in `src/api/routes.py:40` (see docs/api/).", ["src/api/routes.py", "docs/api/"]),
        ("Read [the guide](docs/guide.md#setup) and **src/a.py**", ["docs/guide.md", "src/a.py"]),
        ("Start it with `PORT=9000 python3 serve.py`, or `./bin/fire --help`", ["serve.py", "bin/fire"]),
        ("If the fan stalls, raise the limit in `src/fan.py`", ["src/fan.py"]),
        ("The parser is `src/parse.py`, and it does not read comments", ["src/parse.py"]),
        ("计时器在`src/timer.py`里", ["src/timer.py"]),
        ("We removed src/old.py.", []),
        ("See https://example.org/a/b.md and ~/x/y.md", []),
        ('Run "/c/Kiln Tools/bin/fire.exe" or `G:/My Drive/Clips/a.json`', []),
        ("`src/old.py` wurde gelöscht", []),
        ("`src/old.py` を削除した", []),
        ("`src/old.py` → `src/new.py`", []),
        ("There is no `src/a.py`, `src/b.py`, or `src/c.py` here", []),
        ("Query it when maps/index.json exists", []),
        ("Name tests after their module, e.g. `tests/test_fan.py`", []),
        ("`src/client.py` is generated", []),
        ("Use `tests/path/test_foo.py`, `src/<name>.py`, `src/*/a.py` or `@shop/ui/button`", []),
        ("Start with `#include <sdk/clock.h>` or `import a from 'lib/a.js'`", []),
    ],
)
def test_paths_that_a_text_expects(text, paths):
    assert [mention.path for mention in in_prose(text).paths] == paths


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Run `npm run docs:index && make -j4 lint`", ["docs:index", "lint"]),
        ("If it hangs, run `CI=1 just reset`", ["reset"]),
        ("Use `pnpm install`, `yarn tsc` and `pnpm test:e2e`", ["test:e2e"]),
        ("Use `uv run poe docs` and `uv run kiln-admin`", ["docs", "kiln-admin"]),
        ("Always make tests pass, and just ask", []),
        ("Use `make <target>`, `npm run foo` or `make docs -C ../site`", []),
        ("There is no `npm run lint`", []),
    ],
)
def test_scripts_that_a_text_expects(text, names):
    assert [script.name for script in in_prose(text).scripts] == names


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("The dentist is next week", "next week"),
        ("Today we freeze the schema", "Today"),
        ("Skip the slow tests for now", "for now"),
        ("Moving house over the next 40 days", "over the next 40 days"),
        ("Read the notes of today and yesterday", None),
        ("Put today's date in the title", None),
        ("If a task is due today, remind me", None),
        ('Says "see you tomorrow" a lot', None),
        ("Open the Today tab", None),
        ("Call `date.today()`", None),
        ("Bills are paid in the next month", None),
        ("Fixed the fan today", None),
    ],
)
def test_words_that_count_from_the_day_of_writing(text, words):
    found = relative_time(text)
    assert (found and found.words) == words


def test_a_tick_is_a_finished_to_do_only_in_a_list_of_them():
    assert todos.is_ticked("[x] Order clay", ["Next steps"]) and todos.is_ticked("[x] Order clay", [])
    assert not todos.is_ticked("[x] Dark mode", ["Features"])
    assert not todos.is_ticked("[ ] Order clay", ["TODO"])
