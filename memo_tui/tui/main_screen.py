"""The main screen holds the tabs, and the actions that work on all of them."""

import gc
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.screen import Screen

from memo_tui.model import Problem
from memo_tui.tui import keymap
from memo_tui.tui.actions import Action, HasActions
from memo_tui.tui.checkup import Checkup
from memo_tui.tui.keyboard import Keyed, TakesText
from memo_tui.tui.outcomes import Tone
from memo_tui.tui.session import Session
from memo_tui.tui.tabs import TABS, tab_class
from memo_tui.tui.tabs.review import ReviewTab
from memo_tui.tui.tabs.tab import Tab
from memo_tui.tui.views import styled
from memo_tui.tui.widgets.canvas import Canvas
from memo_tui.tui.widgets.key_bar import KeyBar
from memo_tui.tui.widgets.notice import UnseenNotice
from memo_tui.tui.widgets.status_line import StatusLine
from memo_tui.tui.widgets.top_bar import TopBar, TopBarState


def _show_action(name: str, digit: int) -> Action["MainScreen"]:
    title = name.capitalize()
    return Action(
        f"show_{name}", str(digit), title, f"Go to {title}", lambda screen: screen.action_show(name)
    )


class MainScreen(HasActions, Screen[None], Keyed, inherit_bindings=False):
    AUTO_FOCUS = ""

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
        if key not in keymap.keys_of("save_anyway"):
            self.session.writes.override = None
        # A message outlasts the next key, which may have been typed before it appeared.
        lasts = self.status.tone == "working" or isinstance(self.focused, TakesText)
        if not lasts and self.session.keys_pressed > self._said_at + 1:
            self.status.say("")

    def after_key(self) -> None:
        session, environment = self.session, self.session.workspace.catalog.environment
        tabs = [(name, tab.count_of(session)) for name, tab in TABS.items()]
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

    def explain(self, action: Action[Any]) -> None:
        if action.why_not:
            self.session.say(action.why_not())

    def opens_text(self, key: str) -> bool:
        actions = (action for name in TABS for action in tab_class(name).ACTIONS)
        return any(action.opens and key in keymap.keys_of(action.name) for action in actions)

    async def action_show(self, name: str) -> None:
        if name not in self.tabs:
            self.tabs[name] = tab_class(name)(self.session)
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
        self.session.writes.add(self.session.workspace.history.undo)

    def action_redo(self) -> None:
        self.session.undone_at = self.session.keys_pressed
        self.session.writes.add(self.session.workspace.history.redo)

    def action_override(self) -> None:
        if self.session.writes.override:
            self.session.writes.override()

    def action_projects(self) -> None:
        workspace = self.session.workspace

        def toggle() -> str:
            workspace.catalog.show_all_projects(not workspace.catalog.environment.all_projects)
            return (
                "Showing every project"
                if workspace.catalog.environment.all_projects
                else "Other projects are hidden"
            )

        self.session.snapshots.change_view(toggle)

    def action_refresh(self) -> None:
        def refresh() -> str:
            changed = self.session.workspace.catalog.refresh(
                progress=self.session.feedback.progress("Indexing")
            )
            return "Took in what had changed" if changed else "Everything is up to date"

        self.session.snapshots.change_view(refresh)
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

        await self.app.push_screen(help_for(key_groups([self.showing])))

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
            self.session.say(_first_problem(problems), "warning", f"{keymap.key('show_health')} shows Health")
        if not gc.isenabled():
            gc.freeze()  # what start-up made stays, and need not be looked through again
            gc.enable()
        self.session.snapshots.go_live()

    def _checked(self) -> None:
        if self.showing == "health":
            self.tab.reload()
        else:
            self.tab.checked()
        self.after_key()

    ACTIONS: ClassVar[Sequence[Action["MainScreen"]]] = (
        Action(
            "save_anyway",
            "exclamation_mark",
            "save anyway",
            "Save a text despite a false alarm",
            action_override,
            when=lambda screen: screen.session.writes.override,
            why_not=lambda: (
                f"There is nothing to save anyway: {keymap.key('save_anyway')} "
                "follows a text that was refused as a secret"
            ),
            footer=True,
        ),
        Action("undo", "u", "undo", "Undo your last action", action_undo, footer=True),
        Action("redo", "U", "redo", "Redo", action_redo),
        Action("search", "slash", "search", "Search every memory", action_search, footer=True),
        Action("new", "plus", "new", "Remember something new", action_new, footer=True),
        *(_show_action(name, digit) for digit, name in enumerate(TABS, 1)),
        Action("projects", "p", "projects", "Show or hide other projects", action_projects),
        Action("refresh", "R", "refresh", "Read every file again", action_refresh),
        Action("toggle_dark", "ctrl+t", "light or dark", "Switch between light and dark", action_toggle_dark),
        Action(
            "palette", "ctrl+p colon", "palette", "Open the command palette", action_palette, palette=False
        ),
        Action("help", "question_mark f1", "help", "Show the keys", action_help, footer=True),
        Action(
            "suspend",
            "ctrl+z",
            "suspend",
            "Suspend to the shell",
            lambda screen: screen.app.run_action("suspend_process"),
        ),
        Action(
            "quit",
            "q ctrl+c ctrl+q",
            "quit",
            "Quit, once every write has finished",
            lambda screen: screen.app.run_action("quit"),
            footer=True,
        ),
    )


def key_groups(tabs: Iterable[str] = TABS) -> dict[str, Sequence[Action[Any]]]:
    """Return the actions of those tabs and then the others, as the help and docs/keys.md group them."""
    from memo_tui.tui.dialogs.editor import Editor
    from memo_tui.tui.dialogs.file_editor import FileEditor
    from memo_tui.tui.widgets.search_box import SearchBox

    return {
        **{name.capitalize(): tab_class(name).ACTIONS for name in tabs},
        "Everywhere": MainScreen.ACTIONS,
        "Moving around": (*Canvas.ACTIONS, *Tab.ACTIONS),
        "While searching": SearchBox.ACTIONS,
        "In the editor": Editor.ACTIONS,
        "While trimming a file": FileEditor.ACTIONS,
    }


def _first_problem(problems: Sequence[Problem]) -> str:
    more = f" (and {len(problems) - 1:,} more)" if len(problems) > 1 else ""
    return f"{styled.place(problems[0].path, problems[0].line)}: {problems[0].message}{more}"
