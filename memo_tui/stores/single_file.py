"""This module is the source of a store that is one Markdown file, beside a tool's store of another format."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import ClassVar

from memo_tui.files.disk import Disk
from memo_tui.files.draft import Draft
from memo_tui.model import ALWAYS, NEVER, Entry, Flag, Problem, Reading, Receipt, Splice, StoreFile, Target
from memo_tui.stores.markdown_source import MarkdownSource


class SingleFile(MarkdownSource):
    role_loads: ClassVar = {"soul": ALWAYS, "user": ALWAYS}

    def flags(self, file: StoreFile) -> tuple[str, ...]:
        return (Flag.PREFERENCE,) if file.role == "user" else (Flag.PERSONA,)

    def file_at(self, path: str) -> StoreFile:
        return super().file_at(path)._replace(reviewed=True)

    def targets(self, disk: Disk) -> Sequence[Target]:
        return [target._replace(label=self.store.label) for target in super().targets(disk)]

    def objection(self, text: str) -> str | None:
        """Return the part of a text for which the tool keeps the whole file from its model."""
        return None

    def read(self, file: StoreFile, disk: Disk) -> Reading:
        entries, problems = super().read(file, disk)
        if cause := self._withheld(file.path, disk):
            entries = tuple(entry._replace(loads=NEVER) for entry in entries)
            problems += (Problem(file.path, None, cause),)
        return Reading(entries, problems)

    def write(self, path: str, splice: Splice, draft: Draft) -> Entry:
        with self._staying_loaded(path, draft):
            return super().write(path, splice, draft)

    def rewrite(self, file: StoreFile, text: str, draft: Draft) -> Receipt:
        with self._staying_loaded(file.path, draft):
            return super().rewrite(file, text, draft)

    @contextmanager
    def _staying_loaded(self, path: str, draft: Draft) -> Iterator[None]:
        before = self._withheld(path, draft)
        yield
        if not before and (cause := self._withheld(path, draft)):
            draft.withheld.append(cause)

    def _withheld(self, path: str, disk: Disk) -> str | None:
        found, tool, name = self.objection(disk.text(path)), self.store.readers[0], os.path.basename(path)
        return (
            found and f"{tool} withholds all of {name} from its model when it holds {found}. Reword that part"
        )
