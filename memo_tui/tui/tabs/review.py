"""The Review tab shows every queue in one list."""

from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar

from textual.content import Content

from memo_tui.model import OUTSIDE, Decision, Entry, EntryAction, Receipt, Refusal, Relation
from memo_tui.text.display import one_line, plural
from memo_tui.tui import keymap
from memo_tui.tui.actions import Action
from memo_tui.tui.entry_key import EntryKey, key_of
from memo_tui.tui.flows import stored_memories
from memo_tui.tui.flows.acceptance import Acceptance, accept_as
from memo_tui.tui.lookups import Lookups
from memo_tui.tui.outcomes import attempt, quoted
from memo_tui.tui.session import Session
from memo_tui.tui.tabs.entry_tab import (
    COPY,
    MARKING,
    WHY,
    EntryTab,
    any_chosen_allows,
    batch_action,
    counted,
    current_allows,
    has_entry,
)
from memo_tui.tui.tabs.tab import FILTER, follow
from memo_tui.tui.views import entries, review, styled
from memo_tui.tui.views.blocks import GAP, Block, Paragraph, muted


def _nothing_to_replace() -> str:
    return "There is no similar or contradicting memory to replace"


class ReviewTab(EntryTab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.items: Sequence[Entry] = ()
        self._acceptance = Acceptance(session, self._list)
        self._previews = Lookups(session, "preview", self._dry_run, self._learnt)
        self._skipped: set[EntryKey] = set()
        self._has_transcripts: bool | None = None

    # The list

    def reload(self) -> None:
        self._previews.expire()
        self.relations.expire()
        known = {
            *map(key_of, self.items),
            *self.session.arrivals.unvisited,
        }  # the cursor goes to what undo brings back
        current = self.current
        self._list()
        if current and current not in self.items:
            self.lose(current)
        if self.sought in self.items:
            self.rows.move_to(self.items.index(self.sought))
        elif self.session.undone_at == self.session.keys_pressed:
            back = [at for at, entry in enumerate(self.items) if key_of(entry) not in known]
            if back:
                self.rows.move_to(back[0])

    def narrowed(self) -> None:
        self._list()
        self.rows.action_first()

    def entry_at(self, row: int) -> Entry:
        return self.items[row]

    async def every_entry(self) -> Sequence[Entry]:
        return [entry for entry in self.items if {"accept", "decline"} & set(entry.actions)]

    def draw(self, row: int, width: int) -> Sequence[Content]:
        entry = self.items[row]
        marks = self.badges(entry)
        if key_of(entry) in self.session.arrivals.unvisited:
            marks.insert(0, entries.badge("new", styled.PRIMARY))
        if key_of(entry) in self._skipped:
            marks.append(Content.styled("skipped", f"italic {styled.MUTED}"))
        return entries.waiting_row(entry, marks, width)

    def _list(self) -> None:
        session, old = self.session, list(map(key_of, self.items))
        waiting = session.snapshots.waiting()
        self.items = [
            entry
            for entry in waiting
            if not self.typed
            or self.holds_typed(entry.id, entry.text, entry.before, entry.source, entries.origin(entry))
        ]
        self.keep_marks(waiting)
        self.say_unmarked(self.keep_marks(self.items))
        if session.snapshots.loaded and not waiting and self._has_transcripts is None:
            self._has_transcripts = False
            session.jobs.latest(
                "transcripts", lambda: self.workspace.agents.has_transcripts(), self._offer_suggest
            )
        if not session.snapshots.loaded:
            empty: list[Block] = [muted("Reading your memories…")]
        else:
            empty = (
                self.nothing_matches()
                if waiting
                else review.empty(session.snapshots.latest.stored, self._has_transcripts)
            )
        cursor = follow(old, list(map(key_of, self.items)), self.rows.cursor)
        self.rows.show(len(self.items), cursor, empty=empty)
        self.moved()

    def _offer_suggest(self, possible: bool) -> None:
        self._has_transcripts = possible
        self._list()

    # The detail pane

    def show_current(self) -> None:
        self.title_list("Waiting", len(self.marks))
        if (entry := self.current) is None:
            self.detail.show(())
            return
        self.session.arrivals.unvisited.discard(key_of(entry))
        decision = self._acceptance.decision_for(entry)
        ahead = self.items[self.rows.cursor : self.rows.cursor + 2]  # so that the next is ready too
        wanted = [
            (one, self._acceptance.decision_for(one)) for one in ahead if EntryAction.ACCEPT in one.actions
        ]
        self._previews.want(wanted)
        self.relations.want(ahead)
        preview, relations = self._preview(entry), self.relations.get(entry) or ()
        self.detail.set_titles(entries.title(entry))
        self.detail.show(
            review.detail(entry, decision, self.alerts(entry), preview, relations), key_of(entry)
        )

    def _dry_run(self, what: tuple[Entry, Decision]) -> Receipt | Refusal:
        return attempt(lambda: accept_as(self.workspace, *what, dry_run=True))

    def _learnt(self, what: tuple[Entry, Decision]) -> None:
        self.learnt(what[0])

    def _preview(self, entry: Entry) -> Receipt | Refusal | None:
        return self._previews.get((entry, self._acceptance.decision_for(entry)))

    def _replaceable(self) -> list[Relation]:
        entry = self.current
        if self.marks or entry is None or EntryAction.ACCEPT not in entry.actions or entry.before:
            return []
        return entries.replaceable(self.relations.get(entry) or ())

    # Keys

    def explain(self, action: Action[Any]) -> None:
        super().explain(action)
        if action.name in ("accept", "decline"):  # each of a run of keys gets an item of its own
            self.rows.action_step(1)

    def queued(self, *, leaving: bool) -> None:
        self._list()

    async def action_accept(self) -> None:
        chosen = self.take_chosen()
        if len(chosen) > 1:
            self._acceptance.several(chosen)
            return
        known = self._preview(chosen[0]) or self.session.writes.refusals.get(key_of(chosen[0]))
        await self._acceptance.answer_first(chosen[0], self._acceptance.decision_for(chosen[0]), known)

    def action_decline(self) -> None:
        self._decline(self.chosen, None)

    async def action_decline_because(self) -> None:
        from memo_tui.tui.dialogs.prompt import Prompt

        chosen = self.chosen
        what = entries.headline(chosen[0]) if len(chosen) == 1 else plural(len(chosen), "item")
        about = [
            Paragraph(styled.line(what, "bold"), lines=3),
            GAP,
            muted("The reason is kept with the decline."),
        ]
        earlier = self.session.drafts.answers.get(key_of(chosen[0]), "")
        await self.app.push_screen(
            Prompt("Decline", about, "Because…", partial(self._decline, chosen), earlier)
        )

    def action_skip(self) -> None:
        skipped = self.take_chosen()
        self._skipped.update(map(key_of, skipped))
        for entry in skipped:
            self.session.writes.refusals.pop(key_of(entry), None)
        what = quoted(entries.headline(skipped[0])) if len(skipped) == 1 else len(skipped)
        self.session.say(f"Skipped {what}: still waiting")
        self.rows.repaint()
        self.rows.move_to((self.rows.cursor + 1) % len(self.items))

    def action_trust(self) -> None:
        if entry := self.current:
            same_file = [one for one in self.items if one.file == entry.file and one.origin == OUTSIDE]
            self.session.writes.add(partial(self.workspace.review.trust, entry), on=same_file, leaving=True)
            self._list()

    async def action_edit(self, outside: bool = False) -> None:
        if entry := self.current:
            await self._acceptance.edit(entry, outside=outside)

    async def action_retarget(self) -> None:
        from memo_tui.tui.dialogs.destination import Destination, choose_destination

        chosen = [entry for entry in self.chosen if EntryAction.RETARGET in entry.actions]

        def keep(to: Destination) -> None:
            for entry in chosen:
                self._acceptance.decisions[key_of(entry)] = Decision(to=to.target.name, section=to.section)
            self.session.say(f"Goes to {to}", hint=f"{keymap.key('accept')} accepts")
            self.show_current()

        preview = self._preview(chosen[0])
        start = preview.path if isinstance(preview, Receipt) else chosen[0].target
        await choose_destination(self.session, "Save to", keep, start=start)

    async def action_replace(self, noted: bool = False) -> None:
        from memo_tui.tui.dialogs.chooser import Choice, Chooser

        entry, olds = self.items[self.rows.cursor], [relation.entry for relation in self._replaceable()]

        async def replace(old: Entry) -> None:
            decision = self._acceptance.decision_for(entry)._replace(replaces=old, note_replaced=noted)
            await self._acceptance.answer_first(entry, decision, self._preview(entry))

        if len(olds) == 1:
            await replace(olds[0])
        else:
            choices = [Choice(old, one_line(old.text, 200), styled.place(old.path)) for old in olds]
            await self.app.push_screen(Chooser(Content("Accept in place of"), choices, replace))

    def action_suggest(self) -> None:
        session = self.session

        def report(found: Sequence[Entry]) -> None:
            session.say(f"Found {plural(len(found), 'new suggestion')} in your agents' transcripts", "done")
            session.snapshots.reload()

        if not session.jobs.busy("suggest"):
            session.say("Reading transcripts…", "working")
            progress = session.feedback.progress("Reading transcripts")
            session.jobs.latest(
                "suggest", lambda: self.workspace.agents.suggest(progress, session.stop), report
            )

    def _decline(self, chosen: Sequence[Entry], because: str | None) -> None:
        if because:
            self.session.drafts.answers[key_of(chosen[0])] = because
        self.clear_marks()
        decline = partial(self.workspace.review.decline, because=because or None)
        stored_memories.for_each(self.session, "decline", chosen, decline, leaving=True)
        self._list()

    ACTIONS: ClassVar[Sequence[Action["ReviewTab"]]] = (
        Action(
            "accept",
            "a y",
            "accept",
            "Accept",
            action_accept,
            when=any_chosen_allows("accept"),
            footer=counted("accept"),
        ),
        Action(
            "decline",
            "d n",
            "decline",
            "Decline",
            action_decline,
            when=any_chosen_allows("decline"),
            footer=counted("decline"),
        ),
        Action(
            "decline_with_reason",
            "D",
            "decline with a reason",
            "Decline with a reason",
            action_decline_because,
            when=any_chosen_allows("decline"),
            opens=True,
        ),
        Action("skip", "s", "skip", "Skip: leave it waiting", action_skip, when=has_entry, footer=True),
        Action(
            "edit",
            "e",
            "edit",
            "Edit, then accept",
            action_edit,
            when=current_allows("accept"),
            footer=True,
            opens=True,
        ),
        Action(
            "edit_outside",
            "E",
            "edit in $EDITOR",
            "Edit in $EDITOR, then accept",
            lambda tab: tab.action_edit(outside=True),
            when=current_allows("accept"),
            opens=True,
        ),
        Action(
            "retarget",
            "t",
            "target",
            "Choose the file and section that it goes to",
            action_retarget,
            when=any_chosen_allows("retarget"),
            footer=True,
            opens=True,
        ),
        Action(
            "replace",
            "r",
            "replace",
            "Accept in place of a similar or contradicting memory",
            action_replace,
            when=_replaceable,
            why_not=_nothing_to_replace,
            footer=True,
        ),
        Action(
            "overrule",
            "O",
            "overrule",
            "Replace a memory, and name it in a Replaces: line",
            lambda tab: tab.action_replace(noted=True),
            when=_replaceable,
            why_not=_nothing_to_replace,
        ),
        batch_action(
            "expire",
            "x",
            "Close it as out of date",
            lambda workspace, entry: workspace.review.expire(entry),
            leaving=True,
        ),
        Action(
            "trust",
            "T",
            "trust file",
            "Trust the file: stop reviewing outside changes to it",
            action_trust,
            when=current_allows("trust"),
            footer=True,
        ),
        *MARKING,
        FILTER,
        COPY,
        WHY,
        Action(
            "suggest",
            "S",
            "suggest",
            "Look for lasting preferences in agents' transcripts",
            action_suggest,
            footer=lambda tab: "suggest" if tab._has_transcripts and not tab.items else "",
        ),
    )
