"""The entries that one search may return, and which of them hold a stem."""

import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from memo_tui.index.lists import ALL
from memo_tui.index.records import HIDDEN, OWNED, mark
from memo_tui.index.spelling import LAST_CHARACTER
from memo_tui.index.view import View
from memo_tui.index.words import fold

# A word in more entries than this says little, and only its newest entries are fetched.
MOST_ROWS = 6000
_REMEMBERED = 64


class Postings(NamedTuple):
    rows: list[int]
    total: int  # may exceed the rows fetched


NOWHERE = Postings([], 0)


def any_of(terms: Iterable[str]) -> str:
    """An FTS5 expression. Terms hold no quotes, and in quotes nothing is an operator."""
    return " OR ".join(f'"{term}"' for term in terms)


class Scope:
    def __init__(
        self,
        connection: sqlite3.Connection,
        view: View,
        *,
        source: str | None,
        project: str | None,
        status: str | None,
        agent: str | None,
    ) -> None:
        self.connection = connection
        self.view = view
        self._needed: list[list[str]] = []  # one of each
        if source is not None:
            self._needed.append([mark("s", source)])
        if status not in (None, ALL):
            self._needed.append([mark("t", str(status))])
        if project:
            self._needed.append([mark("p", tag) for tag in view.projects(connection, fold(project)) or [""]])
        # A filter doubles the cost of looking up a word, so one that excludes nothing is left out.
        self._hides = status is None and view.has_mark(connection, HIDDEN)
        self._own = mark("o", agent) if agent is not None and view.has_mark(connection, OWNED) else None
        self._filter = "".join(f" AND ({any_of(marks)})" for marks in self._needed)
        if self._hides:
            self._filter += f' NOT "{HIDDEN}"'
        if self._own:
            self._filter += f' NOT ("{OWNED}" NOT "{self._own}")'
        self._in_view = view.condition("rowid")

    def admits(self, marks: str) -> bool:
        if (self._hides and HIDDEN in marks) or (
            self._own and OWNED in marks and f" {self._own} " not in marks
        ):
            return False
        return not self._needed or all(any(f" {one} " in marks for one in choice) for choice in self._needed)

    def postings(self, expression: str, most: int = MOST_ROWS, *, counted: bool = True) -> Postings:
        """Remembered in the view, since each keystroke asks again for the words before it."""
        if not expression:
            return NOWHERE
        match = f"({expression}){self._filter}"
        remembered = self.view.postings
        if (known := remembered.get((match, most))) is None:
            where = f"FROM terms WHERE terms MATCH ? AND {self._in_view}"
            query = f"SELECT group_concat(rowid) FROM (SELECT rowid {where} ORDER BY rowid DESC LIMIT {most})"
            (joined,) = self.connection.execute(query, (match,)).fetchone()
            rows = list(map(int, joined.split(","))) if joined else []
            total = len(rows)
            if total == most and counted:
                (total,) = self.connection.execute(f"SELECT count(*) {where}", (match,)).fetchone()
            if len(remembered) >= _REMEMBERED:
                remembered.clear()
            known = remembered[match, most] = rows, total
        return Postings(*known)

    def few_rows(self) -> list[int] | None:
        """Every row of a scope that filters make small."""
        if not self._needed:
            return None
        rows = self.postings(any_of(self._needed[0]), counted=False).rows
        return rows if len(rows) < MOST_ROWS else None

    def holds(self, expression: str) -> bool:
        return bool(self.postings(expression, 1, counted=False).rows)

    def stems_starting(self, start: str, most: int) -> list[str]:
        """Stems of indexed words with that start. Some may be in no entry of this scope."""
        query = "SELECT DISTINCT stem FROM words WHERE word BETWEEN ? AND ? LIMIT ?"
        return [stem for (stem,) in self.connection.execute(query, (start, start + LAST_CHARACTER, most))]

    def stems_of(self, words: list[str]) -> list[str]:
        if not words:
            return []
        query = f"SELECT stem FROM words WHERE word IN ({','.join('?' * len(words))})"
        return [stem for (stem,) in self.connection.execute(query, words)]
