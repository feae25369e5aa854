"""This module fetches the search model and embeds the memories, while the app stays in use."""

import time
from collections.abc import Callable
from functools import partial

from memo_tui.tui.feedback import Feedback
from memo_tui.tui.hints import worded
from memo_tui.tui.jobs import Jobs
from memo_tui.tui.outcomes import Said
from memo_tui.workspace import Workspace

QUIET_SECONDS = 0.4  # between two lines of progress, and before the first
READING_SECONDS = 6  # that another message keeps the status line


class ModelFetch:
    def __init__(
        self, workspace: Workspace, jobs: Jobs, feedback: Feedback, ready: Callable[[], None]
    ) -> None:
        self._workspace, self._jobs, self._feedback, self._ready = workspace, jobs, feedback, ready
        self._reported_at = 0.0
        self._worked = False
        self._own: Said | None = None
        self._other: tuple[Said | None, float] = None, 0.0

    def start(self) -> None:
        self._reported_at = time.monotonic()
        self._jobs.in_order(
            "model", partial(self._workspace.catalog.prepare_meaning, self._report), self._end
        )

    def _report(self, progress: str) -> None:
        self._worked = True
        if time.monotonic() - self._reported_at >= QUIET_SECONDS:
            self._reported_at = time.monotonic()
            self._feedback.post(partial(self._show, progress))

    def _show(self, progress: str) -> None:
        said = self._feedback.said
        if said.text and said is not self._own:
            if said is not self._other[0]:
                self._other = said, time.monotonic()
            if said.tone == "refused" or time.monotonic() - self._other[1] < READING_SECONDS:
                return
        self._feedback.say(progress, "working")
        self._own = self._feedback.said

    def _end(self, notice: str | None) -> None:
        if notice:
            self._feedback.say(worded(notice), "warning")
        elif self._feedback.said is self._own:
            self._feedback.say("")
        if self._worked:  # a search that is on the screen may find more now
            self._ready()
