"""Advice that names a command, an option or a key is worded by the front ends alone."""

import ast
import json
import re
from pathlib import Path
from string import Formatter

import pytest

import memo_tui
from memo_tui.analysis.secrets.scan import mask
from memo_tui.cli import hints as cli
from memo_tui.cli.commands import MODULES
from memo_tui.mcp import hints as mcp
from memo_tui.model import Code, Hint, Hinted, Refusal
from memo_tui.tui import hints as app
from memo_tui.tui import keymap
from memo_tui.tui.main_screen import MainScreen  # noqa: F401  (it declares the keys of the whole app)
from memo_tui.tui.tabs import TABS, tab_class
from tests.support import memo

PACKAGE = Path(memo_tui.__file__).parent
ADVICE = re.compile(rf"[ `]--[a-z]|`memo ({'|'.join(MODULES)})\b")
# The loaders quote other agents' options.
EXEMPT = ("cli", "tui", "mcp", "loading")


def advice_in(source):
    tree = ast.parse(source)
    unshown = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}  # docstrings
    for node in ast.walk(tree):
        if isinstance(node, ast.AnnAssign) and ast.unparse(node.target) == "_ID_ENDINGS":
            unshown.update(ast.walk(node))
    texts = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and node not in unshown)
    return [text for text in texts if isinstance(text, str) and ADVICE.search(text)]


def test_no_code_below_the_front_ends_names_a_command_or_an_option():
    assert len(advice_in('Refusal(f"{a}; add --yes"), warn("run `memo clean`")')) == 2
    below = [path for path in PACKAGE.rglob("*.py") if path.relative_to(PACKAGE).parts[0] not in EXEMPT]
    assert {path.name: found for path in below if (found := advice_in(path.read_text("utf-8")))} == {}


def test_the_command_line_words_every_hint_and_agents_hear_of_no_command():
    assert cli.WORDS.keys() == set(Hint)
    assert not any(map(ADVICE.search, mcp.WORDS.values()))


def test_the_app_names_the_keys_that_are_in_force():
    for name in TABS:
        tab_class(name)
    named = {field for words in app.WORDS.values() for _, field, _, _ in Formatter().parse(words) if field}
    assert named <= keymap.first_keys().keys()
    keymap.rebind({"undo": ["z"]})
    try:
        assert app.worded(Hinted("Gone", Hint.UNDO)) == "Gone; z puts back what was there"
    finally:
        keymap.rebind({})


def test_a_program_gets_the_cause_and_the_hint_apart(library):
    with pytest.raises(Refusal) as refused:
        library.forget("m-999")
    assert str(refused.value) == "No entry has the id 'm-999'"
    assert (refused.value.code, refused.value.hint) == (Code.UNKNOWN_ID, Hint.LIST_IDS)


def test_the_command_line_prints_the_same_sentence_as_its_json(project):
    (receipt,) = json.loads(memo("forget", "m-999", "--json").stdout)
    assert receipt["code"] == "unknown-id" and "`memo list`" in receipt["message"]
    assert receipt["message"] in memo("forget", "m-999").stderr


def test_masking_keeps_a_hint():
    masked = mask(Hinted("It holds ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8", Hint.EDIT, "m-001"))
    assert "ghp_" not in masked and cli.worded(masked).endswith("; run `memo edit m-001`")
