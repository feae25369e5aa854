"""A change is drawn with its words marked."""

from hypothesis import given, settings
from hypothesis import strategies as st

from memo_tui.tui.views import changes
from memo_tui.tui.views.blocks import resolved

TEXTS = st.lists(st.sampled_from(["one", "two", "3", "日本", ".", " ", " ", "\n", "[b]"])).map("".join)


def drawn(before, after, sign, *, whole):
    blocks = resolved(changes.shown(changes.between(before, after)), whole=whole)
    return [block.body for block in blocks if block.lead.plain.strip() in sign]


@settings(max_examples=150, derandomize=True)
@given(TEXTS, TEXTS)
def test_unfolded_it_holds_every_word_of_both_texts(before, after):
    for text, sign in ((before, "-"), (after, "+")):
        shown = " ".join(line.plain for line in drawn(before, after, sign, whole=True))
        assert shown.split() == text.split()


def test_only_the_words_that_differ_are_marked():
    (line,) = drawn("Wrap lines at 100 columns", "Wrap all lines at 120 columns", "+", whole=False)
    assert [line.plain[span.start : span.end] for span in line.spans] == ["all", "120"]


def test_a_row_starts_near_the_change():
    lines = changes.between(
        "- Follow the server's log with tail -f", "- Follow the server's log with tail -F"
    )
    assert changes.gist(lines).plain == "…with tail -f → F"
