import pytest
from hypothesis import given
from hypothesis import strategies as st

from memo_tui.files import patches
from memo_tui.files.encoding import decode, encode, split_lines
from memo_tui.model import Refusal, Splice

texts = st.text(alphabet="ab- \n\r\u2028", max_size=40)


def undone(before, splice, now):
    hunk = patches.inverted(patches.hunk_of(before, splice))
    return patches.apply(now, [hunk], "f.md", exact=False)[0]


@given(texts, texts, st.data())
def test_a_splice_is_applied_and_taken_back_exactly(text, new, data):
    start = data.draw(st.integers(0, len(text)))
    end = data.draw(st.integers(start, len(text)))
    after = text[:start] + new + text[end:]
    hunk = patches.hunk_of(text, Splice(start, end, new))
    assert patches.apply(text, [hunk], "f", exact=True)[0] == after
    assert patches.apply(after, [patches.inverted(hunk)], "f", exact=True)[0] == text


@given(texts, texts)
def test_a_rewrite_is_applied_and_taken_back_exactly(before, after):
    hunks = patches.hunks_between(before, after)
    assert patches.apply(before, hunks, "f", exact=True)[0] == after
    assert patches.apply(after, map(patches.inverted, hunks[::-1]), "f", exact=True)[0] == before


@pytest.mark.parametrize(
    ("before", "splice", "now", "expected"),
    [
        ("- a\n- b\n- c\n", Splice(4, 8, ""), "- z\n- a\n- c\n- d\n", "- z\n- a\n- b\n- c\n- d\n"),
        ("- a\n- b\n- c\n", Splice(4, 8, ""), "- a\r\n- c\r\n", "- a\r\n- b\r\n- c\r\n"),
        ("- a\n- b\n", Splice(4, 8, ""), "- a\n  - child\n", "- a\n  - child\n- b\n"),
        ("- a\n- b\n", Splice(4, 8, ""), "- a", "- a\n- b"),
        ("- a", Splice(3, 3, "\n- b\n"), "- a\n- b\n- c\n", "- a\n- c\n"),
        ("# 1\n- x\n# 2\n", Splice(12, 12, "- x\n"), "- n\n# 1\n- x\n# 2\n- x\n", "- n\n# 1\n- x\n# 2\n"),
    ],
)
def test_undo_finds_its_lines_after_others_changed(before, splice, now, expected):
    assert undone(before, splice, now) == expected


def test_undo_refuses_a_near_match():
    with pytest.raises(Refusal, match="changed since"):
        undone("- a\n", Splice(2, 3, "b"), "- b!\n")


@given(st.binary(max_size=60))
def test_whatever_decodes_encodes_to_the_same_bytes(data):
    try:
        text, encoding = decode(data, "f")
    except Refusal:
        assert b"\0" in data
    else:
        assert encode(text, encoding, "f") == data


def test_only_real_line_ends_split():
    assert split_lines("a\u2028b\x0cc\r\nd\re\nf") == ["a\u2028b\x0cc\r\n", "d\r", "e\n", "f"]
