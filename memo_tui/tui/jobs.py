"""Jobs runs disk, git and index work off the UI thread.

These are plain threads because Textual's workers give no order, and keep the process alive while a long read
finishes.
"""

import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")
Job = Callable[[], None]


class Jobs:
    """This class runs work in named lanes and hands each outcome to the UI thread through `post`."""

    def __init__(self, post: Callable[[Job], object], failed: Callable[[Exception], None]) -> None:
        self._post = post
        self._failed = failed
        self._changed = threading.Condition()
        self._queues: dict[str, deque[Job]] = {}
        self._threads: dict[str, int] = {}
        self._asked = 0
        self._delivered: dict[str, int] = {}
        self._undelivered = 0

    @property
    def idle(self) -> bool:
        with self._changed:
            return not self._undelivered and not any(self._threads.values())

    def busy(self, lane: str) -> bool:
        with self._changed:
            return bool(self._threads.get(lane))

    def in_order(self, lane: str, work: Callable[[], T], deliver: Callable[[T], object]) -> None:
        """Run after everything that is already in the lane."""
        self._submit(lane, work, deliver, replace=False, threads=1)

    def latest(
        self, lane: str, work: Callable[[], T], deliver: Callable[[T], object], *, threads: int = 1
    ) -> None:
        """Take the place of whatever has not started. An outcome older than one delivered is dropped."""
        self._submit(lane, work, deliver, replace=True, threads=threads)

    def forget(self, lane: str) -> None:
        """Drop the outcomes of everything that was asked of a lane so far."""
        self._delivered[lane] = self._asked

    def wait(self, lane: str | None = None, timeout: float | None = None) -> None:
        """Block until one lane, or every lane, has nothing left to run."""

        def finished() -> bool:
            return not (self._threads.get(lane) if lane else any(self._threads.values()))

        with self._changed:
            self._changed.wait_for(finished, timeout)

    def _submit(
        self, lane: str, work: Callable[[], T], deliver: Callable[[T], object], *, replace: bool, threads: int
    ) -> None:
        self._asked += 1
        number = self._asked

        def hand_to_ui(receive: Callable[[Any], object], outcome: object) -> None:
            try:
                if number > self._delivered.get(lane, 0):
                    self._delivered[lane] = number
                    receive(outcome)
            finally:
                with self._changed:
                    self._undelivered -= 1

        def job() -> None:
            receive: Callable[[Any], object] = deliver
            outcome: object
            try:
                outcome = work()
            except Exception as error:
                receive, outcome = self._failed, error
            with self._changed:
                self._undelivered += 1
            self._post(lambda: hand_to_ui(receive, outcome))

        with self._changed:
            queue = self._queues.setdefault(lane, deque())
            if replace:
                queue.clear()
            queue.append(job)
            if self._threads.get(lane, 0) < threads:
                self._threads[lane] = self._threads.get(lane, 0) + 1
                threading.Thread(target=self._drain, args=(lane,), name=lane, daemon=True).start()

    def _drain(self, lane: str) -> None:
        while True:
            with self._changed:
                if not self._queues[lane]:
                    self._threads[lane] -= 1
                    self._changed.notify_all()
                    return
                job = self._queues[lane].popleft()
            job()


def throttled(report: Callable[[int, int], object], every: float = 0.1) -> Callable[[int, int], None]:
    """Wrap a progress callback so that it reports nothing for quick work, and then only now and then."""
    last = time.monotonic()

    def progress(done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last >= every:
            last = time.monotonic()
            report(done, total)

    return progress
