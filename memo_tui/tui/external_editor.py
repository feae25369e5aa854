"""These functions hand the terminal to the person's own editor."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from textual.app import App

from memo_tui.editor import edit_text


def edit_copy(app: App[None], text: str, line: int | None = None) -> str:
    """Open a private copy of the text in the editor, and return the result. A failure is a Refusal."""
    with nullcontext() if app.is_headless else app.suspend(), _interrupts_left_to_the_editor():
        try:
            return edit_text(text, line=line)
        except Exception as error:  # `suspend` would not resume if it passed through
            failure = error
    raise failure


def edit_entry_text(app: App[None], text: str) -> str:
    return edit_copy(app, text + "\n").replace("\r\n", "\n").rstrip("\n")


@contextmanager
def _interrupts_left_to_the_editor() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
