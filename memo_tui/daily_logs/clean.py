"""This module deletes expired logs, and merges conflict copies back into their originals."""

import os
from typing import NamedTuple

from memo_tui import clock
from memo_tui.analysis.secrets.scan import mask
from memo_tui.core.catalog import Catalog
from memo_tui.daily_logs.plans import Chore, name_in, with_line_ends_of
from memo_tui.daily_logs.stores import open_sources
from memo_tui.daily_logs.sync.merge import quoted
from memo_tui.daily_logs.sync.syncer import sync_advice
from memo_tui.files.disk import Disk
from memo_tui.files.encoding import with_line_ending
from memo_tui.model import Hint, Hinted, Plan, Receipt, Refusal, reworded
from memo_tui.stores.mem_auto import NOTE, log_edits, reader
from memo_tui.stores.mem_auto.legacy import may_hold_handoffs, tasks_in
from memo_tui.stores.mem_auto.log import DONE, Log
from memo_tui.stores.mem_auto.merge import merge_entries
from memo_tui.stores.mem_auto.names import log_date, original_of
from memo_tui.stores.mem_auto.source import MemAuto
from memo_tui.text.display import one_line, plural, short_path


class Rules(NamedTuple):
    days: int
    keep: tuple[str, ...]
    expire: bool


def plan(catalog: Catalog, rules: Rules, scope: str | None) -> Plan:
    if rules.days < 0:
        raise Refusal("The retention cannot be negative; give a number of days to keep")
    sources = open_sources(catalog, scope)
    chore = Chore(catalog, "clean")
    kept = _kept_paths(catalog, sources, rules.keep)
    chore.lines.append(f"Retention: {plural(rules.days, 'day')}, counted from each log's name")
    chore.lines.append(f"Keep list: {', '.join(rules.keep) or 'empty'}")
    stays: list[Receipt] = []
    for source in sources:
        stays += _StoreCleaning(chore, source, rules, kept).plan()
    merged = sum(step.status == "merged" for step in chore.steps)
    deleted = sum(step.status == "deleted" for step in chore.steps)
    if any(step.store.boundary for step in chore.steps):
        chore.lines += sync_advice(catalog)
    counts = f"{plural(deleted, 'expired log')} and {plural(merged, 'conflict copy', 'conflict copies')}"
    return chore.plan(counts if chore.steps else "Nothing to clean", f"Clean up {counts}?", stays)


def _kept_paths(catalog: Catalog, sources: list[MemAuto], keep: tuple[str, ...]) -> set[str]:
    """Find the files on the keep list. An unknown name is refused, so that a typo lets no wanted log go."""
    kept = set()
    paths = [file.path for source in sources for file in source.store.files]
    paths += [copy for source in sources for copy in source.conflict_copies()] if keep else []
    for wanted in keep:
        names = (wanted.lower(), f"{wanted.lower()}.md")
        place = catalog.environment.expand(wanted)
        found = [path for path in paths if path == place or os.path.basename(path).lower() in names]
        found = found or [entry.path for entry in catalog.index.find(wanted)]
        if not found:
            raise Refusal(
                f"Nothing to keep is named {one_line(wanted, 60)!r}; give a log's date or an entry's id"
            )
        kept.update(found)
    return kept


