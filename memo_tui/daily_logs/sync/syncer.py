"""This module pulls, pushes and compacts.

It changes the remote, then the folder, and records the base last.
"""

import os
import time
from collections.abc import Callable
from typing import NamedTuple

from memo_tui.analysis.secrets.scan import mask
from memo_tui.core.catalog import Catalog
from memo_tui.core.runner import ChangeRunner
from memo_tui.core.transaction import Transaction
from memo_tui.daily_logs.plans import with_line_ends_of
from memo_tui.daily_logs.stores import project_source
from memo_tui.daily_logs.sync import trees
from memo_tui.daily_logs.sync.base import Base, BaseRecord
from memo_tui.daily_logs.sync.checks import refuse_new_secrets, remarks_on
from memo_tui.daily_logs.sync.contents import FOLDER, PLACEHOLDER, Contents
from memo_tui.daily_logs.sync.folder import path_of, read_folder, replace_binary
from memo_tui.daily_logs.sync.merge import (
    Files,
    Outcome,
    reconcile,
    without_overwritten,
)
from memo_tui.daily_logs.sync.remote import Remote, find_remote
from memo_tui.daily_logs.sync.status import describe, skip_notices
from memo_tui.daily_logs.sync.worktree import ScriptWorktree
from memo_tui.files.folders import is_inside
from memo_tui.git import find_repository, run_git
from memo_tui.model import Code, Hint, Hinted, Plan, Receipt, Refusal, SyncStatus
from memo_tui.text.display import one_line, plural, short_path

_PUSH_ATTEMPTS = 4
_SETTLING_SECONDS = 0.15
_SETTLING_ATTEMPTS = 10


class Sides(NamedTuple):
    tip: str | None
    base: Files
    local: Contents
    remote: Contents


def sync_advice(catalog: Catalog) -> list[str]:
    """Return a line of advice for a plan, if the project has been synced before."""
    synced = _has_ref(catalog, "refs/memo-tui", "refs/heads/memories", "refs/remotes/*/memories/*")
    return [Hinted("This project syncs", Hint.PULL_THEN_PUSH)] * synced


def has_synced(catalog: Catalog) -> bool:
    """Tell whether this clone has pulled or pushed. A colleague's branch on the remote does not count."""
    return _has_ref(catalog, "refs/memo-tui/*/base", "refs/heads/memories")


def _has_ref(catalog: Catalog, *patterns: str) -> bool:
    repository = catalog.environment.repository
    try:
        return bool(repository and run_git(repository.top, "for-each-ref", "--count=1", *patterns))
    except Refusal:
        return False


