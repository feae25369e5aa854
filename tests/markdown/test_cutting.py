import re

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from memo_tui.markdown import placement, splices
from memo_tui.markdown.cutting import may_label, read
from memo_tui.text.headings import labels, self_contained
from tests.markdown.strategies import files, texts

RECORD = "**Type**: decision\n**Area**: kiln\n\n**Decision**: Fire at night\n\n**Reason**:\n- Cheap\n- Cool"


def cut(text):
    return [(block.text, *labels(block.section, block.context)) for block in read(text).blocks]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Stack:\n- Flask\n- uv\n\nPlain", [("Flask", "Stack:"), ("uv", "Stack:"), ("Plain",)]),
        ("**技术栈**：\n- bun", [("bun", "**技术栈**：")]),
        ("Per the manual:\n\n> Cool slowly\n\nPlain", [("Cool slowly", "Per the manual:"), ("Plain",)]),
        (
            "Ports:\n\n| a |\n|---|\n| 1 |\n| 2 |",
            [("| 1 |", "Ports:", "| a |"), ("| 2 |", "Ports:", "| a |")],
        ),
        (
            "# T\n## S\n**Morning**\n\nLight it\n\nSteps:\n- Wait\n\n**Night**\n- Close\n## U\n- x",
            [
                ("Light it", "T", "S", "**Morning**"),
                ("Wait", "T", "S", "**Morning**", "Steps:"),
                ("Close", "T", "S", "**Night**"),
                ("x", "T", "U"),
            ],
        ),
        ("<team>\n# K\n- Ask\n\n</team>\n\nOutside", [("Ask", "<team>", "K"), ("Outside", "K")]),
        ('<rule text="Ask first"/>', [('<rule text="Ask first"/>',)]),
        ("@AGENTS.md\n@~/rules/git.md\n\n@ada\n\nSee @a.md", [("@ada",), ("See @a.md",)]),
        (
            "This\xa0file provides guidance to Claude Code (claude.ai/code) when working with code in this "
            "repository.\n\n- Use uv",
            [("Use uv",)],
        ),
        ("**No emojis**\n\n**Be brief**", [("**No emojis**",), ("**Be brief**",)]),
        ("**Tests must pass.**\n\nPlain", [("**Tests must pass.**",), ("Plain",)]),
        ("It is frozen. Instead:\n- Copy", [("It is frozen. Instead:",), ("Copy", "It is frozen. Instead:")]),
        (
            "These rules hold in every reply:\n## A\nStack:",
            [("These rules hold in every reply:",), ("Stack:", "A")],
        ),
        ("Never:\n\n**Tools**\n- uv", [("Never:",), ("uv", "**Tools**")]),
        ("Stack:\n- a\n\n---\n- b", [("a", "Stack:"), ("b",)]),
        (f"## DEC-7\n{RECORD}\n\nPlain", [(RECORD, "DEC-7"), ("Plain", "DEC-7")]),
        (
            "## D\n- Decision: uv\n- Reason: fast\n- Other",
            [("- Decision: uv\n- Reason: fast", "D"), ("Other", "D")],
        ),
        ("## Me\n- Name: Ada\n- Editor: vim", [("Name: Ada", "Me"), ("Editor: vim", "Me")]),
        ("## S\nNames: short\n\nErrors: loud", [("Names: short", "S"), ("Errors: loud", "S")]),
    ],
)
def test_what_is_an_entry_and_what_is_its_context(text, expected, ending):
    assert cut(text.replace("\n", ending)) == expected


def test_a_long_run_of_fields_is_no_record():
    assert len(cut("## D\nType: a\nArea: b\n\nReason:\n" + "- why\n" * 40)) == 41


def test_a_forbidding_bold_line_reverses_only_its_list():
    blocks = read("**Never**\n- Force-push\n\nUse uv\n").blocks
    assert [self_contained(b.text, b.section, b.context) for b in blocks] == ["Never: Force-push", "Use uv"]


@pytest.mark.parametrize(
    "text", [f"## S\n{RECORD}\n", "## S\n**Morning**\n\nLight it\n", "## S\nStack:\n- a\n", "## S\nStack:\n"]
)
def test_a_save_joins_no_record_and_takes_no_label(text):
    after = splices.applied(text, placement.addition(read(text), "New fact", "S"))
    assert sorted(cut(after)) == sorted([*cut(text), ("New fact", "S")])


def test_a_record_is_edited_in_place():
    text = f"## D\n{RECORD}\n\n## E\n"
    document = read(text)
    splice = splices.replace(document, document.blocks[0], RECORD.replace("night", "dawn"))
    assert splices.applied(text, splice) == text.replace("night", "dawn")


def entries(text):
    return [b.text for b in read(text).blocks if b.kind != "heading" and not may_label(b)]


@given(files())
def test_the_words_of_every_block_can_be_found(text):
    document = read(text)
    found = " ".join(f"{block.text} {block.context}" for block in document.blocks)
    for part in document.parts:
        says_nothing = re.fullmatch(r"(\s*(</?\w+>|@\S+))+", part.text)
        assert says_nothing or all(word in found for word in part.text.split())


@given(files(), texts)
def test_an_edit_or_a_removal_leaves_the_other_entries_alone(text, new):
    document = read(text)
    assume(not may_label(read(new).parts[0]) if read(new).parts else True)
    for at, block in enumerate(b for b in document.blocks if b.kind != "heading" and not may_label(b)):
        assert splices.applied(text, splices.replace(document, block, block.text)) == text
        others = entries(text)
        del others[at]
        assert entries(splices.applied(text, splices.remove(document, block))) == others
        after = entries(splices.applied(text, splices.replace(document, block, new)))
        assert after[:at] + after[at + 1 :] == others
        assert len(after) == len(others) + 1


@given(files(), texts, st.sampled_from([None, "Section", "Fresh"]))
def test_any_text_adds_exactly_one_entry(text, new, section):
    document = read(text)
    assume(not document.unclosed)
    splice = placement.addition(document, new, section)
    after = read(splices.applied(text, splice))
    added = after.block_from(splice.start)
    assert added.start < splice.start + len(splice.text)
    assert [
        b.text for b in after.blocks if b != added and b.kind != "heading" and not may_label(b)
    ] == entries(text)


def test_a_long_lead_in_is_cut_between_words():
    (_, context) = cut("Considerations " * 30 + "apply here:\n- Cool slowly")[1]
    assert context.startswith("…Considerations ") and context.endswith("apply here:")
