"""The surroundings are what Review tells besides its items. They are read after the frame is drawn."""

from collections.abc import Callable, Mapping, Sequence

from memo_tui.model import ALWAYS
from memo_tui.tui.session import Session
from memo_tui.tui.views.empty_inbox import Cost


class Surroundings:
    def __init__(self, session: Session, learnt: Callable[[], None]) -> None:
        self._session, self._learnt = session, learnt
        self.costs: Sequence[Cost] = ()
        self.has_transcripts = False
        self._counts: dict[bool, Mapping[str, int]] = {}  # under whether all projects were in view
        self._costs_of: object = None

    @property
    def elsewhere(self) -> Mapping[str, int] | None:
        """Return how many items wait in each project that is out of view, or None until that is known."""
        return self._counts.get(self._session.workspace.catalog.environment.all_projects)

    def look(self) -> None:
        if self._session.snapshots.loaded:
            self._session.feedback.after_painting(self._look)

    def _look(self) -> None:
        session, latest = self._session, self._session.snapshots.latest
        session.jobs.latest("elsewhere", self._count, self._keep_counts)
        if not latest.waiting and self._costs_of != (latest.shelves, latest.writes):
            self._costs_of = latest.shelves, latest.writes
            session.jobs.latest("costs", self._measure, self._keep_costs)

    def _count(self) -> dict[bool, Mapping[str, int]]:
        workspace = self._session.workspace
        return {workspace.catalog.environment.all_projects: workspace.elsewhere()}

    def _keep_counts(self, counts: dict[bool, Mapping[str, int]]) -> None:
        if counts != self._counts:
            self._counts = counts
            self._learnt()

    def _measure(self) -> tuple[Sequence[Cost], bool]:
        agents, costs = self._session.workspace.agents, []
        for context in agents.contexts():
            files = [file for file in context.files if file.loads == ALWAYS]
            cut = sum(file.cut_line is not None for file in files)
            costs.append(Cost(context.name, len(files), sum(file.tokens for file in files), cut))
        return sorted(costs, key=lambda cost: -cost.tokens), agents.has_transcripts()

    def _keep_costs(self, found: tuple[Sequence[Cost], bool]) -> None:
        self.costs, self.has_transcripts = found
        self._learnt()
