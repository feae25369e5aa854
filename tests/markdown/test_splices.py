import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from memo_tui.markdown import splices
from memo_tui.markdown.parser import parse
from memo_tui.model import Refusal
from tests.markdown.strategies import files, texts


def entries(text):
    return [block.text for block in parse(text).blocks if block.kind != "heading"]


@pytest.mark.parametrize(
    ("before", "section", "after"),
    [
        ("", None, "- new\n"),
        ("- a", None, "- a\n- new\n"),
        ("* a\r\n\r\n", None, "* a\r\n* new\r\n\r\n"),
        ("  + [x] a\n", None, "  + [x] a\n  + new\n"),
        ("9) a\n", None, "9) a\n10) new\n"),
        ("- a\n\n- b\n", None, "- a\n\n- b\n\n- new\n"),
        ("Prose.\n", None, "Prose.\n\n- new\n"),
        ("### habits:\n- a\n\n## B\n", "Habits", "### habits:\n- a\n- new\n\n## B\n"),
        ("## A\n<!-- hint -->\n\n## B\n* b\n", "A", "## A\n<!-- hint -->\n* new\n\n## B\n* b\n"),
        ("## A\n- a\n\n---\n\n## B\n", "A", "## A\n- a\n- new\n\n---\n\n## B\n"),
        ("## A\n- a\n### Inner\n- b\n", "A", "## A\n- a\n- new\n### Inner\n- b\n"),
        ("## A\n- a", "B\n# C", "## A\n- a\n\n## B # C\n- new\n"),
        ("## A\n\n- a\n", "B", "## A\n\n- a\n\n## B\n\n- new\n"),
        ("## A\n- a\n## B\n```\nopen", "A", "## A\n- a\n- new\n## B\n```\nopen"),
    ],
)
def test_add(before, section, after):
    assert splices.applied(before, splices.add(parse(before), "new", section)) == after


@pytest.mark.parametrize("text", ["## A\n- a\n```\ncode\n", "## A\n- a\n<!-- open\n"])
@pytest.mark.parametrize("section", [None, "A", "B"])
def test_nothing_is_added_inside_an_open_fence_or_comment(text, section):
    with pytest.raises(Refusal, match="line 3 is never closed"):
        splices.add(parse(text), "new", section)


@pytest.mark.parametrize(
    ("before", "text", "after"),
    [
        ("3) [x] a\r\n- b", "x\n# y", "3) [x] x\r\n   # y\r\n- b"),
        ("- a", "x", "- x"),
        ("a\n\n- b\n", "x\ny", "x\ny\n\n- b\n"),
        ("a\n\n- b\n", "x\n- y", "x\n    - y\n\n- b\n"),
        ("a\n\n- b\n", "# x", "\\# x\n\n- b\n"),
        ("> a\n", "x\n\ny", "> x\n>\n> y\n"),
        ("| h |\n|---|\n| a |\n", "x\ny", "| h |\n|---|\n| x y |\n"),
        ("- a\n- b\n", "x\n```", "- x\n  ```\n  ```\n- b\n"),
        ("- a\n- b\n", "x\n<!--", "- x\n  \\<!--\n- b\n"),
        ("Never push to main\n---\n", "Always use a branch", "Always use a branch\n---\n"),
    ],
)
def test_replace(before, text, after):
    document = parse(before)
    assert splices.applied(before, splices.replace(document, document.blocks[0], text)) == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("1. a\n2. gone\n3. c\n", "1. a\n3. c\n"),
        ("a\r\n\r\ngone\r\n\r\nc\r\n", "a\r\n\r\nc\r\n"),
        ("## A\n- gone\n\n## B\n", "## A\n\n## B\n"),
        ("a\n- gone\n---\n", "a\n\n---\n"),
        ("- a\n\ngone\n\n  c\n", "- a\n\n<!-- -->\n\n  c\n"),
    ],
)
def test_remove(before, after):
    document = parse(before)
    (block,) = [block for block in document.blocks if block.text == "gone"]
    assert splices.applied(before, splices.remove(document, block)) == after


def test_insert_after():
    document = parse("# T\n* a\n* b\n")
    first = splices.insert_after(document, None, "x")
    second = splices.insert_after(document, document.blocks[0], "x")
    assert splices.applied(document.text, first) == "# T\n* x\n* a\n* b\n"
    assert splices.applied(document.text, second) == "# T\n* a\n* x\n* b\n"


@given(files())
def test_an_edit_to_the_same_text_changes_nothing(text):
    document = parse(text)
    for block in document.blocks:
        assert splices.applied(text, splices.replace(document, block, block.text)) == text


@given(files(), texts)
def test_an_edit_or_a_removal_leaves_the_others_alone(text, new):
    document = parse(text)
    for at, block in enumerate(block for block in document.blocks if block.kind != "heading"):
        others = entries(text)
        del others[at]
        assert entries(splices.applied(text, splices.remove(document, block))) == others
        edited = splices.applied(text, splices.replace(document, block, new))
        assert edited.startswith(text[: block.start])
        assert edited.endswith(text[block.end :])
        after = entries(edited)
        assert after[:at] + after[at + 1 :] == others
        assert len(after) == len(others) + 1


@given(files(), texts, st.sampled_from([None, "Section", "Fresh"]))
def test_any_text_adds_exactly_one_entry(text, new, section):
    document = parse(text)
    assume(not document.unclosed)
    splice = splices.add(document, new, section)
    after = parse(splices.applied(text, splice))
    added = after.block_from(splice.start)
    assert [b.text for b in after.blocks if b != added and b.kind != "heading"] == entries(text)
    assert section in (None, added.section)
    assert len(after.faults) == len(document.faults)
    if new[0].isalpha() and not any(opening in new for opening in ("```", "~~~", "<!--")):
        assert added.text == new


@pytest.mark.parametrize("below", ["| api | 80 |", "None yet"])
def test_a_paragraph_edited_into_a_table_keeps_its_header(below):
    document, table = parse("Ports\n"), f"| name | port |\n|---|---|\n{below}"
    edited = parse(splices.applied(document.text, splices.replace(document, document.blocks[0], table)))
    assert [block.text for block in edited.blocks] == [table]


def test_an_edit_that_becomes_an_item_swallows_no_comment_below_it():
    document = parse("Old words\n\n  <!-- keep -->\n")
    table = "Ports\n\n| a | b |\n|---|---|\n| 1 | 2 |"
    edited = splices.applied(document.text, splices.replace(document, document.blocks[0], table))
    assert "<!-- keep -->" in edited and "keep" not in parse(edited).blocks[0].text
