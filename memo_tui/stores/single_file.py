"""This module is the source of a store that is one Markdown file, beside a tool's store of another format."""

from collections.abc import Sequence
from typing import ClassVar

from memo_tui.files.disk import Disk
from memo_tui.model import ALWAYS, Flag, StoreFile, Target
from memo_tui.stores.markdown_source import MarkdownSource


class SingleFile(MarkdownSource):
    role_loads: ClassVar = {"soul": ALWAYS, "user": ALWAYS}

    def flags(self, file: StoreFile) -> tuple[str, ...]:
        return (Flag.PREFERENCE,) if file.role == "user" else (Flag.PERSONA,)

    def file_at(self, path: str) -> StoreFile:
        return super().file_at(path)._replace(reviewed=True)

    def targets(self, disk: Disk) -> Sequence[Target]:
        return [target._replace(label=self.store.label) for target in super().targets(disk)]
