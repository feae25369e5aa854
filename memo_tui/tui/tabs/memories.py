"""Memories: the keys that tidy what is stored."""

from collections.abc import Callable
from typing import ClassVar

from textual.binding import BindingType

from memo_tui.model import SUPERSEDED, Entry, Receipt
from memo_tui.tui import keys
from memo_tui.tui.flows import stored_memories
from memo_tui.tui.tabs.browser import Browser

_ON_CHOSEN = {"forget": "forget", "purge": "forget", "move": "move", "done": "done", "reopen": "reopen"}
_ON_CURRENT = {"edit": "edit", "edit_outside": "edit", "open": "open"}


class MemoriesTab(Browser):
    BINDINGS: ClassVar[list[BindingType]] = [*keys.MEMORIES]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "unfold":
            return self.screen.focused is self.shelves and bool(self.shelves.current.key)
        if self.screen.focused is self.shelves and action in (
            *_ON_CHOSEN,
            *_ON_CURRENT,
            "mark",
            "merge",
            "why",
        ):
            return None
        if action in _ON_CHOSEN:
            return self.chosen_allow(_ON_CHOSEN[action])
        if action in _ON_CURRENT:
            return self.current_allows(_ON_CURRENT[action])
        if action in ("mark", "mark_all", "why", "copy", "cite", "share"):
            return self.current_allows()
        return len(self.marks) > 1 or None if action == "merge" else True

    def label_for(self, action: str) -> str | None:
        if action == "unfold":
            return None if self.shelves.current.children else ""
        return (
            f"{action} {len(self.marks):,}" if self.marks and action in ("forget", "merge", "move") else None
        )

    def why_not(self, label: str) -> str:
        if self.screen.focused is self.shelves:
            return "That key works on a memory; tab goes to the list"
        return "Mark two or more with space, then merge" if label == "merge" else super().why_not(label)

    def action_unfold(self) -> None:
        self.shelves.toggle_fold()

    def action_everything(self) -> None:
        self.shelves.action_first()

    def action_superseded(self) -> None:
        self.status = None if self.status else SUPERSEDED
        self.ask_for_rows()

    async def action_back(self) -> None:
        if self.status and not (self.typed or self.marks or self.has_class("-zoomed")):
            self.action_superseded()
        await super().action_back()

    def action_sidebar(self) -> None:
        self.toggle_class("-bare")
        if not self.shelves.display:
            self.take_focus()

    async def action_edit(self) -> None:
        if entry := self.current:
            await stored_memories.edit(self.session, entry)

    async def action_edit_outside(self) -> None:
        if entry := self.current:
            await stored_memories.edit(self.session, entry, outside=True)

    async def action_open(self) -> None:
        if entry := self.current:
            await stored_memories.open_file(self.session, entry)

    def action_forget(self) -> None:
        stored_memories.for_each(
            self.session, "forget", self.take_chosen(), self.library.forget, leaving=True
        )
        self._move_on()

    async def action_purge(self) -> None:
        chosen = self.chosen

        def purge() -> None:
            self.clear_marks()
            self.session.writes.add(
                lambda: self.library.purge(chosen), on=chosen, leaving=True, undoable=False
            )
            self._move_on()

        await stored_memories.confirm_purge(self.session, chosen, purge)

    async def action_move(self) -> None:
        await stored_memories.move(self.session, self.chosen, self.clear_marks)

    async def action_share(self) -> None:
        await stored_memories.share(self.session, self.chosen, self.clear_marks)

    async def action_merge(self) -> None:
        await stored_memories.merge(self.session, self.chosen, self.clear_marks)

    def action_done(self) -> None:
        self._each("done", self.library.done)

    def action_reopen(self) -> None:
        self._each("reopen", self.library.reopen)

    def action_cite(self) -> None:
        self._each("cite", self.library.cite)

    def _each(self, name: str, action: Callable[[Entry], Receipt]) -> None:
        stored_memories.for_each(self.session, name, self.take_chosen(), action)

    def _move_on(self) -> None:
        """Off the rows that are on their way out, so that the next key finds another."""
        rows, here = self.rows, self.rows.cursor
        near = (*range(here, min(here + 100, rows.count)), *range(here - 1, max(here - 100, -1), -1))
        rows.repaint()
        rows.move_to(next((row for row in near if self.entry_at(row)), here))
