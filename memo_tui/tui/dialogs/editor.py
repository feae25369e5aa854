"""Write or reword a text, with what it would change shown underneath as you type."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import TextArea

from memo_tui.model import Entry, Receipt, Refusal
from memo_tui.tui import keys
from memo_tui.tui.dialogs.dialog import Dialog, Then
from memo_tui.tui.drafts import NEW_MEMORY
from memo_tui.tui.entry_key import key_of
from memo_tui.tui.outcomes import attempt
from memo_tui.tui.session import Session
from memo_tui.tui.views import diffs, styled
from memo_tui.tui.views.blocks import Block, field, muted, notice
from memo_tui.tui.widgets.detail import Detail
from memo_tui.tui.widgets.key_bar import Relabels
from memo_tui.tui.widgets.text_editor import TextEditor

# Saving is the way out of these, so they do not hold the dialog open.
_ANSWERED_BY_SAVING = ("changed", "busy", "needs-evidence", "needs-project")


class Typed(NamedTuple):
    text: str
    allow_secret: bool = False


class Editor(Dialog[Typed], Relabels):
    BINDINGS: ClassVar[list[BindingType]] = [*keys.EDITOR, Binding("ctrl+c", "cancel", show=False)]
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
        self._text.move_cursor(self._text.document.end)
        self.update_preview()

    def on_unmount(self) -> None:
        if not self._closed_by_key:
            self._keep()

    def on_text_area_changed(self, _: TextArea.Changed) -> None:
        self.update_preview()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        refusal = self._refusal()
        return {
            "save_anyway": bool(refusal and refusal.code == "secret"),
            "start_over": self._resumed is not None,
            "next_target": False,
            "choose_target": False,
        }.get(action, True)

    def label_for(self, action: str) -> str | None:
        return self._verb if action == "save" else None

    def preview_of(self, text: str) -> Callable[[], Sequence[Block]]:
        """The work, for another thread, of showing what this text would do."""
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
            self._show_preview(self.text, refusal or Refusal("The text is empty; type some, or press esc"))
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
            self.session.say("Not saved", hint=f"{'e' if self._entry else '+'} brings your text back")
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
            if self._entry and self._resumed.refusal and self._resumed.refusal.code == "changed":
                above.append(field("Now reads", self._entry.text, styled.WARN))
        self._refused = (text, outcome) if isinstance(outcome, Refusal) else None
        self._preview.show([*above, *(diffs.warnings(outcome) if isinstance(outcome, Refusal) else outcome)])
        self.after_key()
