"""The Review tab shows every queue in one list, file by file."""

from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar

from textual.content import Content

from memo_tui.model import OUTSIDE, Decision, Entry, EntryAction, Receipt, Refusal, Relation
from memo_tui.text.display import one_line, plural
from memo_tui.tui import keymap
from memo_tui.tui.actions import Action
from memo_tui.tui.entry_key import EntryKey, key_of
from memo_tui.tui.flows.acceptance import Acceptance, accept_as
from memo_tui.tui.lookups import Lookups
from memo_tui.tui.outcomes import attempt, quoted
from memo_tui.tui.session import Session
from memo_tui.tui.surroundings import Surroundings
from memo_tui.tui.tabs.entry_tab import (
    COPY,
    WHY,
    EntryTab,
    any_chosen_allows,
    batch_action,
    current_allows,
    has_entry,
)
from memo_tui.tui.tabs.marking import MARKING, counted
from memo_tui.tui.tabs.tab import FILTER, follow
from memo_tui.tui.views import empty_inbox, entries, review, review_rows, styled
from memo_tui.tui.views.blocks import GAP, Block, Paragraph, muted


def _nothing_to_replace() -> str:
    return "There is no similar or contradicting memory to replace"


def _not_in_a_file() -> str:
    return "This key works on changes to a file, not on new memories"


class ReviewTab(EntryTab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.items: Sequence[Entry] = ()
        self._acceptance = Acceptance(session, self._list)
        self._previews = Lookups(session, "preview", self._dry_run, self._learnt)
        self._skipped: set[EntryKey] = set()
        self._around = Surroundings(session, self._list)
        self._groups: dict[review_rows.Group, list[Entry]] = {}
        self._order = review_rows.Order()
        self._file_names: dict[str, str] = {}
        self._shows_file = False

    # The list

    def reload(self) -> None:
        self._previews.expire()
        self.relations.expire()
        self._around.look()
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

    async def every_row(self) -> Sequence[Entry]:
        return [entry for entry in self.items if {"accept", "decline"} & set(entry.actions)]

    def draw(self, row: int, width: int) -> Sequence[Content]:
        entry = self.items[row]
        marks = self.badges(entry)
        if key_of(entry) in self.session.arrivals.unvisited:
            marks.insert(0, entries.badge("new", styled.PRIMARY))
        if key_of(entry) in self._skipped:
            marks.append(Content.styled("skipped", f"italic {styled.MUTED}"))
        return review_rows.row(self._aimed(entry), marks, width)

    def _aimed(self, entry: Entry) -> Entry:
        """Return the item with the destination that the person has chosen, for showing only."""
        to = self._acceptance.decision_for(entry).to
        return entry._replace(target=to) if to else entry

    def _divider(self, entry: Entry) -> Content:
        name = entry.changed_file and self._file_names[entry.changed_file]
        return review_rows.divider(
            entry, name, self.workspace.catalog.environment.project, self.rows.width - 3
        )

    def _list(self) -> None:
        old, waiting = list(map(key_of, self.items)), self.session.snapshots.waiting()
        self.items = [
            entry
            for entry in self._order.arranged(waiting)
            if not self.typed
            or self.holds_typed(
                entry.id, entry.text, entry.before, entry.source, entries.origin(entry), about=[entry]
            )
        ]
        self.keep_marks(waiting)
        self.say_unmarked(self.keep_marks(self.items))
        self._file_names, self._groups = review_rows.file_names(self.items), {}
        dividers, above = {}, None
        for row, entry in enumerate(self.items):
            group = review_rows.group_of(entry)
            self._groups.setdefault(group, []).append(entry)
            if group != above:
                dividers[row], above = partial(self._divider, entry), group
        cursor = follow(old, list(map(key_of, self.items)), self.rows.cursor)
        empty = self.nothing_matches() if waiting else self._empty()
        self.rows.show(len(self.items), cursor, dividers=dividers, empty=empty)
        self.moved()

    def _empty(self) -> list[Block]:
        snapshots, around = self.session.snapshots, self._around
        if not snapshots.loaded:
            return [muted("Reading your memories…")]
        return empty_inbox.blocks(
            snapshots.latest, around.elsewhere, around.costs, snapshots.findings, around.has_transcripts
        )

    def checked(self) -> None:
        if not self.items:
            self._list()

    def _file_items(self) -> list[Entry]:
        """Return the listed changes of the file under the cursor."""
        entry = self.current
        return self._groups[review_rows.group_of(entry)] if entry and entry.changed_file else []

    def _title(self) -> Content:
        if not (self.items and (count := sum((self._around.elsewhere or {}).values()))):
            return Content("Waiting")
        key = Content.styled(f" {keymap.key('projects')}", styled.KEY)
        return styled.dotted([Content("Waiting"), styled.line(f"{count:,} elsewhere:", styled.WARN) + key])

    # The detail pane

    def show_current(self) -> None:
        self.title_list(self._title(), len(self.marks))
        if (entry := self.current) is None:
            self.detail.show(())
            return
        self.session.arrivals.unvisited.discard(key_of(entry))
        in_file = self._file_items()
        if self._shows_file and len(in_file) > 1:
            self.session.arrivals.unvisited.difference_update(map(key_of, in_file))
            name = styled.line(self._file_names[entry.changed_file or ""], "bold")
            self.detail.set_titles(styled.dotted([name, plural(len(in_file), "change")]))
            self.detail.show(review.whole_file(in_file, entry), (key_of(entry), "file"))
            return
        decision = self._acceptance.decision_for(entry)
        ahead = self.items[self.rows.cursor : self.rows.cursor + 2]  # so that the next is ready too
        wanted = [
            (one, self._acceptance.decision_for(one)) for one in ahead if EntryAction.ACCEPT in one.actions
        ]
        self._previews.want(wanted)
        self.relations.want(ahead)
        preview, relations = self._preview(entry), self.relations.get(entry) or ()
        self.detail.set_titles(entries.title(self._aimed(entry)))
        self.detail.show(
            review.detail(entry, decision, self.alerts(entry), preview, relations, len(in_file)),
            key_of(entry),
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

    def action_accept_file(self) -> None:
        self._acceptance.several(self._file_items())

    def action_decline_file(self) -> None:
        self._acceptance.decline(self._file_items(), None)

    def action_file_diff(self) -> None:
        self._shows_file = not self._shows_file
        self.show_current()
        if len(self._file_items()) < 2:
            self.session.say(
                "Showing each file's changes together" if self._shows_file else "Showing one change at a time"
            )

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
            trusted = [entry] if entry.change == "regenerated" else same_file
            self.session.writes.add(partial(self.workspace.review.trust, entry), on=trusted, leaving=True)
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
            self.rows.repaint()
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
        self._acceptance.decline(chosen, because or None)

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
            "file_diff",
            "enter",
            "compare",
            "Show all the changes of each file as one diff, or one at a time again",
            action_file_diff,
            when=has_entry,
            footer=lambda tab: ("back" if tab._shows_file else "diff") * (len(tab._file_items()) > 1),
        ),
        Action(
            "accept_file",
            "F",
            "accept file",
            "Accept every listed change of this file",
            action_accept_file,
            when=_file_items,
            why_not=_not_in_a_file,
            footer=True,
        ),
        Action(
            "decline_file",
            "X",
            "revert file",
            "Revert the file: decline every listed change of it",
            action_decline_file,
            when=_file_items,
            why_not=_not_in_a_file,
            footer=True,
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
            "Choose who gets it and where, or a file",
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
            footer=lambda tab: "suggest" if tab._around.has_transcripts and not tab.items else "",
        ),
    )
