"""The composer is the editor for a new memory. It shows where the text would go as you type."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from textual.content import Content

from memo_tui.model import Note, Receipt, Target
from memo_tui.tui import keymap
from memo_tui.tui.dialogs.destination import Destination, choose_destination
from memo_tui.tui.dialogs.dialog import Then
from memo_tui.tui.dialogs.editor import Editor, Typed
from memo_tui.tui.outcomes import attempt
from memo_tui.tui.session import Session
from memo_tui.tui.views import diffs, styled
from memo_tui.tui.views.blocks import Block, field
from memo_tui.workspace import Workspace


class Composed(NamedTuple):
    notes: Sequence[Note]
    typed: Typed


def _routed(workspace: Workspace, text: str, destination: Destination | None) -> list[Note]:
    if destination:
        return workspace.memories.route(Note(text, destination.target.name, destination.section))
    return workspace.memories.route(Note(text), split=True)


class Composer(Editor):
    HINT = "Type a preference, a fact about you or a note on your work. Where it goes shows here."

    def __init__(self, session: Session, targets: Sequence[Target], then: Then[Composed]) -> None:
        self._targets = targets
        self._destination: Destination | None = None

        async def routed(typed: Typed) -> None:
            notes = await session.ask(lambda: _routed(session.workspace, typed.text, self._destination))
            if pending := then(Composed(notes, typed)):
                await pending

        super().__init__(session, Content("New memory"), routed, placeholder="What should be remembered?")

    def has_targets(self) -> bool:
        return len(self._targets) > 1

    def preview_of(self, text: str) -> Callable[[], Sequence[Block]]:
        workspace, destination = self.session.workspace, self._destination

        def preview() -> Sequence[Block]:
            notes = _routed(workspace, text, destination)
            receipts = workspace.memories.save(notes, dry_run=True)
            places = [self._goes_to(note, receipt) for note, receipt in zip(notes, receipts, strict=False)]
            if any(map(workspace.memories.lacks_project, notes)):
                places.append(field("Project", "asked for when you save", styled.MUTED))
            if workspace.memories.condensed(notes, text):
                places.append(
                    field("Shorter", styled.hint(keymap.key("condense"), "takes out long code and logs"))
                )
            return [*places, *diffs.plan(receipts, text)]

        return preview

    async def action_next_target(self) -> None:
        ring = [target for target in self._targets if target.name != target.path]
        ring = ring if len(ring) > 1 else list(self._targets)
        now = self._destination.target.name if self._destination else None
        if now is None and (text := self.text):
            now = (await self.session.ask(lambda: _routed(self.session.workspace, text, None)))[0].to
        at = next((number for number, target in enumerate(ring) if target.name == now), -1)
        self._send_to(Destination(ring[(at + 1) % len(ring)]))

    async def action_choose_target(self) -> None:
        await choose_destination(self.session, "Save to", self._send_to)

    async def action_condense(self) -> None:
        workspace, text, destination = self.session.workspace, self.text, self._destination
        shorter = await self.session.ask(
            lambda: attempt(lambda: workspace.memories.condensed(_routed(workspace, text, destination), text))
        )
        if isinstance(shorter, str) and text == self.text:
            self._text.put(shorter)

    def _send_to(self, destination: Destination) -> None:
        self._destination = destination
        self._refused = None
        self.box.border_title = styled.line(f"New memory → {destination}")
        self.update_preview()

    def _goes_to(self, note: Note, receipt: Receipt) -> Block:
        label = next((target.label for target in self._targets if target.name == note.to), note.to or "")
        parts: list[str | Content | None] = [styled.line(label, "bold"), receipt.section, receipt.project]
        if note.doubtful:
            parts.append(
                Content.assemble(
                    ("? a guess: ", styled.WARN), styled.hint(keymap.key("next_target"), "changes it")
                )
            )
        return field("Goes to", styled.dotted(parts))
