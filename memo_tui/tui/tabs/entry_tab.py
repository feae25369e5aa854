"""An entry tab lists entries, whether waiting or stored. Its shared actions and conditions are here too."""

from collections.abc import Callable
from functools import partial
from typing import Any

from textual.content import Content

from memo_tui.model import Entry, Receipt
from memo_tui.tui.actions import Action
from memo_tui.tui.entry_key import EntryKey, key_of
from memo_tui.tui.flows import stored_memories
from memo_tui.tui.lookups import Lookups
from memo_tui.tui.session import Session
from memo_tui.tui.tabs.marking import MarkingTab
from memo_tui.tui.views import entries
from memo_tui.tui.views.blocks import Block
from memo_tui.workspace import Workspace


class EntryTab(MarkingTab[Entry]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._lost: tuple[Entry, int] | None = None
        self.relations = Lookups(
            session, f"related {self}", lambda entry: self.workspace.health.related(entry), self.learnt
        )

    def lose(self, entry: Entry | None) -> None:
        """Remember that the cursor's entry left the list, perhaps only while its file is being replaced."""
        if entry and self.sought is None:
            self._lost = entry, self.session.keys_pressed

    @property
    def sought(self) -> Entry | None:
        """Return the lost entry that the cursor goes back to, unless a key was pressed since."""
        return self._lost[0] if self._lost and self._lost[1] == self.session.keys_pressed else None

    def learnt(self, entry: Entry) -> None:
        if entry == self.current:
            self.moved()

    def entry_at(self, row: int) -> Entry | None:
        raise NotImplementedError

    def row_at(self, row: int) -> Entry | None:
        return self.entry_at(row)

    def name_of(self, row: Entry) -> EntryKey:
        return key_of(row)

    def queued(self, *, leaving: bool) -> None:
        """Update the list after a write on the chosen entries was queued."""

    def badges(self, entry: Entry) -> list[Content]:
        key = key_of(entry)
        return entries.badges(
            entry, self.session.writes.refusals.get(key), bool(self.session.drafts.newest(key))
        )

    def alerts(self, entry: Entry) -> list[Block]:
        draft = self.session.drafts.newest(key_of(entry))
        typed = draft and ("(hidden: it may hold a secret)" if draft.private else draft.text)
        return entries.alerts(entry, self.session.writes.refusals.get(key_of(entry)), typed)

    def why_not(self, action: Action[Any]) -> str:
        if (entry := self.current) is None:
            return super().why_not(action)
        if action.why_not:
            return action.why_not()
        cause = entry.warning or f"this {entry.kind} does not allow it"
        return f"“{action.label.capitalize()}” does not work on {entry.short_id}: {cause}"

    def action_copy(self) -> None:
        stored_memories.copy(self.session, [entry.text for entry in self.chosen])

    async def action_why(self) -> None:
        if entry := self.current:
            await stored_memories.why(self.session, entry)


def has_entry(tab: EntryTab) -> bool:
    return tab.current is not None


def on_entry(tab: EntryTab) -> bool:
    return tab.on_list and has_entry(tab)


def current_allows(action: str) -> Callable[[EntryTab], object]:
    return lambda tab: tab.on_list and (entry := tab.current) and action in entry.actions


def any_chosen_allows(action: str) -> Callable[[EntryTab], bool]:
    return lambda tab: tab.on_list and any(action in entry.actions for entry in tab.chosen)


def batch_action(
    name: str,
    keys: str,
    help: str,
    write: Callable[[Workspace, Entry], Receipt],
    *,
    when: Callable[[EntryTab], object] | None = None,
    leaving: bool = False,
    footer: bool | Callable[[EntryTab], str] = True,
) -> Action[EntryTab]:
    """Declare an action that writes each chosen entry, all in one step of undo.

    By default it applies when an entry has `name` among its actions. `leaving` takes the rows off the list.
    """

    def run(tab: EntryTab) -> None:
        stored_memories.for_each(
            tab.session, name, tab.take_chosen(), partial(write, tab.workspace), leaving=leaving
        )
        tab.queued(leaving=leaving)

    return Action(name, keys, name, help, run, when=when or any_chosen_allows(name), footer=footer)


COPY: Action[EntryTab] = Action(
    "copy", "c", "copy", "Copy the text to the clipboard", EntryTab.action_copy, when=has_entry
)
WHY: Action[EntryTab] = Action(
    "why",
    "w",
    "why",
    "Show where it came from and every change to it",
    EntryTab.action_why,
    when=on_entry,
    footer=True,
)
