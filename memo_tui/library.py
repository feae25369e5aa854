"""The public Python API is a thin layer over the workspace's services."""

import os
from typing import Self

from memo_tui.core.catalog import Progress, Ref
from memo_tui.model import SCRIPT, Decision, Entry, Event, Finding, Note, Receipt
from memo_tui.workspace import Workspace


class Library:
    """A library is every store around the working directory. It is safe to call from several threads.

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

        Each call checks the files first, unless `live`: then they are read once, and again after a change.
        `progress(done, total)` is told about files as they are indexed.
        """
        return cls(
            Workspace.open(
                folder, cwd=cwd, all_projects=all_projects, actor=actor, live=live, progress=progress
            )
        )

    def close(self) -> None:
        self._workspace.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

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
        """List stored memories in file order, or those of one status."""
        return self._workspace.catalog.entries(
            source=source,
            project=project,
            status=status,
            file=file,
            section=section,
            offset=offset,
            limit=limit,
        )

    def waiting(self, *, source: str | None = None, project: str | None = None) -> list[Entry]:
        return self._workspace.catalog.waiting(source=source, project=project)

    def get(self, id: str) -> Entry:
        return self._workspace.catalog.resolve(id)

    def recall(
        self,
        query: str = "",
        limit: int = 10,
        *,
        source: str | None = None,
        project: str | None = None,
        status: str | None = None,
    ) -> list[Entry]:
        """Return the best matches first, or the digest if there is no query."""
        if not query.strip():
            return self._workspace.reports.digest(limit, source=source, project=project)
        found = self._workspace.finder.find(query, limit=limit, source=source, project=project, status=status)
        return list(found.entries)

    # Saving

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
        return self._workspace.memories.remember(note, yes=yes, allow_secret=allow_secret, dry_run=dry_run)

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
        old = None if replaces is None else self._workspace.catalog.resolve(replaces)
        decision = Decision(text, to and str(to), section, project, evidence, old, note_replaced)
        return self._workspace.review.accept(ref, decision, allow_secret=allow_secret, dry_run=dry_run)

    def decline(self, ref: Ref, because: str | None = None, *, dry_run: bool = False) -> Receipt:
        return self._workspace.review.decline(ref, because, dry_run=dry_run)

    # Changing what is stored

    def edit(self, ref: Ref, text: str, *, allow_secret: bool = False, dry_run: bool = False) -> Receipt:
        return self._workspace.memories.edit(ref, text, allow_secret=allow_secret, dry_run=dry_run)

    def forget(self, ref: Ref, *, purge: bool = False, dry_run: bool = False) -> Receipt:
        if purge:
            return self._workspace.history.purge(ref, dry_run=dry_run)
        return self._workspace.memories.forget(ref, dry_run=dry_run)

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
        return self._workspace.memories.move(
            ref, str(to), section=section, copy=copy, evidence=evidence, dry_run=dry_run
        )

    # History

    def undo(self, event: str | None = None) -> Receipt:
        """Take back the asker's own last action, or the named one."""
        return self._workspace.history.undo(event)

    def redo(self) -> Receipt:
        return self._workspace.history.redo()

    def history(self, limit: int | None = None) -> list[Event]:
        """List the changes, newest first."""
        return self._workspace.history.events(limit)

    def why(self, id: str) -> list[Event]:
        """Tell where an entry came from and every change to it, oldest first."""
        return self._workspace.history.why(id)

    # Health

    def doctor(self) -> list[Finding]:
        return self._workspace.health.findings()
