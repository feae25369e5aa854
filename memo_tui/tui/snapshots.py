"""Snapshots reads the stores off the UI thread, and again whenever a file changes."""

import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from memo_tui import clock
from memo_tui.model import Code, Entry, Finding, Problem, Refusal, SectionCount, Store
from memo_tui.tui.arrivals import Arrivals
from memo_tui.tui.entry_key import EntryKey
from memo_tui.tui.feedback import Feedback
from memo_tui.tui.jobs import Jobs
from memo_tui.tui.outcomes import attempt
from memo_tui.tui.write_queue import WRITES, WriteQueue
from memo_tui.workspace import Workspace

FIRST_LOOK_SECONDS = 0.15  # the first frame waits this long for its content, rather than be drawn twice


class Snapshot(NamedTuple):
    waiting: Sequence[Entry] = ()
    shelves: Sequence[SectionCount] = ()
    stores: Sequence[Store] = ()
    problems: Sequence[Problem] = ()
    unseen: int = 0
    writes: int = 0  # how many of our writes had finished when it was read
    gone: Sequence[EntryKey] = ()  # refused entries that no store holds any more
    version: object = None  # differs when a file or the day has changed

    @property
    def stored(self) -> int:
        return sum(shelf.count for shelf in self.shelves)


class Snapshots:
    def __init__(
        self,
        workspace: Workspace,
        jobs: Jobs,
        feedback: Feedback,
        writes: WriteQueue,
        arrivals: Arrivals,
        stop: threading.Event,
    ) -> None:
        self._workspace, self._jobs, self._feedback = workspace, jobs, feedback
        self._writes, self._arrivals, self._stop = writes, arrivals, stop
        self.latest = Snapshot()
        self._view = workspace.catalog.environment.all_projects  # in which arrivals were last counted
        self.findings: Sequence[Finding] | None = None
        self.findings_writes = 0  # how many writes had finished when they were looked for
        self.loaded = False
        self.live = False
        self.on_reload: Callable[[], None] = lambda: None
        self.on_live: Callable[[], None] = lambda: None
        self._watcher: threading.Thread | None = None

    def start(self) -> None:
        ready: list[Snapshot] = []

        def first_look() -> None:
            self._workspace.catalog.refresh(progress=self._feedback.progress("Indexing"))
            ready.append(self._read(first=True))

        def show(_: object = None) -> None:
            if ready:
                self._show(ready.pop())

        self._jobs.in_order("snapshot", first_look, show)
        self._jobs.wait("snapshot", FIRST_LOOK_SECONDS)
        show()

    def go_live(self) -> None:
        """Start the work that could wait for the first frame: recovery, a full read and the watcher."""
        self._jobs.in_order(WRITES, self._workspace.recover, self._recovered)
        self.reload()
        self.watch()
        self.on_live()

    def watch(self) -> None:
        def run() -> None:
            try:
                self._workspace.watch(lambda: self._feedback.post(self.reload), self._stop)
            except Exception as error:
                self.live = False
                self._feedback.post(partial(self._feedback.fail, error))
                self._feedback.post(self.reload)

        if not (self._watcher and self._watcher.is_alive()):
            self.live = True
            self._watcher = threading.Thread(target=run, name="watcher", daemon=True)
            self._watcher.start()

    def reload(self) -> None:
        self._jobs.latest("snapshot", self._read, self._show)

    def change_view(self, work: Callable[[], str]) -> None:
        """Change what is in view, after the writes that are queued. What comes into view is no arrival."""

        def run() -> tuple[str, Sequence[Entry]]:
            return work(), self._workspace.catalog.waiting()

        def report(outcome: tuple[str, Sequence[Entry]]) -> None:
            self._arrivals.ignore(outcome[1])
            self._view = self._workspace.catalog.environment.all_projects
            self._feedback.say(outcome[0])
            self.reload()

        self._jobs.in_order(WRITES, run, report)

    def _read(self, *, first: bool = False) -> Snapshot:
        workspace, writes = self._workspace, self._writes.done
        version = workspace.catalog.changes, clock.today()
        return Snapshot(
            workspace.catalog.waiting(),
            workspace.catalog.shelves(),
            workspace.catalog.existing_stores(),
            workspace.catalog.problems(),
            0 if first else workspace.history.unseen(),  # the journal can wait for the first frame
            writes,
            [key for key in list(self._writes.refusals) if self._is_gone(key)],
            version,
        )

    def _is_gone(self, key: EntryKey) -> bool:
        found = attempt(partial(self._workspace.catalog.resolve, key[1]))
        if isinstance(found, Refusal):
            return found.code == Code.UNKNOWN_ID
        return not (found.is_stored or found.actions)

    def waiting(self) -> list[Entry]:
        """Return the waiting items, without those that a key has already decided."""
        return [
            entry for entry in self.latest.waiting if not self._writes.is_leaving(entry, self.latest.writes)
        ]

    def _show(self, snapshot: Snapshot) -> None:
        # The watcher can bring a snapshot of another view before the change of view has reported.
        if self.loaded and self._view == self._workspace.catalog.environment.all_projects:
            self._arrivals.announce(snapshot.waiting)
        else:
            self._arrivals.ignore(snapshot.waiting)
        for key in snapshot.gone:
            self._writes.refusals.pop(key, None)
        self.latest, self.loaded = snapshot, True
        self.on_reload()

    def _recovered(self, message: str | None) -> None:
        if message:
            self._feedback.say(message, "warning")
            self.reload()

    def wait_for_watcher(self, seconds: float) -> None:
        if self._watcher:
            self._watcher.join(seconds)
