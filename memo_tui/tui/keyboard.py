"""This module delivers keys strictly in the order they were typed.

Textual hands a key to the focused widget's queue and runs its binding once it has bubbled back, so in a burst
such as `/deploy` the `d` would reach the list, and decline something, before the search box has the focus.
Here each key is finished before the next one is looked at.
"""

from textual import events
from textual.app import App

from memo_tui.tui import keymap
from memo_tui.tui.actions import HasActions, action_of
from memo_tui.tui.session import Session


class TakesText:
    """This mixin marks a widget that receives printable keys and pastes."""

    def take_text(self, text: str) -> None:
        raise NotImplementedError


class Keyed:
    """This mixin holds the hooks that a screen is called with around each key."""

    def before_key(self, key: str) -> None:
        """Make sure that something has the focus."""

    async def takes_key(self, key: str) -> bool:
        """Act on a key that would otherwise be typed, and tell whether that was done."""
        return False

    def after_key(self) -> None:
        """Bring the footer up to date."""

    def opens_text(self, key: str) -> bool:
        """Tell whether the key opens an editor or a dialog on some tab, so that text may follow it."""
        return False


async def deliver(app: App[None], session: Session, event: events.Key | events.Paste) -> None:
    screen = app.screen
    assert isinstance(screen, Keyed)
    if session.type_ahead.drops(event):
        if session.type_ahead.dropped == 1 and len(app.screen_stack) == 1:
            session.say(
                f"{session.feedback.said.text} (what you typed next was ignored)", session.feedback.said.tone
            )
        return
    session.keys_pressed += 1
    screen.before_key(event.key if isinstance(event, events.Key) else "")
    text = event.text if isinstance(event, events.Paste) else event.character if event.is_printable else None
    try:
        if text and isinstance(screen.focused, TakesText):
            if not (isinstance(event, events.Key) and await screen.takes_key(event.key)):
                screen.focused.take_text(text)
            return  # the footer follows when the list or the preview does
        if isinstance(event, events.Key):
            await _press(app, session, screen, event.key)
    except Exception as error:
        session.feedback.fail(error)
        session.type_ahead.start_dropping()
    if isinstance(app.screen, Keyed):
        app.screen.after_key()


async def _press(app: App[None], session: Session, screen: Keyed, key: str) -> None:
    active = app.screen.active_bindings.get(key)
    if active and active.enabled:
        await app.run_action(active.binding.action, active.node)
        return
    if active and isinstance(active.node, HasActions) and (action := action_of(active.node, active.binding)):
        active.node.explain(action)
    if screen.opens_text(key):
        if not active:
            session.say(f"“{key}” does nothing on this tab", hint=f"{keymap.key('help')} shows the keys")
        session.type_ahead.start_dropping()
