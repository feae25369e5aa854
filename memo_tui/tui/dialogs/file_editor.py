"""The file editor is a dialog for trimming a whole file. The agents' totals above it follow each key."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static, TextArea

from memo_tui.model import ALWAYS, Code, Refusal
from memo_tui.model.costs import AgentCost, Cut, FileCost
from memo_tui.tui import keymap
from memo_tui.tui.actions import Action, HasActions
from memo_tui.tui.dialogs.dialog import Dialog, Then
from memo_tui.tui.dialogs.editor import Typed
from memo_tui.tui.outcomes import attempt
from memo_tui.tui.session import Session
from memo_tui.tui.views import costs, styled
from memo_tui.tui.views.blocks import Block, lay_out, notice
from memo_tui.tui.widgets.text_editor import TextEditor

if TYPE_CHECKING:
    from memo_tui.workspace import Comparison, Trim


class _FileText(TextEditor):
    """This field strikes out the lines that a limit keeps from an agent."""

    cuts: Sequence[Cut] = ()

    def strike(self, cuts: Sequence[Cut]) -> None:
        if cuts != self.cuts:
            self.cuts = cuts
            self.notify_style_update()  # which empties the cache of drawn lines
            self.refresh()

    def get_line(self, line_index: int) -> Text:
        line = super().get_line(line_index)
        if any(cut.first <= line_index + 1 <= cut.last for cut in self.cuts):
            line.stylize("dim strike")
        return line


class FileEditor(HasActions, Dialog[Typed]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "cancel", show=False)]

    def __init__(
        self,
        session: Session,
        comparison: Comparison,
        agent: AgentCost,
        file: FileCost,
        trim: Trim,
        *,
        text: str,
        line: int,
        note: str | None,
        then: Then[Typed],
        closed: Callable[[str], None],
        outdated: Callable[[str, int], Awaitable[None]],
    ) -> None:
        """`closed` is given the text when the dialog ends without a save.

        `outdated` is given it instead, with the cursor's line, when a save finds that the file has changed.
        """
        self._note, self._outdated = note, outdated
        self._session, self._comparison, self._file, self._trim = session, comparison, file, trim
        self._agent, self._line = agent.agent, line
        self._closed_unsaved: Callable[[str], None] | None = closed
        self._after = comparison.agents
        self._refusal: Refusal | None = None
        self._chart = Static(id="totals")
        self._text = _FileText(text)
        self._text.show_line_numbers = True
        title = styled.dotted([Content("Trim"), styled.place(file.name), "estimated tokens at every start"])
        super().__init__(title, then, self._text)

    def body(self) -> ComposeResult:
        yield self._chart
        yield self._text

    def on_mount(self) -> None:
        self._text.move_cursor((self._line - 1, 0))
        self.call_after_refresh(self._text.scroll_cursor_visible, center=True)
        self._measure()

    def on_unmount(self) -> None:
        self._keep()

    def on_resize(self) -> None:
        self.call_after_refresh(self._paint)

    def on_text_area_changed(self, _: TextArea.Changed) -> None:
        self._measure()

    def closing_key(self) -> str:
        return keymap.keys_of("close_editor")[0]

    async def action_save(self, *, allow_secret: bool = False) -> None:
        text = self._text.text
        trial = partial(self._trim.save, text, allow_secret=allow_secret, dry_run=True)
        outcome = await self._session.ask(partial(attempt, trial)) if text != self._trim.text else None
        if isinstance(outcome, Refusal) and outcome.code == Code.CHANGED:
            self._closed_unsaved = None
            self.dismiss()
            await self._outdated(text, self._text.cursor_location[0] + 1)
        elif isinstance(outcome, Refusal):
            self._session.jobs.forget("trim")
            self._measured(outcome)
            self.app.bell()
        else:
            self._closed_unsaved = None
            await self.finish(Typed(text, allow_secret))

    def action_cancel(self) -> None:
        self._keep()
        super().action_cancel()

    def action_cut_line(self) -> None:
        self._text.action_delete_line()

    def action_edit_outside(self) -> None:
        from memo_tui.tui.external_editor import edit_copy

        outcome = attempt(partial(edit_copy, self.app, self._text.text, self._text.cursor_location[0] + 1))
        if isinstance(outcome, Refusal):
            self._measured(outcome)
        else:
            self._text.put(outcome.replace("\r\n", "\n"))

    def _keep(self) -> None:
        closed, self._closed_unsaved = self._closed_unsaved, None
        if closed:
            closed(self._text.text)

    def _measure(self) -> None:
        text = self._text.text
        work = partial(attempt, lambda: self._comparison.at_start(self._trim.supposed(text)))
        self._session.jobs.latest("trim", work, self._measured)

    def _measured(self, outcome: Sequence[AgentCost] | Refusal) -> None:
        self._refusal = outcome if isinstance(outcome, Refusal) else None
        if not isinstance(outcome, Refusal):
            self._after = outcome
        if self.is_attached:
            self._paint()
            self.after_key()

    def _paint(self) -> None:
        before, width = self._comparison.agents, max(self._chart.size.width, 20)
        pairs = [
            (old, new)
            for old, new in zip(before, self._after, strict=True)
            if old.tokens(ALWAYS) != new.tokens(ALWAYS) or self._own(old)
        ]
        largest = max((one.tokens(ALWAYS) for pair in pairs for one in pair), default=0)
        colours = costs.colours_of(before)
        bars = [costs.change_row(old, new, largest, before, colours, width) for old, new in pairs]
        self._text.strike([cut for agent in self._after for file in self._own(agent) for cut in file.cuts])
        notes = lay_out(self._notes(bool(bars)), width)
        room = max(self.size.height // 4, 1)
        spaced = [line for bar in bars for line in (Content(), bar)]
        self._chart.update(Content("\n").join([*(spaced if len(spaced) <= room else bars[:room]), *notes]))

    def _own(self, agent: AgentCost) -> list[FileCost]:
        return [file for file in agent.loading(ALWAYS) if file.real == self._file.real]

    def _notes(self, loads: bool) -> list[Block]:
        if self._refusal:
            way = f"; {keymap.key('save_file')} brings that in" * (self._refusal.code == Code.CHANGED)
            return [notice("✗", self._refusal.message + way, styled.BAD)]
        notes: list[Block] = [
            notice("▲", f"{agent.name} does not get {costs.lines_of(cut)}: {cut.reason}", styled.WARN)
            for agent in self._after
            for file in self._own(agent)
            for cut in file.cuts
        ]
        if self._note:
            notes.append(notice("▲", self._note, styled.WARN))
        if self._trim.drops_secret(self._text.text):
            kept = "History will keep the secret, for undo. To wipe it, redact it in Health first."
            notes.append(notice("▲", kept, styled.WARN))
        if not loads:
            old, new = (self._trim.tokens(text, self._agent) for text in (self._trim.text, self._text.text))
            size = f"It has about {new:,} tokens" + f", was {old:,}" * (old != new)
            notes.append(notice("•", f"No agent gets this file at every start. {size}.", styled.MUTED))
        return notes

    ACTIONS: ClassVar[Sequence[Action[FileEditor]]] = (
        Action("save_file", "ctrl+s", "save", "Save the file", action_save, footer=True),
        Action(
            "save_typed_anyway",
            "ctrl+g",
            "save anyway",
            "Save a text despite a false alarm",
            lambda editor: editor.action_save(allow_secret=True),
            when=lambda editor: editor._refusal and editor._refusal.can_override,
            silent=True,
            footer=True,
        ),
        Action(
            "close_editor",
            "escape",
            "close",
            "Close; what you typed is kept for next time",
            action_cancel,
            footer=True,
        ),
        Action(
            "delete_line",
            "ctrl+l",
            "delete line",
            "Delete the line, or the selected lines",
            action_cut_line,
            footer=True,
        ),
        Action(
            "break_line", "enter", "new line", "Start a new line", lambda editor: editor._text.take_text("\n")
        ),
        Action("continue_outside", "ctrl+o", "$EDITOR", "Go on in $EDITOR", action_edit_outside, footer=True),
        Action(
            "start_over",
            "ctrl+r",
            "start over",
            "Drop what you typed",
            lambda editor: editor._text.put(editor._trim.text),
            when=lambda editor: editor._text.text != editor._trim.text,
            silent=True,
            footer=True,
        ),
    )
