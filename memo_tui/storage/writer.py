"""The writer makes a change whole or not at all, and settles a crashed one at the next start."""

import atexit
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from memo_tui.model import Code, Commit, Lock, Refusal, Store, Write
from memo_tui.storage import commits, intent, recovery, steps
from memo_tui.storage.atomic import PRIVATE, remove_leftovers
from memo_tui.storage.drain import Drain
from memo_tui.storage.intent import Intent, Progress
from memo_tui.storage.journal import Journal, Record
from memo_tui.storage.state import refuse_os_errors, state_lock
from memo_tui.storage.store_locks import Hold, store_locks

Step = Write | Commit
_ATTEMPTS = 20


class Writer:
    def __init__(self, data_dir: str, rescued_dir: str, locks_of: Callable[[Store], Sequence[Lock]]) -> None:
        self.journal = Journal(data_dir)
        self.drain = Drain(data_dir, rescued_dir)
        self._data_dir = data_dir
        self._locks_of = locks_of
        atexit.register(self.drain.close)

    def close(self) -> None:
        self.drain.close()
        atexit.unregister(self.drain.close)

    @contextmanager
    def session(self) -> Iterator[Hold]:
        """Hold our lock, and yield a function that adds stores' locks until the session ends.

        Call `recover` first, under the same lock.
        """
        with state_lock(self._data_dir), store_locks(self._data_dir) as hold:
            yield hold

    def apply(self, record: Record, planned: Sequence[Step]) -> None:
        """Make and journal a change, inside a session.

        Raise `steps.Outdated` when nothing was written and planning again may help.
        """
        planned = tuple(map(self._private_if_ours, planned))
        for step in planned:
            if isinstance(step, Write):
                steps.ensure_writable(step)
        repositories = {step.repository for step in planned if isinstance(step, Commit)}
        change = Intent(
            record, planned, {repository: commits.head(repository) for repository in repositories}
        )
        with intent.begun(self._data_dir, change) as progress:
            refusal = self._advance(change, [], progress)
            # The change is made even if this fails, and the intent that stays gets it journalled later.
            with suppress(OSError):
                if not refusal:
                    self.journal.append(record)
                progress.settled = True
        if refusal:
            raise refusal

    def recover(self, wait: float | None = None) -> str | None:
        """Clean up after a crash, and say what became of its change. The caller holds our lock."""
        self.drain.adopt()
        with store_locks(self._data_dir, wait) as hold, intent.resumed(self._data_dir, wait) as found:
            if found is None:
                return None
            change, progress = found
            outcome = None
            if all(record.id != change.record.id for record in self.journal.records()):
                try:
                    for part in change.record.parts:
                        hold(self._locks_of(part.store))
                except Refusal as refusal:
                    message = f"An interrupted {change.record.action} comes first. {refusal.message}"
                    raise Refusal(message, code=refusal.code) from None
                outcome = self._settle(change, progress)
            progress.settled = True
            return outcome

    def _settle(self, change: Intent, progress: Progress) -> str:
        done = list(change.steps[: self._steps_made(change, progress)])
        given_up = f"An interrupted {change.record.action} was given up"
        if change.steps and not done:  # nobody was told that it worked, and its plan may be days old
            self._roll_back(change, done, progress)
            return f"{given_up}; nothing was changed"
        if overtaken := recovery.overtaken(change.steps, len(done), self._data_dir):
            return f"{given_up}: {self._give_up(change, done, progress, overtaken).message}"
        if refusal := self._advance(change, done, progress):
            return f"{given_up}: {refusal.message}"
        with refuse_os_errors(self.journal.path):
            self.journal.append(change.record)
        return f"Completed after an interruption: {change.record.message}"

    def _steps_made(self, change: Intent, progress: Progress) -> int:
        """Clear away what the step that was under way has left, and find out whether it happened."""
        for step in change.steps:
            if isinstance(step, Write):
                remove_leftovers(os.path.realpath(step.path))
        if progress.git_since:
            for repository in change.heads:
                commits.clear_dead_locks(repository, progress.git_since)
            progress.note(progress.made, in_git=True)
            commits.unstage([s for s in change.steps if isinstance(s, Commit)], progress.descriptor)
        for step in change.steps[progress.made : progress.made + 1]:
            if isinstance(step, Commit):
                return progress.made + commits.was_made(step, change.heads[step.repository])
            return progress.made + self._got_through(step)
        return len(change.steps)

    def _got_through(self, step: Write) -> bool:
        with refuse_os_errors(step.path):
            recovery.tidy(step, self.drain)
        return recovery.happened(step)

    def _advance(self, change: Intent, done: list[Step], progress: Progress) -> Refusal | None:
        """Make the remaining steps. If one is refused, take back the others and return why."""
        try:
            for step in change.steps[len(done) :]:
                progress.note(len(done), in_git=isinstance(step, Commit))
                if isinstance(step, Commit):
                    with refuse_os_errors(step.repository):
                        commits.commit(step, progress.descriptor)
                    done.append(step)
                else:
                    done.append(self._write(step, insist=bool(done)))
        except Refusal as refusal:
            return self._give_up(change, done, progress, refusal)
        return None

    def _give_up(self, change: Intent, done: list[Step], progress: Progress, cause: Refusal) -> Refusal:
        try:
            failed = change.steps[len(done)]  # a write that the system refused may be partly made
            if cause.code == Code.UNWRITABLE and isinstance(failed, Write) and self._got_through(failed):
                done.append(failed)
            self._roll_back(change, done, progress)
        except Refusal as refusal:
            if refusal.code == Code.UNWRITABLE:  # the intent stays
                message = f"{cause.message}. The {change.record.action} is half made until memo next starts"
                raise Refusal(message, code=Code.UNWRITABLE) from None
            # Additions come first, so even a half-made change has lost nothing.
            return Refusal(f"{cause.message}. Part of it stays, because {refusal.message}")
        return cause

    def _write(self, step: Write, *, insist: bool, undoing: bool = False) -> Write:
        """Make one write.

        With `insist` it adapts to other lines having changed, since it is too late to plan again.
        """
        with refuse_os_errors(step.path):
            for _ in range(_ATTEMPTS if insist else 0):
                with suppress(steps.Outdated):
                    step = steps.replanned(step)
                    steps.carry_out(step, self.drain, undoing=undoing)
                    return step
            steps.carry_out(step, self.drain, undoing=undoing)
            return step

    def _roll_back(self, change: Intent, done: Sequence[Step], progress: Progress) -> None:
        for number, step in reversed(list(enumerate(done))):
            if isinstance(step, Write) and recovery.happened(step):
                progress.note(number)
                self._write(steps.inverse(step), insist=True, undoing=True)
            elif isinstance(step, Write):
                recovery.ensure_nothing_removed(step)
        for step in change.steps:
            if isinstance(step, Commit):
                progress.note(0, in_git=True)
                with refuse_os_errors(step.repository):
                    commits.take_back(step, change.heads[step.repository], progress.descriptor)

    def _private_if_ours(self, step: Step) -> Step:
        ours = isinstance(step, Write) and step.path.startswith(self._data_dir + os.sep)
        return step._replace(mode=PRIVATE) if ours and isinstance(step, Write) else step
