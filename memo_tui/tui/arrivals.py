"""Arrivals are the items that came into Review while the app was open. A toast announces them."""

import time
from collections.abc import Callable, Sequence

from textual.app import App

from memo_tui.model import Entry
from memo_tui.text.display import one_line
from memo_tui.tui.entry_key import EntryKey, key_of

TOAST_SECONDS = 4
TABS_WIDTH = 60  # the toast shares their line


class Arrivals:
    def __init__(self, app: App[None], undoing: Callable[[], bool]) -> None:
        self._app, self._undoing = app, undoing
        self.unvisited: set[EntryKey] = set()  # the cursor has not been on these yet
        self._known: set[EntryKey] = set()
        self._announced = (0, 0.0)  # the count on the toast, and when that goes

    def ignore(self, waiting: Sequence[Entry]) -> None:
        self._known.update(map(key_of, waiting))

    def announce(self, waiting: Sequence[Entry]) -> None:
        """Announce the new items, unless the person's own undo brought them back."""
        fresh = [entry for entry in waiting if key_of(entry) not in self._known]
        self.ignore(fresh)
        if fresh and not self._undoing():
            self.unvisited.update(map(key_of, fresh))
            self._toast(fresh)

    def _toast(self, fresh: Sequence[Entry]) -> None:
        earlier, until = self._announced
        count = len(fresh) + (earlier if time.monotonic() < until else 0)
        self._announced = count, time.monotonic() + TOAST_SECONDS
        text, room = f"{count:,} new in Review", self._app.size.width - TABS_WIDTH - 20
        if room >= 16:
            text += f": {one_line(fresh[0].text or fresh[0].before or fresh[0].kind, min(room, 60))}"
        self._app.clear_notifications()
        self._app.notify(text, markup=False, timeout=TOAST_SECONDS)
