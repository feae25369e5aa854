"""What a purge asks of a store that keeps records beside its memories."""

from collections.abc import Callable, Sequence
from typing import Protocol, runtime_checkable

from memo_tui.files.draft import Draft


@runtime_checkable
class Erasable(Protocol):
    def record_files(self) -> Sequence[str]:
        """The logs and decline records, which can quote a memory."""

    def erase(self, wipe: Callable[[str], str], draft: Draft) -> None:
        """Replace each text in those records by `wipe(text)`."""
