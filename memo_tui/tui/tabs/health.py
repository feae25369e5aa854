"""The Health tab lists findings, each with its fixes on keys."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, ClassVar

from textual.content import Content

from memo_tui.model import CHORES, Entry, Finding, Fix, FixAction, Refusal
from memo_tui.tui.actions import Action
from memo_tui.tui.flows import stored_memories
from memo_tui.tui.lookups import Lookups
from memo_tui.tui.outcomes import Outcome, attempt
from memo_tui.tui.session import Session
from memo_tui.tui.tabs.tab import FILTER, Tab, follow
from memo_tui.tui.views import diffs, findings, styled
from memo_tui.tui.views.blocks import muted

_NOT_PREVIEWED = ("edit", "open", "move", "purge", *CHORES)


def _fix_action(name: str, keys: str, help: str) -> Action["HealthTab"]:
    return Action(
        name,
        keys,
        name.replace("_", " "),
        help,
        lambda tab: tab.action_fix(name),
        when=lambda tab: tab._fixes_on(name),
        footer=lambda tab: findings.short_labels(tab._fixes()).get(name, ""),
        opens=name in findings.OWN_ACTIONS and name != "forget",
    )


class HealthTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.items: Sequence[Finding] = ()
        self._settling: dict[str, int] = {}  # a finding's id, and the write that settles it
        self._refusals = session.writes.refused_fixes
        self._previews = Lookups(session, "fix preview", self._dry_run, lambda _: self.show_current())

    @property
    def current(self) -> Finding | None:
        return self.items[self.rows.cursor] if self.items else None

    def reload(self) -> None:
        session, old = self.session, [finding.id for finding in self.items]
        standing = [
            one
            for one in session.snapshots.findings or ()
            if self._settling.get(one.id, 0) <= session.snapshots.findings_writes
        ]
        self.items = [
            one
            for one in standing
            if self.holds_typed(one.kind, one.message, about=one.entries, kind=one.kind)
        ]
        looking = [muted("Looking through every store…")]
        empty = (
            looking
            if session.snapshots.findings is None
            else self.nothing_matches()
            if standing
            else findings.HEALTHY
        )
        self._previews.expire()
        self.rows.show(
            len(self.items), follow(old, [one.id for one in self.items], self.rows.cursor), empty=empty
        )
        self.moved()

    def narrowed(self) -> None:
        self.reload()
        self.rows.action_first()

    def draw(self, row: int, width: int) -> Sequence[Content]:
        return findings.row(self.items[row], self.items[row].id in self._refusals)

    def show_current(self) -> None:
        self.title_list("Findings")
        if (finding := self.current) is None:
            self.detail.show(())
            return
        if finding.fixes and finding.fixes[0].action not in _NOT_PREVIEWED:
            self._previews.want([finding])
        self.detail.set_titles(styled.dotted([findings.kind(finding), finding.id]))
        blocks = findings.detail(finding, self._refusals.get(finding.id), self._previews.get(finding))
        self.detail.show(blocks, finding.id)

    def why_not(self, action: Action[Any]) -> str:
        return (
            "This finding has no such fix; its keys are in the detail"
            if self.items
            else "There is no finding"
        )

    async def action_fix(self, name: str) -> None:
        from memo_tui.tui.dialogs.chooser import Choice, Chooser

        finding, fixes = self.items[self.rows.cursor], self._fixes_on(name)
        if len(fixes) == 1:
            await self._apply(finding, fixes[0])
        else:
            choices = [Choice(fix, fix.label) for fix in fixes]
            await self.app.push_screen(Chooser(Content("Which one?"), choices, partial(self._apply, finding)))

    async def _apply(self, finding: Finding, fix: Fix) -> None:
        session = self.session
        if fix.action in CHORES:
            from memo_tui.tui.flows.chores import Chores

            getattr(Chores(session), fix.action)()
            return
        carry_out = partial(self._settle, finding, partial(self.workspace.health.fix, finding, fix))
        if fix.action not in _NOT_PREVIEWED or (fix.action == FixAction.EDIT and fix.text is not None):
            carry_out()
            return
        chosen = await session.ask(partial(self._entries_of, finding, fix))
        if fix.action == FixAction.PURGE:
            await stored_memories.confirm_purge(session, chosen, partial(carry_out, undoable=False))
        elif fix.action == FixAction.MOVE:
            await stored_memories.move(session, chosen)
        elif fix.action == FixAction.EDIT:
            await stored_memories.edit(session, chosen[0])
        else:
            await stored_memories.open_file(
                session, chosen[0], finding.line if finding.path == chosen[0].path else None
            )

    def action_tidy(self) -> None:
        from memo_tui.tui.flows import tidying

        tidying.start_or_stop(self.session)

    def action_dismiss(self) -> None:
        if finding := self.current:
            self._settle(finding, partial(self.workspace.health.dismiss, finding.id))

    def _fixes(self) -> dict[str, Fix]:
        return findings.fixes_by_action(finding) if (finding := self.current) else {}

    def _fixes_on(self, name: str) -> list[Fix]:
        if fix := self._fixes().get(name):
            return [fix]
        offered = self.current.fixes if self.current else ()
        return [fix for fix in offered if fix.action == name]

    def _entries_of(self, finding: Finding, fix: Fix) -> list[Entry]:
        shown = {entry.id: entry for entry in finding.entries}
        return [shown.get(name) or self.workspace.catalog.resolve(name) for name in fix.ids]

    def _dry_run(self, finding: Finding) -> diffs.Preview:
        return attempt(lambda: self.workspace.health.fix(finding, finding.fixes[0], dry_run=True))

    def _settle(self, finding: Finding, work: Callable[[], Outcome], *, undoable: bool = True) -> None:
        def badge(refusal: Refusal) -> None:
            self._refusals[finding.id] = refusal

        self._refusals.pop(finding.id, None)
        self.session.writes.add(work, undoable=undoable, refused=badge)
        self._settling[finding.id] = self.session.writes.asked
        self.reload()

    ACTIONS: ClassVar[Sequence[Action["HealthTab"]]] = (
        _fix_action("first_fix", "a", "Apply the first fix that has no key of its own"),
        _fix_action("second_fix", "b", "Apply the second such fix"),
        _fix_action("third_fix", "c", "Apply the third such fix"),
        _fix_action("merge", "m", "Merge the duplicates"),
        _fix_action("edit", "e", "Edit the memory"),
        _fix_action("move", "t", "Move the memory"),
        _fix_action("forget", "x", "Forget the memory"),
        _fix_action("purge", "X", "Purge the memory, for good"),
        _fix_action("open", "o", "Open the file in $EDITOR"),
        Action(
            "dismiss",
            "d",
            "dismiss",
            "Dismiss the finding for good",
            action_dismiss,
            when=lambda tab: tab.items,
            footer=True,
        ),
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
