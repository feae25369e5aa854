"""The History tab lists what changed, when and by whom."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from textual.content import Content

from memo_tui.model import Entry, Event
from memo_tui.tui.actions import Action
from memo_tui.tui.flows import stored_memories
from memo_tui.tui.session import Session
from memo_tui.tui.tabs.marking import MARKING, MarkingTab
from memo_tui.tui.tabs.tab import FILTER, follow
from memo_tui.tui.views import events, styled
from memo_tui.tui.views.blocks import GAP, Block, muted, offer

PAGE = 300
_EMPTY: list[Block] = [
    muted("Nothing has changed yet."),
    GAP,
    muted("Whatever you, a script or an agent changes through memo is listed here, and can be undone."),
]


def _about(event: Event) -> list[Entry]:
    """Return what a filter sees of a change: its memories, its store, and as the agent whoever made it."""
    blank = Entry("", "", "", "", "", "")._replace(
        source=event.source or "", project=event.project, readers=(events.who(event),)
    )
    return [blank._replace(id=id) for id in event.ids] or [blank]


class HistoryTab(MarkingTab[Event]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.items: Sequence[Event] = ()
        self._events: Sequence[Event] = ()
        self._limit: int | None = PAGE
        self._unseen: set[str] = set()  # they keep their mark for as long as this visit lasts
        self._just_shown = False
        self._is_behind = False  # the list was asked for anew, and has not come yet

    def row_at(self, row: int) -> Event:
        return self.items[row]

    async def every_row(self) -> Sequence[Event]:
        if self._limit and len(self._events) >= self._limit:
            self._limit = None
            self._take(await self.session.ask(self.workspace.history.events))
        return self.items

    def name_of(self, row: Event) -> str:
        return row.id

    def gist_of(self, row: Event) -> tuple[str, bool]:
        return row.id, row.undone

    async def settle(self) -> None:
        """Wait for the journal, so that a key typed ahead finds its row."""
        if self._is_behind:
            self._take(await self.session.ask(self._reading()))
            self.session.jobs.forget("history")

    def shown(self) -> None:
        self._unseen.clear()
        self._just_shown = self._is_behind = True
        self.show_current()
        self.reload()

    def reload(self) -> None:
        self.session.jobs.latest("history", self._reading(), self._take)

    def _reading(self) -> Callable[[], Sequence[Event]]:
        limit = self._limit and self._limit + self.session.snapshots.latest.unseen
        return partial(self.workspace.history.events, limit)

    def narrowed(self) -> None:
        if self._limit:
            self._limit, self._is_behind = None, True
            self.reload()
        self._list()
        self.rows.action_first()

    def draw(self, row: int, width: int) -> Sequence[Content]:
        return events.row(self.items[row], self.items[row].id in self._unseen, width)

    def show_current(self) -> None:
        self.title_list("History", len(self.marks))
        if (event := self.current) is None:
            self.detail.show(())
            return
        self.detail.set_titles(
            styled.dotted([styled.line(event.action, "bold"), event.id, styled.ago(event.time)])
        )
        way_back = [GAP, offer("revert", "undoes this change")] if event.undoable and not event.undone else []
        self.detail.show([*events.detail(event), *way_back], event.id)
        if self._limit and self.rows.cursor + 20 > self._limit and len(self._events) >= self._limit:
            self._limit *= 4
            self.reload()

    def why_not(self, action: Action[Any]) -> str:
        if (event := self.current) is None:
            return "There is no change yet"
        if self.marks:
            return "None of the marked changes can be undone"
        return "That is undone already" if event.undone else "That cannot be undone"

    def _undoable(self) -> list[Event]:
        return [event for event in self.chosen if event.undoable and not event.undone]

    def action_revert(self) -> None:
        self.session.writes.add(
            partial(self.workspace.history.undo_all, [one.id for one in self._undoable()])
        )
        self.clear_marks()

    def action_copy(self) -> None:
        stored_memories.copy(self.session, [event.text or event.message for event in self.chosen])

    def _take(self, found: Sequence[Event]) -> None:
        self._events, self._is_behind = found, False
        if self.display and (unseen := {event.id for event in found if event.unseen}):
            self._unseen |= unseen
            self.session.jobs.latest(
                "seen", self.workspace.history.mark_seen, lambda _: self.session.snapshots.reload()
            )
        self._list()
        if self._just_shown:
            self._just_shown = False
            self.rows.action_first()

    def _list(self) -> None:
        old = [event.id for event in self.items]
        self.items = [
            event
            for event in self._events
            if not self.typed
            or self.holds_typed(
                event.message,
                event.text,
                events.who(event),
                event.action,
                *event.ids,
                about=_about(event),
            )
        ]
        self.say_unmarked(self.keep_marks(self.items))
        cursor = follow(old, [event.id for event in self.items], self.rows.cursor)
        empty = self.nothing_matches() if self._events else _EMPTY
        self.rows.show(len(self.items), cursor, empty=empty)
        self.moved()

    ACTIONS: ClassVar[Sequence[Action["HistoryTab"]]] = (
        Action(
            "revert",
            "r",
            "undo this",
            "Undo this change or the marked ones, whoever made them",
            action_revert,
            when=_undoable,
            footer=lambda tab: f"undo {len(tab._undoable()):,}" if tab.marks else "undo this",
        ),
        *MARKING,
        replace(FILTER, footer=True),
        Action(
            "copy", "c", "copy", "Copy the text to the clipboard", action_copy, when=lambda tab: tab.current
        ),
    )
