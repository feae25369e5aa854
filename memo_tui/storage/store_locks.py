"""This module takes the stores' locks for one change, and remembers them through a crash."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

from memo_tui.model import Lock
from memo_tui.storage import UNFINISHED, locks
from memo_tui.storage.atomic import remove_leftovers
from memo_tui.storage.state import is_interrupted, read_state, refuse_os_errors, remove_state, write_state

Hold = Callable[[Sequence[Lock]], None]
_CREATED = f"{UNFINISHED}/locks"


@contextmanager
def store_locks(data_dir: str, wait: float | None = None) -> Iterator[Hold]:
    """Yield a function that takes stores' locks until the block ends. The caller holds our own lock.

    Those that a crash left count as taken, so their tools stay out until its change is settled.
    """
    created = [Lock(path, True, content) for path, content in read_state(data_dir, _CREATED) or ()]
    held: set[str] = set()

    def hold(wanted: Sequence[Lock]) -> None:
        for lock in wanted:
            if lock.path in held:
                continue
            if lock.created and lock not in created:  # noted first, so that we know it again after a crash
                created.append(lock)
                write_state(data_dir, _CREATED, [(one.path, one.content) for one in created])
            with refuse_os_errors(lock.path):
                stack.enter_context(
                    locks.created_lock(lock, wait) if lock.created else locks.file_lock(lock.path, wait)
                )
            held.add(lock.path)

    try:
        with ExitStack() as stack:
            for lock in created:
                remove_leftovers(lock.path)
            hold([lock for lock in created if locks.is_ours(lock)])
            yield hold
    finally:
        if not (is_interrupted() or any(map(locks.is_ours, created))):
            remove_state(data_dir, _CREATED)
