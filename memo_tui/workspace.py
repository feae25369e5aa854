"""The workspace builds the services on first use and wires them together.

Each service is imported where it is built, so that a look-up loads no parser and nothing that writes.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import TYPE_CHECKING, Any, Self, TypeVar, cast

from memo_tui.config import Environment, load_environment
from memo_tui.core.catalog import Catalog, Progress
from memo_tui.model import SCRIPT, Entry, Refusal
from memo_tui.storage import has_unfinished
from memo_tui.stores.registry import AGENTS as AGENTS  # for the MCP server
from memo_tui.stores.registry import INSTRUCTIONS as INSTRUCTIONS  # for the front ends
from memo_tui.stores.registry import PENDING as PENDING

if TYPE_CHECKING:
    from memo_tui.agents import Agents
    from memo_tui.agents.comparison import Comparison as Comparison  # for the app
    from memo_tui.agents.tidy import Tidy
    from memo_tui.agents.trimming import Trim as Trim
    from memo_tui.core.finder import Finder
    from memo_tui.core.reports import Reports
    from memo_tui.core.runner import ChangeRunner
    from memo_tui.core.transaction import Transaction
    from memo_tui.daily_logs import DailyLogs
    from memo_tui.health import Health
    from memo_tui.health.fixes import Fixer
    from memo_tui.health.savings import Savings as Savings
    from memo_tui.history.events import History
    from memo_tui.history.purge import Purger
    from memo_tui.memories import Memories
    from memo_tui.model import Receipt
    from memo_tui.review.inbox import Review
    from memo_tui.review.outside import Outside

Service = TypeVar("Service")
_START_WAIT_SECONDS = 1.0  # for a store's lock; a look-up must not hang on another's work


def _once(build: Callable[[Workspace], Service]) -> Callable[[Workspace], Service]:
    """Build a service at its first use, under a lock, since threads must share one writer and observer."""
    name = build.__name__

    @wraps(build)
    def get(workspace: Workspace) -> Service:
        if name not in workspace._services:
            with workspace._building:
                if name not in workspace._services:
                    workspace._services[name] = build(workspace)
        return cast(Service, workspace._services[name])

    return get


class Workspace:
    """A workspace is every store around one working directory. It is safe to use from several threads."""

    def __init__(
        self, environment: Environment, actor: str, *, live: bool = False, progress: Progress | None = None
    ) -> None:
        self.catalog = Catalog(
            environment,
            actor,
            on_change=lambda: self._outside.observe(),
            extra_waiting=lambda: self._outside.waiting(),
            in_order=self._in_order,
            live=live,
            progress=progress,
        )
        self.recovered: str | None = None  # what became of an interrupted change that `open` found
        self._data_dir = environment.data_dir
        self._services: dict[str, Any] = {}
        self._building = threading.RLock()

    @classmethod
    def open(
        cls,
        folder: str | os.PathLike[str] | None = None,
        *,
        cwd: str | os.PathLike[str] | None = None,
        all_projects: bool = False,
        actor: str = SCRIPT,
        live: bool = False,
        progress: Progress | None = None,
    ) -> Self:
        """Discover stores, or open just `folder`.

        Each call checks the files first, unless `live`: then the caller runs `catalog.refresh` and `watch`.
        `progress(done, total)` is told about files as they are indexed.
        """
        environment = load_environment(
            None if cwd is None else os.fspath(cwd),
            only_folder=None if folder is None else os.fspath(folder),
            all_projects=all_projects,
        )
        workspace = cls(environment, actor, live=live, progress=progress)
        workspace._recover_at_start()
        return workspace

    def close(self) -> None:
        if "_runner" in self._services:
            self._runner.close()
        self.catalog.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def elsewhere(self) -> dict[str, int]:
        """Count the items that wait in each known project that is not in view. This loads no writer."""
        self.catalog.current()
        return self._outside.elsewhere()

    def watch(self, on_change: Callable[[], None], stop: threading.Event) -> None:
        """Block until `stop` is set; refresh and call `on_change` when a store or the journal changes."""
        from memo_tui.core.watch import watch

        watch(self.catalog, self._outside.next_due, self._outside.other_projects, on_change, stop)

    def recover(self) -> str | None:
        """Complete a change that a crash interrupted, and say so. Every write does this first."""
        outcome, self.recovered = self.recovered, None
        return (self._runner.recover() if has_unfinished(self._data_dir) else None) or outcome

    def _recover_at_start(self) -> None:
        """Recover even for a look-up, because a lock that a crash left would keep its store's tool out."""
        if has_unfinished(self._data_dir):
            from memo_tui.storage.state import state_lock

            # A living writer holds the lock. Any other obstacle is named by the next write.
            with suppress(Refusal), state_lock(self._data_dir, 0):
                self.recovered = self._runner.recover(wait=_START_WAIT_SECONDS)

    def preference(self, name: str) -> str | None:
        """Return a choice made in the app, such as its theme."""
        return self._preferences().get(name)

    def set_preference(self, name: str, value: str) -> None:
        from memo_tui.storage.state import write_state

        write_state(self._data_dir, "preferences", self._preferences() | {name: value})

    def _preferences(self) -> dict[str, str]:
        from memo_tui.storage.state import read_state

        saved = read_state(self._data_dir, "preferences")
        return saved if isinstance(saved, dict) else {}

    # The services that front ends call, besides `catalog`

    @property
    @_once
    def reports(self) -> Reports:
        from memo_tui.core.reports import Reports

        return Reports(self.catalog)

    @property
    @_once
    def finder(self) -> Finder:
        from memo_tui.core.finder import Finder

        return Finder(self.catalog, lambda: self.health.findings())

    @property
    @_once
    def memories(self) -> Memories:
        from memo_tui.memories import Memories

        return Memories(self.catalog, self._runner)

    @property
    @_once
    def review(self) -> Review:
        from memo_tui.review.inbox import Review

        return Review(self.catalog, self._runner, self._outside)

    @property
    @_once
    def history(self) -> History:
        from memo_tui.history.events import History

        return History(self.catalog, self._runner, self._outside, self.reports, lambda: self._purger)

    @property
    @_once
    def health(self) -> Health:
        from memo_tui.health import Health

        return Health(self.catalog, lambda: self._fixer)

    @property
    @_once
    def agents(self) -> Agents:
        from memo_tui.agents import Agents

        return Agents(self.catalog, lambda: self._runner, lambda: self.memories)

    @property
    @_once
    def tidy(self) -> Tidy:
        from memo_tui.agents.tidy import Tidy

        return Tidy(self.catalog, self._runner, self.review)

    @property
    @_once
    def daily_logs(self) -> DailyLogs:
        from memo_tui.daily_logs import DailyLogs

        return DailyLogs(self.catalog, self._runner, self.memories)

    # The services that only other services use

    @property
    @_once
    def _runner(self) -> ChangeRunner:
        from memo_tui.core.runner import ChangeRunner

        return ChangeRunner(
            self.catalog,
            after_plan=self._wipe_removed_secrets,
            before_write=self._outside.record_own_writes,
            after_recovery=lambda: self._purger.finish(),
        )

    def _in_order(self, items: list[Entry]) -> list[Entry]:
        from memo_tui.review.order import in_order

        if any(item.kind == "change" for item in items):
            from memo_tui.review.changes import up_to_date

            items = up_to_date(self.catalog, items)
        return in_order(self.catalog, items)

    def _wipe_removed_secrets(self, transaction: Transaction, receipt: Receipt) -> Receipt:
        if transaction.action == "edit":
            return self._purger.wipe_removed_secrets(transaction, receipt)
        return receipt

    @property
    @_once
    def _outside(self) -> Outside:
        from memo_tui.review.outside import Outside

        return Outside(self.catalog)

    @property
    @_once
    def _purger(self) -> Purger:
        from memo_tui.history.purge import Purger

        return Purger(self.catalog, self._runner, self._outside)

    @property
    @_once
    def _fixer(self) -> Fixer:
        from memo_tui.health.fixes import Fixer

        return Fixer(self.catalog, self._runner, self.memories, self.review, self.history)
