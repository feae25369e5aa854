"""Keys take effect strictly in the order they were typed.

Textual hands a key to the focused widget's queue and runs its binding once it has bubbled back, so in a
burst such as `/deploy` the `d` would reach the list, and decline something, before the search box has
the focus. Here each key is finished before the next one is looked at.
"""

from textual import events
from textual.app import App

from memo_tui.tui.session import Session


class TakesText:
    """A widget that printable keys and pastes go to."""

    def take_text(self, text: str) -> None:
        raise NotImplementedError


class Keyed:
    """A screen's part in handling keys."""

    def before_key(self, key: str) -> None:
        """Make sure that something has the focus."""

    def after_key(self) -> None:
        """Bring the footer up to date."""

    def explain(self, action: str) -> None:
        """Say why a key does nothing here."""


async def deliver(app: App[None], session: Session, event: events.Key | events.Paste) -> None:
    screen = app.screen
    assert isinstance(screen, Keyed)
    session.keys_pressed += 1
    screen.before_key(event.key if isinstance(event, events.Key) else "")
    text = event.text if isinstance(event, events.Paste) else event.character if event.is_printable else None
    try:
        if text and isinstance(screen.focused, TakesText):
            screen.focused.take_text(text)
            return  # the footer follows when the list or the preview does
        if isinstance(event, events.Key) and (active := screen.active_bindings.get(event.key)):
            if active.enabled:
                await app.run_action(active.binding.action, active.node)
            else:
                screen.explain(active.binding.description)
    except Exception as error:
        session.fail(error)
    if isinstance(app.screen, Keyed):
        app.screen.after_key()
