"""The full-screen app. Importing this package does not import Textual."""

from __future__ import annotations

import gc
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from memo_tui.library import Library


def run(library: Library, *, demo: bool = False) -> int:
    """Open the app on a live library, and return its exit code."""
    gc.disable()  # imports make no garbage; the app turns it on again after its first frame
    sys.setswitchinterval(0.001)  # a key must not queue behind a busy background thread
    try:
        from memo_tui.tui.app import MemoApp

        app = MemoApp(library, demo=demo)
        app.run()
    finally:
        gc.enable()
    for line in app.session.last_words():
        print(line, file=sys.stderr)
    return app.return_code or 0
