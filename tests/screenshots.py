"""`make screenshots`: each tab, and a short recording, from the real app on the demo.

Two runs give the same bytes: the folder, the clock and the random ids are fixed, and search goes by words.
"""

import asyncio
import os
import re
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack, asynccontextmanager, chdir
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from unittest.mock import patch

from memo_tui import clock, demo
from tests import svg
from tests.support import TESTS
from tests.tui.driving import running

FOLDER = TESTS.parent / "screenshots"
SCRATCH = Path(tempfile.gettempdir(), "memo-screenshots")  # a memory's id comes from its path
SIZE = (118, 36)


@asynccontextmanager
async def demo_app(size=SIZE):
    dice = defaultdict(lambda: Random(1))  # one for each module, since threads take turns as they please

    def same_bytes(count):
        return dice[sys._getframe(1).f_globals["__name__"]].randbytes(count)

    with ExitStack() as stack:
        stack.enter_context(patch("os.urandom", same_bytes))
        now = stack.enter_context(patch.object(clock, "now"))
        now.return_value = datetime(*demo.SAMPLE_DAY.timetuple()[:3], 8, 50, tzinfo=UTC)
        SCRATCH.mkdir()
        with patch("tempfile.mkdtemp", return_value=str(SCRATCH)):
            stack.enter_context(chdir(stack.enter_context(demo.demo_home())))
        minutes_pass(40)
        async with running(size, demo=True) as person:
            await person.sees("1 elsewhere")
            await person.press("3", "1")  # the top bar counts the findings from here on
            yield person


def minutes_pass(count):
    clock.now.return_value += timedelta(minutes=count)


def save(name, title, person, frames=None):
    frames = frames or [(svg.capture(person.app), 1)]
    shown = "".join(segment.text for lines, _ in frames for line in lines for segment in line)
    # Also the start of one that is cut short, and as Claude Code spells it.
    if found := re.search(
        rf".{{,60}}(?:{SCRATCH.name[:8]}|[/-]{re.escape(SCRATCH.parts[1])}[/-]).{{,60}}", shown
    ):
        raise SystemExit(f"{name}.svg would show a path of this machine: {found.group()}")
    background = person.app.current_theme.background.lower()
    (FOLDER / f"{name}.svg").write_text(svg.picture(frames, title, background), "utf-8")


async def stills():
    async with demo_app() as person:
        await person.press("enter")
        save("review", "Review: an agent dropped a prohibition and raised a limit", person)
        await person.press("enter", "3", "G")
        save("health", "Health: findings, and a question side by side", person)
        await person.press("1")
        for key, words in (("d", "Never run a backfill"), ("d", "1,500"), ("a", "900 mm"), ("a", "s-041")):
            await person.go_to(words)
            await person.press(key)
            minutes_pass(2)
        for words in ("test fails only sometimes", "which stations", "not slow"):
            await person.go_to(words)
            await person.press("a")
            minutes_pass(3)
        await person.press("4", "g", "j")
        save("history", "History: every change as a diff", person)
    async with demo_app() as person:
        await person.press("2", "/")
        await person.type("ingest")
        await person.press("enter")
        await person.go_to("The night of the false surge")
        save("memories", "Memories: a search opens a long note on the right line", person)
    async with demo_app() as person:
        await person.press("ctrl+t", "2", "/")
        await person.type("migraton")
        save("search-light", "A misspelt search, in the light theme", person)
    async with demo_app((118, 38)) as person:
        await person.press("5", "j", "j")
        save("agents", "Agents: what each one is told at every start", person)


async def recording():
    frames = []
    async with demo_app((110, 34)) as person:

        async def show(seconds, *keys):
            await person.press(*keys)
            await person.settle()
            frames.append((svg.capture(person.app), seconds))

        await show(2.6)
        await show(2.6, "enter")
        await show(2.6, "X")
        await show(2.4, "enter", "d")
        await show(0.6, "2", "/")
        for letter in "migraton":
            await show(0.14, letter)
        await show(2.8)
        await show(2.8, "escape", "3", "j", "j", "j")
        await show(2.8, "G")
        await show(4, "5", "j", "j")
        save("demo", "Reverting an agent's edit, a search, Health, and what each agent loads", person, frames)


if __name__ == "__main__":
    os.environ.pop("NO_COLOR", None)
    os.environ |= {"TZ": "UTC", "HF_HOME": str(SCRATCH / "no-model"), "MEMO_FETCH": "0"}
    time.tzset()
    FOLDER.mkdir(exist_ok=True)
    asyncio.run(stills())
    asyncio.run(recording())
