"""`make screenshots`: each tab, and a short recording, from the real app on the demo's stores."""

import asyncio
import os
from contextlib import asynccontextmanager, chdir

from memo_tui import Library, demo
from memo_tui.model import agent
from tests import svg
from tests.support import TESTS
from tests.tui.driving import running

FOLDER = TESTS.parent / "screenshots"


@asynccontextmanager
async def demo_app(size):
    with demo.demo_home() as project, chdir(project):
        without_home_path(project.parent)
        async with running(size, demo=True) as person:
            person.home = project.parent
            yield person


def without_home_path(home):
    """A sample memory spells out its project's folder, and a search may bring it on screen."""
    for file in home.rglob("*.md"):
        if (path := home.as_posix().encode()) in (data := file.read_bytes()):
            file.write_bytes(data.replace(path, b"~"))


def save(name, title, person, frames=None):
    frames = frames or [(svg.capture(person.app), 1)]
    shown = "".join(segment.text for lines, _ in frames for line in lines for segment in line)
    if (at := shown.find(person.home.parent.name[:10])) >= 0:
        raise SystemExit(f"{name}.svg would show a path of this machine: {shown[at - 60 : at + 60]}")
    background = person.app.current_theme.background.lower()
    (FOLDER / f"{name}.svg").write_text(svg.picture(frames, title, background), "utf-8")


async def without_toasts(person):
    await person.settle()  # a toast is shown only after the messages that are queued before it
    person.app.clear_notifications()
    await person.until(lambda: "new in Review" not in person.screen)


async def an_agent_proposes(person):
    with Library.open(actor=agent("claude-code")) as library:
        library.remember(
            "Ask before adding a dependency", to="soul", quote="don't add packages without asking me"
        )
    await person.until(
        lambda: any("dependency" in entry.text for entry in person.session.snapshots.waiting())
    )


async def an_agent_edits(person):
    rules = person.home / ".claude/CLAUDE.md"
    added = "- Always ask before pushing\n- Never ask before pushing\n"
    rules.write_text(rules.read_text("utf-8") + added, "utf-8")
    await person.until(lambda: any("pushing" in entry.text for entry in person.session.snapshots.waiting()))


async def stills():
    async with demo_app((118, 32)) as person:
        await person.press("3", "1", "a", "j")
        save("review", "Review: a suggestion beside the memory that it contradicts", person)
        await person.press("d", "k", "r", "2")
        await person.go_to("Never run a database")
        save("memories", "Memories: every store in one list", person)
        await an_agent_proposes(person)
        await an_agent_edits(person)
        await person.press("3", "g")
        await without_toasts(person)
        save("health", "Health: a conflict, side by side", person)
        await person.press("b", "4", "j", "j")
        save("history", "History: every change as a diff", person)
        await person.press("ctrl+t", "/")
        await person.type("migraton")
        save("search-light", "A misspelt search, in the light theme", person)


async def agents():
    async with demo_app((118, 36)) as person:
        await person.press("5")
        save("agents", "Agents: what each one is told at every start", person)


async def recording():
    frames = []
    async with demo_app((100, 27)) as person:

        async def show(seconds, *keys):
            await person.press(*keys)
            await person.settle()
            frames.append((svg.capture(person.app), seconds))

        await show(2.2, "3", "1")
        await show(2.2, "a")
        await show(2.4, "d")
        await show(1.6, "r")
        await show(1.8, "u")
        await an_agent_proposes(person)
        await person.sees("new in Review")
        await show(1.8)
        await without_toasts(person)
        await show(1.6, "g")
        await show(0.8, "a")
        await show(0.6, "/")
        for letter in "migraton":
            await show(0.14, letter)
        await show(2.4)
        await show(2.6, "enter", "4")
        save("demo", "Clearing the inbox, searching, and the history", person, frames)


if __name__ == "__main__":
    os.environ.pop("NO_COLOR", None)
    os.environ["MEMO_TODAY"] = str(demo.SAMPLE_DAY)
    FOLDER.mkdir(exist_ok=True)
    asyncio.run(stills())
    asyncio.run(agents())
    asyncio.run(recording())
