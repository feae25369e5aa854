"""The composer is the editor for a new memory. It shows where the text would go as you type."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from textual.content import Content

from memo_tui.model import Note, Receipt, SavePlan, Target, audience
from memo_tui.model.audience import Audience
from memo_tui.tui import keymap
from memo_tui.tui.dialogs.destination import Destination, choose_destination
from memo_tui.tui.dialogs.dialog import Then
from memo_tui.tui.dialogs.editor import Editor, Typed
from memo_tui.tui.outcomes import attempt
from memo_tui.tui.session import Session
from memo_tui.tui.views import diffs, styled
from memo_tui.tui.views.blocks import Block, field


class Composed(NamedTuple):
    plan: SavePlan
    typed: Typed


class Composer(Editor):
    HINT = "Type a preference, a fact about you or a note on your work. Where it goes shows here."

    def __init__(
        self, session: Session, targets: Sequence[Target], audiences: Sequence[Audience], then: Then[Composed]
    ) -> None:
        self._targets = targets
        widest = [one for one in audiences if one.agents == audiences[0].agents]
        named = [target for target in targets if target.name != target.path]
        rest = named if len(widest) + len(named) > 1 else targets
        self._ring: list[Target | Audience] = [*widest, *rest]
        self._destination: Destination | None = None

        async def routed(typed: Typed) -> None:
            note = self._note(typed.text)
            plan = await session.ask(lambda: self._plan(note, allow_secret=True))
            if pending := then(Composed(plan, typed)):
                await pending

        super().__init__(session, Content("New memory"), routed, placeholder="What should be remembered?")

    def has_targets(self) -> bool:
        return len(self._ring) > 1

    def preview_of(self, text: str) -> Callable[[], Sequence[Block]]:
        note = self._note(text)

        def preview() -> Sequence[Block]:
            plan = self._plan(note)
            if plan.refusal:
                raise plan.refusal
            places = list(map(self._goes_to, plan.notes, plan.preview))
            if plan.untagged:
                places.append(field("Project", "asked for when you save", styled.MUTED))
            if plan.shorter:
                places.append(
                    field("Shorter", styled.hint(keymap.key("condense"), "takes out long code and logs"))
                )
            return [*places, *diffs.plan(plan.preview, text)]

        return preview

    async def action_next_target(self) -> None:
        ring = self._ring
        now = self._destination.target.name if self._destination else None
        if now is None and (text := self.text):
            memories = self.session.workspace.memories
            plan = await self.session.ask(lambda: attempt(lambda: memories.plan_save(Note(text), split=True)))
            now = plan.notes[0].to if isinstance(plan, SavePlan) else None
        at = next((number for number, target in enumerate(ring) if target.name == now), -1)
        self._send_to(Destination(ring[(at + 1) % len(ring)]))

    async def action_choose_target(self) -> None:
        await choose_destination(self.session, "Save to", self._send_to)

    async def action_condense(self) -> None:
        note = self._note(self.text)
        plan = await self.session.ask(lambda: attempt(lambda: self._plan(note)))
        if isinstance(plan, SavePlan) and plan.shorter and note.text == self.text:
            self._text.put(plan.shorter)

    def _note(self, text: str) -> Note:
        to = self._destination
        return Note(text, to.target.name, to.section) if to else Note(text)

    def _plan(self, note: Note, *, allow_secret: bool = False) -> SavePlan:
        return self.session.workspace.memories.plan_save(
            note, split=not note.to, preview=True, allow_secret=allow_secret
        )

    def _send_to(self, destination: Destination) -> None:
        self._destination = destination
        self._refused = None
        self.box.border_title = styled.line(f"New memory → {destination}")
        self.update_preview()

    def _goes_to(self, note: Note, receipt: Receipt) -> Block:
        label = next((target.label for target in self._targets if target.name == note.to), note.to or "")
        if wanted := audience.parse(note.to or ""):
            label = wanted.label
        parts: list[str | Content | None] = [styled.line(label, "bold"), receipt.section, receipt.project]
        if note.doubtful:
            parts.append(
                Content.assemble(
                    ("? a guess: ", styled.WARN), styled.hint(keymap.key("next_target"), "changes it")
                )
            )
        return field("Goes to", styled.dotted(parts))
