import re

import pytest
from hypothesis import assume, given

from memo_tui.markdown.parser import parse
from memo_tui.markdown.splices import applied
from memo_tui.stores.katana import log
from tests.markdown.strategies import files, texts


def contents(text):
    return [record[:2] for record in log.records(parse(text))]


@pytest.mark.parametrize(
    "title",
    [
        "2026-12-09 — a-b",
        "2026-12-09 - a-b",
        "2026/12/09 – a-b",
        "Dec 9, 2026: a-b",
        "9\xa0Dec\xa02026\xa0—\xa0a-b",
        "2026-12-09 14:30 — a-b",
    ],
)
def test_heading_spellings(title):
    (record,) = log.records(parse(f"## {title}\nx"))
    assert record.date_and_label() == ("2026-12-09", "a-b")


def test_only_a_second_level_heading_outside_fences_and_comments_starts_a_record():
    body = "### inner\n```\n## code\n```\n<!--\n## hint\n-->\nend"
    assert contents(f"## one\n{body}\n\n---\n\n## two\n\n<!-- footer -->\n") == [("one", body), ("two", "")]


def test_an_edit_keeps_the_heading_and_the_blank_lines():
    document = parse("## 9 Dec 2026 - a\r\n\r\nold\r\n\r\n## b\r\n")
    splice = log.replace_body(document, log.records(document)[0], "x\n## y")
    assert applied(document.text, splice) == "## 9 Dec 2026 - a\r\n\r\nx\r\n    ## y\r\n\r\n## b\r\n"


@given(files(), texts)
def test_any_text_makes_one_record_even_for_a_reader_that_ignores_fences(text, body):
    document = parse(text)
    assume(not document.unclosed)
    assume(document.frontmatter or not text.startswith("---"))  # a body with a rule would close it
    splice = log.prepend(document, "2026-12-23 — new", body)
    after = applied(text, splice)
    assert contents(after)[1:] == contents(text)
    assert len(re.findall(r"(?:^|[\r\n])## ", splice.text)) == 1
    assert len(parse(after).faults) == len(document.faults)


@given(files(), texts)
def test_a_change_leaves_the_other_records_alone(text, body):
    document = parse(text := "## first\n" + text)
    before = contents(text)
    for at, record in enumerate(log.records(document)):
        assert applied(text, log.replace_body(document, record, record.body)) == text
        edited = contents(applied(text, log.replace_body(document, record, body)))
        assert edited[:at] + edited[at + 1 :] == before[:at] + before[at + 1 :]
        assert contents(applied(text, log.remove(document, [record]))) == before[:at] + before[at + 1 :]
