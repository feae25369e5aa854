"""mem-auto's chores: handoffs, their migration, cleaning and sync.

What needs consent comes in two steps. A `plan_…` method writes nothing and returns a Plan to show;
`apply` carries out exactly that plan, and refuses if a file that it rests on has changed since.
"""

from collections.abc import Callable, Sequence

from memo_tui.model import Entry, Flag, Plan, Receipt, Refusal, SyncStatus
from memo_tui.services.checks import checked_text
from memo_tui.services.housekeeping import cleaning, migration, plans
from memo_tui.services.housekeeping.stores import project_source
from memo_tui.services.housekeeping.syncing import Sync
from memo_tui.services.transaction import Transaction
from memo_tui.services.workspace import Workspace
from memo_tui.sources.mem_auto.names import RETENTION_DAYS

Report = Callable[[str], None]  # told what a sync is doing now


class Housekeeping:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def handoffs(self, *, project: str | None = None) -> list[Entry]:
        """Open tasks, newest first. `Entry.warning` says when one should be checked before resuming."""
        return self._workspace.entries(flag=Flag.HANDOFF, project=project, newest_first=True)

    def write_handoff(
        self, slug: str, text: str, *, allow_secret: bool = False, dry_run: bool = False
    ) -> Receipt:
        """Start the task's one file, or replace what it holds."""
        source = project_source(self._workspace, "A handoff")
        text = checked_text(text, allow_secret=allow_secret)

        def plan(transaction: Transaction) -> Receipt:
            transaction.enter(source.store)
            return source.write_handoff(slug, text, transaction.draft)

        return self._workspace.changes.run("handoff", plan, dry_run=dry_run)

    def plan_migration(self, *, adopt: bool = False) -> Plan:
        """With `adopt`, open handoffs in the global logs move to this project instead of being dropped."""
        return migration.plan(self._workspace, adopt=adopt)

    def plan_clean(
        self,
        *,
        days: int = RETENTION_DAYS,
        keep: Sequence[str] = (),
        expire: bool = False,
        scope: str | None = None,
    ) -> Plan:
        """`keep` has file names, dates or ids. `expire` closes the candidates that block an old log."""
        return cleaning.plan(self._workspace, cleaning.Rules(days, tuple(keep), expire), scope)

    def plan_compact(self, *, report: Report | None = None) -> Plan:
        return Sync(self._workspace, report).plan_compact()

    def apply(self, plan: Plan, *, report: Report | None = None) -> list[Receipt]:
        """Carry out a confirmed plan, as one step of undo."""
        if not plan.question:
            return [Receipt(plan.action, plan.summary, status="unchanged")]
        if plan.action == "compact":
            return [Sync(self._workspace, report).compact(plan)]
        return plans.carry_out(self._workspace, plan)

    def sync_status(self, *, diffs: bool = False, report: Report | None = None) -> SyncStatus:
        """How the folder differs from the remote. Writes nothing to either."""
        return Sync(self._workspace, report).status(diffs=diffs)

    def sync(self, direction: str, *, allow_secret: bool = False, report: Report | None = None) -> Receipt:
        """`pull` takes the remote's changes in; `push` does that too, and sends ours."""
        if direction not in ("pull", "push"):
            raise Refusal(f"A sync can pull or push, not {direction!r}")
        sync = Sync(self._workspace, report)
        return sync.pull() if direction == "pull" else sync.push(allow_secret=allow_secret)
