"""The picker is `memo recall -i`: a few lines under the prompt, in which one memory is chosen."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from typing import Any, ClassVar

from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.message import Message
from textual.widgets import Input, Static

from memo_tui.model import MAX_QUERY_CHARACTERS, Code, Entry, Refusal, Results
from memo_tui.text.display import one_line
from memo_tui.text.results import file_and_line
from memo_tui.tui import themes
from memo_tui.tui.listing import PAUSE_SECONDS, joined
from memo_tui.tui.views import results, styled
from memo_tui.workspace import Workspace

ROWS = 10
MOST_RESULTS = 100


def pick(workspace: Workspace, query: str, **filters: Any) -> Entry | None:
    """Return the chosen entry, or None when the person cancels. Nothing is drawn on stdout."""
    picker = Picker(workspace, query, filters)
    with _on_the_terminal():
        chosen = picker.run(inline=True)
    if picker.refusal:
        raise picker.refusal
    return chosen


@contextmanager
def _on_the_terminal() -> Iterator[None]:
    """Point a redirected stdin and stderr at the terminal meanwhile, since Textual uses both."""
    redirected = [number for number in (0, 2) if not os.isatty(number)]
    with ExitStack() as undo:
        if redirected:
            try:
                terminal = os.open("/dev/tty", os.O_RDWR)
            except OSError as error:
                raise Refusal("Picking needs a terminal; leave out -i to list the matches") from error
            undo.callback(os.close, terminal)
            sys.stderr.flush()
            for number in redirected:
                undo.callback(os.close, saved := os.dup(number))
                undo.callback(os.dup2, saved, number)
                os.dup2(terminal, number)
        # The size is asked of stdout, which is a pipe in `$(…)`.
        stdout, sys.__stdout__ = sys.__stdout__, sys.__stderr__  # type: ignore[misc]
        undo.callback(setattr, sys, "__stdout__", stdout)
        yield


class Found(Message):
    def __init__(self, typed: str, outcome: Results | Refusal) -> None:
        super().__init__()
        self.typed = typed
        self.outcome = outcome


class Picker(App[Entry]):
    ENABLE_COMMAND_PALETTE = False
    INLINE_PADDING = 0
    CSS = f"""
    Screen, Screen:inline {{ height: {ROWS + 2}; border: none; overflow: hidden; }}
    Horizontal, #status {{ height: 1; }}
    #prompt {{ width: 2; color: $text-primary; text-style: bold; }}
    Input, Input:focus {{ width: 1fr; background: transparent; background-tint: transparent; }}
    #rows {{ height: {ROWS}; }}
    Static {{ text-wrap: nowrap; }}
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,ctrl+c,ctrl+g", "quit", priority=True),
        Binding("down,ctrl+n,tab", "move(1)", priority=True),
        Binding("up,ctrl+p", "move(-1)", priority=True),
        Binding("pagedown", f"move({ROWS})", priority=True),
        Binding("pageup", f"move(-{ROWS})", priority=True),
    ]

    def __init__(self, workspace: Workspace, query: str, filters: dict[str, Any]) -> None:
        super().__init__()
        self.refusal: Refusal | None = None
        self._workspace, self._search_filters = workspace, filters
        self._typed = " ".join(query.split())[:MAX_QUERY_CHARACTERS]
        self._answered: str | None = None
        self._results = Results()
        self._cursor = self._top = 0
        self._choosing = False
        self._findings = cache(lambda: workspace.health.findings())
        themes.apply(self, workspace)

    def compose(self) -> ComposeResult:
        with Horizontal():
            yield Static("›", id="prompt")
            yield Input(
                one_line(self._typed),
                "Search your memories",
                max_length=MAX_QUERY_CHARACTERS,
                select_on_focus=False,
                compact=True,
            )
        yield Static(id="rows")
        yield Static(id="status")

    def on_mount(self) -> None:
        self.screen.set_focus(self.query_one(Input))
        self._search()

    async def on_event(self, event: events.Event) -> None:
        """Finish each key before the next. Textual would run `ctrl+u` after the letters that follow it."""
        if not isinstance(event, events.Key | events.Paste):
            await super().on_event(event)
            return
        self.app_focus = True
        if isinstance(event, events.Paste):
            self._type(one_line(event.text, MAX_QUERY_CHARACTERS))
        elif event.is_printable and event.character:
            self._type(event.character)
        elif (active := self.screen.active_bindings.get(event.key)) and active.enabled:
            await self.run_action(active.binding.action, active.node)

    def _type(self, text: str) -> None:
        field = self.query_one(Input)
        field.replace(text[: MAX_QUERY_CHARACTERS - len(field.value)], *field.selection)

    def on_resize(self) -> None:
        self.call_after_refresh(self._paint)

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.value != self._typed:
            self._typed = event.value
            self._search()

    def on_input_submitted(self) -> None:
        """Pick the entry under the cursor, once the results for what was typed have come."""
        found = self._results
        self._choosing = self._answered != self._typed or (
            found.tentative and (self._choosing or not found.entries)
        )
        if not self._choosing and found.entries:
            self.exit(found.entries[self._cursor])

    def on_found(self, found: Found) -> None:
        if isinstance(found.outcome, Refusal):
            self.refusal = found.outcome
            self.exit()
        elif found.typed == self._typed:
            if self._answered == found.typed and self._cursor:  # meaning joins in below the cursor
                kept = self._results.entries[: self._cursor + 1]
                self._results = found.outcome._replace(entries=tuple(joined(kept, found.outcome.entries)))
            else:
                self._answered, self._results = found.typed, found.outcome
                self._cursor = self._top = 0
            self._paint()
            if self._choosing:
                self.on_input_submitted()

    def on_click(self, event: events.Click) -> None:
        if event.widget and event.widget.id == "rows" and self._top + event.y < len(self._results.entries):
            self.exit(self._results.entries[self._top + event.y])

    def on_mouse_scroll_down(self) -> None:
        self.action_move(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-1)

    def action_move(self, step: int) -> None:
        shown = self.query_one("#rows").region.intersection(self.screen.region).height or ROWS
        self._cursor = max(0, min(self._cursor + step, len(self._results.entries) - 1))
        self._top = max(min(self._top, self._cursor), self._cursor - shown + 1)
        self._paint()

    def _search(self) -> None:
        self.run_worker(partial(self._look_up, self._typed), thread=True)

    def _look_up(self, typed: str) -> None:
        if typed != self._typed:
            return
        try:
            found = self._find(typed, words_only=True)
            self.post_message(Found(typed, found))
            if found.tentative:
                time.sleep(PAUSE_SECONDS)
                if typed == self._typed:
                    self.post_message(Found(typed, self._find(typed, words_only=False)))
        except Refusal as refusal:
            is_filter = refusal.code == Code.UNKNOWN_FILTER  # which more typing can mend
            self.post_message(Found(typed, Results(notice=refusal.message) if is_filter else refusal))

    def _find(self, typed: str, *, words_only: bool) -> Results:
        return self._workspace.finder.find(
            typed, limit=MOST_RESULTS, words_only=words_only, findings=self._findings, **self._search_filters
        )

    def _paint(self) -> None:
        width = self.size.width - 1
        pattern = styled.matcher(self._results.highlights)
        rows = []
        for number, entry in enumerate(self._results.entries[self._top : self._top + ROWS], self._top):
            row = results.row(entry, [], pattern, width - 2)
            chosen = number == self._cursor
            row = Content.assemble(("▌ " if chosen else "  ", styled.PRIMARY), row)
            rows.append(row.stylize_before("bold on $panel") if chosen else row)
        self.query_one("#rows", Static).update(Content("\n").join(rows))
        keys = Content("  ").join([styled.hint("enter", "pick"), styled.hint("esc", "cancel")])
        self.query_one("#status", Static).update(styled.spread(Content("  ") + self._status(), keys, width))

    def _status(self) -> Content:
        found, corrected = self._results.entries, self._results.corrected
        if self._answered is None or (self._results.tentative and not found):
            return styled.line("Searching…", styled.MUTED)
        if not found and self._results.notice:
            return styled.line(self._results.notice, styled.WARN)
        if not found:
            return styled.line("Nothing matches" if self._typed.strip() else "No memories yet", styled.MUTED)
        entry = found[self._cursor]
        count = f"{self._cursor + 1} of {len(found)}{'+' * (len(found) == MOST_RESULTS)}"
        place = file_and_line(entry)
        near = styled.line("only near", styled.WARN) if entry.loose else None
        repair = corrected and f"searched for “{corrected}”"
        return styled.dotted(
            [count, near, repair, self._results.notice, entry.warning, place, entry.project, entry.date]
        )
