"""This package is the full-screen app. Importing it does not import Textual."""

from __future__ import annotations

import gc
import os
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from memo_tui.workspace import Workspace


def tune_for_keys() -> None:
    """Tune the process for quick keys. Call this before importing Textual, which reads its settings then."""
    gc.disable()  # imports make no garbage; the app turns it on again after its first frame
    gc.set_threshold(*gc.get_threshold()[:2], 100)  # a full collection takes as long as a keystroke
    os.environ.setdefault("TEXTUAL_FPS", "240")  # a repaint waits for the next tick; idle, there is none
    sys.setswitchinterval(0.001)  # a key must not queue behind a busy background thread


def chosen_keys(workspace: Workspace) -> dict[str, tuple[str, ...]]:
    """Return the usable lines of `[keys]` in config.toml, and add the others to the workspace's problems."""
    if not (wanted := workspace.catalog.environment.config.keys):
        return {}  # checking imports every tab
    from memo_tui.tui.rebinding import checked

    chosen, faults = checked(dict(wanted))
    workspace.catalog.faulty_settings = faults
    return chosen


def run(workspace: Workspace, *, demo: bool = False) -> int:
    """Open the app on a live workspace, and return its exit code."""
    tune_for_keys()
    workspace.catalog.use_worker()
    try:
        from memo_tui.tui.app import MemoApp

        app = MemoApp(workspace, demo=demo)
        app.run()
    finally:
        gc.enable()
    for line in app.session.exit_messages():
        print(line, file=sys.stderr)
    return app.return_code or 0
