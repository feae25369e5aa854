import pytest
from hypothesis import given
from hypothesis import strategies as st

from memo_tui.analysis.overlap.candidates import Outlines, candidate_pairs
from memo_tui.analysis.overlap.compare import judge
from memo_tui.analysis.overlap.questions import is_disputed
from memo_tui.analysis.overlap.relations import relate, statements_of
from memo_tui.model import Entry, Flag
from tests.bench.harness import sentences
from tests.support import labelled


def entry(text, id=None, **fields):
    defaults = {"readers": ("Codex",), "actions": ("forget",), "file": "/AGENTS.md"}
    return Entry(id or text, "instructions", "memory", "stored", text, "/AGENTS.md", **defaults | fields)


def kind(*entries):
    verdict = judge(*(statements_of(entry(one) if isinstance(one, str) else one)[0] for one in entries))
    return "distinct" if not verdict else "conflict" if verdict.is_conflict else "duplicate"


@pytest.mark.parametrize(("name", "least"), [("pairs", 19), ("pairs-hard", 82)])
def test_labelled_pairs_are_claimed_rightly_or_not_at_all(name, least):
    judged = [(pair, kind(pair["a"], pair["b"])) for pair in labelled(name)]
    flagged = [(pair, found) for pair, found in judged if found != "distinct"]
    assert [pair for pair, found in flagged if found != pair["label"]] == []
    assert len(flagged) >= least


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("Use pnpm for installs", "For installs, use PNPM.", "duplicate"),
        ("Jobs time out after 90 seconds", "Jobs time out after 1.5 minutes", "duplicate"),
        ("Never deploy without asking", "Ask before deploying", "duplicate"),
        ("部署前先备份数据库", "部署前先备份数据库。", "duplicate"),
        ("Uploads are limited to 20 requests per hour", "Upload limit: 20 req/hr", "duplicate"),
        ("The API is rate limited to 100 requests per minute", "API rate limit: 100 req/min", "duplicate"),
        ("The demo is on Monday", "The demo is on Thursday", "conflict"),
        ("Plays chess on Mondays", "Plays chess on Thursdays", "distinct"),
        ("Ines owns the search service", "Tomas owns the billing service", "distinct"),
        ("Ines owns a bike", "Tomas owns a bike", "distinct"),
        ("Gym on Mondays", "Gym on Thursdays", "distinct"),
        ("Plays squash on Tuesdays", "Plays squash on Fridays", "distinct"),
        ("Backend uses Django", "The backend lives in apps/api", "distinct"),
        ("Backups are made daily", "Backups are made for 14 days", "distinct"),
        ("Server A runs Debian", "Server B runs Debian", "distinct"),
        ("Clean up with git branch -d", "Clean up with git branch -D", "distinct"),
        ("The API runs on Python 3", "The API runs on Python 3.12", "distinct"),
        ("Never push on Fridays", "Never ask before pushing", "distinct"),
        ("In shop, indent with tabs", "In blog, indent with spaces", "distinct"),
        ("2026-01-05: The queue limit is 10", "2026-03-09: The queue limit is 20", "distinct"),
        ("Always ask before pushing", "Never ask before pushing", "conflict"),
        ("Use named exports", "Don't use named exports, they hide dead code", "conflict"),
        ("Always rebase when pulling", "Never rebase on pull", "conflict"),
        ("The proxy listens on port 81", "The proxy is on port 82", "conflict"),
        ("Tracing is on in staging", "Tracing is turned off in staging", "conflict"),
        ("Alerts are sent through Opsgenie", "Alerts are sent through Pushover", "conflict"),
        ("The host port is 81", "The port is 82", "distinct"),
        ("The build is on Jenkins", "The build is not enabled", "distinct"),
        ("*Last synced: 2026-04-14T21:32:19Z*", "*Last synced: 2026-04-14T21:32:18Z*", "distinct"),
        ("Run lint before tests", "Run tests before lint", "distinct"),
        ("Never push without asking", "Ask before pushing", "duplicate"),
        ("Avoid unnecessary abstractions", "Prefer simplicity over clever abstractions", "distinct"),
        ("Run tests: `just test`", "Run tests with timing: `just test-timed`", "distinct"),
        ("Keep the `A`/`B` banks and `P0`–`P7`", "Keep the A/B banks and P0-P7", "duplicate"),
        ("Pin 12 must be low at boot", "Pin 12 must be low at boot (it selects the voltage)", "duplicate"),
        ("Run the slow tests nightly", "Run the slow tests nightly, unless the kiln is on", "distinct"),
        ("Never push to main", "Never push", "distinct"),
        ("Avoid new `# skip-check` comments", "`# skip-check`: the line is never run", "distinct"),
        ("Buy stamps [score=0.85 source=a.md:3]", "Buy stamps [score=0.62 source=b.md:7]", "duplicate"),
        ("Buy stamps [score=0.85 source=a.md:3]", "Make tea [score=0.85 source=a.md:3]", "distinct"),
        ('<Tab title="macOS">', '<Tab title="Linux">', "distinct"),
        ("Always ask before pushing", "Never ask before pushing.\n\n**Why:** it wasted time.", "conflict"),
    ],
)
def test_which_words_differ_decides(a, b, expected):
    assert kind(a, b) == kind(b, a) == expected


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ({"readers": ("Gemini",)}, {}, "conflict"),
        ({"project": "shop"}, {}, "conflict"),
        ({"section": "Style"}, {"section": "Formatting"}, "conflict"),
        ({"project": "shop"}, {"project": "blog"}, "distinct"),
        ({"section": "tide-api"}, {"section": "lantern-web"}, "distinct"),
        ({"section": "tide-api"}, {"project": "lantern-web"}, "distinct"),
        ({"section": "Frontend"}, {"section": "Backend"}, "distinct"),
        ({"flags": (Flag.LOG,)}, {}, "distinct"),
        ({"section": "2026-11-03"}, {}, "distinct"),
        ({"owner": "one"}, {"owner": "other"}, "distinct"),
    ],
)
def test_a_conflict_needs_a_place_where_both_apply(one, other, expected):
    assert (
        kind(entry("Wrap lines at 100 columns", **one), entry("Wrap lines at 80 columns", **other))
        == expected
    )


