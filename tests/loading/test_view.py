import pytest

from memo_tui import loading
from memo_tui.config import load_environment
from tests.support import write


@pytest.mark.parametrize(
    ("agent", "name", "text"),
    [
        ("claude", ".claude/settings.json", '{\n"a": 1,\n}'),
        ("gemini", ".gemini/settings.json", '{\n"a": 1\n"b": 2}'),
        ("codex", ".codex/config.toml", "a = 1\n\nb\xa0= 2\n"),
        ("hermes", ".hermes/config.yaml", "a:\n  b: 1\n\tc: 2\n"),
    ],
)
def test_settings_that_do_not_parse_are_named_with_their_line(home, agent, name, text):
    path = write(home / name, text)
    assert [(one.path, one.line) for one in loading.load(agent, load_environment()).problems] == [
        (str(path), 3)
    ]
