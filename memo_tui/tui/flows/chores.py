"""Chores are the palette's rarer commands: cleaning, migration, sync and rebuilding the index."""

from collections.abc import Callable, Sequence
from functools import partial

from textual.content import Content

from memo_tui.model import Code, Plan, Refusal, SyncStatus
from memo_tui.text.display import plural
from memo_tui.tui import keymap
from memo_tui.tui.dialogs.reader import Reader
from memo_tui.tui.hints import worded
from memo_tui.tui.keyboard import TakesText
from memo_tui.tui.session import Session
from memo_tui.tui.views import diffs, styled
from memo_tui.tui.views.blocks import Block, Paragraph, field, heading, muted, notice


class Chores:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._workspace = session.workspace

    def clean(self) -> None:
        self._plan("Clean", lambda: self._workspace.daily_logs.plan_clean())

    def migrate(self) -> None:
        self._plan("Migrate handoffs", lambda: self._workspace.daily_logs.plan_migration())

    def compact(self) -> None:
        self._plan(
            "Compact", lambda: self._workspace.daily_logs.plan_compact(report=self._report), final=True
        )

    def sync(self, direction: str, allow_secret: bool = False) -> None:
        def way_out(refusal: Refusal) -> str | None:
            if refusal.code != Code.SECRET:
                return None
            self._session.writes.override = partial(self.sync, direction, True)
            return f"{keymap.key('save_anyway')} sends it anyway, if it is no secret"

        self._session.say("Syncing…", "working")
        self._session.writes.add(
            lambda: self._workspace.daily_logs.sync(
                direction, allow_secret=allow_secret, report=self._report
            ),
            undoable=direction == "pull",
            refused=way_out,
        )

    def sync_status(self) -> None:
        def show(status: SyncStatus) -> None:
            warnings = [notice("▲", text, styled.WARN) for text in status.warnings]
            blocks = _story(status.message, status.lines, warnings, diffs.line_diffs(status.diffs))
            self._open(Reader(styled.line(f"Sync with {status.remote} {status.branch}"), blocks))

        self._session.say("Asking the remote…", "working")
        work = partial(self._workspace.daily_logs.sync_status, diffs=True, report=self._report)
        self._session.jobs.latest("chore", work, show)

    def rebuild_index(self) -> None:
        self._session.say("Indexing…", "working")
        self._session.writes.add(self._workspace.catalog.rebuild_index, undoable=False)

    async def show_stores(self) -> None:
        groups: list[list[Block]] = [
            [
                heading(report.label, styled.ACCENT),
                field("Folder", styled.place(report.path)),
                field("Holds", f"{plural(report.stored, 'memory', 'memories')}, {report.waiting:,} waiting"),
                diffs.readers(report.readers),
                *([field("Unread", styled.line(", ".join(report.unread_names)))] if report.unread else []),
                *(
                    notice("▲", f"{styled.place(p.path, p.line)}: {p.message}", styled.WARN)
                    for p in report.problems
                ),
            ]
            for report in await self._session.ask(self._workspace.reports.sources)
        ]
        blocks = diffs.spaced(*groups) or [
            muted("No store was found. The first memory that you save makes one.")
        ]
        whole = await self._session.ask(self._workspace.history.overview)
        week = f"{whole.written:,} written, {whole.forgotten:,} forgotten, {whole.cited:,} cited"
        overview = [
            field("In all", f"{whole.stored:,} stored, {whole.waiting:,} waiting"),
            field("7 days", week),
        ]
        await self._session.app.push_screen(Reader(Content("Overview"), diffs.spaced(overview, blocks)))

    def _report(self, doing: str) -> None:
        self._session.feedback.post(partial(self._session.say, doing, "working"))

    def _plan(self, title: str, make: Callable[[], Plan], *, final: bool = False) -> None:
        pressed = self._session.keys_pressed

        def show(plan: Plan) -> None:
            def apply(_: None) -> None:
                work = partial(self._workspace.daily_logs.apply, plan, report=self._report)
                self._session.writes.add(work, undoable=not final)

            if plan.question and self._session.keys_pressed != pressed:  # the next y may mean accept
                self._session.say("The plan came after you had gone on, so nothing was done; ask again")
                return
            asked = plan.question or ""  # one word would only repeat the title and the key
            question = [Paragraph(styled.prose(asked, f"bold {styled.WARN}"))] if " " in asked else []
            blocks = _story(plan.summary, plan.lines, question, diffs.line_diffs(plan.diffs))
            reader = Reader(Content(title), blocks, agree=title.lower() if plan.question else "", then=apply)
            self._open(reader.set_class(final, "-grave"))

        self._session.say("Planning…", "working")
        self._session.jobs.latest("chore", make, show)

    def _open(self, reader: Reader) -> None:
        """Open a slow answer, unless the person is typing or in another dialog by now."""
        session = self._session
        if len(session.app.screen_stack) == 1 and not isinstance(session.app.focused, TakesText):
            session.say("")
            session.app.call_next(session.app.push_screen, reader)
        else:
            session.say("The answer came while you were typing; ask again from the palette")


def _story(summary: str, lines: Sequence[str], *more: Sequence[Block]) -> list[Block]:
    listed = [Paragraph(styled.prose(worded(text))) for text in lines]
    return diffs.spaced([Paragraph(styled.prose(summary, "bold"))], listed, *more)