def test_two_notes_on_demand_each_have_their_own_subject():
    def status(name, loads, day):
        return entry(f"The survey is complete (2026-03-{day})", section="Status", file=name, loads=loads)

    assert kind(status("a.md", "always", 17), status("b.md", "always", 18)) == "conflict"
    assert kind(status("a.md", "on-demand", 17), status("b.md", "on-demand", 18)) == "distinct"


def test_a_project_in_the_wording_counts_as_the_project():
    worded = entry("In tide-api, wrap lines at 100 columns", section="tide-api")
    assert kind(worded, entry("Wrap lines at 80 columns", project="tide-api")) == "conflict"
    assert kind(worded, entry("Wrap lines at 80 columns")) == "distinct"  # an exception, on purpose


def test_a_heading_can_forbid_what_stands_under_it():
    assert kind(entry("Push to main", section="Don't"), "Never push to main") == "duplicate"
    assert kind(entry("Push to main", section="Always"), "Never push to main") == "conflict"
    assert kind(entry("Push to main", context="Never do:"), "Never push to main") == "duplicate"


@pytest.mark.parametrize(
    ("longer", "expected"),
    [
        ("Write weekly kiln reports, list failures, and mail the guild", "duplicate"),
        ("Routine: write weekly kiln reports and mail the guild", "duplicate"),
        ("Write weekly kiln reports and mail the guild in winter", "distinct"),
        ("Write weekly kiln reports and mail the guild only if asked", "distinct"),
        ("Forbidden: write weekly kiln reports and mail the guild", "distinct"),
        ("Postpone writing weekly kiln reports and mailing the guild", "distinct"),
    ],
)
def test_a_few_more_words_leave_a_repeat_unless_they_change_the_rule(longer, expected):
    assert kind("Write weekly kiln reports and mail the guild", entry(longer, file="/other.md")) == expected


def test_comparisons_grow_with_the_passages_and_still_find_the_pair():
    notes = (f"Note {n} is short" for n in range(500))
    texts = [*sentences(1500), *notes, "Use tabs in Go", "Use spaces in Go"]
    pairs = candidate_pairs(Outlines().of([(entry(text), text) for text in texts]))
    assert (2000, 2001) in pairs
    assert len(pairs) < 10 * len(texts)


def test_relations_come_with_conflicts_first():
    stored = [
        entry("Use pnpm for installs", "copy", readers=("Gemini",)),
        entry("For installs, use pnpm", "twin"),
        entry("Use yarn for installs", "rival"),
        entry("Use uv for scripts", "other"),
    ]
    relations = relate(entry("Use pnpm for installs", "new"), stored)
    assert [(r.kind, r.entry.id) for r in relations] == [
        ("conflict", "rival"),
        ("similar", "twin"),
        ("copy", "copy"),
    ]


WORDS = (
    "use not no over from to instead , . ; is 3 9:30 may 4th pnpm npm Go in `x` without after ( main İ ² #"
)
TEXTS = st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=3), max_size=9).map(" ".join)


@given(TEXTS, TEXTS)
def test_the_order_of_two_texts_does_not_matter(a, b):
    assert kind(a, b) == kind(b, a)


def test_two_long_notes_are_not_similar_for_one_line():
    def long(name, opening, line):
        text = f"{opening}\n\n- {name} has a shelf\n- {name} needs gloves on\n- {line}\n"
        return entry(text, name, file=f"/{name}.md", summary=name)

    firing = long("Firing", "Big kilns heat slowly overnight", "Shelves are stacked beside the north door")
    glazing = long("Glazing", "Copper turns glazes green", "Shelves are stored beside the north door")
    assert relate(firing, [glazing]) == []
    assert [one.kind for one in relate(entry("Shelves are piled beside the north door"), [glazing])] == [
        "similar"
    ]


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("Default port in run.sh is 5555", "| `PORT` | Default 8080 |", True),
        ("No penalty below half strength", "Penalty of ten below half strength", True),
        ("Turn-based, no dice", "No dice, outcomes from reasoning", False),
        ("Avoid blocking delays in timer code", "Timer code calls back", False),
        ("| Gyro clock line | 33 |", "| Gyro data wire | 27 |", False),
    ],
)
def test_a_dispute_is_about_something_that_both_name(a, b, expected):
    assert is_disputed(*(statements_of(entry(one))[0] for one in (a, b))) == expected


def test_a_name_that_one_passage_rules_out_meets_the_one_that_uses_it():
    used = (
        "For every interrupt handler, `board.h` wraps `vendor.h` and keeps `FAST_CALL` working across builds"
    )
    for words, pairs in (("with no", {(0, 1)}), ("beside", set())):
        status = (
            f"The second phase gave `board.h` a linker section of its own for `FAST_CALL`, {words} `vendor.h`"
        )
        assert candidate_pairs(Outlines().of([(entry(text), text) for text in (used, status)])) == pairs
