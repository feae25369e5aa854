"""The write queue runs writes in order, off the UI thread, and remembers what was refused."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress

from memo_tui.model import Entry, Receipt, Refusal
from memo_tui.tui import outcomes
from memo_tui.tui.entry_key import EntryKey, key_of
from memo_tui.tui.feedback import Feedback
from memo_tui.tui.jobs import Jobs
from memo_tui.tui.outcomes import Outcome

WRITES = "writes"
SLOW_WRITE_SECONDS = 0.5


class WriteQueue:
    def __init__(
        self,
        jobs: Jobs,
        feedback: Feedback,
        stop: threading.Event,
        *,
        refresh: Callable[[], object],
        finished: Callable[[], None],
    ) -> None:
        self._jobs, self._feedback, self._stop = jobs, feedback, stop
        self._refresh, self._finished = refresh, finished
        self.asked = 0  # the number of the newest write, which has finished once `done` reaches it
        self.done = 0
        self.refusals: dict[EntryKey, Refusal] = {}
        self.refused_fixes: dict[str, Refusal] = {}  # by the finding's id
        self.unreported: list[Refusal] = []  # refused too late to be shown
        self.override: Callable[[], None] | None = None  # repeats the last write, allowing a secret
        self._leaving: dict[EntryKey, int] = {}

    def is_leaving(self, entry: Entry, writes_seen: int) -> bool:
        """Tell whether a write that takes this entry away is newer than what a list has read."""
        return self._leaving.get(key_of(entry), 0) > writes_seen

    def add(
        self,
        work: Callable[[], Outcome],
        *,
        on: Sequence[Entry] = (),
        leaving: bool = False,
        undoable: bool = True,
        refused: Callable[[Refusal], str | None] | None = None,
    ) -> None:
        """Queue a write on those entries. `refused` may return a hint that names the way out."""
        self.asked += 1
        self.override = None
        for entry in on:
            self.refusals.pop(key_of(entry), None)
            if leaving:
                self._leaving[key_of(entry)] = self.asked

        def run() -> tuple[list[Receipt], Refusal | None]:
            receipts, refusal = outcomes.of(work, self._feedback.failures.append)
            if refusal:
                self.unreported.append(refusal)
                with suppress(Refusal):
                    self._refresh()  # so that the list shows what the refusal speaks of
            self.done += 1
            return receipts, refusal

        def finish(outcome: tuple[list[Receipt], Refusal | None]) -> None:
            receipts, refusal = outcome
            self._report_if_slow()
            if refusal is None:
                self._finished()
                self._feedback.say(*outcomes.summary(receipts, undoable))
                return
            if not self._stop.is_set():  # else it would be on screen for only a moment
                self.unreported.remove(refusal)
            for entry in [refusal.entry] if refusal.entry else on[len(receipts) :][:1]:
                self.refusals[key_of(entry)] = refusal
            self._finished()
            earlier = f"{len(receipts)} done, then stopped: " if receipts else ""
            self._feedback.say(earlier + refusal.message, "refused", (refused and refused(refusal)) or "")

        self._jobs.in_order(WRITES, run, finish)
        self._report_if_slow()

    def _report_if_slow(self) -> None:
        done = self.done

        def check() -> None:
            if self.done == done and self._feedback.said.tone != "working":
                queued = self.asked - done
                what = "write" if queued == 1 else f"make {queued:,} changes"
                self._feedback.say(f"Waiting to {what}… a long batch, or another program's lock", "working")

        if done < self.asked:
            self._feedback.app.set_timer(SLOW_WRITE_SECONDS, check)
