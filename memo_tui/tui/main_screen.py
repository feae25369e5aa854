"""The screen with the tabs, and the keys that work on all of them."""

import gc
from collections.abc import Sequence
from importlib import import_module
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen

from memo_tui.model import Problem
from memo_tui.tui import keys
from memo_tui.tui.checkup import Checkup
from memo_tui.tui.keyboard import Keyed, TakesText
from memo_tui.tui.outcomes import Tone
from memo_tui.tui.session import Session
from memo_tui.tui.tabs.review import ReviewTab
from memo_tui.tui.tabs.tab import Tab
from memo_tui.tui.views import styled
from memo_tui.tui.widgets.key_bar import KeyBar
from memo_tui.tui.widgets.notice import UnseenNotice
from memo_tui.tui.widgets.status_line import StatusLine
from memo_tui.tui.widgets.top_bar import TopBar, TopBarState


class MainScreen(Screen[None], Keyed, inherit_bindings=False):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [*keys.EVERYWHERE]

    def __init__(self, session: Session, *, demo: bool, complaint: str | None = None) -> None:
        super().__init__()
        self.session = session
        self.tabs: dict[str, Tab] = {"review": ReviewTab(session)}
        self.showing = "review"
        self.status = StatusLine()
        self._demo, self._complaint = demo, complaint
        self._top_bar, self._notice, self._key_bar = TopBar(), UnseenNotice(), KeyBar()
        self._checkup = Checkup(session, self._checked)
        self._said_at = 0
        self._started = False

    @property
    def tab(self) -> Tab:
        return self.tabs[self.showing]

    def compose(self) -> ComposeResult:
        yield from (self._top_bar, self._notice, self.tab, self.status, self._key_bar)

    def on_mount(self) -> None:
        self.session.feedback.on_say = self._say
        self.session.snapshots.on_reload = self._reloaded
        self.tab.take_focus()
        self.tab.shown()
        self.session.snapshots.start()

    def on_descendant_focus(self, _: events.DescendantFocus) -> None:
        self.after_key()

    def on_top_bar_tab_clicked(self, message: TopBar.TabClicked) -> None:
        self.app.call_later(self.action_show, message.name)  # in turn with the keys

    # Keys

    def before_key(self, key: str) -> None:
        if self.focused is None or not self.focused.display or self.tab not in self.focused.ancestors:
            self.tab.take_focus()
        if key != "exclamation_mark":
            self.session.writes.override = None
        # A message outlasts the next key, which may have been typed before it appeared.
        lasts = self.status.tone == "working" or isinstance(self.focused, TakesText)
        if not lasts and self.session.keys_pressed > self._said_at + 1:
            self.status.say("")

    def after_key(self) -> None:
        session, environment = self.session, self.session.library.environment
        counts = (
            len(session.snapshots.waiting()),
            session.snapshots.latest.stored,
            len(session.snapshots.findings or ()),
            0,
        )
        tabs = zip(("review", "memories", "health", "history"), counts, strict=True)
        project = "all projects" if environment.all_projects else environment.project
        live = session.snapshots.live or not self._started
        self._top_bar.show(
            TopBarState(
                tuple((name, f"{n:,}" if n else "") for name, n in tabs),
                self.showing,
                project,
                live,
                self._demo,
            )
        )
        self._notice.show(0 if self.showing == "history" else session.snapshots.latest.unseen)
        self.status.count_refused(session.refused)
        if self.focused:
            self._key_bar.update_keys()

    def explain(self, action: str) -> None:
        if action == "save anyway":
            self.session.say("There is nothing to save anyway: ! follows a text that was refused as a secret")
        else:
            self.tab.explain(action)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self.session.writes.override is not None or None if action == "override" else True

    async def action_show(self, name: str) -> None:
        if name not in self.tabs:
            module = import_module(f"memo_tui.tui.tabs.{name}")
            self.tabs[name] = getattr(module, f"{name.capitalize()}Tab")(self.session)
            self.tabs[name].display = False
            await self.mount(self.tabs[name], before=self.status)
        if name != self.showing and self.status.tone != "working":
            self.status.say("")
        self.showing = name
        for other, tab in self.tabs.items():
            tab.display = other == name
        self.tab.take_focus()
        self.tab.shown()
        await self.tab.settle()
        if name == "health":
            self._checkup.run()
        self.after_key()

    async def action_search(self) -> None:
        if self.showing != "memories":
            await self.action_show("memories")
        await self.tab.run_action("everything")
        await self.tab.action_filter()

    async def action_new(self) -> None:
        from memo_tui.tui.flows.new_memory import new_memory

        await new_memory(self.session)

    def action_undo(self) -> None:
        self.session.undone_at = self.session.keys_pressed
        self.session.writes.add(self.session.library.undo)

    def action_redo(self) -> None:
        self.session.undone_at = self.session.keys_pressed
        self.session.writes.add(self.session.library.redo)

    def action_override(self) -> None:
        if self.session.writes.override:
            self.session.writes.override()

    def action_projects(self) -> None:
        library = self.session.library

        def toggle() -> str:
            library.show_all_projects(not library.environment.all_projects)
            return (
                "Showing every project" if library.environment.all_projects else "Other projects are hidden"
            )

        self.session.snapshots.look_again(toggle)

    def action_refresh(self) -> None:
        def refresh() -> str:
            changed = self.session.library.refresh(progress=self.session.feedback.progress("Indexing"))
            return "Took in what had changed" if changed else "Everything is up to date"

        self.session.snapshots.look_again(refresh)
        self.session.snapshots.watch()

    def action_toggle_dark(self) -> None:
        from memo_tui.tui.flows.theme_choice import toggle_dark

        toggle_dark(self.session)

    async def action_palette(self) -> None:
        from memo_tui.tui.palette import open_palette

        async def superseded() -> None:
            await self.action_show("memories")
            await self.tab.run_action("superseded")

        self.tab.take_focus()
        await open_palette(self, self.session, superseded)

    async def action_help(self) -> None:
        from memo_tui.tui.dialogs.help import help_for

        await self.app.push_screen(help_for(self.showing))

    # News from the session

    def _say(self, text: str, tone: Tone, hint: str) -> None:
        self._said_at = self.session.keys_pressed
        self.status.count_refused(self.session.refused)
        self.status.say(text, tone, hint)

    def _reloaded(self) -> None:
        self.tab.reload()
        self.after_key()
        self._checkup.files_changed(wanted_now=self.showing == "health")
        if not self._started:
            self._started = True
            self.session.snapshots.live = True
            self.session.feedback.after_painting(self._go_live)

    def _go_live(self) -> None:
        if self.status.tone == "working":
            self.session.say("")
        if self._complaint:
            self.session.say(self._complaint, "refused")
        elif problems := self.session.snapshots.latest.problems:
            self.session.say(_first_problem(problems), "warning", "3 shows Health")
        if not gc.isenabled():
            gc.freeze()  # what start-up made stays, and need not be looked through again
            gc.enable()
        self.session.snapshots.go_live()

    def _checked(self) -> None:
        if self.showing == "health":
            self.tab.reload()
        self.after_key()


def _first_problem(problems: Sequence[Problem]) -> str:
    more = f" (and {len(problems) - 1:,} more)" if len(problems) > 1 else ""
    return f"{styled.place(problems[0].path, problems[0].line)}: {problems[0].message}{more}"
