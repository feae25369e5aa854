"""The app class wires the session, the themes and the main screen together."""

import asyncio
from pathlib import Path
from typing import ClassVar

from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.screen import Screen

from memo_tui.tui import chosen_keys, keyboard, keymap, themes
from memo_tui.tui.main_screen import MainScreen
from memo_tui.tui.session import Session
from memo_tui.tui.write_queue import WRITES
from memo_tui.workspace import Workspace

_WIDTHS = [(0, "-narrow"), (72, "-medium"), (100, "-broad"), (150, "-wide")]
_HEIGHTS = [(0, "-short"), (18, "-tall"), (30, "-roomy")]


def _styles_folder() -> Path:
    package = Path(__file__).parent.parent
    return package / "styles" if (package / "styles").is_dir() else package.parent / "styles"


class MemoApp(App[None], inherit_bindings=False):
    TITLE = "memo"
    CSS_PATH: ClassVar = [_styles_folder() / name for name in ("app.tcss", "dialogs.tcss")]
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+q", "quit", show=False)]
    ENABLE_COMMAND_PALETTE = False  # ours takes keys in order, and offers only what applies
    ALLOW_SELECT = False
    HORIZONTAL_BREAKPOINTS = _WIDTHS
    VERTICAL_BREAKPOINTS = _HEIGHTS

    def __init__(self, workspace: Workspace, *, demo: bool = False) -> None:
        super().__init__(ansi_color=True if themes.is_colourless() else None)
        self.session = Session(self, workspace)
        self.demo = demo
        self._rebound_keys = keymap.rebind(chosen_keys(workspace))
        self._complaint = themes.apply(self, workspace)

    def get_default_screen(self) -> Screen[None]:
        return MainScreen(self.session, demo=self.demo, complaint=self._complaint)

    def on_mount(self) -> None:
        self.set_keymap(self._rebound_keys)
        # After ctrl+z and `fg` the terminal is blank, and Textual believes that it is drawn.
        self.app_resume_signal.subscribe(self, lambda _: self.refresh(layout=True))

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            self.app_focus = True
            await keyboard.deliver(self, self.session, event)
        else:
            self.session.keys_pressed += isinstance(event, events.MouseDown) and not event.is_forwarded
            await super().on_event(event)

    async def action_quit(self) -> None:
        self.session.stop.set()
        if self.session.jobs.busy(WRITES):
            self.session.say("Finishing the last writes…", "working")
            await asyncio.to_thread(self.session.jobs.wait, WRITES)
        self.exit()  # behind the outcomes of those writes in the queue

    async def on_unmount(self) -> None:
        await asyncio.to_thread(self.session.close)
