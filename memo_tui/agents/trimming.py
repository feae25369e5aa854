"""This module edits a whole file that an agent loads, without showing its secrets."""

import os
from collections.abc import Callable

from rapidfuzz.distance import Indel

from memo_tui.agents.masked_file import MaskedFile
from memo_tui.core.catalog import Catalog
from memo_tui.core.checks import check_rewritten, refuse_secrets
from memo_tui.core.generated import lasting
from memo_tui.core.runner import ChangeRunner
from memo_tui.core.transaction import Transaction
from memo_tui.files.disk import Disk
from memo_tui.files.draft import Draft
from memo_tui.loading import tokens
from memo_tui.model import Code, Receipt, Refusal
from memo_tui.stores.protocols import writable
from memo_tui.text.display import short_path


class Trim:
    """A trim holds one file as it was opened. `text` is what the person edits."""

    def __init__(self, catalog: Catalog, runner: Callable[[], ChangeRunner], path: str) -> None:
        self._catalog, self._runner = catalog, runner
        catalog.current()
        real = os.path.realpath(path)
        found = catalog.files.get(path) or next(
            (located for name, located in catalog.files.items() if os.path.realpath(name) == real), None
        )
        if not found:
            raise Refusal(f"{short_path(path)} is in none of the open stores, so it cannot be changed here")
        self._store, self._file = found
        writable(catalog.source(self._store))
        self.path = self._file.path
        self._before = Disk().text(self.path)
        self._masked = MaskedFile(self.path, self._before)
        self.text = self._masked.text

    @staticmethod
    def tokens(text: str, agent: str) -> int:
        return tokens.estimate(text, agent)

    def drops_secret(self, edited: str) -> bool:
        return self._masked.drops_secret(edited)

    def carried_over(self, earlier: str, edited: str) -> str:
        """Make in `text` the edits of an earlier version. Where both reworded a line, both stay."""
        old = earlier.split("\n")
        (stay, come), (kept, typed) = (_edits(old, text.split("\n")) for text in (self.text, edited))
        lines: list[str] = []
        for at in range(len(old) + 1):
            theirs, ours = come.get(at, []), typed.get(at, [])
            lines += theirs + (ours if ours != theirs else [])
            lines += [old[at]] if at in stay and at in kept else []
        return "\n".join(lines)

    def supposed(self, edited: str) -> Disk:
        """Return the files as they would be after saving."""
        draft = Draft()
        self._refuse_changed(draft)
        draft.begin(self._store)
        draft.write(self.path, self._masked.restored(edited))
        return draft

    def save(self, edited: str, *, allow_secret: bool = False, dry_run: bool = False) -> Receipt:
        after = self._masked.restored(edited)
        check_rewritten(self._before, after)
        if not self._catalog.overrides(allow_secret):
            refuse_secrets(after, known=self._before)
        self._masked.refuse_exposing(after)

        def plan(transaction: Transaction) -> Receipt:
            source = transaction.enter(self._store)
            self._refuse_changed(transaction.draft)
            return writable(source).rewrite(self._file, after, transaction.draft)

        return self._runner().run("edit", lasting(plan), dry_run=dry_run, allow_secret=allow_secret)

    def _refuse_changed(self, disk: Disk) -> None:
        if not disk.exists(self.path) or disk.text(self.path) != self._before:
            raise Refusal(f"{short_path(self.path)} has changed since you opened it", code=Code.CHANGED)


def _edits(old: list[str], new: list[str]) -> tuple[set[int], dict[int, list[str]]]:
    """Return the places of the old lines that stay, and the new lines that come before each place."""
    stay: set[int] = set()
    come: dict[int, list[str]] = {}
    for tag, first, last, start, end in Indel.opcodes(old, new).as_list():
        if tag == "equal":
            stay.update(range(first, last))
        else:
            come.setdefault(first, []).extend(new[start:end])
    return stay, come
