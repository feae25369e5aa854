"""A clean-up lasts from the first fix until the app ends, and keeps count of what it has saved."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from memo_tui.tui.session import Session
from memo_tui.tui.write_queue import WRITES

if TYPE_CHECKING:
    from memo_tui.workspace import Savings


class CleanUp:
    def __init__(self, session: Session, show: Callable[[Sequence[str]], None]) -> None:
        self._session, self._show = session, show
        self._begun = False
        self._savings: Savings | None = None
        self._measured: object = None

    def begin(self) -> None:
        """Note what the agents load, ahead of the next write."""

        def note() -> None:
            self._savings = self._session.workspace.health.savings()

        if not self._begun:
            self._begun = True
            self._session.jobs.in_order(WRITES, note, lambda _: None)

    def measure(self) -> None:
        snapshot = self._session.snapshots.latest
        if self._savings and snapshot is not self._measured:
            self._measured = snapshot
            self._session.jobs.latest("savings", self._savings.report, self._show)
