"""The one writer. A change is made whole or not at all, and the next session completes a crashed one."""

import atexit
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

from memo_tui.model import Commit, Lock, Refusal, Store, Write
from memo_tui.storage import commits, intent, locks, steps
from memo_tui.storage.drain import Drain
from memo_tui.storage.intent import Intent
from memo_tui.storage.journal import Journal, Record
from memo_tui.storage.replace import remove_leftovers
from memo_tui.storage.state import (
    PRIVATE,
    explained,
    read_state,
    remove_state,
    state_lock,
    state_path,
    write_state,
)

Hold = Callable[[Sequence[Lock]], None]
Step = Write | Commit
_CREATED_LOCKS = "created-locks"
_ATTEMPTS = 5


class Writer:
    def __init__(self, data_dir: str, rescued_dir: str, locks_of: Callable[[Store], Sequence[Lock]]) -> None:
        self.journal = Journal(data_dir)
        self._data_dir = data_dir
        self._locks_of = locks_of
        self._drain = Drain(rescued_dir)
        atexit.register(self._drain.close)

    def close(self) -> None:
        self._drain.close()
        atexit.unregister(self._drain.close)

    @contextmanager
    def session(self) -> Iterator[Hold]:
        """Hold our lock, and yield a function that adds stores' locks until the session ends."""
        with state_lock(self._data_dir):
            self.recover()
            with self._holding() as hold:
                yield hold

    def apply(self, record: Record, planned: Sequence[Step]) -> None:
        """Inside a session. Raises `steps.Outdated` when nothing was written and planning again may help."""
        planned = tuple(map(self._private_if_ours, planned))
        for step in planned:
            if isinstance(step, Write):
                steps.ensure_writable(step)
        repositories = {step.repository for step in planned if isinstance(step, Commit)}
        heads = {repository: commits.head(repository) for repository in repositories}
        intent.save(self._data_dir, Intent(record, planned, heads, time.time()))
        done: list[Step] = []
        try:
            for step in planned:
                done.append(self._perform(step, insist=bool(done)))
        except Refusal as refusal:
            try:
                self._roll_back(done)
            except Refusal:
                raise Refusal(
                    f"{refusal.message}. The change is half made; the next one completes it"
                ) from None
            intent.clear(self._data_dir)
            raise
        try:
            self.journal.append(record)
        except OSError:
            return  # the change is made, and the intent that stays behind gets it journalled later
        intent.clear(self._data_dir)

    def recover(self) -> str | None:
        """Clean up after a crash, and say what was completed."""
        if not any(os.path.exists(state_path(self._data_dir, name)) for name in (_CREATED_LOCKS, "intent")):
            return None
        with state_lock(self._data_dir):
            for path, content in read_state(self._data_dir, _CREATED_LOCKS) or ():
                locks.remove_if_ours(Lock(path, True, content))
            remove_state(self._data_dir, _CREATED_LOCKS)
            found = intent.load(self._data_dir)
            outcome = None
            if found and all(record.id != found.record.id for record in self.journal.records()):
                with self._holding() as hold:
                    for part in found.record.parts:
                        hold(self._locks_of(part.store))
                    outcome = self._complete(found)
            intent.clear(self._data_dir)
            remove_leftovers(state_path(self._data_dir, "intent"))
            return outcome

    def _complete(self, found: Intent) -> str:
        for repository in found.heads:
            commits.clear_dead_locks(repository, found.started)
        for step in found.steps:
            if isinstance(step, Write):
                remove_leftovers(os.path.realpath(step.path))
        done = list(found.steps[: self._progress(found)])
        try:
            for step in found.steps[len(done) :]:
                done.append(self._perform(step, insist=True))
        except Refusal as refusal:
            with suppress(Refusal):  # additions come first, so even a half-made change has lost nothing
                self._roll_back(done)
            return f"An interrupted {found.record.action} was given up: {refusal.message}"
        commits.unstage([step for step in found.steps if isinstance(step, Commit)])
        self.journal.append(found.record)
        return f"Completed after an interruption: {found.record.message}"

    def _progress(self, found: Intent) -> int:
        """How many steps were made before the crash."""
        made = 0
        for number, step in enumerate(found.steps):
            if isinstance(step, Commit):
                if not commits.was_made(step, found.heads[step.repository]):
                    return number
                made = number + 1
            elif number >= made:
                shown = steps.latest_shown(found.steps, number)
                if shown is None:
                    return number
                made = shown + 1
        return len(found.steps)

    def _perform(self, step: Step, *, insist: bool) -> Step:
        """With `insist`, a write adapts to other lines having changed, since it is too late to plan again."""
        if isinstance(step, Commit):
            commits.commit(step)
            return step
        with explained(step.path):
            for _ in range(_ATTEMPTS if insist else 0):
                with suppress(steps.Outdated):
                    step = steps.replanned(step)
                    steps.carry_out(step, self._drain)
                    return step
            steps.carry_out(step, self._drain)
            return step

    def _roll_back(self, done: Sequence[Step]) -> None:
        for step in reversed(done):
            if isinstance(step, Write):
                self._perform(steps.inverse(step), insist=True)
        for step in done:
            if isinstance(step, Commit):
                subject = step.message.partition("\n")[0]
                with suppress(Refusal):  # the files are right even if git refuses this as well
                    commits.commit(step._replace(message=f"undo {subject}\n\naction: undo"))

    @contextmanager
    def _holding(self) -> Iterator[Hold]:
        held: set[str] = set()
        created: list[tuple[str, str]] = []

        def hold(wanted: Sequence[Lock]) -> None:
            for lock in wanted:
                if lock.path in held:
                    continue
                if lock.created:  # noted first, so that after a crash we know the lock is ours
                    created.append((lock.path, lock.content))
                    write_state(self._data_dir, _CREATED_LOCKS, created)
                with explained(lock.path):
                    stack.enter_context(
                        locks.created_lock(lock) if lock.created else locks.file_lock(lock.path)
                    )
                held.add(lock.path)

        try:
            with ExitStack() as stack:
                yield hold
        finally:
            if created:
                remove_state(self._data_dir, _CREATED_LOCKS)

    def _private_if_ours(self, step: Step) -> Step:
        ours = isinstance(step, Write) and step.path.startswith(self._data_dir + os.sep)
        return step._replace(mode=PRIVATE) if ours and isinstance(step, Write) else step
