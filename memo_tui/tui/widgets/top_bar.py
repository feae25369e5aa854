"""The top bar shows the tabs with their counts, the project, and whether the app is live."""

from collections.abc import Sequence
from typing import NamedTuple

from textual.content import Content
from textual.message import Message

from memo_tui.tui import keymap
from memo_tui.tui.views import styled
from memo_tui.tui.widgets.bar import Bar, Part


class TopBarState(NamedTuple):
    tabs: tuple[tuple[str, str], ...] = ()  # name and count
    current: str = ""
    project: str | None = None
    live: bool = True
    demo: bool = False


class TopBar(Bar):
    class TabClicked(Message):
        def __init__(self, name: str) -> None:
            super().__init__()
            self.name = name

    state = TopBarState()

    def show(self, state: TopBarState) -> None:
        if state != self.state:
            self.state = state
            self.refresh()

    def press(self, key: str) -> None:
        self.post_message(self.TabClicked(key))  # a digit would be typed into an open search

    def parts(self, width: int) -> Sequence[Part]:
        state = self.state
        demo = Content.styled(" DEMO ", f"bold reverse {styled.WARN}") if state.demo else Content()
        for detail in (3, 2, 1, 0):
            parts = self._tabs(detail)
            room = width - sum(text.cell_length for text, _ in parts) - demo.cell_length
            if room >= (20 if detail == 3 else 0):
                break
        liveness = (
            Content.styled("● live", styled.GOOD) if state.live else Content.styled("○ not live", styled.WARN)
        )
        sample = "sample data" if state.demo else None
        choices: Sequence[Sequence[str | Content | None]]
        choices = ([sample, state.project, liveness], [state.project, liveness], [liveness], [])
        texts = [styled.dotted(choice) for choice in choices]
        right = next((text.pad(1, 1) for text in texts if text.cell_length + 3 <= room), Content())
        return [*parts, (Content(" " * (room - right.cell_length)) + demo + right, None)]

    def _tabs(self, detail: int) -> list[Part]:
        """Draw the tabs. Detail 3 puts a key before each, and detail 0 names only the current one."""
        parts: list[Part] = [(Content.styled(" memo ", styled.KEY).pad_right(1), None)] if detail > 1 else []
        for name, count in self.state.tabs:
            key = keymap.key(f"show_{name}")
            current = name == self.state.current
            digit = f"{key} " if detail == 3 else ""
            title = name.capitalize() if detail or current else key
            counted = f" {count}" if count and (detail or current) else ""
            if current:
                text = Content.styled(f" {digit}{title}{counted} ", f"bold reverse {styled.PRIMARY}")
            else:
                text = Content.assemble(" ", (digit, styled.MUTED), title, (counted, styled.SECONDARY), " ")
            parts.append((text.pad_right(1 if detail == 3 else 0), name))
        return parts
