"""Driving the real app on real files."""

import asyncio
import time
from contextlib import asynccontextmanager

from textual import events
from textual.keys import _character_to_key

from memo_tui import Library
from memo_tui.model import PERSON
from memo_tui.tui.app import MemoApp
from memo_tui.workspace import Workspace


class Person:
    """Presses keys and reads the screen."""

    def __init__(self, app, pilot):
        self.app, self.pilot, self.session = app, pilot, app.session
        self.workspace = app.session.workspace
        self.library = Library(self.workspace)

    @property
    def main(self):
        return self.app.screen_stack[0]

    @property
    def tab(self):
        return self.main.tab

    def burst(self, *keys):
        """Keys with no pause between them, as from a fast typist on a slow machine."""
        for key in keys:
            named = len(key) > 1
            character = {"space": " "}.get(key) if named else key
            self.app.post_message(events.Key(key if named else _character_to_key(key), character))

    async def press(self, *keys):
        for key in keys:
            self.burst(key)
            await self.settle()

    async def type(self, text):
        self.burst(*text)
        await self.settle()

    async def drained(self):
        done = asyncio.Event()
        assert self.app.call_later(done.set), "the app has ended"
        await asyncio.wait_for(done.wait(), 60)

    async def settle(self):
        """Wait for the work that the keys caused, never for a time."""
        for _ in range(2):
            await self.drained()
            await self.until(lambda: self.session.idle and not self.session.type_ahead.dropping)
            await self.pilot.pause(0)
        if self.session.feedback.failures:
            raise self.session.feedback.failures[0]

    async def until(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not condition():
            if self.session.feedback.failures:
                raise self.session.feedback.failures[0]
            assert time.monotonic() < deadline, self.screen
            await asyncio.sleep(0.01)

    async def sees(self, text):
        await self.until(lambda: text in self.screen)

    async def go_to(self, wanted):
        """Put the cursor on the entry with that id, or with those words in its text."""
        for row in range(self.tab.rows.count):
            entry = self.tab.entry_at(row)
            if entry and (entry.id == wanted or wanted in entry.text):
                self.tab.rows.move_to(row)
                await self.settle()
                return entry
        raise AssertionError(f"{wanted} is not listed:\n{self.screen}")

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def screen(self):
        return "\n".join(self.lines)

    @property
    def status(self):
        return " ".join(self.main.status.render().plain.split())

    @property
    def footer(self):
        return self.lines[-1]


@asynccontextmanager
async def running(size=(120, 36), demo=False, app_class=MemoApp, **options):
    with Workspace.open(actor=PERSON, live=True, **options) as workspace:
        app = app_class(workspace, demo=demo)
        async with app.run_test(size=size, notifications=True) as pilot:
            person = Person(app, pilot)
            await person.settle()
            yield person
