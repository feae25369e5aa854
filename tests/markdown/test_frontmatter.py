import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from memo_tui.markdown import frontmatter
from memo_tui.markdown.splices import applied
from memo_tui.model import Refusal


def test_every_value_is_text():
    text = "---\r\nid: 01234567\r\nOn: yes\r\nmeta:\r\n  type: user\r\n---\r\nbody\r\n---\r\n"
    matter = frontmatter.read(text)
    assert matter.values == {"id": "01234567", "on": "yes", "meta": {"type": "user"}}
    assert (text[matter.body_start :], matter.body_line, matter.fault) == ("body\r\n---\r\n", 7, None)


@pytest.mark.parametrize("text", ["", "---", "---\nno: end\n", "\n---\na: b\n---\n"])
def test_no_frontmatter(text):
    assert frontmatter.read(text) == ({}, 0, 1, None)
    with pytest.raises(Refusal, match="no frontmatter"):
        frontmatter.set_value(text, "a", "b")


def test_invalid_yaml_is_read_line_by_line():
    matter = frontmatter.read('---\nid: 7\nsummary: "a "stale" one"\n---\n')
    assert matter.values == {"id": "7", "summary": 'a "stale" one'}
    assert "line 3" in matter.fault


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a: 1\r\nkey: old  # why\r\nb: 2\r\n", 'a: 1\r\nkey: "new"  # why\r\nb: 2\r\n'),
        ('Key: "a # b"\n', 'Key: "new"\n'),
        ("key: >\n  folded\n\n  text\n# note\nb: 2\n", 'key: "new"\n# note\nb: 2\n'),
        ("meta:\n  key: inner\n", 'meta:\n  key: inner\nkey: "new"\n'),
    ],
)
def test_set_value_touches_one_key(before, after):
    text = f"---\n{before}---\nkey: body\n"
    assert applied(text, frontmatter.set_value(text, "key", "new")) == f"---\n{after}---\nkey: body\n"


@given(st.text())
def test_a_quoted_value_is_one_line_of_valid_yaml(value):
    line = f"key: {frontmatter.quoted(value)}"
    loaded = yaml.safe_load(line)
    assert len(line.splitlines()) == 1
    assert loaded["key"].split() == value.split()
    assert frontmatter.read(f"---\n{line}\n---\n").values == loaded


@given(st.text("a1 :#\"'\\-[é\t", max_size=8))
def test_the_shortcut_agrees_with_yaml(value):
    matter = frontmatter.read(f"---\nkey: {value}\n---\n")
    if not matter.fault and "\t" not in value:
        assert matter.values == yaml.load(f"key: {value}\n", yaml.BaseLoader)
