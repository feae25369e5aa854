"""The app and the picker choose their theme by one rule."""

import pytest

from memo_tui.tui.app import MemoApp
from memo_tui.tui.picker import Picker
from memo_tui.workspace import Workspace
from tests.support import write


@pytest.mark.parametrize(
    ("configured", "chosen", "no_color", "expected"),
    [
        ("light", None, "", "memo-light"),
        ("Nord", None, "", "nord"),
        ("plaid", None, "", "memo-dark"),
        ("dark", "memo-light", "", "memo-light"),
        ("light", "nord", "1", "ansi-dark"),
    ],
)
def test_the_app_and_the_picker_have_one_theme(home, monkeypatch, configured, chosen, no_color, expected):
    write(home / ".config/memo-tui/config.toml", f'theme = "{configured}"\n')
    if no_color:
        monkeypatch.setenv("NO_COLOR", no_color)
    with Workspace.open(live=True) as workspace:
        if chosen:
            workspace.set_preference("theme", chosen)
        assert MemoApp(workspace).theme == Picker(workspace, "", {}).theme == expected
