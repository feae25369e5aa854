import pytest
from hypothesis import given
from hypothesis import strategies as st

from memo_tui.analysis import word_lists
from memo_tui.analysis.classify.classifier import classify, split, user_section
from tests.support import labelled, workspace_of


@pytest.mark.parametrize("name", ["routing", "routing-hard"])
def test_routes_four_in_five_by_wording(name):
    items = labelled(name)
    assert sum(classify(item["text"]).label == item["label"] for item in items) >= 0.8 * len(items)


@pytest.mark.parametrize("name", ["routing", "routing-hard"])
def test_routes_over_93_in_100_with_the_model(name, model, memo):
    items, embed = labelled(name), workspace_of(memo).catalog.index.embedder()
    assert sum(classify(item["text"], embed).label == item["label"] for item in items) > 0.93 * len(items)


def test_a_text_without_signals_is_doubtful():
    assert classify("Zebra crossing").doubtful
    assert classify("Never push without asking") == ("soul", False)


def test_meaning_decides_where_wording_does_not():
    numpy = pytest.importorskip("numpy")

    def embed(texts):
        return numpy.array(
            [
                [1.0, 0.0] if t in word_lists.lines("typical_user") or "Zebra" in t else [0.0, 1.0]
                for t in texts
            ]
        )

    assert classify("Zebra crossing", embed) == ("user", False)


def test_splits_sentences_that_belong_in_different_files():
    parts = split("Fixed the login bug in the API. It took hours. Always ask before pushing.")
    assert [(text, guess.label) for text, guess in parts] == [
        ("Fixed the login bug in the API. It took hours.", "work"),
        ("Always ask before pushing.", "soul"),
    ]


SENTENCES = [
    "Never guess.",
    "Feeling tired and worried.",
    "Fixed the cache bug.",
    "Hm.",
    "\n- x\n",
    "\n\n",
    "好。",
]


@given(st.lists(st.sampled_from(SENTENCES) | st.text(max_size=8)).map(" ".join))
def test_splitting_loses_nothing(text):
    assert sorted("".join("".join(part for part, _ in split(text)).split())) == sorted("".join(text.split()))


@pytest.mark.parametrize(
    ("text", "section"),
    [
        ("Lives in Porto", "Identity"),
        ("Prefers tea", "Preferences"),
        ("Preparing for the exam", "Current Focus"),
        ("Got promoted", "Wins"),
        ("Her aunt passed away", "Recent Context"),
    ],
)
def test_user_section(text, section):
    assert user_section(text) == section
