"""The index of every entry: a cache of the files, which mends itself."""

from __future__ import annotations

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from memo_tui.index import lists, stamps
from memo_tui.index.database import Database, is_unwritable
from memo_tui.index.switch import Switch
from memo_tui.index.view import Slot, View, generation_of
from memo_tui.model import (
    MAX_QUERY_CHARACTERS,
    Entry,
    Problem,
    Reading,
    Refusal,
    Results,
    SectionCount,
    StoreFile,
)

if TYPE_CHECKING:
    from memo_tui.index.builder import Held
    from memo_tui.index.encoder import Floats
    from memo_tui.index.search import Found
    from memo_tui.index.vectors import Embed, Vectors

T = TypeVar("T")
Progress = Callable[[int, int], None]
_SECONDS_FOR_MISSING = 3.0
_MOST_REBUILDS = 8  # for one question, since another process may wipe what was just built
_PATIENCE_SECONDS = 1  # that a search spends on passages that still wait for their vectors
# What a damaged page can lead to when SQLite reads it without complaint.
_SIGNS_OF_DAMAGE = (TypeError, ValueError, LookupError, AttributeError, MemoryError)


class Index:
    """Safe for several threads, and shared by processes that each have their own set of files."""

    def __init__(
        self,
        cache_dir: str | os.PathLike[str],
        page_cache_kb: int = 2000,
        *,
        data_dir: str | None = None,
        semantic: bool = True,
    ) -> None:
        """`semantic` is the setting in config.toml. A choice made by command is kept in `data_dir`."""
        self._database = Database(os.fspath(cache_dir), page_cache_kb)
        self._switch = Switch(self._database, data_dir or os.fspath(cache_dir), allowed=semantic)
        self._files: tuple[list[StoreFile], list[bytes]] = [], []
        self._read: Callable[[StoreFile], Reading] = lambda _: Reading()
        self._view: View | None = None
        self._seen: list[tuple[bytes, bytes]] | None = None
        self._writing = threading.Lock()
        self._answered_in_part = False

    def close(self) -> None:
        self._switch.closed.set()
        self._database.close()

    def clear(self) -> None:
        """Wipe every text and embedding. The next call reads the files again."""
        with self._writing:
            self._view = None
            self._switch.forget()
            try:
                self._database.wipe()
            except OSError as error:
                if os.path.isfile(path := self._database.path):
                    raise Refusal(f"The index cannot be wiped ({error.strerror}); delete {path}") from error

    def held(self, file: StoreFile) -> Held | None:
        """Return the entries of a long file that has only grown. This is for `read` to ask."""
        from memo_tui.index.builder import held_of

        return held_of(self._database, file)

    def stamp_files(self) -> dict[str, bytes]:
        """The stamps of the files in view that are still there, by path."""
        return {file.path: stamp for file in self._files[0] if (stamp := stamps.of_path(file.path))}

    def refresh(
        self,
        files: Sequence[StoreFile],
        read: Callable[[StoreFile], Reading],
        *,
        paths: Iterable[str] | None = None,
        progress: Progress | None = None,
        stamped: Mapping[str, bytes] | None = None,
    ) -> bool:
        """Make `files` this instance's view, reading those that changed; with `paths`, only those that
        touch them or are new. True when the view differs from the last one, or at first, when it had to read.

        `stamped` is what `stamp_files` gave a moment ago.
        """
        touched = None if paths is None else set(paths)
        with self._writing:
            known, self._read = set(self._files[1]), read
            if files != self._files[0]:
                unique = {stamps.identity(file): file for file in files}
                self._files = list(unique.values()), list(unique)
            view, had_to_read = self._mending(lambda: self._update(touched, known, progress, stamped or {}))
            changed = had_to_read if self._seen is None else view.content != self._seen
            changed |= self._answered_in_part
            self._seen, self._answered_in_part = view.content, False
            return changed

    def entries(
        self,
        *,
        source: str | None = None,
        project: str | None = None,
        status: str | None = None,
        file: str | None = None,
        section: str | None = None,
        flag: str | None = None,
        newest_first: bool = False,
        offset: int = 0,
        limit: int | None = None,
    ) -> list[Entry]:
        """Stored entries, those of one status, or "all". `project` is any part of the tag."""
        offset, limit = max(0, offset), None if limit is None else min(max(0, limit), 2**62)

        def listed(connection: sqlite3.Connection, view: View) -> list[Entry]:
            selection = lists.select(connection, view, source, project, status, file, section, flag)
            if newest_first:
                return lists.newest_first(connection, view, selection, offset, limit)
            return lists.in_file_order(connection, selection, offset, limit)

        return self._ask(listed)

    def find(self, id: str) -> list[Entry]:
        """Entries of any status with that id or alias, in any letter case."""
        return self._ask(lambda connection, view: lists.load(connection, lists.named(connection, view, id)))

    def shelves(self) -> list[SectionCount]:
        return self._ask(lambda connection, view: view.shelves(connection))

    def problems(self) -> list[Problem]:
        return self._ask(lambda _, view: view.problems())

    def search(
        self,
        query: str,
        *,
        limit: int = 10,
        source: str | None = None,
        project: str | None = None,
        status: str | None = None,
        current_project: str | None = None,
        agent: str | None = None,
        words_only: bool = False,
        loosely: bool = False,
    ) -> Results:
        """The best matches first. With `agent`, entries that another agent owns are left out.

        The model is loaded only when words do not answer, and never with `words_only`; the results are then
        `tentative` if it could do better. `loosely` keeps one-word matches beside a full one.
        """
        from memo_tui.index.scope import Scope
        from memo_tui.index.search import search

        if len(query) > MAX_QUERY_CHARACTERS:
            raise Refusal(
                f"A query may have {MAX_QUERY_CHARACTERS:,} characters; search for a few of its words"
            )
        if limit <= 0 or not query.strip():
            return Results()

        def searched(vectors: Vectors | None, connection: sqlite3.Connection, view: View) -> Found:
            scope = Scope(connection, view, source=source, project=project, status=status, agent=agent)
            fusion = None
            if vectors:
                from memo_tui.index.fusion import Fusion

                fusion = Fusion(vectors.encoder, vectors.space(connection, view))
            return search(query, scope, limit, current_project, fusion, loosely)

        results, best = self._ask(partial(searched, None))
        if results.tentative and self._switch.has_model() and self._switch.can_read(query):
            if words_only:
                return results
            if vectors := self._switch.vectors():
                deadline = time.monotonic() + _PATIENCE_SECONDS
                self._embed(vectors, best, lambda *_: time.monotonic() < deadline, wait=False)
                return self._ask(partial(searched, vectors)).results
        return results._replace(tentative=False)

    def wants_model(self) -> bool:
        """Whether search by meaning is on, as it is until the person turns it off."""
        return self._switch.is_on

    def has_model(self) -> bool:
        """Whether search by meaning is on and its model was fetched. This loads nothing."""
        return self._switch.has_model()

    def lacks_model(self) -> bool:
        """Whether `fetch_model` has something to do."""
        return self._switch.lacks_model()

    def has_backlog(self) -> bool:
        """Whether a passage in view has no vector."""
        return self._ask(_has_backlog)

    def fetch_model(self, progress: Progress | None = None) -> str | None:
        """Fetch the model if it is wanted and not here, counting bytes. The first failure gives a notice."""
        return self._switch.fetch_if_wanted(progress)

    def embed_backlog(self, progress: Progress | None = None) -> None:
        """Embed the passages in view that have no vector, until `close`. With none, nothing is loaded."""

        def goes_on(done: int, total: int) -> bool:
            if progress:
                progress(done, total)
            return not self._switch.closed.is_set()

        if self.has_model() and self.has_backlog() and (vectors := self._switch.vectors()):
            self._embed(vectors, [], goes_on, wait=True)

    def use_semantic(self, on: bool, *, model: str | None = None, progress: Progress | None = None) -> None:
        """Record the person's choice. Turning it on fetches the model, and refuses when that fails."""
        if on:
            self._switch.turn_on(model, progress)
        else:
            self._switch.turn_off()

    def describe_model(self) -> str:
        """A sentence that says whether search by meaning is in use."""
        return self._switch.describe()

    def embedder(self) -> Embed | None:
        """A function from texts to unit vectors, or None without the model."""
        vectors = self._switch.vectors()
        return vectors.embed if vectors else None

    def passage_vectors(self, passages: Sequence[tuple[Entry, str, Sequence[str]]]) -> Floats | None:
        """The vector of each passage under its headings, or zeros where it would take long to make."""
        from memo_tui.index.rows import gist_of

        if not (vectors := self._switch.vectors()):
            return None
        gists = [gist_of(entry, text, under, titled=text == entry.text) for entry, text, under in passages]
        return vectors.embed(gists, _SECONDS_FOR_MISSING)

    def _embed(
        self, vectors: Vectors, first: list[int], goes_on: Callable[[int, int], bool], *, wait: bool
    ) -> None:
        if missing := self._ask(vectors.space).missing:
            rows = [*first, *missing]
            self._mending(lambda: vectors.fill(rows, lambda done: goes_on(done, len(rows)), wait=wait))

    def _ask(self, question: Callable[[sqlite3.Connection, View], T]) -> T:
        def attempt() -> T:
            for _ in range(_MOST_REBUILDS):
                with self._database.transaction() as connection:
                    view = self._current(connection)
                    # While another thread builds, what it has so far is the answer.
                    if view.is_complete or not self._writing.acquire(blocking=False):
                        self._answered_in_part |= not view.is_complete
                        return question(connection, view)
                try:
                    self._update(set(), set(view.identities), None, {})
                finally:
                    self._writing.release()
            with self._database.transaction() as connection:
                return question(connection, self._current(connection))

        return self._mending(attempt)

    def _mending(self, work: Callable[[], T]) -> T:
        """Try again, in case another process was replacing the file; then with a new file; then in memory."""
        for attempt in range(3):
            try:
                return work()
            except (sqlite3.DatabaseError, OSError, *_SIGNS_OF_DAMAGE) as error:
                if isinstance(error, _SIGNS_OF_DAMAGE) and self._database.is_sound():
                    raise
                self._view = None
                self._database.close()
                if attempt and is_unwritable(error):
                    break
                if attempt == 1:
                    with suppress(OSError):
                        self._database.discard()
        self._database.move_to_memory()
        return work()

    def _current(self, connection: sqlite3.Connection) -> View:
        view, (files, identities) = self._view, self._files
        if not (view and view.generation == generation_of(connection) and view.files == files):
            view = self._view = View(connection, files, identities)
        return view

    def _update(
        self,
        touched: set[str] | None,
        known: set[bytes],
        progress: Progress | None,
        stamped: Mapping[str, bytes],
    ) -> tuple[View, bool]:
        with self._database.transaction() as connection:
            view = self._current(connection)
        stale: list[StoreFile] = []
        settled: list[Slot] = []
        for file, identity, slot in zip(view.files, view.identities, view.found, strict=True):
            if slot is None:
                stale.append(file)
            elif touched is not None and identity in known and not stamps.touches(file, touched):
                continue
            elif slot.stamp != stamps.stamp(file, stamped.get(file.path)):
                stale.append(file)
            elif slot.unsettled:
                recent = stamps.is_recent(slot.stamp)
                if slot.unsettled != stamps.checksum(file.path, *file.depends):
                    stale.append(file)
                elif not recent:
                    settled.append(slot)
        day = int(time.time() // 86400)
        untidy = not (view.days_used <= {day} and known <= set(view.identities))
        if not (stale or settled or untidy):
            return view, False
        from memo_tui.index import builder

        if stale:
            builder.index_files(self._database, stale, self._read, progress, day)
        if settled:
            builder.settle(self._database, settled)
        if untidy or len(stale) == len(view.files):
            with self._database.transaction() as connection:
                view = self._current(connection)
            builder.tidy(self._database, view.slots, day)
        with self._database.transaction() as connection:
            return self._current(connection), bool(stale)


def _has_backlog(connection: sqlite3.Connection, view: View) -> bool:
    query = "SELECT 1 FROM passages LEFT JOIN vectors ON key = gist_key AND has_tokens WHERE key IS NULL"
    return bool(connection.execute(f"{query} AND {view.condition('row')} LIMIT 1").fetchall())
