"""This module turns failures into refusals, so that one bad file spoils nothing else, even through a fault of
ours.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from memo_tui.model import Code, Refusal
from memo_tui.text.display import short_path


@contextmanager
def refuse_on_error(path: str) -> Iterator[None]:
    """Turn any failure in reading a file or a store into a Refusal that names it."""
    try:
        yield
    except Exception as error:
        if isinstance(error, Refusal) or os.environ.get("MEMO_DEBUG"):
            raise
        if isinstance(error, MemoryError):
            cause = "there is not enough memory; split it"
        elif isinstance(error, OSError) and error.strerror:
            cause = error.strerror
        else:  # its message may quote the file, secrets and all
            cause = f"a fault in memo-tui ({type(error).__name__}); MEMO_DEBUG=1 shows where"
        raise Refusal(f"{short_path(path)} cannot be read: {cause}", code=Code.FAULT) from None


refuse_on_error = refuse_on_error
