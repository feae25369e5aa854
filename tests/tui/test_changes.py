"""A change is drawn with its words marked."""

from hypothesis import given, settings
from hypothesis import strategies as st

from memo_tui.tui.tabs import tab  # noqa: F401  (it declares the key that a fold names)
from memo_tui.tui.views import changes
from memo_tui.tui.views.blocks import resolved

TEXTS = st.lists(st.sampled_from(["\n- one", "one", "two", "3", "日本", ".", " ", " ", "\n", "[b]"])).map(
    "".join
)


def drawn(before, after, sign, *, whole):
    blocks = resolved(changes.shown(changes.between(before, after)), whole=whole)
    return [block.body for block in blocks if block.lead.plain.strip() in sign]


@settings(max_examples=150, derandomize=True)
@given(TEXTS, TEXTS)
def test_unfolded_it_holds_every_word_of_both_texts(before, after):
    for text, sign in ((before, "-"), (after, "+")):
        shown = " ".join(line.plain for line in drawn(before, after, sign, whole=True))
        assert shown.replace("-", "").split() == text.replace("-", "").split()


def test_only_the_words_that_differ_are_marked():
    (line,) = drawn("Wrap lines at 100 columns", "Wrap all lines at 120 columns", "+", whole=False)
    assert [line.plain[span.start : span.end] for span in line.spans] == ["all", "120"]


def test_a_row_starts_near_the_change():
    lines = changes.between(
        "- Follow the server's log with tail -f", "- Follow the server's log with tail -F"
    )
    assert changes.gist(lines).plain == "…with tail -f → F"


def test_in_a_rewritten_list_each_line_stands_beside_its_new_wording():
    lines = changes.between(
        "- Sort imports\n- Serve on port 80", "- Drink tea\n- Be kind\n- Serve on port 81"
    )
    shown = [block.lead.plain + block.body.plain for block in changes.shown(lines, inline=True)]
    assert shown == ["- Sort imports", "+ Drink tea", "+ Be kind", "± Serve on port 80 → 81"]
