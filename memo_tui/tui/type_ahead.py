"""This module drops text that was typed for a box which did not open, so that it runs no commands."""

from textual import events
from textual.message import Message

PAUSE_SECONDS = 0.5
_PART_OF_TYPING = ("enter", "tab", "backspace", "ctrl+j", "ctrl+s")


def _now() -> float:
    """Return the time by the clock that keys are stamped with, which differs between systems."""
    return Message().time


class TypeAhead:
    """This class drops keys until the typing pauses, or a key such as escape comes."""

    def __init__(self) -> None:
        self._until = 0.0
        self.dropped = 0

    @property
    def dropping(self) -> bool:
        return _now() < self._until

    def start_dropping(self) -> None:
        self._until, self.dropped = _now() + PAUSE_SECONDS, 0

    def drops(self, event: events.Key | events.Paste) -> bool:
        typing = isinstance(event, events.Paste) or event.is_printable or event.key in _PART_OF_TYPING
        if not (typing and event.time < self._until):  # when it was typed, however late it is handled
            self._until = 0.0
            return False
        self._until = max(self._until, event.time + PAUSE_SECONDS)
        self.dropped += 1
        return True
