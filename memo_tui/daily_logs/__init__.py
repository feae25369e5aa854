"""This package does mem-auto's chores: handoffs, their migration, cleaning and sync.

What needs consent comes in two steps. A `plan_…` method writes nothing and returns a Plan to show;
`apply` carries out exactly that plan, and refuses if a file that it rests on has changed since.
"""

from collections.abc import Callable, Sequence

from memo_tui.core.catalog import Catalog
from memo_tui.core.checks import checked_text, refuse_masked_copy, refuse_secrets
from memo_tui.core.runner import ChangeRunner
from memo_tui.core.timeline import Timeline
from memo_tui.core.transaction import Transaction
from memo_tui.daily_logs import clean, migration, plans
from memo_tui.daily_logs.stores import project_source
from memo_tui.daily_logs.sync.syncer import Sync, has_synced
from memo_tui.files.disk import Disk
from memo_tui.files.encoding import with_line_ending
from memo_tui.memories import Memories
from memo_tui.model import AGENT_PREFIX, STORED, Code, Entry, Flag, Note, Plan, Receipt, Refusal, SyncStatus
from memo_tui.stores.mem_auto.names import RETENTION_DAYS
from memo_tui.stores.mem_auto.reader import whole_file_id
from memo_tui.text.display import one_line, short_path

Report = Callable[[str], None]  # told what a sync is doing now
_SECTIONS = ("Goal", "Progress", "Verification", "Next Actions", "Blockers & Assumptions")


class DailyLogs:
    """This service writes handoffs, and migrates, cleans and syncs the daily logs."""

    def __init__(self, catalog: Catalog, runner: ChangeRunner, memories: Memories) -> None:
        self._catalog = catalog
        self._runner = runner
        self._memories = memories

    def handoffs(self, *, project: str | None = None) -> list[Entry]:
        """List open tasks, newest first. `Entry.warning` says when one should be checked before resuming."""
        return self._catalog.entries(flag=Flag.HANDOFF, project=project, newest_first=True)

    def handoff_text(self, slug: str) -> str:
        """Return the task's real text for an editor, or an outline for a new task."""
        source = project_source(self._catalog, "A handoff")
        return _editable(slug, source.handoff_path(slug), Disk())

    def write_handoff(
        self,
        slug: str,
        text: str,
        *,
        shown: str | None = None,
        allow_secret: bool = False,
        dry_run: bool = False,
    ) -> Receipt:
        """Start the task's one file, or replace its text. `shown` is the `handoff_text` that was edited.

        An agent replaces only what an agent wrote this way. Over any other text, its own waits in Review.
        """
        source = project_source(self._catalog, "A handoff")
        allow_secret = self._catalog.overrides(allow_secret)
        text = checked_text(text, allow_secret=allow_secret)
        refuse_secrets("" if allow_secret else slug)

        proposed: list[Note] = []

        def plan(transaction: Transaction) -> Receipt:
            transaction.enter(source.store)
            path = source.handoff_path(slug)
            if shown not in (None, now := _editable(slug, path, transaction.draft)):
                raise Refusal(
                    f"{short_path(path)} changed while you edited it; look again", code=Code.CHANGED
                )
            refuse_masked_copy(text, now)
            if transaction.draft.text(path).strip() and not self._may_replace(path, now):
                if text != now:
                    proposed.append(source.proposed_handoff(path, text, transaction.draft))
                return Receipt("handoff", "The handoff is unchanged", whole_file_id(path), STORED, path=path)
            return source.write_handoff(path, text, transaction.draft)

        receipt = self._runner.run("handoff", plan, dry_run=dry_run)
        if not proposed or dry_run:
            return receipt
        receipt = self._memories.propose(proposed[-1])._replace(action="handoff")
        waiting = "Waiting for review, since the person may have written the text that it replaces"
        return receipt._replace(message=waiting) if receipt.event else receipt

    def _may_replace(self, path: str, text: str) -> bool:
        if not self._catalog.actor.startswith(AGENT_PREFIX):
            return True
        records = Timeline(self._runner.journal.records()).standing()
        id = whole_file_id(path)
        last = next((record for record in reversed(records) if record.result == id), None)
        return bool(
            last and last.action == "handoff" and last.actor.startswith(AGENT_PREFIX) and last.text == text
        )

    def plan_migration(self, *, adopt: bool = False) -> Plan:
        """Plan the migration. With `adopt`, open handoffs in the global logs move to this project."""
        return migration.plan(self._catalog, adopt=adopt)

    def plan_clean(
        self,
        *,
        days: int | None = None,
        keep: Sequence[str] = (),
        expire: bool = False,
        scope: str | None = None,
    ) -> Plan:
        """Plan the cleaning. `keep` has names, dates or ids; `expire` closes candidates that block a log."""
        rules = clean.Rules(RETENTION_DAYS if days is None else days, tuple(keep), expire)
        return clean.plan(self._catalog, rules, scope)

    def plan_compact(self, *, report: Report | None = None) -> Plan:
        return Sync(self._catalog, self._runner, report).plan_compact()

    def preview(self, plan: Plan) -> list[Receipt]:
        """Return the plan as the receipts of a dry run."""
        return plans.previews(plan)

    def apply(self, plan: Plan, *, report: Report | None = None) -> list[Receipt]:
        """Carry out a confirmed plan, as one step of undo."""
        if not plan.question:
            return [Receipt(plan.action, plan.summary, status="unchanged"), *plan.stays]
        if plan.action == "compact":
            return [Sync(self._catalog, self._runner, report).compact(plan)]
        return plans.carry_out(self._runner, plan)

    def syncs(self) -> bool:
        return has_synced(self._catalog)

    def sync_status(self, *, diffs: bool = False, report: Report | None = None) -> SyncStatus:
        """Tell how the folder differs from the remote, without writing to either."""
        return Sync(self._catalog, self._runner, report).status(diffs=diffs)

    def sync(self, direction: str, *, allow_secret: bool = False, report: Report | None = None) -> Receipt:
        """Sync the folder. `pull` takes the remote's changes in; `push` does that too, and sends ours."""
        if direction not in ("pull", "push"):
            raise Refusal(f"A sync can pull or push, not {direction!r}")
        allow_secret = self._catalog.overrides(allow_secret)
        sync = Sync(self._catalog, self._runner, report)
        return sync.pull() if direction == "pull" else sync.push(allow_secret=allow_secret)


def _editable(slug: str, path: str, disk: Disk) -> str:
    outline = "\n\n".join([f"# {one_line(slug)}", *(f"## {section}" for section in _SECTIONS)])
    return with_line_ending(disk.text(path)).strip() or outline
