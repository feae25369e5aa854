"""A faulty config.toml turns no safeguard off."""

import pytest

from memo_tui import Library
from memo_tui.agents.transcripts import find_transcripts
from memo_tui.config import load_environment
from memo_tui.model import Refusal
from tests.support import workspace_of, write

CONFIG = ".config/memo-tui/config.toml"


def served(home):
    write(home / ".openclaw/workspace/USER.md", "- Sees a therapist on Tuesdays.\n")
    write(home / ".codex/AGENTS.md", "- Be brief\n")
    with Library.open() as library:
        assert workspace_of(library).catalog.problems()
        return {entry.source for entry in library.entries()}


@pytest.mark.parametrize(
    "text",
    [
        'disabled = ["openclaw"]\ntheme = nord\n',
        'theme = "nord\n# disabled = ["instructions"]\ndisabled = [\n  "openclaw",\n]\n',
        "disabled = [openclaw]\n",
        "disabled = [“OpenClaw”]\n",
        'disabled = ["openclaw", 3]\n',
        "disabled:\n  - openclaw\n",
        'disabled = ["hermes"]\ndisabled = ["openclaw"]\n',
        'disable = ["openclaw"]\n',
        'disabled = ["opencaw"]\n',
        'disabled = "hermes, openclaw"\n',
        '[sources]\ndisabled = ["openclaw"]\n',
    ],
)
def test_a_source_that_was_meant_to_be_off_stays_off(home, text):
    write(home / CONFIG, text)
    assert served(home) == {"instructions"}


@pytest.mark.parametrize(
    "spoil",
    [
        lambda path: path.write_text("disabled = true\n"),
        lambda path: path.write_bytes('disabled = ["openclaw"]'.encode("utf-16")),
        lambda path: path.write_text('disabled = ["op'),
        lambda path: path.symlink_to("gone"),
        lambda path: path.mkdir(),
    ],
)
def test_every_source_is_off_when_nothing_says_which(home, spoil):
    (home / CONFIG).parent.mkdir(parents=True, exist_ok=True)
    spoil(home / CONFIG)
    assert served(home) == set()


@pytest.mark.parametrize(
    "text", ['theme = "nord\n', 'disabled = []\n"theme: nord\n', 'disabled = ["\\x"]\n', "[keys\n"]
)
def test_a_fault_that_is_about_no_source_hides_none(home, text):
    write(home / CONFIG, text)
    assert served(home) >= {"instructions", "openclaw"}


def test_a_faulty_default_target_sends_no_save_elsewhere(home):
    write(home / CONFIG, "default_target = 3\n")
    with Library.open() as library, pytest.raises(Refusal, match=r"config\.toml"):
        library.remember("Be brief", yes=True)


def test_the_transcripts_of_a_disabled_source_are_not_read(home):
    write(home / ".claude/projects/x/1.jsonl", "{}\n")
    assert list(find_transcripts(load_environment()))
    write(home / CONFIG, 'disabled = ["claude"]\n')
    assert not list(find_transcripts(load_environment()))
