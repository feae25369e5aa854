"""This module sends the requests of a tidy-up, and queues the changes that come back."""

import hashlib
import json
import os
from collections.abc import Callable, Mapping, Sequence
from importlib.resources import files

from memo_tui import clock
from memo_tui.agents.judge import TIDY_MARK, answer_of, objects_in
from memo_tui.analysis.secrets.scan import mask
from memo_tui.core.catalog import Catalog, Progress
from memo_tui.core.runner import ChangeRunner
from memo_tui.model import Batch, Code, Entry, Judge, Refusal, Tidied, TidyPlan, agent
from memo_tui.review.inbox import Review
from memo_tui.storage.atomic import PRIVATE, write_atomically
from memo_tui.storage.state import read_state, refuse_os_errors, write_state
from memo_tui.text.display import one_line, plural

TIMEOUT_SECONDS = 600  # a model may think for minutes about a full request
_STATE = "tidy"  # hashes of the memories that an unfinished run has had answered


def request_for(batch: Batch) -> dict[str, object]:
    instructions = files("memo_tui.agents.tidy").joinpath("instructions.txt").read_text("utf-8")
    return {
        "task": TIDY_MARK,
        "instructions": instructions.replace("{today}", str(clock.today())),
        "memories": list(batch.memories),
    }


class Tidier:
    """A tidier carries out one plan. It notes each answered request, so that the next run can go on."""

    def __init__(self, catalog: Catalog, runner: ChangeRunner, review: Review, judge: Judge) -> None:
        self._catalog = catalog
        self._runner = runner
        self._review = review
        self._judge = judge
        self._new: set[str | None] = set()
        self._known = 0
        self._dropped: list[str] = []

    def run(self, plan: TidyPlan, progress: Progress | None, stopped: Callable[[], bool]) -> Tidied:
        refusal, left = None, len(plan.batches)
        data_dir = self._catalog.environment.data_dir
        for number, batch in enumerate(plan.batches):
            if stopped():
                refusal = Refusal("Stopped", code=Code.STOPPED)
                break
            if progress:
                progress(number, len(plan.batches))
            try:
                self._queue(batch, objects_in(self._ask(batch, stopped), "old", self._judge))
            except Refusal as error:
                refusal = error
                if (
                    error.code == Code.MALFORMED
                ):  # one request that a model balks at must not hold up the rest
                    continue
                break
            left -= 1
            write_state(data_dir, _STATE, sorted(answered_hashes(self._catalog) | hashes_of(batch)))
        if not left:
            own = {name for batch in (*plan.batches, *plan.answered) for name in hashes_of(batch)}
            write_state(data_dir, _STATE, sorted(answered_hashes(self._catalog) - own))
        entries = [item for item in self._catalog.waiting() if item.id in self._new]
        counts = (
            f"{plural(len(entries), 'change')} to review" if entries else "No new change was proposed",
            self._known and f"{self._known:,} waiting or declined already",
            self._dropped and f"{plural(len(self._dropped), 'answer')} dropped",
            left and f"{plural(left, 'request')} left for the next run",
        )
        return Tidied(entries, "; ".join(count for count in counts if count), self._dropped, refusal)

    def _ask(self, batch: Batch, stopped: Callable[[], bool]) -> str:
        judge, environment = self._judge, self._catalog.environment
        folder = environment.home
        if not judge.is_configured:  # where no project's instructions, hooks or servers apply
            folder = os.path.join(environment.cache_dir, "judge")
            with refuse_os_errors(folder):
                os.makedirs(folder, mode=0o700, exist_ok=True)
                for name, text in judge.files.items():
                    write_atomically(os.path.join(folder, name), text.encode(), PRIVATE)
        return answer_of(judge, request_for(batch), folder, stopped, TIMEOUT_SECONDS)

    def _queue(self, batch: Batch, answers: Sequence[Mapping[str, object]]) -> None:
        with self._runner.group():
            for answer in answers:
                try:
                    self._propose(batch, answer)
                except Refusal as refusal:
                    if refusal.code in (Code.BUSY, Code.UNWRITABLE, Code.NEWER_FORMAT):
                        raise  # not the answer's fault, so the request is asked again
                    self._dropped.append(one_line(mask(refusal.message)))

    def _propose(self, batch: Batch, answer: Mapping[str, object]) -> None:
        name, old, new, reason = map(answer.get, ("id", "old", "new", "reason"))
        if not (isinstance(old, str) and isinstance(new, str) and isinstance(reason, str)):
            raise Refusal("One lacks its `old`, `new` or `reason`")
        # Two stores can use one id.
        named = sorted((e for e in batch.entries if e.id == name), key=lambda entry: old not in entry.text)
        if not named:
            raise Refusal(f"No memory of its request has the id {one_line(mask(str(name)), 40)!r}")
        author = agent(f"memo tidy ({os.path.basename(self._judge.command[0])})")
        receipt = self._review.propose_change(self._as_now(named[0]), old, new, reason, author)
        if receipt.event:
            self._new.add(receipt.id)
        else:
            self._known += 1

    def _as_now(self, sent: Entry) -> Entry:
        """Return the entry with what was changed in it while the agent read."""
        return next((entry for entry in self._catalog.index.find(sent.id) if entry.file == sent.file), sent)


def hashes_of(batch: Batch) -> set[str]:
    texts = (json.dumps(memory).encode() for memory in batch.memories)
    return {hashlib.blake2b(text, digest_size=6).hexdigest() for text in texts}


def answered_hashes(catalog: Catalog) -> set[str]:
    noted = read_state(catalog.environment.data_dir, _STATE)
    return set(map(str, noted)) if isinstance(noted, list) else set()
