"""Read and change Copilot's memory in VS Code. The person's own files share a limit of lines."""

import os
from collections.abc import Mapping
from typing import ClassVar

from memo_tui.files.disk import Disk
from memo_tui.files.draft import Draft
from memo_tui.model import Budget, Code, Entry, Flag, Refusal, Splice, StoreFile
from memo_tui.stores.markdown_source import MarkdownSource, NewFile
from memo_tui.stores.protocols import Budgeted
from memo_tui.stores.vscode import NOTES, USER


class VsCode(MarkdownSource, Budgeted):
    role_flags: ClassVar[Mapping[str, tuple[str, ...]]] = {USER: (Flag.PREFERENCE,)}
    new_files: ClassVar[Mapping[str, NewFile]] = {"notes.md": NewFile(USER)}

    def file_at(self, path: str) -> StoreFile:
        is_loaded = not self.store.project and os.path.dirname(path) == self.store.root
        return super().file_at(path)._replace(role=USER if is_loaded else NOTES, reviewed=True)

    def budget(self, file: StoreFile, disk: Disk) -> Budget | None:
        """Count as Copilot does: a heading for each file, and a line for its final newline too."""
        from memo_tui.loading.view import View
        from memo_tui.loading.vscode import MAX_LINES

        if file.role != USER:
            return None
        view, used, unloaded = View(self.environment, disk, ()), 0, None
        for path in filter(view.exists, view.paths(self.store.root)):
            first, last = max(MAX_LINES - used, 1), view.text(path).rstrip().count("\n") + 1
            unloaded = (first, last) if path == file.path and first <= last else unloaded
            used += view.text(path).count("\n") + 2
        return Budget(file.path, used, MAX_LINES, "lines", "Copilot in VS Code", unloaded)

    def write(self, path: str, splice: Splice, draft: Draft) -> Entry:
        """Refuse to grow past the limit, since the lines that drop out may be another file's."""
        before, entry = self.budget(self.file_at(path), draft), super().write(path, splice, draft)
        after = self.budget(self.file_at(path), draft)
        if before and after and after.used > max(before.used, before.limit):
            raise Refusal(
                f"Copilot's memories in VS Code would take {after.used:,} lines, and it loads {after.limit}; "
                "forget an entry first",
                code=Code.FULL,
            )
        return entry


SOURCE = VsCode
