"""No order of keys and refusals loses what the person typed."""

import threading
from pathlib import Path

import pytest

from memo_tui.model import Refusal
from memo_tui.tui.write_queue import WRITES
from tests.support import write
from tests.tui.driving import running

SECRET = "Password for staging: Fake-7Qx9-Zk21"


@pytest.fixture
def user(home):
    return write(home / ".katana/memory/user.md", "# User\n\n## Preferences\n- Apples\n- Bread\n")


async def test_a_refusal_behind_an_open_editor_loses_neither_text(user, monkeypatch):
    def busy(*_, **__):
        raise Refusal("The store is busy", code="busy")

    async with running() as person:
        monkeypatch.setattr(person.session.workspace.memories, "save", busy)
        held = threading.Event()
        person.session.jobs.in_order(WRITES, held.wait, lambda _: None)
        person.burst("+", *"I like tea", "enter", "+", *"I like jam")
        await person.drained()
        held.set()
        await person.settle()
        await person.press("escape", "+")
        assert person.app.screen.text == "I like jam"
        await person.press("ctrl+r", "escape", "+")
        assert person.app.screen.text == "I like tea"


async def test_quitting_puts_unsaved_text_in_a_file(user):
    async with running() as person:
        person.burst("+", *"Half a thought", "escape", "+", *" more")
        await person.settle()
    (line,) = person.session.exit_messages()
    assert Path(line.partition(" is in ")[2]).expanduser().read_text("utf-8") == "Half a thought more\n"


async def test_a_text_that_may_hold_a_secret_is_not_kept_and_that_is_said(user, home):
    async with running() as person:
        person.burst("+", *SECRET)
        await person.settle()
        assert "--allow-secret" not in person.screen
    (line,) = person.session.exit_messages()
    assert "secret" in line
    assert not any(b"Zk21" in file.read_bytes() for file in home.rglob("*") if file.is_file())


async def test_a_false_alarm_in_a_merge_can_be_overridden(user):
    async with running() as person:
        await person.press("2", "space", "space", "m")
        await person.type(f" {SECRET}")
        await person.press("ctrl+g")
    assert user.read_text("utf-8").endswith(f"## Preferences\n- Apples {SECRET}\n")


@pytest.mark.parametrize("keys", [(), ("ctrl+l",)])
async def test_a_new_memory_is_condensed_only_when_the_person_asks(user, keys):
    async with running() as person:
        person.burst("+", *"Moored", *["ctrl+j", *"INFO: a"] * 3)
        await person.sees("takes out long code")
        await person.press(*keys)
        assert person.app.screen.text == "Moored" + ("" if keys else "\nINFO: a" * 3)
