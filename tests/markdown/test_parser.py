import pytest
from hypothesis import given
from hypothesis import strategies as st

from memo_tui.files.encoding import split_lines
from memo_tui.markdown.dates import leading_date, split_date
from memo_tui.markdown.parser import parse
from tests.markdown.strategies import files


def texts(text):
    return [block.text for block in parse(text).blocks]


@pytest.mark.parametrize(
    "marker", ["- ", "* ", "+ ", "• ", "•", "1. ", "12) ", "- [ ] ", "* [x] ", "  - ", "-\t", "-\xa0"]
)
def test_an_item_is_read_without_its_marker(marker):
    blocks = parse(f"{marker}one\n{marker}two\n").blocks
    assert [(b.kind, b.marker, b.text) for b in blocks] == [("item", marker, "one"), ("item", marker, "two")]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- a\n  wrapped\nlazy\n- b", ["a\n  wrapped\nlazy", "b"]),
        ("- a\n  - child\n\n  more\n\nafter", ["a\n- child\n\nmore", "after"]),
        ("- a\n\t- child\n- b", ["a\n- child", "b"]),
        ("1. a\n   ```\n- code\n   ```\n2. b", ["a\n   ```\n- code\n   ```", "b"]),
        ("Run:\n\n```\n# no\n- no\n```\nNext", ["Run:\n\n```\n# no\n- no\n```", "Next"]),
        ("a\n# H\n````\n```\n````\n", ["a", "````\n```\n````"]),
        ("> one\n> two\n\n> three", ["one\ntwo", "three"]),
        ("<!--\n- no\n# no\n-->\n- a\n***\n- b", ["a", "b"]),
        ("<!-- a --> <!-- b -->\n<!-- c --> words", ["<!-- c --> words"]),
        ("- use `<!--` here\n- b", ["use `<!--` here", "b"]),
        ("```inline``` code\n- b", ["```inline``` code", "b"]),
        ("---\ntype: soul\n---\n- a", ["a"]),
        ("---\n- a\n- b", ["a", "b"]),
        ("Title\n=====\nPart\n----\n#tag text", ["#tag text"]),
        ("- a\u2028- b\x0c- c\x85- d", ["a\u2028- b\x0c- c\x85- d"]),
        ("- since\n2019. It works\n-\n", ["since\n2019. It works"]),
    ],
)
def test_what_one_entry_is(text, expected, ending):
    assert texts(text.replace("\n", ending)) == expected


def test_headings_and_a_lead_in_give_section_and_context():
    blocks = parse(
        "# Me\n## Style ##\n### Mail\nFormats to avoid:\n- PDF\n\nPlain\n- other\n## Next\n- x"
    ).blocks
    assert [(b.text, b.section, b.context) for b in blocks] == [
        ("Formats to avoid:", "Mail", "Me › Style"),
        ("PDF", "Mail", "Me › Style › Formats to avoid:"),
        ("Plain", "Mail", "Me › Style"),
        ("other", "Mail", "Me › Style"),
        ("x", "Next", "Me"),
    ]


def test_each_table_row_comes_with_the_header():
    blocks = parse("Ports\n| App | Port |\n|:--|--:|\n| api | 80 |\n| web | 81 |\nDone").blocks
    assert [b.text for b in blocks] == ["Ports", "| api | 80 |", "| web | 81 |", "Done"]
    assert [b.context for b in blocks if b.kind == "row"] == ["| App | Port |"] * 2


def test_a_sentence_heading_with_nothing_below_is_an_entry():
    document = parse(
        "# Rules\n## Never push to main\n## Learned Behaviors\n## Always run the tests.\n- how\n"
    )
    assert [(b.kind, b.text) for b in document.blocks] == [("heading", "Never push to main"), ("item", "how")]
    assert document.blocks[0].section == "Rules"


@pytest.mark.parametrize(
    ("text", "line", "words", "blocks_writing", "found"),
    [
        ("- a\n\n<!-- open\n- b", 3, "never closed", False, ["a"]),
        ("# H\n```\n- b", 2, "never closed", False, ["```\n- b"]),
        ("---\na: [\n---\n- a", 1, "invalid YAML", False, ["a"]),
        ("---\na: &x 1\nb: *x\n---\n- a", 1, "alias", False, ["a"]),
        ("<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> b\n", 1, "conflict", True, ["ours", "theirs"]),
    ],
)
def test_a_fault_is_reported_and_the_rest_reads(text, line, words, blocks_writing, found):
    (fault,) = parse(text).faults
    assert (fault.line, fault.blocks_writing) == (line, blocks_writing)
    assert words in fault.message
    assert texts(text) == found


@pytest.mark.parametrize(
    "start",
    [
        *("2026-12-09:", "2026/12/09", "2026.12.9 -", "9 Dec 2026", "9th December 2026:", "Dec 9, 2026 —"),
        *("**2026-12-09**:", "**2026-12-09:**", "[2026-12-09]", "(dec. 9 2026)", "2026年12月9日："),
        "2026-12-09T10:30:00Z:",
    ],
)
def test_date_spellings(start):
    assert split_date(f"{start} *text*") == ("2026-12-09", "*text*")


@pytest.mark.parametrize("text", ["03/04/2026 x", "2026-13-01", "2026-12-091", "9 Foo 2026", "on 2026-12-09"])
def test_no_date_is_guessed(text):
    assert split_date(text) == (None, text)


def test_a_day_above_twelve_settles_the_order():
    assert leading_date("25/12/2026 x") == leading_date("12/25/2026 x") == "2026-12-25"


@given(files() | st.text())
def test_every_line_with_words_has_exactly_one_owner(text):
    document = parse(text)
    lines = split_lines(text)
    spans = [(b.start, b.end) for b in document.blocks if b.kind != "heading"]
    spans += [(h.start, h.end) for h in document.headings] + [*document.comments]
    spans += filter(None, [document.frontmatter])
    offset = 0
    for line, below in zip(lines, [*lines[1:], ""], strict=False):
        owners = sum(start <= offset < end for start, end in spans)
        is_table_header = "|" in below and "-" in below
        assert owners == 1 if any(map(str.isalpha, line)) and not is_table_header else owners <= 1
        offset += len(line)
    for block in document.blocks:
        assert text[block.start : block.end] == "".join(lines[block.line - 1 : block.end_line])


@pytest.mark.parametrize(
    "blocks",
    [["<rules>", "Be terse", "</rules>", "Use uv"], ["Reply in this form\n<answer>\nfoo\n</answer>"]],
)
def test_a_closing_tag_stays_with_the_block_that_opened_it_or_stands_alone(blocks):
    text = "\n".join(blocks).replace("Be terse", "- Be terse")
    assert [block.text for block in parse(text).blocks] == blocks
