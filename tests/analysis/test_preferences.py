import pytest
from hypothesis import given
from hypothesis import strategies as st

from memo_tui.analysis.classify.preferences import find_preferences, for_project
from tests.support import labelled

RULE = "Never push to main."


@pytest.mark.parametrize("name", ["turns", "turns-hard"])
def test_precision_and_recall(name):
    items = labelled(name)
    found = [item["label"] for item in items if find_preferences(item["text"])]
    assert found.count("lasting") >= 0.75 * len(found)
    assert found.count("lasting") >= 0.55 * sum(item["label"] == "lasting" for item in items)


def test_proposes_only_the_lasting_sentence_and_quotes_it():
    assert find_preferences("That worked. From now on, run the linter first. Now fix the header.") == [
        ("Run the linter first.", "From now on, run the linter first.")
    ]


@pytest.mark.parametrize(
    "turn",
    [
        "Money is integer cents. No exceptions.",
        "I keep telling you: it is uv. Not pip.",
        "New rule. Squash on merge.",
    ],
)
def test_a_sentence_keeps_the_one_it_leans_on(turn):
    assert [found.quote for found in find_preferences(turn)] == [turn]


@pytest.mark.parametrize(
    "turn",
    [
        f"Look:\n```\n{RULE}\n```",
        f"> {RULE}",
        f'Change the banner to "{RULE}"',
        "Pasted:\n" + f"{RULE}\n" * 500 + "Thoughts?",
        "Should we never push to main?",
    ],
    ids=["fenced", "quoted", "in quotes", "pasted", "question"],
)
def test_words_that_are_not_the_persons_rule(turn):
    assert find_preferences(RULE)
    assert not find_preferences(turn)


@given(st.lists(st.sampled_from([RULE, "Not ever.", "ok", "\n"]) | st.text(max_size=6)).map(" ".join))
def test_a_quote_is_always_in_the_turn(turn):
    assert all(found.text and found.quote in turn for found in find_preferences(turn))


@pytest.mark.parametrize(
    "turn",
    [
        "Never do that again",
        "Always do it this way from now on",
        "You keep using any.",
        "In this repo, find every caller of parse_date",
        "fix the comments please",
    ],
)
def test_a_fragment_or_a_task_is_not_proposed(turn):
    assert find_preferences(turn) == []


@pytest.mark.parametrize(
    "turn",
    [
        "Whenever you add a flag, update the man page",
        "In this project fixtures live under testdata/",
        "Shorter answers please",
        "You keep adding emojis. I never want them in a commit.",
    ],
)
def test_standing_requests_are_proposed_whole(turn):
    assert [found.quote for found in find_preferences(turn)] == [turn]


@pytest.mark.parametrize(
    ("turn", "text"),
    [
        ("we use pnpm here, not npm", "In tide-api, we use pnpm, not npm"),
        ("In this repo, never edit vendor/", "In tide-api, never edit vendor/"),
        ("Our convention is tabs", "In tide-api, our convention is tabs"),
        ("We use uv in every project", "We use uv in every project"),
        ("We never rebase tide-api", "We never rebase tide-api"),
        (RULE, RULE),
    ],
)
def test_a_rule_of_one_project_names_it(turn, text):
    assert [for_project(found, "tide-api") for found in find_preferences(turn)] == [text]
