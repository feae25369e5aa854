"""The one facade that every front end calls. It delegates to `services`, which it imports on first use
so that a look-up loads nothing that writes."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Self

from memo_tui.config import Environment, load_environment
from memo_tui.core.catalog import Progress, Ref, Workspace
from memo_tui.model import (
    SCRIPT,
    Budget,
    Decision,
    Entry,
    Event,
    Finding,
    Fix,
    Note,
    Overview,
    Problem,
    Receipt,
    Relation,
    Results,
    SectionCount,
    Store,
    StoreReport,
    Target,
)

if TYPE_CHECKING:
    from threading import Event as Signal

    from memo_tui.agents import Agents
    from memo_tui.daily_logs import Housekeeping
    from memo_tui.health import Health
    from memo_tui.history.events import History
    from memo_tui.memories.editor import Editing
    from memo_tui.memories.reports import Reports
    from memo_tui.memories.saver import Saving
    from memo_tui.review.inbox import Review


class Library:
    """Every store around the working directory. Safe to call from several threads.

    An action takes an id, or an Entry as it was displayed, which is refused if it has changed on disk.
    A refusal raises `Refusal`. With `dry_run` the receipt says what would happen, with diffs.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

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

        Each call checks the files first, unless `live`: then the caller runs `refresh` and `watch`.
        `progress(done, total)` is told about files as they are indexed.
        """
        environment = load_environment(
            None if cwd is None else os.fspath(cwd),
            only_folder=None if folder is None else os.fspath(folder),
            all_projects=all_projects,
        )
        workspace = Workspace(environment, actor, live=live, progress=progress)
        workspace.recover_at_start()
        return cls(workspace)

    def close(self) -> None:
        self._workspace.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # Keeping up with the disk

    @property
    def environment(self) -> Environment:
        return self._workspace.environment

    def refresh(self, paths: Iterable[str] | None = None, progress: Progress | None = None) -> bool:
        """Take in what changed on disk, anywhere or at those paths, and say whether anything had."""
        return self._workspace.refresh(paths, progress)

    def watch(self, on_change: Callable[[], None], stop: Signal) -> None:
        """Block until `stop` is set; refresh and call `on_change` when a store or the journal changes."""
        self._workspace.watch(on_change, stop)

    def show_all_projects(self, shown: bool) -> None:
        self._workspace.show_all_projects(shown)

    @property
    def recovered(self) -> str | None:
        """What became of a change that a crash had interrupted, if opening found one."""
        return self._workspace.recovered

    def recover(self) -> str | None:
        """Complete a change that a crash interrupted, and say so. Every write does this first."""
        return self._workspace.recover()

    def rebuild_index(self, *, semantic: bool | None = None, model: str | None = None) -> Receipt:
        return self._workspace.rebuild_index(semantic=semantic, model=model)

    def preference(self, name: str) -> str | None:
        """A choice made in the app, such as its theme."""
        return self._workspace.preferences().get(name)

    def set_preference(self, name: str, value: str) -> None:
        self._workspace.set_preference(name, value)

    # Reading

    def entries(
        self,
        *,
        source: str | None = None,
        project: str | None = None,
        status: str | None = None,
        file: str | None = None,
        section: str | None = None,
        offset: int = 0,
        limit: int | None = None,
    ) -> list[Entry]:
        """Stored memories in file order, or those of one status."""
        return self._workspace.entries(
            source=source,
            project=project,
            status=status,
            file=file,
            section=section,
            offset=offset,
            limit=limit,
        )

    def waiting(self, *, source: str | None = None, project: str | None = None) -> list[Entry]:
        return self._workspace.waiting(source=source, project=project)

    def get(self, id: str) -> Entry:
        return self._workspace.resolve(id)

    def show(self, ref: Ref) -> Entry:
        """One entry in full: a pointer comes with what it points to."""
        return self._reports.show(ref)

    def search(
        self,
        query: str,
        *,
        limit: int = 10,
        source: str | None = None,
        project: str | None = None,
        status: str | None = None,
    ) -> Results:
        """`recall`, with the words to highlight and any repaired spelling."""
        return self._workspace.search(query, limit=limit, source=source, project=project, status=status)

    def recall(
        self,
        query: str = "",
        limit: int = 10,
        *,
        source: str | None = None,
        project: str | None = None,
        status: str | None = None,
    ) -> list[Entry]:
        """The best matches first. With no query, the digest."""
        if not query.strip():
            return self.digest(limit, source=source, project=project)
        return list(self.search(query, limit=limit, source=source, project=project, status=status).entries)

    def digest(
        self, limit: int = 30, *, source: str | None = None, project: str | None = None
    ) -> list[Entry]:
        """What to start work with: checkpoints, open handoffs, preferences, recent work."""
        return self._reports.digest(limit, source, project)

    def stores(self) -> list[Store]:
        return self._workspace.existing_stores()

    def shelves(self) -> list[SectionCount]:
        """Counts by file and section, in the order of `entries`."""
        return self._workspace.shelves()

    def problems(self) -> list[Problem]:
        return self._workspace.problems()

    def sources(self, *, source: str | None = None) -> list[StoreReport]:
        return self._reports.sources(source)

    def counts(self, *, source: str | None = None, project: str | None = None) -> tuple[int, int]:
        """How many are waiting and stored: the cheap part of the overview."""
        waiting = self.waiting(source=source, project=project)
        return len(waiting), self._reports.stored(source, project)

    def overview(self, *, source: str | None = None, project: str | None = None) -> Overview:
        return self._reports.overview(source, project)

    def targets(self) -> list[Target]:
        return self._saving.targets()

    # Saving

    def route(self, note: Note, *, split: bool = False) -> list[Note]:
        """Choose target and project where the note has none. With `split`, mixed text becomes several."""
        return self._saving.route(note, split=split)

    def lacks_project(self, note: Note) -> bool:
        """Whether a routed note wants a project tag that only the person can give."""
        return self._saving.lacks_project(note)

    def condensed(self, notes: Sequence[Note], text: str) -> str | None:
        """A shorter text to offer the person for these routed notes, if there is one."""
        return self._saving.condensed(notes, text)

    def unused_options(self, note: Note) -> list[str]:
        """Those of a routed note's options that its target has no use for."""
        return self._saving.unused_options(note)

    def keep_unsaved(self, text: str) -> str:
        """Put typed text that could not be saved in a private file of ours, and return its path."""
        return self._saving.keep_unsaved(text)

    def needs_consent(self, note: Note) -> bool:
        """False for a routed note whose store is in auto mode."""
        return self._saving.needs_consent(note)

    def save(
        self, notes: Sequence[Note], *, allow_secret: bool = False, dry_run: bool = False
    ) -> list[Receipt]:
        """Write approved notes, as one change."""
        return self._saving.save(notes, allow_secret=allow_secret, dry_run=dry_run)

    def propose(self, note: Note, *, allow_secret: bool = False) -> Receipt:
        """Queue a note for review. A repeated or declined proposal is answered at once."""
        return self._saving.propose(note, allow_secret=allow_secret)

    def remember(
        self,
        text: str,
        *,
        to: str | None = None,
        section: str | None = None,
        project: str | None = None,
        quote: str | None = None,
        yes: bool = False,
        dry_run: bool = False,
        allow_secret: bool = False,
        **options: str,
    ) -> Receipt:
        """Save with `yes` or in auto mode; otherwise queue for review."""
        note = Note(text, to and str(to), section, project, quote=quote, options=options)
        return self._saving.remember(note, yes=yes, allow_secret=allow_secret, dry_run=dry_run)

    def checkpoint(self, text: str, *, yes: bool = True, dry_run: bool = False) -> Receipt:
        return self._saving.checkpoint(text, yes=yes, dry_run=dry_run)

    def answer(self, id: str, wait: float = 0) -> Receipt:
        """What became of a proposal (`waiting`, `stored` or `declined`), after up to `wait` seconds."""
        return self._history.answer(id, wait)

    # Reviewing

    def accept(
        self,
        ref: Ref,
        *,
        text: str | None = None,
        to: str | None = None,
        section: str | None = None,
        project: str | None = None,
        evidence: str | None = None,
        replaces: Ref | None = None,
        note_replaced: bool = False,
        allow_secret: bool = False,
        dry_run: bool = False,
    ) -> Receipt:
        old = None if replaces is None else self._workspace.resolve(replaces)
        decision = Decision(text, to and str(to), section, project, evidence, old, note_replaced)
        return self._review.accept(ref, decision, allow_secret=allow_secret, dry_run=dry_run)

    def decline(self, ref: Ref, because: str | None = None, *, dry_run: bool = False) -> Receipt:
        return self._review.decline(ref, because, dry_run=dry_run)

    def expire(self, ref: Ref) -> Receipt:
        return self._review.expire(ref)

    def skip(self, ref: Ref) -> Receipt:
        return self._review.skip(ref)

    def trust(self, ref: Ref) -> Receipt:
        """Stop reviewing outside changes to this item's file."""
        return self._review.trust(ref)

    def trusted(self) -> list[str]:
        return self._review.trusted()

    def untrust(self, path: str) -> Receipt:
        """Review a trusted file again, from how it is now."""
        return self._review.untrust(path)

    def batch(self, name: str, refs: Sequence[Ref], action: Callable[[Entry], Receipt]) -> list[Receipt]:
        """Run an action on each, as one step of undo. A refusal ends it as a last receipt that is not ok."""
        return self._editing.batch(name, refs, action)

    # Changing what is stored

    def editable_text(self, ref: Ref) -> str:
        """The real text for an editor, never the masked one."""
        return self._editing.editable_text(ref)

    def edit(self, ref: Ref, text: str, *, allow_secret: bool = False, dry_run: bool = False) -> Receipt:
        return self._editing.edit(ref, text, allow_secret=allow_secret, dry_run=dry_run)

    def file_text(self, ref: Ref) -> str:
        """The whole file that holds an entry, to hand to an editor and then to `rewrite`."""
        return self._editing.file_text(ref)

    def rewrite(self, entry: Entry, before: str, after: str, *, allow_secret: bool = False) -> Receipt:
        """Apply to the entry's file what the person changed in a copy of it."""
        return self._editing.rewrite(entry, before, after, allow_secret=allow_secret)

    def forget(self, ref: Ref, *, purge: bool = False, dry_run: bool = False) -> Receipt:
        return self._editing.forget(ref, purge=purge, dry_run=dry_run)

    def purge(self, refs: Sequence[Ref], *, dry_run: bool = False) -> list[Receipt]:
        """A batch of `forget(purge=True)`, which also takes the ids of memories forgotten earlier."""
        return self._editing.purge(refs, dry_run=dry_run)

    def move(
        self,
        ref: Ref,
        to: str,
        *,
        section: str | None = None,
        copy: bool = False,
        evidence: str | None = None,
        dry_run: bool = False,
    ) -> Receipt:
        return self._editing.move(
            ref, str(to), section=section, copy=copy, evidence=evidence, dry_run=dry_run
        )

    def merge(
        self,
        survivor: Ref,
        duplicates: Sequence[Ref],
        *,
        text: str | None = None,
        allow_secret: bool = False,
        dry_run: bool = False,
    ) -> list[Receipt]:
        return self._editing.merge(
            survivor, duplicates, text=text, allow_secret=allow_secret, dry_run=dry_run
        )

    def done(self, ref: Ref) -> Receipt:
        return self._editing.done(ref)

    def reopen(self, ref: Ref) -> Receipt:
        return self._editing.reopen(ref)

    def cite(self, ref: Ref) -> Receipt:
        return self._editing.cite(ref)

    # History

    def undo(self, event: str | None = None) -> Receipt:
        """Take back the asker's own last action, or the named one."""
        return self._history.undo(event)

    def redo(self) -> Receipt:
        return self._history.redo()

    def history(self, limit: int | None = None) -> list[Event]:
        """Newest first."""
        return self._history.events(limit)

    def why(self, id: str) -> list[Event]:
        """Where an entry came from and every change to it, oldest first."""
        return self._history.why(id)

    def journal_problems(self) -> list[Problem]:
        return self._workspace.changes.journal.problems()

    def unseen(self) -> int:
        """How many changes were made without the person since they last looked at History."""
        return self._history.unseen()

    def mark_history_seen(self) -> None:
        self._history.mark_seen()

    # Health

    def doctor(self) -> list[Finding]:
        return self._health.findings()

    def fix(self, finding: Finding, fix: Fix, *, dry_run: bool = False) -> list[Receipt]:
        return self._health.fix(finding, fix, dry_run=dry_run)

    def dismiss(self, finding_id: str) -> Receipt:
        return self._health.dismiss(finding_id)

    def related(self, entry: Entry) -> list[Relation]:
        """Stored memories that repeat or contradict this one."""
        return self._health.related(entry)

    def budget(self, file: str) -> Budget | None:
        return self._reports.budget(file)

    # Larger features, each with methods of its own

    @cached_property
    def housekeeping(self) -> Housekeeping:
        """Handoffs, their migration, cleaning and sync."""
        from memo_tui.daily_logs import Housekeeping

        return Housekeeping(self._workspace)

    @cached_property
    def agents(self) -> Agents:
        """Declarations, suggestions from transcripts, and registering with agents."""
        from memo_tui.agents import Agents

        return Agents(self._workspace)

    @cached_property
    def _editing(self) -> Editing:
        from memo_tui.memories.editor import Editing

        return Editing(self._workspace)

    @cached_property
    def _health(self) -> Health:
        from memo_tui.health import Health

        return Health(self._workspace)

    @cached_property
    def _history(self) -> History:
        from memo_tui.history.events import History

        return History(self._workspace)

    @cached_property
    def _reports(self) -> Reports:
        from memo_tui.memories.reports import Reports

        return Reports(self._workspace)

    @cached_property
    def _review(self) -> Review:
        from memo_tui.review.inbox import Review

        return Review(self._workspace)

    @cached_property
    def _saving(self) -> Saving:
        from memo_tui.memories.saver import Saving

        return Saving(self._workspace)
