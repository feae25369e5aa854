"""The Health tab lists findings, each with its fixes on keys."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from memo_tui.model import CHORES, Entry, EntryAction, Finding, Fix, FixAction, Receipt, Refusal
from memo_tui.text.display import plural
from memo_tui.tui import fix_keys, keymap
from memo_tui.tui.actions import Action
from memo_tui.tui.clean_up import CleanUp
from memo_tui.tui.flows import stored_memories
from memo_tui.tui.lookups import Lookups
from memo_tui.tui.outcomes import attempt
from memo_tui.tui.session import Session
from memo_tui.tui.tabs.marking import MARKING, MarkingTab
from memo_tui.tui.tabs.tab import FILTER, follow
from memo_tui.tui.views import diffs, findings, styled
from memo_tui.tui.views.blocks import Block, muted

_MOST_SAVINGS = 2  # agents, each on a line under the panes


def _fix_action(name: str, keys: str, help: str) -> Action["HealthTab"]:
    return Action(
        name,
        keys,
        name.replace("_", " "),
        help,
        lambda tab: tab.action_fix(name),
        when=lambda tab: tab._chosen_fixes(name),
        footer=lambda tab: tab._label(name),
        opens=name in fix_keys.OWN and name != "forget",
    )


def _as_one(receipts: list[Receipt], message: str) -> list[Receipt]:
    """Sum up a batch in one receipt, unless a refusal has ended it."""
    if not (receipts and receipts[-1].ok):
        return receipts
    event = next((one.event for one in receipts if one.event), None)
    return [Receipt("fix", message, event=event).warned(*(text for one in receipts for text in one.warnings))]


class HealthTab(MarkingTab[Finding]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.items: Sequence[Finding] = ()
        self._settling: dict[str, int] = {}  # a finding's id, and the write that settles it
        self._refusals = session.writes.refused_fixes
        self._previews = Lookups(session, "fix preview", self._dry_run, lambda _: self.show_current())
        self._saved = Static(id="saved")
        self._saved.display = False
        self._clean_up = CleanUp(session, self._show_savings)

    def compose(self) -> ComposeResult:
        yield from super().compose()
        yield self._saved

    # The list

    def row_at(self, row: int) -> Finding:
        return self.items[row]

    async def every_row(self) -> Sequence[Finding]:
        """Return the rows on the cursor's side of the divider, so that no question is answered unseen."""
        is_question = self.items[self.rows.cursor].check.is_question
        return [one for one in self.items if one.check.is_question == is_question]

    def name_of(self, row: Finding) -> str:
        return row.id

    def gist_of(self, row: Finding) -> Hashable:
        return row.id, tuple(fix.action for fix in row.fixes)

    def reload(self) -> None:
        self._previews.expire()
        self._clean_up.measure()
        self._list()

    def narrowed(self) -> None:
        self._list()
        self.rows.action_first()

    def _list(self) -> None:
        snapshots, old = self.session.snapshots, [finding.id for finding in self.items]
        standing = [
            one
            for one in snapshots.findings or ()
            if self._settling.get(one.id, 0) <= snapshots.findings_writes
        ]
        self.items = [one for one in standing if not self.typed or self._is_wanted(one)]
        self.say_unmarked(self.keep_marks(self.items))
        asked = sum(one.check.is_question for one in self.items)
        self.rows.show(
            len(self.items),
            follow(old, [one.id for one in self.items], self.rows.cursor),
            dividers={len(self.items) - asked: partial(findings.questions_divider, asked)},
            empty=self.nothing_matches() if standing else self._empty(),
        )
        self.moved()

    def _is_wanted(self, finding: Finding) -> bool:
        texts = *(one.passage or one.text for one in finding.entries), *(fix.action for fix in finding.fixes)
        named = finding.kind, findings.name(finding), finding.message, finding.path
        return self.holds_typed(*named, *texts, about=finding.entries, kind=finding.kind)

    def _empty(self) -> list[Block]:
        if self.session.snapshots.findings is None:
            return [muted("Looking through every store…")]
        return findings.HEALTHY

    def draw(self, row: int, width: int) -> Sequence[Content]:
        return findings.row(self.items[row], self.items[row].id in self._refusals)

    def _show_savings(self, sentences: Sequence[str]) -> None:
        self._saved.update(Content("\n").join(map(findings.saved, sentences[:_MOST_SAVINGS])))
        self._saved.display = bool(sentences)

    # The detail pane

    def show_current(self) -> None:
        self.title_list("Findings", len(self.marks))
        if (finding := self.current) is None:
            self.detail.show(())
            return
        automatic = [one for one in fix_keys.by_action(finding).items() if fix_keys.is_automatic(one[1])]
        previewed = {name: (finding, fix) for at, (name, fix) in enumerate(automatic) if fix.keeps or not at}
        self._previews.want(list(previewed.values()))
        previews = {name: self._previews.get(pair) for name, pair in previewed.items()}
        self.detail.set_titles(styled.dotted([findings.kind(finding), finding.id]))
        self.detail.show(findings.detail(finding, self._refusals.get(finding.id), previews), finding.id)

    def _dry_run(self, pair: tuple[Finding, Fix]) -> diffs.Preview:
        return attempt(lambda: self.workspace.health.fix(*pair, dry_run=True))

    # Keys

    def _chosen_fixes(self, name: str) -> list[tuple[Finding, Fix]]:
        """Return what a key would do. One that opens an editor or a dialog takes the cursor's row alone."""
        if self.marks and name in (*fix_keys.IN_BATCHES, *fix_keys.SPARE):
            marked = [one for one in self.items if one.id in self.marks]  # the most harmful first
            return fix_keys.batch(marked, name) if name in fix_keys.IN_BATCHES else []
        finding = self.current
        return [(finding, fix)] if finding and (fix := fix_keys.on_key(finding, name)) else []

    def _label(self, name: str) -> str:
        if not self.marks:
            return fix_keys.short_label(finding, name) if (finding := self.current) else ""
        if name == "dismiss":
            return f"dismiss {len(self.marks):,}"
        verb = "fix" if name in fix_keys.SPARE else name
        return f"{verb} {len(self._chosen_fixes(name)):,}" if name in fix_keys.IN_BATCHES else ""

    def why_not(self, action: Action[Any]) -> str:
        if self.marks:
            return f"No marked row has that fix without your answer; {keymap.key('back')} unmarks them"
        return (
            "This finding has no such fix; its keys are in the detail"
            if self.items
            else "There is no finding"
        )

    async def action_fix(self, name: str) -> None:
        chosen = self._chosen_fixes(name)
        self._clean_up.begin()
        finding = chosen[0][0]
        ways = [fix for fix in finding.fixes if fix.action == name]
        if len(ways) > 1 and not self.marks:
            from memo_tui.tui.dialogs.chooser import Choice, Chooser

            choices = [Choice([(finding, fix)], fix.label) for fix in ways]
            await self.app.push_screen(Chooser(Content("Which one?"), choices, self._apply))
        else:
            await self._apply(chosen)

    async def _apply(self, chosen: Sequence[tuple[Finding, Fix]]) -> None:
        fix, settled = chosen[0][1], [finding for finding, _ in chosen]
        if not fix_keys.is_automatic(fix):
            await self._by_hand(*chosen[0])
            return
        work = partial(self._fix_all, chosen, len(self.chosen) - len(chosen))

        def go() -> None:
            self.clear_marks()
            self._settle(settled, work, undoable=not fix_keys.is_final(fix))

        if fix_keys.is_final(fix):
            await self._confirm_redaction(settled, go)
        else:
            go()

    async def _confirm_redaction(self, secrets: Sequence[Finding], go: Callable[[], None]) -> None:
        from memo_tui.tui.dialogs.reader import Reader

        title, blocks = styled.line(f"Redact {plural(len(secrets), 'secret')}?"), findings.redaction(secrets)
        reader = Reader(title, blocks, agree="redact for good", then=lambda _: go())
        await self.app.push_screen(reader.add_class("-grave"))

    def _fix_all(self, pairs: Sequence[tuple[Finding, Fix]], left: int) -> list[Receipt]:
        receipts = self.workspace.health.fix_all(pairs)
        rest = f"; {left:,} of the marked left as they were" if left else ""
        return (
            _as_one(receipts, f"Fixed {plural(len(pairs), 'finding')}{rest}")
            if pairs[1:] or left
            else receipts
        )

    def action_dismiss(self) -> None:
        chosen = self.take_chosen()

        def work() -> list[Receipt]:
            receipts = self.workspace.health.dismiss_all([one.id for one in chosen])
            return (
                _as_one(receipts, f"Dismissed {plural(len(chosen), 'finding')}") if chosen[1:] else receipts
            )

        self._settle(chosen, work)

    def action_tidy(self) -> None:
        from memo_tui.tui.flows import tidying

        tidying.start_or_stop(self.session)

    async def _by_hand(self, finding: Finding, fix: Fix) -> None:
        session = self.session
        if fix.action in CHORES:
            from memo_tui.tui.flows.chores import Chores

            getattr(Chores(session), fix.action)()
            return
        chosen = await session.ask(partial(self._entries_of, finding, fix))
        if fix.action == FixAction.PURGE:
            purge = partial(self.workspace.health.fix, finding, fix)
            await stored_memories.confirm_purge(
                session, chosen, partial(self._settle, [finding], purge, undoable=False)
            )
        elif fix.action == FixAction.MOVE:
            await stored_memories.move(session, chosen)
        elif fix.action == FixAction.EDIT:
            sides = [side.entry for side in finding.sides if EntryAction.EDIT in side.entry.actions]
            await self._edit_one(sides or chosen[:1])
        else:
            line = finding.line if finding.path == chosen[0].path else None
            await stored_memories.open_file(session, chosen[0], line)

    async def _edit_one(self, entries: Sequence[Entry]) -> None:
        from memo_tui.tui.dialogs.chooser import Choice, Chooser

        edit = partial(stored_memories.edit, self.session)
        if len({(one.file, one.id) for one in entries}) == 1:
            await edit(entries[0])
        else:
            choices = [Choice(one, one.passage or one.text, findings.line_of(one)) for one in entries]
            await self.app.push_screen(Chooser(Content("Edit which?"), choices, edit, numbered=len(choices)))

    def _entries_of(self, finding: Finding, fix: Fix) -> list[Entry]:
        shown = {entry.id: entry for entry in finding.entries}
        return [shown.get(name) or self.workspace.catalog.resolve(name) for name in fix.ids]

    def _settle(
        self, chosen: Sequence[Finding], work: Callable[[], list[Receipt]], *, undoable: bool = True
    ) -> None:
        """Queue a write, and take its findings off the list. The one that is refused gets a badge."""
        receipts: list[Receipt] = []

        def run() -> list[Receipt]:
            receipts.extend(work())
            return receipts

        def badge(refusal: Refusal) -> None:
            named = (one for one in chosen if receipts and receipts[-1].id in (one.id, *one.ids))
            self._refusals[next(named, chosen[0]).id] = refusal

        if len(chosen) > 1:
            self.session.say(f"Settling {len(chosen):,} findings…", "working")
        self.session.writes.add(run, undoable=undoable, refused=badge)
        for finding in chosen:
            self._refusals.pop(finding.id, None)
            self._settling[finding.id] = self.session.writes.asked
        self._list()

    ACTIONS: ClassVar[Sequence[Action["HealthTab"]]] = (
        _fix_action(
            "first_fix", "a", "Keep the first passage, or apply the first fix; with marks, each default fix"
        ),
        _fix_action("second_fix", "b", "Keep the second passage, or apply the second fix"),
        _fix_action("third_fix", "c", "Keep the third copy, or apply the third fix"),
        _fix_action("forget", "x", "Forget the passage, or the memory if it is about all of it"),
        Action(
            "dismiss",
            "d",
            "dismiss",
            "Dismiss the finding for good; of two passages, keep both",
            action_dismiss,
            when=lambda tab: tab.items,
            footer=lambda tab: tab._label("dismiss"),
        ),
        _fix_action("merge", "m", "Merge the passages"),
        _fix_action("edit", "e", "Edit the memory"),
        _fix_action("move", "t", "Move the memory"),
        _fix_action("purge", "X", "Purge the memory, for good"),
        _fix_action("open", "o", "Open the file in $EDITOR"),
        *MARKING,
        Action(
            "tidy",
            "T",
            "tidy",
            "Have your own agent propose changes, or stop it",
            action_tidy,
            footer=True,
            opens=True,
        ),
        FILTER,
    )
