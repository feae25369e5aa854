"""Read and change Hermes's SOUL.md. It is Markdown, and one phrase can make Hermes withhold all of it."""

import os

from memo_tui.files.disk import Disk
from memo_tui.model import Budget, StoreFile
from memo_tui.stores.hermes import READERS, scanner
from memo_tui.stores.protocols import Budgeted
from memo_tui.stores.single_file import SingleFile


class Soul(SingleFile, Budgeted):
    def objection(self, text: str) -> str | None:
        return scanner.objection(text, whole_file=True)

    def budget(self, file: StoreFile, disk: Disk) -> Budget:
        from memo_tui.loading import cuts, hermes
        from memo_tui.loading.view import View

        path, text = os.path.join(os.path.dirname(file.path), "config.yaml"), disk.text(file.path)
        settings = View(self.environment, disk, ()).yaml(path)
        used, unloaded = len(text.strip()), cuts.lines_of(hermes.cut(text, settings), text)
        return Budget(file.path, used, hermes.limit_of(settings), "characters", READERS[0], unloaded)


SOURCE = Soul
