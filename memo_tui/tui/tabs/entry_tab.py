"""A tab whose rows are entries, which can be marked."""

from collections.abc import Sequence

from textual.content import Content

from memo_tui.model import Entry
from memo_tui.text.display import plural
from memo_tui.tui.entry_key import EntryKey, key_of
from memo_tui.tui.flows import stored_memories
from memo_tui.tui.lookups import Lookups
from memo_tui.tui.session import Session
from memo_tui.tui.tabs.tab import Tab
from memo_tui.tui.views import entries
from memo_tui.tui.views.blocks import Block


class EntryTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.marks: dict[EntryKey, Entry] = {}  # each as it was displayed when it was marked
        self._lost: tuple[Entry, int] | None = None
        self.relations = Lookups(session, f"related {self}", self.library.related, self.learnt)

    def lose(self, entry: Entry | None) -> None:
        """The entry under the cursor has left the list, perhaps only while its file is being replaced."""
        if entry and self.sought is None:
            self._lost = entry, self.session.keys_pressed

    @property
    def sought(self) -> Entry | None:
        """A lost entry that the cursor returns to, unless the person has gone on to something else."""
        return self._lost[0] if self._lost and self._lost[1] == self.session.keys_pressed else None

    def learnt(self, entry: Entry) -> None:
        if entry == self.current:
            self.moved()

    def entry_at(self, row: int) -> Entry | None:
        raise NotImplementedError

    async def every_entry(self) -> Sequence[Entry]:
        raise NotImplementedError

    @property
    def current(self) -> Entry | None:
        return self.entry_at(self.rows.cursor) if self.rows.count else None

    @property
    def chosen(self) -> list[Entry]:
        """What an action takes: the marked entries, or else the one under the cursor."""
        return list(self.marks.values()) or ([current] if (current := self.current) else [])

    def take_chosen(self) -> list[Entry]:
        chosen = self.chosen
        self.clear_marks()
        return chosen

    def chosen_allow(self, action: str) -> bool | None:
        """None is Textual's word for a key that is known but does not work now."""
        return any(action in entry.actions for entry in self.chosen) or None

    def current_allows(self, action: str | None = None) -> bool | None:
        entry = self.current
        return bool(entry and (action is None or action in entry.actions)) or None

    def badges(self, entry: Entry) -> list[Content]:
        key = key_of(entry)
        return entries.badges(
            entry, self.session.writes.refusals.get(key), bool(self.session.drafts.newest(key))
        )

    def alerts(self, entry: Entry) -> list[Block]:
        draft = self.session.drafts.newest(key_of(entry))
        typed = draft and ("(hidden: it may hold a secret)" if draft.private else draft.text)
        return entries.alerts(entry, self.session.writes.refusals.get(key_of(entry)), typed)

    def why_not(self, label: str) -> str:
        if (entry := self.current) is None:
            return super().why_not(label)
        cause = entry.warning or f"this {entry.kind} does not allow it"
        return f"“{label.capitalize()}” does not work on {entry.short_id}: {cause}"

    def is_marked(self, row: int) -> bool:
        return bool(self.marks and (entry := self.entry_at(row)) and key_of(entry) in self.marks)

    def clear_marks(self) -> bool:
        had = bool(self.marks)
        if had:
            self.marks = {}
            self.rows.repaint()
            self.show_current()
        return had

    def keep_marks(self, listed: Sequence[Entry]) -> int:
        """A key must not act on a row that the list does not hold. Returns how many marks went."""
        had, held = len(self.marks), set(listed) if self.marks else ()
        self.marks = {key: entry for key, entry in self.marks.items() if entry in held}
        return had - len(self.marks)

    def say_unmarked(self, count: int) -> None:
        if count:
            self.session.say(f"Unmarked {plural(count, 'row')}, since the list has changed")

    def action_mark(self) -> None:
        if entry := self.current:
            if self.marks.pop(key_of(entry), None) is None:
                self.marks[key_of(entry)] = entry
            self.rows.repaint()
            self.rows.action_step(1)

    async def action_mark_all(self) -> None:
        listed = {key_of(entry): entry for entry in await self.every_entry()}
        self.marks = {} if listed.keys() <= self.marks.keys() else listed
        self.rows.repaint()
        self.show_current()

    def action_copy(self) -> None:
        stored_memories.copy(self.session, [entry.text for entry in self.chosen])

    async def action_why(self) -> None:
        if entry := self.current:
            await stored_memories.why(self.session, entry)
