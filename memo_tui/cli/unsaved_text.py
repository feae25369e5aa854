"""This module keeps a text that was typed in an editor and then refused."""

from collections.abc import Iterator
from contextlib import contextmanager

from memo_tui.cli.context import Context
from memo_tui.cli.hints import worded
from memo_tui.model import Refusal


@contextmanager
def keeping(context: Context, typed: str | None) -> Iterator[None]:
    """Save the typed text to a file if the block is refused, since it is in no shell history."""
    try:
        yield
    except Refusal as refusal:
        if not (typed and typed.strip()):
            raise
        path = context.workspace.memories.keep_unsaved(typed)
        raise Refusal(f"{worded(refusal.message)}. Your text is in {path}", code=refusal.code) from None
