"""The Memories tab adds the actions that tidy stored memories to the browser."""

from collections.abc import Sequence
from typing import Any, ClassVar

from memo_tui.model import SUPERSEDED
from memo_tui.tui import keymap
from memo_tui.tui.actions import Action
from memo_tui.tui.flows import stored_memories
from memo_tui.tui.tabs.browser import Browser
from memo_tui.tui.tabs.entry_tab import COPY, WHY, any_chosen_allows, batch_action, current_allows, has_entry
from memo_tui.tui.tabs.marking import MARKING, counted
from memo_tui.tui.tabs.tab import FILTER


class MemoriesTab(Browser):
    @property
    def on_list(self) -> bool:
        return self.screen.focused is not self.store_pane

    def why_not(self, action: Action[Any]) -> str:
        if not self.on_list:
            return f"That key works on a memory; {keymap.key('next_pane')} goes to the list"
        return super().why_not(action)

    def queued(self, *, leaving: bool) -> None:
        if leaving:
            self._move_on()

    def action_everything(self) -> None:
        self.store_pane.action_first()

    def action_superseded(self) -> None:
        self.status = None if self.status else SUPERSEDED
        self.ask_for_rows()

    async def action_back(self) -> None:
        if self.status and not (self.typed or self.marks or self.has_class("-zoomed")):
            self.action_superseded()
        await super().action_back()

    def action_sidebar(self) -> None:
        self.toggle_class("-bare")
        if not self.store_pane.display:
            self.take_focus()

    async def action_edit(self, outside: bool = False) -> None:
        if entry := self.current:
            await stored_memories.edit(self.session, entry, outside=outside)

    async def action_open(self) -> None:
        if entry := self.current:
            await stored_memories.open_file(self.session, entry, entry.matched_at)

    async def action_purge(self) -> None:
        chosen = self.chosen

        def purge() -> None:
            self.clear_marks()
            self.session.writes.add(
                lambda: self.workspace.history.purge_all(chosen), on=chosen, leaving=True, undoable=False
            )
            self._move_on()

        await stored_memories.confirm_purge(self.session, chosen, purge)

    async def action_move(self) -> None:
        await stored_memories.move(self.session, self.chosen, self.clear_marks)

    async def action_share(self) -> None:
        await stored_memories.share(self.session, self.chosen, self.clear_marks)

    async def action_merge(self) -> None:
        await stored_memories.merge(self.session, self.chosen, self.clear_marks)

    def _move_on(self) -> None:
        """Move the cursor off the rows that are being removed, so that the next key finds another."""
        rows, here = self.rows, self.rows.cursor
        near = (*range(here, min(here + 100, rows.count)), *range(here - 1, max(here - 100, -1), -1))
        rows.repaint()
        rows.move_to(next((row for row in near if self.entry_at(row)), here))

    ACTIONS: ClassVar[Sequence[Action["MemoriesTab"]]] = (
        Action(
            "fold",
            "enter",
            "fold",
            "Fold or unfold a store or a file",
            lambda tab: tab.store_pane.toggle_fold(),
            when=lambda tab: not tab.on_list and tab.store_pane.current.key,
            silent=True,
            footer=lambda tab: "fold" if tab.store_pane.current.children else "",
        ),
        Action(
            "edit", "e", "edit", "Edit", action_edit, when=current_allows("edit"), footer=True, opens=True
        ),
        Action(
            "edit_outside",
            "E",
            "edit in $EDITOR",
            "Edit in $EDITOR",
            lambda tab: tab.action_edit(outside=True),
            when=current_allows("edit"),
            opens=True,
        ),
        batch_action(
            "forget",
            "x",
            "Forget",
            lambda workspace, entry: workspace.memories.forget(entry),
            leaving=True,
            footer=counted("forget"),
        ),
        Action(
            "purge",
            "X",
            "purge",
            "Purge: forget it and wipe memo's own copies, for good",
            action_purge,
            when=any_chosen_allows("forget"),
            opens=True,
        ),
        Action(
            "merge",
            "m",
            "merge",
            "Merge the marked memories, after a preview",
            action_merge,
            when=lambda tab: tab.on_list and len(tab.marks) > 1,
            why_not=lambda: f"Mark two or more with {keymap.key('mark')}, then merge",
            footer=counted("merge"),
            opens=True,
        ),
        Action(
            "move",
            "t",
            "move",
            "Move to other agents, another scope or a file",
            action_move,
            when=any_chosen_allows("move"),
            footer=counted("move"),
            opens=True,
        ),
        Action(
            "share",
            "T",
            "copy to",
            "Copy to an agent that lacks it",
            action_share,
            when=has_entry,
            opens=True,
        ),
        batch_action(
            "done",
            "d",
            "Mark a memo or a handoff done",
            lambda workspace, entry: workspace.memories.done(entry),
        ),
        batch_action(
            "reopen", "r", "Reopen a memo", lambda workspace, entry: workspace.memories.reopen(entry)
        ),
        Action(
            "open",
            "o",
            "open",
            "Open its file in $EDITOR, at the line",
            action_open,
            when=current_allows("open"),
            footer=True,
            opens=True,
        ),
        *MARKING,
        FILTER,
        WHY,
        COPY,
        batch_action(
            "cite",
            "i",
            "Cite: record that it was useful",
            lambda workspace, entry: workspace.memories.cite(entry),
            when=has_entry,
            footer=False,
        ),
        Action("sidebar", "b", "sidebar", "Hide or show the stores", action_sidebar),
    )
