import pytest
from hypothesis import given
from hypothesis import strategies as st

from memo_tui.analysis.overlap import overlaps
from memo_tui.analysis.overlap.overlaps import TopicCache, find_overlaps, relate
from memo_tui.model import Entry, Flag
from tests.bench.harness import sentences
from tests.support import labelled


def entry(text, id=None, **fields):
    defaults = {"readers": ("Codex",), "actions": ("forget",), "file": "/AGENTS.md"}
    return Entry(id or text, "instructions", "memory", "stored", text, "/AGENTS.md", **defaults | fields)


def kind(*entries):
    found = find_overlaps(
        entry(one, str(at)) if isinstance(one, str) else one for at, one in enumerate(entries)
    )
    return "duplicate" if found.duplicates else "conflict" if found.conflicts else "distinct"


@pytest.mark.parametrize(("name", "least"), [("pairs", 24), ("pairs-hard", 100)])
def test_labelled_pairs_are_flagged_rightly_or_not_at_all(name, least):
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
        ("Run lint before tests", "Run tests before lint", "conflict"),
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


def test_a_project_in_the_wording_counts_as_the_project():
    worded = entry("In tide-api, wrap lines at 100 columns", section="tide-api")
    assert kind(worded, entry("Wrap lines at 80 columns", project="tide-api")) == "conflict"
    assert kind(worded, entry("Wrap lines at 80 columns")) == "distinct"  # an exception, on purpose


def test_a_heading_can_forbid_what_stands_under_it():
    assert kind(entry("Push to main", section="Don't"), "Never push to main") == "duplicate"
    assert kind(entry("Push to main", section="Things to do"), "Never push to main") == "conflict"
    assert kind(entry("Push to main", context="Never do:"), "Never push to main") == "duplicate"


@pytest.mark.parametrize(
    "fields",
    [
        {"readers": ("Gemini",)},
        {"related": ("first",)},
        {"flags": (Flag.POINTER,)},
        {"flags": (Flag.LOG,)},
        {"flags": (Flag.SECRET,)},
    ],
)
def test_a_needed_copy_is_no_duplicate(fields):
    assert kind(entry("Use uv for installs", "first"), entry("Use uv for installs", "second")) == "duplicate"
    assert (
        kind(entry("Use uv for installs", "first"), entry("Use uv for installs", "second", **fields))
        == "distinct"
    )


def test_the_survivor_is_the_one_that_reaches_furthest():
    rule = "Freeze the clock in tests"
    entries = [entry(rule, "shop", project="shop"), entry(rule, "all"), entry(rule, "blog", project="blog")]
    (group,) = find_overlaps(entries).duplicates
    assert [member.id for member in group] == ["all", "shop", "blog"]


def test_copies_of_one_side_make_one_conflict():
    copies = [entry("Always ask before pushing", agent, readers=(agent,)) for agent in ("Codex", "Gemini")]
    (conflict,) = find_overlaps(
        [*copies, entry("Ask before pushing", readers=("Hermes",)), entry("Never ask before pushing")]
    ).conflicts
    assert sorted(map(len, conflict.sides)) == [1, 3]


def test_a_series_of_values_is_a_list_and_no_quarrel():
    assert kind(*(f"The limit is {number} requests" for number in range(50))) == "distinct"


def test_comparisons_grow_with_the_entries_and_still_find_the_pair(monkeypatch):
    compared, judge = [], overlaps.judge
    monkeypatch.setattr(overlaps, "judge", lambda a, b: compared.append(a) or judge(a, b))
    texts = [
        *sentences(1500),
        *(f"Note {n} is short" for n in range(500)),
        "Use tabs in Go",
        "Use spaces in Go",
    ]
    (conflict,) = find_overlaps(map(entry, texts)).conflicts
    assert [side[0].text for side in conflict.sides] == texts[-2:]
    assert len(compared) < 20 * len(texts)


def test_the_cache_follows_the_entries():
    cache, first = TopicCache(), entry("The pool size is 10")
    assert not find_overlaps([first, entry("Likes tea")], cache=cache).conflicts
    assert find_overlaps([first, entry("The pool size is 20")], cache=cache).conflicts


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
