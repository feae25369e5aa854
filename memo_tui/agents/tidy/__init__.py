"""This package has the person's own agent read their memories, and queues the changes that it proposes."""

import json
from collections import Counter
from collections.abc import Callable

from memo_tui.agents.tidy.batches import batches_of, is_worth_reading
from memo_tui.agents.tidy.judges import judges
from memo_tui.agents.tidy.run import Tidier, answered_hashes, hashes_of, request_for
from memo_tui.core.catalog import Catalog, Progress
from memo_tui.core.runner import ChangeRunner
from memo_tui.loading import tokens
from memo_tui.model import Batch, Entry, Flag, Judge, Tidied, TidyPlan
from memo_tui.review.inbox import Review
from memo_tui.text.display import plural

REQUEST_CHARACTERS = 80_000


class Tidy:
    """This service says what a tidy-up would send, and carries it out."""

    def __init__(self, catalog: Catalog, runner: ChangeRunner, review: Review) -> None:
        self._catalog = catalog
        self._runner = runner
        self._review = review

    def judges(self) -> list[Judge]:
        """List who can be asked: the person's `judge_command`, or else the installed agents."""
        return judges(self._catalog.environment)

    def plan(self) -> TidyPlan:
        """Choose what to send. Nothing is sent or written."""
        readable = self._readable()
        sent = [entry for entry in readable if not entry.owner and Flag.SECRET not in entry.flags]
        done = answered_hashes(self._catalog)
        every = batches_of(sent, REQUEST_CHARACTERS)
        answered = tuple(batch for batch in every if done >= hashes_of(batch))
        batches = tuple(batch for batch in every if not done >= hashes_of(batch))
        going = Counter(path for path, _ in {(e.path, e.id) for batch in batches for e in batch.entries})
        size = sum(tokens.estimate(json.dumps(request_for(batch), ensure_ascii=False)) for batch in batches)
        summary = (
            f"{plural(going.total(), 'memory', 'memories')} from {plural(len(going), 'file')}, "
            f"in {plural(len(batches), 'request')} of about {round(size, -2):,} tokens in all"
        )
        private = sum(bool(entry.owner) for entry in readable)
        counts = ((len(readable) - len(sent) - private, "with a secret"), (private, "private to one agent"))
        held = [f"{plural(count, 'memory', 'memories')} {why}" for count, why in counts if count]
        notes = [f"Not sent: {', '.join([*held, 'dated logs'])}, and what waits in Review."]
        notes += [f"An earlier run got {len(answered)} of {len(every)} requests answered."] * bool(answered)
        by_size = sorted(going.items(), key=lambda item: (-item[1], item[0]))
        return TidyPlan(batches, answered, summary, tuple(by_size), tuple(notes))

    @staticmethod
    def request(batch: Batch) -> dict[str, object]:
        return request_for(batch)

    def run(
        self,
        plan: TidyPlan,
        judge: Judge,
        progress: Progress | None = None,
        stopped: Callable[[], bool] = bool,
    ) -> Tidied:
        """Send the plan's requests, and queue the proposed changes. `progress` counts requests."""
        return Tidier(self._catalog, self._runner, self._review, judge).run(plan, progress, stopped)

    def pages(self, characters: int) -> list[Batch]:
        """Cut the memories that the calling agent may tidy into pages of that size."""
        return batches_of([entry for entry in self._readable() if Flag.SECRET not in entry.flags], characters)

    def _readable(self) -> list[Entry]:
        return [entry for entry in self._catalog.entries() if is_worth_reading(entry)]
