"""The checkup looks for health findings: at once while Health is in view, else when things are quiet."""

from collections.abc import Callable, Sequence

from textual.timer import Timer

from memo_tui.model import Finding
from memo_tui.tui.session import Session
from memo_tui.tui.snapshots import Snapshot

QUIET_SECONDS = 1.0
MOST_ENTRIES_UNASKED = 5000  # above this, a count on a tab is not worth the time and the memory


class Checkup:
    def __init__(self, session: Session, checked: Callable[[], None]) -> None:
        self._session = session
        self._checked = checked
        self._stale = True
        self._timer: Timer | None = None
        self._checked_on: Snapshot | None = None

    def files_changed(self, *, wanted_now: bool) -> None:
        self._stale = True
        latest = self._session.snapshots.latest
        if self._timer:
            self._timer.stop()
        if wanted_now:
            self.run()
        elif latest.stored <= MOST_ENTRIES_UNASKED and latest != self._checked_on:  # an idle app rests
            self._timer = self._session.app.set_timer(QUIET_SECONDS, self.run)

    def run(self) -> None:
        session = self._session
        if self._stale and session.snapshots.loaded:
            self._stale, self._checked_on = False, session.snapshots.latest
            session.jobs.latest(
                "doctor", lambda: (session.writes.done, session.workspace.health.findings()), self._keep
            )

    def _keep(self, found: tuple[int, Sequence[Finding]]) -> None:
        self._session.snapshots.findings_writes, self._session.snapshots.findings = found
        self._checked()