class Sync:
    def __init__(self, catalog: Catalog, runner: ChangeRunner, report: Callable[[str], None] | None) -> None:
        self._catalog = catalog
        self._runner = runner
        self._report = report or (lambda _: None)
        self._store = project_source(catalog, "Sync").store
        self._root = self._store.root
        top = os.path.dirname(self._root)
        repository = find_repository(top)
        if repository is None or repository.top != top or os.path.basename(self._root) != FOLDER:
            raise Refusal(
                f"{short_path(self._root)} is not the {FOLDER} of a git repository, so it cannot sync"
            )
        if os.path.realpath(self._root) != os.path.join(os.path.realpath(top), FOLDER):
            where = "elsewhere in" if is_inside(self._root, top) else "out of"
            raise Refusal(
                f"{short_path(self._root)} is a link that leads {where} the project; make it a folder"
            )
        self._top = top
        self._usual = self._remote = find_remote(top, catalog.environment.variables)
        self._notices: tuple[str, ...] = ()
        self._record = BaseRecord(catalog.environment.data_dir, self._root, self._remote)
        self._worktree = ScriptWorktree(repository)
        self._tips: list[str] = []  # where the remote branch is, and where it was at the last sync

    def status(self, *, diffs: bool) -> SyncStatus:
        tip, base, local, remote = self._look()
        status = describe(self._root, self._remote, tip, local, remote, reconcile(base, local, remote), diffs)
        return status._replace(warnings=(*self._notices, *status.warnings))

    def pull(self) -> Receipt:
        self._ensure_ready()
        tip, base, _, remote = self._look()
        if tip is None:
            return self._receipt("pull", Hinted(f"{self._remote.label} does not exist yet", Hint.PUSH))

        def message(taken: int) -> str:
            label = self._remote.label
            return f"Pulled {plural(taken, 'file')} from {label}" if taken else f"Nothing new on {label}"

        return self._take_in("pull", tip, base, remote, message)

    def push(self, *, allow_secret: bool) -> Receipt:
        self._ensure_ready()
        sides = self._look()
        for _ in range(_PUSH_ATTEMPTS - 1):
            try:
                return self._send("push", sides, allow_secret)
            except Refusal as refusal:
                # Another device may just have been quicker: merge with that, and try again.
                if refusal.code != Code.PUSH_FAILED or (again := self._look()).tip == sides.tip:
                    raise
                sides = again
        return self._send("push", sides, allow_secret)

    def plan_compact(self) -> Plan:
        self._ensure_ready()
        tip, base, local, remote = self._look()
        label = self._remote.label
        if tip is None:
            return Plan("compact", f"{label} does not exist yet, so there is nothing to compact")
        commits = plural(trees.count_commits(self._top, tip), "commit")
        files = plural(len(reconcile(base, local, remote).files), "file")
        lines = (
            f"Merge {label} with this folder, then replace its {commits} by one that holds {files}.",
            "The old history is gone for good: this cannot be undone.",
            "Push first on each device that uses mem-sync's script, which drops unpushed notes afterwards.",
        )
        return Plan("compact", f"{commits} into one", f"Rewrite {label}?", lines, rests_on=((label, tip),))

    def compact(self, plan: Plan) -> Receipt:
        self._ensure_ready()
        sides = self._look()
        if plan.rests_on != ((self._remote.label, sides.tip),):
            raise Refusal(
                f"{self._remote.label} moved after the plan was made, so nothing was done; run it again",
                code=Code.CHANGED,
            )
        return self._send("compact", sides, allow_secret=False)

    def _ensure_ready(self) -> None:
        """Refuse now, before the remote is changed, whatever would refuse the write to the folder."""
        self._runner.run("sync", lambda _: self._receipt("sync", ""))
        self._worktree.ensure_at_rest()

    def _fetch(self, remote: Remote) -> tuple[Base | None, str | None]:
        self._remote = remote
        self._record = BaseRecord(self._catalog.environment.data_dir, self._root, remote)
        # The base is read first, so that it is never newer than what is fetched.
        base = self._record.load()
        tip = remote.fetch(f"{self._record.refs}/fetched")
        self._tips = [commit for commit in (tip, base.commit if base else None) if commit]
        return base, tip

    def _fetch_own(self) -> tuple[Base | None, str | None]:
        """Fetch the person's own branch, since many addresses give the same usual name."""
        usual = self._usual
        self._report(f"Fetching {usual.label}")
        base, tip = self._fetch(usual)
        if usual.is_chosen or (tip and usual.address in trees.addresses(self._top, self._tips)):
            return base, tip
        personal = self._fetch(usual.personal())
        if personal[1]:
            return personal
        if tip is None:
            return self._fetch(usual)
        owner = one_line(min(trees.addresses(self._top, [tip]), default="somebody else"), 80)
        self._notices = (
            f"{usual.label} holds the notes of {owner}, so yours use {self._remote.label}. "
            f"If that is you too, run `git config memo.syncBranch {usual.branch}`",
        )
        return personal

    def _look(self) -> Sides:
        base, tip = self._fetch_own()
        self._report("Comparing")
        remote = trees.read_commit(self._top, tip)
        files: Files = {}
        if base and tip and (start := trees.common_base(self._top, base.commit, tip)):
            files = (remote if start == tip else trees.read_commit(self._top, start)).files
            files = {name: content for name, content in files.items() if name not in base.skipped}
            if start != tip and trees.others_committed(self._top, start, tip):
                files = without_overwritten(files, remote)
        local = self._read_settled(files)
        return Sides(tip, files if os.path.isdir(self._root) else {}, local, remote)

    def _read_settled(self, base: Files) -> Contents:
        """Read the folder once it has settled, because mem-auto's script empties and refills it."""
        local = read_folder(self._root)
        for _ in range(_SETTLING_ATTEMPTS):
            if base.keys() <= local.files.keys():
                break
            time.sleep(_SETTLING_SECONDS)
            earlier, local = local, read_folder(self._root)
            if earlier.files.keys() == local.files.keys() and os.path.isdir(self._root):
                break
        return local

    def _send(self, action: str, sides: Sides, allow_secret: bool) -> Receipt:
        tip, base, local, remote = sides
        outcome = reconcile(base, local, remote)
        sent = outcome.changes_to(remote)
        if not allow_secret:
            refuse_new_secrets(sent, remote)
        label, compacting = self._remote.label, action == "compact"
        commit = tip
        if sent or compacting or commit is None:
            self._report(f"Pushing {plural(len(sent), 'file')} to {label}")
            empty = [name for name in local.empty_folders if name not in outcome.skipped]
            commit = trees.make_commit(
                self._remote,
                f"{self._record.refs}/outgoing",
                tip,
                {**sent, **{f"{name}/{PLACEHOLDER}": "" for name in empty}},
                as_root=compacting,
            )
            self._remote.push(commit, tip)

        def message(taken: int) -> str:
            done = f"Pushed {plural(len(sent), 'file')} to {label}" if sent else f"Nothing to push to {label}"
            done = f"Compacted {label} into one commit" if compacting else done
            return f"{done}, and pulled {plural(taken, 'file')}" if taken else done

        # What was sent is now the base for whatever an agent has written since.
        merged = Contents(outcome.files, outcome.skipped)
        receipt = self._take_in(action, commit, local.files, merged, message, outcome.notices, commit != tip)
        return receipt._replace(status="synced") if commit != tip else receipt

    def _take_in(
        self,
        action: str,
        commit: str,
        base: Files,
        incoming: Contents,
        message: Callable[[int], str],
        notices: tuple[str, ...] = (),
        pushed: bool = False,
    ) -> Receipt:
        """Merge with the folder as it is under the lock. The writer plans again if a file changes."""
        planned: list[tuple[Contents, Outcome]] = []

        def plan(transaction: Transaction) -> Receipt:
            draft = transaction.draft
            transaction.enter(self._store)
            local = read_folder(self._root, draft.bytes)
            outcome = reconcile(base if os.path.isdir(self._root) else {}, local, incoming)
            planned.append((local, outcome))
            changes = outcome.changes_to(local)
            for name, content in changes.items():
                path = path_of(self._root, name)
                if name not in local.files and draft.exists(path):
                    raise Refusal(
                        f"{short_path(path)} appeared during the sync; run it again", code=Code.CHANGED
                    )
                if isinstance(content, bytes) or isinstance(local.files.get(name), bytes):
                    continue
                if content is None:
                    draft.delete(path)
                else:
                    draft.write(path, with_line_ends_of(draft.text(path), content))
            if changes:
                transaction.enter_own("sync")
                draft.append(self._record.trail, f"{commit} {time.time_ns()}\n")
            # Recorded even with nothing to take back, or undo would go on to an earlier change.
            if action == "compact" or (pushed and not changes):
                transaction.journalled["final"] = True
            warnings = (*notices, *outcome.notices, *skip_notices(outcome), *remarks_on(local, changes))
            receipt = self._receipt(action, message(len(changes)), warnings)
            return receipt._replace(status="synced") if changes else receipt

        self._report(f"Updating {short_path(self._root)}")
        receipt = self._runner.run(action, plan)
        local, outcome = planned[-1]
        for name, content in outcome.changes_to(local).items():
            if isinstance(content, bytes) or isinstance(local.files.get(name), bytes):
                replace_binary(self._root, name, local.files.get(name), content)
        self._record.save(commit, outcome.skipped)
        self._advance_worktree(commit, outcome)
        return receipt

    def _advance_worktree(self, commit: str, outcome: Outcome) -> None:
        """Bring the script's worktree up to date.

        Left behind, the script would bring back closed handoffs, or drop notes after a compaction.
        """
        head = self._worktree.head(self._remote.branch)
        if head is None or head == commit or outcome.skipped:
            return
        # A commit made only there, such as a resolved conflict, stays until the folder holds it too.
        if not any(trees.is_ancestor(self._top, head, tip) for tip in self._tips):
            folder = Contents(outcome.files)
            if reconcile({}, folder, trees.read_commit(self._top, head)).changes_to(folder):
                return
        self._worktree.advance(commit)

    def _receipt(self, action: str, message: str, warnings: tuple[str, ...] = ()) -> Receipt:
        return Receipt(
            action,
            message,
            status="unchanged",
            target=self._remote.label,
            path=self._root,
            project=self._store.project,
            warnings=tuple(dict.fromkeys(map(mask, (*self._notices, *warnings)))),
        )
