"""The command palette offers every action that works now, and those too rare to have a key."""

from collections.abc import Awaitable, Callable
from functools import partial

from textual.content import Content
from textual.screen import Screen

from memo_tui.tui import keymap
from memo_tui.tui.actions import action_of
from memo_tui.tui.dialogs.chooser import Choice, Chooser
from memo_tui.tui.flows.chores import Chores
from memo_tui.tui.flows.theme_choice import choose_theme
from memo_tui.tui.session import Session

Command = Callable[[], Awaitable[object] | None]


async def open_palette(screen: Screen[None], session: Session, superseded: Command) -> None:
    async def run(command: Command) -> None:
        if pending := command():
            await pending

    await screen.app.push_screen(
        Chooser(Content("Commands"), [*_rare(session, superseded), *_bound(screen)], run)
    )


def _bound(screen: Screen[None]) -> list[Choice[Command]]:
    commands: dict[str, Choice[Command]] = {}
    for node, binding, enabled, _ in screen.active_bindings.values():
        if enabled and (action := action_of(node, binding)) and action.palette:
            command = partial(screen.app.run_action, binding.action, node)
            commands.setdefault(
                action.name, Choice(command, action.help, keymap.key(action.name), action.label)
            )
    return list(commands.values())


def _rare(session: Session, superseded: Command) -> list[Choice[Command]]:
    chores = Chores(session)
    commands: list[tuple[str, Command]] = [
        ("Theme: try and choose one", partial(choose_theme, session)),
        ("Overview: the last week, the stores and who reads them", chores.show_stores),
        ("Superseded memories: show or hide", superseded),
        ("Clean: expired logs and sync conflict copies", chores.clean),
        ("Rebuild the search index", chores.rebuild_index),
    ]
    if session.workspace.catalog.environment.repository:
        commands += [
            ("Migrate handoffs out of the daily logs", chores.migrate),
            ("Sync status: compare the project's logs with the remote", chores.sync_status),
            ("Sync pull: take in the remote's notes", partial(chores.sync, "pull")),
            ("Sync push: take in the remote's notes and send ours", partial(chores.sync, "push")),
            ("Sync compact: drop the sync branch's history", chores.compact),
        ]
    return [Choice(command, label) for label, command in commands]
