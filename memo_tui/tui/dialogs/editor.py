"""The editor is a dialog for writing a text. It shows what the text would change as you type."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import TextArea

from memo_tui.model import Code, Entry, Receipt, Refusal
from memo_tui.tui import keymap
from memo_tui.tui.actions import Action, HasActions
from memo_tui.tui.dialogs.dialog import Dialog, Then
from memo_tui.tui.drafts import NEW_MEMORY
from memo_tui.tui.entry_key import key_of
from memo_tui.tui.outcomes import attempt
from memo_tui.tui.session import Session
from memo_tui.tui.views import diffs, styled
from memo_tui.tui.views.blocks import Block, field, muted, notice
from memo_tui.tui.widgets.detail import Detail
from memo_tui.tui.widgets.text_editor import TextEditor

# Saving is the way out of these, so they do not hold the dialog open.
_ANSWERED_BY_SAVING = (Code.CHANGED, Code.BUSY, Code.NEEDS_EVIDENCE, Code.NEEDS_PROJECT)


class Typed(NamedTuple):
    text: str
    allow_secret: bool = False


class Editor(HasActions, Dialog[Typed]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "cancel", show=False)]
    HINT = "Type the text. What it would change shows here."

    def __init__(
        self,
        session: Session,
        title: Content,
        then: Then[Typed],
        *,
        entry: Entry | None = None,
        original: str = "",
        dry_run: Callable[[str], Sequence[Receipt]] = lambda _: (),
        verb: str = "save",
        placeholder: str = "",
        about: Sequence[Block] = (),
    ) -> None:
        self.session = session
        self._entry, self._original, self._dry_run, self._verb = entry, original, dry_run, verb
        self._about = about
        self._key = key_of(entry) if entry else NEW_MEMORY
        self._resumed = self._opened_with = session.drafts.newest(self._key)
        self._text = TextEditor(self._resumed.text if self._resumed else original, placeholder)
        self._preview = Detail(id="preview")
        self._refused: tuple[str, Refusal] | None = None
        self._closed_by_key = False
        super().__init__(title, then, self._text)

    @property
    def text(self) -> str:
        return self._text.text.strip("\n").rstrip()

    def body(self) -> ComposeResult:
        yield self._text
        yield self._preview

    def on_mount(self) -> None:
        self._text.move_cursor(self._start())
        self.call_after_refresh(self._text.scroll_cursor_visible, center=True)
        self.update_preview()

    def _start(self) -> tuple[int, int]:
        """Return the end of the passage that a check or a search has found, or else of the text."""
        passage = (self._entry and self._entry.passage) or ""
        last = passage.rpartition("\n")[2].strip()
        lines = enumerate(self._text.document.lines if last else ())
        return next(((at, len(line)) for at, line in lines if last in line), self._text.document.end)

    def on_unmount(self) -> None:
        if not self._closed_by_key:
            self._keep()

    def on_text_area_changed(self, _: TextArea.Changed) -> None:
        self.update_preview()

    def closing_key(self) -> str:
        return keymap.keys_of("close_editor")[0]

    def has_targets(self) -> bool:
        """Tell whether the text can go elsewhere, which only a new memory can."""
        return False

    async def action_next_target(self) -> None:
        raise NotImplementedError

    async def action_choose_target(self) -> None:
        raise NotImplementedError

    async def action_condense(self) -> None:
        """Put the shorter text in the editor, which only a new memory has."""

    def preview_of(self, text: str) -> Callable[[], Sequence[Block]]:
        """Return a function, for another thread, that shows what this text would do."""
        return lambda: diffs.plan(self._dry_run(text), text)

    def update_preview(self) -> None:
        text = self.text
        work = self.preview_of(text) if text.strip() else lambda: [muted(self.HINT)]
        self.session.jobs.latest("editor", partial(attempt, work), partial(self._show_preview, text))

    async def action_save(self) -> None:
        refusal = self._refusal()
        if self.text.strip() and (refusal is None or refusal.code in _ANSWERED_BY_SAVING):
            await self._submit(allow_secret=False)
        else:
            self._show_preview(
                self.text,
                refusal or Refusal(f"The text is empty; type some, or press {keymap.key('close_editor')}"),
            )
            self.app.bell()

    async def action_save_anyway(self) -> None:
        await self._submit(allow_secret=True)

    def action_new_line(self) -> None:
        self._text.take_text("\n")

    def action_start_over(self) -> None:
        self._resumed = None
        self._text.put(self._original)

    def action_edit_outside(self) -> None:
        from memo_tui.tui.external_editor import edit_entry_text

        try:
            self._text.put(edit_entry_text(self.app, self.text))
        except Refusal as refusal:
            self._preview.show(diffs.warnings(refusal))

    def action_cancel(self) -> None:
        self._closed_by_key = True
        if self._keep():
            self.session.say(
                "Not saved", hint=f"{keymap.key('edit' if self._entry else 'new')} brings your text back"
            )
        super().action_cancel()
        self.session.snapshots.reload()

    def _keep(self) -> bool:
        if self._opened_with:
            self.session.drafts.drop(self._key, self._opened_with.text)
        changed = bool(self.text.strip()) and self.text != self._original.strip("\n").rstrip()
        if changed:
            self.session.drafts.keep_for(self._entry, self.text, self._refusal())
        return changed

    async def _submit(self, *, allow_secret: bool) -> None:
        self._closed_by_key = True
        self._keep()  # until it is on its way to the disk
        await self.finish(Typed(self.text, allow_secret))

    def _refusal(self) -> Refusal | None:
        return self._refused[1] if self._refused and self._refused[0] == self.text else None

    def _show_preview(self, text: str, outcome: Sequence[Block] | Refusal) -> None:
        if not self.is_attached:
            return
        above = list(self._about)
        if self._resumed:
            above.append(notice("•", "This is the text you typed before.", styled.ACCENT))
            if self._entry and self._resumed.refusal and self._resumed.refusal.code == Code.CHANGED:
                above.append(field("Now reads", self._entry.text, styled.WARN))
        self._refused = (text, outcome) if isinstance(outcome, Refusal) else None
        self._preview.show([*above, *(diffs.warnings(outcome) if isinstance(outcome, Refusal) else outcome)])
        self.after_key()

    ACTIONS: ClassVar[Sequence[Action["Editor"]]] = (
        Action("save", "enter ctrl+s", "save", "Save", action_save, footer=lambda editor: editor._verb),
        Action(
            "save_typed_anyway",
            "ctrl+g",
            "save anyway",
            "Save a text despite a false alarm",
            action_save_anyway,
            when=lambda editor: (refusal := editor._refusal()) and refusal.can_override,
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
            "next_target",
            "tab",
            "target",
            "Send a new memory to the next target",
            lambda editor: editor.action_next_target(),
            when=lambda editor: editor.has_targets(),
            silent=True,
            footer=True,
        ),
        Action(
            "choose_target",
            "ctrl+t",
            "choose",
            "Choose who gets a new memory and where, or a file",
            lambda editor: editor.action_choose_target(),
            when=lambda editor: editor.has_targets(),
            silent=True,
            footer=True,
        ),
        Action(
            "condense",
            "ctrl+l",
            "condense",
            "Take long code and logs out of a new Katana memory",
            lambda editor: editor.action_condense(),
        ),
        Action(
            "new_line", "ctrl+j shift+enter", "new line", "Start a new line", action_new_line, footer=True
        ),
        Action("continue_outside", "ctrl+o", "$EDITOR", "Go on in $EDITOR", action_edit_outside, footer=True),
        Action(
            "start_over",
            "ctrl+r",
            "start over",
            "Drop what you typed",
            action_start_over,
            when=lambda editor: editor._resumed is not None,
            silent=True,
            footer=True,
        ),
    )
