"""The session builds the parts that the tabs share, and gives each what it uses."""

import asyncio
import threading
from collections.abc import Callable
from typing import TypeVar

from textual.app import App

from memo_tui.text.display import one_line
from memo_tui.tui.arrivals import Arrivals
from memo_tui.tui.drafts import Drafts
from memo_tui.tui.feedback import Feedback
from memo_tui.tui.jobs import Jobs
from memo_tui.tui.model_fetch import ModelFetch
from memo_tui.tui.outcomes import Tone
from memo_tui.tui.snapshots import Snapshots
from memo_tui.tui.type_ahead import TypeAhead
from memo_tui.tui.write_queue import WRITES, WriteQueue
from memo_tui.workspace import Workspace

T = TypeVar("T")


class Session:
    def __init__(self, app: App[None], workspace: Workspace) -> None:
        self.app = app
        self.workspace = workspace
        self.stop = threading.Event()
        self.feedback = feedback = Feedback(app)
        self.jobs = Jobs(feedback.post, feedback.fail)
        self.writes = WriteQueue(
            self.jobs, feedback, self.stop, refresh=workspace.catalog.refresh, finished=self._written
        )
        self.arrivals = Arrivals(app, self._undoing)
        self.snapshots = Snapshots(workspace, self.jobs, feedback, self.writes, self.arrivals, self.stop)
        self.snapshots.on_live = ModelFetch(workspace, self.jobs, feedback, self.snapshots.reload).start
        self.drafts = Drafts(lambda text: workspace.memories.keep_unsaved(text))
        self.type_ahead = TypeAhead()
        self.keys_pressed = 0
        self.undone_at: int | None = None  # `keys_pressed` when undo or redo was last asked for

    @property
    def idle(self) -> bool:
        return self.snapshots.loaded and self.jobs.idle and self.feedback.idle

    @property
    def refused(self) -> int:
        refused = self.writes.refused_fixes
        fixes = refused and [one for one in self.snapshots.findings or () if one.id in refused]
        return len(self.writes.refusals) + len(fixes)

    def say(self, text: str, tone: Tone = "info", hint: str = "") -> None:
        self.feedback.say(text, tone, hint)

    async def ask(self, work: Callable[[], T]) -> T:
        """Run a quick read that a key needs before it can go on. Later keys keep their turn meanwhile."""
        return await asyncio.to_thread(work)

    def exit_messages(self) -> list[str]:
        """Return the lines to print after quitting: late refusals, and where unsaved text went."""
        refusals = [one_line(refusal.message) for refusal in self.writes.unreported]
        return [f"memo: {line}" for line in (*refusals, *self.drafts.put_away())]

    def close(self) -> None:
        """Wait for every write, and give reads a moment, since the workspace closes next."""
        self.stop.set()
        self.jobs.wait(WRITES)
        self.workspace.catalog.close()  # which ends a download and the embedding
        self.jobs.wait(timeout=2)
        self.snapshots.wait_for_watcher(2)

    def _written(self) -> None:
        self.snapshots.reload()

    def _undoing(self) -> bool:
        return self.undone_at == self.keys_pressed and self.snapshots.latest.writes < self.writes.asked
