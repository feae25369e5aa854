"""This module turns failures into refusals, so that one bad file spoils nothing else, even through a fault of
ours.
"""

import os
from types import TracebackType

from memo_tui.model import Refusal
from memo_tui.text.display import short_path


class Contained:
    """Around the reading of a file or store: turns any failure into a Refusal that names it."""

    def __init__(self, path: str) -> None:
        self._path = path

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        if isinstance(error, Refusal) or not isinstance(error, Exception) or os.environ.get("MEMO_DEBUG"):
            return
        if isinstance(error, MemoryError):
            cause = "there is not enough memory; split it"
        elif isinstance(error, OSError) and error.strerror:
            cause = error.strerror
        else:  # its message may quote the file, secrets and all
            cause = f"a fault in memo-tui ({type(error).__name__}); MEMO_DEBUG=1 shows where"
        raise Refusal(f"{short_path(self._path)} cannot be read: {cause}", code="fault") from None