class _StoreCleaning:
    def __init__(self, chore: Chore, source: MemAuto, rules: Rules, kept: set[str]) -> None:
        self._chore = chore
        self._source = source
        self._store = source.store
        self._rules = rules
        self._kept = kept
        self._stays: list[Receipt] = []
        self._unmerged: set[str | None] = set()

    def plan(self) -> list[Receipt]:
        """Add this store's steps, and return what stays although it is old or odd."""
        self._chore.lines.append(f"{self._store.label}: {short_path(self._store.root)}")
        # Copies first: one may bring an open candidate into a log that would otherwise go.
        for copy in self._source.conflict_copies():
            try:
                self._merge(copy)
            except Refusal as refusal:
                self._unmerged.add(original_of(copy))
                self._stay(copy, "kept", refusal.message)
        self._delete_expired()
        for file in self._store.files:
            if file.role == NOTE:
                self._stay(file.path, "kept", "it is not a daily log")
        return self._stays

    def _merge(self, copy: str) -> None:
        original = original_of(copy)
        if copy in self._kept:
            raise Refusal("it is on the keep list")
        if original is None or not copy.lower().endswith(".md"):
            raise Refusal("it looks like a conflict copy, but cannot be merged; compare it by hand")
        ours, theirs = self._chore.text(original), self._chore.text(copy) or ""
        merged = merge_entries("", with_line_ending(ours or theirs), with_line_ending(theirs))
        if merged is None:
            raise Refusal(f"it cannot be merged into {os.path.basename(original)}; compare them by hand")
        into, name = name_in(self._store, original), os.path.basename(copy)
        text = with_line_ends_of(ours or theirs, merged.text)
        self._chore.lines.append(f"  merge    {name} into {os.path.basename(original)}, then delete the copy")
        self._chore.lines += [f"           both versions stay of {quoted(clash)}" for clash in merged.clashes]
        if text != ours:
            self._chore.write(self._store, original, text, "edited", f"Added the copy's entries to {into}")
        self._chore.write(self._store, copy, None, "merged", f"Merged and deleted {name}")

    def _delete_expired(self) -> None:
        today = clock.today()
        paths = self._source.logs()
        old = [path for path in paths if (today - (log_date(path) or today)).days > self._rules.days]
        logs: dict[str, Log] = {}
        for path in old:
            try:
                logs[path] = Log(self._chore.text(path) or "")
            except Refusal as refusal:
                self._stay(path, "blocked", refusal.message)
        with_handoffs = reader.logs_with_handoffs(set(paths) - set(old), Disk())
        with_handoffs |= {path: log for path, log in logs.items() if may_hold_handoffs(log.text)}
        open_tasks = _open_tasks(with_handoffs)
        for path, log in logs.items():
            others = {other: kept for other, kept in with_handoffs.items() if other != path}
            if path in self._kept:
                self._stay(path, "kept", "it is on the keep list")
            elif reason := self._blocker(path, log, open_tasks):
                self._stay(path, "blocked", reason)
            elif log.of_kind(DONE) and _open_tasks(others).keys() - open_tasks.keys():
                self._stay(path, "blocked", Hinted("it closes a handoff in a log that stays", Hint.MIGRATE))
            else:
                self._delete(path, log)
                with_handoffs = others
        if recent := [os.path.basename(path) for path in paths if path not in old]:
            names = ", ".join(recent) if len(recent) <= 4 else f"{recent[0]} to {recent[-1]}"
            self._chore.lines.append(f"  keep     {plural(len(recent), 'recent log')}: {names}")

    def _blocker(self, path: str, log: Log, open_tasks: dict[tuple[str, int], str]) -> str | None:
        if tasks := [name for (place, _), name in open_tasks.items() if place == path]:
            return Hinted(f"the handoff {one_line(mask(tasks[0]), 50)!r} is open", Hint.MIGRATE)
        if path in self._unmerged:
            return "its conflict copy is not merged yet"
        # An unclosed fence or a merge conflict may hide an open candidate.
        for fault in log.document.faults:
            return f"line {fault.line}: {fault.message}"
        if (waiting := log.open_candidates()) and not self._rules.expire:
            return Hinted(
                f"{plural(len(waiting), 'open candidate')} ({one_line(mask(waiting[0].text), 40)})",
                Hint.DECIDE_OR_EXPIRE,
            )
        return None

    def _delete(self, path: str, log: Log) -> None:
        name = name_in(self._store, path)
        if waiting := log.open_candidates():
            marks = [mark for record in reversed(waiting) for mark in log_edits.resolve(record, "expired")]
            message = f"Marked {plural(len(waiting), 'candidate')} [Expired] in {name}"
            self._chore.lines += [f"  expire   {one_line(mask(record.text), 90)}" for record in waiting]
            self._chore.write(self._store, path, log_edits.applied(log.text, marks), "expired", message)
        self._chore.lines.append(f"  delete   {os.path.basename(path)}")
        self._chore.write(self._store, path, None, "deleted", f"Deleted {name}")

    def _stay(self, path: str, status: str, reason: str) -> None:
        verb = "keep" if status == "kept" else status
        self._chore.lines.append(reworded(reason, f"  {verb:8} {os.path.basename(path)}: {reason}"))
        message = reworded(reason, f"{status.capitalize()} {name_in(self._store, path)}: {reason}")
        self._stays.append(Receipt("clean", message, status=status, path=path, reason=reason))


def _open_tasks(logs: dict[str, Log]) -> dict[tuple[str, int], str]:
    """Return the names of the open tasks, by the place of each one's current block."""
    return {
        (task.current.path, task.current.record.line): task.name for task in tasks_in(logs) if task.is_open
    }
