"""The History tab lists what changed, when and by whom."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from textual.content import Content

from memo_tui.model import Event
from memo_tui.text.filters import AGENT
from memo_tui.tui.actions import Action
from memo_tui.tui.flows import stored_memories
from memo_tui.tui.session import Session
from memo_tui.tui.tabs.tab import FILTER, Tab, follow
from memo_tui.tui.views import events, styled
from memo_tui.tui.views.blocks import GAP, Block, muted, offer

PAGE = 300
_EMPTY: list[Block] = [
    muted("Nothing has changed yet."),
    GAP,
    muted("Whatever you, a script or an agent changes through memo is listed here, and can be undone."),
]


class HistoryTab(Tab):
    PLACEHOLDER = "Narrow this list: words, agent:…"
    FILTERS = (AGENT,)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.items: Sequence[Event] = ()
        self._events: Sequence[Event] = ()
        self._limit: int | None = PAGE
        self._unseen: set[str] = set()  # they keep their mark for as long as this visit lasts
        self._just_shown = False

    @property
    def current(self) -> Event | None:
        return self.items[self.rows.cursor] if self.items else None

    def shown(self) -> None:
        self._unseen.clear()
        self._just_shown = True
        self.show_current()
        self.reload()

    def reload(self) -> None:
        limit = self._limit and self._limit + self.session.snapshots.latest.unseen
        self.session.jobs.latest("history", partial(self.workspace.history.events, limit), self._take)

    def narrowed(self) -> None:
        if self._limit:
            self._limit = None
            self.reload()
        self._list()
        self.rows.action_first()

    def draw(self, row: int, width: int) -> Sequence[Content]:
        return events.row(self.items[row], self.items[row].id in self._unseen, width)

    def show_current(self) -> None:
        self.title_list("History")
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
        return "That is undone already" if event.undone else "That cannot be undone"

    def action_revert(self) -> None:
        if event := self.current:
            self.session.writes.add(partial(self.workspace.history.undo, event.id))

    def action_copy(self) -> None:
        if event := self.current:
            stored_memories.copy(self.session, [event.text or event.message])

    def _take(self, found: Sequence[Event]) -> None:
        self._events = found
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
            if self.holds_typed(
                event.message,
                event.text,
                events.who(event),
                event.action,
                *event.ids,
                agent=events.who(event),
            )
        ]
        cursor = follow(old, [event.id for event in self.items], self.rows.cursor)
        empty = self.nothing_matches() if self._events else _EMPTY
        self.rows.show(len(self.items), cursor, empty=empty)
        self.moved()

    ACTIONS: ClassVar[Sequence[Action["HistoryTab"]]] = (
        Action(
            "revert",
            "r",
            "undo this",
            "Undo this change, whoever made it",
            action_revert,
            when=lambda tab: (event := tab.current) and event.undoable and not event.undone,
            footer=True,
        ),
        replace(FILTER, footer=True),
        Action(
            "copy", "c", "copy", "Copy the text to the clipboard", action_copy, when=lambda tab: tab.current
        ),
    )
