"""Read and change Hermes's SOUL.md. It is Markdown, and one phrase can make Hermes withhold all of it."""

import os

from memo_tui.files.disk import Disk
from memo_tui.files.draft import Draft
from memo_tui.model import NEVER, Budget, Entry, Problem, Reading, Receipt, Splice, StoreFile
from memo_tui.stores.hermes import READERS
from memo_tui.stores.hermes.scanner import objection
from memo_tui.stores.protocols import Budgeted
from memo_tui.stores.single_file import SingleFile


class Soul(SingleFile, Budgeted):
    def read(self, file: StoreFile, disk: Disk) -> Reading:
        entries, problems = super().read(file, disk)
        if cause := _withheld(disk.text(file.path)):
            entries = tuple(entry._replace(loads=NEVER) for entry in entries)
            problems += (Problem(file.path, None, cause),)
        return Reading(entries, problems)

    def budget(self, file: StoreFile, disk: Disk) -> Budget:
        from memo_tui.loading import cuts, hermes
        from memo_tui.loading.view import View

        path, text = os.path.join(os.path.dirname(file.path), "config.yaml"), disk.text(file.path)
        settings = View(self.environment, disk, ()).yaml(path)
        used, unloaded = len(text.strip()), cuts.lines_of(hermes.cut(text, settings), text)
        return Budget(file.path, used, hermes.limit_of(settings), "characters", READERS[0], unloaded)

    def write(self, path: str, splice: Splice, draft: Draft) -> Entry:
        before, entry = draft.text(path), super().write(path, splice, draft)
        _note_objection(before, draft.text(path), draft)
        return entry

    def rewrite(self, file: StoreFile, text: str, draft: Draft) -> Receipt:
        _note_objection(draft.text(file.path), text, draft)
        return super().rewrite(file, text, draft)


def _note_objection(before: str, after: str, draft: Draft) -> None:
    if not _withheld(before) and (cause := _withheld(after)):
        draft.withheld.append(cause)


def _withheld(text: str) -> str | None:
    found = objection(text, whole_file=True)
    return found and f"Hermes withholds all of SOUL.md from its model when it holds {found}. Reword that part"


SOURCE = Soul
