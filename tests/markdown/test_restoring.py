from hypothesis import given
from hypothesis import strategies as st

from memo_tui.markdown import restore, splices
from memo_tui.markdown.parser import parse

SHAPES = (
    "- item {}\n",
    "- item {}\n  - child\n",
    "\nParagraph {}.\n\n",
    "\n## Heading {}\n\n",
    "\n### Inner {}\n",
    "\n> Quote {}\n\n",
    "\n<!-- comment {} -->\n",
)


def put_back(text, earlier, words):
    block = next(block for block in earlier.blocks if block.text == words)
    return restore.inserted(parse(text), earlier, block.start, block.end)


@given(
    st.lists(st.sampled_from(SHAPES), max_size=10), st.sampled_from(["\n", "\r\n"]), st.booleans(), st.data()
)
def test_removed_blocks_come_back_in_any_order_under_their_headings(shapes, ending, emptied, data):
    text = "".join(shape.format(number) for number, shape in enumerate(shapes)).replace("\n", ending)
    earlier = parse(text)
    gone = data.draw(st.permutations([block.text for block in earlier.blocks]))
    gone = gone if emptied else gone[: data.draw(st.integers(0, len(gone)))]
    for words in gone:
        document = parse(text)
        text = splices.applied(
            text, splices.remove(document, next(b for b in document.blocks if b.text == words))
        )
    text = "" if emptied else text
    for words in data.draw(st.permutations(gone)):
        text = put_back(text, earlier, words)
    assert [(b.text, b.section) for b in parse(text).blocks] == [(b.text, b.section) for b in earlier.blocks]
    assert restore.settled(text, earlier) == earlier.text


def test_a_reworded_heading_is_not_put_back_and_a_lost_one_takes_no_newer_entry():
    earlier = parse("## Git\n- one\n- two\n\n## Style\n- three\n")
    assert put_back("## Commits\n- two\n", earlier, "one") == "## Commits\n- one\n- two\n"
    assert (
        put_back("## Git\n- two\n- new\n", earlier, "three") == "## Git\n- two\n- new\n\n## Style\n- three\n"
    )


def test_settling_leaves_alone_what_else_was_changed():
    earlier = parse("## Git\n- one\n")
    for text in ("## Commits\n- one\n", "## Git\n- one\n<!-- new -->\n", "## Git\n* one\n"):
        assert restore.settled(text, earlier) == text
