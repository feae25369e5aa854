import os
import select
import subprocess
import sys

import pytest
from textual import events
from textual.widgets import Input

from memo_tui.tui.picker import Picker
from memo_tui.workspace import Workspace
from tests.support import MEMO, memo, write


@pytest.fixture
def facts(home):
    lines = ["Deploys go through Kubernetes", "Deploy logs are in [/var/log] [/", "Has two cats"]
    write(home / ".katana/memory/user.md", "".join(f"- {line}\n" for line in lines))
    with Workspace.open(live=True) as workspace:
        yield workspace


async def settle(pilot):
    await pilot.pause()
    await pilot.app.workers.wait_for_complete()
    await pilot.pause()


async def test_typing_filters_and_enter_picks(facts):
    picker = Picker(facts, "", {})
    async with picker.run_test() as pilot:
        await settle(pilot)
        assert "Has two cats" in str(picker.query_one("#rows").content)
        await pilot.press(*"deplyo")
        await settle(pilot)
        assert "searched for “deploy”" in str(picker.query_one("#status").content)
        assert "[/var/log] [/" in str(picker.query_one("#rows").content)
        await pilot.press("down", "down", "up", "tab", "enter")
    assert picker.return_value == facts.catalog.search("deplyo").entries[1]


async def test_enter_on_nothing_waits_and_escape_cancels(facts):
    picker = Picker(facts, "zzqxv", {})
    async with picker.run_test() as pilot:
        await settle(pilot)
        await pilot.press("enter")
        assert "Nothing matches" in str(picker.query_one("#status").content)
        await pilot.press("escape")
    assert picker.return_value is None


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_only_the_choice_reaches_stdout(facts):
    ours, theirs = os.openpty()
    command = [*MEMO, "recall", "-i", "cats"]
    with subprocess.Popen(command, stdin=theirs, stderr=theirs, stdout=subprocess.PIPE) as process:
        drawn = b""
        while b"1 of 1" not in drawn and select.select([ours], [], [], 60)[0]:
            drawn += os.read(ours, 65536)
        os.write(ours, b"\r")
        while process.stdout not in select.select([ours, process.stdout], [], [], 60)[0]:
            os.read(ours, 65536)
        assert process.stdout.read() == b"Has two cats\n"
    os.close(ours)
    os.close(theirs)


def test_without_a_terminal_it_says_so(facts):
    done = memo("recall", "-i", "cats", start_new_session=True)
    assert (done.returncode, done.stdout) == (1, "")
    assert "needs a terminal" in done.stderr


@pytest.mark.parametrize(
    "burst",
    [
        ["x", "ctrl+u", *"cats"],
        ["ctrl+w", *"catz", "backspace", "s"],
        ["ctrl+u", *"ts", "home", events.Paste("two\nca")],
    ],
)
async def test_a_burst_of_keys_keeps_its_order(facts, burst):
    picker = Picker(facts, "deploy", {})
    async with picker.run_test() as pilot:
        await settle(pilot)
        for key in burst:
            picker.post_message(
                events.Key(key, key if len(key) == 1 else None) if isinstance(key, str) else key
            )
        await settle(pilot)
        assert picker.query_one(Input).value.removeprefix("two ") == "cats"
        await pilot.press("enter")
    assert picker.return_value.text == "Has two cats"
