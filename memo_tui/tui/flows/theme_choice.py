"""These flows change the theme and remember the choice."""

from textual.content import Content

from memo_tui.tui import themes
from memo_tui.tui.dialogs.chooser import Choice, Chooser
from memo_tui.tui.session import Session
from memo_tui.tui.write_queue import WRITES


def _keep(session: Session, name: str) -> None:
    session.app.theme = name
    session.jobs.in_order(WRITES, lambda: session.workspace.set_preference("theme", name), lambda _: None)


def toggle_dark(session: Session) -> None:
    _keep(session, (themes.LIGHT if session.app.current_theme.dark else themes.DARK).name)


async def choose_theme(session: Session) -> None:
    app, before = session.app, session.app.theme
    offered = sorted(
        app.available_themes.values(), key=lambda theme: (not theme.name.startswith("memo"), theme.name)
    )
    choices = [Choice(theme.name, theme.name, "dark" if theme.dark else "light") for theme in offered]

    def try_on(name: str | None) -> None:
        app.theme = name or before

    start = [choice.value for choice in choices].index(before)
    await app.push_screen(
        Chooser(Content("Theme"), choices, lambda name: _keep(session, name), start=start, browsed=try_on)
    )
